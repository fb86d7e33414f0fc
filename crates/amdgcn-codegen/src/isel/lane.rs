//! Operations across lanes, and the borders of whole-quad and whole-wave regions.

use amdgcn_ir::{self as ir, CallingConvention, Dpp, LaneOp, RegisterFile, Type};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{self as isa, DsMods, Generation, Mods, ValuMods};

use super::location::Condition;
use super::selector::Selector;
use super::word::Word;
use crate::Error;
use crate::mir::{ExecMode, Inst, Motion, Op, Operand, RegFile};

/// Whether the chip has this value of `dpp_ctrl`.
fn has_dpp_control(control: u16, target: isa::Target) -> bool {
    let is_rdna = target.generation() >= Generation::Gfx10;
    match control {
        0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 => target.has_dpp(),
        0x130 | 0x134 | 0x138 | 0x13c | 0x142 | 0x143 => target.has_dpp() && !is_rdna,
        0x150..=0x16f => is_rdna,
        _ => false,
    }
}

impl Selector<'_> {
    pub(super) fn cross_lane(&mut self, inst: ir::Inst, op: LaneOp) -> Result<(), Error> {
        let (operands, result) = (self.ir.operands(inst), self.ir.result(inst));
        match op {
            LaneOp::Ballot => {
                let active = self.active_lanes_of(operands[0]);
                let values = self.out.values.of(&active);
                let pair = [0, 1].map(|part| values.get(part).map_or(Word::ZERO, |&value| value.into()));
                if self.ir.ty(result) == Type::I64 {
                    self.define_pair(result, pair)
                } else {
                    self.define(result, pair[0])
                }
            }
            LaneOp::InverseBallot => {
                let bits = if self.ir.ty(operands[0]) == Type::I64 {
                    self.pair(operands[0])
                } else {
                    [self.word(operands[0]), Word::ZERO]
                };
                let mask = self.sgpr_tuple(&bits[..self.target.mask_dwords().into()]);
                self.define_mask(result, mask);
            }
            LaneOp::QuadMask | LaneOp::WqmMask | LaneOp::BitReplicate => self.mask_function(inst, op)?,
            LaneOp::WqmVote => {
                let active = self.active_lanes_of(operands[0]);
                let mask = self.mask_op([SWqmB32, SWqmB64], &[active]);
                self.define_mask(result, mask);
            }
            _ => {
                let word = self.move_between_lanes(inst, op, &self.words(operands))?;
                self.define(result, word);
            }
        }
        Ok(())
    }

    /// A scalar instruction on the first lane's value.
    fn mask_function(&mut self, inst: ir::Inst, op: LaneOp) -> Result<(), Error> {
        let (x, result) = (self.ir.operands(inst)[0], self.ir.result(inst));
        let is_wide = self.ir.ty(result) == Type::I64;
        let opcode = match op {
            LaneOp::QuadMask => [SQuadmaskB32, SQuadmaskB64][usize::from(is_wide)],
            LaneOp::WqmMask => [SWqmB32, SWqmB64][usize::from(is_wide)],
            _ => SBitreplicateB64B32,
        };
        self.require(inst, opcode, "`s.bitreplicate`")?;
        let source = match self.ir.ty(x) {
            Type::I64 => {
                let pair = self.pair(x).map(|word| self.first_lane(word));
                self.sgpr_tuple(&pair)
            }
            _ => self.first_lane(self.word(x)).into(),
        };
        let def = self.fresh_sgprs(1 + usize::from(is_wide));
        self.salu_into(opcode, &[def], &[source]);
        if is_wide {
            self.define_pair(result, self.split(def))
        } else {
            self.define(result, self.out.values.of(&def)[0])
        }
        Ok(())
    }

    fn active_lanes_of(&mut self, condition: ir::Value) -> Operand {
        let active = self.mask_op([SAndB32, SAndB64], &[self.mask(condition), self.target.exec().into()]);
        self.pin_last();
        active
    }

    fn move_between_lanes(&mut self, inst: ir::Inst, op: LaneOp, words: &[Word]) -> Result<Word, Error> {
        Ok(match (op, words) {
            (LaneOp::MbcntLo, &[mask, base]) => self.valu(VMbcntLoU32B32, [mask, base]),
            (LaneOp::MbcntHi, &[_, base]) if !self.target.is_wave64() => base,
            (LaneOp::MbcntHi, &[mask, base]) => self.valu(VMbcntHiU32B32, [mask, base]),
            (LaneOp::ReadFirstLane, &[x]) => self.first_lane(x),
            (LaneOp::Read, &[x, _]) if x.is_scalar() => x,
            (LaneOp::Read, &[x, lane]) => {
                let (lane, result) = (self.lane_number(lane), self.fresh_sgpr());
                self.push_side_effect_free(Inst::machine(
                    VReadlaneB32,
                    &[result.into()],
                    &[x.into(), lane.into()],
                ));
                self.pin_last();
                result.into()
            }
            // `v_writelane` would also write an inactive lane, which may belong to another value.
            (LaneOp::Write, &[x, lane, old]) => {
                let (x, lane) = (self.first_lane(x), self.lane_number(lane));
                let mask = self.mask_op([SLshlB32, SLshlB64], &[Operand::constant(1), lane.into()]);
                self.choose(Condition::Mask(mask), x, old)
            }
            (LaneOp::Dpp(_), _) if let Some((x, mods)) = self.quad_read(inst) => {
                let read = self.on_vgprs(VMovB32, &[x]).with_mods(mods);
                self.push_for_result(read)
            }
            (LaneOp::Dpp(dpp), &[old, x]) => self.row_move(inst, dpp, old, x)?,
            (LaneOp::Dpp8(select), &[x]) if self.target.has_dpp8() => {
                let [select @ .., _] = select.to_le_bytes();
                self.shuffle(
                    VMovB32,
                    &[x],
                    Mods::Dpp(ValuMods::NONE, isa::Dpp::Lanes8 { select, fetch_inactive: false }),
                )
            }
            (LaneOp::Permlane16 { cross, fetch_inactive, bound_control }, &[old, x, low, high]) => {
                let op = if cross { VPermlanex16B32 } else { VPermlane16B32 };
                self.require(inst, op, "`permlane16`")?;
                let (low, mut high) = (self.first_lane(low), self.first_lane(high));
                if low != high && low.as_const().is_some() {
                    // An instruction has room for one literal.
                    high = self.sgpr(high).into();
                }
                let srcs = [self.vgpr(x).into(), low.into(), high.into(), self.own_vgpr(old).into()];
                let op_sel = u8::from(fetch_inactive) | u8::from(bound_control) << 1;
                let result = self.vop3p(op, &srcs, ValuMods { op_sel, ..ValuMods::NONE });
                self.pin_last();
                result
            }
            (LaneOp::Permlane16Var { cross, fetch_inactive, bound_control }, &[old, x, selector]) => {
                let op = if cross { VPermlanex16VarB32 } else { VPermlane16VarB32 };
                self.require(inst, op, "`permlane16.var`")?;
                let op_sel = u8::from(fetch_inactive) | u8::from(bound_control) << 1;
                let result =
                    self.shuffle(op, &[x, selector, old], Mods::Valu(ValuMods { op_sel, ..ValuMods::NONE }));
                self.edit_last(|inst| inst.tied[0] = Some(2));
                result
            }
            (LaneOp::Permlane64, &[x]) if !self.target.is_wave64() || x.is_scalar() => x,
            (LaneOp::Permlane64, _) if self.target.has(VPermlane64B32) => {
                self.shuffle(VPermlane64B32, words, Mods::None)
            }
            (LaneOp::Swizzle(offset), _) => {
                self.shuffle(DsSwizzleB32, words, Mods::Ds(DsMods { offset, gds: false }))
            }
            (LaneOp::Permute, _) if self.target.has(DsPermuteB32) => {
                self.shuffle(DsPermuteB32, words, Mods::None)
            }
            (LaneOp::BackwardPermute, _) if self.target.has(DsBpermuteB32) => {
                self.shuffle(DsBpermuteB32, words, Mods::None)
            }
            (LaneOp::Wqm | LaneOp::SoftWqm, &[x]) => {
                if op == LaneOp::Wqm || self.wqm.needs_helpers {
                    self.need_helpers(&[x.into()]);
                }
                x
            }
            (LaneOp::StrictWqm | LaneOp::StrictWwm, &[x]) => {
                // The region may read arguments, whose helper lanes only whole-quad mode keeps.
                if op == LaneOp::StrictWqm && self.ir.convention == CallingConvention::Pixel {
                    self.need_helpers(&[x.into()]);
                }
                if x.is_scalar() { x } else { self.own_vgpr(x).into() }
            }
            (LaneOp::SetInactive, &[x, inactive]) => self.set_inactive(x, inactive),
            _ => return Err(self.unsupported(inst, "this operation across lanes")),
        })
    }

    /// The word in the file of new results, which alone a result can be tied to.
    pub(super) fn own_vgpr(&mut self, word: Word) -> crate::mir::Value {
        self.in_file(word, self.vector_file())
    }

    /// Keeps the helper lanes running up to here.
    pub(super) fn need_helpers(&mut self, after: &[Operand]) {
        self.push(Inst::new(Op::NeedHelpers, &[], after).with_exec_mode(ExecMode::Wqm));
        self.edit_last(|inst| inst.motion = Motion::Free);
    }

    fn first_lane(&mut self, x: Word) -> Word {
        if x.is_scalar() {
            return x;
        }
        let first = self.copy(x, RegFile::Sgpr);
        self.pin_last();
        first.into()
    }

    fn lane_number(&mut self, lane: Word) -> Word {
        let lane = self.first_lane(lane);
        let constant = if lane.is_undef() { Some(0) } else { lane.as_const() };
        constant.map_or(lane, |number| Word::Const(number % self.target.wave_size().lanes()))
    }

    fn shuffle(&mut self, op: Opcode, srcs: &[Word], mods: Mods) -> Word {
        let inst = self.on_vgprs(op, srcs).with_mods(mods);
        self.push_for_result(inst.with_motion(Motion::Fixed))
    }

    fn row_move(&mut self, source: ir::Inst, dpp: Dpp, old: Word, x: Word) -> Result<Word, Error> {
        let Dpp { control, row_mask, bank_mask, bound_control: bound_ctrl } = dpp;
        if !has_dpp_control(control, self.target) {
            return Err(self.unsupported(source, format!("DPP control {control:#x}")));
        }
        let row = isa::Dpp::Row { control, row_mask, bank_mask, bound_ctrl, fetch_inactive: false };
        let mut inst = self.on_vgprs(VMovB32, &[x]).with_mods(Mods::Dpp(ValuMods::NONE, row));
        if !(old.is_undef() || bound_ctrl && row_mask & bank_mask == 0xf) {
            inst.srcs.push(self.own_vgpr(old).into());
            inst.tied[0] = Some(1);
        }
        // Within a quad the lanes that matter are the same with and without helpers.
        Ok(self.push_for_result(inst.with_motion(if control <= 0xff { Motion::Free } else { Motion::Fixed })))
    }

    fn set_inactive(&mut self, x: Word, inactive: Word) -> Word {
        let region = self.exec_mode;
        if region == ExecMode::Any {
            return x;
        }
        self.set_exec_mode(ExecMode::Any);
        let active = self.mask_op([SMovB32, SMovB64], &[self.target.exec().into()]);
        self.pin_last();
        self.set_exec_mode(region);
        self.blend(active, x, inactive)
    }

    /// Empty inline assembly. It takes no instruction, but its operand must be in the file that it names.
    pub(super) fn opaque(&mut self, inst: ir::Inst, file: RegisterFile) {
        let x = self.word(self.ir.operands(inst)[0]);
        let word = match file {
            RegisterFile::Scalar => self.first_lane(x),
            // A value that leaves a loop must not stay where later iterations write all lanes.
            RegisterFile::Vector => self.own_vgpr(x).into(),
        };
        self.define(self.ir.result(inst), word);
    }
}
