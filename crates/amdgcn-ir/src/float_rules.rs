//! What floating-point operations may do beyond what their own flags allow.

use crate::{BinaryOp, Flags, Function, Op, UnaryOp, Value, ValueDef};

/// How closely floating-point results follow the input. Each level allows all that the one before it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FloatRules {
    /// Each operation is as exact as the input says.
    #[default]
    Exact,
    /// A product and the sum that it enters may be rounded once, as with llc's `-fp-contract=fast`.
    Contract,
    /// What Vulkan and WGSL allow: contraction, either sign of a zero, and the hardware's approximate square root,
    /// division and exponentials. NaNs and infinities keep their meaning, and nothing is reassociated.
    Relaxed,
}

/// The flags that `rules` give an operation. One that only moves bits gets none.
pub fn granted_flags(rules: FloatRules, op: Op) -> Flags {
    use BinaryOp::{CopySign, FAdd, FMul, FMulLegacy, FSub};
    let computes = match op {
        Op::Unary(UnaryOp::FNeg | UnaryOp::FAbs | UnaryOp::Canonicalize) | Op::Binary(CopySign) => false,
        Op::Unary(op) => op.is_float(),
        Op::Binary(op) => op.is_float(),
        Op::Ternary(op) => op.is_float(),
        _ => false,
    };
    match rules {
        FloatRules::Contract if matches!(op, Op::Binary(FAdd | FSub | FMul | FMulLegacy)) => Flags::CONTRACT,
        FloatRules::Relaxed if computes => {
            Flags::CONTRACT | Flags::NO_SIGNED_ZEROS | Flags::RECIPROCAL | Flags::APPROXIMATE
        }
        _ => Flags::empty(),
    }
}

impl Function {
    /// Gives each instruction the flags that `rules` allow it.
    pub fn relax(&mut self, rules: FloatRules) {
        if rules != FloatRules::Exact {
            for inst in self.insts.as_mut_slice() {
                // A sum with +0 is how Mesa turns -0 into +0, before it reads the sign of a float from its bits.
                let operands = &self.operand_pool[inst.operand_range()];
                let is_zero = |&operand: &Value| self.values[operand].def == ValueDef::Const(0);
                let drops_sign = inst.op == Op::Binary(BinaryOp::FAdd) && operands.iter().any(is_zero);
                let kept = if drops_sign { Flags::NO_SIGNED_ZEROS } else { Flags::empty() };
                inst.flags |= granted_flags(rules, inst.op) - kept;
            }
        }
    }
}
