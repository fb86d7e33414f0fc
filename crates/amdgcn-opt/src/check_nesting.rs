//! Refuses, before any costly pass, a function whose branches nest too deep to be encoded.
//!
//! A branch reaches 128 KiB. Longer ones hop from stub to stub, and the stubs of all the targets that are pending
//! at one place must lie within that reach.

use amdgcn_ir::{Context, EntityMap, Error, Function};

/// The most blocks that branches from before one place in the code may lead to after it.
const MOST_PENDING: usize = 8000;

/// Runs the pass.
pub fn check_nesting(function: &mut Function, _: &Context<'_>) -> Result<(), Error> {
    if function.block_count() <= MOST_PENDING {
        return Ok(());
    }
    let (mut is_pending, mut pending) = (EntityMap::filled(function.block_count(), false), 0);
    for block in function.blocks() {
        // The block that follows needs no branch.
        pending -= usize::from(is_pending[block]);
        for &succ in function.succs(block).iter().filter(|succ| succ.index() > block.index() + 1) {
            pending += usize::from(!std::mem::replace(&mut is_pending[succ], true));
        }
        if pending > MOST_PENDING {
            return Err(Error::new(format!("branches nest more than {MOST_PENDING} deep")));
        }
    }
    Ok(())
}
