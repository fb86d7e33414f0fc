//! Integers of any width, by their definition on unbounded numbers.

use amdgcn_ir::{ApIntOp, BinaryOp, Type, UnaryOp};
use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};

use super::datum::Datum;
use super::integer::holds;
use super::tolerance;
use crate::math::Format;

/// One instruction, ready to run in many lanes.
pub struct ApInt {
    pub op: ApIntOp,
    pub bits: u32,
    /// The type of the float that it takes or gives, if it does, and else that of its results.
    pub ty: Type,
}

impl ApInt {
    /// One lane's results.
    pub fn evaluate(&self, operands: &[Datum]) -> Vec<Datum> {
        let exact: Option<Vec<u64>> = operands.iter().map(|operand| operand.known()).collect();
        let result = exact.map_or_else(|| self.common_number(operands), |operands| self.number(&operands));
        match self.op {
            ApIntOp::Compare(_)
            | ApIntOp::Overflows { .. }
            | ApIntOp::ThreeWay { .. }
            | ApIntOp::ToFloat { .. } => {
                let bits = result.and_then(|result| wrapped(&result, self.ty.bits()).to_u64());
                vec![bits.map_or(Datum::any(self.ty), Datum::exact)]
            }
            _ => match result {
                Some(result) => self.limbs(&result, &BigInt::ZERO),
                None => {
                    self.moved_bits(operands).unwrap_or_else(|| self.limbs(&BigInt::ZERO, &BigInt::from(-1)))
                }
            },
        }
    }

    /// The integer that a float converts to, if its tolerance does not change that.
    fn common_number(&self, operands: &[Datum]) -> Option<BigInt> {
        let (ApIntOp::FromFloat { .. }, &[float @ Datum { unknown: 0, .. }]) = (self.op, operands) else {
            return None;
        };
        let [low, high] = tolerance::ends(float).map(|end| self.number(&[end]));
        low.filter(|low| Some(low) == high.as_ref())
    }

    fn limbs(&self, value: &BigInt, unknown: &BigInt) -> Vec<Datum> {
        let [value, unknown] = [value, unknown].map(|number| wrapped(number, self.bits).to_u32_digits());
        let limb = |limbs: &[u32], index| limbs.get(index).copied().unwrap_or(0).into();
        let datum = |index| Datum::partly(limb(&value, index), limb(&unknown, index));
        (0..self.bits.div_ceil(32) as usize).map(datum).collect()
    }

    /// A shift by a known amount keeps what is known of each bit: wide integers carry partly undefined vectors.
    fn moved_bits(&self, operands: &[Datum]) -> Option<Vec<Datum>> {
        let ApIntOp::Binary(BinaryOp::Shl | BinaryOp::LShr) = self.op else { return None };
        let (x, amount) = operands.split_at(operands.len() / 2);
        let shifted = |part: fn(Datum) -> u64| {
            let x = x.iter().map(|limb| Some(part(limb.as_bits())));
            self.number(&x.chain(amount.iter().map(|limb| limb.known())).collect::<Option<Vec<_>>>()?)
        };
        Some(self.limbs(&shifted(|limb| limb.bits)?, &shifted(|limb| limb.unknown)?))
    }

