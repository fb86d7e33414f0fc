//! Where the fields of the VALU encodings are. The encoder and the decoder read the same constants.

use crate::bits::{ABSENT, Bits, TAG, bit, bits};
use crate::{Dpp, Generation, Omod, ShortForm, ValuMods};

pub(super) const SHORT_SOURCE_0: Bits = bits(0, 9);
pub(super) const SHORT_SOURCE_1: Bits = bits(9, 8);
pub(super) const SHORT_RESULT: Bits = bits(17, 8);
/// VOP2's opcode, of which VOP1 and VOPC each take one value.
pub(super) const SHORT_PREFIX: Bits = bits(25, 6);
/// From GFX11, in the 8-bit number of a 16-bit operand: the high half.
pub(super) const HIGH_HALF: u32 = 0x80;

/// The prefix and the opcode field of a short form.
pub(super) const fn short_opcode(form: ShortForm) -> (u32, Bits) {
    match form {
        ShortForm::Vop1 => (0x3f, bits(9, 8)),
        ShortForm::Vopc => (0x3e, bits(17, 8)),
        ShortForm::Vop2 => (0, SHORT_PREFIX),
    }
}

pub(super) const RESULT: Bits = bits(0, 8);
/// A second result takes the place of `abs` and `op_sel`.
pub(super) const MASK_RESULT: Bits = bits(8, 7);
pub(super) const SOURCES: [Bits; 3] = [bits(32, 9), bits(41, 9), bits(50, 9)];
const ABS: Bits = bits(8, 3);
const OMOD: Bits = bits(59, 2);
const NEG: Bits = bits(61, 3);
pub(super) const OMODS: [Omod; 4] = [Omod::None, Omod::Mul2, Omod::Mul4, Omod::Div2];

pub(super) fn long_tag(generation: Generation) -> u32 {
    if generation < Generation::Gfx10 { 0x34 } else { 0x35 }
}

pub(super) fn long_opcode(generation: Generation) -> Bits {
    if generation < Generation::Gfx8 { bits(17, 9) } else { bits(16, 10) }
}

pub(super) fn place_long_opcode(number: u16, generation: Generation) -> u128 {
    TAG.place(long_tag(generation)) | long_opcode(generation).place(number)
}

fn clamp_and_op_sel(generation: Generation) -> (Bits, Bits) {
    if generation < Generation::Gfx8 { (bit(11), ABSENT) } else { (bit(15), bits(11, 4)) }
}

pub(super) fn place_long_mods(mods: ValuMods, generation: Generation) -> u128 {
    let (clamp, op_sel) = clamp_and_op_sel(generation);
    let of_sources = ABS.place(mods.abs) | NEG.place(mods.neg) | op_sel.place(mods.op_sel);
    of_sources | clamp.place(mods.clamp) | OMOD.place(mods.omod as u8)
}

pub(super) fn read_long_mods(words: u128, generation: Generation) -> ValuMods {
    let (clamp, op_sel) = clamp_and_op_sel(generation);
    ValuMods {
        neg: NEG.read(words) as u8,
        abs: ABS.read(words) as u8,
        op_sel: op_sel.read(words) as u8,
        op_sel_hi: 0,
        clamp: clamp.is_set(words),
        omod: OMODS[OMOD.read(words) as usize],
    }
}

pub(super) const PACKED_OPCODE: Bits = bits(16, 7);
/// VOP3P keeps `op_sel_hi` where VOP3 has `omod` and the result's `op_sel`.
pub(super) const OP_SEL_HI: Bits = OMOD;
pub(super) const OP_SEL_HI_2: Bits = bit(14);

// The codes of source 0 that announce a further dword. That dword starts with the real source.
pub(super) const SDWA: u32 = 0xf9;
pub(super) const DPP: u32 = 0xfa;
pub(super) const DPP8: u32 = 0xe9;
pub(super) const DPP8_FETCH_INACTIVE: u32 = 0xea;
pub(super) const EXTRA_SOURCE: Bits = bits(0, 8);

const DPP_CONTROL: Bits = bits(8, 9);
const DPP_FETCH_INACTIVE: Bits = bit(18);
const DPP_BOUND_CTRL: Bits = bit(19);
const DPP_BANK_MASK: Bits = bits(24, 4);
const DPP_ROW_MASK: Bits = bits(28, 4);
/// `neg` and `abs` of each source of a short form.
pub(super) const DPP_MODS: [(Bits, Bits); 2] = [(bit(20), bit(21)), (bit(22), bit(23))];

/// The code of source 0, and the further dword.
pub(super) fn place_dpp(dpp: Dpp) -> (u32, u128) {
    match dpp {
        Dpp::Row { control, row_mask, bank_mask, bound_ctrl, fetch_inactive } => {
            let masks = DPP_ROW_MASK.place(row_mask) | DPP_BANK_MASK.place(bank_mask);
            let flags = DPP_BOUND_CTRL.place(bound_ctrl) | DPP_FETCH_INACTIVE.place(fetch_inactive);
            (DPP, DPP_CONTROL.place(control) | masks | flags)
        }
        Dpp::Lanes8 { select: [a, b, c], fetch_inactive } => {
            (DPP8 + u32::from(fetch_inactive), u32::from_le_bytes([0, a, b, c]).into())
        }
    }
}

pub(super) fn read_dpp(code: u32, word: u128) -> Dpp {
    let [_, select @ ..] = (word as u32).to_le_bytes();
    match code {
        DPP => Dpp::Row {
            control: DPP_CONTROL.read(word) as u16,
            row_mask: DPP_ROW_MASK.read(word) as u8,
            bank_mask: DPP_BANK_MASK.read(word) as u8,
            bound_ctrl: DPP_BOUND_CTRL.is_set(word),
            fetch_inactive: DPP_FETCH_INACTIVE.is_set(word),
        },
        _ => Dpp::Lanes8 { select, fetch_inactive: code == DPP8_FETCH_INACTIVE },
    }
}

pub(super) const SDWA_DST_SEL: Bits = bits(8, 3);
pub(super) const SDWA_DST_UNUSED: Bits = bits(11, 2);
pub(super) const SDWA_CLAMP: Bits = bit(13);
pub(super) const SDWA_OMOD: Bits = bits(14, 2);
/// From GFX9 a comparison has here its result and a bit that says so; zero means `vcc`.
pub(super) const SDWA_MASK_RESULT: Bits = bits(8, 7);
pub(super) const SDWA_HAS_MASK_RESULT: Bits = bit(15);

pub(super) struct SdwaSource {
    pub sel: Bits,
    pub sext: Bits,
    pub neg: Bits,
    pub abs: Bits,
    pub is_scalar: Bits,
}

pub(super) const fn sdwa_source(index: usize) -> SdwaSource {
    let low = 16 + 8 * index as u8;
    SdwaSource {
        sel: bits(low, 3),
        sext: bit(low + 3),
        neg: bit(low + 4),
        abs: bit(low + 5),
        is_scalar: bit(low + 7),
    }
}
