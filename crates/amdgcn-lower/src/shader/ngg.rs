//! A vertex shader as a primitive shader (NGG), the only kind that GFX11 and later have.
//!
//! A group of waves gets some vertices and some primitives, one of each for a lane. The first wave asks for room to
//! export them. Each primitive leaves as it came, and the lanes with a vertex run the user's shader. Its parameters go
//! to a ring in memory. Mesa's counterpart is `ac_nir_lower_ngg_nogs` in passthrough mode.

use amdgcn_ir::BinaryOp::{Add, Mul, Or, Shl};
use amdgcn_ir::{Block, BufferAccess, Builder, Export, IntPredicate, Op, StageInput, Type, Value, WaveOp};
use amdgcn_isa::{Cache, Generation, Target};

use super::bits::unpack;
use super::builtin::input;
use super::{export, lanes};

const GS_ALLOC_REQ: u16 = 9;
const PRIMITIVE_TARGET: u8 = 20;
const PARAMETER_BYTES: u32 = 16;

pub(super) fn is_needed(target: Target) -> bool {
    target.generation() >= Generation::Gfx11
}

/// Leaves the cursor in the block of the lanes with a vertex, and gives the block where the others wait.
pub(super) fn start(b: &mut Builder<'_>, target: Target) -> Block {
    let all = b.constant(Type::I64, u64::MAX);
    b.inst(Op::Wave(WaveOp::InitExec), &[all], &[]);
    let (wave, zero) = (wave_in_group(b), b.i32(0));
    let is_first = b.icmp(IntPredicate::Eq, wave, zero);
    only_if(b, is_first, allocate_exports);

    let (info, lane) = (input(b, StageInput::WaveInfo), lanes::lane_id(b, target));
    let [has_vertex, has_primitive] = [0, 8].map(|offset| {
        let count = unpack(b, info, offset, 8);
        b.icmp(IntPredicate::Ult, lane, count)
    });
    only_if(b, has_primitive, |b| {
        let primitive = input(b, StageInput::Primitive);
        export::write(
            b,
            Export { done: true, ..export::to(PRIMITIVE_TARGET) },
            [Some(primitive), None, None, None],
        );
    });
    enter_if(b, has_vertex)
}

/// The ring is a swizzled buffer with an element for each vertex of the group.
pub(super) fn store_parameters(
    b: &mut Builder<'_>,
    mut ring: [Value; 4],
    parameters: &[(u8, [Value; 4])],
    target: Target,
) {
    let slots = parameters.iter().map(|&(number, _)| u32::from(number) + 1).max().unwrap_or(1);
    ring[1] = b.binary_const(Or, ring[1], u64::from(slots * PARAMETER_BYTES) << 16);
    let (wave, lane) = (wave_in_group(b), lanes::lane_id(b, target));
    let first_vertex = b.binary_const(Mul, wave, target.wave_size().lanes().into());
    let vertex = b.binary(Add, first_vertex, lane);
    let place = input(b, StageInput::AttributeOffset);
    let granules = unpack(b, place, 0, 15);
    let start = b.binary_const(Shl, granules, 9);

    let scope = if target.generation() >= Generation::Gfx12 { Cache::SCOPE_DEV } else { Cache::NONE };
    let access = BufferAccess {
        indexed: true,
        cache_policy: BufferAccess::swizzle_bit(target) | scope.0,
        ..BufferAccess::RAW
    };
    for (number, channels) in parameters {
        let offset = b.i32(u32::from(*number) * PARAMETER_BYTES);
        b.inst(Op::BufferStore(access), &[&ring[..], &[vertex, offset, start], channels].concat(), &[]);
    }
}

fn allocate_exports(b: &mut Builder<'_>) {
    let info = input(b, StageInput::GroupInfo);
    let [vertices, primitives] = [12, 22].map(|offset| unpack(b, info, offset, 9));
    let high = b.binary_const(Shl, primitives, 12);
    let request = b.binary(Or, high, vertices);
    b.inst(Op::Wave(WaveOp::SendMessage(GS_ALLOC_REQ)), &[request], &[]);
}

fn wave_in_group(b: &mut Builder<'_>) -> Value {
    let info = input(b, StageInput::WaveInfo);
    unpack(b, info, 24, 4)
}

fn only_if(b: &mut Builder<'_>, condition: Value, body: impl FnOnce(&mut Builder<'_>)) {
    let end = enter_if(b, condition);
    body(b);
    b.jump(end);
    b.block = end;
}

/// Moves the cursor to a block for the lanes where the condition holds, and gives that of the others.
fn enter_if(b: &mut Builder<'_>, condition: Value) -> Block {
    let [inside, end] = [(); 2].map(|()| b.function.add_block());
    b.branch(condition, inside, end);
    b.block = inside;
    end
}
