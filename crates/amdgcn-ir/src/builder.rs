//! Appends instructions to a function, one block at a time.

use smallvec::SmallVec;

use crate::{
    BinaryOp, Block, ConvertOp, Flags, FloatPredicate, Function, Inst, IntPredicate, Location, Op, PackOp,
    Terminator, TernaryOp, Type, UnaryOp, Value, Values,
};

/// A cursor at the end of a block. It builds what it is told: [`verify`](crate::verify) checks the result.
#[derive(Debug)]
pub struct Builder<'f> {
    /// The function being built.
    pub function: &'f mut Function,
    /// The block that gets the next instruction.
    pub block: Block,
    /// The flags of the next instructions.
    pub flags: Flags,
    /// The location of the next instructions.
    pub location: Location,
}

impl<'f> Builder<'f> {
    /// A cursor at the end of `block`.
    pub fn new(function: &'f mut Function, block: Block) -> Self {
        Self { function, block, flags: Flags::empty(), location: Location::default() }
    }

    /// Appends any instruction.
    #[inline]
    pub fn inst(&mut self, op: Op, operands: &[Value], results: &[Type]) -> Inst {
        let inst = self.function.create_inst(op, operands, results, self.flags, self.location);
        self.function.append(self.block, inst);
        inst
    }

    /// Appends any instruction and returns its results.
    #[inline]
    pub fn values(&mut self, op: Op, operands: &[Value], results: &[Type]) -> Values {
        let inst = self.inst(op, operands, results);
        self.function.results(inst)
    }

    /// Appends an instruction with one result.
    #[inline]
    pub fn value(&mut self, op: Op, operands: &[Value], ty: Type) -> Value {
        self.values(op, operands, &[ty]).at(0)
    }

    /// The constant of type `ty` with the low bits of `bits`.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.function.constant(ty, bits)
    }

    /// An `I1` constant.
    pub fn bool(&mut self, value: bool) -> Value {
        self.constant(Type::I1, value.into())
    }

    /// An `I32` constant.
    pub fn i32(&mut self, value: u32) -> Value {
        self.constant(Type::I32, value.into())
    }

    /// An `F32` constant.
    pub fn f32(&mut self, value: f32) -> Value {
        self.constant(Type::F32, value.to_bits().into())
    }

    /// Appends an [`Op::Unary`].
    pub fn unary(&mut self, op: UnaryOp, x: Value) -> Value {
        self.value(Op::Unary(op), &[x], self.function.ty(x))
    }

    /// Appends an [`Op::Binary`].
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.value(Op::Binary(op), &[a, b], self.function.ty(a))
    }

    /// Appends an [`Op::Binary`] whose second operand is a constant of the first one's type.
    pub fn binary_const(&mut self, op: BinaryOp, a: Value, bits: u64) -> Value {
        let b = self.constant(self.function.ty(a), bits);
        self.binary(op, a, b)
    }

    /// Appends an [`Op::Ternary`].
    pub fn ternary(&mut self, op: TernaryOp, a: Value, b: Value, c: Value) -> Value {
        self.value(Op::Ternary(op), &[a, b, c], self.function.ty(a))
    }

    /// Appends an [`Op::Convert`].
    pub fn convert(&mut self, op: ConvertOp, x: Value, ty: Type) -> Value {
        self.value(Op::Convert(op), &[x], ty)
    }

    /// The bits of `x` as type `ty`: `x` itself if it has that type.
    pub fn bitcast(&mut self, x: Value, ty: Type) -> Value {
        if self.function.ty(x) == ty { x } else { self.convert(ConvertOp::Bitcast, x, ty) }
    }

    /// An integer, cut or extended to the integer type `ty`.
    pub fn resize(&mut self, x: Value, ty: Type, signed: bool) -> Value {
        let from = self.function.ty(x);
        match self.function.as_const(x) {
            _ if from == ty => x,
            Some(bits) => self.constant(ty, if signed { from.sign_extend(bits) as u64 } else { bits }),
            None if from.bits() > ty.bits() => self.convert(ConvertOp::Trunc, x, ty),
            None => self.convert(if signed { ConvertOp::SExt } else { ConvertOp::ZExt }, x, ty),
        }
    }

    /// The low and the high dword of a 64-bit value, as `I32`.
    pub fn halves(&mut self, x: Value) -> [Value; 2] {
        match (self.function.as_const(x), self.function.def_op(x)) {
            (Some(bits), _) => [bits, bits >> 32].map(|half| self.constant(Type::I32, half)),
            (_, Some((Op::PACK, &[low, high]))) => [low, high].map(|half| self.bitcast(half, Type::I32)),
            (_, Some((Op::Convert(ConvertOp::ZExt), &[low]))) => {
                [self.resize(low, Type::I32, false), self.i32(0)]
            }
            _ => [ConvertOp::LowHalf, ConvertOp::HighHalf].map(|half| self.convert(half, x, Type::I32)),
        }
    }

    /// Joins the bits of two values.
    pub fn pack(&mut self, low: Value, high: Value, ty: Type) -> Value {
        self.value(Op::Pack(PackOp::Bits), &[low, high], ty)
    }

    /// Appends an [`Op::ICmp`].
    pub fn icmp(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.value(Op::ICmp(predicate), &[a, b], Type::I1)
    }

    /// Appends an [`Op::FCmp`].
    pub fn fcmp(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        self.value(Op::FCmp(predicate), &[a, b], Type::I1)
    }

    /// Appends an [`Op::Select`].
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.value(Op::Select, &[condition, if_true, if_false], self.function.ty(if_true))
    }

    /// Ends the block with a jump.
    pub fn jump(&mut self, target: Block) {
        self.function.set_terminator(self.block, Terminator::Jump(target));
    }

    /// Ends the block with a two-way branch.
    pub fn branch(&mut self, condition: Value, if_true: Block, if_false: Block) {
        self.function
            .set_terminator(self.block, Terminator::Branch { condition, targets: [if_true, if_false] });
    }

    /// Ends the block with a return.
    pub fn ret(&mut self, values: &[Value]) {
        self.function.set_terminator(self.block, Terminator::Return(values.to_vec()));
    }
}

