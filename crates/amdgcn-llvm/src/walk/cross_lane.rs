//! The intrinsics that move data of any type between lanes, a dword at a time.

use amdgcn_ir::{Builder, Dpp, LaneOp, Op, Type, Value};

use super::arithmetic::{Extend, float_comparison};
use super::bits::Scalars;
use super::call::{flag, immediate, unsupported_types};
use super::callee::LaneCall;
use super::integer::int_predicate;
use super::refusal::Result;
use super::split_value::SplitValue;
use super::walker::Walker;
use crate::body::Node;

impl LaneCall {
    /// `name` follows `llvm.amdgcn.`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "readfirstlane" => Self::Plain(LaneOp::ReadFirstLane),
            "readlane" => Self::Plain(LaneOp::Read),
            "writelane" => Self::Plain(LaneOp::Write),
            "permlane64" => Self::Plain(LaneOp::Permlane64),
            "ds.permute" => Self::Plain(LaneOp::Permute),
            "ds.bpermute" => Self::Plain(LaneOp::BackwardPermute),
            "wqm" => Self::Plain(LaneOp::Wqm),
            "softwqm" => Self::Plain(LaneOp::SoftWqm),
            "strict.wqm" => Self::Plain(LaneOp::StrictWqm),
            "wwm" | "strict.wwm" => Self::Plain(LaneOp::StrictWwm),
            "set.inactive" => Self::Plain(LaneOp::SetInactive),
            "update.dpp" => Self::UpdateDpp,
            "mov.dpp" => Self::MovDpp,
            "mov.dpp8" => Self::MovDpp8,
            "permlane16" => Self::Permlane16 { cross: false },
            "permlanex16" => Self::Permlane16 { cross: true },
            "permlane16.var" => Self::Permlane16Var { cross: false },
            "permlanex16.var" => Self::Permlane16Var { cross: true },
            "ds.swizzle" => Self::Swizzle,
            "icmp" => Self::Compare { float: false },
            "fcmp" => Self::Compare { float: true },
            _ => return None,
        })
    }
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn lane_call(&mut self, call: Node<'m>, kind: LaneCall) -> Result<SplitValue> {
        let op = match kind {
            LaneCall::Plain(op) => op,
            LaneCall::UpdateDpp => LaneOp::Dpp(dpp(call, 2)?),
            LaneCall::MovDpp => LaneOp::Dpp(dpp(call, 1)?),
            LaneCall::MovDpp8 => LaneOp::Dpp8(immediate(call, 1, 24)?),
            LaneCall::Permlane16 { cross } => {
                LaneOp::Permlane16 { cross, fetch_inactive: flag(call, 4), bound_control: flag(call, 5) }
            }
            LaneCall::Permlane16Var { cross } => {
                LaneOp::Permlane16Var { cross, fetch_inactive: flag(call, 3), bound_control: flag(call, 4) }
            }
            LaneCall::Swizzle => LaneOp::Swizzle(immediate(call, 1, 16)? as u16),
            LaneCall::Compare { float } => return self.compare_ballot(call, float),
        };
        let (argument, emit) = (|index| call.operand(index), Op::Lane(op));
        match op {
            LaneOp::Dpp(_) if matches!(kind, LaneCall::MovDpp) => {
                self.map_dwords([argument(0)], |build, [x], ty| {
                    let old = build.function.undef(ty);
                    build.value(emit, &[old, x], ty)
                })
            }
            LaneOp::Dpp(_) | LaneOp::SetInactive => {
                self.map_dwords([argument(0), argument(1)], |build, pair, ty| build.value(emit, &pair, ty))
            }
            LaneOp::Read => {
                let lane = self.scalar(argument(1), Type::I32)?;
                self.map_dwords([argument(0)], |build, [x], ty| build.value(emit, &[x, lane], ty))
            }
            LaneOp::Write => {
                let lane = self.scalar(argument(1), Type::I32)?;
                self.map_dwords([argument(0), argument(2)], |build, [x, old], ty| {
                    build.value(emit, &[x, lane, old], ty)
                })
            }
            LaneOp::Permlane16 { .. } => {
                let (low, high) =
                    (self.scalar(argument(2), Type::I32)?, self.scalar(argument(3), Type::I32)?);
                let data = [argument(0), argument(1)];
                self.map_dwords(data, |build, [old, x], ty| build.value(emit, &[old, x, low, high], ty))
            }
            LaneOp::Permlane16Var { .. } => self
                .map_dwords([0, 1, 2].map(argument), |build, operands, ty| build.value(emit, &operands, ty)),
            LaneOp::Permute | LaneOp::BackwardPermute => {
                let address = self.scalar(argument(0), Type::I32)?;
                self.map_dwords([argument(1)], |build, [x], ty| build.value(emit, &[address, x], ty))
            }
            _ => self.map_dwords([argument(0)], |build, x, ty| build.value(emit, &x, ty)),
        }
    }

    /// Computes each dword of a result from that dword of operands of its type, filled up with zeros.
    pub(super) fn map_dwords<const N: usize>(
        &mut self,
        operands: [Node<'m>; N],
        mut compute: impl FnMut(&mut Builder<'_>, [Value; N], Type) -> Value,
    ) -> Result<SplitValue> {
        let info = self.type_info(operands[0].ty())?;
        let mut sources = [SplitValue::NONE; N];
        for (source, operand) in sources.iter_mut().zip(operands) {
            *source = self.bits(operand)?;
        }
        let ty = if info.bits() < 32 { Type::I32 } else { info.piece_type(32) };
        let mut results = Scalars::new();
        for offset in (0..info.bits()).step_by(32) {
            let dwords = sources.map(|source| self.piece(source, offset, ty));
            results.push(compute(&mut self.build, dwords, ty));
        }
        let dwords = self.join(results);
        Ok(self.slice(dwords, 0, info.bits()))
    }

    fn compare_ballot(&mut self, call: Node<'m>, float: bool) -> Result<SplitValue> {
        let (result, operand) = (self.type_info(call.ty())?, self.type_info(call.operand(0).ty())?);
        let (Some(ty @ (Type::I32 | Type::I64)), 1, 1) = (result.lane_type(), result.lanes, operand.lanes)
        else {
            return unsupported_types(call);
        };
        let predicate = immediate(call, 2, if float { 4 } else { 6 })?.into();
        let int_predicate = (!float).then(|| int_predicate(predicate)).transpose()?;
        let extend = Extend::of(int_predicate.is_some_and(|predicate| predicate.is_signed()));
        let (a, b) = (self.number(call.operand(0), extend)?, self.number(call.operand(1), extend)?);
        let condition = match int_predicate {
            Some(predicate) => self.build.icmp(predicate, a, b),
            None => float_comparison(&mut self.build, predicate, a, b),
        };
        let mask = self.build.value(Op::Lane(LaneOp::Ballot), &[condition], ty);
        Ok(self.join([mask]))
    }
}

fn dpp(call: Node<'_>, first: u32) -> Result<Dpp> {
    Ok(Dpp {
        control: immediate(call, first, 9)? as u16,
        row_mask: immediate(call, first + 1, 4)? as u8,
        bank_mask: immediate(call, first + 2, 4)? as u8,
        bound_control: flag(call, first + 3),
    })
}
