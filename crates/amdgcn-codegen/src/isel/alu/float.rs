//! Floating-point arithmetic. The legaliser has left only operations that are one instruction.

use amdgcn_ir::{self as ir, BinaryOp, Op, TernaryOp, Type, UnaryOp};
use amdgcn_isa::Opcode;
use smallvec::SmallVec;

use crate::Error;
use crate::float_op::{FloatOp, mad_with_literal};
use crate::isel::selector::Selector;
use crate::isel::word::Word;
use crate::mir::{Inst, Operand};
use crate::modifiers::{Output, Src, plain_factors};

/// The instruction that does an operation on its operands as they are.
pub(super) fn instruction_for(op: Op) -> Option<FloatOp> {
    Some(match op {
        Op::Unary(UnaryOp::Floor) => FloatOp::Floor,
        Op::Unary(UnaryOp::Ceil) => FloatOp::Ceil,
        Op::Unary(UnaryOp::Trunc) => FloatOp::Trunc,
        Op::Unary(UnaryOp::RoundEven) => FloatOp::Rndne,
        Op::Unary(UnaryOp::Fract) => FloatOp::Fract,
        Op::Unary(UnaryOp::FrexpMant) => FloatOp::FrexpMant,
        Op::Unary(UnaryOp::Rcp) => FloatOp::Rcp,
        Op::Unary(UnaryOp::Rsq) => FloatOp::Rsq,
        Op::Unary(UnaryOp::HwSqrt) => FloatOp::Sqrt,
        Op::Unary(UnaryOp::HwExp2) => FloatOp::Exp,
        Op::Unary(UnaryOp::HwLog2) => FloatOp::Log,
        Op::Unary(UnaryOp::HwSin) => FloatOp::Sin,
        Op::Unary(UnaryOp::HwCos) => FloatOp::Cos,
        Op::Binary(BinaryOp::FAdd) => FloatOp::Add,
        Op::Binary(BinaryOp::FMul) => FloatOp::Mul,
        Op::Binary(BinaryOp::FMulLegacy) => FloatOp::MulLegacy,
        Op::Binary(BinaryOp::FMin) => FloatOp::Min,
        Op::Binary(BinaryOp::FMax) => FloatOp::Max,
        Op::Binary(BinaryOp::FMinimum) => FloatOp::Minimum,
        Op::Binary(BinaryOp::FMaximum) => FloatOp::Maximum,
        Op::Binary(BinaryOp::Ldexp) => FloatOp::Ldexp,
        Op::Binary(BinaryOp::TrigPreop) => FloatOp::TrigPreop,
        Op::Ternary(TernaryOp::Fma) => FloatOp::Fma,
        Op::Ternary(TernaryOp::FMulAdd) => FloatOp::Mad,
        Op::Ternary(TernaryOp::FmaLegacy) => FloatOp::FmaLegacy,
        Op::Ternary(TernaryOp::FMed3) => FloatOp::Med3,
        Op::Ternary(TernaryOp::DivFixup) => FloatOp::DivFixup,
        Op::Ternary(TernaryOp::CubeId) => FloatOp::Cubeid,
        Op::Ternary(TernaryOp::CubeSc) => FloatOp::Cubesc,
        Op::Ternary(TernaryOp::CubeTc) => FloatOp::Cubetc,
        Op::Ternary(TernaryOp::CubeMa) => FloatOp::Cubema,
        _ => return None,
    })
}

/// The constant 1 of a half, an f32 or a double.
pub(super) fn one(ty: Type) -> Option<Src> {
    let bits = ty.encode(1.0)?;
    Some(if ty == Type::F64 {
        Operand::Fixed(amdgcn_isa::Operand::double(bits)?).into()
    } else {
        Src::constant(bits as u32)
    })
}

