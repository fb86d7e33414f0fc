//! Integer arithmetic, logic and moves.

use amdgcn_isa::Opcode::{self, *};

use super::args::{Args, Eval};
use crate::math::{leading_sign_bits, low_bits, permute_bytes, sign_extend, whole_quads};
use crate::wave::bits::Bits;

pub fn value(op: Opcode) -> Option<Eval> {
    moves(op)
        .or_else(|| logic(op))
        .or_else(|| shifts(op))
        .or_else(|| arithmetic(op))
        .or_else(|| ordering(op).or_else(|| counts(op)).or_else(|| sums_of_parts(op)))
}

pub fn flag(op: Opcode) -> Option<Eval> {
    Some(match op {
        SAddU32 | SAddcU32 | VAddCoU32 | VAddcCoU32 => &|x| (x.a + x.b + x.c) >> 32,
        SSubU32 | SSubbU32 | VSubCoU32 | VSubbCoU32 => &|x| (x.a - x.b - x.c) >> 32,
        VSubrevCoU32 | VSubbrevCoU32 => &|x| (x.b - x.a - x.c) >> 32,
        SAddI32 | SAddkI32 => &|x| (!(x.a ^ x.b) & (x.a ^ (x.a + x.b))) >> 31,
        SSubI32 => &|x| ((x.a ^ x.b) & (x.a ^ (x.a - x.b))) >> 31,
        SLshl1AddU32 | SLshl2AddU32 | SLshl3AddU32 | SLshl4AddU32 => &|x| (scaled_sum(x) >> 32).any(),
        SMinI32 => &|x| x.opaque(x.signed()[0] < x.signed()[1]),
        SMaxI32 => &|x| x.opaque(x.signed()[0] > x.signed()[1]),
        SMinU32 => &|x| x.opaque(x.a.value < x.b.value),
        SMaxU32 => &|x| x.opaque(x.a.value > x.b.value),
        VMadU64U32 => &|x| x.opaque((multiply_add(x.unsigned()) >> 64) as u64),
        VMadI64I32 => &|x| x.opaque((signed_multiply_add(x, 32) >> 64) as u64),
        _ => return None,
    })
}

fn moves(op: Opcode) -> Option<Eval> {
    Some(match op {
        SMovB32 | SMovB64 | SMovkI32 | VMovB32 | VMovB16 | VCvtU32U16 => &|x| x.a,
        SSextI32I8 => &|x| x.a.sign_extend(8),
        SSextI32I16 | VCvtI32I16 => &|x| x.a.sign_extend(16),
        SCselectB32 | SCselectB64 | SCmovB32 | SCmovB64 => &|x| x.c.select(x.a, x.b),
        VCndmaskB32 | VCndmaskB16 | SCmovkI32 => &|x| x.c.select(x.b, x.a),
        SPackLlB32B16 => &|x| pair(x.a, x.b),
        SPackLhB32B16 => &|x| pair(x.a, x.b >> 16),
        SPackHlB32B16 => &|x| pair(x.a >> 16, x.b),
        SPackHhB32B16 => &|x| pair(x.a >> 16, x.b >> 16),
        VCvtPkU16U32 => &|x| pair_of(x, |value| value.min(0xffff)),
        VCvtPkI16I32 => &|x| pair_of(x, |value| (value as i32).clamp(-0x8000, 0x7fff) as u32),
        VSatPkU8I16 => &|x| {
            let byte =
                |half: Bits| Bits::new((half.value as i16).clamp(0, 255) as u64, half.is_known()).low(8);
            byte(x.a.low(16)) | byte(x.a >> 16) << 8
        },
        VPermB32 => &|x| {
            let permute =
                |high: u64, low: u64| u64::from(permute_bytes(high as u32, low as u32, x.c.dword()));
            // The selector for all ones gives a known byte, not an unknown one.
            let unknown = permute(x.a.unknown, x.b.unknown) & !permute(0, 0);
            Bits { value: permute(x.a.value, x.b.value), unknown }.known_if(x.c.is_known())
        },
        SBrevB32 | SBrevB64 | VBfrevB32 => &|x| x.a.rearrange(|bits| bits.reverse_bits() >> (64 - x.width)),
        SBitreplicateB64B32 => {
            &|x| x.a.rearrange(|bits| (0..32).map(|i| ((bits >> i & 1) * 3) << (2 * i)).sum())
        }
        _ => return None,
    })
}

