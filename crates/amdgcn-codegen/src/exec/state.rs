//! What an edge of the linear CFG knows about the lanes that are not running.

use smallvec::SmallVec;

use crate::mir::{BlockId, Operand};

/// A linear block and the index of one of its successors.
pub type Edge = (BlockId, usize);

/// Which lanes wait at a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waiting {
    /// None: only those in `exec` are on their way there.
    Nobody,
    /// Some may. The block can work out its mask by itself.
    Somebody,
    Lanes(Operand),
}

/// A block that lanes have been sent to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub position: u32,
    pub waiting: Waiting,
    /// What each of its phis has received so far; `off` for nothing.
    pub phis: SmallVec<[Operand; 2]>,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    /// In order.
    pub destinations: SmallVec<[Destination; 2]>,
    /// In whole-quad mode, the lanes that are no helpers.
    pub live: Option<Operand>,
}

/// What `exec` holds on an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exec {
    /// Lanes that are bound for the edge's target.
    Arriving {
        may_be_empty: bool,
    },
    Empty,
    /// Lanes that now wait elsewhere.
    Stale,
}

#[derive(Clone, Debug)]
pub struct Arrival {
    pub edge: Edge,
    pub state: State,
    pub exec: Exec,
}

impl State {
    pub fn first_position(&self) -> Option<u32> {
        self.destinations.first().map(|destination| destination.position)
    }

    pub fn get(&self, position: u32) -> Option<&Destination> {
        let found = self.destinations.binary_search_by_key(&position, |destination| destination.position);
        found.ok().map(|index| &self.destinations[index])
    }

    /// The destination at `position`, which has `phis` phis.
    pub fn entry(&mut self, position: u32, phis: usize) -> &mut Destination {
        let found = self.destinations.binary_search_by_key(&position, |destination| destination.position);
        let index = found.unwrap_or_else(|index| {
            let phis = SmallVec::from_elem(Operand::OFF, phis);
            self.destinations.insert(index, Destination { position, waiting: Waiting::Nobody, phis });
            index
        });
        &mut self.destinations[index]
    }
}
