//! The bits of an LLVM value as a list of scalars, and cutting and joining them into other scalars.

use amdgcn_ir::{BinaryOp, ConvertOp, Flags, Op, Type, Value, ValueDef};
use smallvec::SmallVec;

use super::refusal::{Refusal, Result};
use super::split_value::SplitValue;
use super::type_info::{Element, TypeInfo};
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::Ty;

pub(super) type Scalars = SmallVec<[Value; 16]>;

/// The types of a list of scalars with `bits` bits, widest first.
pub(super) fn int_pieces(mut bits: u32) -> impl Iterator<Item = Type> {
    std::iter::from_fn(move || {
        let ty = [Type::I32, Type::I16, Type::I8, Type::I1].into_iter().find(|ty| ty.bits() <= bits)?;
        bits -= ty.bits();
        Some(ty)
    })
}

impl<'m> Walker<'_, 'm> {
    /// The bits of an operand.
    #[inline]
    pub(super) fn bits(&mut self, value: Node<'m>) -> Result<SplitValue> {
        match value.index() {
            Some(index) => self.locals[index].ok_or(Refusal::Reported),
            None => self.constant(value.llvm),
        }
    }

    #[inline]
    pub(super) fn remember(&mut self, value: Node<'m>, bits: SplitValue) {
        match value.index() {
            Some(index) => self.locals[index] = Some(bits),
            None => _ = self.constants.insert(value.llvm, bits),
        }
    }

    /// All of an operand as one scalar, which has its width.
    #[inline]
    pub(super) fn scalar(&mut self, value: Node<'m>, ty: Type) -> Result<Value> {
        let bits = self.bits(value)?;
        Ok(self.piece(bits, 0, ty))
    }

    #[inline]
    pub(super) fn parts(&self, bits: SplitValue) -> &[Value] {
        &self.parts[bits.range()]
    }

    #[inline]
    pub(super) fn join(&mut self, parts: impl IntoIterator<Item = Value>) -> SplitValue {
        let first = self.parts.len() as u32;
        self.parts.extend(parts);
        SplitValue { first, count: self.parts.len() as u32 - first }
    }

    /// Adds a scalar to the bits that were joined last.
    #[inline]
    pub(super) fn extend(&mut self, last: &mut SplitValue, part: Value) {
        debug_assert_eq!(last.range().end, self.parts.len());
        self.parts.push(part);
        last.count += 1;
    }

    /// The scalars in which a phi or a select carries a type: lanes, but halves in pairs.
    pub(super) fn carrier_types(&mut self, ty: Ty<'m>) -> Result<SmallVec<[Type; 16]>> {
        let mut types = SmallVec::new();
        for &(info, _) in &self.leaves(ty)? {
            let pairs = if info.element == Element::Half { info.lanes / 2 } else { 0 };
            types.extend((0..pairs).map(|_| Type::F16x2));
            for _ in 2 * pairs..info.lanes {
                push_lane_types(info, &mut types);
            }
        }
        Ok(types)
    }

    /// Cuts bits into scalars of the given types.
    pub(super) fn split(&mut self, bits: SplitValue, types: &[Type]) -> Scalars {
        if self.parts(bits).iter().map(|&part| self.build.function.ty(part)).eq(types.iter().copied()) {
            return self.parts(bits).into();
        }
        let mut offset = 0;
        let cut = |&ty: &Type| {
            offset += ty.bits();
            self.piece(bits, offset - ty.bits(), ty)
        };
        types.iter().map(cut).collect()
    }

    /// Appends `width` bits from `offset` on to `out`, cutting only the scalars at either end.
    pub(super) fn slice_into(&mut self, bits: SplitValue, offset: u32, width: u32, out: &mut Scalars) {
        let (mut start, end) = (0, offset + width);
        for index in bits.range() {
            let part = self.parts[index];
            let next = start + self.width(part);
            let (mut from, to) = (start.max(offset), next.min(end));
            if (from, to) == (start, next) {
                out.push(part);
            } else if from < to {
                for ty in int_pieces(to - from) {
                    out.push(self.within(part, from - start, ty));
                    from += ty.bits();
                }
            }
            if next >= end {
                break;
            }
            start = next;
        }
    }

    /// `width` bits from `offset` on.
    pub(super) fn slice(&mut self, bits: SplitValue, offset: u32, width: u32) -> SplitValue {
        // One lane of a vector of dwords is a run of its own already.
        let before = (offset / 32) as usize;
        if width == 32
            && offset.is_multiple_of(32)
            && self
                .parts(bits)
                .get(..=before)
                .is_some_and(|parts| parts.iter().all(|&part| self.width(part) == 32))
        {
            return SplitValue { first: bits.first + before as u32, count: 1 };
        }
        let mut parts = Scalars::new();
        self.slice_into(bits, offset, width, &mut parts);
        self.join(parts)
    }

    /// Appends `width` zero bits.
    pub(super) fn push_zeros(&mut self, width: u32, out: &mut Scalars) {
        // Narrowest first, so that the wide ones end up aligned.
        let start = out.len();
        out.extend(int_pieces(width).map(|ty| self.build.constant(ty, 0)));
        out[start..].reverse();
    }

    /// The bits from `offset` on as one scalar of type `ty`. Bits past the end are zero.
    #[inline]
    pub(super) fn piece(&mut self, bits: SplitValue, offset: u32, ty: Type) -> Value {
        match *self.parts(bits) {
            [only] if offset == 0 && self.build.function.ty(only) == ty => only,
            _ => self.assemble(bits, offset, ty),
        }
    }

    /// As [`Self::piece`], for a user that takes any type of `ty`'s width and so needs no cast.
    pub(super) fn loose_piece(&mut self, bits: SplitValue, offset: u32, ty: Type) -> Value {
        match self.locate(bits, offset) {
            Some((part, 0)) if self.width(part) == ty.bits() => part,
            _ => self.assemble(bits, offset, ty),
        }
    }

    fn assemble(&mut self, bits: SplitValue, offset: u32, ty: Type) -> Value {
        let Some((part, inner)) = self.locate(bits, offset) else { return self.build.constant(ty, 0) };
        if inner + ty.bits() <= self.width(part) {
            return self.within(part, inner, ty);
        }
        let Some(half) = Type::int(ty.bits() / 2) else {
            // A byte from single bits.
            let zero = self.build.constant(ty, 0);
            return (0..8).fold(zero, |byte, bit| {
                let condition = self.assemble(bits, offset + bit, Type::I1);
                let weight = self.build.constant(ty, 1 << bit);
                let field = self.build.select(condition, weight, zero);
                self.build.binary(BinaryOp::Or, byte, field)
            });
        };
        let [low, high] = [offset, offset + half.bits()].map(|offset| self.loose_piece(bits, offset, half));
        self.pack(low, high, ty)
    }

    /// The scalar that holds a bit, and the bit's position in it.
    fn locate(&self, bits: SplitValue, mut offset: u32) -> Option<(Value, u32)> {
        for &part in self.parts(bits) {
            match offset.checked_sub(self.width(part)) {
                Some(rest) => offset = rest,
                None => return Some((part, offset)),
            }
        }
        None
    }

    /// Some bits of one scalar.
    fn within(&mut self, value: Value, offset: u32, ty: Type) -> Value {
        let width = self.width(value);
        match self.build.function.def(value) {
            ValueDef::Const(bits) => return self.build.constant(ty, bits >> offset),
            ValueDef::Undef => return self.build.function.undef(ty),
            _ if width == ty.bits() => return self.cast(value, ty),
            _ => {}
        }
        let half = width / 2;
        let (side, inner) = (offset / half, offset % half);
        let Some(half_type) = Type::int(half).filter(|_| ty != Type::I1 && inner + ty.bits() <= half) else {
            let mut whole = self.cast(value, self.build.function.ty(value).as_int());
            if offset != 0 {
                whole = self.build.binary_const(BinaryOp::LShr, whole, offset.into());
            }
            let field = self.plain(ConvertOp::Trunc, whole, ty.as_int());
            return self.cast(field, ty);
        };
        let half_value = match self.build.function.def_op(value) {
            Some((Op::PACK, halves)) => halves[side as usize],
            _ => {
                let op = if side == 0 { ConvertOp::LowHalf } else { ConvertOp::HighHalf };
                let is_half = self.build.function.ty(value) == Type::F16x2;
                self.plain(
                    op,
                    value,
                    if is_half {
                        Type::F16
                    } else if half == ty.bits() {
                        ty
                    } else {
                        half_type
                    },
                )
            }
        };
        self.within(half_value, inner, ty)
    }

    fn pack(&mut self, low: Value, high: Value, ty: Type) -> Value {
        let function = &mut *self.build.function;
        let known = |value| function.as_const(value).or(function.is_undef(value).then_some(0));
        match (known(low), known(high)) {
            _ if function.is_undef(low) && function.is_undef(high) => return function.undef(ty),
            (Some(low), Some(high)) => return function.constant(ty, low | high << (ty.bits() / 2)),
            _ => {}
        }
        if let Some((Op::Convert(ConvertOp::LowHalf), &[whole])) = function.def_op(low)
            && function.def_op(high) == Some((Op::Convert(ConvertOp::HighHalf), &[whole]))
        {
            return self.cast(whole, ty);
        }
        if function.as_const(high) == Some(0) && function.ty(low).is_int() && ty.is_int() {
            return self.plain(ConvertOp::ZExt, low, ty);
        }
        self.with_flags(Flags::empty(), |walker| walker.build.pack(low, high, ty))
    }

    /// The same bits as another type.
    fn cast(&mut self, value: Value, ty: Type) -> Value {
        match self.build.function.def_op(value) {
            _ if self.build.function.ty(value) == ty => value,
            Some((Op::BITCAST, &[source])) if self.build.function.ty(source) == ty => source,
            _ => self.plain(ConvertOp::Bitcast, value, ty),
        }
    }

    fn plain(&mut self, op: ConvertOp, value: Value, ty: Type) -> Value {
        self.with_flags(Flags::empty(), |walker| walker.build.convert(op, value, ty))
    }

    /// Gives `flags` to the instructions that `emit` makes.
    #[inline]
    pub(super) fn with_flags<T>(&mut self, flags: Flags, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.build.flags, flags);
        let result = emit(self);
        self.build.flags = outer;
        result
    }

    #[inline]
    fn width(&self, value: Value) -> u32 {
        self.build.function.ty(value).bits()
    }
}

/// Appends the types of the scalars that hold one lane.
pub(super) fn push_lane_types(info: TypeInfo, types: &mut SmallVec<[Type; 16]>) {
    match info.carrier_type() {
        Some(ty) => types.push(ty),
        None => types.extend(int_pieces(info.lane_bits)),
    }
}
