//! The rules for floating-point instructions.

use amdgcn_ir::{DenormalMode, Flags, Type};
use amdgcn_isa::{Omod, Opcode, OperandType};

use super::alu::Alu;
use super::matcher::Matcher;
use crate::float_op::FloatOp::{self, *};
use crate::mir::Operand;
use crate::modifiers::{Output, Src, plain_factors};

/// `a * b + c`. `v_mad` rounds as the two would, if they flush denormals. `v_fma` needs `contract` on both,
/// unless the product's rounding cannot show.
pub fn multiply_add(sum: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    let (op, ty) = FloatOp::of(sum.op)?;
    let [x, y] = match (op, &sum.srcs[..]) {
        (Add, &[x, y]) => [x, y],
        (Sub, &[x, y]) | (Subrev, &[y, x]) => [x, y.negated()],
        _ => return None,
    };
    [(y, x), (x, y)].into_iter().find_map(|(term, addend)| {
        // A product with several users goes if all of them fold it.
        let product = m.def_if(term, |op| FloatOp::of(op) == Some((Mul, ty)));
        let product = product.filter(|_| !term.abs && !term.high && m.is_only_summed(term))?;
        let [a, b] = sources(&product, Mul, ty).filter(|_| product.is_scalar() == sum.is_scalar())?;
        let [a, b] = plain_factors([a.negated_if(term.neg), b]);
        let flushes = m.mode.denormals(ty) == DenormalMode::FLUSH;
        let may_fuse = ((sum.flags & product.flags).contains(Flags::CONTRACT)
            || ty == Type::F32 && [a, b].into_iter().any(|factor| is_exact(factor, addend, m)))
            && (ty != Type::F32 || m.target.has_fast_fma());
        let forms = [(Mad, flushes), (Fma, may_fuse)].into_iter().filter(|&(_, is_allowed)| is_allowed);
        forms.filter_map(|(op, _)| like(sum, op, ty, &[a, b, addend])).find(|fused| m.fits_with_copy(fused))
    })
}

/// Whether an f32 product with this factor gives the same sum with `addend` whether it is rounded or not.
fn is_exact(factor: Src, addend: Src, m: &Matcher<'_>) -> bool {
    let magnitude = |src: Src| Some(f32::from_bits(src.as_const()? as u32).abs());
    // A power of two rounds only where the product overflows or underflows, far from such an addend.
    if let (Some(factor), Some(addend)) = (magnitude(factor), magnitude(addend)) {
        return factor.is_normal()
            && factor.to_bits().trailing_zeros() >= 23
            && (1e-18..1e18).contains(&addend);
    }
    let is_unit = |&arm: &Src| matches!(magnitude(arm), Some(0.0 | 1.0));
    // In a mode that flushes only results, even a product with one can change a denormal.
    let denormals = m.mode.denormals(Type::F32);
    (denormals == DenormalMode::FLUSH || denormals.keeps_outputs())
        && m.def_if(factor, |op| op == Opcode::VCndmaskB32)
            .is_some_and(|def| def.srcs[..2].iter().all(is_unit))
}

/// An f32 sum, product or fma of halves that have been widened for it alone.
pub fn mixed_precision(alu: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    let mut srcs = match (alu.op, &alu.srcs[..]) {
        (Opcode::VFmaF32, &[a, b, c]) => [a, b, c],
        (Opcode::VAddF32, &[a, c]) => [a, Src::constant(1f32.to_bits()), c],
        (Opcode::VSubF32, &[a, c]) => [a, Src::constant(1f32.to_bits()), c.negated()],
        (Opcode::VMulF32, &[a, b]) => [a, b, Src::constant(0).negated()],
        _ => return None,
    };
    let mut halves = 0;
    for (index, src) in srcs.iter_mut().enumerate() {
        let widened = m.def_if(*src, |op| op == Opcode::VCvtF32F16).filter(|_| m.use_count(*src) == 1);
        if let Some(half) = widened.map(|def| def.srcs[0]).filter(|half| half.as_const().is_none()) {
            *src = Src { neg: src.neg ^ (half.neg && !src.abs), abs: src.abs || half.abs, ..half };
            halves |= 1 << index;
        }
    }
    // The assembler takes only a half's literal here.
    let is_literal =
        |src: &Src| matches!(src.operand, Operand::Fixed(it) if it.is_literal(OperandType::F32, m.target));
    if halves == 0 || srcs.iter().any(is_literal) {
        return None;
    }
    let is_same = m.mode.denormals(Type::F16) == DenormalMode::IEEE && alu.output.omod == Omod::None;
    let mixed = Alu { op: Opcode::VFmaMixF32, srcs: srcs.into(), halves, ..*alu };
    Some(mixed).filter(|mixed| is_same && mixed.is_legal(m.target))
}

