//! Operations on the wave as a whole, and what the hardware knows about it.

use amdgcn_ir::{self as ir, Counter, IntPredicate, SystemValue, WaveOp};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{Generation, Mods, OpFlags};

use super::selector::Selector;
use super::word::{Pair, Word};
use crate::Error;
use crate::mir::{InitialExec, Inst, Motion, Op, Operand, RegFile};

/// The immediates of `s_getreg_b32` for the shader clock: GFX11's 20 bits, and GFX12's two dwords.
const CYCLES_20_BITS: u16 = 19 << 11 | 29;
const CYCLES_LOW: u16 = 31 << 11 | 29;
const CYCLES_HIGH: u16 = 31 << 11 | 30;

const WORKGROUP_BARRIER: u16 = u16::MAX;

fn counter_wait(counter: Counter) -> Opcode {
    match counter {
        Counter::Load => SWaitLoadcnt,
        Counter::Store => SWaitStorecnt,
        Counter::Sample => SWaitSamplecnt,
        Counter::Bvh => SWaitBvhcnt,
        Counter::Export => SWaitExpcnt,
        Counter::Ds => SWaitDscnt,
        Counter::Scalar => SWaitKmcnt,
    }
}

/// The opcode and the immediate of an operation that is just that.
fn control_inst(op: WaveOp) -> Option<(Opcode, u16)> {
    Some(match op {
        WaveOp::Wait(imm) => (SWaitcnt, imm),
        WaveOp::WaitCounter(counter, count) => (counter_wait(counter), count),
        WaveOp::SendMessage(imm) => (SSendmsg, imm),
        WaveOp::SendMessageHalt(imm) => (SSendmsghalt, imm),
        WaveOp::Nop(imm) => (SNop, imm),
        WaveOp::Sleep(imm) => (SSleep, imm),
        WaveOp::SetPriority(imm) => (SSetprio, imm),
        _ => return None,
    })
}

