//! Puts the function bodies together again, from their names and the models that LLVM has read.

use smallvec::SmallVec;

use super::catalogue::Table;
use super::form::{Form, Role};
use super::names::Meaning;
use super::scan::Outline;
use super::write::Digest;
use crate::body::{Body, BodyBuilder, Operand};
use crate::ffi::{BasicBlock, Mod, Opcode, Ty, TypeKind, Val, ValueKind};

/// What LLVM made of a form.
pub(super) struct Model<'m> {
    llvm: Val<'m>,
    ty: Ty<'m>,
    is_terminator: bool,
    /// The operand that each hole stands for; `None` if it stands for a block.
    holes: SmallVec<[Option<u32>; 3]>,
    operands: SmallVec<[Operand<'m>; 3]>,
    operand_types: SmallVec<[Ty<'m>; 3]>,
}

impl Digest<'_> {
    /// The functions of the original text, given the verified module of the digest. Its models are added to those
    /// of the earlier digests.
    pub fn link<'m>(
        &self,
        module: Mod<'m>,
        forms: &Table<Form>,
        models: &mut Vec<Model<'m>>,
    ) -> Option<Vec<Body<'m>>> {
        let _span = tracing::debug_span!("link").entered();
        let functions: Vec<_> = module.definitions().collect();
        let blocks = functions.iter().flat_map(|function| function.blocks());
        let instructions: Vec<_> = blocks.flat_map(BasicBlock::instructions).collect();
        // Every line starts an instruction, so with the right total no line has two.
        if (functions.len(), instructions.len()) != (self.functions.len(), self.written.len()) {
            return None;
        }
        let mut novelties = vec![None; self.novel_forms.len()];
        for (model, llvm) in self.written.iter().zip(instructions) {
            if let Some(model) = *model {
                novelties[model as usize - models.len()] = Some(llvm);
            }
        }
        for (&form, llvm) in self.novel_forms.iter().zip(novelties) {
            let (text, form) = forms.get(form)?;
            models.push(Model::new(text, form, llvm?)?);
        }
        let model_of = |form: u32| Some(&models[self.model_of_form[form as usize]? as usize]);
        let outlines = self.functions.iter().zip(functions);
        outlines.map(|(outline, function)| outline.link(function, model_of)).collect()
    }
}

impl<'m> Model<'m> {
    fn new(text: &[u8], form: &Form, llvm: Val<'m>) -> Option<Self> {
        let (mut operands, mut operand_types) = (SmallVec::new(), SmallVec::new());
        for operand in llvm.operands() {
            operands.push(Operand::Constant(operand));
            operand_types.push(operand.ty());
        }
        let is_open = |at: u32| {
            (at as usize) < operands.len() && llvm.operand(at).kind() == ValueKind::LLVMPoisonValueKind
        };
        // The parser replaces the calls of retired intrinsics. For a current one it only completes the name.
        let is_as_written = match llvm.opcode() {
            Opcode::LLVMCall => {
                form.role == Role::Call
                    && llvm.callee().name().as_bytes().starts_with(&text[form.callee.clone()])
            }
            Opcode::LLVMLoad | Opcode::LLVMGetElementPtr | Opcode::LLVMAlloca => form.role == Role::Typed,
            _ => !matches!(form.role, Role::Call | Role::Typed),
        };
        // A result without a name would take a number.
        let is_named = form.has_result || llvm.ty().kind() == TypeKind::LLVMVoidTypeKind;
        let holes: SmallVec<_> = form.holes.iter().map(|hole| hole.operand).collect();
        let is_sound = is_as_written && is_named && holes.iter().flatten().copied().all(is_open);
        let is_terminator = form.role == Role::Terminator;
        is_sound.then(|| Self { llvm, ty: llvm.ty(), is_terminator, holes, operands, operand_types })
    }

    /// The model of a `ret` may be in another function.
    fn can_end(&self, function: Val<'m>) -> bool {
        let returned = *self.operand_types.first().unwrap_or(&self.ty);
        self.llvm.opcode() != Opcode::LLVMRet || returned == function.value_type().return_type()
    }
}

impl Outline<'_> {
    fn link<'l, 'm: 'l>(
        &self,
        function: Val<'m>,
        model_of: impl Fn(u32) -> Option<&'l Model<'m>>,
    ) -> Option<Body<'m>> {
        if function.param_count() != self.params {
            return None;
        }
        let mut types = Vec::with_capacity(self.params as usize + self.instructions.len());
        types.extend(function.params().map(Val::ty));
        for &form in &self.instructions {
            types.push(model_of(form)?.ty);
        }
        let (mut builder, mut uses) = (BodyBuilder::new(function, types.len()), self.uses.iter());
        for &form in &self.instructions {
            let model = model_of(form)?;
            builder.add_operands(&model.operands);
            for &hole in &model.holes {
                match (hole, self.names.meaning(*uses.next()?)?) {
                    (None, Meaning::Block(block)) => builder.add_label(block),
                    (Some(at), Meaning::Local(local))
                        if types[local as usize] == model.operand_types[at as usize] =>
                    {
                        builder.set_operand(at, Operand::Local(local));
                    }
                    _ => return None,
                }
            }
            builder.end_instruction(model.llvm);
            if model.is_terminator {
                model.can_end(function).then(|| builder.end_block())?;
            }
        }
        Some(builder.finish()).filter(Body::is_well_formed)
    }
}
