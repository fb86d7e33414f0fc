//! Finds the image calls of a function, and describes each as a site for the rewrites.

use amdgcn_image::rewrite::Site;
use amdgcn_image::{Described, ImageError, ImageOp, Intrinsic};
use amdgcn_ir::Location;
use amdgcn_isa::Target;
use inkwell::attributes::Attribute;

use super::callee::{callee, image_callee};
use super::lane::{self, Lane};
use crate::ffi::{FUNCTION, Opcode, TypeKind, Val};
use crate::walk::{describe, image_type};
use crate::{Error, ImageCall};

/// An image call that the chip can run.
pub(super) struct Found<'m> {
    pub call: Val<'m>,
    pub summary: ImageCall,
    pub described: Described,
    epoch: u32,
}

/// The image calls of a function that the chip can run, and an error for each other one.
pub(super) fn find_calls(function: Val<'_>, target: Target) -> (Vec<Found<'_>>, Vec<Error>) {
    let (mut found, mut errors, mut epoch) = (Vec::new(), Vec::new(), 0);
    let memory = Attribute::get_named_enum_kind_id("memory");
    let mut locations = (0..).map(Location);
    for block in function.blocks() {
        epoch += 1;
        for (inst, location) in block.instructions().zip(&mut locations) {
            let mut stands_alone = ends_epoch(inst, memory);
            match image_callee(inst).map(|name| Found::new(inst, &name, location, target)) {
                Some(Ok(call)) => {
                    stands_alone |= call.described.desc.has_side_effects();
                    found.push(Found { epoch: epoch + u32::from(stands_alone), ..call });
                }
                Some(Err(cause)) => errors.push(Error { location: Some(location), ..cause.into() }),
                None => {}
            }
            epoch += 2 * u32::from(stands_alone);
        }
    }
    (found, errors)
}

/// Whether a read may not move across an instruction. `memory` is the number of that attribute.
fn ends_epoch(inst: Val<'_>, memory: u32) -> bool {
    /// The attribute has two bits for each kind of memory, of which the higher means writing.
    const WRITES: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    use Opcode::*;
    match inst.opcode() {
        LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence | LLVMVAArg => true,
        LLVMLoad => {
            inst.is_volatile() || inst.ordering() != llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic
        }
        LLVMCall => callee(inst).is_none_or(|callee| {
            let ends_region =
                ["llvm.amdgcn.strict.", "llvm.amdgcn.wwm"].iter().any(|it| callee.name().starts_with(it));
            let writes = callee.attribute(FUNCTION, memory).is_none_or(|effects| effects & WRITES != 0);
            writes || ends_region || inst.bundle_count() > 0
        }),
        _ => false,
    }
}

impl<'m> Found<'m> {
    fn new(call: Val<'m>, name: &str, location: Location, target: Target) -> Result<Self, ImageError> {
        let intrinsic = Intrinsic::resolve(name)?;
        if !call.callee().is_intrinsic_named(&intrinsic.to_string()) {
            return Err(ImageError::UnknownIntrinsic { name: name.to_owned() });
        }
        let described = describe(intrinsic, call)?;
        let Described { desc, warning, .. } = described;
        desc.validate(target)?;
        if call.ty().kind() != TypeKind::LLVMVoidTypeKind && lane::slots(call.ty()).is_none() {
            return Err(ImageError::OperandType {
                what: "result".to_owned(),
                expected: "a vector of at most 64 lanes",
                found: image_type(call.ty()),
            });
        }
        let summary = ImageCall { intrinsic, desc, location, is_used: call.is_used(), warning };
        Ok(Self { call, summary, described, epoch: 0 })
    }

    pub fn site(&self) -> Option<Site<Lane<'m>>> {
        let desc = self.described.desc;
        let operands = self.described.operands.iter().map(|piece| Lane::of_piece(self.call, piece));
        let result = |index| Lane::new(self.call, self.slot(index).unwrap_or(Lane::NOWHERE));
        let results = (0..desc.result_count()).map(result).collect();
        Some(Site { op: ImageOp::new(desc, operands).ok()?, results, epoch: self.epoch })
    }

    /// The slot of a read's value that holds one result of its operation, if any does.
    pub fn slot(&self, result: usize) -> Option<u32> {
        let ty = self.call.ty();
        if result < self.described.desc.result_lanes() {
            return Some(result as u32);
        }
        (ty.kind() == TypeKind::LLVMStructTypeKind).then(|| lane::member_slots(ty, 1).start)
    }
}
