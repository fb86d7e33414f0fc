//! One floating-point operation at either precision, on whichever unit suits its sources.
//!
//! Callers name an operation by its single-precision vector opcode.

use amdgcn_ir::{self as ir, Op, Type, UnaryOp};
use amdgcn_isa::{self as isa, CmpType, Cond, Opcode, OperandType};
use smallvec::SmallVec;

use crate::isel::value::ValueLocation;
use crate::isel::{Output, Selector, Src, Word};
use crate::mir::Operand;

/// The opcode that does for halves what `op` does for floats.
fn half_form(op: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match op {
        VAddF32 => VAddF16,
        VSubF32 => VSubF16,
        VMulF32 => VMulF16,
        VFmaF32 => VFmaF16,
        VMadF32 => VMadF16,
        VMinF32 => VMinF16,
        VMaxF32 => VMaxF16,
        VMinimumF32 => VMinimumF16,
        VMaximumF32 => VMaximumF16,
        VMin3F32 => VMin3F16,
        VMax3F32 => VMax3F16,
        VMed3F32 => VMed3F16,
        VMinmaxF32 => VMinmaxF16,
        VMaxminF32 => VMaxminF16,
        VFractF32 => VFractF16,
        VTruncF32 => VTruncF16,
        VCeilF32 => VCeilF16,
        VFloorF32 => VFloorF16,
        VRndneF32 => VRndneF16,
        VFrexpMantF32 => VFrexpMantF16,
        VExpF32 => VExpF16,
        VLogF32 => VLogF16,
        VRcpF32 => VRcpF16,
        VRsqF32 => VRsqF16,
        VSqrtF32 => VSqrtF16,
        VSinF32 => VSinF16,
        VCosF32 => VCosF16,
        _ => return None,
    })
}

/// The scalar unit's opcode for a vector one.
fn scalar_form(op: Opcode) -> Option<Opcode> {
    use Opcode::*;
    Some(match op {
        VAddF32 => SAddF32,
        VAddF16 => SAddF16,
        VSubF32 => SSubF32,
        VSubF16 => SSubF16,
        VMulF32 => SMulF32,
        VMulF16 => SMulF16,
        VFmaF32 => SFmacF32,
        VFmaF16 => SFmacF16,
        VMinF32 => SMinF32,
        VMinF16 => SMinF16,
        VMaxF32 => SMaxF32,
        VMaxF16 => SMaxF16,
        VMinimumF32 => SMinimumF32,
        VMinimumF16 => SMinimumF16,
        VMaximumF32 => SMaximumF32,
        VMaximumF16 => SMaximumF16,
        VTruncF32 => STruncF32,
        VTruncF16 => STruncF16,
        VCeilF32 => SCeilF32,
        VCeilF16 => SCeilF16,
        VFloorF32 => SFloorF32,
        VFloorF16 => SFloorF16,
        VRndneF32 => SRndneF32,
        VRndneF16 => SRndneF16,
        VCvtF32I32 => SCvtF32I32,
        VCvtF32U32 => SCvtF32U32,
        VCvtI32F32 => SCvtI32F32,
        VCvtU32F32 => SCvtU32F32,
        VCvtF16F32 => SCvtF16F32,
        VCvtF32F16 => SCvtF32F16,
        VCvtPkrtzF16F32 => SCvtPkrtzF16F32,
        _ => return None,
    })
}

/// A constant of type `F16` or `F32`.
pub(super) fn float_constant(ty: Type, value: f32) -> Word {
    if ty == Type::F32 {
        Word::float(value)
    } else {
        Word::Const(half::f16::from_f32(value).to_bits().into())
    }
}

/// The sign bits of a floating-point type.
pub(super) fn sign_bits(ty: Type) -> u32 {
    match ty {
        Type::F16 => 0x8000,
        Type::F16x2 => 0x8000_8000,
        _ => 0x8000_0000,
    }
}

