//! Has the files of a plan compiled, by workers if there are several, and reports on them in the order of the command line.

use std::collections::BTreeMap;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use amdgcn_driver::{Diagnostic, error};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::args::Build;
use crate::console::{self, Excerpts};
use crate::plan::{Destination, Entry, Plan};
use crate::timing::PassTimes;
use crate::worker::{Job, Outcome, Worker, cause_of_death};
use crate::{crash, files};

/// Returns whether every file succeeded. `verb` says what was done to them, as in "compiled".
pub fn run(plan: &Plan, build: &Build, verb: &str) -> Result<bool, Diagnostic> {
    let (start, total, jobs) = (Instant::now(), plan.entries.len(), build.jobs());
    let workers = jobs.min(total);
    let bar = ProgressBar::new(total as u64);
    bar.set_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} files").unwrap_or(bar.style()));

    let reporter = Mutex::new(Reporter {
        plan,
        bar,
        waiting: BTreeMap::new(),
        next: 0,
        failed: 0,
        times: PassTimes::default(),
    });
    let work = |runner: &mut Runner, index: usize| {
        let entry = &plan.entries[index];
        let outcome = job(entry, true).and_then(|job| store(entry, runner.run(&job)?));
        let outcome = outcome.unwrap_or_else(|cause| failure(entry, &cause));
        reporter.lock().unwrap_or_else(PoisonError::into_inner).take(index, outcome);
    };
    let runner = || Runner { worker: None, threads: jobs / workers };
    let pool = ThreadPoolBuilder::new().num_threads(workers).use_current_thread().build();
    let pool = pool.map_err(|cause| error(format!("cannot start a thread: {cause}"), "try a smaller -j"))?;
    pool.install(|| order(plan, workers).into_iter().par_bridge().for_each_init(runner, work));

    let Reporter { bar, failed, times, .. } = reporter.into_inner().unwrap_or_else(PoisonError::into_inner);
    bar.finish_and_clear();
    if build.time_passes {
        console::say(&times.to_string());
    }
    let (done, seconds) = (total - failed, start.elapsed().as_secs_f64());
    let files = if total == 1 { "file" } else { "files" };
    let failures = if failed > 0 { format!("; {failed} failed") } else { String::new() };
    console::say(&format!("{verb} {done} of {total} {files} in {seconds:.2} s{failures}\n"));
    Ok(failed == 0)
}

/// Does the job of a lone file in this process. Returns whether it succeeded.
pub fn run_alone(entry: &Entry, build: &Build, work: impl Fn(&Job) -> Outcome) -> io::Result<bool> {
    crash::report_with(|signal| {
        console::for_stderr(&failure(entry, &cause_of_death(Some(signal))).messages)
    })?;
    let outcome = job(entry, false).and_then(|job| {
        store(entry, catch_unwind(AssertUnwindSafe(|| work(&job))).map_err(|_| cause_of_death(None))?)
    });
    let mut outcome = outcome.unwrap_or_else(|cause| failure(entry, &cause));
    show(entry, &mut outcome);
    if build.time_passes {
        console::say(&outcome.times.to_string());
    }
    Ok(outcome.succeeded)
}

/// Prints an outcome's messages and its output. It has failed if that cannot be done.
fn show(entry: &Entry, outcome: &mut Outcome) {
    console::say(&outcome.messages);
    if let Err(cause) = files::print(&outcome.output) {
        outcome.succeeded = false;
        console::say(&failure(entry, &cause).messages);
    }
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

fn job(entry: &Entry, is_batch: bool) -> Result<Job, Diagnostic> {
    let destination = entry.destination.as_ref().map_err(Diagnostic::clone)?;
    Ok(Job {
        name: files::display_name(&entry.input),
        bytes: files::read(&entry.input)?,
        labelled: is_batch && *destination == Destination::Stdout,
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
    fn run(&mut self, job: &Job) -> Result<Outcome, Diagnostic> {
        let mut worker = self.worker.take().map_or_else(|| Worker::start(self.threads), Ok)?;
        let outcome = worker.run(job)?;
        self.worker = Some(worker);
        Ok(outcome)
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
                self.bar.suspend(|| show(&self.plan.entries[self.next], &mut outcome));
            }
            self.failed += usize::from(!outcome.succeeded);
            self.times.add(outcome.times);
            self.next += 1;
        }
    }
}