    /// The result, of which only the low bits count. `None` if it is undefined.
    fn number(&self, operands: &[u64]) -> Option<BigInt> {
        let bits = self.bits;
        let operand = |index: usize, signed: bool| {
            read(operands.chunks(bits.div_ceil(32) as usize).nth(index).unwrap_or_default(), bits, signed)
        };
        Some(match self.op {
            ApIntOp::Unary(UnaryOp::Abs) => operand(0, true).abs(),
            ApIntOp::Unary(op) => bit_function(op, bits.into(), &operand(0, false)),
            ApIntOp::Binary(op) => {
                let signed = op.is_signed();
                binary(op, bits, operand(0, signed), operand(1, signed && op != BinaryOp::AShr))?
            }
            ApIntOp::Compare(predicate) => {
                let [a, b] = [0, 1].map(|index| operand(index, predicate.is_signed()));
                u8::from(holds(predicate, a.cmp(&b))).into()
            }
            ApIntOp::ThreeWay { signed } => (operand(0, signed).cmp(&operand(1, signed)) as i8).into(),
            ApIntOp::Overflows { op, signed } => {
                let exact = binary(op, bits, operand(0, signed), operand(1, signed))?;
                u8::from(nearest(exact.clone(), bits, signed) != exact).into()
            }
            ApIntOp::FunnelShift { left } => {
                let (both, amount) =
                    (operand(0, false) << bits | operand(1, false), operand(2, false) % bits);
                both >> if left { bits - amount.to_u32()? } else { amount.to_u32()? }
            }
            ApIntOp::SignExtend { from } => read(operands, from.into(), true),
            ApIntOp::ToFloat { signed } => match self.ty {
                Type::F64 => operand(0, signed).to_f64()?.to_bits().into(),
                Type::F32 => operand(0, signed).to_f32()?.to_bits().into(),
                _ => Format::Half.encode(operand(0, signed).to_f64()?).into(),
            },
            ApIntOp::FromFloat { signed, saturate } => {
                let float = match self.ty {
                    Type::F64 => f64::from_bits(operands[0]),
                    Type::F32 => Format::Single.decode(operands[0]),
                    _ => Format::Half.decode(operands[0]),
                };
                let whole = match BigInt::from_f64(float) {
                    Some(whole) => whole,
                    None if float.is_nan() => return saturate.then_some(BigInt::ZERO),
                    None => BigInt::from(float.signum() as i8) << (bits + 1),
                };
                Some(nearest(whole.clone(), bits, signed)).filter(|fitting| saturate || *fitting == whole)?
            }
        })
    }
}

fn read(limbs: &[u64], bits: u32, signed: bool) -> BigInt {
    let number = BigInt::new(Sign::Plus, limbs.iter().map(|&limb| limb as u32).collect());
    if signed && number.bit(u64::from(bits - 1)) { number - (BigInt::one() << bits) } else { number }
}

/// A number modulo `2^bits`.
fn wrapped(number: &BigInt, bits: u32) -> BigUint {
    (number & ((BigInt::one() << bits) - 1u8)).into_parts().1
}

/// The integer of `bits` bits that is nearest to a number.
fn nearest(number: BigInt, bits: u32, signed: bool) -> BigInt {
    let end = BigInt::one() << (bits - u32::from(signed));
    number.clamp(if signed { -&end } else { BigInt::ZERO }, end - 1u8)
}

fn bit_function(op: UnaryOp, bits: u64, x: &BigInt) -> BigInt {
    let set = (0..bits).filter(|&bit| x.bit(bit));
    match op {
        UnaryOp::BitReverse => set.map(|bit| BigInt::one() << (bits - 1 - bit)).sum(),
        UnaryOp::ByteSwap => set.map(|bit| BigInt::one() << (bits - 8 - bit / 8 * 8 + bit % 8)).sum(),
        UnaryOp::LeadingZeros => (bits - x.bits()).into(),
        UnaryOp::TrailingZeros => x.trailing_zeros().unwrap_or(bits).into(),
        _ => set.count().into(),
    }
}

fn binary(op: BinaryOp, bits: u32, a: BigInt, b: BigInt) -> Option<BigInt> {
    use BinaryOp::*;
    let amount = b.to_u32().filter(|&amount| amount < bits);
    Some(match op {
        Add => a + b,
        Sub => a - b,
        Mul => a * b,
        UDiv | SDiv | URem | SRem if b.is_zero() || nearest(&a / &b, bits, op.is_signed()) != &a / &b => {
            return None;
        }
        UDiv | SDiv => a / b,
        URem | SRem => a % b,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << amount?,
        LShr | AShr => a >> amount?,
        SMin | UMin => a.min(b),
        SMax | UMax => a.max(b),
        UAddSat | SAddSat => nearest(a + b, bits, op.is_signed()),
        USubSat | SSubSat => nearest(a - b, bits, op.is_signed()),
        _ => return None,
    })
}
