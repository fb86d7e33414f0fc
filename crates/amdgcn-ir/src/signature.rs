//! Which operand and result types each operation takes.

use crate::Type::{F16, F16x2, F32, F64, I1, I8, I16, I32, I64};
use crate::{
    AccessKind, AddressSpace, AtomicOp, BinaryOp, BufferAccess, BufferFormat, BufferOperands, ConvertOp,
    CounterOp, InterpOp, LaneOp, MemoryAccess, Op, Ordering, PackOp, SystemValue, TernaryOp, Type, UnaryOp,
    WaveOp,
};

impl Op {
    /// Whether an instruction with this operation may have these operand and result types.
    pub fn accepts(self, operands: &[Type], results: &[Type]) -> bool {
        match (self, operands, results) {
            (Self::Phi, _, &[r]) => operands.iter().all(|&ty| ty == r),
            (Self::Unary(op), &[x], &[r]) => x == r && self.computes_on(op.is_float(), r),
            (Self::Binary(op), &[a, b], &[r]) => {
                a == r && b == if op.mixes_types() { I32 } else { r } && self.computes_on(op.is_float(), r)
            }
            (Self::Ternary(op), _, &[r]) => operands == [r; 3] && self.computes_on(op.is_float(), r),
            (Self::Convert(op), &[x], &[r]) => converts(op, x, r),
            (Self::Pack(op), &[low, high], &[r]) => packs(op, low, high, r),
            (Self::Dot { op, .. }, &[a, b, c], &[r]) => [a, c] == op.types() && [b, r] == op.types(),
            (Self::QuadMsad, [I64, I32, I32, I32, I32, I32], [I32, I32, I32, I32])
            | (Self::Counter(CounterOp::Append { .. }), [I32], [I32])
            | (Self::Counter(CounterOp::Ordered(_)), [I32, I32], [I32])
            | (Self::Counter(CounterOp::GsRegister { .. }), [I32], [I32 | I64]) => true,
            (Self::DivScale { .. }, _, &[r @ (F32 | F64), I1]) => operands == [r; 2],
            (Self::DivFmas, _, &[r @ (F32 | F64)]) => operands == [r, r, r, I1],
            (Self::ICmp(_), &[a, b], [I1]) => a == b && a.is_int() && a != I1,
            (Self::FCmp(_), [F16, F16] | [F32, F32] | [F64, F64], [I1])
            | (Self::FClass, [F16 | F32 | F64, I32], [I1]) => true,
            (Self::Select, &[I1, a, b], &[r]) => a == r && b == r,
            (Self::ApInt { op, bits }, _, _) => op.accepts(bits, operands, results),
            (Self::GlobalAddress(_), [], [I32 | I64]) | (Self::StackAddress(_), [], [I32]) => true,
            (Self::AddrSpaceCast { from, to }, _, _) => {
                after_pointer(from, operands) == Some(&[])
                    && after_pointer(to, results) == Some(&[])
                    && from.casts_to(to)
            }
            _ if let Some((kind, access)) = self.as_access() => {
                self == Self::access(kind, access)
                    && after_pointer(access.space, operands)
                        .is_some_and(|data| accesses(kind, access, data, results))
            }
            (Self::MemCopy { to, from, .. }, _, []) => {
                let length =
                    after_pointer(to.space, operands).and_then(|rest| after_pointer(from.space, rest));
                !to.space.is_constant() && matches!(length, Some([I32 | I64]))
            }
            (Self::MemSet(access), _, []) => {
                !access.space.is_constant()
                    && matches!(after_pointer(access.space, operands), Some([I8, I32 | I64]))
            }
            (Self::BufferLoad(access), [I32, I32, I32, I32, I32, I32, I32], _) => match results {
                [data @ .., I32] if access.status => is_buffer_data(access, data),
                data => !access.status && is_buffer_data(access, data),
            },
            (Self::BufferStore(access), _, []) => {
                after_buffer_address(operands).is_some_and(|data| is_buffer_data(access, data))
            }
            (Self::BufferAtomic(op, _), _, [old]) => {
                old.bits() >= 32
                    && after_buffer_address(operands).is_some_and(|data| updates(op, data, results))
            }
            (Self::ScalarBufferLoad { .. }, [I32, I32, I32, I32, I32], data) => is_data(data, 16),
            (Self::Fence(_), [], []) => true,
            (Self::Image(desc), _, _) => {
                let bits = |scalar: amdgcn_image::Scalar| if scalar.is_16_bit() { 16 } else { 32 };
                desc.operand_types().map(bits).eq(operands.iter().map(|ty| ty.bits()))
                    && desc.result_types().map(bits).eq(results.iter().map(|ty| ty.bits()))
            }
            (Self::Texture(desc), _, _) => {
                desc.roles().map(|role| Type::from(desc.operand_type(role))).eq(operands.iter().copied())
                    && desc.results().map(Type::from).eq(results.iter().copied())
            }
            (Self::Lane(op), _, &[r]) => crosses_lanes(op, operands, r),
            (Self::System(value), [], &[r]) => r == value.ty(),
            (Self::Wave(op), _, []) => operands == wave_operands(op),
            (Self::Opaque(_), &[x], &[r]) => x == r && matches!(r.bits(), 16 | 32),
            (Self::Interp(op), _, &[r]) => (operands, r) == interp_signature(op),
            // The call graph's check compares it with its callee.
            (Self::Call(_), _, _) => true,
            (Self::Export(export), _, []) => {
                operands.len() == if export.compressed { 2 } else { 4 } && all_of_width(operands, 32)
            }
            _ => false,
        }
    }

