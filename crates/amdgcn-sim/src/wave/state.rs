//! The state of a wave: how it starts, and what can be seen of it.

use amdgcn_isa::{Reg, RegRange, Target};
use rustc_hash::FxHashMap;

use super::bits::Bits;
use super::blends::Blend;
use super::counters::Counters;
use super::hazards::Hazards;
use super::mode::Mode;
use super::packs::Packs;
use super::registers::Registers;
use super::stop::{Cause, Stop};
use super::swaps::Swap;
use crate::math::{ModeBits, Row, low_bits};
use crate::world::{Dim, Shared, Word};

/// By the offset of an image instruction that names no dimension, the one that alone has fitted it. It breaks a tie.
pub type SettledDims = FxHashMap<u32, Dim>;

/// How a wave starts, and what it is held to.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    pub exec: u64,
    /// The lanes that may run only for the sake of derivatives, and must not write memory.
    pub helpers: u64,
    /// The helpers, and the lanes that the source kills or demotes. They may go on with undefined values.
    pub killed: u64,
    /// The `FLOAT_MODE` field of `PGM_RSRC1`: rounding in bits 0 to 3, denormals in bits 4 to 7.
    pub float_mode: ModeBits,
    /// Where the first instruction lies.
    pub code_address: u64,
    /// The declared SGPRs. Before GFX10 they include `vcc`; later chips always have all.
    pub sgpr_count: u16,
    pub vgpr_count: u16,
    /// `MEM_ORDERED`, without which samples and loads may overtake each other on GFX10 and GFX11.
    pub is_memory_ordered: bool,
    /// Whether a missing precaution that only Mesa takes is a fault, and not a warning.
    pub own_code: bool,
    /// Whether missing waits and hazards are looked for.
    pub checks_timing: bool,
    /// Whether registers start out undefined. Otherwise their garbage counts as a value.
    pub tracks_undefined: bool,
    /// The accesses that must be complete at each barrier.
    pub released: Shared,
    /// The source itself takes derivatives of undefined values, so doing that is no fault.
    pub undefined_derivatives: bool,
    /// The source itself branches on undefined values or uses them as addresses.
    pub undefined_uses: bool,
    /// The most instructions to run.
    pub step_budget: u64,
    /// Which way to guess where several dimensions fit an image instruction equally well.
    pub prefers_long_addresses: bool,
    /// Chooses what unwritten registers hold.
    pub seed: u64,
}

impl Launch {
    /// A wave without helpers that has the registers and modes of a `PGM_RSRC1`, and is held to everything.
    pub fn of_rsrc1(target: Target, rsrc1: u32, code_address: u64, step_budget: u64) -> Self {
        let declared = |field: u32, granule: u16| (field as u16 + 1) * granule;
        Self {
            exec: low_bits(target.wave_size().lanes()),
            helpers: 0,
            killed: 0,
            float_mode: ModeBits::of_rsrc1(rsrc1),
            code_address,
            sgpr_count: declared(rsrc1 >> 6 & 0xf, target.sgpr_encoding_granule()),
            vgpr_count: declared(rsrc1 & 0x3f, target.vgpr_encoding_granule()).min(target.max_vgprs()),
            is_memory_ordered: true,
            own_code: true,
            checks_timing: true,
            tracks_undefined: true,
            released: Shared::default(),
            undefined_derivatives: false,
            undefined_uses: false,
            step_budget,
            prefers_long_addresses: false,
            seed: 0,
        }
    }
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// By `s_endpgm`.
    Program,
    /// By running past the last instruction, into the epilog that a driver appends.
    Return,
}

/// Why a wave is not running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pause {
    /// It has had its turn.
    Turn,
    Barrier,
    End(End),
}

/// One wave's registers, and what is in flight.
pub struct Wave {
    pub(super) target: Target,
    pub(super) launch: Launch,
    /// The offsets of the last instruction and, once the wave has begun, of the next.
    pub(super) previous: u32,
    pub(super) next: Option<u32>,
    pub(super) steps: u64,
    /// Whether it has told the other waves that it has come to the next barrier.
    pub(super) has_arrived: bool,
    pub(super) registers: Registers,
    pub(super) mode: Mode,
    pub(super) counters: Counters,
    pub(super) hazards: Hazards,
    pub(super) swap: Option<Swap>,
    pub(super) blend: Blend,
    pub(super) packs: Packs,
    pub(super) has_finished_exports: bool,
    pub(super) has_sent_valid_mask: bool,
    pub(super) has_guessed_dimension: bool,
    pub settled_dims: SettledDims,
    /// A precaution that the running instruction lacks, and that llc does not always take.
    pub(super) lapse: Option<Cause>,
    pub(super) warnings: Vec<Stop>,
}

impl Wave {
    /// A wave in which nothing but `exec` is defined.
    pub fn new(target: Target, launch: &Launch) -> Self {
        let mut registers = Registers::new(target, launch.vgpr_count, launch.seed, launch.tracks_undefined);
        registers.write_scalar(target.exec(), Bits::known(launch.exec));
        Self {
            target,
            launch: *launch,
            previous: 0,
            next: None,
            steps: 0,
            has_arrived: false,
            registers,
            mode: Mode::new(launch.float_mode),
            counters: Counters::new(target, launch.is_memory_ordered),
            hazards: Hazards::default(),
            swap: None,
            blend: Blend::default(),
            packs: Packs::default(),
            has_finished_exports: false,
            has_sent_valid_mask: false,
            has_guessed_dimension: false,
            settled_dims: SettledDims::default(),
            lapse: None,
            warnings: Vec::new(),
        }
    }

    /// Holds the code to the hazards that an earlier shader part can leave open, and to the wait for that part's
    /// stores if the source releases them before its first barrier.
    pub fn follow_part(&mut self, releases_its_stores: bool) {
        self.hazards.follow_part();
        if releases_its_stores {
            self.counters.inherit_stores();
        }
    }

    /// A scalar register ignores `lane`. Does nothing beyond the declared registers.
    pub fn write(&mut self, reg: Reg, lane: usize, word: Word) {
        if reg.is_vgpr() {
            self.registers.set_lane(reg, lane, word.into());
        } else {
            self.registers.write_scalar(reg.into(), word.into());
        }
    }

    /// Defines some lanes of a VGPR.
    pub fn write_row(&mut self, reg: Reg, lanes: u64, row: &Row) {
        self.registers.set_row(reg, lanes, row);
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// How many instructions it has run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The offset of the last of them.
    pub fn last_offset(&self) -> u32 {
        self.previous
    }

    pub fn read(&self, reg: Reg, lane: usize) -> Word {
        self.registers.read(RegRange::from(reg).into(), lane).into()
    }

    /// The offset of the last instruction that wrote a register.
    pub fn last_write(&self, reg: Reg) -> Option<u32> {
        self.registers.last_write(reg).map(|write| write.offset)
    }

    /// Whether an export with `done` has run, be it for no lane.
    pub fn has_finished_exports(&self) -> bool {
        self.has_finished_exports
    }

    /// Whether an export has said which pixels are valid, be it none.
    pub fn has_sent_valid_mask(&self) -> bool {
        self.has_sent_valid_mask
    }

    /// Whether an image instruction may have been run with another dimension than was meant.
    pub fn has_guessed_dimension(&self) -> bool {
        self.has_guessed_dimension
    }

    pub fn exec(&self) -> u64 {
        self.registers.exec()
    }

    /// The precautions that another compiler's code lacked, each place once.
    pub fn warnings(&self) -> &[Stop] {
        &self.warnings
    }
}