/// The negation of a product, for a user without modifiers, is the product with one factor negated.
pub fn negated_product(flip: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    let (Opcode::VXorB32, &[x, y]) = (flip.op, &flip.srcs[..]) else { return None };
    let (product, _) = [(x, y), (y, x)].into_iter().find(|&(_, sign)| sign == Src::constant(1 << 31))?;
    let product = m.sole_def(product).filter(|def| def.op == Opcode::VMulF32)?;
    m.build(product.op, &plain_factors([product.srcs[0].negated(), product.srcs[1]]))
}

/// A minimum and a maximum with constants are a median, or a clamp.
pub fn bounds(outer: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    let (op @ (Min | Max), ty) = FloatOp::of(outer.op)? else { return None };
    let (inner, outer_bound) = with_constant(outer, op, ty)?;
    let inner = m.sole_def(inner)?;
    let (x, inner_bound) = with_constant(&inner, if op == Min { Max } else { Min }, ty)?;
    let (low, high) = if op == Min { (inner_bound, outer_bound) } else { (outer_bound, inner_bound) };
    // For a NaN the median is `low`, as it is when the maximum comes first. No signalling NaN gets here in
    // IEEE mode, for the legaliser has quieted it.
    let has_no_nans = inner.flags.contains(Flags::NO_NANS);
    if !(op == Min || has_no_nans) || real(low, ty)? >= real(high, ty)? {
        return None;
    }
    if is_unit_interval(low, high, ty)
        && (m.mode.dx10_clamp || has_no_nans)
        && outer.output.omod == Omod::None
    {
        return instead_of(&outer.with_output(Output::CLAMP), Max, ty, &[x, x], m);
    }
    like(outer, Med3, ty, &[x, low, high]).filter(|median| m.fits_with_copy(median))
}

/// A minimum or maximum of another.
pub fn nested_extremes(outer: &Alu, m: &Matcher<'_>) -> Option<Alu> {
    let (op, ty) = FloatOp::of(outer.op)?;
    let forms: &[(FloatOp, FloatOp)] = match op {
        Min => &[(Min, Min3), (Max, Maxmin)],
        Max => &[(Max, Max3), (Min, Minmax)],
        Minimum => &[(Minimum, Minimum3)],
        Maximum => &[(Maximum, Maximum3)],
        _ => return None,
    };
    let [a, b] = sources(outer, op, ty)?;
    let mut candidates = forms.iter().flat_map(|form| [(form, a, b), (form, b, a)]);
    candidates.find_map(|(&(inner_op, joined), inner, other)| {
        let inner = m.sole_def(inner)?;
        let [x, y] = sources(&inner, inner_op, ty)?;
        // A clamp is likely to cost nothing.
        let is_clamp = inner_op == Min
            && with_constant(&inner, Min, ty).is_some_and(|(x, high)| {
                let bounded = m.sole_def(x).and_then(|def| with_constant(&def, Max, ty));
                bounded.is_some_and(|(_, low)| is_unit_interval(low, high, ty))
            });
        instead_of(outer, joined, ty, &[x, y, other], m).filter(|_| !is_clamp)
    })
}

