//! The hazards, by the names that LLVM or ACO give them where they give one.

use amdgcn_isa::Generation::{Gfx7, Gfx10};
use amdgcn_isa::Target;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hazard {
    #[error("a vector memory instruction reads an SGPR within 5 wait states of its VALU write")]
    VmemReadSgprValuDef,
    #[error("a scalar load reads an SGPR within 4 wait states of its write")]
    SmrdReadSgprDef,
    #[error("an SGPR selects a lane within 4 wait states of its VALU write")]
    RwLane,
    #[error("v_div_fmas reads vcc within 4 wait states of its VALU write")]
    DivFmas,
    #[error("DPP comes within 2 wait states of a write to its source, or 5 of a VALU write to exec")]
    DppRead,
    #[error("m0 is used directly after its SALU write")]
    ReadM0,
    #[error("a counter's address is read from m0 directly after its SALU write")]
    CounterReadM0,
    #[error("a hardware register is used too soon after s_setreg")]
    SetReg,
    #[error("the result of a dot product is used within 3 wait states")]
    DotWrite,
    #[error("more than 8 bytes of store data are overwritten in the next cycle")]
    Store12Dword,
    #[error("a lane of an interpolation's result is read in the next cycle")]
    VintrpReadLane,
    #[error("a branch tests vccz, which a scalar load or a write to half of vcc has left stale")]
    ReadVcczBug,
    #[error("a run of vector memory instructions would not survive an XNACK replay")]
    VmemSoftClause,
    #[error("a run of scalar loads would not survive an XNACK replay")]
    SmemSoftClause,
    #[error("a clause is too long, or holds an instruction that it may not")]
    BrokenClause,
    #[error("a clause mixes samples and loads")]
    MixedClause,
    #[error("an NSA instruction is inside a clause")]
    NsaClauseBug,
    #[error("an NSA instruction has more than 5 addresses")]
    NsaMaxSize5,
    #[error("an NSA instruction with 6 or more addresses directly follows a SALU write to exec")]
    NsaAfterExecWrite,
    #[error("an NSA instruction directly follows v_writelane")]
    NsaCannotFollowWritelane,
    #[error("a scalar instruction writes a register that a vector memory instruction may still read")]
    VmemToScalarWrite,
    #[error("a saveexec instruction writes exec while a vector memory instruction may still read it")]
    VmemToSaveexec,
    #[error("a VALU instruction writes exec while another unit may still read it")]
    VcmpxExecWar,
    #[error("a VALU instruction writes an SGPR that a scalar load may still read")]
    SmemToVectorWrite,
    #[error("only a branch lies between an LDS and a vector memory instruction")]
    LdsBranchVmemWar,
    #[error("only a branch and flat accesses lie between an LDS and a vector memory instruction")]
    LdsBranchVmemWarPastFlat,
    #[error("s_denorm_mode comes within 3 wait states of a float atomic")]
    FpAtomicToDenormMode,
    #[error("a branch has the offset 0x3f")]
    Offset3fBug,
    #[error("an image store or atomic has dlc set")]
    DlcOnWrite,
    #[error("v_permlane follows v_cmpx with no VALU instruction between")]
    VcmpxPermlane,
    #[error("the result of a transcendental instruction is used too soon")]
    ValuTransUse,
    #[error("one half of a register is used too soon after a transcendental instruction wrote a half of it")]
    ValuTransHalfUse,
    #[error("two sources were written just before and just after a change of exec")]
    ValuPartialForwarding,
    #[error("an SGPR that was a lane mask is written and then read without a wait")]
    ValuMaskWrite,
    #[error("an SGPR that was a lane mask is written a second time and then read without a wait")]
    ValuMaskRewrite,
    #[error("a parameter load writes a VGPR that a VALU instruction may still use")]
    LdsDirectValu,
    #[error("a parameter load writes a VGPR that a memory instruction may still use")]
    LdsDirectVmem,
    #[error("the VGPRs are released without an s_nop first")]
    NopBeforeDeallocVgprs,
    #[error("the priority does not drop after an export")]
    RequiredExportPriority,
    #[error("an SGPR that a VALU instruction has read is written and then read without a wait")]
    ValuReadSgpr,
    #[error("the halves of a dual instruction read VGPRs of one parity in one source position")]
    VopdInterlock,
    #[error("GS_DONE is sent while a store to the ring may be outstanding")]
    GsDoneBeforeStores,
    #[error("msaa_load stands for plain loads, but ignores the channel swizzle on this chip")]
    MsaaLoadDstSelBug,
    #[error("the result overlaps a source, which this instruction forbids on this chip")]
    OverlappingResult,
    #[error("the result overlaps the high dword of the addend, which LLVM allows if that is undefined")]
    OverlappingAddend,
    #[error("a VGPR tuple starts at an odd register")]
    OddTuple,
}

impl Hazard {
    /// Whether llc 22 does not avoid it. Mesa or a later LLVM does.
    pub fn is_precaution(self, target: Target) -> bool {
        match self {
            Self::VmemReadSgprValuDef | Self::ReadM0 => target.generation() <= Gfx7,
            Self::VmemSoftClause | Self::GsDoneBeforeStores => target.generation() >= Gfx10,
            Self::VintrpReadLane | Self::MixedClause | Self::VmemToSaveexec | Self::DlcOnWrite => true,
            Self::NsaAfterExecWrite | Self::NsaCannotFollowWritelane | Self::ValuMaskRewrite => true,
            Self::ValuTransHalfUse | Self::OverlappingAddend | Self::LdsBranchVmemWarPastFlat => true,
            Self::VopdInterlock | Self::CounterReadM0 => true,
            _ => false,
        }
    }
}

/// The hazards that one instruction runs into.
#[derive(Default)]
pub struct Found {
    pub within: SmallVec<[Hazard; 4]>,
    /// Those that need an instruction of the shader part before or after this one.
    pub across_parts: SmallVec<[Hazard; 4]>,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.within.is_empty() && self.across_parts.is_empty()
    }

    pub fn when(&mut self, condition: bool, hazard: Hazard) {
        if condition {
            self.within.push(hazard);
        }
    }

    pub fn across_parts_when(&mut self, condition: bool, hazard: Hazard) {
        if condition {
            self.across_parts.push(hazard);
        }
    }
}
