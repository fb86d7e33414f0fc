//! The canonical order of operands that may be swapped: a constant second, and otherwise the older one first.

use amdgcn_ir::{Function, Inst, Op, Value};

/// The operation and its operands in the canonical order, unless they are in it already.
#[inline]
pub(crate) fn swapped(function: &Function, op: Op, operands: &[Value]) -> Option<(Op, [Value; 2])> {
    let &[a, b] = operands else { return None };
    let rank = |value| (function.as_const(value).is_some(), value);
    if rank(a) <= rank(b) {
        return None;
    }
    let swapped = match op {
        Op::Binary(binary) if binary.commutes() => op,
        Op::ICmp(predicate) => Op::ICmp(predicate.swapped()),
        Op::FCmp(predicate) => Op::FCmp(predicate.swapped()),
        _ => return None,
    };
    Some((swapped, [b, a]))
}

/// Puts an instruction's operands in the canonical order.
pub(crate) fn canonicalize(function: &mut Function, inst: Inst) {
    if let Some((op, _)) = swapped(function, function.op(inst), function.operands(inst)) {
        function.set_op(inst, op);
        function.operands_mut(inst).swap(0, 1);
    }
}
