//! One lane's sources, and the ways to make a result of them.

use std::ops::Range;

use amdgcn_isa::{Generation, Opcode};

use crate::math::{Float, Format, MAX_LANES, Row, low_bits, sign_extend};
use crate::wave::bits::Bits;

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

pub type Eval = &'static dyn LaneFunction;

/// What an instruction computes for one lane. Each function is compiled a second time, into a loop over rows.
pub trait LaneFunction: Fn(&Args) -> Bits + Sync {
    /// The low dword of the result in each of `lanes`, for [plain](Args::are_plain) arguments and sources that are
    /// known dwords. With those as constants, most functions come down to a few instructions of the host.
    fn over_rows(&self, shared: &Args, sources: &[Row; 4], lanes: Range<usize>, results: &mut Row);
}

impl<F: Fn(&Args) -> Bits + Sync> LaneFunction for F {
    fn over_rows(&self, shared: &Args, sources: &[Row; 4], lanes: Range<usize>, results: &mut Row) {
        let single = Float { format: Format::Single, toward_zero: false, ..shared.single };
        let plain = Args { width: 32, clamp: false, float: single, single, ..*shared };
        for lane in lanes.start..lanes.end.min(MAX_LANES) {
            let source = |index: usize| Bits::from(sources[index][lane]);
            let (a, b, c, d) = (source(0), source(1), source(2), source(3));
            results[lane] = self(&Args { a, b, c, d, lane: lane as u32, ..plain }).dword();
        }
    }
}

impl Args {
    /// Whether the operation is on dwords or f32s, rounds to nearest, and does not clamp.
    #[inline]
    pub fn are_plain(&self) -> bool {
        self.width == 32 && !self.clamp && self.float.format == Format::Single && !self.single.toward_zero
    }

    #[inline]
    pub(super) fn all_known(&self) -> bool {
        self.a.unknown | self.b.unknown | self.c.unknown | self.d.unknown == 0
    }

    /// A result in which every bit depends on every source bit.
    #[inline(always)]
    pub(super) fn opaque(&self, value: impl Into<u64>) -> Bits {
        Bits::new(value.into(), self.all_known())
    }

    #[inline]
    pub(super) fn dwords(&self) -> [u32; 3] {
        [self.a, self.b, self.c].map(Bits::dword)
    }

    #[inline(always)]
    pub(super) fn values(&self) -> [u64; 3] {
        [self.a.value, self.b.value, self.c.value]
    }

    #[inline]
    pub(super) fn unsigned(&self) -> [i128; 3] {
        [self.a, self.b, self.c].map(|source| source.value.into())
    }

    #[inline]
    pub(super) fn signed(&self) -> [i128; 3] {
        [self.a, self.b, self.c].map(|source| sign_extend(source.value, self.width).into())
    }

    /// The sources at the lower and at the upper end of what their unknown bits allow.
    pub(super) fn ends(&self, is_signed: bool) -> [[i128; 3]; 2] {
        let bound = |source: Bits, end: usize| match is_signed {
            true => source.signed_bounds(self.width)[end].into(),
            false => source.bounds()[end].into(),
        };
        [0, 1].map(|end| [self.a, self.b, self.c].map(|source| bound(source, end)))
    }

    /// The source that `pick` chooses by size.
    #[inline]
    pub(super) fn picked(&self, is_signed: bool, pick: fn([i128; 3]) -> i128) -> Bits {
        let value = pick(if is_signed { self.signed() } else { self.unsigned() }) as u64;
        if self.all_known() {
            return Bits::known(value);
        }
        let [_, possible] = (self.a | self.b | self.c).bounds();
        Bits { value, unknown: possible }.between(self.ends(is_signed).map(|end| pick(end) as u64))
    }

    /// `wrapped`, or with `clamp` the nearest unsigned number to `exact`.
    #[inline]
    pub(super) fn unsigned_result(&self, wrapped: Bits, exact: impl FnOnce() -> i128) -> Bits {
        if self.clamp { self.opaque(exact().clamp(0, low_bits(self.width).into()) as u64) } else { wrapped }
    }

    #[inline]
    pub(super) fn signed_result(&self, wrapped: Bits, exact: impl FnOnce() -> i128) -> Bits {
        let limit = i128::from(low_bits(self.width - 1));
        if self.clamp { self.opaque(exact().clamp(-limit - 1, limit) as u64) } else { wrapped }
    }
}
