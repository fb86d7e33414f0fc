//! Operations that see other lanes or the state of the wave, and shader input and output.

use serde::{Deserialize, Serialize};

use super::alu::BinaryOp;

/// An operation across the lanes of a wave.
///
/// `x`, `old` and `r` are of one 32-bit type; the walker splits or widens other data. Lane numbers and
/// selectors are `I32`. An operand called uniform is read from the first active lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LaneOp {
    /// `[I1] -> I32 or I64`: a bit for each active lane where the operand holds, cut or zero-extended.
    Ballot,
    /// `[uniform I32 or I64] -> I1`: this lane's bit.
    InverseBallot,
    /// `[I1] -> I1`: whether the operand holds in any active lane of this quad (`wqm.vote`).
    WqmVote,
    /// `[mask, base] -> I32`: `base` plus the bits of `mask` that stand for lanes 0 to 31 below this one.
    MbcntLo,
    /// `[mask, base] -> I32`: the same, where `mask` stands for lanes 32 to 63 (`mbcnt.hi`).
    MbcntHi,
    /// `[x] -> r`: `x` of the first active lane.
    ReadFirstLane,
    /// `[x, uniform lane] -> r`: `x` of that lane (modulo the wave size), active or not.
    Read,
    /// `[uniform x, uniform lane, old] -> r`: `x` in that lane, `old` in the others.
    Write,
    /// `[old, x] -> r`: `v_mov_b32` with DPP (`update.dpp`; for `mov.dpp`, `old` is undef).
    Dpp(Dpp),
    /// `[x] -> r`: `x` of the lane, in this group of eight, that three bits of the selector name.
    Dpp8(u32),
    /// `[old, x, uniform low selectors, uniform high selectors] -> r`: `v_permlane16` or `v_permlanex16`.
    Permlane16 {
        /// Reads the other row of 16 lanes (`permlanex16`).
        cross: bool,
        /// Reads inactive lanes too.
        fetch_inactive: bool,
        /// A lane that may not be read gives 0 rather than `old`.
        bound_control: bool,
    },
    /// `[old, x, selector] -> r`: as `Permlane16`, with a selector in each lane (`permlane16.var`).
    Permlane16Var {
        /// Reads the other row of 16 lanes.
        cross: bool,
        /// Reads inactive lanes too.
        fetch_inactive: bool,
        /// A lane that may not be read gives 0 rather than `old`.
        bound_control: bool,
    },
    /// `[x, lane] -> r`: `x` of that lane, modulo the wave size. It is undefined if that lane is inactive.
    Shuffle,
    /// `[x] -> r`, of 32 or 64 bits: `x` of all active lanes, combined from the first to the last (`wave.reduce`).
    /// A subtraction starts from zero.
    Reduce(BinaryOp),
    /// `[uniform I32 or I64] -> r`: a bit for each group of four bits, set if any of them is (`s.quadmask`).
    QuadMask,
    /// `[uniform I32 or I64] -> r`: sets all four bits of each group that has one set (`s.wqm`).
    WqmMask,
    /// `[uniform I32] -> I64`: each bit twice (`s.bitreplicate`).
    BitReplicate,
    /// `[x] -> r`: `x` of the lane 32 away; in wave32, `x`.
    Permlane64,
    /// `[x] -> r`: `ds_swizzle_b32` with this pattern.
    Swizzle(u16),
    /// `[byte address, x] -> r`: `ds_permute_b32`; sends `x` to lane `address / 4`.
    Permute,
    /// `[byte address, x] -> r`: `ds_bpermute_b32`; fetches `x` from lane `address / 4`.
    BackwardPermute,
    /// `[x] -> r`: `x`, computed in the helper lanes too.
    Wqm,
    /// `[x] -> r`: as `Wqm` if anything else in the function needs helper lanes, or else a copy.
    SoftWqm,
    /// `[x] -> r`: `x`, computed in all four lanes of each quad with an active lane, whatever the control flow.
    StrictWqm,
    /// `[x] -> r`: `x`, computed in every lane of the wave (`wwm`, `strict.wwm`).
    StrictWwm,
    /// `[x, inactive] -> r`: `x` in the active lanes and `inactive` in the others, for a `StrictWwm` to read.
    SetInactive,
}

