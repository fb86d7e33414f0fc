//! Many short lists in one allocation.

use std::ops::{Index, IndexMut};

/// Items grouped by a small number, each group in the order in which its items came.
pub struct Buckets<T> {
    /// Where each group starts, and one more entry for the end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Buckets<T> {
    /// Takes each item with the number of its group, which is below `groups`.
    pub fn new(groups: usize, numbered: &[(u32, T)]) -> Self {
        let mut starts = vec![0; groups + 1];
        numbered.iter().for_each(|&(group, _)| starts[group as usize] += 1);
        (0..groups).for_each(|group| starts[group + 1] += starts[group]);
        let mut items: Vec<T> = numbered.iter().map(|&(_, item)| item).collect();
        for &(group, item) in numbered.iter().rev() {
            starts[group as usize] -= 1;
            items[starts[group as usize] as usize] = item;
        }
        Self { starts, items }
    }
}

impl<T> Index<usize> for Buckets<T> {
    type Output = [T];

    #[inline]
    fn index(&self, group: usize) -> &[T] {
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

impl<T> IndexMut<usize> for Buckets<T> {
    fn index_mut(&mut self, group: usize) -> &mut [T] {
        &mut self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn each_group_keeps_its_order(numbered in proptest::collection::vec((0..5u32, 0..100u8), 0..30)) {
            let buckets = super::Buckets::new(5, &numbered);
            for group in 0..5 {
                let expected = numbered.iter().filter(|it| it.0 == group).map(|it| it.1);
                assert_eq!(buckets[group as usize], expected.collect::<Vec<_>>());
            }
        }
    }
}
