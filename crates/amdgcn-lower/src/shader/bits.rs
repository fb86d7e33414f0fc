//! Fields of bits, and values that are packed into one.

use amdgcn_ir::BinaryOp::{Add, And, Mul, Shl, Sub, UMin, Xor};
use amdgcn_ir::{self as ir, ConvertOp, DotOp, IntPredicate, Op, PackOp, TernaryOp};
use amdgcn_isa::Opcode;

use super::builder::Builder;
use super::operand::Operand;
use super::ops::Packing;
use super::types::{Type, Value};

impl Builder {
    /// `count` bits of a `U32` or an `I32` from bit `offset` on, extended as the type says. Both are `U32`s, and a
    /// field that reaches past bit 31 is cut there.
    pub fn extract_bits(&mut self, x: Value, offset: impl Into<Operand>, count: impl Into<Operand>) -> Value {
        self.begin("extract_bits");
        let (x, field) = (self.integer_dword(x), self.field(offset.into(), count.into()));
        self.build(x.ty, |b| {
            let part = b.ternary(extraction(x.ty), x.id, field.offset, field.count);
            b.select(field.is_whole, x.id, part)
        })
    }

    /// `x` with the low bits of `bits` in the field that [`Self::extract_bits`] would read.
    pub fn insert_bits(
        &mut self,
        x: Value,
        bits: Value,
        offset: impl Into<Operand>,
        count: impl Into<Operand>,
    ) -> Value {
        self.begin("insert_bits");
        let x = self.integer_dword(x);
        let (bits, field) = (self.expect(bits, x.ty, "the bits"), self.field(offset.into(), count.into()));
        self.build(x.ty, |b| {
            let one = b.i32(1);
            let above = b.binary(Shl, one, field.count);
            let low_mask = b.binary(Sub, above, one);
            let [mask, placed] = [low_mask, bits].map(|low| b.binary(Shl, low, field.offset));
            let differences = b.binary(Xor, x.id, placed);
            let changes = b.binary(And, differences, mask);
            let part = b.binary(Xor, x.id, changes);
            b.select(field.is_whole, bits, part)
        })
    }

    /// The bits of two values as one of the type `ty`, which is twice as wide.
    pub fn join(&mut self, low: Value, high: Value, ty: Type) -> Value {
        self.begin("join");
        if ty.bits() != 2 * low.ty.bits() {
            return self.mistyped("the result", ty, &format!("twice as wide as {:?}", low.ty), ty);
        }
        let halves = [self.own(low), self.expect_width(high, low.ty, "the high half")];
        self.emit(Op::PACK, &halves, ty)
    }

    /// The low and the high half of a value's bits, as the type `ty`.
    pub fn split(&mut self, x: Value, ty: Type) -> [Value; 2] {
        self.begin("split");
        if x.ty.bits() != 2 * ty.bits() {
            return [self.mistyped("the value", x.ty, &format!("twice as wide as {ty:?}"), ty); 2];
        }
        let id = self.own(x);
        [ConvertOp::LowHalf, ConvertOp::HighHalf].map(|half| self.emit(Op::Convert(half), &[id], ty))
    }

    /// Two 32-bit numbers, converted to 16 bits each, in a `U32`.
    pub fn pack(&mut self, packing: Packing, low: Value, high: Value) -> Value {
        self.begin("pack");
        let id = self.packed(packing, [low, high], "each half");
        self.build(Type::U32, |b| b.bitcast(id, ir::Type::I32))
    }

    /// `sum` plus the products of the four bytes of `a` and `b`. All are `U32`s, or `I32`s for signed bytes.
    pub fn dot4(&mut self, a: Value, b: Value, sum: Value) -> Value {
        self.begin("dot4");
        let (a, target) = (self.integer_dword(a), self.target.machine);
        let [x, y, sum] = [a, b, sum].map(|operand| self.expect(operand, a.ty, "each operand"));
        if target.has(Opcode::VDot4U32U8) {
            let op = if a.ty.is_signed() { DotOp::I8 } else { DotOp::U8 };
            return self.emit(Op::Dot { op, clamp: false }, &[x, y, sum], a.ty);
        }
        self.build(a.ty, |b| {
            (0..4).fold(sum, |sum, byte| {
                let [offset, count] = [8 * byte, 8].map(|bits| b.i32(bits));
                let [x, y] = [x, y].map(|bytes| b.ternary(extraction(a.ty), bytes, offset, count));
                let product = b.binary(Mul, x, y);
                b.binary(Add, sum, product)
            })
        })
    }

    /// A dword of any type with the two values in it.
    pub(super) fn packed(&mut self, packing: Packing, pair: [Value; 2], role: &str) -> ir::Value {
        let (op, from, to) = match packing {
            Packing::HalfTowardZero => (PackOp::HalfTowardZero, Type::F32, ir::Type::F16x2),
            Packing::Unorm16 => (PackOp::UNorm16, Type::F32, ir::Type::I32),
            Packing::Snorm16 => (PackOp::SNorm16, Type::F32, ir::Type::I32),
            Packing::Uint16 => (PackOp::UInt16, Type::U32, ir::Type::I32),
            Packing::Sint16 => (PackOp::SInt16, Type::I32, ir::Type::I32),
        };
        let pair = pair.map(|half| self.expect(half, from, role));
        self.raw().value(Op::Pack(op), &pair, to)
    }

    fn integer_dword(&mut self, x: Value) -> Value {
        if !matches!(x.ty, Type::U32 | Type::I32) {
            return self.mistyped("the first operand", x.ty, "U32 or I32", Type::U32);
        }
        let id = self.own(x);
        self.wrap(id, x.ty)
    }

    fn field(&mut self, offset: Operand, count: Operand) -> Field {
        let (offset, count) =
            (self.operand(offset, Type::U32, "the offset"), self.operand(count, Type::U32, "the count"));
        let mut b = self.raw();
        let width = b.i32(32);
        let offset = b.binary(UMin, offset, width);
        let room = b.binary(Sub, width, offset);
        let count = b.binary(UMin, count, room);
        Field { offset, count, is_whole: b.icmp(IntPredicate::Eq, count, width) }
    }
}

/// Bits that lie within a dword.
struct Field {
    offset: ir::Value,
    count: ir::Value,
    /// The instructions take a count of 32 for 0.
    is_whole: ir::Value,
}

fn extraction(ty: Type) -> TernaryOp {
    if ty.is_signed() { TernaryOp::SBfe } else { TernaryOp::UBfe }
}

/// `count` bits of a register that the hardware has filled.
pub(super) fn unpack(b: &mut ir::Builder<'_>, register: ir::Value, offset: u32, count: u32) -> ir::Value {
    let [offset, count] = [offset, count].map(|bits| b.i32(bits));
    b.ternary(TernaryOp::UBfe, register, offset, count)
}
