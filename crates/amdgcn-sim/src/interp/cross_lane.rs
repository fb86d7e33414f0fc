//! Operations that see other lanes.

use amdgcn_ir::{BinaryOp, Inst, LaneOp, Op, RegisterFile, Type, Value};

use super::alu::Alu;
use super::datum::Datum;
use super::interpreter::Interpreter;
use super::plan::Reach;
use crate::math::{dpp_source, lanes, low_bits, permute_width, swizzle_source, whole_quads};

/// The lanes that take part in an instruction.
#[derive(Clone, Copy)]
struct Participants {
    sure: u64,
    /// Helpers, which a compiler may have turned on or off.
    maybe: u64,
}

const ANY: Datum = Datum::any(Type::I32);

impl Interpreter<'_> {
    fn participants(&self, inst: Inst) -> Participants {
        let narrow =
            Participants { sure: self.live(), maybe: self.lanes_of(inst) & !self.live() | self.terminated };
        match self.plan.reach[inst] {
            Reach::Live => narrow,
            _ if self.plan.may_be_narrow[inst] => narrow,
            Reach::Helpers => Participants { sure: self.active, maybe: self.terminated },
            Reach::Quads | Reach::Wave => Participants { sure: self.lanes_of(inst), maybe: 0 },
        }
    }

    /// The value in the first lane that takes part.
    pub(super) fn first(&self, inst: Inst, value: Value) -> Datum {
        let Participants { sure, maybe } = self.participants(inst);
        let candidates = (sure | maybe) & (sure ^ sure.wrapping_sub(1));
        let shared = self.values.shared(value).filter(|_| self.plan.reach[inst] <= Reach::Helpers);
        shared
            .or_else(|| lanes(candidates).map(|lane| self.peek(value, lane)).reduce(Datum::or))
            .unwrap_or(ANY)
    }

    /// The value in another lane, or `otherwise` if that takes no part.
    fn fetch(
        &self,
        participants: Participants,
        value: Value,
        from: Option<usize>,
        otherwise: Datum,
    ) -> Datum {
        match from.filter(|&from| from < self.lane_count) {
            Some(from) if participants.sure >> from & 1 == 1 => self.peek(value, from),
            Some(from) if participants.maybe >> from & 1 == 1 => ANY,
            _ => otherwise,
        }
    }

    /// The value in another lane whether or not that takes part.
    pub(super) fn fetch_any(&self, inst: Inst, value: Value, from: usize) -> Datum {
        let is_computed = self.function.def_inst(value).is_some_and(|def| self.plan.reach[def] > Reach::Live);
        if self.participants(inst).maybe >> from & 1 == 0 || is_computed {
            self.peek(value, from)
        } else {
            ANY
        }
    }

    fn ballot(&self, participants: Participants, condition: Value) -> Datum {
        let bit = |lane: usize| self.peek(condition, lane).map_bits(|bit| bit << lane);
        let undef = Datum::partly(0, participants.maybe);
        lanes(participants.sure).map(bit).fold(undef, |all, bit| all.join(bit, 0))
    }

    pub(super) fn opaque(&mut self, inst: Inst, file: RegisterFile) {
        let value = self.function.operands(inst)[0];
        match file {
            RegisterFile::Scalar => self.define_uniform(inst, self.first(inst, value)),
            RegisterFile::Vector => self.define(inst, |this, lane| this.peek(value, lane)),
        }
    }

    pub(super) fn cross_lane(&mut self, inst: Inst, op: LaneOp) {
        let (operands, participants) = (self.function.operands(inst), self.participants(inst));
        let x = operands[0];
        let lane_number =
            |this: &Self| this.first(inst, operands[1]).known().map(|n| n as usize % this.lane_count);
        match op {
            LaneOp::Ballot => {
                let ty = self.function.ty(self.function.result(inst));
                self.define_uniform(inst, self.ballot(participants, x).truncate(ty));
            }
            LaneOp::Reduce(op) => self.define_uniform(inst, self.reduce(inst, op, participants)),
            LaneOp::QuadMask | LaneOp::WqmMask | LaneOp::BitReplicate => {
                let ty = self.function.ty(self.function.result(inst));
                let bits = self.first(inst, x).known().map(|bits| match op {
                    LaneOp::QuadMask => lanes(bits).fold(0, |mask, bit| mask | 1 << (bit / 4)),
                    LaneOp::WqmMask => whole_quads(bits),
                    _ => lanes(bits).fold(0, |mask, bit| mask | 3 << (2 * bit)),
                });
                self.define_uniform(inst, bits.map_or(Datum::any(ty), Datum::exact));
            }
            LaneOp::ReadFirstLane => self.define_uniform(inst, self.first(inst, x)),
            LaneOp::Read => {
                self.define_uniform(
                    inst,
                    lane_number(self).map_or(ANY, |from| self.fetch_any(inst, x, from)),
                );
            }
            LaneOp::Write => {
                let (written, to) = (self.first(inst, x), lane_number(self));
                self.define(inst, |this, lane| {
                    to.map_or(ANY, |to| if to == lane { written } else { this.peek(operands[2], lane) })
                });
            }
            LaneOp::InverseBallot => {
                let mask = self.first(inst, x);
                self.define(inst, |_, lane| mask.map_bits(|bits| bits >> lane & 1));
            }
            LaneOp::WqmVote => {
                let mask = self.ballot(participants, x);
                self.define(inst, |_, lane| match mask.map_bits(|bits| bits >> (lane & !3) & 0xf) {
                    quad if quad.bits & !quad.unknown != 0 => true.into(),
                    quad => quad.known().map_or(Datum::any(Type::I1), |_| false.into()),
                });
            }
            LaneOp::MbcntLo | LaneOp::MbcntHi => self.define(inst, |this, lane| {
                let below = low_bits(lane as u32) >> if op == LaneOp::MbcntLo { 0 } else { 32 };
                let counted = this.peek(x, lane).map_bits(|mask| mask & below).known();
                let both = counted.zip(this.peek(operands[1], lane).known());
                both.map_or(ANY, |(mask, base)| (base as u32).wrapping_add(mask.count_ones()).into())
            }),
            LaneOp::SetInactive => self.define(inst, |this, lane| {
                let helpers = this.active & !this.live() | this.terminated;
                let source = operands[usize::from(this.active >> lane & 1 == 0)];
                if helpers >> lane & 1 == 1 { ANY } else { this.peek(source, lane) }
            }),
            LaneOp::Wqm | LaneOp::SoftWqm | LaneOp::StrictWqm | LaneOp::StrictWwm => {
                self.define(inst, |this, lane| this.peek(x, lane));
            }
            _ => self.define(inst, |this, lane| this.permuted(inst, op, participants, lane)),
        }
    }

    fn reduce(&self, inst: Inst, op: BinaryOp, participants: Participants) -> Datum {
        let x = self.function.operands(inst)[0];
        let alu = Alu::new(self.function, inst, false, self.plan.target).with_op(Op::Binary(op));
        let mode = self.function.attributes.float_mode;
        let alu = if self.world.flushes_dynamic_denormals() { alu.flushing_dynamic(mode) } else { alu };
        let start = matches!(op, BinaryOp::Sub | BinaryOp::FSub).then_some(Datum::ZERO);
        let data = start.into_iter().chain(lanes(participants.sure).map(|lane| self.peek(x, lane)));
        // A lone value still meets the identity, which flushes it or makes it quiet.
        let alone = |datum| match op {
            BinaryOp::FAdd => {
                alu.evaluate([&datum, &Datum::exact(1 << (self.function.ty(x).bits() - 1)), &datum])
            }
            BinaryOp::FMin | BinaryOp::FMax => alu.evaluate([&datum; 3]),
            _ => datum,
        };
        let all = data
            .reduce(|so_far, next| alu.evaluate([&so_far, &next, &next]))
            .map(|all| if participants.sure.is_power_of_two() { alone(all) } else { all });
        all.filter(|_| participants.maybe == 0).unwrap_or(Datum::any(self.function.ty(x)))
    }

    fn permuted(&self, inst: Inst, op: LaneOp, participants: Participants, lane: usize) -> Datum {
        let operands = self.function.operands(inst);
        let [first, second] = [0, 1].map(|index| operands[index.min(operands.len() - 1)]);
        let old_or_zero = |is_zero| if is_zero { Datum::ZERO } else { self.peek(first, lane) };
        let width = permute_width(self.plan.target);
        let addressed = |lane: usize| {
            let index = self.peek(first, lane).map_bits(|address| address >> 2 & low_bits(width));
            index.known().map(|index| lane >> width << width | index as usize)
        };
        match op {
            LaneOp::Dpp(dpp) if dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 == 0 => {
                self.peek(first, lane)
            }
            LaneOp::Dpp(dpp) => dpp_source(dpp.control.into(), lane)
                .map_or(ANY, |from| self.fetch(participants, second, from, old_or_zero(dpp.bound_control))),
            LaneOp::Dpp8(selectors) => {
                let from = lane & !7 | (selectors >> (lane % 8 * 3) & 7) as usize;
                self.fetch(participants, first, Some(from), Datum::ZERO)
            }
            LaneOp::Shuffle => {
                let from = self.peek(second, lane).known();
                from.map_or(ANY, |from| {
                    self.fetch(participants, first, Some(from as usize % self.lane_count), ANY)
                })
            }
            LaneOp::Permlane16 { cross, fetch_inactive, bound_control }
            | LaneOp::Permlane16Var { cross, fetch_inactive, bound_control } => {
                let selector = match op {
                    LaneOp::Permlane16Var { .. } => self.peek(operands[2], lane).known(),
                    _ => {
                        self.first(inst, operands[2 + lane / 8 % 2]).known().map(|all| all >> (lane % 8 * 4))
                    }
                };
                let Some(selector) = selector else { return ANY };
                let from = lane & !15 ^ (usize::from(cross) * 16) | (selector & 15) as usize;
                match fetch_inactive {
                    true => self.fetch(participants, second, Some(from), ANY),
                    false => self.fetch(participants, second, Some(from), old_or_zero(bound_control)),
                }
            }
            LaneOp::Permlane64 => self.fetch_any(inst, first, (lane ^ 32) % self.lane_count),
            LaneOp::Swizzle(pattern) => {
                let from = swizzle_source(pattern.into(), lane, self.plan.target.generation());
                self.fetch(participants, first, Some(from), Datum::ZERO)
            }
            LaneOp::BackwardPermute => {
                addressed(lane).map_or(ANY, |from| self.fetch(participants, second, Some(from), Datum::ZERO))
            }
            _ if participants.maybe != 0
                || lanes(participants.sure).any(|from| addressed(from).is_none()) =>
            {
                ANY
            }
            _ => {
                let sender = lanes(participants.sure).filter(|&from| addressed(from) == Some(lane)).last();
                self.fetch(participants, second, sender, Datum::ZERO)
            }
        }
    }
}
