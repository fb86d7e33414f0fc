//! Decodes VOP1, VOP2, VOPC, VOP3 and VOP3P, with DPP and SDWA.

use super::graphics;
use super::operands::{FIRST_VGPR, LITERAL, Reader, def};
use super::refusal::{Result, ensure};
use super::valu_fields::*;
use super::valu_form::{constant_type, encoded_srcs};
use crate::Generation::{Gfx8, Gfx11};
use crate::{
    Format, Inst, Mods, OpFlags, Opcode, OperandType, Sdwa, SdwaSel, SdwaUnused, ShortForm, ValuMods,
};

/// The operand codes of an instruction, whichever encoding they came from.
#[derive(Clone, Copy)]
pub(super) struct Codes {
    pub results: [u32; 2],
    pub sources: [u32; 3],
}

const VCC: u32 = crate::Reg::VCC_LO.0 as u32;

impl Codes {
    /// What the fields of a short form or of half a VOPD stand for.
    pub fn short(op: Opcode, result: u32, first: u32, second: u32) -> Self {
        let info = op.info();
        let sources = match info.literal_src() {
            Some(1) => [first, LITERAL, second],
            Some(_) => [first, second, LITERAL],
            None => [first, second, VCC],
        };
        Self { results: [result, VCC], sources }
    }

    pub fn into_inst(self, op: Opcode, mods: Mods, reader: &mut Reader) -> Result<Inst> {
        let (mut inst, target) = (Inst::new(op, &[], &[]).with_mods(mods), reader.target);
        let is_swap = matches!(op, Opcode::VSwapB32 | Opcode::VSwapB16);
        for (index, (&ty, code)) in op.def_types(target).iter().zip(self.results).enumerate() {
            inst.defs.push(match ty {
                OperandType::Mask | OperandType::Scalar => reader.reg(code, ty.dwords(target))?,
                _ if is_swap && index == 1 => reader.reg(self.sources[0], 1)?,
                _ => reader.vgpr(code, ty.dwords(target))?,
            });
        }
        for (index, code) in self.sources.into_iter().enumerate().take(encoded_srcs(op)) {
            inst.srcs.push(reader.source(code, constant_type(&inst, index))?);
        }
        if inst.srcs.len() < op.info().srcs.len() {
            inst.srcs.push(if op.info().has(OpFlags::TIED) { def(&inst, 0) } else { target.vcc().into() });
        }
        Ok(inst)
    }

    /// Moves the bits that name high halves from the codes of a short form into an `op_sel`.
    fn take_halves(&mut self, op: Opcode) -> u8 {
        let (halves, mut op_sel) = (op.info().halves(), 0);
        let named = self.sources.iter_mut().enumerate().take(encoded_srcs(op));
        let vgprs = named.filter(|(_, code)| **code >= FIRST_VGPR).chain([(3, &mut self.results[0])]);
        for (index, code) in vgprs.filter(|(index, code)| halves >> index & 1 == 1 && **code & HIGH_HALF != 0)
        {
            *code ^= HIGH_HALF;
            op_sel |= 1 << index;
        }
        with_tied_half(op, op_sel)
    }
}

/// A tied source is in the result's half.
fn with_tied_half(op: Opcode, op_sel: u8) -> u8 {
    if op.info().tied_src() == Some(2) { op_sel & !4 | op_sel >> 3 << 2 } else { op_sel }
}

fn is_dpp(code: u32, reader: &Reader) -> bool {
    code == DPP && reader.target.has_dpp()
        || matches!(code, DPP8 | DPP8_FETCH_INACTIVE) && reader.target.has_dpp8()
}

fn plain(mods: ValuMods) -> Mods {
    if mods == ValuMods::NONE { Mods::None } else { Mods::Valu(mods) }
}

pub(super) fn short(reader: &mut Reader) -> Result<Inst> {
    let (word, generation) = (reader.take(1)?, reader.target.generation());
    let is_prefixed = |form: &ShortForm| short_opcode(*form).0 == SHORT_PREFIX.read(word);
    let form = [ShortForm::Vop1, ShortForm::Vopc].into_iter().find(is_prefixed).unwrap_or(ShortForm::Vop2);
    let number = short_opcode(form).1.read(word);
    ensure(form != ShortForm::Vop1 || number < 0x80, "the opcode is unknown")?;
    let op = reader.opcode(Format::Valu, u32::from(form.base(generation)) + number)?;
    let result = if form == ShortForm::Vopc { VCC } else { SHORT_RESULT.read(word) };
    let second_file = if op.info().has(OpFlags::CROSS_LANE) { 0 } else { FIRST_VGPR };
    let first = SHORT_SOURCE_0.read(word);
    let mut codes = Codes::short(op, result, first, second_file + SHORT_SOURCE_1.read(word));
    if first == SDWA && reader.target.has_sdwa() {
        return sdwa(op, form, codes, reader);
    }
    let (mut mods, mut dpp) = (ValuMods::NONE, None);
    if is_dpp(first, reader) {
        let extra = reader.take(2)? >> 32;
        codes.sources[0] = FIRST_VGPR + EXTRA_SOURCE.read(extra);
        dpp = Some(read_dpp(first, extra));
        for (index, (neg, abs)) in DPP_MODS.into_iter().enumerate().filter(|_| first == DPP) {
            mods.neg |= (neg.read(extra) as u8) << index;
            mods.abs |= (abs.read(extra) as u8) << index;
        }
    }
    if generation >= Gfx11 {
        mods.op_sel = codes.take_halves(op);
    }
    codes.into_inst(op, dpp.map_or(plain(mods), |dpp| Mods::Dpp(mods, dpp)), reader)
}

