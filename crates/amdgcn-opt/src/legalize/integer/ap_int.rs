//! Integers of any width, in terms of integers that fill their limbs.

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{ApIntOp, Builder, IntPredicate, Type, UnaryOp, Value};
use smallvec::smallvec;

use super::convert;
use super::divide::by_magnitudes;
use super::limbs::{self, Limbs};

/// The results of an [`ApIntOp`], of which the first has type `ty`.
pub(super) fn expand(build: &mut Builder<'_>, op: ApIntOp, bits: u32, operands: &[Value], ty: Type) -> Limbs {
    let width = Width(bits);
    let operand = |index: usize| &operands[index * width.len()..][..width.len()];
    match op {
        ApIntOp::Unary(op) => width.unary(build, op, operands),
        ApIntOp::Binary(op) => width.binary(build, op, operand(0), operand(1)),
        ApIntOp::Compare(predicate) => smallvec![width.compare(build, predicate, operand(0), operand(1))],
        ApIntOp::ThreeWay { signed } => {
            let less = if signed { IntPredicate::Slt } else { IntPredicate::Ult };
            let [below, above] =
                [(0, 1), (1, 0)].map(|(a, b)| width.compare(build, less, operand(a), operand(b)));
            let (minus_one, positive) = (build.i32(u32::MAX), build.resize(above, Type::I32, false));
            smallvec![build.select(below, minus_one, positive)]
        }
        ApIntOp::Overflows { op, signed } => {
            smallvec![width.overflows(build, op, signed, operand(0), operand(1))]
        }
        ApIntOp::FunnelShift { left } => width.funnel_shift(build, left, [0, 1, 2].map(operand)),
        ApIntOp::SignExtend { from } => {
            let extended = Width(from.into()).extend_to(build, operands, width.len(), true);
            width.wrap(build, extended)
        }
        ApIntOp::ToFloat { signed } => {
            let x = width.extend(build, operands, signed);
            smallvec![convert::to_float(build, &x, ty, signed)]
        }
        ApIntOp::FromFloat { signed, saturate } => {
            let whole = match saturate {
                true => convert::from_float_saturating(build, operands[0], bits, signed),
                false => convert::from_float(build, operands[0], width.len(), signed),
            };
            width.wrap(build, whole)
        }
    }
}

/// The number of bits of an integer. Its top limb has zeros above them.
#[derive(Clone, Copy)]
struct Width(u32);

impl Width {
    fn len(self) -> usize {
        self.0.div_ceil(32) as usize
    }

    /// The bits of the top limb that are no part of the integer.
    fn spare(self) -> u32 {
        self.0.wrapping_neg() % 32
    }

    /// Clears the spare bits.
    fn wrap(self, build: &mut Builder<'_>, mut x: Limbs) -> Limbs {
        if self.spare() != 0 {
            x[self.len() - 1] = build.binary_const(And, x[self.len() - 1], (u32::MAX >> self.spare()).into());
        }
        x
    }

    /// The same number as an integer that fills its limbs.
    fn extend(self, build: &mut Builder<'_>, x: &[Value], signed: bool) -> Limbs {
        let mut x = Limbs::from(x);
        for op in [Shl, AShr].into_iter().filter(|_| signed && self.spare() != 0) {
            x[self.len() - 1] = build.binary_const(op, x[self.len() - 1], self.spare().into());
        }
        x
    }

    fn extend_to(self, build: &mut Builder<'_>, x: &[Value], len: usize, signed: bool) -> Limbs {
        let x = self.extend(build, x, signed);
        let fill = if signed { limbs::sign(build, &x) } else { build.i32(0) };
        limbs::resized(&x, len, fill)
    }

