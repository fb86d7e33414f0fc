//! GFX6 to GFX9, where a hazard passes after a number of wait states.

use amdgcn_isa::Generation::{Gfx6, Gfx7, Gfx8, Gfx9};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::image::ImageFlags;
use amdgcn_isa::{BufferSrc, Features, Format, Inst, Mods, Target, Unit};

use super::common::wait_states;
use super::kind::{Found, Hazard};
use crate::wave::footprint::RegSet;
use crate::wave::program::Step;

/// The longest that any hazard lasts.
const WINDOW: usize = 5;

#[derive(Clone, Copy)]
struct Issued {
    op: Opcode,
    unit: Unit,
    imm: u16,
    writes: RegSet,
    /// Store data that is still read in the next cycle.
    late_data: RegSet,
    /// The clock after it.
    end: u64,
}

#[derive(Default)]
pub struct State {
    /// A ring.
    recent: [Option<Issued>; WINDOW],
    next: usize,
    clock: u64,
    vccz_is_stale: bool,
}

impl State {
    pub fn issue(&mut self, step: &Step, target: Target, scalar_loads_pending: bool, found: &mut Found) {
        let Step { inst, footprint, .. } = step;
        match footprint.unit {
            Unit::Valu => self.check_valu(step, target, found),
            Unit::Vmem => {
                let sgprs = (footprint.reads & RegSet::SCALARS) - RegSet::EXEC;
                found.when(self.wrote(Unit::Valu, sgprs, 5), Hazard::VmemReadSgprValuDef);
            }
            Unit::Smem if target.generation() == Gfx6 => {
                let descriptor =
                    if matches!(inst.op, SBufferLoad(_)) { source(inst, 0) } else { RegSet::EMPTY };
                let is_early =
                    self.wrote(Unit::Valu, footprint.reads, 4) || self.wrote(Unit::Salu, descriptor, 4);
                found.when(is_early, Hazard::SmrdReadSgprDef);
            }
            _ => {}
        }
        let uses_m0_early = match inst.op {
            SSendmsg | SSendmsghalt => true,
            _ if inst.uses_gds() => true,
            SMovrelsB32 | SMovrelsB64 | SMovreldB32 | SMovreldB64 => target.generation() == Gfx9,
            op => is_interpolation(op) && target.generation() == Gfx9,
        };
        found.when(uses_m0_early && self.wrote(Unit::Salu, RegSet::M0, 1), Hazard::ReadM0);
        let is_counter = matches!(inst.op, DsAppend | DsConsume) && target.generation() == Gfx9;
        found.when(is_counter && self.wrote(Unit::Salu, RegSet::M0, 1), Hazard::CounterReadM0);
        if inst.op == SGetregB32 || is_setreg(inst.op) {
            let states = if inst.op == SGetregB32 || target.generation() >= Gfx8 { 2 } else { 1 };
            let sets_it = |issued: &Issued| is_setreg(issued.op) && (issued.imm ^ inst.imm()) & 0x3f == 0;
            found.when(self.within(states, sets_it), Hazard::SetReg);
        }
        if target.has_feature(Features::GFX90A) {
            // Only the same opcode may take the result at once, as its accumulator.
            let used =
                |op| if op == inst.op { source(inst, 0) | source(inst, 1) } else { footprint.touches() };
            let is_early = self.within(3, |issued| is_dot(issued.op) && issued.writes.meets(used(issued.op)));
            found.when(is_early, Hazard::DotWrite);
        }
        self.follow_vccz(step, target.generation() <= Gfx7, scalar_loads_pending, found);

        self.clock += u64::from(wait_states(inst, target));
        let late_data =
            if target.generation() > Gfx6 && reads_data_late(inst) { footprint.sent } else { RegSet::EMPTY };
        let (unit, writes) = (footprint.unit, footprint.writes);
        self.recent[self.next] =
            Some(Issued { op: inst.op, unit, imm: inst.imm(), writes, late_data, end: self.clock });
        self.next = (self.next + 1) % WINDOW;
    }

    /// Whether it is DPP, and would be too soon after a VALU instruction that came before the first.
    pub fn is_early_dpp(&self, step: &Step) -> bool {
        self.clock < 2 && matches!(step.inst.mods, Mods::Dpp(..))
    }

