//! Splits the loads and stores whose address is less aligned than one of their values.

use amdgcn_ir::{AddressSpace, Builder, ConvertOp, MemoryAccess, Type, Value};
use amdgcn_isa::{Generation, Target};

use super::pointer::Pointer;
use crate::legalize::rule::Expansion;

/// The type of half a value, if the hardware cannot access the whole.
fn half_type(access: MemoryAccess, ty: Type, target: Target) -> Option<Type> {
    let is_global = !matches!(
        access.space,
        AddressSpace::Flat | AddressSpace::Gds | AddressSpace::Lds | AddressSpace::Private
    );
    let takes_any = is_global && target.unaligned_access_mode() && target.generation() >= Generation::Gfx7;
    Type::int(ty.bits() / 2).filter(|_| access.align() < ty.bytes() && !takes_any)
}

pub(super) fn load(
    build: &mut Builder<'_>,
    pointer: &Pointer,
    types: &[Type],
    target: Target,
) -> Option<Expansion> {
    let half = half_type(pointer.access, types[0], target)?;
    let load_value = |(index, &ty): (u32, &Type)| {
        let [low, high] =
            [0, 1].map(|side| pointer.at(build, (2 * index + side) * half.bytes()).load(build, &[half])[0]);
        build.pack(low, high, ty)
    };
    Some((0..).zip(types).map(load_value).collect())
}

pub(super) fn store(
    build: &mut Builder<'_>,
    pointer: &Pointer,
    data: &[Value],
    target: Target,
) -> Option<Expansion> {
    let half = half_type(pointer.access, build.function.ty(data[0]), target)?;
    let halves = data.iter().flat_map(|&value| [(ConvertOp::LowHalf, value), (ConvertOp::HighHalf, value)]);
    for (index, (side, value)) in (0..).zip(halves) {
        let part = build.convert(side, value, half);
        pointer.at(build, index * half.bytes()).store(build, &[part]);
    }
    Some(Expansion::new())
}
