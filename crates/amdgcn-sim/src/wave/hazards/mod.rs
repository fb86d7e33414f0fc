//! Sequences of instructions that the hardware gets wrong, watched for along the path that a wave takes.
//!
//! Where LLVM and Mesa both avoid a hazard but disagree on what ends it, either remedy is accepted.

mod clauses;
mod gcn;
mod gfx10;
mod gfx11;
mod gfx12;
mod masks;

use amdgcn_isa::Generation::{Gfx7, Gfx8, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Features, Inst, Mods, OpFlags, Opcode, RegRange, Target, Unit};
use smallvec::SmallVec;

use super::footprint::writes_memory;
use super::program::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hazard {
    #[error("a vector memory instruction reads an SGPR within 5 wait states of its VALU write")]
    ValuWriteThenVmem,
    #[error("a scalar load reads an SGPR within 4 wait states of its write")]
    WriteThenSmem,
    #[error("an SGPR selects a lane within 4 wait states of its VALU write")]
    ValuWriteThenLaneSelect,
    #[error("v_div_fmas reads vcc within 4 wait states of its VALU write")]
    ValuWriteThenDivFmas,
    #[error("DPP comes within 2 wait states of a write to its source, or 5 of a VALU write to exec")]
    ValuWriteThenDpp,
    #[error("m0 is used directly after its SALU write")]
    M0WriteThenUse,
    #[error("a hardware register is used too soon after s_setreg")]
    SetregThenUse,
    #[error("the result of a dot product is used within 3 wait states")]
    DotThenUse,
    #[error("more than 8 bytes of store data are overwritten in the next cycle")]
    StoreDataOverwrite,
    #[error("a lane of an interpolation's result is read in the next cycle")]
    InterpThenReadLane,
    #[error("a branch tests vccz, which a scalar load or a write to half of vcc has left stale")]
    StaleVccz,
    #[error("a run of vector memory instructions would not survive an XNACK replay")]
    VmemReplay,
    #[error("a run of scalar loads would not survive an XNACK replay")]
    SmemReplay,
    #[error("a clause is too long, or holds an instruction that it may not")]
    BrokenClause,
    #[error("a clause mixes samples and loads")]
    MixedClause,
    #[error("an NSA instruction is inside a clause")]
    NsaInClause,
    #[error("an NSA instruction has more than 5 addresses")]
    LongNsa,
    #[error("an NSA instruction with 6 or more addresses directly follows a SALU write to exec")]
    NsaAfterExecWrite,
    #[error("an NSA instruction directly follows v_writelane")]
    NsaAfterWritelane,
    #[error("a scalar instruction writes a register that a vector memory instruction may still read")]
    VmemThenScalarWrite,
    #[error("a saveexec instruction writes exec while a vector memory instruction may still read it")]
    VmemThenSaveexec,
    #[error("a VALU instruction writes exec while another unit may still read it")]
    ExecReadThenValuWrite,
    #[error("a VALU instruction writes an SGPR that a scalar load may still read")]
    SmemThenValuWrite,
    #[error("only a branch lies between an LDS and a vector memory instruction")]
    LdsBranchVmem,
    #[error("only a branch and flat accesses lie between an LDS and a vector memory instruction")]
    LdsBranchVmemPastFlat,
    #[error("s_denorm_mode comes within 3 wait states of a float atomic")]
    FloatAtomicThenModeChange,
    #[error("a branch has the offset 0x3f")]
    BranchOffset,
    #[error("an image store or atomic has dlc set")]
    DlcOnWrite,
    #[error("v_permlane follows v_cmpx with no VALU instruction between")]
    CmpxThenPermlane,
    #[error("the result of a transcendental instruction is used too soon")]
    TranscendentalUse,
    #[error("one half of a register is used too soon after a transcendental instruction wrote a half of it")]
    TranscendentalHalfUse,
    #[error("two sources were written just before and just after a change of exec")]
    PartialForwarding,
    #[error("an SGPR that was a lane mask is written and then read without a wait")]
    MaskWrite,
    #[error("an SGPR that was a lane mask is written a second time and then read without a wait")]
    MaskRewrite,
    #[error("a parameter load writes a VGPR that a VALU instruction may still use")]
    ValuThenParameterLoad,
    #[error("a parameter load writes a VGPR that a memory instruction may still use")]
    VmemThenParameterLoad,
    #[error("the VGPRs are released without an s_nop first")]
    DeallocWithoutNop,
    #[error("the priority does not drop after an export")]
    ExportPriority,
    #[error("an SGPR that a VALU instruction has read is written and then read without a wait")]
    ValuReadSgpr,
    #[error("msaa_load stands for plain loads, but ignores the channel swizzle on this chip")]
    MsaaSwizzle,
    #[error("the result overlaps a source, which this instruction forbids on this chip")]
    OverlappingResult,
    #[error("the result overlaps the high dword of the addend, which LLVM allows if that is undefined")]
    OverlappingAddend,
    #[error("a VGPR tuple starts at an odd register")]
    OddTuple,
}

