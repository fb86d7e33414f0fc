//! What each arithmetic instruction computes, as pure functions of one lane's sources.
//!
//! One function serves every width of an operation, its packed form and both ALUs. Modifiers are the
//! executor's business.

mod float;
mod integer;

use amdgcn_isa::{CmpType, Opcode, OperandType};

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
    /// Before GFX9, minimum and maximum pass denormals on whatever the mode.
    pub min_max_flushes: bool,
}

pub type Eval = fn(&Args) -> Bits;

#[derive(Clone, Copy, Debug)]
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
}

/// The bits of an operand that one evaluation sees.
pub fn element_width(ty: OperandType) -> u32 {
    match ty {
        OperandType::B16 | OperandType::F16 => 16,
        OperandType::B64 | OperandType::I64 => 64,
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
    fn unsigned(&self) -> [i128; 3] {
        [self.a, self.b, self.c].map(|source| source.value.into())
    }

    #[inline]
    fn signed(&self) -> [i128; 3] {
        [self.a, self.b, self.c].map(|source| sign_extend(source.value, self.width).into())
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
        VCmpClassF32 | VCmpxClassF32 | VCmpClassF16 | VCmpxClassF16 => {
            |x| (x.b & x.float.format.class(x.a.dword()).into()).any().known_if(x.a.is_known())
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
        CmpType::F16 | CmpType::F32 => x.float.compare(x.a.dword(), x.b.dword()),
        CmpType::I16 | CmpType::I32 | CmpType::I64 => Some(x.signed()[0].cmp(&x.signed()[1])),
        CmpType::U16 | CmpType::U32 | CmpType::U64 => Some(x.a.value.cmp(&x.b.value)),
    };
    x.opaque(cond.holds(ordering))
}
