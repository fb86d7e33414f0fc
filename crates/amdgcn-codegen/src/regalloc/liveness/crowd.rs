//! Finds where so many values pass so many blocks that listing them for each block would be quadratic.

use super::Liveness;
use crate::mir::{BlockId, Value};

/// A block is crowded if more values than this pass its start: four times the largest register file.
const VALUES: i32 = 1024;
/// Up to this many crowded blocks are affordable.
const BLOCKS: u32 = 64;

/// The values that pass the start of a crowded block.
pub struct Crowd {
    /// By value: its number among the members.
    numbers: Vec<Option<u32>>,
    pub size: u32,
}

impl Crowd {
    /// Needs only the spans up to each value's last read, and what each block passes to phis.
    pub(super) fn find(liveness: &Liveness, passed: &[(BlockId, Value)]) -> Option<Self> {
        if liveness.blocks.len() <= BLOCKS as usize || liveness.dying.len() + passed.len() <= VALUES as usize
        {
            return None;
        }
        let mut spans = liveness.spans.clone();
        for &(block, value) in passed {
            let span = &mut spans[value.index()];
            span.end = span.end.max(liveness.block_start(block as usize + 1) - 1);
        }
        let mut changes = vec![0; liveness.demands.len()];
        for span in &spans {
            changes[span.start as usize] += 1;
            changes[span.end as usize] -= 1;
        }
        let (mut live, mut crowded_starts) = (0, Vec::new());
        for block in liveness.block_starts.windows(2) {
            crowded_starts.extend((live > VALUES).then_some(block[0]));
            live += changes[block[0] as usize..block[1] as usize].iter().sum::<i32>();
        }
        (crowded_starts.len() > BLOCKS as usize).then(|| {
            let mut size = 0;
            let number = |span: &super::Span| {
                let next = crowded_starts.get(crowded_starts.partition_point(|&start| start <= span.start));
                let number = next.filter(|&&start| start < span.end).map(|_| size);
                size += u32::from(number.is_some());
                number
            };
            Self { numbers: spans.iter().map(number).collect(), size }
        })
    }

    /// For a member, a number of its own below [`Crowd::size`].
    pub fn number(&self, value: Value) -> Option<u32> {
        self.numbers[value.index()]
    }
}