impl Selector<'_> {
    /// An `F16` or `F32` as a source, with the negations and absolute values that made it folded in.
    #[inline]
    pub(in crate::isel) fn float_source(&self, mut value: ir::Value) -> Src {
        let (mut neg, mut abs) = (false, false);
        for _ in 0..4 {
            match self.ir.def_op(value) {
                Some((Op::Unary(UnaryOp::FNeg), &[x])) => (neg, value) = (neg ^ !abs, x),
                Some((Op::Unary(UnaryOp::FAbs), &[x])) => (abs, value) = (true, x),
                _ => break,
            }
        }
        let src =
            if self.ir.ty(value) == Type::F16 { self.half_source(value) } else { self.word(value).into() };
        Src { neg, abs, ..src }
    }

    /// A 16-bit value as a source, in whichever half of a register holds it.
    pub(in crate::isel) fn half_source(&self, value: ir::Value) -> Src {
        match self.locations[value] {
            ValueLocation::HighHalf { whole, .. } => Src { high: true, ..whole.into() },
            _ => self.word(value).into(),
        }
    }

    /// The value of a floating-point constant.
    pub(super) fn as_float(&self, value: ir::Value) -> Option<f32> {
        let bits = self.ir.as_const(value)?;
        Some(match self.ir.ty(value) {
            Type::F32 => f32::from_bits(bits as u32),
            Type::F16x2 if bits >> 16 != bits & 0xffff => return None,
            _ => half::f16::from_bits(bits as u16).to_f32(),
        })
    }

    pub(super) fn flushes(&self, ty: Type) -> bool {
        self.ir.attributes.float_mode.denormals(ty) == ir::DenormalMode::FLUSH
    }

    /// Whether the chip has `op` for this type in one instruction.
    pub(super) fn has_float_op(&self, ty: Type, op: Opcode) -> bool {
        if ty == Type::F32 { Some(op) } else { half_form(op) }.is_some_and(|op| self.target.has(op))
    }

    /// `op` on floats, or a conversion.
    #[inline]
    pub(super) fn single<const N: usize>(&mut self, op: Opcode, srcs: [impl Into<Src>; N]) -> Word {
        self.on_either_unit(op, &srcs.map(Into::into), Output::PLAIN)
    }

    /// `op` on `F16` or `F32`. Halves go through floats where the chip lacks the instruction.
    #[inline]
    pub(super) fn float_op(&mut self, ty: Type, op: Opcode, srcs: &[Src], output: Output) -> Word {
        if ty == Type::F32 {
            return self.on_either_unit(op, srcs, output);
        }
        if let Some(half) = half_form(op).filter(|&half| self.target.has(half)) {
            return self.on_either_unit(half, srcs, output);
        }
        let widened: SmallVec<[Src; 3]> = srcs.iter().map(|&src| self.widened(ty, src)).collect();
        let result = self.on_either_unit(op, &widened, output);
        self.narrowed(ty, result)
    }

    /// A value of type `ty` as a float.
    pub(super) fn widened(&mut self, ty: Type, src: Src) -> Src {
        match (ty, src.folded(OperandType::F16).word()) {
            (Type::F32, _) => src,
            (_, Word::Const(bits)) if !self.flushes(ty) || bits & 0x7c00 != 0 => {
                Word::float(half::f16::from_bits(bits as u16).to_f32()).into()
            }
            _ => self.single(Opcode::VCvtF32F16, [src]).into(),
        }
    }

    /// A float rounded to type `ty`.
    pub(super) fn narrowed(&mut self, ty: Type, float: Word) -> Word {
        if ty == Type::F32 { float } else { self.single(Opcode::VCvtF16F32, [float]) }
    }

    #[inline]
    pub(super) fn on_either_unit(&mut self, op: Opcode, srcs: &[Src], output: Output) -> Word {
        if self.target.has_salu_float()
            && output == Output::PLAIN
            && srcs.iter().all(|src| src.is_scalar() && src.is_plain())
            && let Some(scalar) = scalar_form(op)
        {
            let result = self.fresh_sgpr();
            let srcs: SmallVec<[Operand; 3]> = srcs.iter().map(|src| src.operand).collect();
            self.salu_into(scalar, &[result.into()], &srcs);
            return result.into();
        }
        match self.with_literal_form(op, srcs, output) {
            Some((op, srcs)) => self.valu_with(op, &srcs, output),
            None => self.valu_with(op, srcs, output),
        }
    }

    /// Before GFX10, `v_madak` and `v_madmk` are how a multiply-add takes a literal.
    fn with_literal_form(&self, op: Opcode, srcs: &[Src], output: Output) -> Option<(Opcode, [Src; 3])> {
        let (Opcode::VMadF32, &[a, b, c], Output::PLAIN, false) =
            (op, srcs, output, self.target.has_vop3_literal())
        else {
            return None;
        };
        let is_literal = |src: Src| {
            src.word().as_const().is_some_and(|bits| !isa::is_inline(bits, OperandType::F32, self.target))
        };
        let (a, b) = if is_literal(a) { (b, a) } else { (a, b) };
        // A constant factor can take over the sign of the other.
        let (a, b) = if a.neg && is_literal(b) { (a.negated(), b.negated()) } else { (a, b) };
        let srcs = [a, b, c].map(|src| src.folded(OperandType::F32));
        match srcs.map(is_literal) {
            _ if !srcs.iter().all(|src| src.is_plain()) => None,
            [_, true, _] if !a.is_scalar() && !c.is_scalar() => Some((Opcode::VMadmkF32, srcs)),
            [_, false, true]
                if srcs[..2].iter().all(|src| !src.is_scalar() || self.is_inline(src.word())) =>
            {
                Some((Opcode::VMadakF32, srcs))
            }
            _ => None,
        }
    }

    /// Compares two values of type `F16` or `F32`.
    pub(super) fn float_mask(
        &mut self,
        ty: Type,
        cond: Cond,
        a: impl Into<Src>,
        b: impl Into<Src>,
    ) -> Operand {
        let srcs = [a.into(), b.into()];
        if ty == Type::F16 && self.target.has_16bit_insts() {
            return self.valu_mask(Opcode::VCmp(cond, CmpType::F16), srcs);
        }
        let srcs = srcs.map(|src| self.widened(ty, src));
        self.valu_mask(Opcode::VCmp(cond, CmpType::F32), srcs)
    }

    /// The bits of a source, with its modifiers applied.
    pub(super) fn applied(&mut self, ty: Type, src: Src) -> Word {
        use ir::BinaryOp::{And, Or, Xor};
        let word = if src.high { self.high_half(src.word()) } else { src.word() };
        match (src.neg, src.abs) {
            (false, false) => word,
            (true, false) => self.int_op(Xor, word, Word::Const(sign_bits(ty))),
            (false, true) => self.int_op(And, word, Word::Const(!sign_bits(ty))),
            (true, true) => self.int_op(Or, word, Word::Const(sign_bits(ty))),
        }
    }
}
