//! Where lanes that part at a divergent branch meet again.
//!
//! A wave runs blocks in the order of the [`CfgInfo`]. Lanes that are bound for a later block than
//! the next one *wait* there. This sweep follows the set of blocks at which lanes may be waiting.
//! A block is a divergent join if an edge reaches it while lanes wait there already, and a loop is
//! divergent if lanes that left it wait while others go round again.

use smallvec::SmallVec;

use super::cfg_info::CfgInfo;
use crate::{Entity, EntityMap, Error};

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

/// `SmallVec` would clone its items one by one.
impl Clone for Waiting {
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
pub struct Reconvergence<'a, N> {
    cfg: &'a CfgInfo<N>,
    /// By position: who may wait while that block runs.
    waiting: Vec<Waiting>,
    divergent_joins: EntityMap<N, bool>,
    divergent_loops: EntityMap<N, bool>,
    /// For each edge out of a block, whether its lanes may meet others where it leads.
    shared_edges: EntityMap<N, [bool; 2]>,
}

impl<'a, N: Entity> Reconvergence<'a, N> {
    /// A sweep that has yet to leave the entry.
    pub fn new(cfg: &'a CfgInfo<N>) -> Self {
        Self {
            cfg,
            waiting: vec![Waiting::default(); cfg.order().len()],
            divergent_joins: EntityMap::filled(cfg.block_count(), false),
            divergent_loops: EntityMap::filled(cfg.block_count(), false),
            shared_edges: EntityMap::filled(cfg.block_count(), [false; 2]),
        }
    }

    /// The whole sweep, where the divergent branches are known beforehand.
    pub fn of_branches(cfg: &'a CfgInfo<N>, is_divergent: impl Fn(N) -> bool) -> Result<Self, Error> {
        let mut sweep = Self::new(cfg);
        let mut position = 0;
        while let Some(&block) = cfg.order().get(position as usize) {
            let again = sweep.leave(block, is_divergent(block))?;
            position = again.map_or(position + 1, |header| cfg.position(header));
        }
        Ok(sweep)
    }

    /// Final once every block before `block` has been left.
    pub fn is_divergent_join(&self, block: N) -> bool {
        self.divergent_joins[block]
    }

    /// Whether the wave takes this edge only with all the lanes that then run `to`. Final once `from` has been left.
    pub fn arrives_alone(&self, from: N, to: N) -> bool {
        let mut edges = self.cfg.succs(from).iter().zip(self.shared_edges[from]);
        edges.any(|(&succ, is_shared)| succ == to && !is_shared)
    }

    /// Final once every block of the loop has been left.
    pub fn is_divergent_loop(&self, header: N) -> bool {
        self.divergent_loops[header]
    }

    /// Follows the edges out of `block`. If that shows a loop to be divergent, returns its header,
    /// from which the caller must sweep again.
    pub fn leave(&mut self, block: N, branch_is_divergent: bool) -> Result<Option<N>, Error> {
        let cfg = self.cfg;
        let sender = cfg.position(block);
        let before = self.waiting[sender as usize].clone();
        let mut after = before.clone();
        let mut header = None;
        for (&succ, is_shared) in cfg.succs(block).iter().zip(&mut self.shared_edges[block]) {
            let runs_first = |at: u32| at <= cfg.position(succ);
            let is_earlier = |&other: &N| other != succ && runs_first(cfg.position(other));
            *is_shared |= before.0.last().is_some_and(|next| runs_first(next.at))
                || branch_is_divergent && cfg.succs(block).iter().any(is_earlier);
        }
        for &succ in cfg.succs(block) {
            if cfg.is_back_edge(block, succ) {
                header = Some(succ);
                continue;
            }
            self.divergent_joins[succ] |= after.add(Waiter { at: cfg.position(succ), sender })?;
            if !branch_is_divergent {
                self.run_next(std::mem::replace(&mut after, before.clone()))?;
            }
        }
        let first_inside = header.map_or(u32::MAX, |header| cfg.position(header));
        let some_have_left = after.0.iter().any(|waiter| waiter.sender >= first_inside);
        // With no lanes left in this block, the wave goes on to the first that are waiting.
        self.run_next(after)?;
        let header = header.filter(|&header| some_have_left && !self.is_divergent_loop(header));
        if let Some(header) = header {
            self.divergent_loops[header] = true;
            for exit in cfg.loop_exits(header) {
                self.waiting[first_inside as usize].add(Waiter { at: cfg.position(exit), sender })?;
            }
        }
        Ok(header)
    }

    fn run_next(&mut self, mut waiting: Waiting) -> Result<(), Error> {
        waiting.0.pop().map_or(Ok(()), |next| self.waiting[next.at as usize].merge(waiting))
    }
}
