//! The scalar and vector register files.

use amdgcn_isa::{Operand, Reg, RegRange, Target};

use super::bits::Bits;
use super::footprint::RegSet;
use crate::math::mix;
use crate::world::{PRIVATE_APERTURE, SHARED_APERTURE, Word};

/// SGPRs, `vcc`, the trap temporaries, `m0` and `exec`.
const SCALARS: usize = 128;

#[derive(Clone, Copy)]
struct Dword {
    value: u32,
    unknown: u32,
}

impl Dword {
    fn garbage(seed: u64, index: usize) -> Self {
        Self { value: ((seed | 1).wrapping_mul(index as u64 + 1) >> 24) as u32, unknown: u32::MAX }
    }

    #[inline]
    fn new(bits: Bits) -> Self {
        Self { value: bits.dword(), unknown: bits.unknown as u32 }
    }

    #[inline]
    fn bits(self) -> Bits {
        Bits { value: self.value.into(), unknown: self.unknown.into() }
    }
}

/// Where an instruction that wrote a register is, and what `exec` was.
#[derive(Clone, Copy)]
pub struct Write {
    pub offset: u32,
    pub exec: u64,
}

pub struct Registers {
    scalars: [Dword; SCALARS],
    /// The lanes of `v0`, then those of `v1`, and so on for the declared registers.
    vectors: Vec<Dword>,
    last_writes: Vec<Option<Write>>,
    lanes: usize,
    exec: RegRange,
    /// One bit.
    pub scc: Bits,
}

impl Registers {
    pub fn new(target: Target, vgprs: u16, seed: u64) -> Self {
        let (lanes, seed) = (target.wave_size().lanes() as usize, mix(seed, 0));
        let vector_dwords = usize::from(vgprs.min(target.max_vgprs())) * lanes;
        Self {
            scalars: std::array::from_fn(|index| Dword::garbage(seed, index)),
            vectors: (0..vector_dwords).map(|index| Dword::garbage(seed, SCALARS + index)).collect(),
            last_writes: vec![None; Reg::vgpr(vgprs).index()],
            lanes,
            exec: target.exec(),
            scc: Bits::new(seed, false).low(1),
        }
    }

    pub fn lane_count(&self) -> usize {
        self.lanes
    }

    #[inline]
    pub fn exec(&self) -> u64 {
        self.scalar(self.exec).value
    }

    pub fn note_writes(&mut self, written: RegSet, offset: u32) {
        let exec = self.exec();
        for reg in written.iter() {
            if let Some(write) = self.last_writes.get_mut(reg.index()) {
                *write = Some(Write { offset, exec });
            }
        }
    }

    pub fn last_write(&self, reg: Reg) -> Option<Write> {
        self.last_writes.get(reg.index()).copied().flatten()
    }

    pub fn m0(&self) -> Bits {
        self.scalar(Reg::M0.into())
    }

    /// One or two scalar registers.
    #[inline]
    pub fn scalar(&self, range: RegRange) -> Bits {
        let dword =
            |index: usize| self.scalars.get(index).map_or(Bits::UNKNOWN.low(32), |dword| dword.bits());
        let aperture = |high: u32, low: u32| Bits::from(high) << 32 | low.into();
        match range.first {
            Reg::NULL => Bits::ZERO,
            Reg::SCC => self.scc,
            Reg::SHARED_BASE => aperture(SHARED_APERTURE, 0),
            Reg::SHARED_LIMIT => aperture(SHARED_APERTURE, u32::MAX),
            Reg::PRIVATE_BASE => aperture(PRIVATE_APERTURE, 0),
            Reg::PRIVATE_LIMIT => aperture(PRIVATE_APERTURE, u32::MAX),
            first if range.count == 1 => dword(first.index()),
            first => dword(first.index()) | dword(first.index() + 1) << 32,
        }
    }

    /// Writes one or two scalar registers.
    #[inline]
    pub fn write_scalar(&mut self, range: RegRange, bits: Bits) {
        for (index, shift) in range.indices().zip([0, 32]) {
            if let Some(dword) = self.scalars.get_mut(index) {
                *dword = Dword::new(bits >> shift);
            }
        }
    }

    /// One lane of a VGPR; unknown beyond the declared ones.
    #[inline]
    pub fn lane(&self, reg: Reg, lane: usize) -> Bits {
        self.vectors.get(self.position(reg, lane)).map_or(Bits::UNKNOWN.low(32), |dword| dword.bits())
    }

    #[inline]
    pub fn set_lane(&mut self, reg: Reg, lane: usize, bits: Bits) {
        let position = self.position(reg, lane);
        if let Some(dword) = self.vectors.get_mut(position) {
            *dword = Dword::new(bits);
        }
    }

    /// Writes `width` bits of a lane, from bit `first` on, and keeps the others.
    pub fn set_lane_field(&mut self, reg: Reg, lane: usize, first: u32, width: u32, bits: Bits) {
        self.set_lane(reg, lane, self.lane(reg, lane).with_field(first, width, bits));
    }

    #[inline]
    fn position(&self, reg: Reg, lane: usize) -> usize {
        reg.index().wrapping_sub(Reg::VGPR0.index()).wrapping_mul(self.lanes).wrapping_add(lane)
    }

    /// The first 64 bits of any operand, as one lane sees it. One that is left out is zero.
    #[inline]
    pub fn read(&self, operand: Operand, lane: usize) -> Bits {
        match operand {
            Operand::Reg(range) if range.is_scalar() => self.scalar(range),
            Operand::Reg(RegRange { first, count: 1 }) => self.lane(first, lane),
            Operand::Reg(RegRange { first, .. }) => {
                self.lane(first, lane) | self.lane(first.offset(1), lane) << 32
            }
            _ => Bits::known(operand.value().unwrap_or(0)),
        }
    }

    /// One dword of a VGPR tuple.
    pub fn word(&self, tuple: Operand, index: usize, lane: usize) -> Word {
        tuple.reg().map_or(Word::UNKNOWN, |range| self.lane(range.first.offset(index as u16), lane).into())
    }

    /// The dwords of a descriptor, padded with zeros, and whether all are known.
    pub fn descriptor<const N: usize>(&self, operand: Operand) -> ([u32; N], bool) {
        let (mut dwords, mut is_known) = ([0; N], true);
        for (dword, reg) in dwords.iter_mut().zip(operand.reg().into_iter().flat_map(RegRange::regs)) {
            let bits = self.scalar(reg.into());
            *dword = bits.dword();
            is_known &= bits.is_known();
        }
        (dwords, is_known)
    }
}