impl Selector<'_> {
    /// A unary, binary or ternary operation on floats.
    pub(super) fn float(&mut self, inst: ir::Inst) -> Result<(), Error> {
        let result = self.ir.result(inst);
        match (self.ir.op(inst), self.ir.operands(inst)) {
            (Op::Unary(UnaryOp::FNeg | UnaryOp::FAbs), _) => self.change_sign(result),
            (Op::Binary(BinaryOp::CopySign), &[magnitude, sign]) => self.copy_sign(result, magnitude, sign),
            _ if let Some(word) = self.with_quad_read(inst) => self.define(result, word),
            _ if self.ir.ty(result) == Type::F16x2 => self.packed(inst).ok_or_else(|| self.illegal(inst))?,
            _ => self.float_instruction(inst).ok_or_else(|| self.illegal(inst))?,
        }
        Ok(())
    }

    /// `None` if the chip has no such instruction.
    fn float_instruction(&mut self, inst: ir::Inst) -> Option<()> {
        let (result, operands) = (self.ir.result(inst), self.ir.operands(inst));
        let ty = self.ir.ty(result);
        let mut srcs: SmallVec<[Src; 3]> = operands.iter().map(|&value| self.float_source(value)).collect();
        let mut op = match self.ir.op(inst) {
            Op::Unary(UnaryOp::Canonicalize) => {
                srcs.insert(0, one(ty)?);
                FloatOp::Mul
            }
            Op::Binary(BinaryOp::FSub) => {
                srcs[1] = srcs[1].negated();
                FloatOp::Add
            }
            op => instruction_for(op)?,
        };
        // The short encodings and the scalar unit have no `neg`.
        match (op, &mut srcs[..]) {
            (FloatOp::Add, [a, b]) if (a.neg || b.neg) && ty != Type::F64 => {
                (op, [*a, *b]) = (FloatOp::Sub, if b.neg { [*a, b.negated()] } else { [*b, a.negated()] });
            }
            (FloatOp::Mul | FloatOp::Fma | FloatOp::Mad, [a, b, ..]) => [*a, *b] = plain_factors([*a, *b]),
            _ => {}
        }
        let vector = op.vector(ty).filter(|&opcode| self.target.has(opcode))?;
        match srcs[..]
            .try_into()
            .ok()
            .filter(|_| vector == Opcode::VMadF32)
            .and_then(|srcs| mad_with_literal(srcs, self.target))
        {
            Some((short, srcs)) => self.compute(result, None, short, &srcs),
            None => self.compute(result, op.scalar(ty), vector, &srcs),
        }
        let flags = self.ir.flags(inst);
        self.edit_last(|last| last.flags = flags);
        Some(())
    }

    /// Defines `result` by one instruction, on the scalar unit if the chip has that and the sources allow.
    pub(super) fn compute(
        &mut self,
        result: ir::Value,
        scalar: Option<Opcode>,
        vector: Opcode,
        srcs: &[Src],
    ) {
        let scalar = scalar
            .filter(|&op| srcs.iter().all(|src| src.is_scalar() && src.is_plain()) && self.target.has(op));
        if let Some(op) = scalar {
            let (def, srcs) =
                (self.fresh_sgpr(), srcs.iter().map(|src| src.operand).collect::<SmallVec<[_; 3]>>());
            self.salu_into(op, &[def.into()], &srcs);
            return self.define(result, def);
        }
        let def = self.fresh_result(result);
        self.valu_into(vector, &[def], srcs, Output::PLAIN);
    }

    /// New VGPRs, in which `result` lives.
    fn fresh_result(&mut self, result: ir::Value) -> Operand {
        let def = self.fresh_vgprs(self.ir.ty(result).bits().div_ceil(32) as usize);
        match Word::of(def) {
            Some(word) => self.define(result, word),
            None => self.define_pair(result, self.split(def)),
        }
        def
    }

    pub(super) fn div_scale(&mut self, inst: ir::Inst, scales_numerator: bool) {
        let (results, operands) = (self.ir.results(inst), self.ir.operands(inst));
        let is_double = self.ir.ty(operands[0]) == Type::F64;
        // The instruction has no `abs`, and must name one register twice.
        let [numerator, denominator] = [operands[0], operands[1]].map(|value| match is_double {
            true => self.vgpr_tuple(&self.pair(value)),
            false => self.vgpr(self.word(value)).into(),
        });
        let srcs =
            [if scales_numerator { numerator } else { denominator }, denominator, numerator].map(Src::from);
        let flag = if self.is_used(results.at(1)) { self.fresh_mask() } else { self.unused_carry() };
        let defs = [self.fresh_result(results.at(0)), flag];
        self.valu_into(
            if is_double { Opcode::VDivScaleF64 } else { Opcode::VDivScaleF32 },
            &defs,
            &srcs,
            Output::PLAIN,
        );
        self.define_mask(results.at(1), flag);
    }

    pub(super) fn div_fmas(&mut self, result: ir::Value, [a, b, c, is_scaled]: [ir::Value; 4]) {
        let op = if self.ir.ty(result) == Type::F64 { Opcode::VDivFmasF64 } else { Opcode::VDivFmasF32 };
        let [a, b, c] = [a, b, c].map(|value| self.float_source(value));
        let vcc = self.target.vcc().into();
        let set = self.target.mask_op(Opcode::SMovB32, Opcode::SMovB64);
        self.push_side_effect_free(Inst::machine(set, &[vcc], &[self.mask(is_scaled)]));
        self.compute(result, None, op, &[a, b, c, vcc.into()]);
    }
}
