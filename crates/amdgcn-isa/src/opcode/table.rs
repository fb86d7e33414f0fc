//! The [`Opcode`] enum, and the table that the rows are gathered into.

use super::{Access, CmpType, Cond, Format, MemOp, OpInfo};
use crate::{Features, Generation, Target};

/// The number of an instruction on a generation that lacks it.
pub(super) const MISSING: u16 = u16::MAX;

pub(super) fn number_on(numbers: &[u16; 7], target: Target) -> Option<u16> {
    Some(numbers[target.generation() as usize]).filter(|&number| number != MISSING)
}

/// The formats that gfx90a lacks.
pub(super) const fn is_graphics(format: Format) -> bool {
    matches!(format, Format::Export | Format::Vintrp | Format::InterpF16)
}

pub(super) struct Row {
    pub op: Opcode,
    pub info: OpInfo,
    pub name: &'static str,
    pub renamed: &'static [(Generation, &'static str)],
    pub numbers: [u16; 7],
    pub needs: Features,
    /// Whether the generation alone decides its number.
    pub is_unconditional: bool,
}

macro_rules! define_opcodes {
    ($($format:ident $signature:tt $flags:tt {
        $($op:ident $name:literal $numbers:tt $(if $needs:ident)? $(, $since:ident $new_name:literal)*;)*
    })*) => {
        /// What an instruction does. Most variants are GFX9's mnemonic in camel case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode {
            $($(#[doc = concat!("`", $name, "`" $(, ", later `", $new_name, "`")*)] $op,)*)*
            /// `v_cmp_*`: writes a lane mask.
            VCmp(Cond, CmpType),
            /// `v_cmpx_*`: writes `exec`, and before GFX10 also a lane mask.
            VCmpx(Cond, CmpType),
            /// `s_cmp_*`: writes SCC.
            SCmp(Cond, CmpType),
            /// `s_cmpk_*`: compares with the 16-bit immediate.
            SCmpk(Cond, CmpType),
            SLoad(Access),
            SBufferLoad(Access),
            Buffer(MemOp),
            /// `tbuffer_*`: the format is in the instruction instead of the descriptor.
            TBuffer(MemOp),
            Flat(MemOp),
            Global(MemOp),
            Scratch(MemOp),
            /// An LDS access with one address.
            Ds(MemOp),
        }

        enum RowIndex { $($($op,)*)* }

        pub(super) static ROWS: [Row; [$($(RowIndex::$op,)*)*].len()] = [$($(Row {
            op: Opcode::$op,
            info: op_info!($format $signature $flags),
            name: $name,
            renamed: &[$((Generation::$since, $new_name)),*],
            numbers: numbers!($numbers),
            needs: Features::empty()$(.union(Features::$needs))?,
            is_unconditional: Features::empty()$(.union(Features::$needs))?.is_empty()
                && !is_graphics(Format::$format)
                && !matches!(Opcode::$op, Opcode::VDual | Opcode::VMulLegacyF32 | Opcode::DsOrderedCount),
        },)*)*];

        impl Opcode {
            /// The row of an opcode that is no family's. Every arm is a constant, so this is one load.
            #[inline]
            pub(super) fn row(self) -> Option<&'static Row> {
                ROWS.get(match self {
                    $($(Self::$op => RowIndex::$op as usize,)*)*
                    _ => ROWS.len(),
                })
            }
        }
    };
}

scalar_rows! {}
