//! Replaces the system values that follow from the description of a kernel or a built shader.
//!
//! The hidden arguments lie at a fixed offset in the kernarg segment, which then folds into the loads' offsets. A
//! work-item's id is zero along an axis whose required size is 1. LLVM does both while it selects instructions.

use amdgcn_ir::{BinaryOp, Context, Edits, Flags, Function, Kernel, Op, SystemValue, Type};

/// Runs the pass.
pub fn fold_kernel_values(function: &mut Function, _: &Context<'_>) {
    let kernel = function.attributes.kernel.as_deref();
    let hidden_offset = kernel.filter(|kernel| kernel.hidden_bytes > 0).map(Kernel::hidden_offset);
    let sizes = function.attributes.required_size().unwrap_or_default();
    if hidden_offset.is_none() && !sizes.contains(&1) {
        return;
    }
    let reads: Vec<_> =
        function.all_insts().filter(|&inst| matches!(function.op(inst), Op::System(_))).collect();
    let mut edits = Edits::default();
    for inst in reads {
        let location = function.location(inst);
        let value = match (function.op(inst), hidden_offset) {
            (Op::System(SystemValue::HiddenArguments), Some(offset)) => {
                let segment = Op::System(SystemValue::KernargSegment);
                let base = function.create_inst(segment, &[], &[Type::I64], Flags::empty(), location);
                let operands = [function.result(base), function.constant(Type::I64, offset.into())];
                let flags = Flags::IN_BOUNDS | Flags::NO_UNSIGNED_WRAP;
                let sum =
                    function.create_inst(Op::Binary(BinaryOp::Add), &operands, &[Type::I64], flags, location);
                [base, sum].into_iter().for_each(|new| edits.insert_before(inst, new));
                function.result(sum)
            }
            (Op::System(SystemValue::WorkitemId(axis)), _) if sizes[usize::from(axis)] == 1 => {
                function.constant(Type::I32, 0)
            }
            _ => continue,
        };
        edits.replace(function.result(inst), value);
        edits.remove(inst);
    }
    edits.apply(function);
}
