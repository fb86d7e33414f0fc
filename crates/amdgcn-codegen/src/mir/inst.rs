//! Machine instructions with their register constraints, and the pseudo-instructions.

use std::num::NonZeroU8;

use amdgcn_ir::Flags;
use amdgcn_isa::{ImageSrc, Mods, Opcode, SrcIndex};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Operand;

/// What an instruction does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Op {
    /// A real instruction. Its operands are those of `isa::Inst`, in the same order.
    Machine(Opcode),
    /// First in the entry block. Defines the SGPR inputs from `s0` and the VGPR inputs from `v0`.
    /// In the logical CFG a third result may stand for the scratch descriptor.
    Entry,
    /// Ends the lanes whose bit is clear in the one source, a lane mask or the constant 0.
    Kill,
    /// As [`Op::Kill`], but the lanes go on as helpers.
    Demote,
    /// Defines the mask of the lanes that are not helpers.
    LiveMask,
    /// No code: its sources must be computed in the helper lanes too.
    NeedHelpers,
    /// No code: no load moves above it.
    #[default]
    SchedBarrier,
    /// Copies the source's register or constant to the result's. Only the allocator makes it.
    Move,
    /// Exchanges the registers of its two results. Only the allocator makes it.
    Swap,
    /// Keeps its first source in the slot that the second numbers. Only the spiller makes it.
    Spill,
    /// Fetches its result from the slot that the source numbers. Only the spiller makes it.
    Reload,
    Jump,
    Branch(Test),
    /// Leaves the SGPR results from `s0` and the VGPR results from `v0` for the next shader part.
    /// Either source may be `off`.
    Return,
    /// `s_endpgm`.
    End,
}

/// What a two-way branch tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Test {
    /// A scalar comparison (`s_cmp_*`, `s_bitcmp*`) of the two sources.
    Scalar(Opcode),
    /// A lane mask on which the active lanes agree.
    UniformMask,
    /// A lane mask on which they may not.
    DivergentMask,
    /// The test of an `s_cbranch_*` instruction. The linear CFG has no other kind.
    Flag(Opcode),
}

/// The lanes that an instruction must run with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExecMode {
    /// The active lanes, with or without helpers.
    #[default]
    Any,
    /// With the helpers: a pixel shader stays in whole-quad mode up to its last such instruction.
    Wqm,
    /// Without the helpers: stores, atomics and exports.
    Exact,
    /// Every quad that has an active lane. Vector results are in [`super::RegFile::WholeWave`].
    StrictWqm,
    /// Every lane. Vector results are in [`super::RegFile::WholeWave`].
    Wwm,
}

/// How far up the scheduler may move an instruction, and what may move above it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Motion {
    /// Up to its sources.
    #[default]
    Free,
    /// The same, but not above a `Store`.
    Load,
    /// Not at all.
    Fixed,
    /// Not at all, and no `Load` moves above it.
    Store,
    /// Not at all, and nothing moves above it.
    Barrier,
}

/// A descriptor that a waterfall loop loads in each trip. Its source holds the address: one dword of a 32-bit one, or two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DescriptorLoad {
    /// Its size.
    pub dwords: u8,
    /// The dwords from the address to the descriptor. The offset field of every chip holds that many.
    pub offset: u8,
    /// A bit of the first dword that is then cleared, as `TRUNC_COORD` is for a gather.
    pub cleared_bit: Option<NonZeroU8>,
}

/// One instruction.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inst {
    #[serde(skip)]
    pub op: Op,
    pub mods: Mods,
    #[serde(skip)]
    pub defs: SmallVec<[Operand; 2]>,
    #[serde(skip)]
    pub srcs: SmallVec<[Operand; 4]>,
    /// The fast-math flags of the operation that it comes from.
    pub flags: Flags,
    pub exec_mode: ExecMode,
    pub motion: Motion,
    /// For each of the first results, the source of the same width whose registers it overwrites.
    pub tied: [Option<u8>; 3],
    /// No untied result may share a register with a source.
    pub early_clobber: bool,
    /// A bit for each source that is in VGPRs where the instruction takes SGPRs. The instruction
    /// then runs in a waterfall loop, once for each distinct value.
    pub waterfall: u8,
    /// For each of the first sources that has its bit there, whether it only says where the descriptor is.
    pub descriptor_loads: [Option<DescriptorLoad>; 2],
    /// It has no side effects, so it is dropped when nothing reads its results.
    pub side_effect_free: bool,
    /// For an image instruction, the caller's number for the operation that it comes from.
    pub image_call: Option<u32>,
}

impl Inst {
    #[inline]
    pub fn new(op: Op, defs: &[Operand], srcs: &[Operand]) -> Self {
        Self {
            op,
            mods: Mods::None,
            defs: SmallVec::from_slice(defs),
            srcs: SmallVec::from_slice(srcs),
            flags: Flags::empty(),
            exec_mode: ExecMode::Any,
            motion: Motion::Free,
            tied: [None; 3],
            early_clobber: false,
            waterfall: 0,
            descriptor_loads: [None; 2],
            side_effect_free: false,
            image_call: None,
        }
    }

    #[inline]
    pub fn machine(opcode: Opcode, defs: &[Operand], srcs: &[Operand]) -> Self {
        Self::new(Op::Machine(opcode), defs, srcs)
    }

    pub fn with_mods(self, mods: Mods) -> Self {
        Self { mods, ..self }
    }

    pub fn with_exec_mode(self, exec_mode: ExecMode) -> Self {
        Self { exec_mode, ..self }
    }

    pub fn with_motion(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    pub fn opcode(&self) -> Option<Opcode> {
        match self.op {
            Op::Machine(opcode) => Some(opcode),
            _ => None,
        }
    }

    /// One source; `off` past the end.
    pub fn src(&self, src: impl SrcIndex) -> Operand {
        self.srcs.get(src.index()).copied().unwrap_or(Operand::OFF)
    }

    /// The address slots of an image instruction.
    pub fn image_address(&self) -> &[Operand] {
        self.srcs.get(ImageSrc::Address.index()..).unwrap_or_default()
    }

    /// Makes result `def` overwrite the registers of `src`.
    pub fn tie(&mut self, def: usize, src: impl SrcIndex) {
        self.tied[def] = Some(src.index() as u8);
    }

    /// The source that result `def` is tied to.
    pub fn tied_source(&self, def: usize) -> Option<usize> {
        self.tied.get(def).copied().flatten().map(usize::from)
    }

    /// Each tied result with its source.
    pub fn ties(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.tied.iter().enumerate().filter_map(|(def, src)| Some((def, usize::from((*src)?))))
    }

    /// Whether a result overwrites source `src`.
    pub fn is_tied_source(&self, src: usize) -> bool {
        self.tied.contains(&Some(src as u8))
    }

    /// The bits of the one register that it sets, if it only moves a constant.
    pub fn constant(&self) -> Option<u32> {
        match (self.op, &self.srcs[..], self.mods) {
            (Op::Move | Op::Machine(Opcode::SMovB32 | Opcode::VMovB32), [src], Mods::None) => {
                src.as_constant()
            }
            _ => None,
        }
    }

    /// The slot of an [`Op::Spill`] or an [`Op::Reload`].
    pub fn spill_slot(&self) -> Option<u32> {
        self.srcs.last().filter(|_| matches!(self.op, Op::Spill | Op::Reload))?.as_constant()
    }

    pub fn is_terminator(&self) -> bool {
        matches!(self.op, Op::Jump | Op::Branch(_) | Op::Return | Op::End)
    }
}
