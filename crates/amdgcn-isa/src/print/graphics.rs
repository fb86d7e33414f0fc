//! Interpolation, parameter loads and exports.

use super::Printer;
use super::valu::brackets;
use crate::codec::export_target_name;
use crate::{Attribute, ExportMods, Format, Generation, Inst, Mods, Opcode, Operand, OperandType};

impl Printer<'_> {
    fn attribute(&mut self, attribute: Attribute) {
        self.number(", attr", attribute.index);
        self.out.push_str([".x", ".y", ".z", ".w"][usize::from(attribute.channel & 3)]);
    }

    pub(super) fn interpolation(&mut self, inst: &Inst) {
        self.mnemonic(inst);
        let Mods::Interp(mods, attribute) = inst.mods else { return };
        let is_long = inst.op.info().format == Format::InterpF16;
        self.flag(!is_long && self.target.generation() >= Generation::Gfx8, "_e32");
        if let (Opcode::VInterpMovF32, Operand::Const(parameter @ ..3)) = (inst.op, inst.src(0)) {
            self.result(inst);
            self.out.push_str([", p10", ", p20", ", p0"][parameter as usize]);
        } else {
            self.valu_operands(inst, 1);
        }
        self.attribute(attribute);
        if is_long && inst.op.info().srcs.len() > 1 {
            let (open, close) = brackets(inst.src(1), mods.neg & 2 != 0, mods.abs & 2 != 0, false);
            self.out.extend([", ", open]);
            self.value(inst.src(1), OperandType::F32);
            self.out.push_str(close);
        }
        self.flag(attribute.high, " high");
        self.result_mods(mods);
        self.flag(mods.op_sel != 0, " op_sel:[0,0,0,1]");
    }

    pub(super) fn vinterp(&mut self, inst: &Inst) {
        let mods = inst.valu_mods();
        self.mnemonic(inst);
        self.valu_operands(inst, 3);
        self.result_mods(mods);
        if !self.target.has_true16() {
            self.op_sel(inst.op, mods.op_sel);
        }
        self.number(" wait_exp:", if let Mods::Vinterp { wait_exp, .. } = inst.mods { wait_exp } else { 7 });
    }

    pub(super) fn lds_dir(&mut self, inst: &Inst) {
        self.mnemonic(inst);
        self.result(inst);
        let Mods::LdsDir(mods) = inst.mods else { return };
        if inst.op == Opcode::LdsParamLoad {
            self.attribute(mods.attribute);
        }
        if self.target.generation() < Generation::Gfx12 {
            return self.number(" wait_vdst:", mods.wait_vdst);
        }
        self.number(" wait_va_vdst:", mods.wait_vdst);
        self.number(" wait_vm_vsrc:", !mods.wait_vsrc);
    }

    pub(super) fn export(&mut self, inst: &Inst) {
        let mods = if let Mods::Export(mods) = inst.mods { mods } else { ExportMods::default() };
        self.mnemonic(inst);
        self.out.push(' ');
        match export_target_name(mods.target, self.target.generation()) {
            Some((name, Some(number))) => self.number(name, number),
            Some((name, None)) => self.out.push_str(name),
            None => self.number("invalid_target_", mods.target),
        }
        for index in 0..4 {
            self.operand(inst.src(index >> usize::from(mods.compressed)));
        }
        self.flag(mods.done, " done");
        self.flag(mods.compressed, " compr");
        self.flag(mods.valid_mask, " vm");
        self.flag(mods.row, " row_en");
    }
}
