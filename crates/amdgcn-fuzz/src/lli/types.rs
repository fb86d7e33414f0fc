//! The types of the programs that the host runs too, and the edge values of each.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int(u32),
    Half,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ty {
    pub scalar: Scalar,
    /// 1 for a scalar.
    pub lanes: u32,
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits,
            Self::Half => 16,
            Self::Float => 32,
            Self::Double => 64,
        }
    }

    /// `None` for an integer.
    pub fn mantissa_bits(self) -> Option<u32> {
        match self {
            Self::Int(_) => None,
            Self::Half => Some(10),
            Self::Float => Some(23),
            Self::Double => Some(52),
        }
    }

    pub fn dwords(self) -> u32 {
        self.bits().div_ceil(32)
    }

    pub fn times(self, lanes: u32) -> Ty {
        Ty { scalar: self, lanes }
    }

    /// The bits of a value, more often than not one at which implementations go wrong.
    pub fn draw(self, rng: &mut Rng) -> u128 {
        let bits = self.bits().min(u128::BITS);
        let value = match self.mantissa_bits() {
            Some(mantissa) => draw_float(rng, bits, mantissa),
            None => draw_int(rng, bits),
        };
        value & u128::MAX >> (u128::BITS - bits)
    }
}

fn draw_int(rng: &mut Rng, bits: u32) -> u128 {
    let near = |value: u128, rng: &mut Rng| value.wrapping_add_signed(rng.i128(-2..=2));
    match rng.u8(..8) {
        0 => near(0, rng),
        1 => near(1 << (bits - 1), rng),
        2 => near(1 << rng.u32(..bits), rng),
        3 => rng.u128(..=u128::from(bits + 2)),
        4 => rng.u128(..) >> rng.u32(u128::BITS - bits..u128::BITS),
        5 => !(rng.u128(..) >> rng.u32(u128::BITS - bits..u128::BITS)),
        _ => rng.u128(..),
    }
}

fn draw_float(rng: &mut Rng, bits: u32, mantissa_bits: u32) -> u128 {
    let infinite = (1 << (bits - 1 - mantissa_bits)) - 1;
    let bias = infinite / 2;
    let exponent: u128 = match rng.u8(..12) {
        0 | 1 => 0,
        2 => infinite,
        3 => [1, infinite - 1][rng.usize(..2)],
        // Where a float stops having a fraction, and stops fitting an integer.
        4 => (bias
            + [mantissa_bits - 1, mantissa_bits, 7, 8, 15, 16, 31, 32, 63, 64][rng.usize(..10)] as u128)
            .min(infinite),
        5 | 6 => rng.u128(..infinite),
        _ => bias - 3 + rng.u128(..8),
    };
    let all = (1 << mantissa_bits) - 1;
    let mantissa = match rng.u8(..8) {
        0 | 1 => 0,
        2 => [1, all][rng.usize(..2)],
        3..=5 => rng.u128(..16) << (mantissa_bits - 4),
        _ => rng.u128(..=all),
    };
    u128::from(rng.bool()) << (bits - 1) | exponent << mantissa_bits | mantissa
}

impl Ty {
    /// As many lanes of another scalar.
    pub fn of(self, scalar: Scalar) -> Self {
        scalar.times(self.lanes)
    }

    pub fn as_int(self) -> Self {
        self.of(Scalar::Int(self.scalar.bits()))
    }

    /// Each lane in whole dwords.
    pub fn padded(self) -> Self {
        self.of(Scalar::Int(32 * self.scalar.dwords()))
    }

    pub fn dwords(self) -> u32 {
        self.lanes * self.scalar.dwords()
    }

    /// A constant with `element` in each lane.
    pub fn splat(self, element: &str) -> String {
        if self.lanes == 1 { element.into() } else { format!("splat ({} {element})", self.scalar) }
    }

    pub fn draw_constant(self, rng: &mut Rng) -> String {
        let mut element = || match (self.scalar, self.scalar.draw(rng)) {
            (Scalar::Int(_), bits) => format!("{bits}"),
            (float, bits) => format!("bitcast (i{} {bits} to {float})", float.bits()),
        };
        if self.lanes == 1 {
            return element();
        }
        let elements: Vec<_> = (0..self.lanes).map(|_| format!("{} {}", self.scalar, element())).collect();
        format!("<{}>", elements.join(", "))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::Half => f.write_str("half"),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lanes == 1 { self.scalar.fmt(f) } else { write!(f, "<{} x {}>", self.lanes, self.scalar) }
    }
}
