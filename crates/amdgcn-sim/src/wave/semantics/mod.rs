//! What each arithmetic instruction computes, as pure functions of one lane's sources.
//!
//! One function serves every width of an operation, its packed form and both ALUs. Modifiers are the
//! executor's business.

mod args;
mod cases;
mod float;
mod integer;

use amdgcn_isa::{CmpType, Opcode, OperandType};

pub use self::args::Args;
use self::args::Eval;
pub use self::float::is_exact;
use super::bits::Bits;
use crate::math::Format;

#[derive(Clone, Copy)]
pub struct Semantics {
    pub value: Eval,
    /// The carry or SCC. Without one, SCC says whether the value is nonzero.
    pub flag: Option<Eval>,
}

impl Semantics {
    pub fn of(op: Opcode) -> Option<Self> {
        let value = comparison(op).or_else(|| integer::value(op)).or_else(|| float::value(op))?;
        Some(Self { value, flag: integer::flag(op).or_else(|| float::flag(op)) })
    }

    #[inline]
    pub fn evaluate(self, x: &Args) -> Bits {
        let result = (self.value)(x);
        if result.is_known() {
            return result;
        }
        let varying = cases::varying_bits(self.value, x, result.value);
        Bits { unknown: result.unknown & varying.unwrap_or(u64::MAX), ..result }
    }
}

/// The bits of an operand that one evaluation sees.
pub fn element_width(ty: OperandType) -> u32 {
    match ty {
        OperandType::B16 | OperandType::F16 => 16,
        OperandType::B64 | OperandType::I64 | OperandType::F64 => 64,
        OperandType::Mask => 1,
        _ => 32,
    }
}

pub fn float_format(ty: OperandType) -> Option<Format> {
    match ty {
        OperandType::F16 | OperandType::PkF16 => Some(Format::Half),
        OperandType::F32 | OperandType::Mix => Some(Format::Single),
        OperandType::F64 => Some(Format::Double),
        _ => None,
    }
}

fn comparison(op: Opcode) -> Option<Eval> {
    use Opcode::*;
    Some(match op {
        VCmp(..) | VCmpx(..) | SCmp(..) | SCmpk(..) => &compare,
        VCmpClassF32 | VCmpxClassF32 | VCmpClassF16 | VCmpxClassF16 | VCmpClassF64 | VCmpxClassF64 => {
            &|x| (x.b & x.float.format.class(x.a.value).into()).any().known_if(x.a.is_known())
        }
        SBitcmp0B32 | SBitcmp0B64 => &|x| !integer::shifted(x.b, x.width, |by| x.a >> by),
        SBitcmp1B32 | SBitcmp1B64 => &|x| integer::shifted(x.b, x.width, |by| x.a >> by),
        _ => return None,
    })
}

#[inline]
fn compare(x: &Args) -> Bits {
    let (Opcode::VCmp(cond, ty) | Opcode::VCmpx(cond, ty) | Opcode::SCmp(cond, ty) | Opcode::SCmpk(cond, ty)) =
        x.op
    else {
        return Bits::UNKNOWN;
    };
    let ordering = match ty {
        CmpType::F16 | CmpType::F32 | CmpType::F64 => x.float.compare(x.a.value, x.b.value),
        CmpType::I16 | CmpType::I32 | CmpType::I64 => Some(x.signed()[0].cmp(&x.signed()[1])),
        CmpType::U16 | CmpType::U32 | CmpType::U64 => Some(x.a.value.cmp(&x.b.value)),
    };
    let is_settled = x.all_known()
        || match ty {
            CmpType::F16 | CmpType::F32 | CmpType::F64 => false,
            _ => {
                let [least, most] = x.ends(matches!(ty, CmpType::I16 | CmpType::I32 | CmpType::I64));
                most[0] < least[1] || most[1] < least[0]
            }
        };
    Bits::new(cond.holds(ordering).into(), is_settled)
}

#[cfg(test)]
mod tests {
    use amdgcn_isa::{Cond, Generation};
    use proptest::prelude::*;

    use super::Opcode::*;
    use super::*;
    use crate::math::Float;

    fn evaluate(op: Opcode, [a, b, c]: [Bits; 3], clamp: bool) -> Bits {
        let c = if op.info().srcs.len() > 2 { c } else { Bits::ZERO };
        let (float, half, d) = (Float::new(Format::Single).flushing(), Float::new(Format::Half), Bits::ZERO);
        let (lane, width, signed_sources, generation) = (20, 32, 0, Generation::Gfx9);
        let args = Args {
            a,
            b,
            c,
            d,
            op,
            lane,
            width,
            clamp,
            signed_sources,
            float,
            single: float,
            half,
            double: Float::new(Format::Double),
            generation,
        };
        Semantics::of(op).unwrap().evaluate(&args).low(32)
    }

    proptest! {
        #[test]
        fn known_result_bits_do_not_depend_on_unknown_ones(
            values: [u32; 3], masks: [u32; 3], shifts in [0..32u32, 0..32u32, 0..32u32], other: [u32; 3], clamp: bool,
        ) {
            let first = [0, 1, 2].map(|i| Bits {
                value: (values[i] >> shifts[i]).into(),
                unknown: (masks[i] >> shifts[(i + 1) % 3]).into(),
            });
            let second = [0, 1, 2].map(|i| Bits { value: first[i].value ^ u64::from(other[i]) & first[i].unknown, ..first[i] });
            let compares = [CmpType::I32, CmpType::U32].map(|ty| VCmp(Cond::Lt, ty));
            let picks = [VMinU32, VMaxU32, VMinI32, VMaxI32, VMed3I32, VMed3U32, VMaxminI32];
            let others = [VSubU32, VSubrevU32, VMulHiU32, VMulHiI32, VLshrrevB32, SLshrB32, VBcntU32B32, VMbcntLoU32B32];
            for op in compares.into_iter().chain(picks).chain(others) {
                let (x, y) = (evaluate(op, first, clamp), evaluate(op, second, clamp));
                prop_assert_eq!((x.value ^ y.value) & !x.unknown, 0, "{:?}", op);
            }
        }
    }

    #[test]
    fn an_unknown_sign_or_flushed_fraction_spoils_only_what_depends_on_it() {
        let (one, less) = (Bits::from(1f32.to_bits()), VCmp(Cond::Lt, CmpType::F32));
        let (either_one, tiny) = (Bits { unknown: 1 << 31, ..one }, Bits::UNKNOWN.low(23));
        assert_eq!(evaluate(VMulF32, [either_one, one, one], false), either_one);
        assert_eq!(evaluate(VAddF32, [tiny, one, one], false), one);
        assert_eq!(evaluate(less, [tiny, one, one], false), Bits::known(1));
        assert!(!evaluate(less, [either_one, one, one], false).is_known());
        assert!(!evaluate(VAddF32, [Bits::UNKNOWN.low(24), one, one], false).is_known());
    }

    #[test]
    fn what_bounds_an_unknown_number_defines_its_high_bits() {
        let (any, byte) = (Bits::UNKNOWN.low(32), Bits::known(255));
        assert_eq!(evaluate(VMinU32, [any, byte, any], false).unknown, 0xff);
        assert_eq!(evaluate(VMed3I32, [any, Bits::ZERO, byte], false).unknown, 0xff);
        assert_eq!(evaluate(VSubU32, [byte, any, any], true).unknown, 0xff);
        assert_eq!(evaluate(VLshrrevB32, [any, byte, any], false).unknown, 0xff);
        assert_eq!(evaluate(VBcntU32B32, [any, Bits::ZERO, any], false).unknown, 0x3f);
    }
}
