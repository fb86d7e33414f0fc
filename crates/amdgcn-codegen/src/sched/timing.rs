//! How long an instruction takes. The figures are those of LLVM's `SISchedule.td` and ACO's statistics.

use amdgcn_isa::{Generation, Mods, OpFlags, Opcode, OperandType, Target, Unit};

use crate::dual_issue::may_dual_issue;
use crate::mir::Inst;

/// What an instruction runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pipe {
    /// The scalar unit, exports and pseudo-instructions.
    #[default]
    Other,
    Valu,
    /// From GFX10 on it works beside the VALU, at a quarter of its rate.
    Transcendental,
    /// LDS, and interpolation parameters.
    Lds,
    Smem,
    Vmem,
}

impl Pipe {
    pub const COUNT: usize = Self::Vmem as usize + 1;
}

/// In cycles.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub pipe: Pipe,
    /// Until the wave can issue its next instruction.
    pub issue: u16,
    /// Until the pipe takes another.
    pub occupancy: u16,
    /// Until the results can be read.
    pub latency: u16,
    /// It reads memory into registers.
    pub is_load: bool,
    pub may_dual_issue: bool,
}

pub const VMEM_LATENCY: u16 = 320;
pub const SMEM_LATENCY: u16 = 30;
const LDS_LATENCY: u16 = 20;
const SALU_LATENCY: u16 = 2;

impl Timing {
    const NO_CODE: Self =
        Self { pipe: Pipe::Other, issue: 0, occupancy: 0, latency: 0, is_load: false, may_dual_issue: false };

    pub fn of(inst: &Inst, target: Target) -> Self {
        let Some(op) = inst.opcode() else { return Self::NO_CODE };
        let (info, lanes) = (op.info(), target.wave_size().lanes() as u16);
        let unit = info.unit();
        // Before GFX10 a wave issues every fourth cycle, and its ALU results are ready by then.
        let issue = match target.generation() {
            generation if generation < Generation::Gfx10 => 4,
            _ if unit.is_vector() => lanes / 32,
            _ => 1,
        };
        let (pipe, occupancy, latency) = match unit {
            Unit::Valu => return Self::of_valu(inst, op, issue, target),
            Unit::Salu => (Pipe::Other, 0, SALU_LATENCY),
            Unit::Control | Unit::Export => (Pipe::Other, 0, 0),
            Unit::Smem => (Pipe::Smem, 0, SMEM_LATENCY),
            Unit::Lds | Unit::LdsDir => (Pipe::Lds, 0, LDS_LATENCY),
            Unit::Vmem => (Pipe::Vmem, lanes / texture_unit_lanes(inst), VMEM_LATENCY),
        };
        let is_load = pipe != Pipe::Other && !inst.defs.is_empty() && !info.has(OpFlags::SIDE_EFFECTS);
        Self { pipe, issue, occupancy, latency, is_load, may_dual_issue: false }
    }

    fn of_valu(inst: &Inst, op: Opcode, passes: u16, target: Target) -> Self {
        use Opcode::*;
        let is_transcendental = op.info().has(OpFlags::TRANSCENDENTAL);
        let slowdown = match op {
            VMulLoU32 | VMulHiU32 | VMulHiI32 | VMadU64U32 | VMadI64I32 => 4,
            _ if op.info().srcs.iter().chain(op.info().defs).any(|&ty| ty == OperandType::F64) => 16,
            _ if is_transcendental => 4,
            _ if op.info().srcs.iter().any(|ty| matches!(ty, OperandType::B64 | OperandType::I64)) => 2,
            _ => 1,
        };
        let occupancy = passes * slowdown;
        let (pipe, issue, latency) = match target.generation() {
            generation if generation < Generation::Gfx10 => (Pipe::Valu, occupancy, 0),
            _ if is_transcendental => (Pipe::Transcendental, passes, 6 + occupancy),
            _ => (Pipe::Valu, passes, 4 + occupancy),
        };
        Self { pipe, issue, occupancy, latency, is_load: false, may_dual_issue: may_dual_issue(inst, target) }
    }

    /// This instruction followed by one that reads its result.
    pub fn then(self, next: Self) -> Self {
        let start = if self.is_load { self.issue } else { self.issue.max(self.latency) };
        let [issue, latency] = [next.issue, next.latency].map(|cycles| start.saturating_add(cycles));
        Self { issue, latency, ..Self::NO_CODE }
    }

    pub fn is_load_from(self, pipe: Pipe) -> bool {
        self.is_load && self.pipe == pipe
    }
}

/// How many lanes the texture unit serves in a cycle.
fn texture_unit_lanes(inst: &Inst) -> u16 {
    match inst.mods {
        Mods::Image(mods) if mods.base.has_sampler() => 4,
        Mods::Image(_) => 8,
        _ => 16,
    }
}