/// If all that `user` does is to scale or clamp a result: the position of that result's definition, and
/// the definition with the modifiers that do the same.
pub fn output_modifier(user: &Alu, m: &Matcher<'_>) -> Option<(usize, Alu)> {
    let (op, ty) = FloatOp::of(user.op).filter(|_| !user.is_scalar() && user.output.omod == Omod::None)?;
    let (x, output) = match (op, &user.srcs[..]) {
        (Max, &[x, y]) if x == y && user.output.clamp => (x, Output::CLAMP),
        // For a NaN the median is 0.
        (Med3, &[a, b, c]) if m.mode.dx10_clamp => {
            let mut orders = [(a, b, c), (b, a, c), (c, a, b)].into_iter();
            let is_clamp = |&(_, p, q): &_| is_unit_interval(p, q, ty) || is_unit_interval(q, p, ty);
            (orders.find(is_clamp)?.0, Output::CLAMP)
        }
        (Mul, _) if may_scale(user, ty, m) => {
            let (x, factor) = with_constant(user, Mul, ty)?;
            let omods = [(2.0, Omod::Mul2), (4.0, Omod::Mul4), (0.5, Omod::Div2)];
            let (_, omod) = omods.into_iter().find(|&(scale, _)| Some(scale) == real(factor, ty))?;
            (x, Output { omod, ..user.output })
        }
        _ => return None,
    };
    // `x, x` are two reads of one register.
    let reads = user.srcs.iter().filter(|src| src.operand == x.operand).count() as u32;
    let def = m.def(x).filter(|_| x.is_plain() && m.use_count(x) == reads)?;
    let (def_op, _) = FloatOp::of(def.op).filter(|&(_, def_type)| def_type == ty)?;
    let modified = Alu { op: def_op.vector(ty)?, output, ..def };
    Some((m.position_of_def(x)?, modified)).filter(|(_, modified)| m.fits_with_copy(modified))
}

/// The hardware ignores `omod` in IEEE mode and while it keeps denormals. Otherwise it loses the sign of a
/// zero, which a clamp does anyway, and which many readers cannot tell.
fn may_scale(product: &Alu, ty: Type, m: &Matcher<'_>) -> bool {
    let may_lose_sign = product.output.clamp
        || product.flags.contains(Flags::NO_SIGNED_ZEROS)
        || ty == Type::F32 && m.hides_zero_sign();
    !m.mode.ieee && m.mode.denormals(ty).flush_outputs && may_lose_sign
}

/// `op` on the unit of `old`, and with its output modifiers.
fn like(old: &Alu, op: FloatOp, ty: Type, srcs: &[Src]) -> Option<Alu> {
    let opcode = if old.is_scalar() { op.scalar(ty) } else { op.vector(ty) };
    Some(Alu::new(opcode?, srcs).with_output(old.output))
}

/// As [`like`], if that is legal as it is.
fn instead_of(old: &Alu, op: FloatOp, ty: Type, srcs: &[Src], m: &Matcher<'_>) -> Option<Alu> {
    like(old, op, ty, srcs).filter(|new| new.is_legal(m.target))
}

/// The sources of an instruction, if it does `op` on `ty`.
fn sources(alu: &Alu, op: FloatOp, ty: Type) -> Option<[Src; 2]> {
    alu.srcs[..].try_into().ok().filter(|_| FloatOp::of(alu.op) == Some((op, ty)))
}

/// As [`sources`], if one is a constant, and with that one last.
fn with_constant(alu: &Alu, op: FloatOp, ty: Type) -> Option<(Src, Src)> {
    let [a, b] = sources(alu, op, ty)?;
    [(a, b), (b, a)].into_iter().find(|&(_, last)| real(last, ty).is_some())
}

/// A constant that is a number. A NaN bounds nothing.
fn real(src: Src, ty: Type) -> Option<f64> {
    ty.decode(src.as_const().filter(|_| src.is_plain())?).filter(|real| !real.is_nan())
}

fn is_unit_interval(low: Src, high: Src, ty: Type) -> bool {
    [low, high].map(|bound| real(bound, ty).map(f64::to_bits)) == [Some(0), Some(1f64.to_bits())]
}
