//! Arithmetic on integers that fill a list of 32-bit limbs, lowest first. Two operands have the same length.
//!
//! One or two limbs make a scalar of the IR. Longer integers go by the classical algorithms (Knuth, The Art of
//! Computer Programming, 4.3.1).

use amdgcn_ir::BinaryOp::{self, *};
use amdgcn_ir::{Builder, ConvertOp, IntPredicate, Op, TernaryOp, Type, UnaryOp, Value};
use smallvec::{SmallVec, smallvec};

pub(super) type Limbs = SmallVec<[Value; 4]>;

/// Longer products are a loop, so that their code grows in step with the width.
const MOST_UNROLLED_LIMBS: usize = 8;

/// The limbs of a scalar integer.
pub(super) fn split(build: &mut Builder<'_>, x: Value) -> Limbs {
    match build.function.ty(x) {
        Type::I64 => Limbs::from_slice(&build.halves(x)),
        _ => smallvec![build.resize(x, Type::I32, false)],
    }
}

/// The scalar of one or two limbs.
pub(super) fn join(build: &mut Builder<'_>, limbs: &[Value]) -> Value {
    let &[low, high] = limbs else { return limbs[0] };
    let function = &*build.function;
    match (function.as_const(low), function.as_const(high), function.def_op(low)) {
        (Some(low), Some(high), _) => build.constant(Type::I64, low | high << 32),
        (_, Some(0), _) => build.resize(low, Type::I64, false),
        (.., Some((Op::Convert(ConvertOp::LowHalf), &[whole])))
            if function.ty(whole) == Type::I64
                && function.def_op(high) == Some((Op::Convert(ConvertOp::HighHalf), &[whole])) =>
        {
            whole
        }
        _ => build.pack(low, high, Type::I64),
    }
}

/// `len` limbs: those of `x` as far as they go, and then `fill`.
pub(super) fn resized(x: &[Value], len: usize, fill: Value) -> Limbs {
    x.iter().copied().chain(std::iter::repeat(fill)).take(len).collect()
}

pub(super) fn zero_extended(build: &mut Builder<'_>, x: &[Value], len: usize) -> Limbs {
    resized(x, len, build.i32(0))
}

/// The integer whose low `bits` bits are set.
pub(super) fn low_bits(build: &mut Builder<'_>, bits: u32, len: usize) -> Limbs {
    let ones = |index: u32| (1 << bits.saturating_sub(32 * index).min(32)) - 1;
    (0..len as u32).map(|index| build.constant(Type::I32, ones(index))).collect()
}

/// A limb of copies of the sign bit.
pub(super) fn sign(build: &mut Builder<'_>, x: &[Value]) -> Value {
    build.binary_const(AShr, x[x.len() - 1], 31)
}

/// Every limb in exclusive or with `mask`.
pub(super) fn flipped(build: &mut Builder<'_>, x: &[Value], mask: Value) -> Limbs {
    x.iter().map(|&limb| build.binary(Xor, limb, mask)).collect()
}

/// `-x` where `sign` is all ones, and `x` where it is zero.
pub(super) fn negated_if(build: &mut Builder<'_>, sign: Value, x: &[Value]) -> Limbs {
    let flipped = flipped(build, x, sign);
    add_or_sub(build, Sub, &flipped, &resized(&[], x.len(), sign))
}

pub(super) fn abs(build: &mut Builder<'_>, x: &[Value]) -> Limbs {
    if let &[x] = x {
        return smallvec![build.unary(UnaryOp::Abs, x)];
    }
    let sign = sign(build, x);
    negated_if(build, sign, x)
}

pub(super) fn select(build: &mut Builder<'_>, condition: Value, a: &[Value], b: &[Value]) -> Limbs {
    a.iter().zip(b).map(|(&a, &b)| build.select(condition, a, b)).collect()
}

/// `And`, `Or` or `Xor`.
pub(super) fn bitwise(build: &mut Builder<'_>, op: BinaryOp, a: &[Value], b: &[Value]) -> Limbs {
    a.iter().zip(b).map(|(&a, &b)| build.binary(op, a, b)).collect()
}

/// An operation of the IR on one or two limbs.
pub(super) fn on_scalars(build: &mut Builder<'_>, op: BinaryOp, a: &[Value], b: &[Value]) -> Limbs {
    let [a, b] = [a, b].map(|limbs| join(build, limbs));
    let result = build.binary(op, a, b);
    split(build, result)
}