/// Structured control flow at the cursor. Afterwards the cursor is in a new block, which ends as the old one
/// did. The new blocks get the highest numbers, until [`Function::sort_blocks`].
impl Builder<'_> {
    /// Runs one of two arms, and returns the values that it gives.
    pub fn if_else<R: IntoIterator<Item = Value>>(
        &mut self,
        condition: Value,
        if_true: impl FnOnce(&mut Self) -> R,
        if_false: impl FnOnce(&mut Self) -> R,
    ) -> SmallVec<[Value; 4]> {
        let join = self.continuation();
        let arms = [self.function.add_block(), self.function.add_block()];
        self.branch(condition, arms[0], arms[1]);
        self.block = arms[0];
        let first = if_true(self);
        self.jump(join);
        self.block = arms[1];
        let second = if_false(self);
        self.jump(join);
        self.block = join;
        let merge = |(first, second)| {
            let phi = self.function.add_phi(join, self.function.ty(first));
            self.function.operands_mut(phi).copy_from_slice(&[first, second]);
            self.function.result(phi)
        };
        first.into_iter().zip(second).map(merge).collect()
    }

    /// Runs `body` on the `initial` values, and again on those that it gives for as long as its condition
    /// holds. Returns the values that it gave last.
    pub fn do_while<R: AsRef<[Value]>>(
        &mut self,
        initial: &[Value],
        body: impl FnOnce(&mut Self, &[Value]) -> (R, Value),
    ) -> R {
        let (exit, header, preheader) = (self.continuation(), self.function.add_block(), self.block);
        self.jump(header);
        let phis: SmallVec<[Inst; 4]> =
            initial.iter().map(|&value| self.function.add_phi(header, self.function.ty(value))).collect();
        let carried: SmallVec<[Value; 4]> = phis.iter().map(|&phi| self.function.result(phi)).collect();
        self.block = header;
        let (next, repeats) = body(self, &carried);
        self.branch(repeats, header, exit);
        for ((&phi, &first), &later) in phis.iter().zip(initial).zip(next.as_ref()) {
            self.function.set_phi_input(phi, preheader, first);
            self.function.set_phi_input(phi, self.block, later);
        }
        self.block = exit;
        next
    }

    /// A new block that takes over the terminator of the current one.
    fn continuation(&mut self) -> Block {
        let block = self.function.add_block();
        self.function.move_terminator(self.block, block);
        block
    }
}