    fn unary(self, build: &mut Builder<'_>, op: UnaryOp, x: &[Value]) -> Limbs {
        match op {
            UnaryOp::Abs => {
                let extended = self.extend(build, x, true);
                limbs::abs(build, &extended)
            }
            UnaryOp::BitReverse | UnaryOp::ByteSwap => {
                let reversed: Limbs = x.iter().rev().map(|&limb| build.unary(op, limb)).collect();
                let spare = build.i32(self.spare());
                limbs::shift(build, LShr, &reversed, spare)
            }
            _ => {
                let count = limbs::count(build, op, x);
                let count = match op {
                    UnaryOp::LeadingZeros => build.binary_const(Sub, count, self.spare().into()),
                    UnaryOp::TrailingZeros => build.binary_const(UMin, count, self.0.into()),
                    _ => count,
                };
                limbs::zero_extended(build, &[count], self.len())
            }
        }
    }

    fn binary(self, build: &mut Builder<'_>, op: BinaryOp, a: &[Value], b: &[Value]) -> Limbs {
        let extended = |build: &mut Builder<'_>, x| self.extend(build, x, op.is_signed());
        let result = match op {
            Add | Sub => limbs::add_or_sub(build, op, a, b),
            Mul => limbs::mul(build, a, b),
            Shl | LShr | AShr => {
                let a = extended(build, a);
                limbs::shift(build, op, &a, b[0])
            }
            UDiv | SDiv | URem | SRem => {
                let (a, b) = (extended(build, a), extended(build, b));
                divide(build, op, &a, &b)
            }
            SMin | SMax | UMin | UMax => {
                let (a, b) = (extended(build, a), extended(build, b));
                min_or_max(build, op, &a, &b)
            }
            UAddSat | USubSat | SAddSat | SSubSat => self.saturating(build, op, a, b),
            _ => return limbs::bitwise(build, op, a, b),
        };
        self.wrap(build, result)
    }

    fn compare(self, build: &mut Builder<'_>, predicate: IntPredicate, a: &[Value], b: &[Value]) -> Value {
        let [a, b] = [a, b].map(|x| self.extend(build, x, predicate.is_signed()));
        limbs::compare(build, predicate, &a, &b)
    }

    fn overflows(
        self,
        build: &mut Builder<'_>,
        op: BinaryOp,
        signed: bool,
        a: &[Value],
        b: &[Value],
    ) -> Value {
        match (op, signed) {
            (Add, false) => {
                let sum = self.binary(build, Add, a, b);
                limbs::compare(build, IntPredicate::Ult, &sum, a)
            }
            (Sub, false) => limbs::compare(build, IntPredicate::Ult, a, b),
            // The sign of `a` changes although `b` does not pull that way (Warren, Hacker's Delight, 2-13).
            (Add | Sub, true) => {
                let result = self.binary(build, op, a, b);
                let [a, b, result] = [a, b, &result].map(|x| x[self.len() - 1]);
                let changed = build.binary(Xor, a, result);
                let could_wrap = build.binary(Xor, b, if op == Add { result } else { a });
                let both = build.binary(And, changed, could_wrap);
                let (at_top, zero) = (build.binary_const(Shl, both, self.spare().into()), build.i32(0));
                build.icmp(IntPredicate::Slt, at_top, zero)
            }
            _ => {
                let len = Self(2 * self.0).len();
                let [a, b] = [a, b].map(|x| self.extend_to(build, x, len, signed));
                let exact = limbs::mul(build, &a, &b);
                let wrapped = self.wrap(build, exact[..self.len()].into());
                let wrapped = self.extend_to(build, &wrapped, len, signed);
                limbs::compare(build, IntPredicate::Ne, &exact, &wrapped)
            }
        }
    }

