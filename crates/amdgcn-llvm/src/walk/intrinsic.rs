//! From a callee's name to the way that its calls are translated. Each declaration is resolved once.

use amdgcn_image::Intrinsic;
use amdgcn_ir::{
    ApIntOp, BinaryOp, Counter, DotOp, InterpOp, LaneOp, Op, PackOp, SystemValue, TernaryOp, UnaryOp, WaveOp,
};

use super::callee::{BufferCall, Callee, FieldCall, IntCall, LaneCall, MathCall};
use super::shared::Shared;
use crate::ffi::{Val, ValueKind};

impl<'m> Shared<'m> {
    #[inline]
    pub(super) fn callee(&mut self, callee: Val<'m>) -> Callee {
        *self.callees.entry(callee).or_insert_with(|| resolve(callee))
    }
}

fn resolve(callee: Val<'_>) -> Callee {
    match callee.kind() {
        ValueKind::LLVMFunctionValueKind => {}
        ValueKind::LLVMInlineAsmValueKind => return Callee::Assembly,
        _ => return Callee::Unknown,
    }
    let name = callee.name();
    if Intrinsic::claims(&name) {
        return Callee::Image(Intrinsic::resolve(&name).ok());
    }
    // The overloaded types follow the name. Only LLVM can tell them from more words of another name.
    let stems = std::iter::once(&name[..]).chain(name.rmatch_indices('.').map(|(dot, _)| &name[..dot]));
    let mut known = stems.filter_map(|stem| Some((stem, lookup(stem)?)));
    match known.next() {
        Some((stem, found)) if callee.is_intrinsic_named(stem) => found,
        _ => Callee::Unknown,
    }
}

fn lookup(name: &str) -> Option<Callee> {
    let name = name.strip_prefix("llvm.")?;
    match name.strip_prefix("amdgcn.") {
        Some(name) => amdgcn_math(name).or_else(|| amdgcn_wave(name)).or_else(|| amdgcn_families(name)),
        None => generic(name),
    }
}

const fn lanewise(op: ApIntOp, arity: u8) -> Callee {
    Callee::Int(IntCall::Lanewise(op, arity))
}

const fn unary(op: UnaryOp) -> Callee {
    if op.is_float() { Callee::Float(Op::Unary(op), 1) } else { lanewise(ApIntOp::Unary(op), 1) }
}

const fn binary(op: BinaryOp) -> Callee {
    if op.is_float() { Callee::Float(Op::Binary(op), 2) } else { lanewise(ApIntOp::Binary(op), 2) }
}

const fn ternary(op: TernaryOp) -> Callee {
    if op.is_float() { Callee::Float(Op::Ternary(op), 3) } else { Callee::Direct(Op::Ternary(op), 3) }
}

const fn system(value: SystemValue) -> Callee {
    Callee::Direct(Op::System(value), 0)
}

