//! Removes the code that constant variables switch off.
//!
//! ROCm's device libraries hold code for every chip, behind branches on variables such as `__oclc_ISA_version`.
//! What is for other chips cannot be selected, so it must go at `-O0` too. One walk in reverse postorder finds the
//! constant values and changes nothing but branches. LLVM relies on clang to have done this.

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{BinaryOp, Context, Function, Inst, Op, Replacements, Terminator, Type, Value};
use smallvec::SmallVec;

use crate::constant_loads::loaded_constants;
use crate::fold::evaluate;

/// Runs the pass.
pub fn prune_branches(function: &mut Function, cx: &Context<'_>) {
    if function.block_count() == 1 || !cx.module.globals.iter().any(|(_, global)| global.is_constant) {
        return;
    }
    let (dominators, mut known) = (Dominators::new(function), Replacements::default());
    for block in function.blocks() {
        if block != Function::ENTRY && dominators.is_cut_off(block, function.preds(block)) {
            function.set_terminator(block, Terminator::Unreachable);
            continue;
        }
        for inst in [function.phis(block), function.insts(block)].concat() {
            let constants = loaded_constants(function, cx.module, inst)
                .or_else(|| Some(SmallVec::from_elem(computed_constant(function, &known, inst)?, 1)));
            function
                .results(inst)
                .zip(constants.into_iter().flatten())
                .for_each(|(old, new)| known.insert(old, new));
        }
        if let &Terminator::Branch { condition, targets } = function.terminator(block)
            && let Some(bit) = function.as_const(known.resolve(condition))
        {
            function.set_terminator(block, Terminator::Jump(targets[usize::from(bit == 0)]));
        }
    }
    function.sort_blocks();
}

/// The constant that an instruction or a phi gives, if the `known` values decide that.
fn computed_constant(function: &mut Function, known: &Replacements, inst: Inst) -> Option<Value> {
    let operands: SmallVec<[Value; 4]> =
        function.operands(inst).iter().map(|&value| known.resolve(value)).collect();
    let (op, ty) = (function.op(inst), function.ty(function.results(inst).next()?));
    let is_constant = |value: &Value| function.as_const(*value).is_some();
    let first = *operands.first()?;
    let chosen = match op {
        Op::Phi => operands.iter().all(|&input| input == first).then_some(first),
        Op::Select => Some(operands[if function.as_const(first)? == 0 { 2 } else { 1 }]),
        _ if operands.iter().all(is_constant) => {
            return evaluate(function, op, &operands, ty).map(|bits| function.constant(ty, bits));
        }
        Op::Binary(op @ (BinaryOp::And | BinaryOp::Or)) if ty == Type::I1 => operands
            .iter()
            .copied()
            .find(|&value| function.as_const(value) == Some((op == BinaryOp::Or).into())),
        _ => None,
    };
    chosen.filter(is_constant)
}
