//! What is known of an opcode on every chip: its format, operand types and effects.

use crate::{Generation, OperandType};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpInfo {
    pub format: Format,
    /// The results. Empty for the memory families, whose sizes come from their [`MemOp`](crate::MemOp).
    pub defs: &'static [OperandType],
    pub srcs: &'static [OperandType],
    pub flags: OpFlags,
    unit: Unit,
    halves: u8,
}

impl OpInfo {
    pub(super) const fn new(
        format: Format,
        defs: &'static [OperandType],
        srcs: &'static [OperandType],
        flags: OpFlags,
    ) -> Self {
        let unit = if flags.contains(OpFlags::WAIT) { Unit::Control } else { format.unit() };
        let (mut halves, mut index) = ((flags.contains(OpFlags::TRUE16_SRC2) as u8) << 2, 0);
        while index < srcs.len() {
            halves |= (srcs[index].is_16bit() as u8) << index;
            index += 1;
        }
        // The mixed-precision opcodes name the half that they write.
        if !defs.is_empty() && defs[0].is_16bit() && !matches!(format, Format::Vop3p) {
            halves |= crate::ValuMods::DST_HIGH;
        }
        Self { format, defs, srcs, flags, unit, halves }
    }

    /// The `op_sel` bits of the operands that are half a register.
    #[inline]
    pub const fn halves(&self) -> u8 {
        self.halves
    }

    /// Whether any of `flags` is set.
    #[inline]
    pub const fn has(&self, flags: OpFlags) -> bool {
        self.flags.intersects(flags)
    }

    #[inline]
    pub const fn unit(&self) -> Unit {
        self.unit
    }

    /// The source that must be the same register as the first result.
    pub const fn tied_src(&self) -> Option<usize> {
        if self.has(OpFlags::TIED) { Some(self.srcs.len() - 1) } else { None }
    }

    /// The source that is always a literal, as in `v_fmaak_f32`.
    pub const fn literal_src(&self) -> Option<usize> {
        if self.has(OpFlags::LITERAL_1) {
            Some(1)
        } else if self.has(OpFlags::LITERAL_2) {
            Some(2)
        } else {
            None
        }
    }
}

/// A family of encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Sop1,
    Sop2,
    Sopk,
    Sopc,
    Sopp,
    /// SMRD or SMEM.
    Smem,
    /// VOP1, VOP2, VOPC or VOP3, by the operands.
    Valu,
    Vop3p,
    Vopd,
    Vintrp,
    /// The 16-bit interpolations, which borrow VOP3's layout.
    InterpF16,
    Vinterp,
    LdsDir,
    Ds,
    Mubuf,
    Mtbuf,
    Flat,
    Global,
    Scratch,
    Export,
    Image,
}

impl Format {
    const fn unit(self) -> Unit {
        match self {
            Self::Sop1 | Self::Sop2 | Self::Sopk | Self::Sopc => Unit::Salu,
            Self::Sopp => Unit::Control,
            Self::Smem => Unit::Smem,
            Self::Valu | Self::Vop3p | Self::Vopd | Self::Vintrp | Self::InterpF16 | Self::Vinterp => {
                Unit::Valu
            }
            Self::LdsDir => Unit::LdsDir,
            Self::Ds => Unit::Lds,
            Self::Mubuf | Self::Mtbuf | Self::Flat | Self::Global | Self::Scratch | Self::Image => Unit::Vmem,
            Self::Export => Unit::Export,
        }
    }
}

/// The part of the machine that executes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Salu,
    /// Branches, waits, messages and the like.
    Control,
    Smem,
    Valu,
    Lds,
    LdsDir,
    /// Buffers, images, and flat, global and scratch memory.
    Vmem,
    Export,
}

impl Unit {
    /// Whether it works on the lanes that `exec` enables.
    pub const fn is_vector(self) -> bool {
        !matches!(self, Self::Salu | Self::Control | Self::Smem)
    }
}

bitflags::bitflags! {
    /// Effects and constraints that the operands do not show.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct OpFlags: u32 {
        /// Sources 0 and 1 may be exchanged.
        const COMMUTES = 1 << 0;
        const READS_SCC = 1 << 1;
        const WRITES_SCC = 1 << 2;
        /// LDS accesses also read it where [`Target::lds_needs_m0`](crate::Target::lds_needs_m0).
        const READS_M0 = 1 << 3;
        /// A scalar instruction that reads `exec`. Every vector instruction does.
        const READS_EXEC = 1 << 4;
        const WRITES_EXEC = 1 << 5;
        /// A branch on `vcc`.
        const READS_VCC = 1 << 6;
        const TRANSCENDENTAL = 1 << 7;
        /// Reads memory. Not set for `Image`, whose modifiers decide.
        const LOADS = 1 << 8;
        /// Writes memory. Not set for `Image`, whose modifiers decide.
        const STORES = 1 << 9;
        /// The last source is the old value of the first result, in the same register.
        const TIED = 1 << 10;
        /// Works on two halves at once, which `op_sel` and `op_sel_hi` choose.
        const PACKED = 1 << 11;
        /// Takes a label.
        const BRANCH = 1 << 12;
        const SIDE_EFFECTS = 1 << 13;
        /// Waits for a memory counter.
        const WAIT = 1 << 14;
        /// A SOPP instruction that has no use for its immediate.
        const NO_IMM = 1 << 15;
        /// A VALU instruction without a VOP3 encoding.
        const SHORT_ONLY = 1 << 16;
        /// Source 1 is always a literal.
        const LITERAL_1 = 1 << 17;
        /// Source 2 is always a literal.
        const LITERAL_2 = 1 << 18;
        /// `clamp` saturates the integer result.
        const INT_CLAMP = 1 << 19;
        /// Reads or writes a lane other than its own.
        const CROSS_LANE = 1 << 20;
        /// `neg` says which integer sources are signed.
        const SIGN_SELECT = 1 << 21;
        /// Only a few bits of source 2 count, and true16 assembly names its low half.
        const TRUE16_SRC2 = 1 << 22;
    }
}

/// The 32-bit VALU encodings. Each has a range of its own among the VOP3 numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShortForm {
    Vop1,
    Vop2,
    Vopc,
}

impl ShortForm {
    /// The VOP3 number of this form's opcode 0.
    pub(crate) fn base(self, generation: Generation) -> u16 {
        match (self, generation) {
            (Self::Vopc, _) => 0,
            (Self::Vop2, _) => 0x100,
            (Self::Vop1, Generation::Gfx8 | Generation::Gfx9) => 0x140,
            (Self::Vop1, _) => 0x180,
        }
    }

    /// The form and its number there, for a VOP3 number.
    #[inline]
    pub(crate) fn of(number: u16, generation: Generation) -> Option<(Self, u16)> {
        let in_vop1 = number.wrapping_sub(Self::Vop1.base(generation));
        match number {
            ..0x100 => Some((Self::Vopc, number)),
            0x100..0x140 => Some((Self::Vop2, number - 0x100)),
            _ => (in_vop1 < 0x80).then_some((Self::Vop1, in_vop1)),
        }
    }
}