fn logic(op: Opcode) -> Option<Eval> {
    Some(match op {
        SAndB32 | SAndB64 | VAndB32 | VAndB16 | SAndSaveexecB32 | SAndSaveexecB64 => &|x| x.a & x.b,
        SOrB32 | SOrB64 | VOrB32 | VOrB16 | VOr3B32 | SOrSaveexecB32 | SOrSaveexecB64 => &|x| x.a | x.b | x.c,
        SXorB32 | SXorB64 | VXorB32 | VXorB16 | VXor3B32 | SXorSaveexecB32 | SXorSaveexecB64 => {
            &|x| x.a ^ x.b ^ x.c
        }
        SNandB32 | SNandB64 => &|x| !(x.a & x.b),
        SNorB32 | SNorB64 => &|x| !(x.a | x.b),
        SXnorB32 | SXnorB64 | VXnorB32 => &|x| !(x.a ^ x.b),
        SAndn2B32 | SAndn2B64 | SAndn2SaveexecB32 | SAndn2SaveexecB64 => &|x| x.a & !x.b,
        SAndn2WrexecB32 | SAndn2WrexecB64 => &|x| x.a & !x.b,
        SAndn1SaveexecB32 | SAndn1SaveexecB64 | SAndn1WrexecB32 | SAndn1WrexecB64 => &|x| !x.a & x.b,
        SOrn2B32 | SOrn2B64 | SOrn2SaveexecB32 | SOrn2SaveexecB64 => &|x| x.a | !x.b,
        SOrn1SaveexecB32 | SOrn1SaveexecB64 => &|x| !x.a | x.b,
        SNotB32 | SNotB64 | VNotB32 | VNotB16 => &|x| !x.a,
        VAndOrB32 => &|x| x.a & x.b | x.c,
        VBfiB32 => &|x| x.a & x.b | !x.a & x.c,
        SWqmB32 | SWqmB64 => &|x| quads(x.a),
        SQuadmaskB32 | SQuadmaskB64 => {
            &|x| quads(x.a).rearrange(|bits| (0..16).map(|i| (bits >> (4 * i) & 1) << i).sum())
        }
        _ => return None,
    })
}

fn shifts(op: Opcode) -> Option<Eval> {
    Some(match op {
        SLshlB32 | SLshlB64 | VLshlB32 | VLshlB64 => &|x| shifted(x.b, x.width, |by| x.a << by),
        SLshrB32 | SLshrB64 | VLshrB32 | VLshrB64 => &|x| shifted_right(x.a, x.b, x.width),
        SAshrI32 | SAshrI64 | VAshrI32 | VAshrI64 => {
            &|x| shifted(x.b, x.width, |by| x.a.sign_extend(x.width).shift_arithmetic(by))
        }
        VLshlrevB16 | VLshlrevB32 | VLshlrevB64 | VPkLshlrevB16 => &|x| shifted(x.a, x.width, |by| x.b << by),
        VLshrrevB16 | VLshrrevB32 | VLshrrevB64 | VPkLshrrevB16 => &|x| shifted_right(x.b, x.a, x.width),
        VAshrrevI16 | VAshrrevI32 | VAshrrevI64 | VPkAshrrevI16 => {
            &|x| shifted(x.a, x.width, |by| x.b.sign_extend(x.width).shift_arithmetic(by))
        }
        VLshlOrB32 => &|x| shifted(x.b, 32, |by| x.a << by) | x.c,
        VLshlAddU32 => &|x| shifted(x.b, 32, |by| x.a << by) + x.c,
        VAddLshlU32 => &|x| shifted(x.c, 32, |by| (x.a + x.b) << by),
        VAlignbitB32 => &|x| shifted(x.c, 32, |by| (x.a << 32 | x.b) >> by),
        VAlignbyteB32 => &|x| shifted(x.c, 4, |by| (x.a << 32 | x.b) >> (8 * by)),
        SBfmB32 | SBfmB64 | VBfmB32 => {
            &|x| shifted(x.a, x.width, |width| shifted(x.b, x.width, |by| Bits::known(low_bits(width) << by)))
        }
        VBfeU32 => &|x| shifted(x.c, 32, |width| shifted(x.b, 32, |first| x.a.field(first, width))),
        VBfeI32 => &|x| shifted(x.c, 32, |width| signed_field(x, width)),
        SBfeU32 | SBfeU64 => {
            &|x| shifted(x.b >> 16, 128, |width| shifted(x.b, x.width, |first| x.a.field(first, width)))
        }
        SBfeI32 | SBfeI64 => &|x| shifted(x.b >> 16, 128, |width| signed_field(x, width.min(64))),
        SBitset0B32 | SBitset0B64 => &|x| shifted(x.a, x.width, |bit| x.b & !Bits::known(1 << bit)),
        SBitset1B32 | SBitset1B64 => &|x| shifted(x.a, x.width, |bit| x.b | Bits::known(1 << bit)),
        _ => return None,
    })
}

