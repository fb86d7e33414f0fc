//! Scalar ALU and program control instructions, with their symbolic immediates.

use super::Printer;
use crate::text::{push_hex, push_signed};
use crate::{Depctr, Format, Generation, Inst, OpFlags, Opcode, Operand, Waitcnt};

const DELAYS: [&str; 12] = [
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
const SKIPS: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

impl Printer<'_> {
    pub(super) fn salu(&mut self, inst: &Inst) {
        let info = inst.op.info();
        self.mnemonic(inst);
        if info.format == Format::Sopp {
            return self.control(inst);
        }
        if matches!(inst.op, Opcode::SSetregB32 | Opcode::SSetregImm32B32) {
            self.hardware_register(inst.imm());
        } else if !info.defs.is_empty() {
            self.result(inst);
        }
        for (index, &ty) in info.srcs.iter().enumerate().filter(|src| Some(src.0) != info.tied_src()) {
            self.next();
            if info.literal_src() == Some(index) || inst.op == Opcode::SSetregImm32B32 {
                self.literal(inst.src(index), ty);
            } else {
                self.value(inst.src(index), ty);
            }
        }
        match inst.op {
            Opcode::SGetregB32 => self.hardware_register(inst.imm()),
            Opcode::SSetregB32 | Opcode::SSetregImm32B32 => {}
            _ if info.format == Format::Sopk || inst.op.is_message_with_result() => {
                self.out.push_str(if info.has(OpFlags::WAIT) { " null, " } else { ", " });
                push_hex(self.out, inst.imm().into());
            }
            _ => {}
        }
    }

    fn hardware_register(&mut self, imm: u16) {
        self.next();
        self.number("hwreg(", imm & 63);
        self.number(", ", imm >> 6 & 31);
        self.number(", ", (imm >> 11) + 1);
        self.out.push(')');
    }

    fn control(&mut self, inst: &Inst) {
        let (info, imm) = (inst.op.info(), inst.imm());
        if info.has(OpFlags::NO_IMM) {
            return;
        }
        let start = self.out.len();
        match (inst.op, inst.src(0)) {
            (_, Operand::Const(distance)) if info.has(OpFlags::BRANCH) => {
                self.next();
                push_signed(self.out, distance as i32);
            }
            (_, label) if info.has(OpFlags::BRANCH) => self.operand(label),
            (Opcode::SWaitcnt, _) => self.waitcnt(imm),
            (Opcode::SWaitAlu, _) => self.depctr(imm),
            (Opcode::SDelayAlu, _) => self.delay(imm),
            (Opcode::SSendmsg, _) if imm == 3 && self.target.generation() >= Generation::Gfx11 => {
                self.out.push_str(" sendmsg(MSG_DEALLOC_VGPRS)");
            }
            (Opcode::SNop | Opcode::SSleep | Opcode::SSetprio | Opcode::STrap, _) => self.number(" ", imm),
            _ => {}
        }
        // What has no symbolic spelling is a number.
        if self.out.len() == start {
            self.next();
            push_hex(self.out, imm.into());
        }
    }

    fn waitcnt(&mut self, imm: u16) {
        let generation = self.target.generation();
        let (wait, none) = (Waitcnt::from_imm(imm, generation), Waitcnt::none(generation));
        let counts = [
            (" vmcnt(", wait.vm, none.vm),
            (" expcnt(", wait.exp, none.exp),
            (" lgkmcnt(", wait.lgkm, none.lgkm),
        ];
        for (name, count, none) in counts {
            if count != none && wait.imm(generation) == imm {
                self.number(name, count);
                self.out.push(')');
            }
        }
    }

    fn depctr(&mut self, imm: u16) {
        let none = Depctr::none(self.target);
        for counter in Depctr::ALL {
            if imm & !none == 0 && counter.count(imm) != counter.count(none) {
                self.out.extend([" depctr_", counter.name()]);
                self.number("(", counter.count(imm));
                self.out.push(')');
            }
        }
    }

    fn delay(&mut self, imm: u16) {
        let [first, skip, second] = [imm & 15, imm >> 4 & 7, imm >> 7].map(usize::from);
        let (Some(first), Some(skip), Some(second)) =
            (DELAYS.get(first), SKIPS.get(skip), DELAYS.get(second))
        else {
            return;
        };
        self.out.extend([" instid0(", first, ")"]);
        if imm >> 4 != 0 {
            self.out.extend([" | instskip(", skip, ") | instid1(", second, ")"]);
        }
    }
}
