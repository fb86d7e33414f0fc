//! Follows a sum of doubles that cancels.
//!
//! The math libraries keep the rounding error of each step in a second double. Once the steps have a tolerance, that
//! *residue* has no known digit or sign. But it is known to be tiny, so what it is added to stays known.

use amdgcn_ir::{BinaryOp, Op, TernaryOp, Type};

use super::datum::Datum;
use super::tolerance::{ends, loosen};
use crate::math::Format;

/// No radius is smaller, so that denormals play no part, flushed or not.
const LEAST_RADIUS: f64 = 1e-290;

/// All numbers within a distance of one.
#[derive(Clone, Copy)]
struct Ball {
    centre: f64,
    radius: f64,
}

/// What is known of a sum or a product of doubles by the sizes of its operands.
pub fn evaluate(op: Op, operands: [Datum; 3]) -> Option<Datum> {
    let [a, b, c] = operands.map(Ball::of);
    let ball = match op {
        Op::Binary(BinaryOp::FAdd) => a?.plus(b?),
        Op::Binary(BinaryOp::FSub) => a?.plus(Ball { centre: -b?.centre, ..b? }),
        Op::Binary(BinaryOp::FMul) => a?.times(b?),
        Op::Ternary(TernaryOp::Fma | TernaryOp::FMulAdd) => a?.times(b?).plus(c?),
        _ => return None,
    };
    ball.datum()
}

impl Ball {
    fn of(value: Datum) -> Option<Self> {
        let centre = f64::from_bits(value.bits);
        match value {
            Datum { ceiling: Some(top), .. } => {
                Some(Self { centre: 0.0, radius: f64::from_bits(u64::from(top) << 48) })
            }
            _ if Format::Double.magnitude(value.bits | value.unknown) == 0 => {
                Some(Self { centre, radius: 0.0 })
            }
            Datum { unknown: 0, .. } if centre.is_normal() => {
                Some(Self { centre, radius: (f64::from_bits(ends(value)[1]) - centre).abs() })
            }
            _ => None,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self::rounded(self.centre + other.centre, self.radius + other.radius)
    }

    fn times(self, other: Self) -> Self {
        let radius = self.radius * other.size() + self.centre.abs() * other.radius;
        Self::rounded(self.centre * other.centre, radius)
    }

    /// Leaves room for the rounding of the centre here, and of the result in the code.
    fn rounded(centre: f64, radius: f64) -> Self {
        Self { centre, radius: radius + 2.0 * f64::EPSILON * (centre.abs() + radius) + LEAST_RADIUS }
    }

    fn size(self) -> f64 {
        self.centre.abs() + self.radius
    }

    fn datum(self) -> Option<Datum> {
        if !(2.0 * self.size()).is_finite() {
            return None;
        }
        // The floats lie closest on the side towards zero.
        let steps = self.centre.abs().to_bits() - (self.centre.abs() - self.radius).max(0.0).to_bits();
        let ulps = u32::try_from(steps + 1).unwrap_or(u32::MAX);
        Some(match loosen(Format::Double, Datum::exact(self.centre.to_bits()), ulps) {
            near @ Datum { unknown: 0, .. } => near,
            _ => Datum { ceiling: Some((self.size().to_bits() >> 48) as u16 + 1), ..Datum::any(Type::F64) },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(op: BinaryOp, a: Datum, b: f64) -> Datum {
        let b = Datum::exact(b.to_bits());
        evaluate(Op::Binary(op), [a, b, b]).unwrap()
    }

    #[test]
    fn a_residue_is_undefined_but_hardly_moves_a_larger_term() {
        let residue = run(BinaryOp::FSub, loosen(Format::Double, Datum::exact(1.5f64.to_bits()), 8), 1.5);
        assert_eq!(residue.unknown, u64::MAX);
        let sum = run(BinaryOp::FAdd, residue, 1.25);
        assert_eq!((sum.bits, sum.unknown), (1.25f64.to_bits(), 0));
        assert!((8..64).contains(&sum.ulps), "{sum:?}");
        assert_eq!(run(BinaryOp::FAdd, run(BinaryOp::FMul, residue, 1e15), 1.25).unknown, u64::MAX);
    }
}
