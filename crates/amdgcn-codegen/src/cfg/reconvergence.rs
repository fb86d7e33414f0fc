//! Where lanes that part at a divergent branch meet again.
//!
//! A wave runs blocks in the order of the [`Shape`]. Lanes that are bound for a later block than
//! the next one *wait* there. This sweep follows the set of blocks at which lanes may be waiting.
//! A block is a divergent join if an edge reaches it while lanes wait there already, and a loop is
//! divergent if lanes that left it wait while others go round again.

use smallvec::SmallVec;

use super::{Node, Shape};
use crate::Error;

/// Every later block pays for each block at which lanes wait, with a mask if not in time.
const MOST_WAITING: usize = 1024;

/// Lanes may be waiting at the block of position `at`; the last block to send some was at `sender`.
#[derive(Clone, Copy)]
struct Waiter {
    at: u32,
    sender: u32,
}

/// Sorted so that the next block to run comes last.
#[derive(Default)]
struct Waiting(SmallVec<[Waiter; 4]>);

impl Clone for Waiting {
    /// The derived one copies waiter by waiter.
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Waiting {
    /// Returns whether lanes were waiting there already.
    fn add(&mut self, waiter: Waiter) -> Result<bool, Error> {
        let found = self.0.binary_search_by(|other| waiter.at.cmp(&other.at));
        match found {
            Ok(index) => self.0[index].sender = self.0[index].sender.max(waiter.sender),
            Err(_) if self.0.len() > MOST_WAITING => {
                return Err(Error::new(format!(
                    "divergent branches nest more than {MOST_WAITING} deep, or leave a loop in more ways than that"
                )));
            }
            Err(index) => self.0.insert(index, waiter),
        }
        Ok(found.is_ok())
    }

    /// Those that wait for the latest blocks are mostly the same in both.
    fn merge(&mut self, other: Self) -> Result<(), Error> {
        if self.0.is_empty() {
            *self = other;
            return Ok(());
        }
        let mut common = 0;
        for (own, other) in self.0.iter_mut().zip(&other.0).take_while(|(own, other)| own.at == other.at) {
            own.sender = own.sender.max(other.sender);
            common += 1;
        }
        other.0[common..].iter().try_for_each(|&waiter| self.add(waiter).map(drop))
    }
}

/// The state of the sweep. The caller visits the blocks in order, because whether a branch is
/// divergent can depend on the joins before it.
pub struct Reconvergence<'a> {
    shape: &'a Shape,
    /// By position: who may wait while that block runs.
    waiting: Vec<Waiting>,
    divergent_joins: Vec<bool>,
    divergent_loops: Vec<bool>,
}

impl<'a> Reconvergence<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        Self {
            shape,
            waiting: vec![Waiting::default(); shape.order().len()],
            divergent_joins: vec![false; shape.block_count()],
            divergent_loops: vec![false; shape.block_count()],
        }
    }

    /// The whole sweep, where the divergent branches are known beforehand.
    pub fn of_branches(shape: &'a Shape, is_divergent: impl Fn(Node) -> bool) -> Result<Self, Error> {
        let mut sweep = Self::new(shape);
        let mut position = 0;
        while let Some(&block) = shape.order().get(position as usize) {
            let again = sweep.leave(block, is_divergent(block))?;
            position = again.map_or(position + 1, |header| shape.position(header));
        }
        Ok(sweep)
    }

    /// Final once every block before `block` has been left.
    pub fn is_divergent_join(&self, block: Node) -> bool {
        self.divergent_joins[block as usize]
    }

    /// Final once every block of the loop has been left.
    pub fn is_divergent_loop(&self, header: Node) -> bool {
        self.divergent_loops[header as usize]
    }

    /// Follows the edges out of `block`. If that shows a loop to be divergent, returns its header,
    /// from which the caller must sweep again.
    pub fn leave(&mut self, block: Node, branch_is_divergent: bool) -> Result<Option<Node>, Error> {
        let shape = self.shape;
        let sender = shape.position(block);
        let before = self.waiting[sender as usize].clone();
        let mut after = before.clone();
        let mut header = None;
        for &succ in shape.succs(block) {
            if shape.is_back_edge(block, succ) {
                header = Some(succ);
                continue;
            }
            self.divergent_joins[succ as usize] |= after.add(Waiter { at: shape.position(succ), sender })?;
            if !branch_is_divergent {
                self.run_next(std::mem::replace(&mut after, before.clone()))?;
            }
        }
        let first_inside = header.map_or(u32::MAX, |header| shape.position(header));
        let some_have_left = after.0.iter().any(|waiter| waiter.sender >= first_inside);
        // With no lanes left in this block, the wave goes on to the first that are waiting.
        self.run_next(after)?;
        let header = header.filter(|&header| some_have_left && !self.is_divergent_loop(header));
        if let Some(header) = header {
            self.divergent_loops[header as usize] = true;
            for exit in shape.loop_exits(header) {
                self.waiting[first_inside as usize].add(Waiter { at: shape.position(exit), sender })?;
            }
        }
        Ok(header)
    }

    fn run_next(&mut self, mut waiting: Waiting) -> Result<(), Error> {
        waiting.0.pop().map_or(Ok(()), |next| self.waiting[next.at as usize].merge(waiting))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cfg::shape::Edges;

    /// The divergent joins and the divergent loops.
    fn sweep(succs: &[&[Node]], divergent: &[Node]) -> (Vec<Node>, Vec<Node>) {
        let shape = Shape::new(succs.iter().map(|succs| Edges::from_slice(succs))).unwrap();
        let sweep = Reconvergence::of_branches(&shape, |block| divergent.contains(&block)).unwrap();
        let blocks = || 0..succs.len() as Node;
        (
            blocks().filter(|&block| sweep.is_divergent_join(block)).collect(),
            blocks().filter(|&block| sweep.is_divergent_loop(block)).collect(),
        )
    }

    #[test]
    fn a_uniform_diamond_stays_uniform_inside_a_divergent_branch() {
        let succs: &[&[Node]] = &[&[1, 5], &[2, 3], &[4], &[4], &[5], &[]];
        assert_eq!(sweep(succs, &[0]), (vec![5], vec![]));
        assert_eq!(sweep(succs, &[1]), (vec![4], vec![]));
    }

    #[test]
    fn a_uniform_break_under_a_divergent_branch_makes_the_loop_divergent() {
        let succs: &[&[Node]] = &[&[1], &[2, 3], &[3, 4], &[1], &[]];
        assert_eq!(sweep(succs, &[1]), (vec![3, 4], vec![1]));
        assert_eq!(sweep(succs, &[]), (vec![], vec![]));
    }

    #[test]
    fn a_branch_that_closes_within_the_loop_leaves_it_uniform() {
        assert_eq!(sweep(&[&[1], &[2, 3], &[3], &[1, 4], &[]], &[1]), (vec![3], vec![]));
    }
}
