//! The physical instruction that the compiler builds, the encoder and printer take, and the decoder returns.

use smallvec::SmallVec;

use crate::{
    BufferSrc, FlatSrc, Format, ImageSrc, Mods, OpFlags, Opcode, Operand, OperandType, RegRange, SrcIndex,
    Unit, ValuMods,
};

/// One machine instruction.
///
/// ALU operands are in the order of [`OpInfo::defs`](crate::OpInfo::defs) and
/// [`srcs`](crate::OpInfo::srcs), which is that of the assembly. Lane masks and tied sources are
/// operands; SCC, `exec` and `m0` are implied by [`OpFlags`]. Further operands after those are
/// registers that the instruction touches without naming them, such as the old value under DPP or
/// the array of a `v_movrels`: they order waits and hazards, and are neither encoded nor printed.
///
/// | opcode | `defs` | `srcs` | `mods` |
/// |---|---|---|---|
/// | branch | | label | |
/// | other SOPP, SOPK | as listed | as listed | `Imm` |
/// | `SLoad`, `SBufferLoad` | data | base, offset SGPR or `Off` | `Smem` |
/// | `Buffer`, `TBuffer` | data or none | [`BufferSrc`] | `Buffer` |
/// | `Flat`, `Global`, `Scratch` | data or none | [`FlatSrc`] | `Flat` |
/// | `Ds` and the other LDS opcodes | data or none | address, then each data operand | `Ds` |
/// | `Exp` | | four VGPRs or `Off`; only two when compressed | `Export` |
/// | `VDual` | X's, Y's | X's, then Y's | `Dual` |
/// | `Image` | see [`crate::image`] | [`ImageSrc`] | `Image` |
///
/// An atomic returns the old value exactly when it has a def; for a buffer that def must start at
/// the data. The data of a compare-and-swap is the new value, then the value to compare with, on
/// every chip: one tuple, but two operands for LDS. A load that keeps part of its destination
/// (d16, TFE) may name it as its data. Trailing `Off` sources may be left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Opcode,
    pub defs: Defs,
    pub srcs: Srcs,
    pub mods: Mods,
}

pub type Defs = SmallVec<[RegRange; 4]>;
pub type Srcs = SmallVec<[Operand; 4]>;

impl Inst {
    pub fn new(op: Opcode, defs: &[RegRange], srcs: &[Operand]) -> Self {
        Self { op, defs: Defs::from_slice(defs), srcs: Srcs::from_slice(srcs), mods: Mods::None }
    }

    /// An instruction with nothing but a 16-bit immediate, such as `s_nop` or `s_waitcnt`.
    pub fn with_imm(op: Opcode, imm: u16) -> Self {
        Self { op, defs: Defs::new(), srcs: Srcs::new(), mods: Mods::Imm(imm) }
    }

    #[must_use]
    pub fn with_mods(self, mods: Mods) -> Self {
        Self { mods, ..self }
    }

    /// One source; `Off` past the end.
    #[inline]
    pub fn src(&self, src: impl SrcIndex) -> Operand {
        self.srcs.get(src.index()).copied().unwrap_or(Operand::Off)
    }

    /// The address slots of an image instruction.
    pub fn image_address(&self) -> &[Operand] {
        self.srcs.get(ImageSrc::Address.index()..).unwrap_or_default()
    }

    /// The position of the data among the sources of a vector memory instruction.
    pub fn data_src(&self) -> Option<usize> {
        match self.op.info().format {
            Format::Mubuf | Format::Mtbuf => Some(BufferSrc::Data.index()),
            Format::Flat | Format::Global | Format::Scratch => Some(FlatSrc::Data.index()),
            Format::Image => Some(ImageSrc::Data.index()),
            _ => None,
        }
    }

    /// The registers among the sources.
    #[inline]
    pub fn src_regs(&self) -> impl Iterator<Item = RegRange> + Clone + '_ {
        self.srcs.iter().filter_map(|src| src.reg())
    }

    #[inline]
    pub fn unit(&self) -> Unit {
        self.op.info().unit()
    }

    /// The 16-bit immediate of a SOPP or SOPK instruction; zero if there is none.
    pub fn imm(&self) -> u16 {
        if let Mods::Imm(imm) | Mods::SoftWait(imm) = self.mods { imm } else { 0 }
    }

    /// Whether it accesses the global data share, whose bounds it reads from `m0`.
    pub fn uses_gds(&self) -> bool {
        matches!(self.mods, Mods::Ds(mods) if mods.gds)
    }

    /// The VALU modifiers, with the opcode's defaults if there are none.
    #[inline]
    pub fn valu_mods(&self) -> ValuMods {
        match self.mods {
            Mods::Valu(valu) | Mods::Dpp(valu, _) | Mods::Sdwa(valu, _) => valu,
            Mods::Interp(valu, _) | Mods::Vinterp { valu, .. } => valu,
            _ if self.op.info().has(OpFlags::PACKED) => ValuMods::PACKED,
            _ => ValuMods::NONE,
        }
    }

    /// The type of an ALU source, with [`OperandType::Mix`] resolved.
    pub fn src_type(&self, index: usize) -> Option<OperandType> {
        self.op.info().srcs.get(index).map(|&ty| match ty {
            OperandType::Mix if self.valu_mods().op_sel_hi >> index & 1 == 1 => OperandType::F16,
            OperandType::Mix => OperandType::F32,
            _ => ty,
        })
    }

    /// Joins two VALU instructions for dual issue. The encoder checks that they may be joined.
    pub fn dual(x: &Self, y: &Self) -> Self {
        let named_srcs = |inst: &Self| (0..inst.op.info().srcs.len()).map(|i| inst.src(i)).collect::<Srcs>();
        Self {
            op: Opcode::VDual,
            defs: x.defs.iter().take(1).chain(y.defs.first()).copied().collect(),
            srcs: named_srcs(x).into_iter().chain(named_srcs(y)).collect(),
            mods: Mods::Dual { x: x.op, y: y.op },
        }
    }

    /// The halves of a `VDual`. Both read their sources before either writes.
    pub fn split_dual(&self) -> Option<[Self; 2]> {
        let Mods::Dual { x, y } = self.mods else { return None };
        let (x_srcs, y_srcs) = self.srcs.split_at_checked(x.info().srcs.len())?;
        Some([Self::new(x, self.defs.get(..1)?, x_srcs), Self::new(y, self.defs.get(1..2)?, y_srcs)])
    }
}
