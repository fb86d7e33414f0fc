//! Whether an image instruction is legal on a chip. The encoder and the assembler both ask here.

use super::print::{flag_name, hint_name};
use super::{BaseOp, ImageFlags, ImageInst, ImageUnit, Variant};
use crate::{Generation, Reg, RegRange, Target};

/// Why an image instruction cannot be encoded or decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ImageInstError {
    /// The part at fault.
    pub field: Field,
    /// What is wrong, and what was expected.
    pub message: String,
}

/// A part of an image instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is a field of `ImageInst` or `ImageMods`")]
pub enum Field {
    Opcode,
    Data,
    Address,
    Resource,
    Sampler,
    Dmask,
    Dim,
    Cache,
    Flag(ImageFlags),
}

type Checked = Result<(), ImageInstError>;

pub(super) fn refuse<T>(field: Field, message: impl Into<String>) -> Result<T, ImageInstError> {
    Err(ImageInstError { field, message: message.into() })
}

impl ImageInst {
    /// Checks that the chip has the instruction, and that its operands and fields agree.
    pub fn check(&self, target: Target) -> Checked {
        let unit = target.image_unit();
        if !unit.has(self.mods.base) {
            return refuse(Field::Opcode, format!("{} does not have this instruction", target.chip()));
        }
        self.check_fields(unit)?;
        self.check_dmask()?;
        self.check_data(unit)?;
        self.check_address(unit)?;
        let resource_dwords = if self.mods.base.is_bvh() { 4 } else { 8 };
        check_descriptor(Field::Resource, self.resource, resource_dwords, target)?;
        match (self.sampler, self.mods.base.has_sampler()) {
            (Some(sampler), true) => check_descriptor(Field::Sampler, sampler, 4, target),
            (None, false) => Ok(()),
            (Some(_), false) => refuse(Field::Sampler, "this instruction takes no sampler"),
            (None, true) => refuse(Field::Resource, "expected a sampler of 4 SGPRs after the resource"),
        }
    }

    fn check_fields(&self, unit: ImageUnit) -> Checked {
        let (mods, chip) = (&self.mods, unit.target().chip());
        let mut allowed = unit.flags(mods.base);
        if matches!(mods.base, BaseOp::Bvh(query) if query.updates_ray()) {
            allowed -= ImageFlags::A16;
        }
        if let Some(flag) = (mods.flags - allowed).iter().next() {
            return refuse(
                Field::Flag(flag),
                format!("`{}` has no {} on {chip}", mods.base, flag_name(flag)),
            );
        }
        if mods.cache.has(!unit.cache_bits()) {
            return refuse(Field::Cache, format!("{chip} does not have this cache policy"));
        }
        if unit.generation() >= Generation::Gfx12 && hint_name(mods).is_none() {
            return refuse(
                Field::Cache,
                format!("temporal hint {} is reserved for `{}`", mods.cache.hint(), mods.base),
            );
        }
        if matches!(mods.base, BaseOp::MsaaLoad | BaseOp::MsaaLoadX) && !mods.dim.is_msaa() {
            return refuse(Field::Dim, "expected dim:2D_MSAA or dim:2D_MSAA_ARRAY");
        }
        Ok(())
    }

    fn check_dmask(&self) -> Checked {
        let dmask = self.mods.dmask;
        match self.mods.base {
            BaseOp::Atomic(op) if op.compares() && !matches!(dmask.bits(), 0x3 | 0xf) => {
                refuse(Field::Dmask, "expected dmask:0x3 for a 32-bit compare-and-swap, or 0xf for 64 bits")
            }
            BaseOp::Atomic(op) if !op.compares() && !matches!(dmask.bits(), 0x1 | 0x3) => {
                refuse(Field::Dmask, "expected dmask:0x1 for a 32-bit atomic, or 0x3 for 64 bits")
            }
            base if base.is_gather() && dmask.count() != 1 => {
                refuse(Field::Dmask, "expected a dmask of exactly one bit, which picks the channel to gather")
            }
            _ => Ok(()),
        }
    }