/// The carry ripples through pairs of limbs.
pub(super) fn add_or_sub(build: &mut Builder<'_>, op: BinaryOp, a: &[Value], b: &[Value]) -> Limbs {
    if a.len() <= 2 {
        return on_scalars(build, op, a, b);
    }
    let wraps = if op == Add { IntPredicate::Ult } else { IntPredicate::Ugt };
    let (mut result, mut carry) = (Limbs::new(), None);
    for (a, b) in a.chunks(2).zip(b.chunks(2)) {
        let [a, b] = [a, b].map(|limbs| join(build, limbs));
        let mut total = build.binary(op, a, b);
        let mut carry_out = build.icmp(wraps, total, a);
        if let Some(carry) = carry {
            let (before, one) = (total, build.resize(carry, build.function.ty(a), false));
            total = build.binary(op, before, one);
            let wraps_now = build.icmp(wraps, total, before);
            carry_out = build.binary(Or, carry_out, wraps_now);
        }
        carry = Some(carry_out);
        result.extend(split(build, total));
    }
    result
}

pub(super) fn compare(build: &mut Builder<'_>, predicate: IntPredicate, a: &[Value], b: &[Value]) -> Value {
    let (mut below, pairs) = (build.bool(false), a.len().div_ceil(2));
    for (index, (a, b)) in a.chunks(2).zip(b.chunks(2)).enumerate() {
        let [a, b] = [a, b].map(|limbs| join(build, limbs));
        let holds = build.icmp(if index + 1 == pairs { predicate } else { predicate.unsigned() }, a, b);
        below = match predicate {
            _ if index == 0 => holds,
            IntPredicate::Eq => build.binary(And, below, holds),
            IntPredicate::Ne => build.binary(Or, below, holds),
            _ => {
                let is_equal = build.icmp(IntPredicate::Eq, a, b);
                build.select(is_equal, below, holds)
            }
        };
    }
    below
}

/// `Shl`, `LShr` or `AShr` by an `I32` that is less than the width.
pub(super) fn shift(build: &mut Builder<'_>, op: BinaryOp, x: &[Value], amount: Value) -> Limbs {
    let (len, known) = (x.len(), build.function.as_const(amount));
    if known == Some(0) {
        return x.into();
    }
    if len <= 2 {
        let amount = zero_extended(build, &[amount], len);
        return on_scalars(build, op, x, &amount);
    }
    let fill = if op == AShr { sign(build, x) } else { build.i32(0) };
    let moved = |x: &[Value], limbs: usize| -> Limbs {
        let source = |index: usize| if op == Shl { index.wrapping_sub(limbs) } else { index + limbs };
        (0..len).map(|index| x.get(source(index)).copied().unwrap_or(fill)).collect()
    };
    // Whole limbs move first, as in a barrel shifter.
    let mut x = moved(x, known.unwrap_or(0) as usize / 32);
    for step in (0..=(len - 1).ilog2()).filter(|_| known.is_none()) {
        let (bit, zero) = (build.binary_const(And, amount, 32 << step), build.i32(0));
        let is_set = build.icmp(IntPredicate::Ne, bit, zero);
        x = select(build, is_set, &moved(&x, 1 << step), &x);
    }
    let funnel = |(&own, neighbour)| match op {
        Shl => funnel_left(build, own, neighbour, amount),
        _ => funnel_right(build, neighbour, own, amount),
    };
    x.iter().zip(moved(&x, 1)).map(funnel).collect()
}

/// The high limb of `high:low << amount % 32`.
pub(super) fn funnel_left(build: &mut Builder<'_>, high: Value, low: Value, amount: Value) -> Value {
    match build.function.as_const(amount).map(|amount| amount as u32 % 32) {
        Some(0) => high,
        Some(amount) => {
            let rest = build.i32(32 - amount);
            funnel_right(build, high, low, rest)
        }
        // Shifting right by 32 takes two steps.
        None => {
            let one = build.i32(1);
            let (high, low) = (build.binary(LShr, high, one), funnel_right(build, high, low, one));
            let rest = build.binary_const(Xor, amount, u64::MAX);
            funnel_right(build, high, low, rest)
        }
    }
}

/// The low limb of `high:low >> amount % 32`.
pub(super) fn funnel_right(build: &mut Builder<'_>, high: Value, low: Value, amount: Value) -> Value {
    match build.function.as_const(amount) {
        Some(amount) if amount % 32 == 0 => low,
        _ => build.ternary(TernaryOp::AlignBit, high, low, amount),
    }
}

