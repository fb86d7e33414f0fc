//! Sorted sets of values in one allocation. None ever changes, so blocks share those that are equal.

use std::cmp::Ordering;
use std::ops::Index;

use crate::mir::Value;

/// A run of [`Sets`]; the default is empty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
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
        if a == b || b.len == 0 {
            return a;
        }
        if a.len == 0 {
            return b;
        }
        self.merge(a, b);
        let whole = [a, b].into_iter().find(|set| set.len == self.merged.len());
        whole.unwrap_or_else(|| self.add_merged())
    }

    /// The values of either set that `keeps` takes.
    #[inline]
    pub fn union_where(&mut self, a: Set, b: Set, keeps: impl Fn(Value) -> bool) -> Set {
        self.merge(a, b);
        let all = self.merged.len();
        self.merged.retain(|&value| keeps(value));
        if a.len == all && a.len == self.merged.len() { a } else { self.add_merged() }
    }

    fn add_merged(&mut self) -> Set {
        let start = self.values.len();
        self.values.extend_from_slice(&self.merged);
        Set { start, len: self.merged.len() }
    }

    /// The sets of neighbouring blocks are mostly alike, so it copies whole runs.
    fn merge(&mut self, a: Set, b: Set) {
        let [mut a, mut b] = [a, b].map(|set| &self.values[set.start..][..set.len]);
        self.merged.clear();
        while let (Some(&first_a), Some(&first_b)) = (a.first(), b.first()) {
            let (from_a, from_b) = match first_a.cmp(&first_b) {
                Ordering::Less => (a.partition_point(|&value| value < first_b), 0),
                Ordering::Greater => (0, b.partition_point(|&value| value < first_a)),
                Ordering::Equal => {
                    let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
                    (common, common)
                }
            };
            self.merged.extend_from_slice(if from_a > 0 { &a[..from_a] } else { &b[..from_b] });
            (a, b) = (&a[from_a..], &b[from_b..]);
        }
        self.merged.extend_from_slice(if a.is_empty() { b } else { a });
    }
}

impl Index<Set> for Sets {
    type Output = [Value];

    #[inline]
    fn index(&self, set: Set) -> &[Value] {
        &self.values[set.start..][..set.len]
    }
}
