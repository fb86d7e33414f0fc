//! Questions that patterns ask about IR values: who uses them, what defines them, which bits they have.

use amdgcn_ir::{
    self as ir, BinaryOp, ConvertOp, EntityMap, LaneOp, Op, SystemValue, TernaryOp, Type, UnaryOp,
};

use super::{Selector, ValueLocation, Word};

/// How far the questions about bits look into the definitions.
const DEPTH: u8 = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    count: u32,
    /// How many of them are floating-point sums and differences.
    sums: u32,
    /// One of the instructions that use the value, unless only terminators do.
    user: Option<ir::Inst>,
}

pub(super) fn count_uses(function: &ir::Function) -> EntityMap<ir::Value, Uses> {
    let mut uses = EntityMap::filled(function.value_count(), Uses::default());
    for block in function.blocks() {
        for &inst in function.phis(block).iter().chain(function.insts(block)) {
            let is_sum = u32::from(matches!(function.op(inst), Op::Binary(BinaryOp::FAdd | BinaryOp::FSub)));
            for &operand in function.operands(inst) {
                let Uses { count, sums, .. } = uses[operand];
                uses[operand] = Uses { count: count + 1, sums: sums + is_sum, user: Some(inst) };
            }
        }
        function.terminator(block).operands().iter().for_each(|&operand| uses[operand].count += 1);
    }
    uses
}

impl<'a> Selector<'a> {
    #[inline]
    pub(super) fn use_count(&self, value: ir::Value) -> u32 {
        self.uses[value].count
    }

    #[inline]
    pub(super) fn is_used(&self, value: ir::Value) -> bool {
        self.use_count(value) > 0
    }

    pub(super) fn is_only_summed(&self, value: ir::Value) -> bool {
        self.uses[value].count == self.uses[value].sums
    }

    /// The instruction of this block that is the value's only use.
    #[inline]
    pub(super) fn sole_user(&self, value: ir::Value) -> Option<ir::Inst> {
        let Uses { count, user, .. } = self.uses[value];
        user.filter(|&user| count == 1 && self.ir.block_of(user) == self.block)
    }

    /// The definition of a value that dies if its one user, in the same block, folds it.
    #[inline]
    pub(super) fn foldable(&self, value: ir::Value) -> Option<(Op, &'a [ir::Value])> {
        let inst = self.ir.def_inst(value).filter(|_| self.use_count(value) == 1)?;
        self.may_look_through(inst).then(|| (self.ir.op(inst), self.ir.operands(inst)))
    }

    /// Whether an instruction is of this block and still has its operands. One that has become the result
    /// modifier of another does not.
    #[inline]
    pub(super) fn may_look_through(&self, inst: ir::Inst) -> bool {
        let is_skipped = |&operand: &ir::Value| self.locations[operand] == ValueLocation::Word(Word::UNDEF);
        self.ir.block_of(inst) == self.block && !self.ir.operands(inst).iter().any(is_skipped)
    }

    /// The operands of a [`Self::foldable`] value that is the result of `op`.
    #[inline]
    pub(super) fn foldable_binary(&self, value: ir::Value, op: BinaryOp) -> Option<[ir::Value; 2]> {
        match self.foldable(value)? {
            (Op::Binary(found), &[a, b]) if found == op => Some([a, b]),
            _ => None,
        }
    }

    /// The operands of a binary operation with a constant among them, that one last.
    pub(super) fn constant_last(&self, [a, b]: [ir::Value; 2]) -> Option<(ir::Value, ir::Value)> {
        [(a, b), (b, a)].into_iter().find(|&(_, last)| self.ir.as_const(last).is_some())
    }

    /// The flags of the instruction that defines a value.
    pub(super) fn flags_of(&self, value: ir::Value) -> ir::Flags {
        self.ir.def_inst(value).map_or(ir::Flags::empty(), |inst| self.ir.flags(inst))
    }

    /// What a value is the bitwise negation of, with true; or else the value, with false.
    pub(super) fn without_negation(&self, value: ir::Value) -> (ir::Value, bool) {
        let is_ones = |operand| self.ir.as_const(operand) == Some(self.ir.ty(value).mask());
        match self.ir.def_op(value) {
            Some((Op::Binary(BinaryOp::Xor), &[a, b])) if is_ones(b) => (a, true),
            Some((Op::Binary(BinaryOp::Xor), &[a, b])) if is_ones(a) => (b, true),
            _ => (value, false),
        }
    }

