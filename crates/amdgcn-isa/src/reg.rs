//! Physical registers, in one numbering for all chips.

use std::fmt;
use std::ops::Range;

use crate::{Generation, Target};

/// One 32-bit register. The numbers are GFX10's source operand codes: SGPRs from 0, VGPRs from 256.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub u16);

impl Reg {
    pub const VCC_LO: Self = Self(106);
    pub const VCC_HI: Self = Self(107);
    pub const TTMP0: Self = Self(108);
    pub const M0: Self = Self(124);
    /// Reads as zero and discards writes, at any width. GFX10 and later.
    pub const NULL: Self = Self(125);
    pub const EXEC_LO: Self = Self(126);
    pub const EXEC_HI: Self = Self(127);
    pub const SHARED_BASE: Self = Self(235);
    pub const SHARED_LIMIT: Self = Self(236);
    pub const PRIVATE_BASE: Self = Self(237);
    pub const PRIVATE_LIMIT: Self = Self(238);
    /// The scalar condition code as a source: 0 or 1.
    pub const SCC: Self = Self(253);
    pub const VGPR0: Self = Self(256);
    /// One more than the highest register number.
    pub const COUNT: usize = 512;

    pub const fn sgpr(index: u16) -> Self {
        Self(index)
    }

    pub const fn vgpr(index: u16) -> Self {
        Self(Self::VGPR0.0 + index)
    }

    pub const fn ttmp(index: u16) -> Self {
        Self(Self::TTMP0.0 + index)
    }

    pub const fn is_vgpr(self) -> bool {
        self.0 >= Self::VGPR0.0
    }

    /// Any register but a VGPR: an SGPR, `vcc`, `m0`, `exec` and so on.
    pub const fn is_scalar(self) -> bool {
        !self.is_vgpr()
    }

    /// One of `s0` to `s105`.
    pub const fn is_sgpr(self) -> bool {
        self.0 < Self::VCC_LO.0
    }

    pub const fn is_ttmp(self) -> bool {
        self.0 >= Self::TTMP0.0 && self.0 < Self::M0.0
    }

    /// Whether every chip has it, under this number.
    pub(crate) const fn is_everywhere(self) -> bool {
        matches!(self.0, ..102 | 256..512)
    }

    /// The number within its file: 3 for both `s3` and `v3`.
    pub const fn file_index(self) -> u16 {
        self.0 & 0xff
    }

    /// The position in a table of [`Self::COUNT`] entries.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub const fn offset(self, dwords: u16) -> Self {
        Self(self.0 + dwords)
    }

    /// The 9-bit operand code on this chip, if it has the register.
    pub fn code(self, target: Target) -> Option<u16> {
        let generation = target.generation();
        match self {
            _ if self.is_vgpr() => (self.index() < Self::COUNT).then_some(self.0),
            _ if self.is_sgpr() => (self.0 < 104 || generation > Generation::Gfx6).then_some(self.0),
            _ if self.is_ttmp() && generation < Generation::Gfx9 => {
                (self.0 + 4 < Self::M0.0).then_some(self.0 + 4)
            }
            Self::NULL if generation < Generation::Gfx10 => None,
            Self::M0 | Self::NULL if generation >= Generation::Gfx11 => Some(self.0 ^ 1),
            Self(..=127) | Self::SCC => Some(self.0),
            Self(235..=238) if generation >= Generation::Gfx9 => Some(self.0),
            _ => None,
        }
    }

    /// The register that an operand code names on this chip.
    pub fn from_code(code: u16, target: Target) -> Option<Self> {
        let reg = match code {
            112..=123 if target.generation() < Generation::Gfx9 => Self(code - 4),
            124 | 125 if target.generation() >= Generation::Gfx11 => Self(code ^ 1),
            _ => Self(code),
        };
        (reg.code(target) == Some(code)).then_some(reg)
    }
}

/// Consecutive registers that form one operand.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegRange {
    pub first: Reg,
    pub count: u8,
}

impl RegRange {
    pub const fn new(first: Reg, count: u8) -> Self {
        Self { first, count }
    }

    pub const fn sgprs(first: u16, count: u8) -> Self {
        Self::new(Reg::sgpr(first), count)
    }

    pub const fn vgprs(first: u16, count: u8) -> Self {
        Self::new(Reg::vgpr(first), count)
    }

    pub const fn is_vgpr(self) -> bool {
        self.first.is_vgpr()
    }

    pub const fn is_scalar(self) -> bool {
        self.first.is_scalar()
    }