    pub fn left_open(&self, target: Target, found: &mut Found) {
        let is_gfx6 = target.generation() == Gfx6;
        let open = [
            (self.wrote(Unit::Valu, RegSet::SCALARS, 5), Hazard::VmemReadSgprValuDef),
            (is_gfx6 && self.wrote(Unit::Salu, RegSet::SGPRS, 4), Hazard::SmrdReadSgprDef),
            (self.wrote(Unit::Salu, RegSet::M0, 1), Hazard::ReadM0),
            (self.within(2, |issued| is_setreg(issued.op)), Hazard::SetReg),
            (self.within(1, |issued| issued.late_data.len() > 2), Hazard::Store12Dword),
            (is_gfx6 && self.within(1, |issued| is_interpolation(issued.op)), Hazard::VintrpReadLane),
            (target.has_feature(Features::GFX90A) && self.within(3, |it| is_dot(it.op)), Hazard::DotWrite),
        ];
        open.into_iter().for_each(|(is_open, hazard)| found.across_parts_when(is_open, hazard));
    }

    fn check_valu(&self, step: &Step, target: Target, found: &mut Found) {
        let Step { inst, footprint, .. } = step;
        let overwrites =
            |issued: &Issued| issued.late_data.meets(footprint.writes) && issued.late_data.len() > 2;
        found.when(self.within(1, overwrites), Hazard::Store12Dword);
        if let Mods::Dpp(..) = inst.mods {
            let is_early =
                self.wrote(Unit::Valu, source(inst, 0), 2) || self.wrote(Unit::Valu, RegSet::EXEC, 5);
            found.when(is_early, Hazard::DppRead);
        }
        found.when(inst.op.is_div_fmas() && self.wrote(Unit::Valu, RegSet::VCC, 4), Hazard::DivFmas);
        if matches!(inst.op, VReadlaneB32 | VWritelaneB32) {
            found.when(self.wrote(Unit::Valu, source(inst, 1), 4), Hazard::RwLane);
        }
        if matches!(inst.op, VReadlaneB32 | VReadfirstlaneB32) && target.generation() == Gfx6 {
            let interpolates =
                |issued: &Issued| is_interpolation(issued.op) && issued.writes.meets(source(inst, 0));
            found.when(self.within(1, interpolates), Hazard::VintrpReadLane);
        }
    }

    /// Only a write to all of `vcc` sets `vccz`, and on the oldest chips a scalar load can undo that.
    fn follow_vccz(
        &mut self,
        step: &Step,
        loads_corrupt: bool,
        scalar_loads_pending: bool,
        found: &mut Found,
    ) {
        let written = step.footprint.writes & RegSet::VCC;
        found.when(
            self.vccz_is_stale && matches!(step.inst.op, SCbranchVccz | SCbranchVccnz),
            Hazard::ReadVcczBug,
        );
        if !written.is_empty() {
            self.vccz_is_stale = written != RegSet::VCC;
        }
        self.vccz_is_stale |= loads_corrupt && scalar_loads_pending;
    }

    /// Whether fewer than `states` wait states have passed since such an instruction.
    fn within(&self, states: u64, matches: impl Fn(&Issued) -> bool) -> bool {
        self.recent.iter().flatten().any(|issued| self.clock - issued.end < states && matches(issued))
    }

    fn wrote(&self, unit: Unit, registers: RegSet, states: u64) -> bool {
        self.within(states, |issued| issued.unit == unit && issued.writes.meets(registers))
    }
}

fn source(inst: &Inst, index: usize) -> RegSet {
    inst.src(index).reg().into_iter().collect()
}

fn reads_data_late(inst: &Inst) -> bool {
    match (inst.op, inst.mods) {
        (Buffer(_) | TBuffer(_), _) => inst.src(BufferSrc::ScalarOffset).reg().is_none(),
        (_, Mods::Image(mods)) => mods.has(ImageFlags::R128),
        (op, _) => matches!(op, Flat(_) | Global(_) | Scratch(_)),
    }
}

fn is_interpolation(op: Opcode) -> bool {
    matches!(op.info().format, Format::Vintrp | Format::InterpF16)
}

fn is_setreg(op: Opcode) -> bool {
    matches!(op, SSetregB32 | SSetregImm32B32)
}

fn is_dot(op: Opcode) -> bool {
    matches!(op, VDot2F32F16 | VDot2cF32F16 | VDot2I32I16 | VDot2U32U16)
        || matches!(op, VDot4I32I8 | VDot4cI32I8 | VDot4U32U8 | VDot8I32I4 | VDot8U32U4)
}
