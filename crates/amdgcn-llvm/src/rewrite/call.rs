//! Writes the call for a rewritten operation.

use amdgcn_image::rewrite::Operand;
use amdgcn_image::{ImageOp, Intrinsic, Part, Scalar};

use super::edit::gather;
use super::found::Found;
use super::lane::{Lane, scalar_type, slots};
use crate::ffi::{Builder, FUNCTION, Ty, TypeKind, Val};

/// An argument of the new call, and its position in the old one if it comes from there.
type Argument<'m> = (Val<'m>, Option<usize>);

impl<'m> Found<'m> {
    /// Puts a call of `op` before this one, with all its annotations but those about its result.
    pub(super) fn write_call(&self, op: &ImageOp<Operand<Lane<'m>>>) -> Val<'m> {
        let (build, desc) = (Builder::before(self.call), op.desc());
        let (callee, arguments) = match Intrinsic::new(desc.base, desc.dim) {
            Some(intrinsic) if *desc != self.described.desc || self.has_spare_lanes() => {
                let arguments = self.arguments(&build, op, intrinsic);
                (self.declare(op, intrinsic, &arguments), arguments)
            }
            _ => (
                self.call.callee(),
                (0..self.call.argument_count() as usize).map(|at| self.kept(at)).collect(),
            ),
        };
        let values: Vec<_> = arguments.iter().map(|(value, _)| *value).collect();
        let call = build.call_like(self.call, callee, &values);
        call.copy_attributes(FUNCTION, self.call, FUNCTION);
        for (position, (_, old)) in (1..).zip(arguments) {
            old.into_iter().for_each(|old| call.copy_attributes(position, self.call, old as u32 + 1));
        }
        call
    }

    /// Whether its data has more lanes than its dmask has channels. llc would spend registers on them.
    pub(super) fn has_spare_lanes(&self) -> bool {
        let desc = &self.described.desc;
        let lanes = match desc.base {
            _ if desc.dmask.is_empty() => return false,
            base if base.is_store() => {
                slots(self.call.operand(0).ty()).map(|lanes| (lanes, desc.data_range().len()))
            }
            base if base.writes_memory() || base.is_bvh() => return false,
            _ => slots(self.data_type()).map(|lanes| (lanes, desc.result_lanes())),
        };
        lanes.is_some_and(|(found, needed)| found as usize > needed)
    }

    /// The type of a read's result, less the status word.
    fn data_type(&self) -> Ty<'m> {
        let ty = self.call.ty();
        if ty.kind() == TypeKind::LLVMStructTypeKind { ty.member(0) } else { ty }
    }

    fn kept(&self, position: usize) -> Argument<'m> {
        (self.call.operand(position as u32), Some(position))
    }

    fn arguments(
        &self,
        build: &Builder<'m>,
        op: &ImageOp<Operand<Lane<'m>>>,
        intrinsic: Intrinsic,
    ) -> Vec<Argument<'m>> {
        let (old, desc) = (&self.described.desc, op.desc());
        let (positions, any_type) = (self.summary.intrinsic.positions(), self.call.ty());
        let mut arguments: Vec<_> = positions.data.map(|at| self.kept(at)).collect();
        if desc.base.is_store() && ((desc.dmask, desc.d16) != (old.dmask, old.d16) || self.has_spare_lanes())
        {
            let lane_type = if desc.d16 { any_type.sibling_half() } else { scalar_type(arguments[0].0.ty()) };
            let lanes: Vec<_> = op.data().iter().map(|&operand| Some(lane(operand, lane_type))).collect();
            arguments[0] = (gather(build, of_lanes(lane_type, lanes.len()), &lanes), None);
        }
        let dmask = any_type.sibling_int(32).constant(desc.dmask.bits().into());
        arguments.extend(intrinsic.positions().dmask.map(|_| (dmask, None)));

        let old_parts = old.address_parts();
        arguments.extend(op.parts().map(|(part, operand)| {
            let (scalar, at) = (desc.part_type(part), old_parts.iter().position(|old| *old == part));
            match (operand, at) {
                (Operand::Value(_), Some(at)) if scalar == old.part_type(part) => {
                    self.kept(positions.address.start + at)
                }
                _ => {
                    let ty = match scalar {
                        Scalar::F16 => any_type.sibling_half(),
                        _ => any_type.sibling_int(if scalar.is_16_bit() { 16 } else { 32 }),
                    };
                    (gather(build, ty, &[Some(lane(operand, ty))]), None)
                }
            }
        }));
        arguments.extend((positions.resource..positions.count).map(|at| self.kept(at)));
        arguments
    }

    /// The intrinsics are overloaded on the data, the bias, the derivatives, the coordinates and the descriptors.
    fn declare(
        &self,
        op: &ImageOp<Operand<Lane<'m>>>,
        intrinsic: Intrinsic,
        arguments: &[Argument<'m>],
    ) -> Val<'m> {
        let (desc, positions) = (op.desc(), intrinsic.positions());
        let parts = desc.address_parts();
        let first =
            |wanted: fn(&Part) -> bool| Some(positions.address.start + parts.iter().position(wanted)?);
        let overloaded = [
            positions.data.clone().next(),
            first(|part| *part == Part::Bias),
            first(|part| part.is_derivative()),
            positions.address.clone().last(),
            Some(positions.resource),
            positions.sampler,
        ];
        let result = (!desc.base.writes_memory()).then(|| self.result_type(op));
        let types: Vec<_> = result
            .into_iter()
            .chain(overloaded.into_iter().flatten().map(|at| arguments[at].0.ty()))
            .collect();
        self.call.callee().sibling_intrinsic(&intrinsic.to_string(), &types)
    }

    fn result_type(&self, op: &ImageOp<Operand<Lane<'m>>>) -> Ty<'m> {
        let (desc, old) = (op.desc(), self.call.ty());
        let lane_type = if desc.d16 { old.sibling_half() } else { scalar_type(self.data_type()) };
        let data = of_lanes(lane_type, desc.result_lanes().max(1));
        if desc.has_status() { data.paired_with(old.sibling_int(32)) } else { data }
    }
}

fn of_lanes(lane_type: Ty<'_>, count: usize) -> Ty<'_> {
    if count == 1 { lane_type } else { lane_type.vector(count as u32) }
}

/// The rewrites make only integers and halves.
fn lane<'m>(operand: Operand<Lane<'m>>, ty: Ty<'m>) -> Lane<'m> {
    match operand {
        Operand::Value(lane) => lane,
        Operand::Constant(bits) => {
            let width = if ty.kind() == TypeKind::LLVMHalfTypeKind { 16 } else { ty.int_bits() };
            Lane::new(ty.constant_of_width(width, bits.into()), 0)
        }
    }
}
