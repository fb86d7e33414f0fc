//! Floating-point instructions of the IR, and the patterns that join several into one.

use amdgcn_ir::{self as ir, BinaryOp, Flags, Op, TernaryOp, Type, UnaryOp};
use amdgcn_isa::{Cond, Generation, Omod, Opcode};

use super::float_op::{float_constant, sign_bits};
use crate::isel::{Output, Selector, Src, Word};

/// One instruction that computes a value.
struct Plan {
    op: Opcode,
    srcs: [Src; 3],
    output: Output,
}

impl Plan {
    fn new<const N: usize>(op: Opcode, given: [Src; N]) -> Self {
        Self { op, srcs: std::array::from_fn(|index| given[index.min(N - 1)]), output: Output::PLAIN }
    }

    fn clamp(x: Src) -> Self {
        Self { output: Output::CLAMP, ..Self::new(Opcode::VMaxF32, [x, x]) }
    }
}

impl Selector<'_> {
    /// An `F16` or `F32` instruction.
    pub(super) fn float(&mut self, inst: ir::Inst) {
        let result = self.ir.result(inst);
        let ty = self.ir.ty(result);
        let Some(plan) = self.plan(inst, ty) else {
            let word = self.float_sequence(inst, ty);
            return self.define(result, word);
        };
        let (output, result) =
            if plan.output.clamp { (plan.output, result) } else { self.output_for(result) };
        let word = self.float_op(ty, plan.op, &plan.srcs[..plan.op.info().srcs.len()], output);
        self.define(result, word);
    }

    /// The result modifiers that do the work of the value's users, and the value that results.
    ///
    /// The values that this skips get no home, so the instructions that define them must be skipped too.
    pub(in crate::isel) fn output_for(&mut self, value: ir::Value) -> (Output, ir::Value) {
        let scaled = self.scaling_user(value);
        let clamped = self.clamping_user(scaled.map_or(value, |(_, scaled)| scaled));
        // Scaling loses the sign of a zero, which a clamp does anyway.
        let scaled = scaled.filter(|&(_, scaled)| {
            clamped.is_some() || self.flags_of(scaled).contains(Flags::NO_SIGNED_ZEROS)
        });
        let last = clamped.or(scaled.map(|(_, scaled)| scaled)).unwrap_or(value);
        let mut skipped = value;
        while skipped != last {
            self.define(skipped, Word::UNDEF);
            skipped = self.sole_user(skipped).map_or(last, |user| self.ir.result(user));
        }
        (Output { clamp: clamped.is_some(), omod: scaled.map_or(Omod::None, |(omod, _)| omod) }, last)
    }

    fn scaling_user(&self, value: ir::Value) -> Option<(Omod, ir::Value)> {
        let user = self.sole_user(value).filter(|&user| self.ir.op(user) == Op::Binary(BinaryOp::FMul))?;
        let factor = self.ir.operands(user).iter().find_map(|&operand| self.as_float(operand))?;
        let omods = [(2.0, Omod::Mul2), (4.0, Omod::Mul4), (0.5, Omod::Div2)];
        let &(_, omod) = omods.iter().find(|&&(scale, _)| scale == factor)?;
        (self.ir.ty(value) == Type::F32 && self.flushes(Type::F32)).then(|| (omod, self.ir.result(user)))
    }

    /// The value in [0, 1], if that is all it is used for.
    fn clamping_user(&self, value: ir::Value) -> Option<ir::Value> {
        let mut user = self.sole_user(value)?;
        if matches!(self.ir.op(user), Op::Binary(BinaryOp::FMin | BinaryOp::FMax)) {
            user = self.sole_user(self.ir.result(user))?;
        }
        (self.clamped_by(user) == Some(value)).then(|| self.ir.result(user))
    }

    /// What an instruction limits to [0, 1], with 0 for a NaN.
    pub(super) fn clamped_by(&self, inst: ir::Inst) -> Option<ir::Value> {
        let is = |value, number: f32| self.as_float(value).map(f32::to_bits) == Some(number.to_bits());
        let (x, low, high) = match (self.ir.op(inst), self.ir.operands(inst)) {
            (Op::Ternary(TernaryOp::FMed3), operands) => {
                let find = |number| operands.iter().copied().find(|&operand| is(operand, number));
                let x = operands.iter().copied().find(|&operand| self.ir.as_const(operand).is_none())?;
                (x, find(0.0)?, find(1.0)?)
            }
            _ => self.bounded_by(inst)?,
        };
        (is(low, 0.0) && is(high, 1.0)).then_some(x)
    }

    /// The `x`, `low` and `high` of a minimum and a maximum with constants that amount to a median.
    fn bounded_by(&self, inst: ir::Inst) -> Option<(ir::Value, ir::Value, ir::Value)> {
        use BinaryOp::{FMax, FMin};
        let (Op::Binary(outer @ (FMin | FMax)), &[a, b]) = (self.ir.op(inst), self.ir.operands(inst)) else {
            return None;
        };
        let (inner, outer_bound) = self.constant_last([a, b])?;
        let (x, inner_bound) =
            self.constant_last(self.foldable_binary(inner, if outer == FMin { FMax } else { FMin })?)?;
        let (low, high) = if outer == FMin { (inner_bound, outer_bound) } else { (outer_bound, inner_bound) };
        // For a NaN the median is `low`, as it is when the maximum comes first.
        let nan_agrees = outer == FMin || self.flags_of(inner).contains(Flags::NO_NANS);
        (nan_agrees && self.as_float(low)? < self.as_float(high)?).then_some((x, low, high))
    }

    fn plan(&self, inst: ir::Inst, ty: Type) -> Option<Plan> {
        use Opcode::*;
        let flags = self.ir.flags(inst);
        let src = |value| self.float_source(value);
        match (self.ir.op(inst), self.ir.operands(inst)) {
            (Op::Unary(UnaryOp::Canonicalize), &[x]) => {
                Some(Plan::new(VMulF32, [float_constant(ty, 1.0).into(), src(x)]))
            }
            (Op::Unary(op), &[x]) => Some(Plan::new(self.unary_opcode(op, ty, flags)?, [src(x)])),
            (Op::Binary(op), &[a, b]) => match op {
                BinaryOp::FAdd => self.plan_mad(inst, ty).or_else(|| Some(sum(src(a), src(b)))),
                BinaryOp::FSub => self.plan_mad(inst, ty).or_else(|| Some(sum(src(a), src(b).negated()))),
                BinaryOp::FMul => Some(Plan::new(VMulF32, factors(src(a), src(b)))),
                BinaryOp::FMulLegacy => Some(Plan::new(VMulLegacyF32, [src(a), src(b)])),
                BinaryOp::FMin | BinaryOp::FMax => Some(self.plan_extreme(inst, op, [a, b], ty)),
                BinaryOp::FMinimum | BinaryOp::FMaximum if self.target.has(VMinimumF32) => {
                    let op = if op == BinaryOp::FMinimum { VMinimumF32 } else { VMaximumF32 };
                    Some(Plan::new(op, [src(a), src(b)]))
                }
                BinaryOp::Ldexp if ty == Type::F32 => {
                    Some(Plan::new(VLdexpF32, [src(a), self.word(b).into()]))
                }
                _ => None,
            },
            (Op::Ternary(op), &[a, b, c]) => {
                let op = match op {
                    TernaryOp::FMed3 => match self.clamped_by(inst) {
                        Some(x) => return Some(Plan::clamp(src(x))),
                        None => VMed3F32,
                    },
                    TernaryOp::Fma => Some(VFmaF32).filter(|&op| self.has_float_op(ty, op))?,
                    TernaryOp::FMulAdd => self.mad_opcode(ty, true)?,
                    TernaryOp::FmaLegacy => Some(VFmaLegacyF32).filter(|&op| self.target.has(op))?,
                    TernaryOp::CubeId => VCubeidF32,
                    TernaryOp::CubeSc => VCubescF32,
                    TernaryOp::CubeTc => VCubetcF32,
                    _ => VCubemaF32,
                };
                let is_product = matches!(op, VFmaF32 | VMadF32);
                let [a, b] = if is_product { factors(src(a), src(b)) } else { [src(a), src(b)] };
                Some(Plan::new(op, [a, b, src(c)]))
            }
            _ => None,
        }
    }

    /// The one instruction that does a unary operation, if one does.
    fn unary_opcode(&self, op: UnaryOp, ty: Type, flags: Flags) -> Option<Opcode> {
        use Opcode::*;
        // The single-precision approximations know no denormals.
        let is_near_enough = ty == Type::F16 || self.flushes(ty) || flags.contains(Flags::APPROXIMATE);
        Some(match op {
            UnaryOp::Floor => VFloorF32,
            UnaryOp::Ceil => VCeilF32,
            UnaryOp::Trunc => VTruncF32,
            UnaryOp::RoundEven => VRndneF32,
            UnaryOp::Fract if self.has_float_op(ty, VFractF32) => VFractF32,
            UnaryOp::FrexpMant => VFrexpMantF32,
            UnaryOp::Rcp => VRcpF32,
            UnaryOp::Rsq => VRsqF32,
            UnaryOp::HwSqrt => VSqrtF32,
            UnaryOp::HwExp2 => VExpF32,
            UnaryOp::HwLog2 => VLogF32,
            UnaryOp::HwSin => VSinF32,
            UnaryOp::HwCos => VCosF32,
            UnaryOp::Exp2 if is_near_enough => VExpF32,
            UnaryOp::Log2 if is_near_enough => VLogF32,
            UnaryOp::Sqrt if ty == Type::F16 => VSqrtF32,
            UnaryOp::Sqrt if is_near_enough && flags.intersects(Flags::APPROXIMATE | Flags::ULP_1) => {
                VSqrtF32
            }
            _ => return None,
        })
    }

    /// The multiply-add for a product and a sum. `v_mad` rounds as they do, if they flush denormals.
    fn mad_opcode(&self, ty: Type, may_fuse: bool) -> Option<Opcode> {
        let has_mad = self.flushes(ty) && self.has_float_op(ty, Opcode::VMadF32);
        let has_fma =
            self.has_float_op(ty, Opcode::VFmaF32) && (ty == Type::F16 || self.target.has_fast_fma());
        match (has_mad, may_fuse && has_fma) {
            (true, _) => Some(Opcode::VMadF32),
            (_, true) => Some(Opcode::VFmaF32),
            _ => None,
        }
    }

    /// A sum or difference with a product among its operands.
    fn plan_mad(&self, inst: ir::Inst, ty: Type) -> Option<Plan> {
        let operands = self.ir.operands(inst);
        let subtracts = self.ir.op(inst) == Op::Binary(BinaryOp::FSub);
        let signed = |src: Src, is_negative: bool| if is_negative { src.negated() } else { src };
        (0..2).rev().find_map(|side| {
            let (product, is_negated) = match self.foldable(operands[side]) {
                Some((Op::Unary(UnaryOp::FNeg), &[x])) => (x, true),
                _ => (operands[side], false),
            };
            let [a, b] = self.shared_product(product)?;
            let may_fuse = (self.ir.flags(inst) & self.flags_of(product)).contains(Flags::CONTRACT);
            let op = self.mad_opcode(ty, may_fuse)?;
            let a = signed(self.float_source(a), is_negated ^ (subtracts && side == 1));
            let addend = signed(self.float_source(operands[1 - side]), subtracts && side == 0);
            let [a, b] = factors(a, self.float_source(b));
            let is_scalar = self.target.has_salu_float() && self.word(product).is_scalar();
            (!is_scalar || addend.is_scalar()).then(|| Plan::new(op, [a, b, addend]))
        })
    }

    /// The factors of a product of this block. With a few users it goes if all of them fold it.
    fn shared_product(&self, value: ir::Value) -> Option<[ir::Value; 2]> {
        let inst = self.ir.def_inst(value).filter(|&inst| self.may_look_through(inst))?;
        let (Op::Binary(BinaryOp::FMul), &[a, b]) = (self.ir.op(inst), self.ir.operands(inst)) else {
            return None;
        };
        (self.use_count(value) == 1 || self.is_only_summed(value)).then_some([a, b])
    }

    /// A minimum or maximum, joined with another among its operands.
    fn plan_extreme(&self, inst: ir::Inst, op: BinaryOp, [a, b]: [ir::Value; 2], ty: Type) -> Plan {
        use Opcode::*;
        let src = |value| self.float_source(value);
        if let Some(x) = self.clamped_by(inst) {
            return Plan::clamp(src(x));
        }
        let (plain, same, opposite) = match op {
            BinaryOp::FMin => (VMinF32, VMin3F32, (BinaryOp::FMax, VMaxminF32)),
            _ => (VMaxF32, VMax3F32, (BinaryOp::FMin, VMinmaxF32)),
        };
        let median = self.bounded_by(inst).map(|(x, low, high)| Plan::new(VMed3F32, [x, low, high].map(src)));
        let joined = [(op, same), opposite].into_iter().flat_map(|form| [(form, a, b), (form, b, a)]);
        let joined = joined.filter_map(|((inner_op, op), inner, other)| {
            let [x, y] = self.foldable_binary(inner, inner_op)?;
            let is_clamp = self.ir.def_inst(inner).is_some_and(|inner| self.clamped_by(inner).is_some());
            (!is_clamp).then(|| Plan::new(op, [x, y, other].map(src)))
        });
        let mut plans = median.into_iter().chain(joined);
        plans
            .find(|plan| {
                self.has_float_op(ty, plan.op) && self.fits_one_instruction(plan.srcs.map(Src::word))
            })
            .unwrap_or_else(|| Plan::new(plain, [src(a), src(b)]))
    }

    /// The operations that take several instructions.
    fn float_sequence(&mut self, inst: ir::Inst, ty: Type) -> Word {
        let (flags, operands) = (self.ir.flags(inst), self.ir.operands(inst));
        let a = self.float_source(operands[0]);
        let b = self.float_source(operands[operands.len().min(2) - 1]);
        match self.ir.op(inst) {
            Op::Unary(UnaryOp::FNeg | UnaryOp::FAbs) => {
                let negates = self.ir.op(inst) == Op::Unary(UnaryOp::FNeg);
                self.applied(ty, if negates { a.negated() } else { a.absolute() })
            }
            Op::Unary(UnaryOp::Round) => self.round_away(ty, a),
            Op::Unary(UnaryOp::Sqrt) => self.square_root(a, flags),
            Op::Unary(UnaryOp::Fract) => self.half_fraction(a),
            Op::Unary(op) => self.elementary(op, ty, a, flags),
            Op::Binary(BinaryOp::FDiv) => self.quotient(ty, a, b, flags),
            Op::Binary(BinaryOp::FRem) => self.remainder(ty, a, b, flags),
            Op::Binary(BinaryOp::Pow) => self.power(ty, a, b, flags),
            Op::Binary(BinaryOp::CopySign) => {
                let magnitude = self.applied(ty, Src { neg: false, abs: false, ..a });
                self.copy_sign(ty, magnitude, self.word(operands[1]))
            }
            Op::Binary(BinaryOp::Ldexp) => {
                let x = self.widened(ty, a);
                let scaled = self.valu(Opcode::VLdexpF32, [x, self.word(operands[1]).into()]);
                self.narrowed(ty, scaled)
            }
            Op::Binary(op) => self.extreme_or_nan(ty, op == BinaryOp::FMinimum, a, b),
            op => {
                let c = self.float_source(operands[2]);
                match op {
                    Op::Ternary(TernaryOp::Fma) => self.half_fma([a, b, c]),
                    Op::Ternary(TernaryOp::FmaLegacy) => self.legacy_fma([a, b, c]),
                    _ => self.unfused_mad(ty, [a, b, c]),
                }
            }
        }
    }

    pub(super) fn unfused_mad(&mut self, ty: Type, [a, b, c]: [Src; 3]) -> Word {
        let product = self.float_op(ty, Opcode::VMulF32, &[a, b], Output::PLAIN);
        self.float_op(ty, Opcode::VAddF32, &[product.into(), c], Output::PLAIN)
    }

    pub(super) fn copy_sign(&mut self, ty: Type, magnitude: Word, sign: Word) -> Word {
        self.insert_bits(Word::Const(!sign_bits(ty)), magnitude, sign)
    }

    /// `minimum` or `maximum` before GFX12.
    fn extreme_or_nan(&mut self, ty: Type, is_minimum: bool, a: Src, b: Src) -> Word {
        debug_assert!(self.target.generation() < Generation::Gfx12);
        let op = if is_minimum { Opcode::VMinF32 } else { Opcode::VMaxF32 };
        let extreme = self.float_op(ty, op, &[a, b], Output::PLAIN);
        let is_ordered = self.float_mask(ty, Cond::O, a, b);
        self.blend(is_ordered, extreme, float_constant(ty, f32::NAN))
    }

    fn legacy_fma(&mut self, [a, b, c]: [Src; 3]) -> Word {
        let [a, b] = [(a, b), (b, a)].map(|(factor, other)| {
            let keeps = self.float_mask(Type::F32, Cond::Neq, other, Word::ZERO);
            self.blend(keeps, factor, Word::ZERO)
        });
        // A zero factor that is left over may be negative, and the product must not be.
        let [a, b] = [a, b].map(|factor| self.valu(Opcode::VAddF32, [Word::ZERO, factor]));
        self.valu(Opcode::VFmaF32, [a.into(), b.into(), c])
    }

    /// The fraction of a half without half instructions. Rounding the float must not make it 1.
    fn half_fraction(&mut self, x: Src) -> Word {
        let x = self.widened(Type::F16, x);
        let fraction = self.valu(Opcode::VFractF32, [x]);
        let limit = Word::float(1.0 - 1.0 / 2048.0);
        let is_too_large = self.float_mask(Type::F32, Cond::Gt, fraction, limit);
        let limited = self.blend(is_too_large, limit, fraction);
        self.narrowed(Type::F16, limited)
    }
}

/// `a + b` with as few modifiers as may be, since the short encodings have none.
fn sum(a: Src, b: Src) -> Plan {
    match (a.neg, b.neg) {
        (_, true) => Plan::new(Opcode::VSubF32, [a, b.negated()]),
        (true, false) => Plan::new(Opcode::VSubF32, [b, a.negated()]),
        (false, false) => Plan::new(Opcode::VAddF32, [a, b]),
    }
}

/// The same product, with a negation cancelled or moved to a constant.
fn factors(a: Src, b: Src) -> [Src; 2] {
    let absorbs = |src: Src| src.neg || src.word().as_const().is_some_and(|bits| bits != 0);
    if a.neg && absorbs(b) || b.neg && absorbs(a) { [a.negated(), b.negated()] } else { [a, b] }
}
