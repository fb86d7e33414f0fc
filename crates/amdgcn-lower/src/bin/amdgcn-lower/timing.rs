//! The times of the passes: each one for `RUST_LOG`, and their totals for `--time-passes`.

use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use serde::{Deserialize, Serialize};
use tracing::Subscriber;
use tracing::span::Id;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::util::SubscriberInitExt;

static TOTALS: Mutex<PassTimes> = Mutex::new(PassTimes(Vec::new()));

/// Listens to the passes, if anybody asks for their times.
pub fn install(time_passes: bool) {
    let targets = std::env::var("RUST_LOG").ok().and_then(|filter| filter.parse::<Targets>().ok());
    let log = targets.map(|targets| {
        let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
        lines
            .with_span_events(FmtSpan::CLOSE)
            .with_timer(tracing_subscriber::fmt::time::uptime())
            .with_filter(targets)
    });
    if log.is_some() || time_passes {
        tracing_subscriber::registry().with(log).with(time_passes.then_some(Stopwatch)).init();
    }
}

/// The totals since the last call.
pub fn take() -> PassTimes {
    std::mem::take(&mut TOTALS.lock().unwrap_or_else(PoisonError::into_inner))
}

/// The total time of each pass, in the order in which they first start.
#[derive(Default, Serialize, Deserialize)]
pub struct PassTimes(Vec<Pass>);

#[derive(Serialize, Deserialize)]
struct Pass {
    /// The names of the passes that it runs in, then its own.
    path: Vec<String>,
    time: Duration,
}

impl PassTimes {
    pub fn add(&mut self, other: Self) {
        other.0.into_iter().for_each(|pass| self.count(&pass.path, pass.time));
    }

    fn count(&mut self, path: &[impl AsRef<str>], time: Duration) {
        let names = || path.iter().map(AsRef::as_ref);
        if let Some(pass) = self.0.iter_mut().find(|pass| pass.path.iter().eq(names())) {
            return pass.time += time;
        }
        let path: Vec<_> = names().map(String::from).collect();
        let last_relative = self.0.iter().rposition(|pass| pass.path.starts_with(&path[..path.len() - 1]));
        self.0.insert(last_relative.map_or(self.0.len(), |index| index + 1), Pass { path, time });
    }
}

impl fmt::Display for PassTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: Duration = self.0.iter().filter(|pass| pass.path.len() == 1).map(|pass| pass.time).sum();
        self.0.iter().try_for_each(|Pass { path, time }| {
            let (milliseconds, share) = (1e3 * time.as_secs_f64(), 100.0 * time.div_duration_f64(total));
            let (indent, name) = ("  ".repeat(path.len() - 1), &path[path.len() - 1]);
            writeln!(f, "{milliseconds:9.2} ms {share:5.1}%  {indent}{name}")
        })
    }
}

struct Stopwatch;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Stopwatch {
    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        count(id, &context, Duration::ZERO);
        span.extensions_mut().replace(thread_time());
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let start = context.span(id).and_then(|span| span.extensions().get::<Duration>().copied());
        count(id, &context, start.map_or(Duration::ZERO, |start| thread_time() - start));
    }
}

fn count<S: Subscriber + for<'a> LookupSpan<'a>>(id: &Id, context: &Context<'_, S>, time: Duration) {
    let path: Vec<_> =
        context.span_scope(id).into_iter().flat_map(|it| it.from_root()).map(|it| it.name()).collect();
    TOTALS.lock().unwrap_or_else(PoisonError::into_inner).count(&path, time);
}

/// CPU time, which other programs on the machine do not add to.
fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
