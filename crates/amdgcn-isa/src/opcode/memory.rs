//! The memory families: the same loads, stores and atomics in each kind of memory.

use super::memory_rows::{LDS_ROWS, VECTOR_ROWS};
use super::table::number_on;
use super::{Access, Atomic, MemOp, OpInfo, Opcode};
use crate::Generation::{Gfx7, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::{Features, Target};

/// Access, number, and suffix before and from GFX11. Those from `B96` on came with GFX12.
const SCALAR_ROWS: [(Access, u16, &str, &str); 10] = [
    (Access::B32, 0, "dword", "b32"),
    (Access::B64, 1, "dwordx2", "b64"),
    (Access::B128, 2, "dwordx4", "b128"),
    (Access::B256, 3, "dwordx8", "b256"),
    (Access::B512, 4, "dwordx16", "b512"),
    (Access::B96, 5, "dwordx3", "b96"),
    (Access::I8, 8, "i8", "i8"),
    (Access::U8, 9, "u8", "u8"),
    (Access::I16, 10, "i16", "i16"),
    (Access::U16, 11, "u16", "u16"),
];

fn scalar_row(access: Access) -> Option<&'static (Access, u16, &'static str, &'static str)> {
    SCALAR_ROWS.iter().find(|row| row.0 == access)
}

pub(super) fn all() -> impl Iterator<Item = Opcode> {
    use Opcode::*;
    let scalar = SCALAR_ROWS.iter().flat_map(|row| [SLoad(row.0), SBufferLoad(row.0)]);
    let vector =
        VECTOR_ROWS.ops().flat_map(|op| [Buffer, TBuffer, Flat, Global, Scratch].map(|family| family(op)));
    scalar.chain(vector).chain(LDS_ROWS.ops().map(Ds))
}

pub(super) fn info(op: Opcode) -> &'static OpInfo {
    macro_rules! by_direction {
        ($format:ident, $op:expr) => {
            match $op {
                MemOp::Load(_) => &const { op_info!($format (=) [LOADS]) },
                MemOp::Store(_) => &const { op_info!($format (=) [STORES]) },
                _ => &const { op_info!($format (=) [LOADS STORES]) },
            }
        };
    }
    match op {
        Opcode::Buffer(op) => by_direction!(Mubuf, op),
        Opcode::TBuffer(op) => by_direction!(Mtbuf, op),
        Opcode::Flat(op) => by_direction!(Flat, op),
        Opcode::Global(op) => by_direction!(Global, op),
        Opcode::Scratch(op) => by_direction!(Scratch, op),
        Opcode::Ds(op) => by_direction!(Ds, op),
        _ => &const { op_info!(Smem (=) [LOADS]) },
    }
}

pub(super) fn number(op: Opcode, target: Target) -> Option<u16> {
    let generation = target.generation();
    match op {
        Opcode::SLoad(access) => {
            scalar_row(access).map(|row| row.1).filter(|&n| n < 5 || generation >= Gfx12)
        }
        Opcode::SBufferLoad(access) => {
            Some(number(Opcode::SLoad(access), target)? + if generation >= Gfx12 { 16 } else { 8 })
        }
        Opcode::Buffer(MemOp::Atomic64(Atomic::OrderedAdd))
        | Opcode::Flat(MemOp::Atomic64(Atomic::OrderedAdd)) => None,
        Opcode::Buffer(op) => vector_number(op, target),
        // The formats count from 0 in the order of GFX11, which has all sixteen in a row.
        Opcode::TBuffer(op) if op.is_format() => {
            vector_number(op, target)?;
            Some(VECTOR_ROWS.get(op)?.numbers[Gfx11 as usize]).filter(|&number| number < 16)
        }
        Opcode::Flat(op) | Opcode::Global(op) | Opcode::Scratch(op) if op.is_format() => None,
        Opcode::Flat(MemOp::Atomic(Atomic::FAdd)) if generation < Gfx11 => None,
        Opcode::Flat(MemOp::Atomic(Atomic::SubClamp | Atomic::PackedAddF16)) if generation < Gfx12 => None,
        Opcode::Flat(op) if generation >= Gfx7 => vector_number(op, target),
        Opcode::Global(op) if generation >= Gfx9 => vector_number(op, target),
        Opcode::Scratch(op) if generation >= Gfx9 && op.atomic().is_none() => vector_number(op, target),
        Opcode::Ds(MemOp::Atomic64(Atomic::FAdd)) if !target.has_feature(Features::GFX90A) => None,
        Opcode::Ds(op) => number_on(&LDS_ROWS.get(op)?.numbers, target),
        _ => None,
    }
}