fn arithmetic(op: Opcode) -> Option<Eval> {
    Some(match op {
        SAddU32 | SAddI32 | SAddcU32 | SAddkI32 | SAddU64 | VAdd3U32 => &|x| x.a + x.b + x.c,
        SSubU32 | SSubI32 | SSubbU32 | SSubU64 => &|x| x.a - x.b - x.c,
        VAddU32 | VAddCoU32 | VAddcCoU32 | VAddU16 | VPkAddU16 => {
            &|x| x.unsigned_result(x.a + x.b + x.c, || x.unsigned().into_iter().sum())
        }
        VSubU32 | VSubCoU32 | VSubbCoU32 | VSubU16 | VPkSubU16 => &|x| unsigned_difference(x, x.a, x.b),
        VSubrevU32 | VSubrevCoU32 | VSubbrevCoU32 | VSubrevU16 => &|x| unsigned_difference(x, x.b, x.a),
        VAddI32 | VAddI16 | VPkAddI16 => &|x| x.signed_result(x.a + x.b, || x.signed().into_iter().sum()),
        VSubI32 | VSubI16 | VPkSubI16 => &|x| x.signed_result(x.a - x.b, || difference(x.signed())),
        SLshl1AddU32 | SLshl2AddU32 | SLshl3AddU32 | SLshl4AddU32 => &scaled_sum,
        VXadU32 => &|x| (x.a ^ x.b) + x.c,
        SAbsI32 => &|x| x.opaque((x.a.dword() as i32).unsigned_abs()),
        SAbsdiffI32 => &|x| x.opaque(((x.a - x.b).dword() as i32).unsigned_abs()),
        SMulI32 | SMulkI32 | SMulU64 | VMulLoU32 | VMulLoU16 | VPkMulLoU16 => &|x| x.a * x.b,
        SMulHiU32 | VMulHiU32 => &|x| (x.a * x.b) >> 32,
        SMulHiI32 | VMulHiI32 => &|x| (x.a.sign_extend(32) * x.b.sign_extend(32)) >> 32,
        VMulHiU32U24 => &|x| (x.a.low(24) * x.b.low(24)) >> 32,
        VMulHiI32I24 => &|x| (x.a.sign_extend(24) * x.b.sign_extend(24)) >> 32,
        VMulU32U24 | VMadU32U24 => &|x| {
            let exact = x.a.low(24) * x.b.low(24) + x.c;
            x.unsigned_result(exact, || exact.value.into())
        },
        VMadU16 | VMadLegacyU16 | VPkMadU16 | VMadU32U16 | VMadU64U32 => {
            &|x| x.unsigned_result(x.a * x.b + x.c, || multiply_add(x.unsigned()))
        }
        VMadI16 | VMadLegacyI16 | VPkMadI16 | VMadI32I16 => &|x| signed_mad(x, 16),
        VMulI32I24 | VMadI32I24 => &|x| signed_mad(x, 24),
        VMadI64I32 => &|x| signed_mad(x, 32),
        _ => return None,
    })
}