    fn check_data(&self, unit: ImageUnit) -> Checked {
        let expected = unit.data_dwords(&self.mods);
        let accepted = [expected, unit.allocated_data_dwords(&self.mods), self.data_dwords_for_llvm_mc(unit)];
        match self.data {
            None if expected == 0 => Ok(()),
            Some(data) if expected > 0 && accepted.contains(&data.count) => {
                check_vgprs(Field::Data, data, unit)
            }
            _ => {
                let flags = self.mods.flags & (ImageFlags::D16 | ImageFlags::TFE | ImageFlags::LWE);
                let flags: String = flags.iter().map(|flag| format!(" {}", flag_name(flag))).collect();
                let (dmask, found) = (self.mods.dmask, self.data.map_or(0, |data| data.count));
                refuse(
                    Field::Data,
                    format!("expected {} for dmask:{dmask}{flags}, found {found}", vgprs(expected)),
                )
            }
        }
    }

    /// llvm-mc does not count the status dword of `lwe` alone, and the bytes do not hold a count.
    pub(super) fn data_dwords_for_llvm_mc(&self, unit: ImageUnit) -> u8 {
        unit.data_dwords(&super::ImageMods { flags: self.mods.flags - ImageFlags::LWE, ..self.mods })
    }

    fn check_address(&self, unit: ImageUnit) -> Checked {
        self.address.iter().try_for_each(|&slot| check_vgprs(Field::Address, slot, unit))?;
        let found = self.address_dwords();
        let variant = |address_dwords| Variant { address_dwords, ..self.variant(unit.target()) };
        if unit.generation() < Generation::Gfx10 {
            // The dimension is not encoded, so any size will do that some dimension has.
            if self.address.len() == 1 && variant(found).exists() {
                return Ok(());
            }
            let sizes: Vec<_> =
                (1..=12).filter(|&size| variant(size).exists()).map(|size| size.to_string()).collect();
            return refuse(Field::Address, format!("expected one tuple of {} VGPRs", sizes.join(", ")));
        }
        let expected = unit.address_dwords(&self.mods);
        let is_tuple = self.address.len() == 1 && !unit.always_lists_address();
        let rounded_up = is_tuple && found == 8 && (5..8).contains(&expected) && variant(8).exists();
        if found != expected && !rounded_up {
            let a16 = if self.mods.has(ImageFlags::A16) { "with" } else { "without" };
            let dim = if self.mods.base.is_bvh() { "a ray" } else { self.mods.dim.asm_suffix() };
            return refuse(
                Field::Address,
                format!("expected {} for {dim} {a16} a16, found {found}", vgprs(expected)),
            );
        }
        let slots = unit.nsa_slots(&self.mods).unwrap_or_default();
        if is_tuple || self.address.iter().map(|slot| slot.count).eq(slots.iter().copied()) {
            return Ok(());
        }
        refuse(Field::Address, format!("expected a list of registers and tuples with the sizes {slots:?}"))
    }
}

fn vgprs(count: u8) -> String {
    match count {
        0 => "`off`".to_owned(),
        1 => "1 VGPR".to_owned(),
        _ => format!("{count} VGPRs"),
    }
}

pub(super) fn check_vgprs(field: Field, range: RegRange, unit: ImageUnit) -> Checked {
    if !range.is_vgpr() || range.count == 0 || range.end().index() > Reg::COUNT {
        return refuse(field, "expected VGPRs, from v0 to v255");
    }
    if unit.target().needs_aligned_vgprs() && range.count > 1 && !range.first.0.is_multiple_of(2) {
        return refuse(field, format!("on {} a tuple must start at an even register", unit.target().chip()));
    }
    Ok(())
}

fn check_descriptor(field: Field, range: RegRange, dwords: u8, target: Target) -> Checked {
    let sgprs = match target.generation() {
        Generation::Gfx6 | Generation::Gfx7 => 104,
        Generation::Gfx8 | Generation::Gfx9 => 102,
        _ => 106,
    };
    let in_sgprs = range.end().0 <= sgprs;
    let in_ttmps = range.regs().all(|reg| reg.is_ttmp() && reg.code(target).is_some()) && !range.is_null();
    if range.count != dwords || !(in_sgprs || in_ttmps) {
        return refuse(field, format!("expected {dwords} SGPRs below s{sgprs}, or {dwords} ttmp registers"));
    }
    if !range.first.0.is_multiple_of(4) {
        return refuse(field, "a descriptor must start at a multiple of 4");
    }
    Ok(())
}
