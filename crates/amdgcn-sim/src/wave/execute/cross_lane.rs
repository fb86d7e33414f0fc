//! Instructions that move data between lanes, or between registers in other ways than arithmetic does.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Dpp, Inst, Operand, ValuMods};

use super::results::Results;
use crate::math::{self, lanes, permute_width, swizzle_source};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Wave};

/// What a lane gets from a permutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneSource {
    Lane(usize),
    Zero,
    /// The lane keeps its old value.
    Disabled,
}

impl LaneSource {
    /// `from` is missing when it lies outside the row or the wave.
    fn new(from: Option<usize>, exec: u64, fetch_inactive: bool, zero_if_missing: bool) -> Self {
        match from.filter(|&from| fetch_inactive || exec >> from & 1 == 1) {
            Some(from) => Self::Lane(from),
            None if zero_if_missing => Self::Zero,
            None => Self::Disabled,
        }
    }
}

pub fn dpp_source(dpp: Dpp, lane: usize, exec: u64, lane_count: usize) -> Result<LaneSource, Cause> {
    Ok(match dpp {
        Dpp::Lanes8 { select: [a, b, c], fetch_inactive } => {
            let within = u32::from_le_bytes([a, b, c, 0]) >> (lane % 8 * 3) & 7;
            LaneSource::new(Some(lane & !7 | within as usize), exec, fetch_inactive, true)
        }
        Dpp::Row { row_mask, bank_mask, .. }
            if row_mask >> (lane / 16) & bank_mask >> (lane / 4 % 4) & 1 == 0 =>
        {
            LaneSource::Disabled
        }
        Dpp::Row { control, bound_ctrl, fetch_inactive, .. } => {
            let from = math::dpp_source(control.into(), lane)
                .ok_or_else(|| Cause::Unknown(format!("DPP control {control:#x}")))?;
            let from = from.filter(|&from| from < lane_count);
            LaneSource::new(from, exec, fetch_inactive, bound_ctrl)
        }
    })
}

impl Wave {
    pub(super) fn move_between_lanes(&mut self, inst: &Inst) -> Result<(), Cause> {
        let Some(&def) = inst.defs.first() else { return Ok(()) };
        let (exec, lane_count) = (self.exec(), self.registers.lane_count());
        let selector = self.registers.read(inst.src(1), 0).low(lane_count.ilog2());
        match inst.op {
            VReadfirstlaneB32 => {
                let lane = lanes(exec).next().unwrap_or(0);
                self.registers.write_scalar(def, self.registers.read(inst.src(0), lane));
            }
            VReadlaneB32 => {
                let value = self.registers.read(inst.src(0), selector.value as usize);
                self.registers.write_scalar(def, value.known_if(selector.is_known()));
            }
            VWritelaneB32 => {
                self.require_known(selector.is_known(), "the lane to write", None)?;
                self.registers.set_lane(
                    def.first,
                    selector.value as usize,
                    self.registers.read(inst.src(0), 0),
                );
            }
            VMqsadU32U8 => self.quad_msad(inst),
            VSwapB32 | VSwapB16 => self.swap(inst),
            VPermlane64B32 if lane_count == 32 => {}
            VPermlane64B32 => self.gather(inst, inst.src(0), |_, lane| (LaneSource::Lane(lane ^ 32), true)),
            VPermlane16B32 | VPermlanex16B32 | VPermlane16VarB32 | VPermlanex16VarB32 => {
                self.permute_rows(inst)
            }
            op => return Err(Cause::Unknown(op.name(self.target))),
        }
        Ok(())
    }

    /// Its operands are too wide for the ordinary arithmetic.
    fn quad_msad(&mut self, inst: &Inst) {
        let (Some(def), Some(sums)) = (inst.defs.first(), inst.src(2).reg()) else { return };
        for (lane, index) in lanes(self.exec()).flat_map(|lane| (0..4).map(move |index| (lane, index))) {
            let bytes = self.registers.read(inst.src(0), lane).field(8 * u32::from(index), 32);
            let [reference, sum] = [
                self.registers.read(inst.src(1), lane).low(32),
                self.registers.lane(sums.first.offset(index), lane),
            ];
            let value = Bits::from(math::dot::masked_sad(bytes.dword(), reference.dword(), sum.dword()));
            self.registers.set_lane(
                def.first.offset(index),
                lane,
                value.known_if([bytes, reference, sum].iter().all(|it| it.is_known())).low(32),
            );
        }
    }

