//! Sorted sets of values in one allocation. None ever changes, so blocks share those that are equal.

use std::ops::Index;

use crate::mir::Value;

/// A run of [`Sets`]; the default is empty.
#[derive(Clone, Copy, Default)]
pub struct Set {
    start: usize,
    len: usize,
}

#[derive(Default)]
pub struct Sets {
    values: Vec<Value>,
    merged: Vec<Value>,
}

impl Sets {
    /// The values must be sorted and distinct.
    pub fn add(&mut self, values: impl Iterator<Item = Value>) -> Set {
        let start = self.values.len();
        self.values.extend(values);
        Set { start, len: self.values.len() - start }
    }

    pub fn union(&mut self, a: Set, b: Set) -> Set {
        if (a.start, a.len) == (b.start, b.len) {
            return a;
        }
        let (long, short) = if a.len < b.len { (b, a) } else { (a, b) };
        let mut members = self[long].iter();
        let is_within =
            self[short].iter().all(|value| members.find(|member| *member >= value) == Some(value));
        if is_within { long } else { self.union_where(a, b, |_| true) }
    }

    /// The values of either set that `keeps` takes.
    #[inline]
    pub fn union_where(&mut self, a: Set, b: Set, keeps: impl Fn(Value) -> bool) -> Set {
        let mut merged = std::mem::take(&mut self.merged);
        merged.clear();
        let (mut long, short) = if a.len < b.len { (&self[b], &self[a]) } else { (&self[a], &self[b]) };
        for &value in short {
            while let [first, rest @ ..] = long
                && *first <= value
            {
                merged.extend((*first < value).then_some(*first));
                long = rest;
            }
            merged.push(value);
        }
        merged.extend_from_slice(long);
        merged.retain(|&value| keeps(value));
        let known = [a, b].into_iter().find(|&set| self[set] == merged);
        let set = known.unwrap_or_else(|| self.add(merged.iter().copied()));
        self.merged = merged;
        set
    }
}

impl Index<Set> for Sets {
    type Output = [Value];

    #[inline]
    fn index(&self, set: Set) -> &[Value] {
        &self.values[set.start..][..set.len]
    }
}
