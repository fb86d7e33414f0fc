//! What an atomic leaves in memory, and what it promises about that memory.

use amdgcn_ir::{AtomicOp, MemoryFlags, Type};
use half::f16;

use super::datum::Datum;
use crate::world::Residence;

/// One atomic instruction.
#[derive(Clone, Copy)]
pub struct Update {
    pub op: AtomicOp,
    pub ty: Type,
    /// Whether a denormal may count as zero.
    pub may_flush: bool,
}

/// The least capable memory that an access with these flags must cope with.
pub fn worst_residence(flags: MemoryFlags) -> Residence {
    if flags.contains(MemoryFlags::NOT_FINE_GRAINED) {
        Residence::CoarseGrained
    } else if flags.contains(MemoryFlags::NOT_REMOTE) {
        Residence::FineGrained
    } else {
        Residence::Remote
    }
}

impl Update {
    /// The new contents. Only `CompareSwap` reads `compare`.
    pub fn apply(self, old: Datum, data: Datum, compare: Datum) -> Datum {
        if self.ty == Type::F16x2 {
            let half = |shift: u32| {
                let [old, data] = [old, data].map(|both| both.map_bits(|bits| bits >> shift & 0xffff));
                Self { ty: Type::F16, ..self }.apply(old, data, compare)
            };
            return half(0).join(half(16), 16);
        }
        let new = match (old.known(), data.known(), compare.known()) {
            _ if self.op == AtomicOp::Swap => return data,
            (Some(old), Some(data), _) if self.op.is_float() => self.on_floats(old, data),
            (Some(old), Some(data), Some(compare)) => self.on_integers(old, data, compare),
            _ => None,
        };
        new.map_or(Datum::any(self.ty), |new| Datum::exact(new & self.ty.mask()))
    }

    fn on_integers(self, old: u64, data: u64, compare: u64) -> Option<u64> {
        use AtomicOp::*;
        let signed = |&bits: &u64| self.ty.sign_extend(bits);
        Some(match self.op {
            CompareSwap if old == compare => data,
            CompareSwap => old,
            Add => old.wrapping_add(data),
            Sub => old.wrapping_sub(data),
            And => old & data,
            Nand => !(old & data),
            Or => old | data,
            Xor => old ^ data,
            SMin => std::cmp::min_by_key(old, data, signed),
            SMax => std::cmp::max_by_key(old, data, signed),
            UMin => old.min(data),
            UMax => old.max(data),
            Increment if old >= data => 0,
            Increment => old + 1,
            Decrement if old == 0 || old > data => data,
            Decrement => old - 1,
            SubCond => old.checked_sub(data).unwrap_or(old),
            OrderedAdd if (old ^ data) << 32 == 0 => {
                ((old >> 32) + (data >> 32)) << 32 | old.wrapping_add(1) & 0xfff
            }
            OrderedAdd => old,
            SubSat => old.saturating_sub(data),
            _ => return None,
        })
    }

    /// A double has more than twice the bits of the narrower floats, so rounding through it does no harm.
    fn on_floats(self, old: u64, data: u64) -> Option<u64> {
        let (a, b) = (self.decode(old)?, self.decode(data)?);
        let exact = match self.op {
            AtomicOp::FAdd => a + b,
            AtomicOp::FSub => a - b,
            // Either zero will do.
            AtomicOp::FMin | AtomicOp::FMax if a == b && old != data => return None,
            AtomicOp::FMin | AtomicOp::FMinimum => std::cmp::min_by(a, b, f64::total_cmp),
            _ => std::cmp::max_by(a, b, f64::total_cmp),
        };
        let new = match self.ty {
            Type::F16 => f16::from_f32(exact as f32).to_bits().into(),
            Type::F32 => (exact as f32).to_bits().into(),
            _ => exact.to_bits(),
        };
        self.decode(new).map(|_| new)
    }

    /// A float that all hardware must take for the same number.
    fn decode(self, bits: u64) -> Option<f64> {
        let (value, least_normal) = match self.ty {
            Type::F16 => (f16::from_bits(bits as u16).to_f64(), f16::MIN_POSITIVE.to_f64()),
            Type::F32 => (f32::from_bits(bits as u32).into(), f32::MIN_POSITIVE.into()),
            _ => (f64::from_bits(bits), f64::MIN_POSITIVE),
        };
        let is_flushed = self.may_flush && value != 0.0 && value.abs() < least_normal;
        (!value.is_nan() && !is_flushed).then_some(value)
    }
}
