//! How large an offset can be, and what divides it, so that one which is safe as it is needs no clamp.
//!
//! It is a forward analysis of unsigned ranges, like LLVM's `computeConstantRange`. Known bits would not do: they
//! round each bound up to a power of two, and most arrays are of another size. A builder makes operands before their
//! users and has no phis yet, so one walk over the values suffices.

use amdgcn_ir::BinaryOp::*;
use amdgcn_ir::{Function, LaneOp, Op, SystemValue, TernaryOp, Value};

/// What is known of an `I32`, as an unsigned number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bound {
    pub(super) most: u32,
    /// It is a multiple of 2 to this power.
    pub(super) zeros: u32,
}

#[derive(Debug)]
pub(super) struct Bounds {
    /// For each value up to the last that was asked about.
    known: Vec<Bound>,
    workgroup_size: [u32; 3],
}

impl Bound {
    const ANY: Self = Self::up_to(u32::MAX);

    const fn up_to(most: u32) -> Self {
        Self { most, zeros: 0 }
    }

    /// `most` is `None` if the result may have wrapped around.
    fn new(most: Option<u32>, zeros: u32) -> Self {
        Self { most: most.unwrap_or(u32::MAX), zeros: zeros.min(u32::BITS) }
    }

    fn is_never_negative(self) -> bool {
        self.most <= i32::MAX as u32
    }
}

impl Bounds {
    pub(super) fn new(workgroup_size: [u32; 3]) -> Self {
        Self { known: Vec::new(), workgroup_size }
    }

    pub(super) fn of(&mut self, function: &Function, value: Value) -> Bound {
        for index in self.known.len()..=value.index() {
            let bound = self.derive(function, Value::new(index));
            self.known.push(bound);
        }
        self.known[value.index()]
    }

    /// Notes that a new value counts in steps from a start, and stays below an end.
    pub(super) fn note_counter(&mut self, function: &Function, counter: Value, range: [Value; 3]) {
        let [start, end, step] = range.map(|value| self.of(function, value));
        self.of(function, counter);
        self.known[counter.index()] =
            Bound { most: end.most.saturating_sub(1), zeros: start.zeros.min(step.zeros) };
    }

    fn derive(&self, function: &Function, value: Value) -> Bound {
        if function.ty(value) != amdgcn_ir::Type::I32 {
            return Bound::ANY;
        }
        if let Some(bits) = function.as_const(value) {
            return Bound { most: bits as u32, zeros: (bits as u32).trailing_zeros() };
        }
        let known = |operand: Value| self.known[operand.index()];
        let constant = |operand| function.as_const(operand).map(|bits| bits as u32);
        match function.def_op(value) {
            Some((Op::Binary(op), &[a, b])) => binary(op, known(a), known(b), constant(b)),
            Some((Op::Select, &[_, a, b])) => binary(UMax, known(a), known(b), None),
            Some((Op::Lane(LaneOp::ReadFirstLane), &[x])) => known(x),
            Some((Op::Ternary(TernaryOp::UBfe), &[_, _, count])) => {
                Bound::up_to((1 << known(count).most.min(31)) - 1)
            }
            Some((Op::System(SystemValue::WorkitemId(axis)), _)) => {
                Bound::up_to(self.workgroup_size[usize::from(axis)].saturating_sub(1))
            }
            _ => Bound::up_to(function.possible_bits(value) as u32),
        }
    }
}

/// `constant` is the second operand, if that is one.
fn binary(op: amdgcn_ir::BinaryOp, a: Bound, b: Bound, constant: Option<u32>) -> Bound {
    let shared_zeros = a.zeros.min(b.zeros);
    match (op, constant) {
        (Add | Or | Xor, _) => Bound::new(a.most.checked_add(b.most), shared_zeros),
        (Sub, _) => Bound::new(None, shared_zeros),
        (Mul, _) => Bound::new(a.most.checked_mul(b.most), a.zeros + b.zeros),
        (And, _) => Bound::new(Some(a.most.min(b.most)), a.zeros.max(b.zeros)),
        (UMin, _) => Bound::new(Some(a.most.min(b.most)), shared_zeros),
        (SMin, _) if a.is_never_negative() && b.is_never_negative() => binary(UMin, a, b, None),
        (UMax, _) => Bound::new(Some(a.most.max(b.most)), shared_zeros),
        (SMax, _) if a.is_never_negative() || b.is_never_negative() => {
            Bound::new(Some(a.most.max(b.most).min(i32::MAX as u32)), shared_zeros)
        }
        (Shl, Some(by @ ..32)) => Bound::new(a.most.checked_mul(1 << by), a.zeros + by),
        (LShr, Some(by @ ..32)) => Bound::new(Some(a.most >> by), a.zeros.saturating_sub(by)),
        (UDiv, Some(by @ 1..)) => Bound::up_to(a.most / by),
        (URem, Some(by @ 1..)) => Bound::up_to(a.most.min(by - 1)),
        _ => Bound::ANY,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    /// A number, and a true bound on it.
    fn bounded() -> impl Strategy<Value = (u32, Bound)> {
        (any::<u32>(), 0..32u32, 0..8u32, prop_oneof![Just(0), 0..99u32, any::<u32>()]).prop_map(
            |(bits, cut, zeros, slack)| {
                let number = bits >> cut << zeros;
                (number, Bound { most: number.saturating_add(slack), zeros })
            },
        )
    }

    proptest! {
        #[test]
        fn a_result_keeps_its_bound(
            op in select(&[Add, Or, Xor, Sub, Mul, And, UMin, SMin, UMax, SMax, Shl, LShr, UDiv, URem][..]),
            (a, first) in bounded(),
            (b, second) in bounded(),
        ) {
            let result = match op {
                Add => a.wrapping_add(b),
                Or => a | b,
                Xor => a ^ b,
                Sub => a.wrapping_sub(b),
                Mul => a.wrapping_mul(b),
                And => a & b,
                UMin => a.min(b),
                SMin => (a as i32).min(b as i32) as u32,
                UMax => a.max(b),
                SMax => (a as i32).max(b as i32) as u32,
                Shl => a.wrapping_shl(b),
                LShr => a.wrapping_shr(b),
                UDiv => a.checked_div(b).unwrap_or(u32::MAX),
                _ => a.checked_rem(b).unwrap_or(u32::MAX),
            };
            let bound = binary(op, first, second, Some(b));
            prop_assert!(result <= bound.most && result.trailing_zeros() >= bound.zeros, "{result} in {bound:?}");
        }
    }
}
