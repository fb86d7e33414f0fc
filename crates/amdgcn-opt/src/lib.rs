//! Internal to amdgcn-lower: the passes on the shader IR.
//!
//! No pass changes a result bit that the instruction's [`Flags`](amdgcn_ir::Flags) do not leave open, apart from
//! the payload of a NaN. Each takes and leaves reachable blocks in reverse postorder.

mod branches;
mod combine;
mod dead;
mod fold;
mod hoist;
mod images;
mod lcssa;
mod legalize;
mod merge;
mod normalize_cfg;

use amdgcn_ir::{Context, Function};

use self::dead::remove_dead_code;
pub use self::images::rewrite_images;
pub use self::lcssa::lcssa;
pub use self::legalize::legalize;
pub use self::normalize_cfg::normalize_cfg;

/// A folded branch exposes more to fold. Real shaders settle in two rounds, and the bound keeps time linear.
const ROUNDS: usize = 2;

/// Folds constants and identities, shares equal computations, flattens cheap branches and drops dead code.
pub fn simplify(function: &mut Function, cx: &mut Context<'_>) {
    let mut shared_reads = Vec::new();
    for _ in 0..ROUNDS {
        combine::combine(function, &mut shared_reads);
        remove_dead_code(function);
        if !branches::simplify_branches(function) {
            break;
        }
    }
    images::note_shared_reads(&shared_reads, cx);
}

/// Drops dead code and shapes memory accesses for the target.
pub fn merge_accesses(function: &mut Function, cx: &Context<'_>) {
    remove_dead_code(function);
    if merge::merge_accesses(function, cx.target) {
        remove_dead_code(function);
    }
}
