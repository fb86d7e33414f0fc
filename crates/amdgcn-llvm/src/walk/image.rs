//! Calls of the image intrinsics.

use amdgcn_image::{Argument, Call, Described, Element, ImageError, Intrinsic};
use amdgcn_ir::{Op, Type};
use smallvec::SmallVec;

use super::bits::{Scalars, int_pieces};
use super::callee::Callee;
use super::refusal::{Refusal, Result};
use super::split_value::SplitValue;
use super::walked::ImageCall;
use super::walker::Walker;
use crate::Error;
use crate::body::Node;
use crate::ffi::{Opcode, Ty, TypeKind, Val, ValueKind};

/// Checks a call of an image intrinsic, as far as no chip is concerned, and describes its operation.
pub(crate) fn describe(intrinsic: Intrinsic, call: Val<'_>) -> Result<Described, ImageError> {
    let argument = |index| {
        let value = call.operand(index);
        let is_int = value.kind() == ValueKind::LLVMConstantIntValueKind;
        Argument { ty: image_type(value.ty()), constant: is_int.then(|| value.constant_bits()).flatten() }
    };
    let arguments: SmallVec<[Argument; 24]> = (0..call.argument_count()).map(argument).collect();
    let ty = call.ty();
    let results: SmallVec<[amdgcn_image::Type; 4]> = match ty.kind() {
        TypeKind::LLVMVoidTypeKind => SmallVec::new(),
        TypeKind::LLVMStructTypeKind => {
            (0..ty.member_count().unwrap_or(0) as u32).map(|index| image_type(ty.member(index))).collect()
        }
        _ => SmallVec::from_elem(image_type(ty), 1),
    };
    Call { intrinsic, arguments: &arguments, results: &results }.describe()
}

pub(crate) fn image_type(ty: Ty<'_>) -> amdgcn_image::Type {
    let element = match ty.kind() {
        TypeKind::LLVMVectorTypeKind => {
            return amdgcn_image::Type { lanes: ty.lanes(), ..image_type(ty.element()) };
        }
        TypeKind::LLVMIntegerTypeKind => Element::Int(ty.int_bits()),
        TypeKind::LLVMHalfTypeKind => Element::Half,
        TypeKind::LLVMBFloatTypeKind => Element::BFloat,
        TypeKind::LLVMFloatTypeKind => Element::Float,
        TypeKind::LLVMDoubleTypeKind => Element::Double,
        _ => Element::Other,
    };
    amdgcn_image::Type { element, lanes: 1 }
}

impl<'m> Walker<'_, 'm> {
    /// Lists or reports an instruction if it calls an image intrinsic, and makes no code.
    pub(super) fn note_if_image_call(&mut self, inst: Node<'m>) {
        if inst.llvm.opcode() == Opcode::LLVMCall
            && let Callee::Image(intrinsic) = self.shared.callee(inst.llvm.callee())
        {
            self.note_image_call(inst, intrinsic);
        }
    }

    /// `intrinsic` is `None` for a misspelt or a retired one.
    fn note_image_call(&mut self, call: Node<'m>, intrinsic: Option<Intrinsic>) -> Option<Described> {
        let location = self.build.location;
        let intrinsic = intrinsic.map_or_else(|| Intrinsic::resolve(&call.llvm.callee().name()), Ok);
        match intrinsic.and_then(|intrinsic| Ok((intrinsic, describe(intrinsic, call.llvm)?))) {
            Ok((intrinsic, described)) => {
                self.calls.push(ImageCall {
                    intrinsic,
                    desc: described.desc,
                    location,
                    is_used: call.is_used(),
                    warning: described.warning,
                });
                Some(described)
            }
            Err(error) => {
                self.errors.push(Error { location: Some(location), ..error.into() });
                None
            }
        }
    }

    pub(super) fn image_call(&mut self, call: Node<'m>, intrinsic: Option<Intrinsic>) -> Result<SplitValue> {
        let Described { desc, operands: pieces, .. } =
            self.note_image_call(call, intrinsic).ok_or(Refusal::Reported)?;
        if desc.is_empty_read() {
            return self.undefined(call.ty());
        }
        let mut operands = SmallVec::<[_; 32]>::new();
        for pieces in pieces.chunk_by(|a, b| a.argument == b.argument) {
            let bits = self.bits(call.operand(pieces[0].argument.into()))?;
            for piece in pieces {
                let ty = Type::from(piece.ty);
                operands.push(self.loose_piece(bits, u32::from(piece.index) * ty.bits(), ty));
            }
        }
        let leaves = self.leaves(call.ty())?;
        let mut types: SmallVec<[Type; 16]> = desc.result_types().map(Type::from).collect();
        if let Some((data, _)) = leaves.first() {
            types[..desc.result_lanes()].iter_mut().for_each(|ty| *ty = data.piece_type(ty.bits()));
        }
        let mut results = self.resource_access(call, Op::Image(desc), &operands, &types);
        let status = if desc.has_status() { results.next_back() } else { None };
        // The first member may have lanes to spare, and the status may have no member to go to.
        let status = status.filter(|_| leaves.len() == 2);
        let mut parts: Scalars = results.collect();
        let data_bits = self.type_info(call.ty())?.bits() - status.map_or(0, |_| 32);
        let spare = data_bits.saturating_sub(types[..parts.len()].iter().map(|ty| ty.bits()).sum());
        parts.extend(int_pieces(spare).map(|ty| self.build.function.undef(ty)));
        parts.extend(status);
        Ok(self.join(parts))
    }
}
