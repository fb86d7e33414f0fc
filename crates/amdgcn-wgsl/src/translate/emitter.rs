//! The builder behind a shared reference, so that arithmetic on its values can be written as formulas.

use std::cell::{Cell, RefCell};
use std::ops;

use amdgcn_lower::shader::{BinaryOp, Block, Builder, Operand, Type, UnaryOp, Value};

pub struct Emitter {
    builder: RefCell<Builder>,
    current: Cell<Block>,
    steps: Cell<usize>,
}

/// A scalar of the shader. Its operators emit instructions, and a literal beside it takes its type.
#[derive(Clone, Copy)]
pub struct Num<'a> {
    pub e: &'a Emitter,
    pub value: Value,
}

impl Emitter {
    pub fn new(mut builder: Builder) -> Self {
        let first = builder.block();
        builder.jump(first);
        builder.switch_to(first);
        Self { builder: RefCell::new(builder), current: Cell::new(first), steps: Cell::new(0) }
    }

    pub fn into_builder(self) -> Builder {
        self.builder.into_inner()
    }

    /// Takes one step of the builder. `step` must not compute with a [`Num`], which would take another.
    pub fn with<T>(&self, step: impl FnOnce(&mut Builder) -> T) -> T {
        self.count(1);
        step(&mut self.builder.borrow_mut())
    }

    /// [`Self::with`] for a step that gives a value.
    pub fn num(&self, step: impl FnOnce(&mut Builder) -> Value) -> Num<'_> {
        self.wrap(self.with(step))
    }

    pub fn wrap(&self, value: Value) -> Num<'_> {
        Num { e: self, value }
    }

    pub fn literal(&self, ty: Type, number: impl Into<Operand>) -> Num<'_> {
        self.num(|b| b.literal(ty, number))
    }

    pub fn zero(&self, ty: Type) -> Num<'_> {
        self.num(|b| b.constant(ty, 0))
    }

    /// Adds to the work done so far, and gives the sum.
    pub fn count(&self, steps: usize) -> usize {
        self.steps.update(|done| done + steps);
        self.steps.get()
    }

    pub fn blocks<const N: usize>(&self) -> [Block; N] {
        std::array::from_fn(|_| self.with(Builder::block))
    }

    /// Gives the block that was current.
    pub fn switch_to(&self, block: Block) -> Block {
        self.with(|b| b.switch_to(block));
        self.current.replace(block)
    }

    pub fn jump(&self, target: Block) {
        self.with(|b| b.jump(target));
    }

    pub fn branch(&self, condition: Num<'_>, if_true: Block, if_false: Block) {
        self.with(|b| b.branch(condition.value, if_true, if_false));
    }

    pub fn fall_into(&self, block: Block) {
        self.jump(block);
        self.switch_to(block);
    }

    pub fn when(&self, condition: Num<'_>, body: impl FnOnce()) {
        let [start, end] = self.blocks();
        self.branch(condition, start, end);
        self.switch_to(start);
        body();
        self.fall_into(end);
    }

    /// A loop that counts from 0 up to `count`, which is not 0.
    pub fn repeat<'a>(&'a self, count: u32, body: impl FnOnce(Num<'a>)) {
        let (counter, zero) = (self.with(|b| b.variable(Type::U32)), self.zero(Type::U32));
        self.with(|b| b.set(counter, zero.value));
        let [start, end] = self.blocks();
        self.fall_into(start);
        let index = self.num(|b| b.get(counter));
        body(index);
        let next = index + 1;
        self.with(|b| b.set(counter, next.value));
        self.branch(next.lt(count), start, end);
        self.switch_to(end);
    }
}

/// Methods that are the builder's own, with one more operand.
macro_rules! binary {
    ($($name:ident)*) => {$(
        pub fn $name(self, other: impl Into<Operand>) -> Self {
            self.e.num(|b| b.$name(self.value, other))
        }
    )*};
}

macro_rules! unary {
    ($($name:ident => $op:ident),*) => {$(
        pub fn $name(self) -> Self {
            self.unary(UnaryOp::$op)
        }
    )*};
}

impl<'a> Num<'a> {
    binary!(min max eq ne lt le gt ge);
    unary!(abs => Abs, floor => Floor, trunc => Trunc, sqrt => Sqrt, exp2 => Exp2, log2 => Log2, saturate => Saturate);

    pub fn ty(self) -> Type {
        self.value.ty()
    }

    pub fn is_float(self) -> bool {
        matches!(self.ty(), Type::F16 | Type::F32 | Type::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self.ty(), Type::I16 | Type::I32 | Type::I64)
    }

    /// Its bits, if it was made as a constant.
    pub fn as_constant(self) -> Option<u64> {
        self.e.with(|b| b.as_constant(self.value))
    }

    /// A number of the same type.
    pub fn like(self, number: impl Into<Operand>) -> Self {
        self.e.literal(self.ty(), number)
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        self.e.num(|b| b.unary(op, self.value))
    }

    pub fn clamp(self, low: impl Into<Operand>, high: impl Into<Operand>) -> Self {
        self.max(low).min(high)
    }

    pub fn with_sign_of(self, other: Self) -> Self {
        self.e.num(|b| b.binary(BinaryOp::CopySign, self.value, other.value))
    }

    /// Of a condition.
    pub fn select(self, if_true: Self, if_false: Self) -> Self {
        self.e.num(|b| b.select(self.value, if_true.value, if_false.value))
    }

    pub fn convert(self, ty: Type) -> Self {
        self.e.num(|b| b.convert(self.value, ty))
    }

    pub fn bitcast(self, ty: Type) -> Self {
        self.e.num(|b| b.bitcast(self.value, ty))
    }

    /// The low half and the high half.
    pub fn split(self, ty: Type) -> [Self; 2] {
        self.e.with(|b| b.split(self.value, ty)).map(|half| self.e.wrap(half))
    }

    pub fn join(self, high: Self, ty: Type) -> Self {
        self.e.num(|b| b.join(self.value, high.value, ty))
    }
}

impl From<Num<'_>> for Operand {
    fn from(num: Num<'_>) -> Self {
        num.value.into()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident => $step:ident),*) => {$(
        impl<T: Into<Operand>> ops::$trait<T> for Num<'_> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.e.num(|b| b.$step(self.value, other))
            }
        }
    )*};
}

operators!(Add add => add, Sub sub => sub, Mul mul => mul, Div div => div, Rem rem => rem);
operators!(BitAnd bitand => and, BitOr bitor => or, BitXor bitxor => xor, Shl shl => shl, Shr shr => shr);

impl<'a> ops::Sub<Num<'a>> for f64 {
    type Output = Num<'a>;

    fn sub(self, other: Num<'a>) -> Num<'a> {
        other.like(self) - other
    }
}

impl<'a> ops::Div<Num<'a>> for f64 {
    type Output = Num<'a>;

    fn div(self, other: Num<'a>) -> Num<'a> {
        other.like(self) / other
    }
}

impl ops::Neg for Num<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(UnaryOp::Neg)
    }
}
