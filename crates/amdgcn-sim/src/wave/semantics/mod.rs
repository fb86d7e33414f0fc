//! What each arithmetic instruction computes, as pure functions of one lane's sources.
//!
//! One function serves every width of an operation, its packed form and both ALUs. Modifiers are the
//! executor's business.

mod cases;
mod float;
mod integer;

use amdgcn_isa::{CmpType, Generation, Opcode, OperandType};

pub use self::float::is_selection;
use super::bits::Bits;
use crate::math::{Float, low_bits, sign_extend};

/// The sources in the order of the assembly, zero-extended. A scalar instruction's immediate, `exec` and
/// SCC follow those that it names, and a lane mask is this lane's bit.
#[derive(Clone, Copy, Debug)]
pub struct Args {
    pub a: Bits,
    pub b: Bits,
    pub c: Bits,
    pub d: Bits,
    pub op: Opcode,
    pub lane: u32,
    /// The bits of the result, or of the sources of a comparison; 16 for packed operations.
    pub width: u32,
    pub clamp: bool,
    /// The `neg` modifiers, which the mixed-sign dot products take to mean "signed".
    pub signed_sources: u8,
    /// The format of the first source that is a float, and otherwise of the result.
    pub float: Float,
    pub single: Float,
    pub half: Float,
    pub double: Float,
    pub generation: Generation,
}

pub type Eval = fn(&Args) -> Bits;

#[derive(Clone, Copy, Debug)]
pub struct Semantics {
    value: Eval,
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

impl Args {
    #[inline]
    fn all_known(&self) -> bool {
        self.a.unknown | self.b.unknown | self.c.unknown | self.d.unknown == 0
    }

    /// A result in which every bit depends on every source bit.
    #[inline]
    fn opaque(&self, value: impl Into<u64>) -> Bits {
        Bits::new(value.into(), self.all_known())
    }

    #[inline]
    fn dwords(&self) -> [u32; 3] {
        [self.a, self.b, self.c].map(Bits::dword)
    }

    #[inline]
    fn values(&self) -> [u64; 3] {
        [self.a.value, self.b.value, self.c.value]
    }

    #[inline]
    fn unsigned(&self) -> [i128; 3] {
        [self.a, self.b, self.c].map(|source| source.value.into())
    }

    #[inline]
    fn signed(&self) -> [i128; 3] {
        [self.a, self.b, self.c].map(|source| sign_extend(source.value, self.width).into())
    }

    /// The sources at the lower and at the upper end of what their unknown bits allow.
    fn ends(&self, is_signed: bool) -> [[i128; 3]; 2] {
        let bound = |source: Bits, end: usize| match is_signed {
            true => source.signed_bounds(self.width)[end].into(),
            false => source.bounds()[end].into(),
        };
        [0, 1].map(|end| [self.a, self.b, self.c].map(|source| bound(source, end)))
    }

    /// The source that `pick` chooses by size.
    #[inline]
    fn picked(&self, is_signed: bool, pick: fn([i128; 3]) -> i128) -> Bits {
        let value = pick(if is_signed { self.signed() } else { self.unsigned() }) as u64;
        if self.all_known() {
            return Bits::known(value);
        }
        let [_, possible] = (self.a | self.b | self.c).bounds();
        Bits { value, unknown: possible }.between(self.ends(is_signed).map(|end| pick(end) as u64))
    }

    /// `wrapped`, or with `clamp` the nearest unsigned number to `exact`.
    #[inline]
    fn unsigned_result(&self, wrapped: Bits, exact: impl FnOnce() -> i128) -> Bits {
        if self.clamp { self.opaque(exact().clamp(0, low_bits(self.width).into()) as u64) } else { wrapped }
    }

    #[inline]
    fn signed_result(&self, wrapped: Bits, exact: impl FnOnce() -> i128) -> Bits {
        let limit = i128::from(low_bits(self.width - 1));
        if self.clamp { self.opaque(exact().clamp(-limit - 1, limit) as u64) } else { wrapped }
    }
}

fn comparison(op: Opcode) -> Option<Eval> {
    use Opcode::*;
    Some(match op {
        VCmp(..) | VCmpx(..) | SCmp(..) | SCmpk(..) => compare,
        VCmpClassF32 | VCmpxClassF32 | VCmpClassF16 | VCmpxClassF16 | VCmpClassF64 | VCmpxClassF64 => {
            |x| (x.b & x.float.format.class(x.a.value).into()).any().known_if(x.a.is_known())
        }
        SBitcmp0B32 | SBitcmp0B64 => |x| !integer::shifted(x.b, x.width, |by| x.a >> by),
        SBitcmp1B32 | SBitcmp1B64 => |x| integer::shifted(x.b, x.width, |by| x.a >> by),
        _ => return None,
    })
}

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
    use amdgcn_isa::Cond;
    use proptest::prelude::*;

    use super::Opcode::*;
    use super::*;
    use crate::math::Format;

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
