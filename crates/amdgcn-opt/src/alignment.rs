//! What is known of a pointer's alignment, and the pass that gives it to the accesses to LDS.
//!
//! Front ends state only an element's alignment, and the wide LDS instructions need more. LLVM's counterpart is
//! `InferAlignment`.

use amdgcn_ir::SystemValue::{DispatchPacket, HiddenArguments, KernargSegment, Queue};
use amdgcn_ir::{AddressSpace, BinaryOp, Context, Function, MemoryAccess, Module, Op, Value, ValueDef};

/// How many sums deep the alignment of a pointer is looked for.
const DEPTH: u32 = 3;
/// No instruction needs more than 16 bytes.
const ENOUGH_LOG2: u32 = 4;

/// Runs the pass.
pub fn infer_alignment(function: &mut Function, cx: &Context<'_>) {
    let is_lds = |op| matches!(op, Op::Load(access) | Op::Store(access) if access.space == AddressSpace::Lds);
    let accesses: Vec<_> = function.all_insts().filter(|&inst| is_lds(function.op(inst))).collect();
    for inst in accesses {
        let known = alignment_log2(function, cx.module, function.operands(inst)[0]) as u8;
        let mut op = function.op(inst);
        if let Op::Load(MemoryAccess { align_log2, .. }) | Op::Store(MemoryAccess { align_log2, .. }) =
            &mut op
        {
            *align_log2 = known.max(*align_log2);
        }
        function.set_op(inst, op);
    }
}

/// The pointer is a multiple of two to this power.
pub(crate) fn alignment_log2(function: &Function, module: &Module, pointer: Value) -> u32 {
    within(function, module, pointer, DEPTH).min(ENOUGH_LOG2)
}

fn within(function: &Function, module: &Module, pointer: Value, depth: u32) -> u32 {
    match (function.def(pointer), function.def_op(pointer)) {
        (ValueDef::Param(index), _) => {
            function.params[index as usize].pointer.map_or(0, |facts| facts.align.max(1).ilog2())
        }
        (_, Some((Op::System(KernargSegment | HiddenArguments | DispatchPacket | Queue), _))) => 2,
        (_, Some((Op::GlobalAddress(id), _))) => module
            .globals
            .get(id)
            .map_or(0, |global| (global.align | global.address.unwrap_or(0)).trailing_zeros()),
        (_, Some((Op::Binary(BinaryOp::Add), &[a, b]))) if depth > 0 => {
            within(function, module, a, depth - 1).min(within(function, module, b, depth - 1))
        }
        _ => function.possible_bits(pointer).trailing_zeros(),
    }
}
