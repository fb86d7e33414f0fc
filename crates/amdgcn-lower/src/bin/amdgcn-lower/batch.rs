//! Hands the files of a plan to workers, and reports on them in the order of the command line.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;
use std::vec;

use amdgcn_driver::{Diagnostic, error};
use indicatif::{ProgressBar, ProgressStyle};

use crate::args::Build;
use crate::console::{self, Excerpts};
use crate::files;
use crate::plan::{Destination, Entry, Plan};
use crate::timing::PassTimes;
use crate::worker::{GROUP_BYTES, Job, Outcome, Worker};

/// Returns whether every file succeeded. `verb` says what was done to them, as in "compiled".
pub fn run(plan: &Plan, build: &Build, verb: &str) -> bool {
    let (start, total) = (Instant::now(), plan.entries.len());
    let workers = build.jobs().min(total);
    let bar = if plan.is_batch { ProgressBar::new(total as u64) } else { ProgressBar::hidden() };
    bar.set_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} files").unwrap_or(bar.style()));

    let queue = Mutex::new(order(plan, workers).into_iter());
    let reporter = Mutex::new(Reporter {
        plan,
        bar,
        waiting: BTreeMap::new(),
        next: 0,
        failed: 0,
        times: PassTimes::default(),
    });
    let work = || {
        let mut runner = Runner { worker: None, threads: build.jobs() / workers };
        let report = |index: usize, outcome: Result<Outcome, Diagnostic>| {
            let outcome = outcome.unwrap_or_else(|cause| failure(&plan.entries[index], &cause));
            reporter.lock().unwrap_or_else(PoisonError::into_inner).take(index, outcome);
        };
        while let Some(Group { indices, jobs }) = next_group(plan, &queue, workers, report) {
            for (index, outcome) in indices.into_iter().zip(runner.run(&jobs)) {
                report(index, outcome.and_then(|outcome| store(&plan.entries[index], outcome)));
            }
        }
    };
    std::thread::scope(|scope| {
        // With fewer threads than asked for, the work is still done.
        (1..workers).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });

    let Reporter { bar, failed, times, .. } = reporter.into_inner().unwrap_or_else(PoisonError::into_inner);
    bar.finish_and_clear();
    if build.time_passes {
        console::say(&times.to_string());
    }
    if plan.is_batch {
        let (done, seconds) = (total - failed, start.elapsed().as_secs_f64());
        let files = if total == 1 { "file" } else { "files" };
        let failures = if failed > 0 { format!("; {failed} failed") } else { String::new() };
        console::say(&format!("{verb} {done} of {total} {files} in {seconds:.2} s{failures}\n"));
    }
    failed == 0
}

/// The largest files go first, so that no worker is left alone with one at the end.
fn order(plan: &Plan, workers: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..plan.entries.len()).collect();
    if workers > 1 && plan.entries.iter().all(|entry| entry.destination != Ok(Destination::Stdout)) {
        let size = |index: &usize| plan.entries[*index].input.metadata().map_or(0, |file| file.len());
        order.sort_by_cached_key(|index| std::cmp::Reverse(size(index)));
    }
    order
}

fn failure(entry: &Entry, cause: &Diagnostic) -> Outcome {
    let messages = Excerpts::new(&files::display_name(&entry.input), "").render(cause);
    Outcome { messages, ..Outcome::default() }
}

/// The jobs that a worker gets at once, and their positions in the plan.
#[derive(Default)]
struct Group {
    indices: Vec<usize>,
    jobs: Vec<Job>,
}

/// Reads files off the queue, and leaves enough of them for the other workers. Those that cannot become jobs
/// go to `report`.
fn next_group(
    plan: &Plan,
    queue: &Mutex<vec::IntoIter<usize>>,
    workers: usize,
    report: impl Fn(usize, Result<Outcome, Diagnostic>),
) -> Option<Group> {
    // Groups shrink towards the end, so that the workers finish together.
    let fair_share = |waiting: usize| waiting / (2 * workers);
    let next = |taken: usize| queue.lock().ok().filter(|queue| taken <= fair_share(queue.len()))?.next();
    let (mut group, mut bytes) = (Group::default(), 0);
    while bytes < GROUP_BYTES
        && let Some(index) = next(group.jobs.len())
    {
        match job(&plan.entries[index], plan.is_batch) {
            Ok(job) => {
                bytes += job.bytes.len();
                group.indices.push(index);
                group.jobs.push(job);
            }
            Err(cause) => report(index, Err(cause)),
        }
    }
    (!group.jobs.is_empty()).then_some(group)
}

fn job(entry: &Entry, is_batch: bool) -> Result<Job, Diagnostic> {
    let destination = entry.destination.as_ref().map_err(Diagnostic::clone)?;
    Ok(Job {
        name: files::display_name(&entry.input),
        bytes: files::read(&entry.input)?,
        labelled: is_batch && *destination == Destination::Stdout,
        is_only: !is_batch,
    })
}

/// Writes the entry's file. Only what goes to standard output is left in the outcome.
fn store(entry: &Entry, mut outcome: Outcome) -> Result<Outcome, Diagnostic> {
    if let (true, Ok(destination @ (Destination::File(path) | Destination::InFolder(path)))) =
        (outcome.succeeded, &entry.destination)
    {
        if matches!(destination, Destination::InFolder(_)) {
            // Writing the file reports a failure.
            let _ = std::fs::create_dir_all(path.with_file_name(""));
        }
        files::write(path, &std::mem::take(&mut outcome.output))?;
    }
    Ok(outcome)
}

/// Keeps one worker busy, and replaces it when it dies.
struct Runner {
    worker: Option<Worker>,
    threads: usize,
}

impl Runner {
    /// A result for each job. If the worker dies of one, the jobs are done again one by one.
    fn run(&mut self, jobs: &[Job]) -> Vec<Result<Outcome, Diagnostic>> {
        match self.run_together(jobs) {
            Ok(outcomes) => outcomes.into_iter().map(Ok).collect(),
            Err(cause) if jobs.len() == 1 => vec![Err(cause)],
            Err(_) => jobs.chunks(1).flat_map(|job| self.run(job)).collect(),
        }
    }

    fn run_together(&mut self, jobs: &[Job]) -> Result<Vec<Outcome>, Diagnostic> {
        let unstarted = |cause| error(format!("cannot start a process: {cause}"), "try a smaller -j");
        let mut worker =
            self.worker.take().map_or_else(|| Worker::start(self.threads).map_err(unstarted), Ok)?;
        let outcomes = worker.run(jobs)?;
        self.worker = Some(worker);
        Ok(outcomes)
    }
}

struct Reporter<'a> {
    plan: &'a Plan,
    bar: ProgressBar,
    /// Outcomes that are ahead of their turn.
    waiting: BTreeMap<usize, Outcome>,
    next: usize,
    failed: usize,
    times: PassTimes,
}

impl Reporter<'_> {
    fn take(&mut self, index: usize, outcome: Outcome) {
        self.bar.inc(1);
        self.waiting.insert(index, outcome);
        while let Some(mut outcome) = self.waiting.remove(&self.next) {
            if !outcome.messages.is_empty() || !outcome.output.is_empty() {
                self.bar.suspend(|| {
                    console::say(&outcome.messages);
                    if let Err(cause) = files::print(&outcome.output) {
                        outcome.succeeded = false;
                        console::say(&failure(&self.plan.entries[self.next], &cause).messages);
                    }
                });
            }
            self.failed += usize::from(!outcome.succeeded);
            self.times.add(outcome.times);
            self.next += 1;
        }
    }
}