/// The fields of a DPP16 move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dpp {
    /// `dpp_ctrl`: which lane each lane reads.
    pub control: u16,
    /// The rows that are written.
    pub row_mask: u8,
    /// The banks that are written.
    pub bank_mask: u8,
    /// A lane that may not be read gives 0 rather than `old`.
    pub bound_control: bool,
}

/// `[] -> r`: something that the hardware knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SystemValue {
    /// `I32`: the workgroup's position along axis 0, 1 or 2.
    WorkgroupId(u8),
    /// `I32`: the lane's position in its workgroup along axis 0, 1 or 2.
    WorkitemId(u8),
    /// `I32`: the wave's number in its workgroup.
    WaveId,
    /// `I32`: 32 or 64.
    WaveSize,
    /// `I1`: the lane was no helper when the shader began (`ps.live`).
    InitiallyLive,
    /// `I1`: the lane is no helper and has not been demoted so far (`live.mask`).
    Live,
    /// `I64`: an address in this function's code (`s.getpc`).
    ProgramCounter,
    /// `I64`: the shader clock (`s.memtime`, `readcyclecounter`).
    Clock,
    /// `I64`: the fixed-frequency clock (`s.memrealtime`, `readsteadycounter`).
    RealTime,
    /// `I32` or `I64`: the reply to a message (`s.sendmsg.rtn`).
    Reply {
        /// The immediate.
        message: u8,
        /// The reply has 64 bits.
        is_wide: bool,
    },
    /// `I32`: `s_getreg_b32` with this immediate.
    HardwareRegister(u16),
    /// `I32`: the high dword of the flat addresses of LDS.
    LdsAperture,
    /// `I32`: the high dword of the flat addresses of private memory.
    PrivateAperture,
    /// `I64`: the constant address of a kernel's arguments (`kernarg.segment.ptr`).
    KernargSegment,
    /// `I64`: that of its hidden arguments, which follow the explicit ones (`implicitarg.ptr`).
    HiddenArguments,
    /// `I64`: the constant address of the packet that launched the kernel (`dispatch.ptr`).
    DispatchPacket,
    /// `I64`: the constant address of the queue that held the packet (`queue.ptr`).
    Queue,
    /// `I64`: the packet's number in its queue (`dispatch.id`).
    DispatchId,
    /// `I64`: the address that Mesa passes to a shader ahead of its arguments (`implicit.buffer.ptr`).
    ImplicitBuffer,
    /// `I32`: the bytes of LDS before the dynamic part (`groupstaticsize`).
    StaticLdsSize,
}

impl SystemValue {
    /// The message that asks for the real-time clock, from GFX11 on.
    pub const GET_REALTIME: u8 = 0x83;
}

/// An operation on the wave as a whole. None has a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum WaveOp {
    /// `[I1]`: ends the lanes where the operand is **false**.
    Kill,
    /// `[I1]`: makes helpers of the lanes where the operand is **false**.
    Demote,
    /// `[]`: ends the wave (`endpgm`).
    End,
    /// `[]`: aborts the dispatch, or ends the wave where there is no trap handler (`llvm.trap`).
    Trap,
    /// `[]`: stops in the debugger, if there is one (`llvm.debugtrap`).
    DebugTrap,
    /// `[I64 constant]`: the function starts with these lanes, wherever in the entry block this stands.
    InitExec,
    /// `[I32 parameter]`: the function starts with its first `(operand >> shift) & 127` lanes.
    InitExecFromInput {
        /// The position of the lane count.
        shift: u8,
    },
    /// `[]`: waits for the workgroup's other waves (`s.barrier`). It waits for no memory access.
    Barrier,
    /// `[]`: the first half of a barrier on GFX12: says that this wave has arrived. The immediate names the barrier.
    BarrierSignal(u16),
    /// `[]`: the second half: waits until all waves have signalled.
    BarrierWait(u16),
    /// `[]`: no code; memory accesses and side effects do not move across it (`wave.barrier`, `sched.barrier`,
    /// and empty inline assembly without operands).
    SchedulingBarrier,
    /// `[]`: `s_waitcnt` with this immediate, in the chip's own encoding.
    Wait(u16),
    /// `[]`: GFX12's wait until at most this many events of one counter are outstanding.
    WaitCounter(Counter, u16),
    /// `[uniform I32 for M0]`: `s_sendmsg` with this immediate.
    SendMessage(u16),
    /// `[uniform I32 for M0]`: `s_sendmsghalt` with this immediate.
    SendMessageHalt(u16),
    /// `[]`: `s_nop` with this immediate.
    Nop(u16),
    /// `[]`: `s_sleep` with this immediate.
    Sleep(u16),
    /// `[]`: `s_setprio` with this immediate.
    SetPriority(u16),
}

