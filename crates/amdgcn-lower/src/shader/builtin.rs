//! The inputs that the hardware gives.

use amdgcn_ir::BinaryOp::{Add, LShr, Mul, Xor};
use amdgcn_ir::{
    self as ir, AddressSpace, IntPredicate, LaneOp, MemoryAccess, Op, StageInput, SystemValue, UnaryOp,
};
use amdgcn_isa::{Generation, Target};

use super::bits::unpack;
use super::builder::Builder;
use super::lanes;
use super::stage::{Builtin, Stage};
use super::types::Value;

impl Builder {
    /// An input that the hardware gives.
    pub fn builtin(&mut self, builtin: Builtin) -> Value {
        self.begin("builtin");
        self.interface.per_sample |= matches!(builtin, Builtin::SampleIndex | Builtin::SamplePosition(_));
        let (stage, target) = (self.stage, self.target.machine);
        let b = &mut self.raw();
        let id = match (builtin, stage) {
            (Builtin::SubgroupSize, _) => Some(b.i32(target.wave_size().lanes())),
            (Builtin::LaneId, _) => Some(lanes::lane_id(b, target)),
            (Builtin::VertexIndex, Stage::Vertex) => Some(input(b, StageInput::VertexId)),
            (Builtin::InstanceIndex, Stage::Vertex) => Some(input(b, StageInput::InstanceId)),
            (Builtin::WorkgroupCount(axis @ 0..3), Stage::Kernel(_)) => Some(workgroup_count(b, axis)),
            (_, Stage::Pixel) => of_pixel(b, builtin, target),
            (_, Stage::Compute(size) | Stage::Kernel(size)) => of_workgroup(b, builtin, size, target),
            (_, Stage::Vertex) => None,
        };
        let Some(id) = id else {
            self.lacks(format_args!("{builtin:?}"), "check the stage and the axis");
            return self.stand_in(builtin.ty());
        };
        self.wrap(id, builtin.ty())
    }
}

/// An input of one dword.
pub(super) fn input(b: &mut ir::Builder<'_>, input: StageInput) -> ir::Value {
    b.function.stage_input(input).at(0)
}

fn of_pixel(b: &mut ir::Builder<'_>, builtin: Builtin, target: Target) -> Option<ir::Value> {
    use StageInput::*;
    let position =
        |b: &mut _, axis: u8| input(b, [PositionX, PositionY, PositionZ, PositionW][usize::from(axis)]);
    Some(match builtin {
        Builtin::Position(axis @ 0..3) => position(b, axis),
        Builtin::Position(3) => {
            let w = position(b, 3);
            b.unary(UnaryOp::Rcp, w)
        }
        Builtin::SamplePosition(axis @ 0..2) => {
            let place = position(b, axis);
            b.unary(UnaryOp::Fract, place)
        }
        Builtin::FrontFacing => {
            // The driver chooses between 1.0 and -1.0, or 1 and 0.
            let (face, zero) = (input(b, FrontFace), b.i32(0));
            b.icmp(IntPredicate::Sgt, face, zero)
        }
        Builtin::SampleIndex => {
            let ancillary = input(b, Ancillary);
            unpack(b, ancillary, 8, 4)
        }
        Builtin::Layer => {
            let ancillary = input(b, Ancillary);
            unpack(b, ancillary, 16, if target.generation() >= Generation::Gfx12 { 14 } else { 13 })
        }
        Builtin::SampleMask => input(b, SampleCoverage),
        Builtin::IsHelper => {
            let is_live = system(b, SystemValue::Live);
            b.binary_const(Xor, is_live, 1)
        }
        _ => return None,
    })
}

fn of_workgroup(
    b: &mut ir::Builder<'_>,
    builtin: Builtin,
    size: [u32; 3],
    target: Target,
) -> Option<ir::Value> {
    let wave = target.wave_size().lanes();
    let waves = size.into_iter().fold(1, u32::saturating_mul).div_ceil(wave);
    Some(match builtin {
        Builtin::WorkgroupId(axis @ 0..3) => system(b, SystemValue::WorkgroupId(axis)),
        Builtin::LocalId(axis @ 0..3) => local_id(b, axis, size),
        Builtin::GlobalId(axis @ 0..3) => {
            let group = system(b, SystemValue::WorkgroupId(axis));
            refine(b, group, axis, size)
        }
        Builtin::LocalIndex => local_index(b, size),
        Builtin::SubgroupId if waves == 1 => b.i32(0),
        Builtin::SubgroupId => {
            // The hardware fills the waves in the order of the local index.
            let index = local_index(b, size);
            let first = lanes::on_dwords(b, LaneOp::ReadFirstLane, index, &[]);
            b.binary_const(LShr, first, wave.ilog2().into())
        }
        Builtin::SubgroupCount => b.i32(waves),
        _ => return None,
    })
}

fn local_id(b: &mut ir::Builder<'_>, axis: u8, size: [u32; 3]) -> ir::Value {
    if size[usize::from(axis)] == 1 { b.i32(0) } else { system(b, SystemValue::WorkitemId(axis)) }
}

fn local_index(b: &mut ir::Builder<'_>, size: [u32; 3]) -> ir::Value {
    let z = local_id(b, 2, size);
    [1, 0].into_iter().fold(z, |outer, axis| refine(b, outer, axis, size))
}

/// `outer` times the workgroup's size along an axis, plus the lane's place along it.
fn refine(b: &mut ir::Builder<'_>, outer: ir::Value, axis: u8, size: [u32; 3]) -> ir::Value {
    let (start, local) =
        (b.binary_const(Mul, outer, size[usize::from(axis)].into()), local_id(b, axis, size));
    b.binary(Add, start, local)
}

/// The hidden arguments start with `hidden_block_count_x`, `_y` and `_z`.
fn workgroup_count(b: &mut ir::Builder<'_>, axis: u8) -> ir::Value {
    if let Some(kernel) = &mut b.function.attributes.kernel {
        kernel.hidden_bytes = ir::Kernel::HIDDEN_BYTES;
    }
    let hidden = system(b, SystemValue::HiddenArguments);
    let address = b.binary_const(Add, hidden, 4 * u64::from(axis));
    b.value(Op::Load(MemoryAccess::new(AddressSpace::Constant, 4)), &[address], ir::Type::I32)
}

fn system(b: &mut ir::Builder<'_>, value: SystemValue) -> ir::Value {
    b.value(Op::System(value), &[], value.ty())
}
