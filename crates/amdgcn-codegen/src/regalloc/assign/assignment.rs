//! The registers that the walk has given to the values at the borders of each block.

use crate::liveness::Liveness;
use crate::mir::Value;
use crate::regalloc::pool::PhysReg;

/// The outcome of the walk. The edges still lack their copies.
pub struct Assignment {
    /// Where the values are at the start and then at the end of each block, in the order in which
    /// [`Liveness`] lists them.
    regs: Vec<u8>,
    /// Where each of those lists starts, and one more entry for the end.
    lists: Vec<usize>,
    /// One more than the highest register in use.
    pub used: usize,
}

impl Assignment {
    pub fn new() -> Self {
        Self { regs: Vec::new(), lists: vec![0], used: 0 }
    }

    /// A list that the walk has not reached is empty.
    fn list(&self, number: usize) -> &[u8] {
        self.lists.get(number + 1).map_or(&[], |&end| &self.regs[self.lists[number]..end])
    }

    /// The registers of the values that are live into `block`.
    pub fn entry(&self, block: usize) -> &[u8] {
        self.list(2 * block)
    }

    /// The register of a value that is live out of `block`.
    pub fn at_exit(&self, block: usize, value: Value, liveness: &Liveness) -> Option<PhysReg> {
        let index = liveness.live_out(block).binary_search(&value).ok()?;
        self.list(2 * block + 1).get(index).copied().map(PhysReg::from)
    }

    /// The same for sorted values. It ends early at one that is not live out.
    pub fn all_at_exit<'a>(
        &'a self,
        block: usize,
        values: &'a [Value],
        liveness: &'a Liveness,
    ) -> impl Iterator<Item = u8> + 'a {
        let mut leaving = liveness.live_out(block).iter().zip(self.list(2 * block + 1));
        values.iter().map_while(move |value| Some(*leaving.find(|(other, _)| *other == value)?.1))
    }

    pub fn add_list(&mut self, regs: impl Iterator<Item = u8>) {
        self.regs.extend(regs);
        self.lists.push(self.regs.len());
    }
}