fn generic(name: &str) -> Option<Callee> {
    use {BinaryOp::*, UnaryOp::*};
    let overflow = |op, signed| Callee::Int(IntCall::WithOverflow { op, signed });
    Some(match name {
        "fabs" => unary(FAbs),
        "canonicalize" => unary(Canonicalize),
        "floor" => unary(Floor),
        "ceil" => unary(Ceil),
        "trunc" => unary(Trunc),
        "rint" | "nearbyint" | "roundeven" => unary(RoundEven),
        "round" => unary(Round),
        "sqrt" => unary(Sqrt),
        "exp2" => unary(Exp2),
        "exp" => unary(Exp),
        "exp10" => unary(Exp10),
        "log2" => unary(Log2),
        "log" => unary(Log),
        "log10" => unary(Log10),
        "sin" => unary(Sin),
        "cos" => unary(Cos),
        "abs" => unary(Abs),
        "bitreverse" => unary(BitReverse),
        "bswap" => unary(ByteSwap),
        "ctpop" => unary(PopCount),
        "ctlz" => unary(LeadingZeros),
        "cttz" => unary(TrailingZeros),
        "smin" => binary(SMin),
        "smax" => binary(SMax),
        "umin" => binary(UMin),
        "umax" => binary(UMax),
        "uadd.sat" => binary(UAddSat),
        "usub.sat" => binary(USubSat),
        "sadd.sat" => binary(SAddSat),
        "ssub.sat" => binary(SSubSat),
        "ptrmask" => Callee::MaskPointer,
        "minnum" => binary(FMin),
        "minimumnum" => binary(FMinimumNum),
        "maxnum" => binary(FMax),
        "maximumnum" => binary(FMaximumNum),
        "minimum" => binary(FMinimum),
        "maximum" => binary(FMaximum),
        "copysign" => binary(CopySign),
        "pow" => binary(Pow),
        "lround" | "llround" => Callee::Math(MathCall::RoundToInt(Round)),
        "lrint" | "llrint" => Callee::Math(MathCall::RoundToInt(RoundEven)),
        "powi" => Callee::Math(MathCall::PowI),
        "sincos" => Callee::Math(MathCall::SinCos),
        "fma" => ternary(TernaryOp::Fma),
        "fmuladd" => ternary(TernaryOp::FMulAdd),
        "ldexp" => Callee::Math(MathCall::Ldexp),
        "frexp" => Callee::Math(MathCall::Frexp),
        "is.fpclass" => Callee::Math(MathCall::Class),
        "fshl" => lanewise(ApIntOp::FunnelShift { left: true }, 3),
        "fshr" => lanewise(ApIntOp::FunnelShift { left: false }, 3),
        "scmp" => lanewise(ApIntOp::ThreeWay { signed: true }, 2),
        "ucmp" => lanewise(ApIntOp::ThreeWay { signed: false }, 2),
        "fptosi.sat" => Callee::Int(IntCall::Saturate { signed: true }),
        "fptoui.sat" => Callee::Int(IntCall::Saturate { signed: false }),
        "uadd.with.overflow" => overflow(Add, false),
        "sadd.with.overflow" => overflow(Add, true),
        "usub.with.overflow" => overflow(Sub, false),
        "ssub.with.overflow" => overflow(Sub, true),
        "umul.with.overflow" => overflow(Mul, false),
        "smul.with.overflow" => overflow(Mul, true),
        "memcpy" | "memcpy.inline" => Callee::MemCopy { may_overlap: false },
        "memmove" => Callee::MemCopy { may_overlap: true },
        "memset" | "memset.inline" => Callee::MemSet,
        "trap" | "ubsantrap" => Callee::Direct(Op::Wave(WaveOp::Trap), 0),
        "debugtrap" => Callee::Direct(Op::Wave(WaveOp::DebugTrap), 0),
        "readcyclecounter" => system(SystemValue::Clock),
        "readsteadycounter" => system(SystemValue::RealTime),
        "expect" | "launder.invariant.group" | "strip.invariant.group" => Callee::Identity,
        "assume"
        | "donothing"
        | "sideeffect"
        | "lifetime.start"
        | "lifetime.end"
        | "invariant.start"
        | "invariant.end"
        | "experimental.noalias.scope.decl" => Callee::Ignored,
        _ => return name.strip_prefix("vector.reduce.").and_then(reduction),
    })
}

fn reduction(name: &str) -> Option<Callee> {
    use BinaryOp::*;
    let names = [
        "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax", "fadd", "fmul", "fmin", "fmax",
        "fminimum", "fmaximum",
    ];
    let ops = [Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax, FAdd, FMul, FMin, FMax, FMinimum, FMaximum];
    let op = ops[names.iter().position(|&known| known == name)?];
    Some(if op.is_float() { Callee::Math(MathCall::Reduce(op)) } else { Callee::Int(IntCall::Reduce(op)) })
}