fn ordering(op: Opcode) -> Option<Eval> {
    Some(match op {
        SMinI32 | VMinI32 | VMinI16 | VPkMinI16 => &|x| x.picked(true, |[a, b, _]| a.min(b)),
        SMinU32 | VMinU32 | VMinU16 | VPkMinU16 => &|x| x.picked(false, |[a, b, _]| a.min(b)),
        SMaxI32 | VMaxI32 | VMaxI16 | VPkMaxI16 => &|x| x.picked(true, |[a, b, _]| a.max(b)),
        SMaxU32 | VMaxU32 | VMaxU16 | VPkMaxU16 => &|x| x.picked(false, |[a, b, _]| a.max(b)),
        VMin3I32 | VMin3I16 => &|x| x.picked(true, |[a, b, c]| a.min(b).min(c)),
        VMin3U32 | VMin3U16 => &|x| x.picked(false, |[a, b, c]| a.min(b).min(c)),
        VMax3I32 | VMax3I16 => &|x| x.picked(true, |[a, b, c]| a.max(b).max(c)),
        VMax3U32 | VMax3U16 => &|x| x.picked(false, |[a, b, c]| a.max(b).max(c)),
        VMed3I32 | VMed3I16 => &|x| x.picked(true, median),
        VMed3U32 | VMed3U16 => &|x| x.picked(false, median),
        VMaxminI32 => &|x| x.picked(true, |[a, b, c]| a.max(b).min(c)),
        VMaxminU32 => &|x| x.picked(false, |[a, b, c]| a.max(b).min(c)),
        VMinmaxI32 => &|x| x.picked(true, |[a, b, c]| a.min(b).max(c)),
        VMinmaxU32 => &|x| x.picked(false, |[a, b, c]| a.min(b).max(c)),
        _ => return None,
    })
}

fn counts(op: Opcode) -> Option<Eval> {
    Some(match op {
        SBcnt1I32B32 | SBcnt1I32B64 | VBcntU32B32 => &|x| population(x.a) + x.b,
        SBcnt0I32B32 => &|x| population((!x.a).low(32)),
        SBcnt0I32B64 => &|x| population(!x.a),
        VMbcntLoU32B32 => &|x| population(x.a.low(x.lane)) + x.b,
        VMbcntHiU32B32 => &|x| population(x.a.low(x.lane.saturating_sub(32))) + x.b,
        SFf1I32B32 | SFf1I32B64 | VFfblB32 => &|x| first_one(x.a),
        SFf0I32B32 => &|x| first_one((!x.a).low(32)),
        SFf0I32B64 => &|x| first_one(!x.a),
        SFlbitI32B32 | VFfbhU32 => &|x| first_one((x.a << 32).rearrange(u64::reverse_bits)),
        SFlbitI32B64 => &|x| first_one(x.a.rearrange(u64::reverse_bits)),
        SFlbitI32 | VFfbhI32 => &|x| x.opaque(leading_sign_bits(x.a.dword())),
        SFlbitI32I64 => &|x| first_one((x.a ^ x.a.shift_arithmetic(63)).rearrange(u64::reverse_bits)),
        _ => return None,
    })
}

/// Sums of absolute differences, averages and dot products.
fn sums_of_parts(op: Opcode) -> Option<Eval> {
    Some(match op {
        VSadU8 => &|x| accumulate(x, 8, |a, b| (a - b).abs()),
        VSadHiU8 => &|x| accumulate(x, 8, |a, b| (a - b).abs() << 16),
        VSadU16 => &|x| accumulate(x, 16, |a, b| (a - b).abs()),
        VSadU32 => &|x| accumulate(x, 32, |a, b| (a - b).abs()),
        VMsadU8 => &|x| accumulate(x, 8, |a, b| if b == 0 { 0 } else { (a - b).abs() }),
        VDot2U32U16 => &|x| accumulate(x, 16, |a, b| a * b),
        VDot4U32U8 => &|x| accumulate(x, 8, |a, b| a * b),
        VDot8U32U4 => &|x| accumulate(x, 4, |a, b| a * b),
        VDot2I32I16 => &|x| signed_dot(x, 16, 0b11),
        VDot4I32I8 | VDot4cI32I8 => &|x| signed_dot(x, 8, 0b11),
        VDot8I32I4 => &|x| signed_dot(x, 4, 0b11),
        VDot4I32Iu8 => &|x| signed_dot(x, 8, x.signed_sources),
        VDot8I32Iu4 => &|x| signed_dot(x, 4, x.signed_sources),
        VLerpU8 => &|x| {
            let [a, b, c] = x.dwords().map(|dword| dword.to_le_bytes().map(u16::from));
            x.opaque(u32::from_le_bytes([0, 1, 2, 3].map(|i| ((a[i] + b[i] + (c[i] & 1)) >> 1) as u8)))
        },
        _ => return None,
    })
}

