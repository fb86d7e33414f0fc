//! Branches, the program counter, the mode register and instructions that change no value.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Generation, Inst, OpFlags, Reg};

use super::Flow;
use crate::math::ModeBits;
use crate::wave::bits::Bits;
use crate::wave::program::Step;
use crate::wave::{Cause, Wave};

/// The `hwreg` numbers of MODE, and of the register with the apertures.
const MODE_REGISTER: u16 = 1;
const MEMORY_BASES_REGISTER: u16 = 15;
const DEBUG_TRAP: u16 = 3;

impl Wave {
    pub(super) fn control(&mut self, step: &Step) -> Result<Flow, Cause> {
        let inst = &step.inst;
        let source = self.registers.read(inst.src(0), 0);
        let next_address = Bits::known(self.launch.code_address + u64::from(step.end()));
        match inst.op {
            op if op.info().has(OpFlags::BRANCH) => {
                let distance = 4 * i64::from(source.value as i16);
                return Ok(if self.is_taken(inst)? {
                    Flow::Jump(i64::from(step.end()) + distance)
                } else {
                    Flow::Next
                });
            }
            SEndpgm => return Ok(Flow::End),
            SSetpcB64 | SSwappcB64 => {
                self.define(inst, next_address);
                self.require_known(source.is_known(), "the destination of a jump", None)?;
                return Ok(Flow::Jump(
                    (source - Bits::known(self.launch.code_address)).sign_extend(48).value as i64,
                ));
            }
            // GFX12 does not extend the sign of the 48-bit address.
            SGetpcB64 if self.target.generation() >= Generation::Gfx12 => {
                self.define(inst, next_address.low(48))
            }
            SGetpcB64 => self.define(inst, next_address),
            SSendmsgRtnB32 | SSendmsgRtnB64 => self.define(inst, Bits::UNKNOWN),
            SRoundMode => self.mode.float.0 = self.mode.float.0 & !0xf | inst.imm() & 0xf,
            SDenormMode => self.mode.float.0 = self.mode.float.0 & !0xf0 | (inst.imm() & 0xf) << 4,
            SGetregB32 => self.get_hardware_register(inst),
            SSetregB32 | SSetregImm32B32 => self.set_hardware_register(inst, source)?,
            SSetGprIdxOn => {
                let enables = self.registers.read(inst.src(1), 0);
                let m0 = self.registers.m0().with_field(0, 8, source).with_field(12, 4, enables);
                self.registers.write_scalar(Reg::M0.into(), m0);
                self.mode.indexes_vgprs = true;
            }
            SSetGprIdxOff => self.mode.indexes_vgprs = false,
            // No debugger is there to take it.
            STrap if inst.imm() == DEBUG_TRAP => {}
            STrap | SSethalt | SSendmsghalt | SCodeEnd => return Err(Cause::Trap),
            SBarrier => return self.arrive().map(|()| Flow::Barrier),
            SBarrierSignal => self.arrive()?,
            SBarrierWait => return Ok(Flow::Barrier),
            // Nothing listens to the messages.
            SWaitEvent | SSendmsg => {}
            SNop | SSleep | SSetprio | SClause | SDelayAlu | SInstPrefetch | SIcacheInv | SWaitAlu
            | SWaitIdle => {}
            op if op.info().has(OpFlags::WAIT) => {}
            op => return Err(Cause::Unknown(op.name(self.target))),
        }
        Ok(Flow::Next)
    }

    /// Tells the other waves that this one has come to the barrier, and so that they may use what it has written.
    fn arrive(&mut self) -> Result<(), Cause> {
        self.has_arrived = true;
        if self.counters.has_inherited_stores() && self.exec() != 0 {
            self.lapse = Some(Cause::BarrierBeforeEarlierStores);
        }
        let pending = self.counters.any_pending_release(self.launch.released).filter(|_| self.exec() != 0);
        pending.map_or(Ok(()), |what| Err(Cause::BarrierBeforeWait(what)))
    }

    fn define(&mut self, inst: &Inst, bits: Bits) {
        inst.defs.iter().for_each(|&def| self.registers.write_scalar(def, bits));
    }

    fn is_taken(&self, inst: &Inst) -> Result<bool, Cause> {
        const WHAT: &str = "the condition of a branch";
        let is_set = match inst.op {
            SCbranchScc0 | SCbranchScc1 => {
                self.require_known(self.registers.scc.is_known(), WHAT, None)?;
                self.registers.scc.value == 1
            }
            SCbranchVccz | SCbranchVccnz => match self.registers.scalar(self.target.vcc()) {
                vcc if vcc.any().is_known() => vcc.value != 0,
                vcc => self.settle_mask(WHAT, vcc)? != 0,
            },
            SCbranchExecz | SCbranchExecnz => self.registers.exec() != 0,
            _ => return Ok(true),
        };
        Ok(is_set == matches!(inst.op, SCbranchScc1 | SCbranchVccnz | SCbranchExecnz))
    }

    fn get_hardware_register(&mut self, inst: &Inst) {
        let (register, first, width) = hardware_field(inst);
        let aperture = |base: Reg| self.registers.scalar(base.into()) >> 48;
        let contents = match register {
            MODE_REGISTER => {
                Bits::UNKNOWN.with_field(0, ModeBits::WIDTH, u32::from(self.mode.float.0).into())
            }
            MEMORY_BASES_REGISTER => aperture(Reg::PRIVATE_BASE) | aperture(Reg::SHARED_BASE) << 16,
            _ => Bits::UNKNOWN,
        };
        self.define(inst, contents.field(first, width));
    }

    /// Only the float fields of MODE change what the simulator does.
    fn set_hardware_register(&mut self, inst: &Inst, source: Bits) -> Result<(), Cause> {
        if let (MODE_REGISTER, first, width) = hardware_field(inst) {
            let float = Bits::from(u32::from(self.mode.float.0))
                .with_field(first, width, source)
                .low(ModeBits::WIDTH);
            self.require_known(float.is_known(), "the float mode", None)?;
            self.mode.float = ModeBits(float.value as u16);
        }
        Ok(())
    }
}

/// The register, first bit and width in a `hwreg` operand.
fn hardware_field(inst: &Inst) -> (u16, u32, u32) {
    let imm = inst.imm();
    (imm & 0x3f, u32::from(imm >> 6 & 0x1f), u32::from(imm >> 11) + 1)
}