    fn computes_on(self, is_float: bool, ty: Type) -> bool {
        use BinaryOp::{And, FMulLegacy, Or, SMul24, SMulHigh, UMul24, UMulHigh, Xor};
        use TernaryOp::{DivFixup, FMed3, FMulAdd, Fma};
        use UnaryOp::{HwCos, HwExp2, HwLog2, HwSin};
        match (self, ty) {
            _ if is_float != ty.is_float() => false,
            (_, F16x2) => self.takes_packed(),
            (_, I1) => matches!(self, Self::Binary(And | Or | Xor)),
            (Self::Ternary(Fma | FMulAdd | DivFixup), _) => true,
            (Self::Ternary(FMed3) | Self::Unary(HwExp2 | HwLog2 | HwSin | HwCos), _) => ty != F64,
            (Self::Unary(UnaryOp::RsqClamp), _) => ty != F16,
            (Self::Binary(BinaryOp::TrigPreop), _) => ty == F64,
            (Self::Unary(UnaryOp::LeadingSignBits | UnaryOp::RoughInverse) | Self::Ternary(_), _)
            | (Self::Binary(UMulHigh | SMulHigh | UMul24 | SMul24 | FMulLegacy), _) => ty.bits() == 32,
            _ => true,
        }
    }
}

impl SystemValue {
    /// The type of the result.
    pub const fn ty(self) -> Type {
        match self {
            Self::InitiallyLive | Self::Live => I1,
            Self::ProgramCounter | Self::Clock | Self::RealTime | Self::Reply { is_wide: true, .. } => I64,
            Self::KernargSegment | Self::HiddenArguments | Self::DispatchPacket | Self::Queue => I64,
            Self::DispatchId | Self::ImplicitBuffer => I64,
            _ => I32,
        }
    }
}

fn converts(op: ConvertOp, from: Type, to: Type) -> bool {
    let is_real = |ty| matches!(ty, F16 | F32 | F64);
    let is_number = |ty| matches!(ty, I8 | I16 | I32 | I64);
    match op {
        ConvertOp::Bitcast => from.bits() == to.bits(),
        ConvertOp::LowHalf | ConvertOp::HighHalf => from.bits() == 2 * to.bits(),
        ConvertOp::Trunc => from.is_int() && to.is_int() && from.bits() > to.bits(),
        ConvertOp::ZExt | ConvertOp::SExt => from.is_int() && to.is_int() && from.bits() < to.bits(),
        ConvertOp::FpExt => is_real(from) && is_real(to) && from.bits() < to.bits(),
        ConvertOp::FpTrunc => is_real(from) && is_real(to) && from.bits() > to.bits(),
        ConvertOp::FpToSi | ConvertOp::FpToUi => is_real(from) && is_number(to),
        ConvertOp::SiToFp | ConvertOp::UiToFp => is_number(from) && is_real(to),
        ConvertOp::FrexpExp => matches!((from, to), (F32 | F64, I32) | (F16, I16)),
    }
}

fn packs(op: PackOp, low: Type, high: Type, result: Type) -> bool {
    match op {
        PackOp::Bits => low.bits() == high.bits() && result.bits() == 2 * low.bits(),
        PackOp::HalfTowardZero => (low, high, result) == (F32, F32, F16x2),
        PackOp::SNorm16 | PackOp::UNorm16 => matches!((low, high, result), (F32, F32, I32) | (F16, F16, I32)),
        PackOp::SInt16 | PackOp::UInt16 => (low, high, result) == (I32, I32, I32),
    }
}

