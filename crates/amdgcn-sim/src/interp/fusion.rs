//! Which operations a compiler could fuse or reorder. Their flags give the others no freedom, and so those stay exact.

use amdgcn_ir::{BinaryOp, ConvertOp, EntityMap, Flags, Function, Inst, Op, PackOp, UnaryOp, Value};

/// The flags of an instruction that allow nothing, because it has no neighbour to be combined with.
pub fn idle_flags(function: &Function, inst: Inst, is_fusible: &EntityMap<Value, bool>) -> Flags {
    let is_leaf = |&operand: &Value| {
        function.def_op(operand).is_none_or(|(op, _)| {
            takes_rounded(op) || matches!(op, Op::Convert(ConvertOp::SiToFp | ConvertOp::UiToFp))
        })
    };
    match function.op(inst) {
        Op::Binary(BinaryOp::FAdd | BinaryOp::FSub | BinaryOp::FMul)
            if !is_fusible[function.result(inst)] =>
        {
            let is_alone = function.operands(inst).iter().all(is_leaf);
            if is_alone { Flags::CONTRACT | Flags::REASSOCIATE } else { Flags::CONTRACT }
        }
        _ => Flags::empty(),
    }
}

/// The values that may end up as the operand of float arithmetic, once all that can be folded on the way has been.
pub fn fusible_values(function: &Function) -> EntityMap<Value, bool> {
    let mut is_fusible = EntityMap::filled(function.value_count(), false);
    let insts = function.blocks().flat_map(|block| function.phis_and_insts(block));
    let mut pending: Vec<Value> = insts
        .filter(|&inst| !passes_bits_on(function.op(inst)) && !takes_rounded(function.op(inst)))
        .flat_map(|inst| function.operands(inst).iter().copied())
        .collect();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_fusible[value], true)
            && let Some((op, operands)) = function.def_op(value)
            && passes_bits_on(op)
        {
            pending.extend(operands);
        }
    }
    is_fusible
}

/// Whether folding could leave one of its operands in the place of its result.
fn passes_bits_on(op: Op) -> bool {
    use ConvertOp::*;
    match op {
        Op::Binary(op) => !op.is_float() || matches!(op, BinaryOp::FMin | BinaryOp::FMax),
        Op::Convert(op) => matches!(op, Bitcast | LowHalf | HighHalf | Trunc | ZExt | SExt),
        _ => matches!(
            op,
            Op::Phi | Op::Select | Op::Pack(PackOp::Bits) | Op::Unary(UnaryOp::FNeg | UnaryOp::FAbs)
        ),
    }
}

/// Whether no instruction does this together with a product.
fn takes_rounded(op: Op) -> bool {
    use UnaryOp::*;
    match op {
        Op::Unary(op) => matches!(op, Floor | Ceil | Trunc | RoundEven),
        Op::Convert(op) => matches!(op, ConvertOp::FpToSi | ConvertOp::FpToUi),
        _ => matches!(op, Op::ICmp(_) | Op::FCmp(_) | Op::FClass | Op::Image(_) | Op::Export(_)),
    }
}
