//! The rules that find a cheaper form of one instruction.
//!
//! A rule looks at the instructions that define the operands, and returns the value that stands for the
//! result. It builds no more instructions than it makes unnecessary. A constant is always the second operand
//! of a commutative operation or a comparison.

mod address;
mod compare;
mod constant;
mod convert;
mod float;
mod int;
mod narrow;
mod reverse;
mod select;

pub(crate) use self::constant::evaluate;
use super::combine::Combiner;
use amdgcn_ir::{BinaryOp, Flags, Inst, LaneOp, Op, Type, Value, WaveOp};

impl Combiner<'_> {
    /// A cheaper value for the only result of an operation, if there is one.
    #[inline]
    pub fn fold(&mut self, op: Op, operands: &[Value], ty: Type, flags: Flags) -> Option<Value> {
        if operands.iter().all(|&operand| self.constant(operand).is_some())
            && let Some(bits) = constant::evaluate(self.function, op, operands, ty)
        {
            return Some(self.function.constant(ty, bits));
        }
        match (op, operands) {
            (Op::Unary(op), &[x]) if op.is_float() => self.fold_float_unary(op, x, flags),
            (Op::Binary(op), &[a, b]) if let Some(choice) = self.fold_into_choice(op, a, b) => Some(choice),
            (Op::Binary(op), &[a, b]) if op.is_float() => self.fold_float_op(op, a, b, flags),
            (Op::Ternary(op), &[a, b, c]) if op.is_float() => self.fold_float_ternary(op, [a, b, c], flags),
            (Op::Binary(op), &[a, b]) => self.fold_int_op(op, a, b, flags),
            (Op::Ternary(op), &[a, b, c]) => self.fold_int_ternary(op, a, b, c),
            (Op::Convert(op), &[x]) => self.fold_convert(op, x, ty).or_else(|| self.fold_width(op, x, ty)),
            (Op::PACK, &[low, high]) => self.fold_pack(low, high, ty),
            (Op::ICmp(predicate), &[a, b]) => self.fold_int_compare(predicate, a, b),
            (Op::FCmp(predicate), &[a, b]) => self.fold_float_compare(predicate, a, b),
            (Op::Select, &[condition, a, b]) => self.fold_select(condition, a, b, flags),
            (Op::Lane(LaneOp::ReadFirstLane | LaneOp::Read), &[x, ..]) => self.constant(x).map(|_| x),
            _ => None,
        }
    }

    /// Whether an instruction without results has no effect.
    pub fn does_nothing(&self, inst: Inst) -> bool {
        matches!(self.function.op(inst), Op::Wave(WaveOp::Kill | WaveOp::Demote))
            && self.constant(self.function.operands(inst)[0]) == Some(1)
    }

    /// The operand of a bitwise not.
    pub fn as_not(&self, value: Value) -> Option<Value> {
        let (x, bits) = self.with_constant(BinaryOp::Xor, value)?;
        (bits == self.ty(value).mask()).then_some(x)
    }

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    #[inline]
    fn constant(&self, value: Value) -> Option<u64> {
        self.function.as_const(value)
    }

    /// The operands of `value`, if `op` computes it.
    #[inline]
    fn operands_of<const N: usize>(&self, op: Op, value: Value) -> Option<[Value; N]> {
        self.function.def_op(value).filter(|def| def.0 == op)?.1.try_into().ok()
    }

    /// The operands of `value`, if `op` computes it and the second is a constant.
    #[inline]
    fn with_constant(&self, op: BinaryOp, value: Value) -> Option<(Value, u64)> {
        let [x, constant] = self.operands_of(Op::Binary(op), value)?;
        Some((x, self.constant(constant)?))
    }

    fn flags_of(&self, value: Value) -> Flags {
        self.function.def_inst(value).map_or(Flags::empty(), |inst| self.function.flags(inst))
    }

    /// A constant of the type of `like`.
    fn like(&mut self, like: Value, bits: u64) -> Value {
        self.function.constant(self.ty(like), bits)
    }

    fn bool(&mut self, value: bool) -> Value {
        self.function.constant(Type::I1, value.into())
    }

    fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.make(Op::Binary(op), &[a, b], self.ty(a), Flags::empty())
    }

    fn binary_const(&mut self, op: BinaryOp, a: Value, bits: u64) -> Value {
        let b = self.like(a, bits);
        self.binary(op, a, b)
    }

    fn not(&mut self, x: Value) -> Value {
        self.binary_const(BinaryOp::Xor, x, u64::MAX)
    }
}
