//! The rules for 32-bit integer instructions.

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_isa::Opcode::*;

use super::alu::Alu;
use super::matcher::Matcher;
use crate::modifiers::{Output, Src};

/// `outer(inner(x, y), z)` on the vector unit.
pub fn three_operands(alu: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    nests(alu, m).filter(|_| !alu.is_scalar()).find_map(|(outer, inner, srcs)| {
        let op = match (outer, inner) {
            (Add, Add) => VAdd3U32,
            (Add, Shl) => VLshlAddU32,
            (Add, Xor) => VXadU32,
            (Add, UMul24) => VMadU32U24,
            (Add, SMul24) => VMadI32I24,
            (Shl, Add) => VAddLshlU32,
            (Or, Or) => VOr3B32,
            (Or, Shl) => VLshlOrB32,
            (Or, And) => VAndOrB32,
            (Xor, Xor) => VXor3B32,
            (SMin, SMin) => VMin3I32,
            (SMax, SMax) => VMax3I32,
            (UMin, UMin) => VMin3U32,
            (UMax, UMax) => VMax3U32,
            (SMin, SMax) => VMaxminI32,
            (SMax, SMin) => VMinmaxI32,
            (UMin, UMax) => VMaxminU32,
            (UMax, UMin) => VMinmaxU32,
            _ => return None,
        };
        m.build(op, &srcs)
    })
}

/// `outer(inner(x, y), z)` on the scalar unit.
pub fn scalar_pair(alu: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    const ONES: Option<u32> = Some(u32::MAX);
    nests(alu, m).filter(|_| alu.is_scalar()).find_map(|(outer, inner, [x, y, z])| {
        match (outer, inner, constant(y), constant(z)) {
            (Add, Shl, Some(shift @ 1..=4), _) => {
                m.build([SLshl1AddU32, SLshl2AddU32, SLshl3AddU32, SLshl4AddU32][shift as usize - 1], &[x, z])
            }
            (And, Xor, ONES, _) => m.build(SAndn2B32, &[z, x]),
            (Or, Xor, ONES, _) => m.build(SOrn2B32, &[z, x]),
            (Xor, And, _, ONES) => m.build(SNandB32, &[x, y]),
            (Xor, Or, _, ONES) => m.build(SNorB32, &[x, y]),
            (Xor, Xor, _, ONES) => m.build(SXnorB32, &[x, y]),
            _ => None,
        }
    })
}

/// `!x & z` on the vector unit.
pub fn and_not(alu: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    let is_and_not =
        |&(outer, inner, [_, y, _]): &Nest| (outer, inner, constant(y)) == (And, Xor, Some(u32::MAX));
    let (.., [x, _, z]) = nests(alu, m).filter(|_| !alu.is_scalar()).find(is_and_not)?;
    m.build(VBfiB32, &[x, Src::constant(0), z])
}

/// `a ^ ((a ^ b) & mask)` on the vector unit takes the masked bits from `b`.
pub fn bit_select(alu: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    let selects = nests(alu, m).filter(|&(outer, inner, _)| (outer, inner) == (Xor, And) && !alu.is_scalar());
    selects.flat_map(|(.., [x, y, a])| [(x, y, a), (y, x, a)]).find_map(|(difference, mask, a)| {
        let (Xor, [x, y]) = operation(&m.sole_def(difference)?)? else { return None };
        let (_, b) = [(x, y), (y, x)].into_iter().find(|&(same, _)| same == a)?;
        m.build(VBfiB32, &[mask, b, a])
    })
}

/// A shift and a mask, or two shifts, extract a field.
pub fn bit_field(alu: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    nests(alu, m).find_map(|(outer, inner, [x, y, z])| {
        let (first, count) = match (outer, inner, constant(y)?, constant(z)?) {
            (And, LShr, shift @ 1..32, mask @ 1..0x8000_0000) if (mask + 1).is_power_of_two() => {
                (shift, mask.count_ones())
            }
            (LShr | AShr, Shl, up @ 1..32, down @ 1..32) if up <= down => (down - up, 32 - down),
            _ => return None,
        };
        let [scalar, vector] = if outer == AShr { [SBfeI32, VBfeI32] } else { [SBfeU32, VBfeU32] };
        match alu.is_scalar() {
            true => m.build(scalar, &[x, Src::constant(count << 16 | first)]),
            false => m.build(vector, &[x, Src::constant(first), Src::constant(count)]),
        }
    })
}

/// A minimum and a maximum with constants are a median.
pub fn bounds(alu: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    nests(alu, m).filter(|_| !alu.is_scalar()).find_map(|(outer, inner, srcs @ [_, y, z])| {
        match (outer, inner, constant(y)?, constant(z)?) {
            (SMin, SMax, low, high) | (SMax, SMin, high, low) if low as i32 <= high as i32 => {
                m.build(VMed3I32, &srcs)
            }
            (UMin, UMax, low, high) | (UMax, UMin, high, low) if low <= high => m.build(VMed3U32, &srcs),
            _ => None,
        }
    })
}

/// `outer`, `inner` and `[x, y, z]` of `outer(inner(x, y), z)`.
type Nest = (BinaryOp, BinaryOp, [Src; 3]);

/// The ways to read an instruction as an operation on the result of another.
fn nests(alu: &Alu, m: &Matcher<'_>) -> impl Iterator<Item = Nest> {
    let orders = operation(alu)
        .into_iter()
        .flat_map(|(op, [a, b])| [(op, a, b), (op, b, a)].into_iter().take(1 + usize::from(op.commutes())));
    orders.filter_map(|(outer, nested, z)| {
        let (inner, [x, y]) = operation(&m.sole_def(nested)?)?;
        Some((outer, inner, [x, y, z]))
    })
}

/// What an instruction of either unit does, with a constant last if the operands commute.
fn operation(alu: &Alu) -> Option<(BinaryOp, [Src; 2])> {
    let (&[a, b], Output::PLAIN) = (&alu.srcs[..], alu.output) else { return None };
    let (op, srcs) = match alu.op {
        SAddI32 | VAddU32 | VAddCoU32 => (Add, [a, b]),
        VMulU32U24 => (UMul24, [a, b]),
        VMulI32I24 => (SMul24, [a, b]),
        SAndB32 | VAndB32 => (And, [a, b]),
        SOrB32 | VOrB32 => (Or, [a, b]),
        SXorB32 | VXorB32 => (Xor, [a, b]),
        SMinI32 | VMinI32 => (SMin, [a, b]),
        SMaxI32 | VMaxI32 => (SMax, [a, b]),
        SMinU32 | VMinU32 => (UMin, [a, b]),
        SMaxU32 | VMaxU32 => (UMax, [a, b]),
        SLshlB32 | VLshlB32 => (Shl, [a, b]),
        SLshrB32 | VLshrB32 => (LShr, [a, b]),
        SAshrI32 | VAshrI32 => (AShr, [a, b]),
        VLshlrevB32 => (Shl, [b, a]),
        VLshrrevB32 => (LShr, [b, a]),
        VAshrrevI32 => (AShr, [b, a]),
        _ => return None,
    };
    Some((op, if op.commutes() && constant(a).is_some() { [b, a] } else { srcs }))
}

fn constant(src: Src) -> Option<u32> {
    src.as_const().map(|bits| bits as u32)
}
