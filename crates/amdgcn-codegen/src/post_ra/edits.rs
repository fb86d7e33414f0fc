//! Insertions into a block and removals from it, collected first so that the block is copied once.

use amdgcn_isa::Inst;

/// Edits in the order of their positions.
#[derive(Clone, Default)]
pub struct Edits(Vec<(usize, Option<Inst>)>);

impl Edits {
    /// Puts `inst` before the instruction at `position`.
    pub fn insert(&mut self, position: usize, inst: Inst) {
        self.0.push((position, Some(inst)));
    }

    /// Must be the last edit at its position.
    pub fn remove(&mut self, position: usize) {
        self.0.push((position, None));
    }

    pub fn last_inserted(&mut self) -> Option<&mut Inst> {
        self.0.last_mut()?.1.as_mut()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Carries out the edits and forgets them.
    pub fn apply(&mut self, insts: &mut Vec<Inst>) {
        if self.0.is_empty() {
            return;
        }
        let capacity = insts.len() + self.0.len();
        let (mut old, mut done) = (std::mem::replace(insts, Vec::with_capacity(capacity)).into_iter(), 0);
        for (position, inserted) in self.0.drain(..) {
            insts.extend(old.by_ref().take(position - done));
            done = position;
            match inserted {
                Some(inst) => insts.push(inst),
                None => done += usize::from(old.next().is_some()),
            }
        }
        insts.extend(old);
    }
}
