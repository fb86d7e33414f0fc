//! The ways in which a call is translated.

use amdgcn_image::Intrinsic;
use amdgcn_ir::{
    ApIntOp, AtomicOp, BinaryOp, BufferAccess, Counter, DotOp, LaneOp, Op, SystemValue, UnaryOp, WaveOp,
};

/// What a call does.
#[derive(Clone, Copy, Debug)]
pub(super) enum Callee {
    /// `None` for a misspelt or a retired image intrinsic.
    Image(Option<Intrinsic>),
    /// Arithmetic on floats or vectors of them, with its number of operands.
    Float(Op, u8),
    /// One instruction whose operands are the first arguments, as many as given.
    Direct(Op, u8),
    /// One instruction with fields that come from constant arguments.
    Fields(FieldCall),
    Int(IntCall),
    Math(MathCall),
    Buffer(BufferCall),
    Lane(LaneCall),
    MemCopy {
        may_overlap: bool,
    },
    MemSet,
    /// `llvm.ptrmask`.
    MaskPointer,
    /// `llvm.amdgcn.addrspacecast.nonnull`.
    CastPointer,
    /// Whether a flat pointer is in the window with this high dword.
    IsInAperture(SystemValue),
    /// Returns its first argument.
    Identity,
    /// A hint, which needs no code and whose result is never read.
    Ignored,
    Assembly,
    Unknown,
}

/// The intrinsics whose constant arguments become fields of the operation.
#[derive(Clone, Copy, Debug)]
pub(super) enum FieldCall {
    InterpP1,
    InterpP2,
    InterpMov,
    InterpP1F16,
    InterpP2F16,
    ParamLoad,
    InRegP10F16 {
        toward_zero: bool,
    },
    InRegP2F16 {
        toward_zero: bool,
    },
    Export {
        compressed: bool,
    },
    Dot(DotOp),
    /// The operations for two signed operands, a signed and an unsigned one, and two unsigned ones.
    MixedDot([DotOp; 3]),
    /// A dot product that has no clamp.
    PlainDot(DotOp),
    QuadMsad,
    Append {
        consumes: bool,
    },
    OrderedCount {
        swaps: bool,
    },
    GsRegister {
        subtracts: bool,
    },
    OrderedAdd,
    Reply,
    InitExecFromInput,
    GetRegister,
    WaitCounter(Counter),
    /// An operation with one 16-bit immediate, and perhaps an operand for M0.
    Immediate(fn(u16) -> WaveOp),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BufferCall {
    Access { action: Action, access: BufferAccess },
    ScalarLoad,
    MakeDescriptor,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    Load,
    Store,
    Atomic(AtomicOp),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LaneCall {
    /// An operation without fields, whose operands are the call's arguments.
    Plain(LaneOp),
    UpdateDpp,
    MovDpp,
    MovDpp8,
    Permlane16 {
        cross: bool,
    },
    Permlane16Var {
        cross: bool,
    },
    Swizzle,
    /// `llvm.amdgcn.icmp` and `llvm.amdgcn.fcmp`: the ballot of a comparison.
    Compare {
        float: bool,
    },
}

/// The intrinsics on integers.
#[derive(Clone, Copy, Debug)]
pub(super) enum IntCall {
    /// One operation for each lane, on the first arguments, as many as given.
    Lanewise(ApIntOp, u8),
    WithOverflow {
        op: BinaryOp,
        signed: bool,
    },
    Reduce(BinaryOp),
    Saturate {
        signed: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum MathCall {
    Reduce(BinaryOp),
    Ldexp,
    Frexp,
    FrexpExp,
    Class,
    FastDivide,
    /// Rounds so, and converts to a signed integer.
    RoundToInt(UnaryOp),
    PowI,
    SinCos,
    DivScale,
}
