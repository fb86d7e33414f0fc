//! The scalar and vector register files.

use amdgcn_isa::{Operand, Reg, RegRange, Target};

use super::bits::Bits;
use super::footprint::RegSet;
use crate::math::{MAX_LANES, Row, lanes, low_bits, mix};
use crate::world::{PRIVATE_APERTURE, SHARED_APERTURE, Word};

/// SGPRs, `vcc`, the trap temporaries, `m0` and `exec`.
const SCALARS: usize = 128;

#[derive(Clone, Copy)]
struct Dword {
    value: u32,
    unknown: u32,
}

/// A VGPR.
struct Vector {
    values: Row,
    /// The lanes that have unknown bits. Only their entries of `unknown` count.
    doubtful: u64,
    unknown: Row,
}

impl Dword {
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
    /// The declared ones.
    vectors: Vec<Vector>,
    last_writes: Vec<Option<Write>>,
    lanes: usize,
    exec: RegRange,
    /// One bit.
    pub scc: Bits,
}

impl Registers {
    /// Every register holds garbage that follows from the seed. `are_unknown` says whether that is noted.
    pub fn new(target: Target, vgprs: u16, seed: u64, are_unknown: bool) -> Self {
        let garbage = |index: usize| mix(seed, index as u64) as u32;
        let doubtful = if are_unknown { u64::MAX } else { 0 };
        let lanes: Row = std::array::from_fn(garbage);
        let vector = |reg: u16| {
            let own = garbage(Reg::vgpr(reg).index());
            Vector { values: lanes.map(|lane| lane ^ own), doubtful, unknown: [u32::MAX; MAX_LANES] }
        };
        let scalar = |index| Dword { value: garbage(MAX_LANES + index), unknown: doubtful as u32 };
        Self {
            scalars: std::array::from_fn(scalar),
            vectors: (0..vgprs.min(target.max_vgprs())).map(vector).collect(),
            last_writes: vec![None; if are_unknown { Reg::vgpr(vgprs).index() } else { 0 }],
            lanes: target.wave_size().lanes() as usize,
            exec: target.exec(),
            scc: Bits::new(mix(seed, u64::MAX), !are_unknown).low(1),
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
        written.iter().for_each(|reg| {
            if let Some(write) = self.last_writes.get_mut(reg.index()) {
                *write = Some(Write { offset, exec });
            }
        });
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

    #[inline]
    fn vector(&self, reg: Reg) -> Option<&Vector> {
        self.vectors.get(reg.index().wrapping_sub(Reg::VGPR0.index()))
    }

    #[inline]
    fn vector_mut(&mut self, reg: Reg) -> Option<&mut Vector> {
        self.vectors.get_mut(reg.index().wrapping_sub(Reg::VGPR0.index()))
    }

    /// One lane of a VGPR; unknown beyond the declared ones.
    #[inline]
    pub fn lane(&self, reg: Reg, lane: usize) -> Bits {
        self.vector(reg).map_or(Bits::UNKNOWN.low(32), |vector| {
            let unknown = if vector.doubtful >> lane & 1 == 1 { vector.unknown[lane] } else { 0 };
            Dword { value: vector.values[lane], unknown }.bits()
        })
    }

    #[inline]
    pub fn set_lane(&mut self, reg: Reg, lane: usize, bits: Bits) {
        if let Some(vector) = self.vector_mut(reg) {
            let Dword { value, unknown } = Dword::new(bits);
            (vector.values[lane], vector.unknown[lane]) = (value, unknown);
            vector.doubtful = vector.doubtful & !(1 << lane) | u64::from(unknown != 0) << lane;
        }
    }

    /// What the lanes of a VGPR hold, known or not.
    #[inline]
    pub fn row(&self, reg: Reg) -> &Row {
        self.vector(reg).map_or(&[0; MAX_LANES], |vector| &vector.values)
    }

    /// Whether a VGPR is wholly known in these lanes.
    #[inline]
    pub fn is_known(&self, reg: Reg, lanes: u64) -> bool {
        self.vector(reg).is_some_and(|vector| vector.doubtful & lanes == 0)
    }

    /// Gives the lanes of `mask` known values.
    #[inline]
    pub fn set_row(&mut self, reg: Reg, mask: u64, row: &Row) {
        let is_whole = mask == low_bits(self.lanes as u32);
        let Some(vector) = self.vector_mut(reg) else { return };
        vector.doubtful &= !mask;
        if is_whole {
            vector.values = *row;
        } else {
            lanes(mask).for_each(|lane| vector.values[lane] = row[lane]);
        }
    }

    /// Writes `width` bits of a lane, from bit `first` on, and keeps the others.
    pub fn set_lane_field(&mut self, reg: Reg, lane: usize, first: u32, width: u32, bits: Bits) {
        self.set_lane(reg, lane, self.lane(reg, lane).with_field(first, width, bits));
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