impl Selector<'_> {
    pub(super) fn wave_op(&mut self, inst: ir::Inst, op: WaveOp) -> Result<(), Error> {
        let operand = self.ir.operands(inst).first().copied();
        match (op, operand) {
            (WaveOp::Kill | WaveOp::Demote, Some(condition)) => self.end_lanes(op, condition),
            (WaveOp::InitExec | WaveOp::InitExecFromInput { .. }, Some(value)) => {
                self.initial_exec(inst, op, value)?
            }
            (WaveOp::Barrier, _) => self.barrier(),
            (WaveOp::Trap, _) => self.trap(),
            (WaveOp::DebugTrap, _) => self.debug_trap(),
            (WaveOp::BarrierSignal(id) | WaveOp::BarrierWait(id), _) => {
                self.require(inst, SBarrierSignal, "a split barrier")?;
                match op {
                    _ if id != WORKGROUP_BARRIER => {
                        return Err(self.unsupported(inst, format!("barrier {}", id as i16)));
                    }
                    WaveOp::BarrierSignal(_) => self.signal_barrier(),
                    _ => self.push_control(SBarrierWait, id),
                }
            }
            (WaveOp::End, _) => self.push(Inst::machine(SEndpgm, &[], &[]).with_motion(Motion::Barrier)),
            _ => match control_inst(op) {
                Some((opcode, imm)) => self.control(inst, opcode, imm, operand)?,
                None => self.scheduling_barrier(),
            },
        }
        Ok(())
    }

    fn control(
        &mut self,
        inst: ir::Inst,
        opcode: Opcode,
        imm: u16,
        operand: Option<ir::Value>,
    ) -> Result<(), Error> {
        self.require(inst, opcode, "this kind of wait")?;
        if let Some(m0) = operand {
            self.set_m0(self.word(m0));
        }
        self.push(Inst::machine(opcode, &[], &[]).with_mods(Mods::Imm(imm)).with_motion(Motion::Store));
        Ok(())
    }

    /// Adds an instruction with nothing but an immediate, which no load passes. A wait is soft.
    pub(super) fn push_control(&mut self, op: Opcode, imm: u16) {
        let mods = if op.info().has(OpFlags::WAIT) { Mods::SoftWait(imm) } else { Mods::Imm(imm) };
        self.push(Inst::machine(op, &[], &[]).with_mods(mods).with_motion(Motion::Store));
    }

    pub(super) fn scheduling_barrier(&mut self) {
        self.push(Inst::new(Op::SchedBarrier, &[], &[]).with_motion(Motion::Store));
    }

    fn barrier(&mut self) {
        let lanes = self.target.wave_size().lanes();
        let is_one_wave = self.ir.convention.is_compute()
            && self.ir.attributes.workgroup_size.is_some_and(|(_, most)| most <= lanes);
        if is_one_wave && self.options.optimize {
            self.scheduling_barrier();
        } else if self.target.has(SBarrier) {
            self.push(Inst::machine(SBarrier, &[], &[]).with_motion(Motion::Store));
        } else {
            self.signal_barrier();
            self.push_control(SBarrierWait, WORKGROUP_BARRIER);
        }
    }

    fn signal_barrier(&mut self) {
        self.push(Inst::machine(SBarrierSignal, &[], &[Word::ONES.into()]).with_motion(Motion::Store));
    }

    fn end_lanes(&mut self, op: WaveOp, condition: ir::Value) {
        let survivors = self.mask(condition);
        if survivors != Word::ONES.into() {
            self.has_killed |= op == WaveOp::Kill;
            self.out.usage.kills = true;
            let op = if op == WaveOp::Kill { Op::Kill } else { Op::Demote };
            self.push(Inst::new(op, &[], &[survivors]).with_motion(Motion::Barrier));
        }
    }

    fn initial_exec(&mut self, inst: ir::Inst, op: WaveOp, value: ir::Value) -> Result<(), Error> {
        let is_argument = matches!(self.ir.def(value), ir::ValueDef::Param(_));
        let exec = match (op, self.ir.as_const(value), self.word(value)) {
            (WaveOp::InitExec, Some(mask), _) => Some(InitialExec::Mask(mask)),
            (WaveOp::InitExecFromInput { shift }, _, Word::Reg(count))
                if is_argument && count.file() == RegFile::Sgpr =>
            {
                Some(InitialExec::Count { count, shift })
            }
            _ => None,
        };
        let message = "`init.exec` must be in the entry block, and take a constant or an `inreg` argument";
        let exec = exec.filter(|_| self.block == ir::Function::ENTRY);
        self.out.initial_exec = Some(exec.ok_or_else(|| Error::at(self.ir.location(inst), message))?);
        Ok(())
    }

    pub(super) fn live_mask(&mut self) -> Operand {
        let mask = self.fresh_mask();
        self.push_side_effect_free(Inst::new(Op::LiveMask, &[mask], &[]));
        mask
    }

    pub(super) fn system_value(&mut self, inst: ir::Inst, value: SystemValue) -> Result<(), Error> {
        let result = self.ir.result(inst);
        let pair = match value {
            SystemValue::InitiallyLive | SystemValue::Live => {
                let mask = if value == SystemValue::Live { self.live_mask() } else { self.initially_live };
                self.define_mask(result, mask);
                return Ok(());
            }
            SystemValue::WaveSize => Word::pair(self.target.wave_size().lanes().into()),
            SystemValue::ProgramCounter => self.program_counter(),
            SystemValue::Clock => self.clock(),
            SystemValue::RealTime if self.target.has(SMemrealtime) => self.read_clock(SMemrealtime),
            SystemValue::RealTime if self.target.has(SSendmsgRtnB64) => {
                self.ask(SSendmsgRtnB64, SystemValue::GET_REALTIME)
            }
            SystemValue::Reply { message, is_wide } => {
                self.require(inst, SSendmsgRtnB32, "a message with a result")?;
                self.ask(if is_wide { SSendmsgRtnB64 } else { SSendmsgRtnB32 }, message)
            }
            SystemValue::WaveId => [self.wave_id(inst)?, Word::ZERO],
            SystemValue::HardwareRegister(imm) => [self.hardware_register(imm), Word::ZERO],
            SystemValue::RealTime => return Err(self.unsupported(inst, "reading the real-time clock")),
            _ => self.abi_value(value).ok_or_else(|| self.lacks_abi_value(inst, value))?,
        };
        if value.ty() == ir::Type::I64 {
            self.define_pair(result, pair)
        } else {
            self.define(result, pair[0])
        }
        Ok(())
    }

    pub(super) fn read_pair(&mut self, op: Opcode, srcs: &[Operand]) -> Pair {
        let result = self.fresh_sgprs(2);
        self.push(Inst::machine(op, &[result], srcs));
        self.split(result)
    }

    pub(super) fn program_counter(&mut self) -> Pair {
        let [low, high] = self.read_pair(SGetpcB64, &[]);
        // GFX12 does not extend the sign of the 48-bit address.
        [
            low,
            if self.target.generation() >= Generation::Gfx12 { self.field(high, 0, 16, true) } else { high },
        ]
    }

    fn hardware_register(&mut self, imm: u16) -> Word {
        let result = self.fresh_sgpr();
        let read = Inst::machine(SGetregB32, &[result.into()], &[]).with_mods(Mods::Imm(imm));
        self.push(read.with_motion(Motion::Barrier));
        result.into()
    }

    /// GFX12 has it in bits 25 to 29 of a trap register, for compute.
    fn wave_id(&mut self, inst: ir::Inst) -> Result<Word, Error> {
        if self.target.generation() < Generation::Gfx12 {
            return Err(self.unsupported(inst, "`wave.id`"));
        }
        let register = amdgcn_isa::RegRange::from(amdgcn_isa::Reg::ttmp(8));
        Ok(self.salu(SBfeU32, [register.into(), Operand::constant(5 << 16 | 25)]))
    }

    /// Sends a message and takes the reply, which may be the time.
    fn ask(&mut self, op: Opcode, message: u8) -> Pair {
        let reply = self.fresh_sgprs(op.info().defs[0].dwords(self.target).into());
        self.push(
            Inst::machine(op, &[reply], &[])
                .with_mods(Mods::Imm(message.into()))
                .with_motion(Motion::Barrier),
        );
        let values = self.out.values.of(&reply);
        [0, 1].map(|part| values.get(part).map_or(Word::ZERO, |&value| value.into()))
    }

    /// Nothing moves across, since it is what lies between two readings that is being timed.
    fn read_clock(&mut self, op: Opcode) -> Pair {
        let time = self.read_pair(op, &[]);
        self.edit_last(|inst| inst.motion = Motion::Barrier);
        time
    }

    fn clock(&mut self) -> Pair {
        match self.target.generation() {
            Generation::Gfx11 => [self.hardware_register(CYCLES_20_BITS), Word::ZERO],
            Generation::Gfx12 => {
                let [before, low, high] =
                    [CYCLES_HIGH, CYCLES_LOW, CYCLES_HIGH].map(|imm| self.hardware_register(imm));
                // If the low dword wrapped between the reads, it was zero at that moment.
                let is_steady = self.compare(IntPredicate::Eq, before, high);
                [self.choose(is_steady, low, Word::ZERO), high]
            }
            _ => self.read_clock(SMemtime),
        }
    }
}