fn amdgcn_math(name: &str) -> Option<Callee> {
    use {TernaryOp::*, UnaryOp::*};
    let pack = |op| Callee::Direct(Op::Pack(op), 2);
    let dot = |op| Callee::Fields(FieldCall::Dot(op));
    let plain_dot = |op| Callee::Fields(FieldCall::PlainDot(op));
    Some(match name {
        "rcp" => unary(Rcp),
        "rsq" => unary(Rsq),
        "sqrt" => unary(HwSqrt),
        "exp2" => unary(HwExp2),
        "log" => unary(HwLog2),
        "sin" => unary(HwSin),
        "cos" => unary(HwCos),
        "fract" => unary(Fract),
        "frexp.mant" => unary(FrexpMant),
        "frexp.exp" => Callee::Math(MathCall::FrexpExp),
        "class" => Callee::Math(MathCall::Class),
        "fdiv.fast" => Callee::Math(MathCall::FastDivide),
        "rsq.clamp" => unary(RsqClamp),
        "trig.preop" => Callee::Direct(Op::Binary(BinaryOp::TrigPreop), 2),
        "div.scale" => Callee::Math(MathCall::DivScale),
        "div.fmas" => Callee::Direct(Op::DivFmas, 4),
        "div.fixup" => ternary(DivFixup),
        "sffbh" => Callee::Direct(Op::Unary(LeadingSignBits), 1),
        "fmul.legacy" => binary(BinaryOp::FMulLegacy),
        "mul.u24" => Callee::Direct(Op::Binary(BinaryOp::UMul24), 2),
        "mul.i24" => Callee::Direct(Op::Binary(BinaryOp::SMul24), 2),
        "fma.legacy" => ternary(FmaLegacy),
        "fmed3" => ternary(FMed3),
        "cubeid" => ternary(CubeId),
        "cubesc" => ternary(CubeSc),
        "cubetc" => ternary(CubeTc),
        "cubema" => ternary(CubeMa),
        "ubfe" => ternary(UBfe),
        "sbfe" => ternary(SBfe),
        "alignbyte" => ternary(AlignByte),
        "perm" => ternary(Perm),
        "lerp" => ternary(Lerp),
        "sad.u8" => ternary(SadU8),
        "msad.u8" => ternary(MsadU8),
        "sad.u16" => ternary(SadU16),
        "cvt.pkrtz" => pack(PackOp::HalfTowardZero),
        "cvt.pknorm.i16" => pack(PackOp::SNorm16),
        "cvt.pknorm.u16" => pack(PackOp::UNorm16),
        "cvt.pk.i16" => pack(PackOp::SInt16),
        "cvt.pk.u16" => pack(PackOp::UInt16),
        "fdot2" => dot(DotOp::F16),
        "sdot2" => dot(DotOp::I16),
        "udot2" => dot(DotOp::U16),
        "sdot4" => dot(DotOp::I8),
        "udot4" => dot(DotOp::U8),
        "sdot8" => dot(DotOp::I4),
        "udot8" => dot(DotOp::U4),
        "sudot4" => Callee::Fields(FieldCall::MixedDot([DotOp::I8, DotOp::I8U8, DotOp::U8])),
        "sudot8" => Callee::Fields(FieldCall::MixedDot([DotOp::I4, DotOp::I4U4, DotOp::U4])),
        "fdot2.f32.bf16" => dot(DotOp::Bf16),
        "fdot2.f16.f16" => plain_dot(DotOp::F16ToF16),
        "fdot2.bf16.bf16" => plain_dot(DotOp::Bf16ToBf16),
        "dot4.f32.fp8.fp8" => plain_dot(DotOp::F8 { is_bf8: [false, false] }),
        "dot4.f32.fp8.bf8" => plain_dot(DotOp::F8 { is_bf8: [false, true] }),
        "dot4.f32.bf8.fp8" => plain_dot(DotOp::F8 { is_bf8: [true, false] }),
        "dot4.f32.bf8.bf8" => plain_dot(DotOp::F8 { is_bf8: [true, true] }),
        "mqsad.u32.u8" => Callee::Fields(FieldCall::QuadMsad),
        _ => return None,
    })
}

