//! Instructions to machine words and back.
//!
//! The encoder is the last gate before the hardware: it refuses whatever the chip cannot run, and never
//! drops a bit to make an operand fit.

mod buffer;
mod dual;
mod flat;
mod graphics;
mod lds;
mod lookup;
mod operands;
mod policy;
mod refusal;
mod scalar;
mod smem;
mod valu;
mod valu_decode;
mod valu_fields;
mod valu_form;

pub use dual::{can_pair, dual_number};
pub(crate) use graphics::export_target_name;
pub(crate) use lds::{data_order, has_two_offsets};
pub(crate) use policy::effective_cache;
pub(crate) use valu_form::{constant_type, encoded_srcs, is_permlane};
pub use valu_form::{fits_short_encoding, selectable_halves};

use self::operands::{Reader, Writer};
use self::refusal::{Encoded, Result, WRONG_MODIFIERS};
use crate::Generation::{Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use crate::bits::TAG;
use crate::image::{ImageInst, ImageInstError, is_image};
use crate::{Format, Inst, Target};

/// Why the chip cannot run an instruction, or why words are none.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodecError {
    #[error("{0}")]
    Illegal(&'static str),
    #[error(transparent)]
    Image(Box<ImageInstError>),
}

/// Appends the shortest encoding of `inst` as it stands. A label's distance and a symbol's literal are
/// left zero, in the last word. Nothing is appended on failure.
pub fn encode(inst: &Inst, target: Target, out: &mut Vec<u32>) -> std::result::Result<(), CodecError> {
    if inst.op == crate::Opcode::Image {
        let image = ImageInst::from_inst(inst).ok_or(CodecError::Illegal("an operand is no register"))?;
        out.extend_from_slice(&image.encode(target).map_err(|error| CodecError::Image(error.into()))?);
        return Ok(());
    }
    let mut writer = Writer::new(target);
    let (words, dwords) = encode_fields(inst, &mut writer).map_err(CodecError::Illegal)?;
    let end = out.len() + dwords;
    out.extend_from_slice(&[words as u32, (words >> 32) as u32, (words >> 64) as u32]);
    out.truncate(end);
    if let Some(literal) = writer.literal() {
        out.push(literal);
    }
    Ok(())
}

fn encode_fields(inst: &Inst, writer: &mut Writer) -> Result<Encoded> {
    let number = inst.op.number(writer.target).ok_or("the chip does not have this instruction")?;
    match inst.op.info().format {
        Format::Valu | Format::Vop3p => valu::encode(inst, number, writer),
        Format::Sop1 | Format::Sop2 | Format::Sopk | Format::Sopc | Format::Sopp => {
            scalar::encode(inst, number, writer)
        }
        Format::Smem => smem::encode(inst, number, writer),
        Format::Vopd => dual::encode(inst, writer),
        Format::Vintrp => graphics::encode_vintrp(inst, number, writer),
        Format::InterpF16 => graphics::encode_interp_f16(inst, number, writer),
        Format::Vinterp => graphics::encode_vinterp(inst, number, writer),
        Format::LdsDir => graphics::encode_lds_dir(inst, number, writer),
        Format::Export => graphics::encode_export(inst, writer),
        Format::Ds => lds::encode(inst, number, writer),
        Format::Mubuf | Format::Mtbuf => buffer::encode(inst, number, writer),
        Format::Flat | Format::Global | Format::Scratch => flat::encode(inst, number, writer),
        Format::Image => Err(WRONG_MODIFIERS),
    }
}

/// The instruction at the start of `words`, and how many of them it takes.
pub fn decode(words: &[u32], target: Target) -> std::result::Result<(Inst, usize), CodecError> {
    if words.first().is_some_and(|&word| is_image(word, target)) {
        let image = ImageInst::decode(words, target).map_err(|error| CodecError::Image(error.into()))?;
        return Ok((image.to_inst(), image.encoded_dwords(target).into()));
    }
    let mut reader = Reader::new(words, target);
    let inst = decode_fields(&mut reader).map_err(CodecError::Illegal)?;
    Ok((inst, reader.dwords()))
}

fn decode_fields(reader: &mut Reader) -> Result<Inst> {
    let word = reader.take(1)?;
    match (TAG.read(word), reader.target.generation()) {
        (..0x20, _) => valu_decode::short(reader),
        (0x20..0x30, _) => scalar::decode(reader),
        (0x30 | 0x31, generation) if generation < Gfx8 => smem::decode_smrd(reader),
        (0x30, Gfx8 | Gfx9) | (0x3d, Gfx10 | Gfx11 | Gfx12) => smem::decode(reader),
        (0x31, Gfx12) => buffer::decode(reader),
        (0x38 | 0x3a, generation) if generation < Gfx12 => buffer::decode(reader),
        (0x32, Gfx11 | Gfx12) => dual::decode(reader),
        (0x34, Gfx9) if word >> 23 == 0x1a7 => valu_decode::packed(reader),
        (0x33, Gfx10 | Gfx11 | Gfx12) if word >> 24 == 0xcc => valu_decode::packed(reader),
        (0x33, Gfx11 | Gfx12) if word >> 24 == 0xcd => graphics::decode_vinterp(reader),
        (0x33, Gfx11 | Gfx12) if word >> 24 == 0xce => graphics::decode_lds_dir(reader),
        (0x36, _) => lds::decode(reader),
        (tag, generation) if tag == valu_fields::long_tag(generation) => valu_decode::long(reader),
        (tag, generation) if tag == flat::tag(generation) => flat::decode(reader),
        (tag, generation) if tag == graphics::vintrp_tag(generation) => graphics::decode_vintrp(reader),
        (tag, generation) if tag == graphics::export_tag(generation) => graphics::decode_export(reader),
        _ => Err("no instruction of this chip starts so"),
    }
}