    fn swap(&mut self, inst: &Inst) {
        let (Some(def), Some(source)) = (inst.defs.first(), inst.src(0).reg()) else { return };
        let op_sel = inst.valu_mods().op_sel;
        let width = if inst.op == VSwapB16 { 16 } else { 32 };
        let first = |bit: u8| if op_sel & bit == 0 { 0 } else { 16 };
        let places = [(def.first, first(ValuMods::DST_HIGH)), (source.first, first(1))];
        for lane in lanes(self.exec()) {
            let [a, b] = places.map(|(reg, first)| self.registers.lane(reg, lane) >> first);
            for ((reg, first), value) in places.into_iter().zip([b, a]) {
                self.registers.set_lane_field(reg, lane, first, width, value);
            }
        }
    }

    fn permute_rows(&mut self, inst: &Inst) {
        let (exec, op_sel) = (self.exec(), inst.valu_mods().op_sel);
        let other_row = if matches!(inst.op, VPermlanex16B32 | VPermlanex16VarB32) { 16 } else { 0 };
        self.gather(inst, inst.src(0), |wave, lane| {
            let column = match inst.op {
                VPermlane16VarB32 | VPermlanex16VarB32 => wave.registers.read(inst.src(1), lane).low(4),
                _ => wave.registers.read(inst.src(1 + lane / 8 % 2), 0).field(lane as u32 % 8 * 4, 4),
            };
            let from = lane & !15 ^ other_row | column.value as usize;
            (LaneSource::new(Some(from), exec, op_sel & 1 != 0, op_sel & 2 != 0), column.is_known())
        });
    }

    /// `ds_swizzle`, `ds_bpermute` and `ds_permute`, which touch no memory.
    pub(super) fn permute_through_lds(&mut self, inst: &Inst, offset: u16) {
        let (exec, generation) = (self.exec(), self.target.generation());
        let width = permute_width(self.target);
        let addressed = |wave: &Self, lane: usize| {
            let index = (wave.registers.read(inst.src(0), lane) + u32::from(offset).into()).field(2, width);
            (lane >> width << width | index.value as usize, index.is_known())
        };
        let active = |from| LaneSource::new(from, exec, false, true);
        match inst.op {
            DsSwizzleB32 => {
                self.gather(inst, inst.src(0), |_, lane| {
                    (active(Some(swizzle_source(offset.into(), lane, generation))), true)
                });
            }
            DsBpermuteB32 => self.gather(inst, inst.src(1), |wave, lane| {
                let (from, is_known) = addressed(wave, lane);
                (active(Some(from)), is_known)
            }),
            _ => {
                let is_known = lanes(exec).all(|from| addressed(self, from).1);
                self.gather(inst, inst.src(1), |wave, lane| {
                    (active(lanes(exec).filter(|&from| addressed(wave, from).0 == lane).last()), is_known)
                });
            }
        }
    }

    /// Gives each active lane the `data` of the lane that `choose` names, and says whether it knows.
    fn gather(&mut self, inst: &Inst, data: Operand, choose: impl Fn(&Self, usize) -> (LaneSource, bool)) {
        let Some(def) = inst.defs.first() else { return };
        let mut results = Results::new(self.exec());
        for lane in lanes(results.lanes) {
            let (source, is_known) = choose(self, lane);
            let value = match source {
                LaneSource::Lane(from) => self.registers.read(data, from),
                LaneSource::Zero => Bits::ZERO,
                LaneSource::Disabled => self.registers.lane(def.first, lane),
            };
            results.values[lane] = value.known_if(is_known);
        }
        lanes(results.lanes).for_each(|lane| self.registers.set_lane(def.first, lane, results.values[lane]));
    }
}
