//! Keeps inputs within what the source promises of them.

use amdgcn_ir::{Function, Promise, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct Promises(FxHashMap<Value, SmallVec<[Promise; 2]>>);

impl Promises {
    pub fn of(function: &Function) -> Self {
        let mut by_value = FxHashMap::<_, SmallVec<_>>::default();
        function
            .promises
            .iter()
            .for_each(|&(value, promise)| by_value.entry(value).or_default().push(promise));
        Self(by_value)
    }

    #[inline]
    pub fn on(&self, value: Value) -> &[Promise] {
        self.0.get(&value).map_or(&[], |promises| promises)
    }

    pub fn are_kept(&self, value: Value, ty: Type, bits: u64) -> bool {
        self.on(value).iter().all(|&promise| fit(promise, ty, bits) == bits)
    }

    /// The bits themselves if they keep the promises, and otherwise others that do.
    #[inline]
    pub fn fit(&self, value: Value, ty: Type, bits: u64) -> u64 {
        self.on(value).iter().fold(bits, |bits, &promise| fit(promise, ty, bits))
    }
}

fn fit(promise: Promise, ty: Type, bits: u64) -> u64 {
    match promise {
        Promise::Range { first, last } => {
            let distance = |to: u64| to.wrapping_sub(first) & ty.mask();
            let is_within = distance(bits) <= distance(last);
            if is_within { bits } else { first.wrapping_add(bits % (distance(last) + 1)) & ty.mask() }
        }
        Promise::Aligned(align) => bits & !(align - 1),
        Promise::NotOfClass(mask) => {
            let (sign, infinity, least_normal) = layout(ty);
            let others =
                [infinity >> 1 & infinity, 0, infinity, least_normal / 2, infinity | (least_normal / 2)];
            let mut candidates = [bits].into_iter().chain(others.into_iter().flat_map(|it| [it, it | sign]));
            candidates.find(|&candidate| class(ty, candidate) & mask == 0).unwrap_or(bits)
        }
        Promise::SignExtended | Promise::ZeroExtended => bits,
    }
}

/// The bits of a float type's sign, of its infinity, and of its least normal number.
fn layout(ty: Type) -> (u64, u64, u64) {
    let (width, fraction) = match ty {
        Type::F64 => (64, 52),
        Type::F32 => (32, 23),
        _ => (16, 10),
    };
    (1 << (width - 1), (1 << (width - 1)) - (1 << fraction), 1 << fraction)
}

/// The bit of a `nofpclass` mask that a float has. Both kinds of NaN count as either.
fn class(ty: Type, bits: u64) -> u16 {
    let (sign, infinity, least_normal) = layout(ty);
    let magnitude = bits & (sign - 1);
    let rank = [1, least_normal, infinity].into_iter().filter(|&bound| magnitude >= bound).count();
    match (magnitude > infinity, bits & sign != 0) {
        (true, _) => 0b11,
        (false, true) => 1 << (5 - rank),
        (false, false) => 1 << (6 + rank),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_changed_only_if_it_breaks_the_promise() {
        let around_zero = Promise::Range { first: 0xfe, last: 2 };
        assert_eq!([0xff, 2, 3, 0x80].map(|bits| fit(around_zero, Type::I8, bits)), [0xff, 2, 1, 1]);
        let finite = Promise::NotOfClass(0x207);
        assert_eq!(
            [0x8000_0000, 0xff80_0000].map(|bits| fit(finite, Type::F32, bits)),
            [0x8000_0000, 0x3f80_0000]
        );
    }
}
