//! Puts the function bodies together again, from their names and the models that LLVM has read.

use amdgcn_ir::Block;
use smallvec::SmallVec;

use super::Digest;
use super::form::{Form, Hole, Role};
use super::names::Meaning;
use super::scan::Outline;
use crate::body::{Body, BodyBuilder, Operand};
use crate::ffi::{BasicBlock, Mod, Opcode, Ty, TypeKind, Val, ValueKind};

/// A form, and what LLVM made of it.
struct Model<'d, 'm> {
    form: &'d Form,
    llvm: Val<'m>,
    ty: Ty<'m>,
    operands: SmallVec<[(Val<'m>, Ty<'m>); 3]>,
}

impl Digest<'_> {
    /// The functions of the original text, given the verified module of the digest.
    pub fn link<'m>(&self, module: Mod<'m>) -> Option<Vec<Body<'m>>> {
        let _span = tracing::debug_span!("link").entered();
        let functions: Vec<_> = module.definitions().collect();
        let blocks = functions.iter().flat_map(|function| function.blocks());
        let instructions: Vec<_> = blocks.flat_map(BasicBlock::instructions).collect();
        // Every line starts an instruction, so with the right total no line has two.
        if (functions.len(), instructions.len()) != (self.functions.len(), self.forms.instruction_count) {
            return None;
        }
        let model = |form| Model::new(form, self.forms.callee(form), instructions[form.model]);
        let models: Vec<_> = self.forms.list.iter().map(model).collect::<Option<_>>()?;
        self.functions
            .iter()
            .zip(functions)
            .map(|(outline, function)| outline.link(function, &models))
            .collect()
    }
}

impl<'d, 'm> Model<'d, 'm> {
    fn new(form: &'d Form, callee: &[u8], llvm: Val<'m>) -> Option<Self> {
        let operands: SmallVec<[_; 3]> = llvm.operands().map(|operand| (operand, operand.ty())).collect();
        let is_open = |hole: &Hole| match *hole {
            Hole::Value(at) => {
                operands.get(at as usize).is_some_and(|it| it.0.kind() == ValueKind::LLVMPoisonValueKind)
            }
            Hole::Label => true,
        };
        // The parser replaces the calls of retired intrinsics. For a current one it only completes the name.
        let is_as_written = form.role != Role::Call
            || llvm.opcode() == Opcode::LLVMCall && llvm.callee().name().as_bytes().starts_with(callee);
        // A result without a name would take a number.
        let is_named = form.has_result || llvm.ty().kind() == TypeKind::LLVMVoidTypeKind;
        let is_sound = form.holes.iter().all(is_open) && is_as_written && is_named;
        is_sound.then(|| Self { form, llvm, ty: llvm.ty(), operands })
    }

    /// The model of a `ret` may be in another function.
    fn can_end(&self, function: Val<'m>) -> bool {
        let returned = self.operands.first().map_or(self.ty, |&(_, ty)| ty);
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
        let (mut operands, mut labels, mut in_block) = (Vec::new(), Vec::<Block>::new(), false);
        for model in models {
            operands.extend(model.operands.iter().map(|&(constant, _)| Operand::Constant(constant)));
            for &hole in &model.form.holes {
                match (hole, self.names.meaning(*uses.next()?)?) {
                    (Hole::Label, Meaning::Block(block)) => labels.push(block),
                    (Hole::Value(at), Meaning::Local(local))
                        if types[local as usize] == model.operands[at as usize].1 =>
                    {
                        operands[at as usize] = Operand::Local(local);
                    }
                    _ => return None,
                }
            }
            if !in_block {
                builder.start_block();
            }
            builder.push(model.llvm, operands.drain(..), labels.drain(..));
            in_block = model.form.role != Role::Terminator;
            if !in_block && !model.can_end(function) {
                return None;
            }
        }
        Some(builder.finish()).filter(Body::is_well_formed)
    }
}
