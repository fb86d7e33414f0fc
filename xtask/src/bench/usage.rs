//! What a process costs: CPU time, elapsed time and peak memory.

use std::fmt;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

/// Times are in seconds, and include the process's children.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: f64,
    pub wall: f64,
    pub megabytes: f64,
}

impl Usage {
    pub fn of(command: &mut Command) -> Result<Self> {
        let start = Instant::now();
        let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        let wall = start.elapsed().as_secs_f64();
        ensure!(ended.status.success(), "{command:?}: {}", ended.status);
        let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        Ok(Self { cpu, wall, megabytes: ended.rusage.maxrss as f64 / 1e6 })
    }

    /// The least of several runs, which is the one that other processes disturbed least.
    pub fn least_of(rounds: u32, command: &mut Command) -> Result<Self> {
        (1..rounds).try_fold(Self::of(command)?, |least, _| {
            let next = Self::of(command)?;
            Ok(Self {
                cpu: least.cpu.min(next.cpu),
                wall: least.wall.min(next.wall),
                megabytes: least.megabytes.min(next.megabytes),
            })
        })
    }

    /// The cost of this process followed by another.
    pub fn then(self, next: Self) -> Self {
        Self {
            cpu: self.cpu + next.cpu,
            wall: self.wall + next.wall,
            megabytes: self.megabytes.max(next.megabytes),
        }
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:7.3} s CPU, {:7.3} s elapsed, {:5.0} MB at peak", self.cpu, self.wall, self.megabytes)
    }
}