impl Hazard {
    /// Whether only Mesa avoids it, and LLVM does not.
    pub fn is_precaution(self, target: Target) -> bool {
        match self {
            Self::ValuWriteThenVmem | Self::M0WriteThenUse => target.generation() <= Gfx7,
            Self::VmemReplay => target.generation() >= Gfx10,
            Self::InterpThenReadLane | Self::MixedClause | Self::VmemThenSaveexec | Self::DlcOnWrite => true,
            Self::NsaAfterExecWrite | Self::NsaAfterWritelane | Self::MaskRewrite => true,
            Self::TranscendentalHalfUse | Self::OverlappingAddend | Self::LdsBranchVmemPastFlat => true,
            _ => false,
        }
    }
}

/// The hazards that one instruction runs into.
#[derive(Default)]
pub struct Found(pub SmallVec<[Hazard; 4]>);

impl Found {
    #[inline]
    fn when(&mut self, condition: bool, hazard: Hazard) {
        if condition {
            self.0.push(hazard);
        }
    }
}

/// What the instructions so far have left behind.
#[derive(Default)]
pub struct Hazards {
    previous: Option<Previous>,
    /// No VALU instruction has run since a `v_cmpx`.
    after_cmpx: bool,
    clauses: clauses::State,
    gcn: gcn::State,
    gfx10: gfx10::State,
    gfx11: gfx11::State,
    gfx12: gfx12::State,
}

#[derive(Clone, Copy)]
struct Previous {
    op: Opcode,
    writes_exec: bool,
}

impl Hazards {
    pub fn issue(&mut self, step: &Step, target: Target, scalar_loads_pending: bool) -> Found {
        let mut found = Found::default();
        let generation = target.generation();
        check_operands(&step.inst, target, &mut found);
        self.clauses.issue(step, target, &mut found);
        match generation {
            Gfx10 => self.gfx10.issue(step, self.previous, target, &mut found),
            Gfx11 | Gfx12 => self.gfx11.issue(step, self.previous, target, &mut found),
            _ => self.gcn.issue(step, target, scalar_loads_pending, &mut found),
        }
        if generation == Gfx12 {
            self.gfx12.issue(step, &mut found);
        }
        let writes_exec = step.footprint.writes_exec();
        if step.footprint.unit == Unit::Valu
            && (generation >= Gfx11 || target.has_feature(Features::GFX10_1_BUGS))
        {
            found.when(self.after_cmpx && is_permlane(step.inst.op), Hazard::CmpxThenPermlane);
            // GFX10 discards a `v_nop` before it can help.
            self.after_cmpx =
                writes_exec || self.after_cmpx && generation == Gfx10 && step.inst.op == Opcode::VNop;
        }
        self.previous = Some(Previous { op: step.inst.op, writes_exec });
        found
    }
}

/// The bugs that one instruction triggers alone.
fn check_operands(inst: &Inst, target: Target, found: &mut Found) {
    let needs_own_result = match inst.op {
        Opcode::VInterpP1F32 => target.has_feature(Features::LDS_16_BANKS),
        Opcode::VMadU64U32 | Opcode::VMadI64I32 => target.has_feature(Features::GFX11_0_BUGS),
        _ => false,
    };
    if let Some(&def) = inst.defs.first().filter(|_| needs_own_result) {
        found
            .when(inst.src_regs().any(|source| def.overlaps(source.first.into())), Hazard::OverlappingResult);
        found.when(inst.src_regs().any(|source| def.overlaps(source)), Hazard::OverlappingAddend);
    }
    if target.has_feature(Features::GFX90A) {
        let is_odd = |range: RegRange| range.is_vgpr() && range.count > 1 && range.first.0 % 2 == 1;
        let address = inst.src(3).reg().filter(|_| inst.op == Opcode::Image);
        let has_odd_address = address.is_some_and(|address| address.first.0 % 2 == 1);
        found.when(
            has_odd_address || inst.src_regs().chain(inst.defs.iter().copied()).any(is_odd),
            Hazard::OddTuple,
        );
    }
    if let Mods::Image(mods) = inst.mods {
        let has_dlc = target.generation() == Gfx10 && mods.cache.has(amdgcn_isa::image::ImageCache::DLC);
        found.when(has_dlc && writes_memory(inst), Hazard::DlcOnWrite);
    }
}

fn is_permlane(op: Opcode) -> bool {
    use Opcode::*;
    matches!(op, VPermlane16B32 | VPermlanex16B32 | VPermlane64B32 | VPermlane16VarB32 | VPermlanex16VarB32)
}

fn is_branch(inst: &Inst) -> bool {
    inst.op.info().has(OpFlags::BRANCH)
}

fn wait_states(inst: &Inst, target: Target) -> u32 {
    let repeats = if target.generation() >= Gfx8 { 0xf } else { 0x7 };
    1 + if inst.op == Opcode::SNop { u32::from(inst.imm() & repeats) } else { 0 }
}

/// A field of `s_waitcnt_depctr`, as its mask.
#[derive(Clone, Copy)]
enum Dependency {
    SaSdst = 0x0001,
    VaVcc = 0x0002,
    VmVsrc = 0x001c,
    VaSdst = 0x0e00,
    VaVdst = 0xf000,
}

impl Dependency {
    fn is_drained_by(self, inst: &Inst) -> bool {
        inst.op == Opcode::SWaitAlu && inst.imm() & self as u16 == 0
    }
}
