//! Work on several threads, with the results in order.

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Maps the items on up to `threads` threads. With one, or if no more can be had, that is the caller's.
pub(crate) fn map<T: Send, U: Send>(items: Vec<T>, threads: usize, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    let threads = threads.min(items.len());
    let pool = || ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().ok();
    match (threads > 1).then(pool).flatten() {
        Some(pool) => pool.install(|| items.into_par_iter().map(&work).collect()),
        None => items.into_iter().map(work).collect(),
    }
}