fn all_of_width(types: &[Type], bits: u32) -> bool {
    types.iter().all(|ty| ty.bits() == bits)
}

fn is_data(data: &[Type], max_dwords: usize) -> bool {
    matches!(data, [I8 | I16 | F16]) || (1..=max_dwords).contains(&data.len()) && all_of_width(data, 32)
}

fn after_pointer(space: AddressSpace, operands: &[Type]) -> Option<&[Type]> {
    operands.strip_prefix(&[space.pointer_type(); 6][..space.pointer_len()])
}

fn accesses(kind: AccessKind, access: MemoryAccess, data: &[Type], results: &[Type]) -> bool {
    let is_atomic = access.ordering != Ordering::NotAtomic;
    let is_aligned = |types: &[Type]| access.align() >= types.iter().map(|ty| ty.bytes()).sum();
    let moves = |types| if is_atomic { is_data(types, 2) && is_aligned(types) } else { is_data(types, 16) };
    match kind {
        AccessKind::Load => data.is_empty() && moves(results),
        _ if access.space.is_constant() => false,
        AccessKind::Store => results.is_empty() && moves(data),
        AccessKind::Atomic(op) => updates(op, data, results) && is_aligned(results),
    }
}

fn updates(op: AtomicOp, data: &[Type], results: &[Type]) -> bool {
    let fits = match *results {
        [old] => old != I1 && old.is_float() == op.is_float(),
        [F32, F32] | [F16x2, F16x2] => op.is_float(),
        _ => false,
    };
    fits && data == results.repeat(op.data_operands())
}

fn after_buffer_address(operands: &[Type]) -> Option<&[Type]> {
    operands.strip_prefix(&[I32; BufferOperands::ADDRESS_LEN])
}

fn is_buffer_data(access: BufferAccess, data: &[Type]) -> bool {
    match access.format {
        BufferFormat::Untyped => is_data(data, 4),
        _ => (1..=4).contains(&data.len()) && (all_of_width(data, 32) || all_of_width(data, 16)),
    }
}

fn crosses_lanes(op: LaneOp, operands: &[Type], r: Type) -> bool {
    use LaneOp::*;
    let expected: &[Type] = match op {
        Ballot => return operands == [I1] && matches!(r, I32 | I64),
        InverseBallot => return matches!(operands, [I32 | I64]) && r == I1,
        WqmVote => return operands == [I1] && r == I1,
        MbcntLo | MbcntHi => return operands == [I32; 2] && r == I32,
        ReadFirstLane | Dpp8(_) | Permlane64 | Swizzle(_) | Wqm | SoftWqm | StrictWqm | StrictWwm => &[r],
        Reduce(op) => {
            return operands == [r] && r.bits() >= 32 && r != F16x2 && op.is_float() == r.is_float();
        }
        QuadMask | WqmMask => return operands == [r] && matches!(r, I32 | I64),
        BitReplicate => return operands == [I32] && r == I64,
        Permlane16Var { .. } => &[r, r, I32],
        Read | Shuffle => &[r, I32],
        Write => &[r, I32, r],
        Dpp(_) | SetInactive => &[r, r],
        Permlane16 { .. } => &[r, r, I32, I32],
        Permute | BackwardPermute => &[I32, r],
    };
    r.bits() == 32 && operands == expected
}

fn wave_operands(op: WaveOp) -> &'static [Type] {
    match op {
        WaveOp::Kill | WaveOp::Demote => &[I1],
        WaveOp::InitExec => &[I64],
        WaveOp::InitExecFromInput { .. } | WaveOp::SendMessage(_) | WaveOp::SendMessageHalt(_) => &[I32],
        _ => &[],
    }
}

fn interp_signature(op: InterpOp) -> (&'static [Type], Type) {
    match op {
        InterpOp::P1(_) | InterpOp::P1F16 { .. } => (&[F32, I32], F32),
        InterpOp::P2(_) => (&[F32, F32, I32], F32),
        InterpOp::P2F16 { .. } => (&[F32, F32, I32], F16),
        InterpOp::Mov { .. } | InterpOp::ParamLoad(_) => (&[I32], F32),
        InterpOp::InRegP10 | InterpOp::InRegP2 | InterpOp::InRegP10F16 { .. } => (&[F32; 3], F32),
        InterpOp::InRegP2F16 { .. } => (&[F32; 3], F16),
    }
}
