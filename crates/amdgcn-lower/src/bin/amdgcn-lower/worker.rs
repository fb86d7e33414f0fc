//! The processes that compile a batch.
//!
//! LLVM's reader can crash, hang or exhaust memory on corrupt input. So the tool starts copies of itself
//! with its own arguments, hands each one file at a time, and loses only one file when a copy dies.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};

use amdgcn_driver::{Diagnostic, error};
use amdgcn_files::output::{INTERRUPTS, interrupted};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::time::{ClockId, clock_gettime};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use signal_hook::consts::SIGXCPU;

use crate::timing::PassTimes;

/// Set in a worker's environment, to the number of its threads.
const MARK: &str = "AMDGCN_LOWER_WORKER";

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub name: String,
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// Whether the output must say which input it is for.
    pub labelled: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub succeeded: bool,
    #[serde(skip)]
    pub output: Vec<u8>,
    /// Styled text for standard error.
    pub messages: String,
    pub times: PassTimes,
}

/// The parent's end of a worker.
pub struct Worker {
    child: Child,
    channel: Channel,
}

impl Worker {
    pub fn start(threads: usize) -> Result<Self, Diagnostic> {
        Self::spawn(threads)
            .map_err(|cause| error(format!("cannot start a process: {cause}"), "try a smaller -j"))
    }

    fn spawn(threads: usize) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).env(MARK, threads.to_string()).stdin(OwnedFd::from(theirs));
        Ok(Self { child: command.spawn()?, channel: Channel::new(ours) })
    }

    /// After an error the worker is gone.
    pub fn run(&mut self, job: &Job) -> Result<Outcome, Diagnostic> {
        let answer = self.channel.send(job, &job.bytes).and_then(|()| self.channel.receive());
        let answer = answer.map(|(outcome, output)| Outcome { output, ..outcome });
        answer.map_err(|_| cause_of_death(self.stop().and_then(|status| status.signal())))
    }

    fn stop(&mut self) -> Option<ExitStatus> {
        // It fails only if the worker has ended already.
        let _ = self.channel.0.get_ref().shutdown(std::net::Shutdown::Both);
        self.child.wait().ok()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The error for an input whose process ended by this signal, or else unasked.
pub fn cause_of_death(signal: Option<i32>) -> Diagnostic {
    let help = "if `opt -passes=verify` takes the file, this is a fault in amdgcn-lower; please report it";
    match signal {
        Some(signal) if INTERRUPTS.contains(&signal) => interrupted(signal),
        Some(SIGXCPU) => error("the input took too long; it is damaged or nests too deeply", help),
        Some(signal) => {
            let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
            error(
                format!("the input is damaged or needs too much memory: its process ended with {name}"),
                help,
            )
        }
        None => error("internal error: the process for this input ended early", help),
    }
}

/// The number of threads to use, if this process is a worker.
pub fn assigned_threads() -> Option<usize> {
    std::env::var(MARK).ok()?.parse().ok()
}

/// Does jobs until the parent hangs up.
pub fn serve(work: impl Fn(&Job) -> Outcome) -> io::Result<()> {
    set_limit(Resource::Core, 0);
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?.into());
    while let Ok((job, bytes)) = channel.receive() {
        let outcome = work(&Job { bytes, ..job });
        channel.send(&outcome, &outcome.output)?;
    }
    Ok(())
}

/// Runs LLVM's reader over `bytes` of input, within limits far above what sound input needs.
pub fn with_reader_limits<T>(bytes: usize, read: impl FnOnce() -> T) -> T {
    let mebibytes = bytes as u64 >> 20;
    with_limit(Resource::Data, (1024 + 256 * mebibytes) << 20, || with_seconds(3 + 2 * mebibytes, read))
}

/// Runs the passes over `bytes` of input. No pass should come near this limit; it turns a hang into an error.
pub fn with_compiler_limits<T>(bytes: usize, compile: impl FnOnce() -> T) -> T {
    with_seconds(60 + 60 * (bytes as u64 >> 20), compile)
}

fn with_seconds<T>(seconds: u64, work: impl FnOnce() -> T) -> T {
    with_limit(Resource::Cpu, clock_gettime(ClockId::ProcessCPUTime).tv_sec as u64 + 1 + seconds, work)
}

fn with_limit<T>(resource: Resource, value: u64, work: impl FnOnce() -> T) -> T {
    let old = getrlimit(resource);
    set_limit(resource, value);
    let result = work();
    // A soft limit can always go back to where it was.
    let _ = setrlimit(resource, old);
    result
}

/// Lowers a soft limit.
fn set_limit(resource: Resource, value: u64) {
    let old = getrlimit(resource);
    let current = Some(old.current.map_or(value, |current| current.min(value)));
    // Lowering cannot be refused.
    let _ = setrlimit(resource, Rlimit { current, ..old });
}

/// Carries messages, each followed by the contents of a file.
struct Channel(BufReader<UnixStream>);

impl Channel {
    fn new(stream: UnixStream) -> Self {
        Self(BufReader::new(stream))
    }

    fn send(&mut self, message: &impl Serialize, contents: &[u8]) -> io::Result<()> {
        let mut writer = BufWriter::new(self.0.get_ref());
        rmp_serde::encode::write(&mut writer, &(message, contents.len())).map_err(io::Error::other)?;
        writer.write_all(contents)?;
        writer.flush()
    }

    fn receive<T: DeserializeOwned>(&mut self) -> io::Result<(T, Vec<u8>)> {
        let (message, length) = rmp_serde::from_read(&mut self.0).map_err(io::Error::other)?;
        let mut contents = vec![0; length];
        self.0.read_exact(&mut contents)?;
        Ok((message, contents))
    }
}
