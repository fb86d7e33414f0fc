//! Puts the function bodies together again, from their names and the models that LLVM has read.

use smallvec::SmallVec;

use super::Digest;
use super::form::{Form, Role};
use super::names::Meaning;
use super::scan::Outline;
use crate::body::{Body, BodyBuilder, Operand};
use crate::ffi::{BasicBlock, Mod, Opcode, Ty, TypeKind, Val, ValueKind};

/// A form, and what LLVM made of it.
struct Model<'d, 'm> {
    form: &'d Form,
    llvm: Val<'m>,
    ty: Ty<'m>,
    operands: SmallVec<[Operand<'m>; 3]>,
    operand_types: SmallVec<[Ty<'m>; 3]>,
}

impl Digest<'_> {
    /// The functions of the original text, given the verified module of the digest.
    pub fn link<'m>(&self, module: Mod<'m>) -> Option<Vec<Body<'m>>> {
        let _span = tracing::debug_span!("link").entered();
        let functions: Vec<_> = module.definitions().collect();
        let blocks = functions.iter().flat_map(|function| function.blocks());
        let instructions: Vec<_> = blocks.flat_map(BasicBlock::instructions).collect();
        // Every line starts an instruction, so with the right total no line has two.
        if (functions.len(), instructions.len()) != (self.functions.len(), self.models.written.len()) {
            return None;
        }
        let mut positions = vec![0; self.models.forms.len()];
        for (position, form) in self.models.written.iter().enumerate() {
            if let Some(form) = *form {
                positions[form as usize] = position;
            }
        }
        let mut models = Vec::with_capacity(positions.len());
        for (form, position) in self.models.forms.iter().zip(positions) {
            models.push(Model::new(form, instructions[position])?);
        }
        self.functions
            .iter()
            .zip(functions)
            .map(|(outline, function)| outline.link(function, &models))
            .collect()
    }
}

impl<'d, 'm> Model<'d, 'm> {
    fn new(form: &'d Form, llvm: Val<'m>) -> Option<Self> {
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
                form.role == Role::Call && llvm.callee().name().as_bytes().starts_with(&form.callee)
            }
            Opcode::LLVMLoad | Opcode::LLVMGetElementPtr | Opcode::LLVMAlloca => form.role == Role::Typed,
            _ => !matches!(form.role, Role::Call | Role::Typed),
        };
        // A result without a name would take a number.
        let is_named = form.has_result || llvm.ty().kind() == TypeKind::LLVMVoidTypeKind;
        let is_sound =
            is_as_written && is_named && form.holes.iter().filter_map(|hole| hole.operand).all(is_open);
        is_sound.then(|| Self { form, llvm, ty: llvm.ty(), operands, operand_types })
    }

    /// The model of a `ret` may be in another function.
    fn can_end(&self, function: Val<'m>) -> bool {
        let returned = *self.operand_types.first().unwrap_or(&self.ty);
        self.llvm.opcode() != Opcode::LLVMRet || returned == function.value_type().return_type()
    }
}

impl Outline<'_> {
    fn link<'m>(&self, function: Val<'m>, models: &[Model<'_, 'm>]) -> Option<Body<'m>> {
        if function.param_count() != self.params {
            return None;
        }
        let models = self.instructions.iter().map(|&form| &models[form as usize]);
        let types: Vec<_> =
            function.params().map(Val::ty).chain(models.clone().map(|model| model.ty)).collect();
        let (mut builder, mut uses) = (BodyBuilder::new(function, types.len()), self.uses.iter());
        for model in models {
            builder.add_operands(&model.operands);
            for hole in &model.form.holes {
                match (hole.operand, self.names.meaning(*uses.next()?)?) {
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
            if model.form.role == Role::Terminator {
                model.can_end(function).then(|| builder.end_block())?;
            }
        }
        Some(builder.finish()).filter(Body::is_well_formed)
    }
}
