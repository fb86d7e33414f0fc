//! When radeonsi leaves `MEM_ORDERED` off, whatever the object says (`si_shader_mem_ordered`).
//!
//! It sets the bit only if the shader has scratch memory, or something besides samples that it expects the vector unit
//! to load. It expects the scalar unit to load a constant at a uniform address, and by its analysis a sample at uniform
//! coordinates is uniform too.

use amdgcn_image::BaseOp;
use amdgcn_ir::{CallingConvention, EntityMap, Function, Op, Os, Value};

use crate::interp::is_arithmetic;

/// Whether the driver is sure to leave the bit off for a function whose code has no scratch memory.
pub fn is_left_off(function: &Function, os: Os) -> bool {
    let is_radeonsis =
        matches!(os, Os::Mesa | Os::Unknown) && function.convention != CallingConvention::Kernel;
    is_radeonsis && loads_only_scalars(function)
}

fn loads_only_scalars(function: &Function) -> bool {
    // Where in doubt, as of a phi, a value counts as divergent.
    let mut is_uniform = EntityMap::filled(function.value_count(), false);
    function
        .params
        .iter()
        .flat_map(|param| param.values.iter().map(|&value| (value, param.inreg)))
        .for_each(|(value, is_scalar)| is_uniform[value] = is_scalar);
    for &inst in function.reverse_postorder().into_iter().flat_map(|block| function.insts(block)) {
        let is_same = |&value: &Value| is_uniform[value] || function.as_const(value).is_some();
        let is_fed_alike = function.operands(inst).iter().all(is_same);
        let stays_uniform = match function.op(inst) {
            Op::Image(desc) if desc.base.has_sampler() => is_fed_alike,
            Op::Image(desc) if matches!(desc.base, BaseOp::Store { .. }) => false,
            Op::ScalarBufferLoad { .. } if is_fed_alike => true,
            Op::Load(access) if access.space.is_constant() && is_fed_alike => true,
            Op::Load(access) | Op::Atomic(_, access) if access.space.is_data_share() => false,
            op if reads_memory(op) => return false,
            op => is_fed_alike && is_arithmetic(op),
        };
        function.results(inst).for_each(|result| is_uniform[result] = stays_uniform);
    }
    true
}

fn reads_memory(op: Op) -> bool {
    matches!(op, Op::Load(_) | Op::Atomic(..) | Op::FatAccess(..) | Op::MemCopy { .. } | Op::Image(_))
        || matches!(op, Op::BufferLoad(_) | Op::BufferAtomic(..) | Op::ScalarBufferLoad { .. })
}
