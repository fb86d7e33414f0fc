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

    /// The medians of commands that take turns.
    pub fn in_turns<const N: usize>(mut commands: [Command; N], rounds: usize) -> Result<[Self; N]> {
        let mut runs = [const { Vec::new() }; N];
        for _ in 0..rounds {
            for (command, runs) in commands.iter_mut().zip(&mut runs) {
                runs.push(Self::of(command)?);
            }
        }
        Ok(runs.map(|runs| Self::median(&runs)))
    }

    /// Each figure's median. There must be a run.
    pub fn median(runs: &[Self]) -> Self {
        let median = |figure: fn(&Self) -> f64| {
            let mut figures: Vec<f64> = runs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        Self {
            cpu: median(|run| run.cpu),
            wall: median(|run| run.wall),
            megabytes: median(|run| run.megabytes),
        }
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

/// What a compiler uses for some files, with a process for each.
#[derive(Default)]
pub struct Cost {
    pub total: Usage,
    /// The CPU time that it needs for as many trivial shaders.
    fixed: f64,
}

impl Cost {
    pub fn add(&mut self, mut file: Command, mut trivial: Command) -> Result<()> {
        self.total = self.total.then(Usage::of(&mut file)?);
        self.fixed += Usage::of(&mut trivial)?.cpu;
        Ok(())
    }

    /// The CPU time that depends on the input.
    pub fn net(&self) -> f64 {
        self.total.cpu - self.fixed
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}; {:.3} s of CPU is fixed cost", self.total, self.fixed)
    }
}