    fn saturating(self, build: &mut Builder<'_>, op: BinaryOp, a: &[Value], b: &[Value]) -> Limbs {
        let (signed, wrapping) = (op.is_signed(), if matches!(op, UAddSat | SAddSat) { Add } else { Sub });
        let largest = limbs::low_bits(build, self.0 - u32::from(signed), self.len());
        match (op, a, b) {
            (UAddSat, &[a], &[b]) => {
                let room = build.binary(Xor, b, largest[0]);
                let limited = build.binary(UMin, a, room);
                smallvec![build.binary(Add, limited, b)]
            }
            (USubSat, &[a], &[b]) => {
                let limited = build.binary(UMax, a, b);
                smallvec![build.binary(Sub, limited, b)]
            }
            _ if self.0 < 32 => {
                let [a, b] = [a, b].map(|x| self.extend(build, x, true)[0]);
                let exact = build.binary(wrapping, a, b);
                smallvec![convert::clamp_signed(build, exact, self.0)]
            }
            _ => {
                let limit = match op {
                    UAddSat => largest,
                    USubSat => limbs::zero_extended(build, &[], self.len()),
                    _ => {
                        let a = self.extend(build, a, true);
                        let sign = limbs::sign(build, &a);
                        limbs::flipped(build, &largest, sign)
                    }
                };
                let overflows = self.overflows(build, wrapping, signed, a, b);
                let wrapped = self.binary(build, wrapping, a, b);
                limbs::select(build, overflows, &limit, &wrapped)
            }
        }
    }

    fn funnel_shift(self, build: &mut Builder<'_>, left: bool, [high, low, amount]: [&[Value]; 3]) -> Limbs {
        if self.0 == 32 {
            let funnel = if left { limbs::funnel_left } else { limbs::funnel_right };
            return smallvec![funnel(build, high[0], low[0], amount[0])];
        }
        let last = u64::from(self.0 - 1);
        let amount = match build.function.as_const(amount[0]) {
            Some(bits) if self.0.is_power_of_two() => build.constant(Type::I32, bits & last),
            None if self.0.is_power_of_two() => build.binary_const(And, amount[0], last),
            _ => {
                let width = build.i32(self.0);
                let width = limbs::zero_extended(build, &[width], self.len());
                divide(build, URem, amount, &width)[0]
            }
        };
        let rest = match build.function.as_const(amount) {
            Some(amount) => build.constant(Type::I32, last - amount),
            None => {
                let last = build.constant(Type::I32, last);
                build.binary(Sub, last, amount)
            }
        };
        // The other operand shifts by one and then by the rest, so that no shift is by the whole width.
        let [(near_op, near), (far_op, far)] =
            if left { [(Shl, high), (LShr, low)] } else { [(LShr, low), (Shl, high)] };
        let one = build.i32(1);
        let (near, far) = (limbs::shift(build, near_op, near, amount), limbs::shift(build, far_op, far, one));
        let far = limbs::shift(build, far_op, &far, rest);
        let both = limbs::bitwise(build, Or, &near, &far);
        self.wrap(build, both)
    }
}

fn min_or_max(build: &mut Builder<'_>, op: BinaryOp, a: &[Value], b: &[Value]) -> Limbs {
    let predicate = match op {
        _ if a.len() == 1 => return limbs::on_scalars(build, op, a, b),
        SMin => IntPredicate::Slt,
        SMax => IntPredicate::Sgt,
        UMin => IntPredicate::Ult,
        _ => IntPredicate::Ugt,
    };
    let prefers_a = limbs::compare(build, predicate, a, b);
    limbs::select(build, prefers_a, a, b)
}

fn divide(build: &mut Builder<'_>, op: BinaryOp, a: &[Value], b: &[Value]) -> Limbs {
    if a.len() <= 2 {
        return limbs::on_scalars(build, op, a, b);
    }
    let unsigned = |build: &mut Builder<'_>, a: &[Value], b: &[Value]| {
        let [quotient, remainder] = limbs::long_division(build, a, b);
        if matches!(op, UDiv | SDiv) { quotient } else { remainder }
    };
    if op.is_signed() { by_magnitudes(build, op, a, b, unsigned) } else { unsigned(build, a, b) }
}