fn sdwa(op: Opcode, form: ShortForm, mut codes: Codes, reader: &mut Reader) -> Result<Inst> {
    const UNKNOWN: &str = "an SDWA selection is unknown";
    let extra = reader.take(2)? >> 32;
    let (mut mods, mut sdwa) = (ValuMods::NONE, Sdwa::default());
    let selection = |code: u32| SdwaSel::ALL.get(code as usize).copied().ok_or(UNKNOWN);
    codes.sources[0] = FIRST_VGPR + EXTRA_SOURCE.read(extra);
    for index in 0..op.info().srcs.len().min(2) {
        let fields = sdwa_source(index);
        sdwa.src_sel[index] = selection(fields.sel.read(extra))?;
        sdwa.sext |= (fields.sext.read(extra) as u8) << index;
        mods.neg |= (fields.neg.read(extra) as u8) << index;
        mods.abs |= (fields.abs.read(extra) as u8) << index;
        codes.sources[index] &= !(fields.is_scalar.read(extra) * FIRST_VGPR);
    }
    if form != ShortForm::Vopc {
        let choices = [SdwaUnused::Pad, SdwaUnused::Sext, SdwaUnused::Preserve];
        sdwa.dst_sel = selection(SDWA_DST_SEL.read(extra))?;
        sdwa.dst_unused = *choices.get(SDWA_DST_UNUSED.read(extra) as usize).ok_or(UNKNOWN)?;
        mods.clamp = SDWA_CLAMP.is_set(extra);
        mods.omod = OMODS[SDWA_OMOD.read(extra) as usize];
    } else if SDWA_HAS_MASK_RESULT.is_set(extra) {
        codes.results[0] = SDWA_MASK_RESULT.read(extra);
    }
    codes.into_inst(op, Mods::Sdwa(mods, sdwa), reader)
}

pub(super) fn long(reader: &mut Reader) -> Result<Inst> {
    let (words, generation) = (reader.take(2)?, reader.target.generation());
    let op = reader.opcode(Format::Valu, long_opcode(generation).read(words))?;
    if op.info().format == Format::InterpF16 {
        return graphics::decode_interp_f16(op, words, reader);
    }
    ensure(!op.info().has(OpFlags::SHORT_ONLY), "the opcode has no VOP3 encoding")?;
    let mut mods = read_long_mods(words, generation);
    mods.op_sel = with_tied_half(op, mods.op_sel);
    if op.info().defs.len() == 2 {
        mods = ValuMods { abs: 0, op_sel: 0, clamp: mods.clamp && generation >= Gfx8, ..mods };
    }
    with_long_operands(op, words, mods, reader)
}

pub(super) fn packed(reader: &mut Reader) -> Result<Inst> {
    let words = reader.take(2)?;
    let op = reader.opcode(Format::Vop3p, PACKED_OPCODE.read(words))?;
    let mods = read_long_mods(words, reader.target.generation());
    let third = OP_SEL_HI_2.read(words) | u32::from(op.info().srcs.len() < 3);
    let op_sel_hi = (OP_SEL_HI.read(words) | third << 2) as u8;
    let mods = ValuMods { op_sel: mods.op_sel & 7, op_sel_hi, omod: crate::Omod::None, ..mods };
    with_long_operands(op, words, mods, reader)
}

fn with_long_operands(op: Opcode, words: u128, mods: ValuMods, reader: &mut Reader) -> Result<Inst> {
    let results = [RESULT.read(words), MASK_RESULT.read(words)];
    let mut codes = Codes { results, sources: SOURCES.map(|field| field.read(words)) };
    let first = codes.sources[0];
    if is_dpp(first, reader) && reader.target.generation() >= Gfx11 {
        let extra = reader.take(3)? >> 64;
        codes.sources[0] = FIRST_VGPR + EXTRA_SOURCE.read(extra);
        return codes.into_inst(op, Mods::Dpp(mods, read_dpp(first, extra)), reader);
    }
    let has_literal = codes.sources[..encoded_srcs(op)].contains(&LITERAL);
    ensure(!has_literal || reader.target.has_vop3_literal(), "VOP3 takes no literal on this chip")?;
    let is_default = mods == Inst::new(op, &[], &[]).valu_mods();
    codes.into_inst(op, if is_default { Mods::None } else { Mods::Valu(mods) }, reader)
}