/// Calls `function` with `amount` modulo `range`, a power of two. Only those bits need be known.
#[inline]
pub fn shifted(amount: Bits, range: u32, function: impl FnOnce(u32) -> Bits) -> Bits {
    let amount = amount & (range - 1).into();
    function(amount.dword()).known_if(amount.is_known())
}

/// However far it goes, the number does not grow.
#[inline]
fn shifted_right(bits: Bits, amount: Bits, width: u32) -> Bits {
    shifted(amount, width, |by| bits >> by).at_most(bits)
}

pub fn pair(low: Bits, high: Bits) -> Bits {
    low.low(16) | high.low(16) << 16
}

/// Converts each of two sources to a half of the result.
pub fn pair_of(x: &Args, convert: impl Fn(u32) -> u32) -> Bits {
    let [low, high] =
        [x.a, x.b].map(|source| Bits::from(convert(source.dword())).known_if(source.is_known()));
    pair(low, high)
}

fn quads(mask: Bits) -> Bits {
    let certain = whole_quads(mask.value & !mask.unknown);
    Bits { value: whole_quads(mask.value), unknown: whole_quads(mask.unknown) & !certain }
}

fn signed_field(x: &Args, width: u32) -> Bits {
    shifted(x.b, x.width, |first| x.a.sign_extend(x.width).shift_arithmetic(first).sign_extend(width))
}

fn scaled_sum(x: &Args) -> Bits {
    let by = match x.op {
        SLshl1AddU32 => 1,
        SLshl2AddU32 => 2,
        SLshl3AddU32 => 3,
        _ => 4,
    };
    (x.a << by) + x.b
}

fn difference([a, b, c]: [i128; 3]) -> i128 {
    a - b - c
}

#[inline]
fn unsigned_difference(x: &Args, a: Bits, b: Bits) -> Bits {
    let result = x.unsigned_result(a - b - x.c, || difference([a, b, x.c].map(|bits| bits.value.into())));
    if x.clamp { result.at_most(a) } else { result }
}

fn median([a, b, c]: [i128; 3]) -> i128 {
    a.min(b).max(a.max(b).min(c))
}

fn multiply_add([a, b, c]: [i128; 3]) -> i128 {
    a * b + c
}

fn signed_multiply_add(x: &Args, factor_width: u32) -> i128 {
    let [a, b] = [x.a, x.b].map(|factor| sign_extend(factor.value, factor_width).into());
    multiply_add([a, b, x.signed()[2]])
}

fn signed_mad(x: &Args, factor_width: u32) -> Bits {
    let wrapped = x.a.sign_extend(factor_width) * x.b.sign_extend(factor_width) + x.c;
    x.signed_result(wrapped, || signed_multiply_add(x, factor_width))
}

fn population(bits: Bits) -> Bits {
    Bits::from(bits.value.count_ones())
        .known_if(false)
        .between(bits.bounds().map(|end| end.count_ones().into()))
}

/// The position of the lowest one, or -1. The bits above it need not be known.
fn first_one(bits: Bits) -> Bits {
    let position = bits.value.trailing_zeros();
    Bits::from(if position == 64 { u32::MAX } else { position }).known_if(bits.low(position + 1).is_known())
}

/// The sum of `term` over the corresponding parts of the first two sources.
fn sum_over_parts(x: &Args, width: u32, term: impl Fn(u64, u64) -> i128) -> i128 {
    (0..32)
        .step_by(width as usize)
        .map(|at| term(x.a.field(at, width).value, x.b.field(at, width).value))
        .sum()
}

fn accumulate(x: &Args, width: u32, term: fn(i128, i128) -> i128) -> Bits {
    let exact = sum_over_parts(x, width, |a, b| term(a.into(), b.into())) + x.unsigned()[2];
    x.unsigned_result(x.opaque(exact as u64), || exact)
}

fn signed_dot(x: &Args, width: u32, signed_sources: u8) -> Bits {
    let part = |bits: u64, source: u8| match signed_sources >> source & 1 {
        0 => i128::from(bits),
        _ => sign_extend(bits, width).into(),
    };
    let exact = sum_over_parts(x, width, |a, b| part(a, 0) * part(b, 1)) + x.signed()[2];
    x.signed_result(x.opaque(exact as u64), || exact)
}