/// One of GFX12's wait counters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Counter {
    /// `loadcnt`
    Load,
    /// `storecnt`
    Store,
    /// `samplecnt`
    Sample,
    /// `bvhcnt`
    Bvh,
    /// `expcnt`
    Export,
    /// `dscnt`
    Ds,
    /// `kmcnt`
    Scalar,
}

/// The register file that an inline-assembly constraint names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RegisterFile {
    /// `s`: the result is uniform, and a divergent operand is read from the first active lane.
    Scalar,
    /// `v`: the result counts as divergent.
    Vector,
}

/// One channel of a pixel shader's input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attribute {
    /// The attribute's number, below 64.
    pub index: u8,
    /// 0 to 3.
    pub channel: u8,
}

/// Interpolation. Each attribute has the parameters P0, P10 and P20; `m0` is the uniform `I32` primitive mask.
///
/// Other operands and results are `F32` unless noted. `high` chooses the half of a 16-bit attribute's dword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum InterpOp {
    /// `[i, m0] -> P10 * i + P0`, before GFX11.
    P1(Attribute),
    /// `[p1, j, m0] -> P20 * j + p1`, before GFX11.
    P2(Attribute),
    /// `[m0] ->` P10, P20 or P0 for `parameter` 0, 1 or 2, before GFX11.
    Mov {
        /// The input.
        attribute: Attribute,
        /// 0, 1 or 2.
        parameter: u8,
    },
    /// As `P1`, of a 16-bit attribute.
    P1F16 {
        /// The input.
        attribute: Attribute,
        /// Takes the high half.
        high: bool,
    },
    /// As `P2`, of a 16-bit attribute, with an `F16` result.
    P2F16 {
        /// The input.
        attribute: Attribute,
        /// Takes the high half.
        high: bool,
    },
    /// `[m0] ->` P0, P10 and P20 in lanes 0, 1 and 2 of each quad, from GFX11 on (`lds.param.load`).
    ParamLoad(Attribute),
    /// `[p, i, p0] -> p(lane 1 of the quad) * i + p0(lane 0)`.
    InRegP10,
    /// `[p, j, p10] -> p(lane 2 of the quad) * j + p10`.
    InRegP2,
    /// As `InRegP10`, where `p` and `p0` hold two halves each.
    InRegP10F16 {
        /// Takes the high halves.
        high: bool,
        /// Rounds towards zero.
        toward_zero: bool,
    },
    /// As `InRegP2`, where `p` holds two halves, with an `F16` result.
    InRegP2F16 {
        /// Takes the high half.
        high: bool,
        /// Rounds towards zero.
        toward_zero: bool,
    },
}

/// An export. Its operands are four values of any 32-bit types, or two if it is `compressed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Export {
    /// The instruction's target field: 0 to 7 colour, 8 depth, 9 null, 12 to 16 position, 32 to 63 parameter.
    pub target: u8,
    /// The instruction's enable field. A compressed operand has two bits.
    pub enable: u8,
    /// Each operand holds two 16-bit channels (`exp.compr`).
    pub compressed: bool,
    /// The last export of its kind.
    pub done: bool,
    /// The exec mask says which pixels are valid.
    pub valid_mask: bool,
}
