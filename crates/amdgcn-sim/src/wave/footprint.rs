//! The registers that an instruction reads and writes, named or implied.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use amdgcn_isa::image::BaseOp;
use amdgcn_isa::{Inst, Mods, OpFlags, Opcode, Reg, RegRange, Target, Unit};

use crate::math::lanes;

/// A set of registers. It leaves out `null`, SCC and the apertures, which hold nothing to wait for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegSet([u64; 6]);

impl RegSet {
    pub const EMPTY: Self = Self([0; 6]);
    pub const SCALARS: Self = Self([!0, !0, 0, 0, 0, 0]);
    pub const VGPRS: Self = Self([0, 0, !0, !0, !0, !0]);
    /// `s0` to `s105`.
    pub const SGPRS: Self = Self([!0, (1 << (Reg::VCC_LO.0 - 64)) - 1, 0, 0, 0, 0]);
    pub const VCC: Self = Self::upper_scalars(Reg::VCC_LO, 0b11);
    pub const M0: Self = Self::upper_scalars(Reg::M0, 1);
    pub const EXEC: Self = Self::upper_scalars(Reg::EXEC_LO, 0b11);

    const fn upper_scalars(first: Reg, mask: u64) -> Self {
        Self([0, mask << (first.0 - 64), 0, 0, 0, 0])
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    /// In ascending order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Reg> {
        let firsts = [0, 64, 256, 320, 384, 448];
        self.0
            .into_iter()
            .zip(firsts)
            .flat_map(|(word, first)| lanes(word).map(move |bit| Reg(first + bit as u16)))
    }

    /// With the other register of each aligned pair.
    pub fn whole_pairs(self) -> Self {
        Self(self.0.map(|word| ((word | word >> 1) & 0x5555_5555_5555_5555) * 3))
    }

    #[inline]
    fn combine(self, other: Self, function: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| function(self.0[index], other.0[index])))
    }
}

impl FromIterator<RegRange> for RegSet {
    fn from_iter<I: IntoIterator<Item = RegRange>>(ranges: I) -> Self {
        let mut set = Self::EMPTY;
        for index in ranges.into_iter().flat_map(RegRange::indices) {
            match index {
                ..128 => set.0[index / 64] |= 1 << (index % 64),
                256..Reg::COUNT => set.0[index / 64 - 2] |= 1 << (index % 64),
                _ => {}
            }
        }
        set
    }
}

impl BitAnd for RegSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl BitOr for RegSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for RegSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Sub for RegSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub unit: Unit,
    /// With `exec` for every vector instruction.
    pub reads: RegSet,
    pub writes: RegSet,
    /// The VGPRs that a store, an atomic or an export sends away.
    pub sent: RegSet,
    /// One more than the highest register of each file.
    pub sgprs_needed: u16,
    pub vgprs_needed: u16,
}

impl Footprint {
    pub fn of(inst: &Inst, target: Target) -> Self {
        let (info, unit) = (inst.op.info(), inst.unit());
        let data = inst.data_src();
        // A load may name its destination as data, but does not wait for what it keeps of it.
        let unread = data.filter(|_| !writes_memory(inst));
        let sources = inst.srcs.iter().enumerate().filter(|&(index, _)| Some(index) != unread);
        let limits_lds =
            unit == Unit::Lds && info.has(OpFlags::LOADS | OpFlags::STORES) && target.lds_needs_m0();
        let implied = [
            (unit.is_vector() || info.has(OpFlags::READS_EXEC)).then_some(target.exec()),
            info.has(OpFlags::READS_VCC).then_some(target.vcc()),
            (info.has(OpFlags::READS_M0) || limits_lds || inst.uses_gds()).then_some(Reg::M0.into()),
        ];
        let implied_writes = [
            info.has(OpFlags::WRITES_EXEC).then_some(target.exec()),
            (inst.op == Opcode::SSetGprIdxOn).then_some(Reg::M0.into()),
        ];
        let needed = |is_in_file: fn(Reg) -> bool| {
            let named =
                inst.src_regs().chain(inst.defs.iter().copied()).filter(|range| is_in_file(range.first));
            // The registers for flat scratch are named by their place in the largest file.
            let named = named.filter(|range| {
                target.flat_scratch().is_none_or(|first| !RegRange::new(first, 2).overlaps(*range))
            });
            named.map(|range| range.first.file_index() + u16::from(range.count)).max().unwrap_or(0)
        };
        Self {
            unit,
            reads: sources.map(|(_, source)| source.reg()).chain(implied).flatten().collect(),
            writes: inst.defs.iter().copied().chain(implied_writes.into_iter().flatten()).collect(),
            sent: match data {
                _ if unit == Unit::Export || inst.uses_gds() => inst.src_regs().collect(),
                Some(index) if unread.is_none() => inst.src(index).reg().into_iter().collect(),
                _ => RegSet::EMPTY,
            },
            sgprs_needed: needed(Reg::is_sgpr),
            vgprs_needed: needed(Reg::is_vgpr),
        }
    }

    pub fn writes_exec(&self) -> bool {
        self.writes.meets(RegSet::EXEC)
    }

    pub fn touches(&self) -> RegSet {
        self.reads | self.writes
    }
}

pub fn image_base(inst: &Inst) -> Option<BaseOp> {
    if let Mods::Image(mods) = inst.mods { Some(mods.base) } else { None }
}

/// Whether it is a store or an atomic.
pub fn writes_memory(inst: &Inst) -> bool {
    inst.op.info().has(OpFlags::STORES)
        || image_base(inst).is_some_and(|base| base.is_store() || base.is_atomic())
}
