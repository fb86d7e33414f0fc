//! A shader's inputs and outputs: interpolation and exports.

use amdgcn_ir::{self as ir, Export, InterpOp};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{Attribute, ExportMods, Features, Generation, LdsDirMods, Mods, ValuMods};

use super::selector::Selector;
use super::word::Word;
use crate::Error;
use crate::mir::{ExecMode, Inst, Operand};

/// The parameter that `v_interp_mov_f32` calls P0.
const P0: u32 = 2;

fn channel(attribute: ir::Attribute, high: bool) -> Attribute {
    Attribute { index: attribute.index, channel: attribute.channel, high }
}

/// Such an export takes the two colours of a pixel from two lanes of its quad, active or not.
pub(super) fn is_dual_source(export: Export) -> bool {
    matches!(export.target, 21 | 22)
}

impl Selector<'_> {
    pub(super) fn interpolate(&mut self, inst: ir::Inst, op: InterpOp) -> Result<(), Error> {
        let words = self.words(self.ir.operands(inst));
        let opcode = match op {
            InterpOp::P1(_) => VInterpP1F32,
            InterpOp::P2(_) => VInterpP2F32,
            InterpOp::Mov { .. } => VInterpMovF32,
            InterpOp::P1F16 { .. } => VInterpP1llF16,
            InterpOp::P2F16 { .. } => VInterpP2F16,
            InterpOp::ParamLoad(_) => LdsParamLoad,
            InterpOp::InRegP10 => VInterpP10F32,
            InterpOp::InRegP2 => VInterpP2F32Inreg,
            InterpOp::InRegP10F16 { toward_zero, .. } => {
                [VInterpP10F16F32, VInterpP10RtzF16F32][usize::from(toward_zero)]
            }
            InterpOp::InRegP2F16 { toward_zero, .. } => {
                [VInterpP2F16F32, VInterpP2RtzF16F32][usize::from(toward_zero)]
            }
        };
        self.require(inst, opcode, "this kind of interpolation")?;
        let has_few_banks = self.target.has_feature(Features::LDS_16_BANKS);
        let word = match (op, &words[..]) {
            (InterpOp::P1(attribute), &[i, m0]) => {
                let result = self.read_attribute(opcode, channel(attribute, false), &[i], m0);
                self.edit_last(|inst| inst.early_clobber = has_few_banks);
                result
            }
            (InterpOp::P2(attribute), &[p1, j, m0]) => {
                self.read_attribute(opcode, channel(attribute, false), &[j, p1], m0)
            }
            (InterpOp::Mov { attribute, parameter }, &[m0]) => {
                self.move_parameter(attribute, parameter.into(), m0)
            }
            (InterpOp::P1F16 { attribute, high }, &[i, m0]) if has_few_banks => {
                let p0 = self.move_parameter(attribute, P0, m0);
                self.read_attribute(VInterpP1lvF16, channel(attribute, high), &[i, p0], m0)
            }
            (InterpOp::P1F16 { attribute, high }, &[i, m0]) => {
                self.read_attribute(opcode, channel(attribute, high), &[i], m0)
            }
            (InterpOp::P2F16 { attribute, high }, &[p1, j, m0]) => {
                self.read_attribute(opcode, channel(attribute, high), &[j, p1], m0)
            }
            (InterpOp::ParamLoad(attribute), &[m0]) => self.load_parameters(attribute, m0),
            (InterpOp::InRegP10F16 { high: true, .. }, _) => {
                self.interpolate_in_registers(opcode, &words, 0b101)
            }
            (InterpOp::InRegP2F16 { high: true, .. }, _) => {
                self.interpolate_in_registers(opcode, &words, 0b001)
            }
            _ => self.interpolate_in_registers(opcode, &words, 0),
        };
        self.define(self.ir.result(inst), word);
        Ok(())
    }

    fn read_attribute(&mut self, op: Opcode, attribute: Attribute, srcs: &[Word], m0: Word) -> Word {
        let mut inst = self.on_vgprs(op, srcs).with_mods(Mods::Interp(ValuMods::NONE, attribute));
        inst.tied[0] = op.info().tied_src().map(|src| src as u8);
        self.set_m0(m0);
        self.push_for_result(inst)
    }

    fn move_parameter(&mut self, attribute: ir::Attribute, parameter: u32, m0: Word) -> Word {
        let inst = Inst::machine(VInterpMovF32, &[self.fresh_vgpr().into()], &[Operand::constant(parameter)]);
        self.set_m0(m0);
        self.push_for_result(inst.with_mods(Mods::Interp(ValuMods::NONE, channel(attribute, false))))
    }

    /// The load fills three lanes of each quad. Where the helper lanes make the quads whole, an
    /// ordinary register will do.
    fn load_parameters(&mut self, attribute: ir::Attribute, m0: Word) -> Word {
        self.set_m0(m0);
        let outer = self.exec_mode;
        if outer == ExecMode::Any {
            self.exec_mode = if self.has_whole_quads() { ExecMode::Wqm } else { ExecMode::StrictWqm };
        }
        let inst = self
            .on_vgprs(LdsParamLoad, &[])
            .with_mods(Mods::LdsDir(LdsDirMods::new(channel(attribute, false))));
        let parameters = self.push_for_result(inst);
        self.exec_mode = outer;
        parameters
    }

    pub(super) fn has_whole_quads(&self) -> bool {
        !self.has_killed && self.cfg.is_top_level(self.block)
    }

    fn interpolate_in_registers(&mut self, op: Opcode, srcs: &[Word], op_sel: u8) -> Word {
        let mods = Mods::Vinterp { valu: ValuMods { op_sel, ..ValuMods::NONE }, wait_exp: 7 };
        let mut inst = self.on_vgprs(op, srcs).with_mods(mods);
        // Until here a copy of the parameters must include the helper lanes.
        if self.exec_mode == ExecMode::Any && self.has_whole_quads() {
            inst.exec_mode = ExecMode::Wqm;
        }
        self.push_for_result(inst)
    }

    pub(super) fn export(&mut self, inst: ir::Inst, export: Export) -> Result<(), Error> {
        let is_gcn_style = self.target.generation() < Generation::Gfx11;
        self.require(inst, Exp, "an export")?;
        if export.compressed && !is_gcn_style {
            return Err(self.unsupported(inst, "a compressed export"));
        }
        if !self.has_export_target(export.target) {
            return Err(self.unsupported(inst, format!("export target {}", export.target)));
        }
        let bits = if export.compressed { 2 } else { 1 };
        let mut exp = Inst::machine(Exp, &[], &[]).with_exec_mode(ExecMode::Exact);
        if is_dual_source(export) {
            self.set_exec_mode(ExecMode::StrictWqm);
        }
        for (index, &value) in self.ir.operands(inst).iter().enumerate() {
            let is_enabled = export.enable >> (bits * index) & ((1 << bits) - 1) != 0;
            exp.srcs.push(if is_enabled { self.own_vgpr(self.word(value)).into() } else { Operand::OFF });
        }
        if is_dual_source(export) {
            self.need_helpers(&[]);
        }
        let Export { target, compressed, done, valid_mask, .. } = export;
        let valid_mask = valid_mask && is_gcn_style;
        self.push(exp.with_mods(Mods::Export(ExportMods {
            target,
            done,
            compressed,
            valid_mask,
            row: false,
        })));
        Ok(())
    }

    fn has_export_target(&self, target: u8) -> bool {
        let generation = self.target.generation();
        match target {
            0..=8 | 12..=15 => true,
            9 | 32..=63 => generation < Generation::Gfx11,
            16 | 20 => generation >= Generation::Gfx10,
            21 | 22 => generation >= Generation::Gfx11,
            _ => false,
        }
    }
}
