//! The counters in LDS and GDS.

use amdgcn_ir::{self as ir, CallingConvention, CounterOp, OrderedCount, Type};
use amdgcn_isa::Generation::{Gfx10, Gfx11};
use amdgcn_isa::Opcode::*;
use amdgcn_isa::{DsMods, Mods};

use super::selector::Selector;
use crate::Error;
use crate::mir::{ExecMode, Inst, Motion};

impl Selector<'_> {
    pub(super) fn counter(&mut self, inst: ir::Inst, op: CounterOp) -> Result<(), Error> {
        let (words, result) = (self.words(self.ir.operands(inst)), self.ir.result(inst));
        let (opcode, offset, gds, m0, data) = match op {
            CounterOp::Append { consumes, gds } => {
                (if consumes { DsConsume } else { DsAppend }, 0, gds, Some(words[0]), None)
            }
            CounterOp::Ordered(fields) => {
                (DsOrderedCount, self.ordered_offset(inst, fields)?, true, Some(words[0]), Some(words[1]))
            }
            CounterOp::GsRegister { offset, subtracts } => {
                (if subtracts { DsSubGsRegRtn } else { DsAddGsRegRtn }, offset, true, None, Some(words[0]))
            }
        };
        if gds && !self.target.has_gds() {
            return Err(self.unsupported(inst, "GDS"));
        }
        self.require(inst, opcode, "a streamout register")?;
        let old = self.fresh_vgprs(opcode.info().defs[0].dwords(self.target).into());
        let data = data.map(|data| self.vgpr(data).into());
        m0.into_iter().for_each(|m0| self.set_m0(m0));
        let update =
            Inst::machine(opcode, &[old], data.as_slice()).with_mods(Mods::Ds(DsMods { offset, gds }));
        self.push(update.with_exec_mode(ExecMode::Exact).with_motion(Motion::Store));
        match self.ir.ty(result) {
            Type::I64 => self.define_pair(result, self.split(old)),
            _ => self.define(result, self.out.values.of(&old)[0]),
        }
        Ok(())
    }

    /// `ds_ordered_count` has its fields in the offset.
    fn ordered_offset(&self, inst: ir::Inst, fields: OrderedCount) -> Result<u16, Error> {
        let OrderedCount { index, dwords, swaps, releases, is_done } = fields;
        if (dwords > 0) != (self.target.generation() >= Gfx10) {
            return Err(self.unsupported(inst, format!("an ordered count of {dwords} dwords")));
        }
        let stage = match self.ir.convention {
            CallingConvention::Hull | CallingConvention::Local | CallingConvention::Export => {
                return Err(self.unsupported(inst, "an ordered count in this stage"));
            }
            _ if self.target.generation() >= Gfx11 => 0,
            CallingConvention::Pixel => 1,
            CallingConvention::Vertex => 2,
            CallingConvention::Geometry => 3,
            _ => 0,
        };
        let flags = u8::from(releases) | u8::from(is_done) << 1 | u8::from(swaps) << 4;
        Ok(u16::from_le_bytes([index << 2, flags | stage << 2 | dwords.saturating_sub(1) << 6]))
    }
}