/// The low half of the product.
pub(super) fn mul(build: &mut Builder<'_>, a: &[Value], b: &[Value]) -> Limbs {
    let len = a.len();
    if len <= 2 {
        return on_scalars(build, Mul, a, b);
    }
    let zero = build.i32(0);
    let mut product = resized(&[], len, zero);
    if len <= MOST_UNROLLED_LIMBS {
        (0..len).for_each(|row| add_product(build, &mut product[row..], a, b[row]));
        return product;
    }
    let mut state = repeat(build, len as u32, &[&product, a, b].concat(), |build, state| {
        let (mut product, a, b) = (Limbs::from(&state[..len]), &state[len..2 * len], &state[2 * len..]);
        add_product(build, &mut product, a, b[0]);
        [&product, &[zero][..], &a[..len - 1], &b[1..], &[zero]].concat()
    });
    state.truncate(len);
    state.into()
}

/// Adds `a * factor` to `total`, as far as that has limbs.
fn add_product(build: &mut Builder<'_>, total: &mut [Value], a: &[Value], factor: Value) {
    let zero = build.i32(0);
    if factor == zero {
        return;
    }
    let mut carry = zero;
    for (limb, &digit) in total.iter_mut().zip(a) {
        let mut terms = Limbs::new();
        if digit != zero {
            let [digit, factor] = [digit, factor].map(|x| build.resize(x, Type::I64, false));
            terms.push(build.binary(Mul, digit, factor));
        }
        terms.extend(
            [*limb, carry].into_iter().filter(|&x| x != zero).map(|x| build.resize(x, Type::I64, false)),
        );
        if let Some(sum) = terms.into_iter().reduce(|sum, term| build.binary(Add, sum, term)) {
            [*limb, carry] = build.halves(sum);
        }
    }
}

/// The unsigned quotient and remainder, one bit in each round of a loop.
pub(super) fn long_division(build: &mut Builder<'_>, dividend: &[Value], divisor: &[Value]) -> [Limbs; 2] {
    let len = dividend.len();
    // The dividend shifts into the remainder, and the quotient into the bits that it leaves.
    let initial = zero_extended(build, dividend, 2 * len);
    let state = repeat(build, 32 * len as u32, &initial, |build, state| {
        let one = build.i32(1);
        let mut shifted = shift(build, Shl, state, one);
        let fits = compare(build, IntPredicate::Uge, &shifted[len..], divisor);
        let less = add_or_sub(build, Sub, &shifted[len..], divisor);
        let bit = build.resize(fits, Type::I32, false);
        shifted[0] = build.binary(Or, shifted[0], bit);
        [&shifted[..len], &select(build, fits, &less, &shifted[len..])].concat()
    });
    [state[..len].into(), state[len..].into()]
}

/// A loop that applies `step` to its state `count` times.
fn repeat(
    build: &mut Builder<'_>,
    count: u32,
    initial: &[Value],
    step: impl FnOnce(&mut Builder<'_>, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let initial = [initial, &[build.i32(count)]].concat();
    let mut state = build.do_while(&initial, |build, state| {
        let last = state.len() - 1;
        let mut next = step(build, &state[..last]);
        let (left, zero) = (build.binary_const(Sub, state[last], 1), build.i32(0));
        next.push(left);
        (next, build.icmp(IntPredicate::Ne, left, zero))
    });
    state.pop();
    state
}

/// `PopCount`, `LeadingZeros` or `TrailingZeros`, as an `I32`.
pub(super) fn count(build: &mut Builder<'_>, op: UnaryOp, x: &[Value]) -> Value {
    let mut pairs: Limbs = x.chunks(2).map(|limbs| join(build, limbs)).collect();
    if op == UnaryOp::TrailingZeros {
        pairs.reverse();
    }
    let mut total = build.i32(0);
    for (index, pair) in pairs.into_iter().enumerate() {
        let own = build.unary(op, pair);
        let own = build.resize(own, Type::I32, false);
        // The zeros of the pairs before count only if this one has nothing else.
        if op != UnaryOp::PopCount && index > 0 {
            let (zero, none) = (build.constant(build.function.ty(pair), 0), build.i32(0));
            let is_zero = build.icmp(IntPredicate::Eq, pair, zero);
            total = build.select(is_zero, total, none);
        }
        total = if index == 0 { own } else { build.binary(Add, total, own) };
    }
    total
}