fn vector_number(op: MemOp, target: Target) -> Option<u16> {
    let needs = match op {
        MemOp::Atomic(Atomic::FAdd | Atomic::PackedAddF16) => Features::ATOMIC_FADD,
        MemOp::Atomic64(Atomic::FAdd | Atomic::FMin | Atomic::FMax) if target.generation() == Gfx9 => {
            Features::GFX90A
        }
        MemOp::Atomic(Atomic::SubClamp) => Features::GFX10_3,
        _ => Features::empty(),
    };
    number_on(&VECTOR_ROWS.get(op)?.numbers, target).filter(|_| target.has_feature(needs))
}

impl Opcode {
    /// The number of an LDS atomic's form that returns the old value. A swap has no other form.
    pub(crate) fn returning_number(self, target: Target) -> Option<u16> {
        let Self::Ds(op) = self else { return None };
        let number = self.number(target)?;
        match (op.atomic()?, target.generation()) {
            (Atomic::Swap, _) => Some(number),
            (Atomic::SubClamp | Atomic::SubCond | Atomic::PackedAddF16, _) => Some(number + 0x10),
            (Atomic::FAdd, Gfx10) => Some(0x55),
            (Atomic::FAdd, Gfx11 | Gfx12) => Some(0x79),
            _ => Some(number + 0x20),
        }
    }

    /// Appends the mnemonic of an LDS atomic that returns the old value.
    pub(crate) fn print_returning(self, target: Target, out: &mut String) {
        print(self, true, target, out);
    }
}

/// Appends the mnemonic, if `op` is of a memory family.
pub(super) fn print(op: Opcode, returns: bool, target: Target, out: &mut String) {
    let generation = target.generation();
    let (prefix, rows, mem_op) = match op {
        Opcode::SLoad(access) | Opcode::SBufferLoad(access) => {
            out.push_str(if matches!(op, Opcode::SLoad(_)) { "s_load_" } else { "s_buffer_load_" });
            let suffix = scalar_row(access).map(|row| if generation >= Gfx11 { row.3 } else { row.2 });
            return out.push_str(suffix.unwrap_or("invalid"));
        }
        Opcode::Buffer(op) => ("buffer_", &VECTOR_ROWS, op),
        Opcode::TBuffer(op) => ("tbuffer_", &VECTOR_ROWS, op),
        Opcode::Flat(op) => ("flat_", &VECTOR_ROWS, op),
        Opcode::Global(op) => ("global_", &VECTOR_ROWS, op),
        Opcode::Scratch(op) => ("scratch_", &VECTOR_ROWS, op),
        Opcode::Ds(op) => ("ds_", &LDS_ROWS, op),
        _ => return,
    };
    // gfx90a has the names that GFX11 would give to its atomics on doubles.
    let is_double = matches!(mem_op, MemOp::Atomic64(Atomic::FMin | Atomic::FMax));
    let names =
        if is_double && generation == Gfx9 && !matches!(op, Opcode::Ds(_)) { Gfx11 } else { generation };
    let name = rows.get(mem_op).map_or("invalid", |row| row.name(names));
    out.push_str(prefix);
    match name.rsplit_once('_').filter(|_| returns && mem_op.atomic() != Some(Atomic::Swap)) {
        Some((operation, ty)) => out.extend([operation, "_rtn_", ty]),
        None => out.push_str(name),
    }
}