fn amdgcn_wave(name: &str) -> Option<Callee> {
    use {Callee::Fields, FieldCall::*};
    let wave = |op, operands| Callee::Direct(Op::Wave(op), operands);
    let lane = |op, operands| Callee::Direct(Op::Lane(op), operands);
    Some(match name {
        "interp.p1" => Fields(InterpP1),
        "interp.p2" => Fields(InterpP2),
        "interp.mov" => Fields(InterpMov),
        "interp.p1.f16" => Fields(InterpP1F16),
        "interp.p2.f16" => Fields(InterpP2F16),
        "lds.param.load" => Fields(ParamLoad),
        "interp.inreg.p10" => Callee::Direct(Op::Interp(InterpOp::InRegP10), 3),
        "interp.inreg.p2" => Callee::Direct(Op::Interp(InterpOp::InRegP2), 3),
        "interp.inreg.p10.f16" => Fields(InRegP10F16 { toward_zero: false }),
        "interp.inreg.p2.f16" => Fields(InRegP2F16 { toward_zero: false }),
        "interp.p10.rtz.f16" => Fields(InRegP10F16 { toward_zero: true }),
        "interp.p2.rtz.f16" => Fields(InRegP2F16 { toward_zero: true }),
        "exp" => Fields(Export { compressed: false }),
        "exp.compr" => Fields(Export { compressed: true }),
        "ballot" => lane(LaneOp::Ballot, 1),
        "inverse.ballot" => lane(LaneOp::InverseBallot, 1),
        "wqm.vote" => lane(LaneOp::WqmVote, 1),
        "mbcnt.lo" => lane(LaneOp::MbcntLo, 2),
        "mbcnt.hi" => lane(LaneOp::MbcntHi, 2),
        "s.quadmask" => lane(LaneOp::QuadMask, 1),
        "s.wqm" => lane(LaneOp::WqmMask, 1),
        "s.bitreplicate" => lane(LaneOp::BitReplicate, 1),
        "wave.shuffle" => lane(LaneOp::Shuffle, 2),
        "ds.append" => Fields(Append { consumes: false }),
        "ds.consume" => Fields(Append { consumes: true }),
        "ds.ordered.add" => Fields(OrderedCount { swaps: false }),
        "ds.ordered.swap" => Fields(OrderedCount { swaps: true }),
        "ds.add.gs.reg.rtn" => Fields(GsRegister { subtracts: false }),
        "ds.sub.gs.reg.rtn" => Fields(GsRegister { subtracts: true }),
        "global.atomic.ordered.add.b64" => Fields(OrderedAdd),
        "kill" => wave(WaveOp::Kill, 1),
        "wqm.demote" => wave(WaveOp::Demote, 1),
        "endpgm" => wave(WaveOp::End, 0),
        "init.exec" => wave(WaveOp::InitExec, 1),
        "init.exec.from.input" => Fields(InitExecFromInput),
        "s.barrier" => wave(WaveOp::Barrier, 0),
        "wave.barrier" | "sched.barrier" => wave(WaveOp::SchedulingBarrier, 0),
        "sched.group.barrier" | "iglp.opt" | "unreachable" => Callee::Ignored,
        "s.waitcnt" => Fields(Immediate(WaveOp::Wait)),
        "s.sendmsg" => Fields(Immediate(WaveOp::SendMessage)),
        "s.sendmsghalt" => Fields(Immediate(WaveOp::SendMessageHalt)),
        "s.sendmsg.rtn" => Fields(Reply),
        "s.barrier.signal" => Fields(Immediate(WaveOp::BarrierSignal)),
        "s.barrier.wait" => Fields(Immediate(WaveOp::BarrierWait)),
        "s.nop" => Fields(Immediate(WaveOp::Nop)),
        "s.sleep" => Fields(Immediate(WaveOp::Sleep)),
        "s.setprio" => Fields(Immediate(WaveOp::SetPriority)),
        "s.wait.loadcnt" => Fields(WaitCounter(Counter::Load)),
        "s.wait.storecnt" => Fields(WaitCounter(Counter::Store)),
        "s.wait.samplecnt" => Fields(WaitCounter(Counter::Sample)),
        "s.wait.bvhcnt" => Fields(WaitCounter(Counter::Bvh)),
        "s.wait.expcnt" => Fields(WaitCounter(Counter::Export)),
        "s.wait.dscnt" => Fields(WaitCounter(Counter::Ds)),
        "s.wait.kmcnt" => Fields(WaitCounter(Counter::Scalar)),
        "s.getreg" => Fields(GetRegister),
        "s.getpc" => system(SystemValue::ProgramCounter),
        "s.memtime" => system(SystemValue::Clock),
        "s.memrealtime" => system(SystemValue::RealTime),
        "kernarg.segment.ptr" => system(SystemValue::KernargSegment),
        "implicitarg.ptr" => system(SystemValue::HiddenArguments),
        "dispatch.ptr" => system(SystemValue::DispatchPacket),
        "queue.ptr" => system(SystemValue::Queue),
        "dispatch.id" => system(SystemValue::DispatchId),
        "implicit.buffer.ptr" => system(SystemValue::ImplicitBuffer),
        "groupstaticsize" => system(SystemValue::StaticLdsSize),
        "is.shared" => Callee::IsInAperture(SystemValue::LdsAperture),
        "is.private" => Callee::IsInAperture(SystemValue::PrivateAperture),
        "addrspacecast.nonnull" => Callee::CastPointer,
        "wave.id" => system(SystemValue::WaveId),
        "wavefrontsize" => system(SystemValue::WaveSize),
        "ps.live" => system(SystemValue::InitiallyLive),
        "live.mask" => system(SystemValue::Live),
        _ => return name.strip_prefix("wave.reduce.").and_then(wave_reduction),
    })
}

/// The second argument only hints at a strategy.
fn wave_reduction(name: &str) -> Option<Callee> {
    use BinaryOp::*;
    let names =
        ["add", "sub", "and", "or", "xor", "min", "max", "umin", "umax", "fadd", "fsub", "fmin", "fmax"];
    let ops = [Add, Sub, And, Or, Xor, SMin, SMax, UMin, UMax, FAdd, FSub, FMin, FMax];
    Some(Callee::Direct(Op::Lane(LaneOp::Reduce(ops[names.iter().position(|&known| known == name)?])), 1))
}

fn amdgcn_families(name: &str) -> Option<Callee> {
    let axis = |prefix| (0..).zip(["x", "y", "z"]).find(|&(_, axis)| name.strip_prefix(prefix) == Some(axis));
    let workgroup = axis("workgroup.id.").map(|(axis, _)| system(SystemValue::WorkgroupId(axis)));
    workgroup
        .or_else(|| axis("workitem.id.").map(|(axis, _)| system(SystemValue::WorkitemId(axis))))
        .or_else(|| LaneCall::named(name).map(Callee::Lane))
        .or_else(|| BufferCall::named(name).map(Callee::Buffer))
}
