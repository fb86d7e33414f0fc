//! Vector ALU instructions and their modifiers.

use super::Printer;
use crate::codec::{constant_type, encoded_srcs, is_permlane};
use crate::text::push_hex;
use crate::{
    Dpp, Format, Inst, Mods, OpFlags, Opcode, Operand, OperandType, Sdwa, ValuMods, fits_short_encoding,
};

const SELECTIONS: [&str; 7] = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];

fn bit_list(mask: u8, count: usize) -> impl Iterator<Item = u32> {
    (0..count).map(move |index| u32::from(mask >> index & 1))
}

impl Printer<'_> {
    pub(super) fn valu(&mut self, inst: &Inst) {
        let (info, mods) = (inst.op.info(), inst.valu_mods());
        let is_short = fits_short_encoding(inst, self.target);
        self.mnemonic(inst);
        let has_one_form = info.has(OpFlags::SHORT_ONLY | OpFlags::CROSS_LANE) || inst.op == Opcode::VNop;
        match inst.mods {
            Mods::Sdwa(..) => self.out.push_str("_sdwa"),
            Mods::Dpp(..) => self.out.push_str(if is_short { "_dpp" } else { "_e64_dpp" }),
            _ if has_one_form => {}
            _ if is_short => self.out.push_str("_e32"),
            _ => self.flag(inst.op.short_form(self.target).is_some(), "_e64"),
        }
        self.valu_operands(inst, encoded_srcs(inst.op));
        if inst.mods == Mods::None {
            return;
        }
        if info.format == Format::Vop3p {
            self.packed_mods(inst, mods);
        } else if !is_short && inst.op != Opcode::VCndmaskB16 {
            self.op_sel(inst.op, mods.op_sel);
        }
        self.result_mods(mods);
        match inst.mods {
            Mods::Dpp(_, dpp) => self.dpp(dpp),
            Mods::Sdwa(_, sdwa) => self.sdwa(inst.op, sdwa),
            _ => {}
        }
    }

    pub(super) fn dual(&mut self, inst: &Inst) {
        let Some(halves) = inst.split_dual() else { return self.mnemonic(inst) };
        for (half, prefix) in halves.iter().zip(["v_dual_", " :: v_dual_"]) {
            self.out.push_str(prefix);
            self.out.push_str(match half.op {
                // GFX12 has it only here.
                Opcode::VDot2cF32F16 => "dot2acc_f32_f16",
                op => op.listed_name(self.target).and_then(|name| name.get(2..)).unwrap_or_default(),
            });
            self.has_operand = false;
            self.valu_operands(half, encoded_srcs(half.op) - usize::from(half.op == Opcode::VCndmaskB32));
        }
    }

    /// The results and the first `count` sources.
    pub(super) fn valu_operands(&mut self, inst: &Inst, count: usize) {
        let (info, mods) = (inst.op.info(), inst.valu_mods());
        let halves = if self.target.has_true16() { inst.op.info().halves() } else { 0 };
        let is_swap = matches!(inst.op, Opcode::VSwapB32 | Opcode::VSwapB16);
        let results = inst.op.def_types(self.target).len() - usize::from(is_swap);
        for def in inst.defs.iter().take(results) {
            self.next();
            def.print(self.out);
            self.half(halves & ValuMods::DST_HIGH, mods.op_sel);
        }
        let sext = if let Mods::Sdwa(_, sdwa) = inst.mods { sdwa.sext } else { 0 };
        let (neg, abs) = if info.has(OpFlags::PACKED) { (0, 0) } else { (mods.neg, mods.abs) };
        for index in 0..count {
            let (src, bit) = (inst.src(index), 1 << index);
            self.next();
            match src {
                Operand::Reg(range) if (neg | abs | sext | halves) & bit == 0 => range.print(self.out),
                _ if info.literal_src() == Some(index) => self.literal(src, info.srcs[index]),
                _ => {
                    let brackets = brackets(src, neg & bit != 0, abs & bit != 0, sext & bit != 0);
                    self.out.push_str(brackets.0);
                    self.value(src, constant_type(inst, index));
                    self.half(if src.is_vgpr() { halves & bit } else { 0 }, mods.op_sel);
                    self.out.push_str(brackets.1);
                }
            }
        }
    }

    /// Names the half of the operand that has `bit` in `op_sel`; nothing if `bit` is zero.
    fn half(&mut self, bit: u8, op_sel: u8) {
        self.flag(bit != 0, if op_sel & bit == 0 { ".l" } else { ".h" });
    }

    pub(super) fn op_sel(&mut self, op: Opcode, op_sel: u8) {
        if op_sel != 0 && is_permlane(op) {
            self.list(" op_sel", bit_list(op_sel, 2));
        } else if op_sel != 0 {
            self.list(" op_sel", bit_list(op_sel, op.info().srcs.len()).chain([u32::from(op_sel >> 3)]));
        }
    }

    pub(super) fn result_mods(&mut self, mods: ValuMods) {
        self.flag(mods.clamp, " clamp");
        self.out.push_str(["", " mul:2", " mul:4", " div:2"][mods.omod as usize]);
    }

    fn packed_mods(&mut self, inst: &Inst, mods: ValuMods) {
        let info = inst.op.info();
        let (count, is_packed) = (info.srcs.len(), info.has(OpFlags::PACKED));
        let all = (1 << count) - 1;
        let lists = [
            (" op_sel", mods.op_sel, 0),
            (" op_sel_hi", mods.op_sel_hi, if is_packed { all } else { 0 }),
            (" neg_lo", mods.neg, 0),
            (" neg_hi", mods.abs, 0),
        ];
        for &(name, mask, default) in &lists[..if is_packed { 4 } else { 2 }] {
            if mask & all != default {
                self.list(name, bit_list(mask, count));
            }
        }
    }

    fn dpp(&mut self, dpp: Dpp) {
        let (Dpp::Row { fetch_inactive, .. } | Dpp::Lanes8 { fetch_inactive, .. }) = dpp;
        match dpp {
            Dpp::Lanes8 { select: [a, b, c], .. } => {
                self.list(" dpp8", (0..8).map(|lane| u32::from_le_bytes([a, b, c, 0]) >> (3 * lane) & 7));
            }
            Dpp::Row { control, row_mask, bank_mask, bound_ctrl, .. } => {
                self.dpp_control(control);
                for (name, mask) in [(" row_mask:", row_mask), (" bank_mask:", bank_mask)] {
                    self.out.push_str(name);
                    push_hex(self.out, mask.into());
                }
                self.flag(bound_ctrl, " bound_ctrl:1");
            }
        }
        self.flag(fetch_inactive, " fi:1");
    }

    fn dpp_control(&mut self, control: u16) {
        let (name, amount) = match control {
            ..=0xff => {
                return self.list(" quad_perm", (0..4).map(|lane| u32::from(control >> (2 * lane) & 3)));
            }
            0x140 => return self.out.push_str(" row_mirror"),
            0x141 => return self.out.push_str(" row_half_mirror"),
            0x101..=0x10f => (" row_shl:", control & 15),
            0x111..=0x11f => (" row_shr:", control & 15),
            0x121..=0x12f => (" row_ror:", control & 15),
            0x130 => (" wave_shl:", 1),
            0x134 => (" wave_rol:", 1),
            0x138 => (" wave_shr:", 1),
            0x13c => (" wave_ror:", 1),
            0x142 => (" row_bcast:", 15),
            0x143 => (" row_bcast:", 31),
            0x150..0x160 => (" row_share:", control & 15),
            0x160..0x170 => (" row_xmask:", control & 15),
            _ => (" dpp_ctrl:", control),
        };
        self.number(name, amount);
    }

    fn sdwa(&mut self, op: Opcode, sdwa: Sdwa) {
        let info = op.info();
        if info.defs.first() != Some(&OperandType::Mask) {
            let unused = ["PAD", "SEXT", "PRESERVE"][sdwa.dst_unused as usize];
            self.out.extend([" dst_sel:", SELECTIONS[sdwa.dst_sel as usize], " dst_unused:UNUSED_", unused]);
        }
        for (name, sel) in [" src0_sel:", " src1_sel:"].into_iter().zip(sdwa.src_sel).take(info.srcs.len()) {
            self.out.extend([name, SELECTIONS[sel as usize]]);
        }
    }
}

/// What stands before and after a source with these modifiers.
pub(super) fn brackets(src: Operand, neg: bool, abs: bool, sext: bool) -> (&'static str, &'static str) {
    match (neg, abs) {
        _ if sext => ("sext(", ")"),
        (false, false) => ("", ""),
        (false, true) => ("|", "|"),
        (true, true) => ("-|", "|"),
        (true, false) if src.reg().is_some() => ("-", ""),
        // A minus would become part of the number.
        (true, false) => ("neg(", ")"),
    }
}
