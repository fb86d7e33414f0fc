//! Memory instructions.

use super::Printer;
use crate::cache_names::{Direction, print_cache};
use crate::codec::{data_order, effective_cache, has_two_offsets};
use crate::text::push_hex;
use crate::{BufferSrc, Cache, FlatSrc, Format, Generation, Inst, MemOp, Mods, Operand};

impl Printer<'_> {
    fn cache(&mut self, inst: &Inst, cache: Cache) {
        let direction = Direction::of(inst.op.mem_op());
        print_cache(effective_cache(inst, cache, self.target), direction, self.target.generation(), self.out);
    }

    pub(super) fn smem(&mut self, inst: &Inst) {
        self.mnemonic(inst);
        self.result(inst);
        if inst.op.mem_op().is_none() {
            return;
        }
        let mods = if let Mods::Smem(mods) = inst.mods { mods } else { Default::default() };
        self.operand(inst.src(0));
        let has_register = !inst.src(1).is_off();
        if has_register {
            self.operand(inst.src(1));
        }
        if !has_register || mods.offset != 0 {
            self.out.push_str(if has_register { " offset:" } else { ", " });
            if self.target.generation() < Generation::Gfx8 {
                push_hex(self.out, mods.offset as u32 / 4);
            } else {
                self.flag(mods.offset < 0, "-");
                push_hex(self.out, mods.offset.unsigned_abs());
            }
        }
        self.cache(inst, mods.cache);
    }

    pub(super) fn buffer(&mut self, inst: &Inst) {
        self.mnemonic(inst);
        let Some(op) = inst.op.mem_op() else { return };
        let mods = if let Mods::Buffer(mods) = inst.mods { mods } else { Default::default() };
        if op.is_load() {
            self.result(inst);
        } else {
            self.operand(inst.src(BufferSrc::Data));
        }
        self.operand(inst.src(BufferSrc::Address));
        self.operand(inst.src(BufferSrc::Resource));
        match inst.src(BufferSrc::ScalarOffset) {
            Operand::Off | Operand::Const(0) => {
                self.out.push_str(if self.target.generation() < Generation::Gfx12 {
                    ", 0"
                } else {
                    ", null"
                });
            }
            offset => self.operand(offset),
        }
        if inst.op.info().format == Format::Mtbuf {
            self.number(" format:", mods.format);
        }
        self.flag(mods.idxen, " idxen");
        self.flag(mods.offen, " offen");
        self.flag(mods.addr64, " addr64");
        self.nonzero(" offset:", mods.offset as i32);
        self.cache(inst, mods.cache);
        self.flag(mods.tfe, " tfe");
    }

    pub(super) fn flat(&mut self, inst: &Inst) {
        let mods = if let Mods::Flat(mods) = inst.mods { mods } else { Default::default() };
        self.mnemonic(inst);
        if let Some(op) = inst.op.mem_op() {
            self.result(inst);
            self.operand(inst.src(FlatSrc::VectorAddress));
            if !op.is_load() {
                self.operand(inst.src(FlatSrc::Data));
            }
            if inst.op.info().format != Format::Flat {
                self.operand(inst.src(FlatSrc::ScalarAddress));
            }
        }
        self.nonzero(" offset:", mods.offset);
        self.cache(inst, mods.cache);
    }

    pub(super) fn lds(&mut self, inst: &Inst) {
        let mods = if let Mods::Ds(mods) = inst.mods { mods } else { Default::default() };
        let mem_op = inst.op.mem_op();
        if mem_op.is_some_and(|op| op.atomic().is_some()) && !inst.defs.is_empty() {
            inst.op.print_returning(self.target, self.out);
        } else {
            self.mnemonic(inst);
        }
        self.result(inst);
        let values = |op: MemOp| usize::from(op.data_dwords(self.target) / op.value_dwords(self.target));
        let count = mem_op.map_or(inst.op.info().srcs.len(), |op| 1 + values(op));
        for index in data_order(inst.op, self.target).into_iter().filter(|&index| index < count) {
            self.operand(inst.src(index));
        }
        if has_two_offsets(inst.op) {
            self.nonzero(" offset0:", (mods.offset & 0xff).into());
            self.nonzero(" offset1:", (mods.offset >> 8).into());
        } else {
            self.nonzero(" offset:", mods.offset.into());
        }
        self.flag(mods.gds, " gds");
    }
}