    pub const fn is_null(self) -> bool {
        self.first.0 == Reg::NULL.0
    }

    /// The register after the last.
    pub const fn end(self) -> Reg {
        self.first.offset(self.count as u16)
    }

    /// Positions in a table of [`Reg::COUNT`] entries; none for `null`, which holds nothing.
    pub const fn indices(self) -> Range<usize> {
        self.first.index()..if self.is_null() { self.first.index() } else { self.end().index() }
    }

    /// The registers in order; none for `null`.
    pub fn regs(self) -> impl DoubleEndedIterator<Item = Reg> + ExactSizeIterator + Clone {
        self.indices().map(|index| Reg(index as u16))
    }

    pub fn contains(self, reg: Reg) -> bool {
        self.indices().contains(&reg.index())
    }

    pub fn overlaps(self, other: Self) -> bool {
        let (a, b) = (self.indices(), other.indices());
        a.start.max(b.start) < a.end.min(b.end)
    }

    /// The multiple at which a scalar tuple of `count` registers must start.
    pub const fn scalar_alignment(count: u8) -> u16 {
        match count {
            0 | 1 => 1,
            2 => 2,
            _ => 4,
        }
    }
}

impl From<Reg> for RegRange {
    fn from(reg: Reg) -> Self {
        Self::new(reg, 1)
    }
}

impl RegRange {
    /// Appends the name in llvm-mc's syntax.
    #[inline]
    pub fn print(self, out: &mut String) {
        if self.count != 1 || !self.first.is_everywhere() {
            return self.print_tuple_or_special(out);
        }
        out.push(if self.is_vgpr() { 'v' } else { 's' });
        crate::text::push_byte(out, self.first.file_index() as u8);
    }

    fn print_tuple_or_special(self, out: &mut String) {
        let (prefix, base) = match (self.first, self.count) {
            (reg, _) if reg.is_vgpr() => ("v", Reg::VGPR0),
            (reg, _) if reg.is_ttmp() => ("ttmp", Reg::TTMP0),
            (reg, count) => match special_name(reg, count) {
                Some(name) => return out.push_str(name),
                None => ("s", Reg::sgpr(0)),
            },
        };
        let first = u32::from(self.first.0 - base.0);
        out.push_str(prefix);
        if self.count <= 1 {
            return crate::text::push_decimal(out, first);
        }
        out.push('[');
        crate::text::push_decimal(out, first);
        out.push(':');
        crate::text::push_decimal(out, first + u32::from(self.count) - 1);
        out.push(']');
    }
}

fn special_name(reg: Reg, count: u8) -> Option<&'static str> {
    Some(match (reg, count) {
        (Reg::VCC_LO, 1) => "vcc_lo",
        (Reg::VCC_LO, 2) => "vcc",
        (Reg::VCC_HI, 1) => "vcc_hi",
        (Reg::EXEC_LO, 1) => "exec_lo",
        (Reg::EXEC_LO, 2) => "exec",
        (Reg::EXEC_HI, 1) => "exec_hi",
        (Reg::M0, 1) => "m0",
        (Reg::NULL, _) => "null",
        (Reg::SCC, _) => "src_scc",
        (Reg::SHARED_BASE, _) => "src_shared_base",
        (Reg::SHARED_LIMIT, _) => "src_shared_limit",
        (Reg::PRIVATE_BASE, _) => "src_private_base",
        (Reg::PRIVATE_LIMIT, _) => "src_private_limit",
        _ => return None,
    })
}

impl fmt::Display for RegRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = String::new();
        self.print(&mut name);
        f.pad(&name)
    }
}

impl fmt::Debug for RegRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&RegRange::from(*self), f)
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The special registers whose place or size depends on the target.
impl Target {
    /// `exec`, or `exec_lo` in wave32.
    pub const fn exec(self) -> RegRange {
        RegRange::new(Reg::EXEC_LO, self.mask_dwords())
    }

    /// `vcc`, or `vcc_lo` in wave32.
    pub const fn vcc(self) -> RegRange {
        RegRange::new(Reg::VCC_LO, self.mask_dwords())
    }

    /// The first half of `flat_scratch`, on the chips where that is a pair of SGPRs.
    pub fn flat_scratch(self) -> Option<Reg> {
        match self.generation() {
            Generation::Gfx7 => Some(Reg::sgpr(104)),
            Generation::Gfx8 | Generation::Gfx9 => Some(Reg::sgpr(102)),
            _ => None,
        }
    }
}
