//! Shares out the workgroups of a dispatch, or the waves of a rectangle, among threads.

use std::num::NonZeroUsize;
use std::ops::AddAssign;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::error::Fault;
use crate::math::mix;

/// The most reports of progress in one run.
const REPORTS: u64 = 1000;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// With the caller's own, so that one starts none.
    pub threads: NonZeroUsize,
    /// Decides the order of the waves in a workgroup, and what registers and LDS hold before they are written.
    /// With any but 0 the workgroups, too, start in another order than that of their ids.
    pub seed: u64,
    /// The most instructions for one workgroup, or for one wave of pixels.
    pub budget: u64,
    /// Gets how many workgroups or waves of pixels are done, and how many there are, from any thread.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { threads: NonZeroUsize::MIN, seed: 0, budget: 1 << 24, progress: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub waves: u64,
    /// Each counts once for its wave.
    pub instructions: u64,
    /// Read or written, with the elements of formatted buffers.
    pub texels: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.waves += other.waves;
        self.instructions += other.instructions;
        self.texels += other.texels;
    }
}

/// Runs the jobs `0..total`. `worker` gives each thread its function for one job.
///
/// Jobs are taken in one order whatever the number of threads, and the fault of the earliest is the one reported.
pub(super) fn run_all<W>(
    total: u64,
    options: &Options,
    worker: impl Fn() -> W + Sync,
) -> Result<Counts, Fault>
where
    W: FnMut(u64) -> Result<Counts, Fault>,
{
    let (taken, done) = (AtomicU64::new(0), AtomicU64::new(0));
    let work = || {
        let (mut run, mut counts) = (worker(), Counts::default());
        for turn in std::iter::repeat_with(|| taken.fetch_add(1, Relaxed)).take_while(|&turn| turn < total) {
            counts += run(job_at(turn, total, options.seed)).map_err(|fault| {
                taken.store(total, Relaxed);
                (turn, fault)
            })?;
            let done = done.fetch_add(1, Relaxed) + 1;
            let is_due = done == total || done.is_multiple_of(total.div_ceil(REPORTS));
            options.progress.into_iter().filter(|_| is_due).for_each(|report| report(done, total));
        }
        Ok(counts)
    };
    let outcomes: Vec<Result<Counts, (u64, Fault)>> = thread::scope(|scope| {
        // Where the system grants fewer threads, those do all the work.
        let others = 1..total.min(options.threads.get() as u64);
        let others: Vec<_> =
            others.map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let own = work();
        let joined =
            others.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain([own]).collect()
    });
    let (mut counts, mut faults) = (Counts::default(), Vec::new());
    for outcome in outcomes {
        match outcome {
            Ok(part) => counts += part,
            Err(fault) => faults.push(fault),
        }
    }
    faults.into_iter().min_by_key(|&(turn, _)| turn).map_or(Ok(counts), |(_, fault)| Err(fault))
}

/// Any seed but 0 starts in the middle, and an odd one goes backwards.
fn job_at(turn: u64, total: u64, seed: u64) -> u64 {
    let first = if seed == 0 { 0 } else { mix(seed, 0) % total };
    (first + if seed % 2 == 1 { total - turn } else { turn }) % total
}
