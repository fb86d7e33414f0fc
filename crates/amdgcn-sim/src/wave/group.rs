//! The waves of a workgroup: they take turns in an order that follows from a seed, and meet at barriers.

use super::outside::Outside;
use super::program::Program;
use super::state::{End, Pause, Wave};
use super::stop::{Cause, Stop};
use crate::math::{lanes, mix};

/// The most instructions of one turn. A long one lets a wave get far ahead where a barrier is missing, but it has to
/// end, since the wave may be spinning until another has written something.
const TURN: u64 = 4096;

pub struct Workgroup<'a> {
    pub program: &'a Program,
    pub waves: &'a mut [Wave],
    pub seed: u64,
    /// The most instructions of all waves together.
    pub budget: u64,
}

/// Why a workgroup ended early, and the index of the wave that is to blame.
pub struct Fault {
    pub wave: usize,
    pub stop: Stop,
}

impl Workgroup<'_> {
    /// Runs all waves to their ends.
    pub fn run(mut self, outside: &mut Outside) -> Result<Vec<End>, Fault> {
        let (mut pauses, mut left) = (vec![Pause::Turn; self.waves.len()], self.budget);
        let mut ready: Vec<usize> = (0..self.waves.len()).collect();
        while !ready.is_empty() {
            self.seed = mix(self.seed, 0);
            let index = ready.swap_remove((self.seed % ready.len() as u64) as usize);
            let wave = &mut self.waves[index];
            if left == 0 {
                let stop = self
                    .program
                    .stop(wave.next.unwrap_or(self.program.entry), Cause::StepBudget(self.budget));
                return Err(Fault { wave: index, stop });
            }
            outside.enter_wave(index);
            let before = wave.steps;
            let pause = wave.resume(self.program, outside, TURN.min(left));
            pauses[index] = pause.map_err(|stop| Fault { wave: index, stop })?;
            left -= wave.steps - before;
            if pauses[index] == Pause::Turn {
                ready.push(index);
            } else if ready.is_empty() && pauses.contains(&Pause::Barrier) {
                self.check_barrier(&pauses)?;
                ready.extend((0..pauses.len()).filter(|&index| pauses[index] == Pause::Barrier));
                self.waves.iter_mut().for_each(|wave| wave.has_arrived = false);
            }
        }
        Ok(pauses
            .into_iter()
            .filter_map(|pause| if let Pause::End(end) = pause { Some(end) } else { None })
            .collect())
    }

    /// If any thread is at a barrier, all must be at that one. A wave may run into one with no lane active.
    fn check_barrier(&self, pauses: &[Pause]) -> Result<(), Fault> {
        let waves = || self.waves.iter().zip(pauses);
        let waiting = waves().find(|&(wave, &pause)| pause == Pause::Barrier && wave.exec() != 0);
        let Some(barrier) = waiting.map(|(wave, _)| wave.previous) else { return Ok(()) };
        for (index, (wave, &pause)) in waves().enumerate() {
            let all = wave.launch.exec;
            let (missing, instead) = match pause {
                Pause::End(_) => (all, "has ended"),
                _ if wave.previous != barrier => (all, "waits at another"),
                _ if !wave.has_arrived => (all, "has not signalled it"),
                _ => (all & !wave.exec(), "takes another path"),
            };
            if let Some(lane) = lanes(missing).next() {
                let stop = self.program.stop(barrier, Cause::MissedBarrier { lane, instead });
                return Err(Fault { wave: index, stop });
            }
        }
        Ok(())
    }
}