    /// An integer is below 2 to this power, as an unsigned number.
    pub(super) fn unsigned_bits(&self, value: ir::Value) -> u32 {
        unsigned_bits(self.ir, value, DEPTH)
    }

    /// An integer is the sign extension of this many low bits.
    pub(super) fn signed_bits(&self, value: ir::Value) -> u32 {
        signed_bits(self.ir, value, DEPTH)
    }
}

fn shift_amount(function: &ir::Function, amount: ir::Value) -> Option<u32> {
    function.as_const(amount).map(|bits| bits as u32 % function.ty(amount).bits())
}

fn unsigned_bits(function: &ir::Function, value: ir::Value, depth: u8) -> u32 {
    use BinaryOp::*;
    let width = function.ty(value).bits();
    if let Some(bits) = function.as_const(value) {
        return u64::BITS - bits.leading_zeros();
    }
    let Some((op, operands)) = function.def_op(value).filter(|_| depth > 0) else { return width };
    let of = |operand| unsigned_bits(function, operand, depth - 1);
    let bits = match (op, operands) {
        (Op::Binary(And | UMin), &[a, b]) => of(a).min(of(b)),
        (Op::Binary(Or | Xor | UMax | SMin), &[a, b]) | (Op::Select, &[_, a, b]) => of(a).max(of(b)),
        (Op::Binary(SMax), &[a, b]) => match (of(a), of(b)) {
            (a, b) if a.min(b) < width => a.max(b).min(width - 1),
            _ => width,
        },
        (Op::Binary(Add), &[a, b]) => of(a).max(of(b)) + 1,
        (Op::Binary(Mul | UMul24), &[a, b]) => of(a) + of(b),
        (Op::Binary(UMulHigh), &[a, b]) => (of(a) + of(b)).saturating_sub(32),
        (Op::Binary(Shl), &[a, b]) => shift_amount(function, b).map_or(width, |shift| of(a) + shift),
        (Op::Binary(LShr), &[a, b]) => of(a).saturating_sub(shift_amount(function, b).unwrap_or(0)),
        (Op::Binary(UDiv | USubSat), &[a, _]) | (Op::Binary(URem), &[_, a]) => of(a),
        (Op::Ternary(TernaryOp::UBfe), &[_, _, count]) => shift_amount(function, count).unwrap_or(31),
        (Op::Convert(ConvertOp::ZExt | ConvertOp::Trunc), &[x]) => of(x),
        (Op::Unary(UnaryOp::PopCount), _) => 7,
        (Op::Lane(LaneOp::CountBelowLow | LaneOp::CountBelowHigh), &[_, base]) => of(base).max(6) + 1,
        (Op::System(SystemValue::WorkitemId(_)), _) => 10,
        _ => width,
    };
    bits.min(width)
}

fn signed_bits(function: &ir::Function, value: ir::Value, depth: u8) -> u32 {
    use BinaryOp::*;
    let ty: Type = function.ty(value);
    if let Some(number) = function.as_const(value).map(|bits| ty.sign_extend(bits)) {
        return i64::BITS + 1 - (number ^ number >> 63).leading_zeros();
    }
    let Some((op, operands)) = function.def_op(value).filter(|_| depth > 0) else { return ty.bits() };
    let of = |operand| signed_bits(function, operand, depth - 1);
    let bits = match (op, operands) {
        (Op::Binary(Or | Xor | SMin | SMax), &[a, b]) | (Op::Select, &[_, a, b]) => of(a).max(of(b)),
        (Op::Binary(Add | Sub), &[a, b]) => of(a).max(of(b)) + 1,
        (Op::Binary(Mul), &[a, b]) => of(a) + of(b),
        (Op::Binary(AShr), &[a, b]) => of(a).saturating_sub(shift_amount(function, b).unwrap_or(0)),
        (Op::Ternary(TernaryOp::SBfe), &[_, _, count]) => shift_amount(function, count).unwrap_or(31),
        (Op::Convert(ConvertOp::SExt), &[x]) => of(x),
        _ => unsigned_bits(function, value, depth) + 1,
    };
    bits.clamp(1, ty.bits())
}
