//! Casts between address spaces ("Address Spaces" in AMDGPUUsage).

use amdgcn_ir::{AddressSpace, Builder, IntPredicate, Op, Type, Value};

pub(super) fn expand(build: &mut Builder<'_>, from: AddressSpace, to: AddressSpace, pointer: Value) -> Value {
    let high = match from.aperture() {
        Some(aperture) => Some(build.value(Op::System(aperture), &[], Type::I32)),
        None if from == AddressSpace::Constant32 => {
            Some(build.i32(build.function.attributes.address_high_bits))
        }
        None => None,
    };
    let address = match high {
        Some(high) if to.pointer_type() == Type::I64 => build.pack(pointer, high, Type::I64),
        _ => build.resize(pointer, to.pointer_type(), false),
    };
    let is_object =
        matches!(build.function.def_op(pointer), Some((Op::StackAddress(_) | Op::GlobalAddress(_), _)));
    if from.null() == to.null() || is_object {
        return address;
    }
    let [null, new_null] = [from, to].map(|space| build.constant(space.pointer_type(), space.null()));
    let is_null = build.icmp(IntPredicate::Eq, pointer, null);
    build.select(is_null, new_null, address)
}
