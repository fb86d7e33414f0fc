//! The measures of generated code: instructions, VGPRs and estimated cycles.

use std::collections::VecDeque;

use crate::listing::{self, Function, mnemonic};

const VECTOR_LATENCY: u64 = 300;
const SCALAR_LATENCY: u64 = 40;

#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct Metrics {
    /// Without waits and hints; a dual issue counts as two.
    pub instructions: u64,
    /// Every line, as the corpus's figures for ACO count them.
    pub lines: u64,
    pub vgprs: u64,
    /// Of one wave that runs each instruction once, in layout order.
    pub cycles: u64,
}

/// The sum over all functions of some assembly for `cpu`.
pub fn measure(assembly: &str, cpu: &str) -> Metrics {
    let mut total = Metrics::default();
    for function in listing::functions(assembly) {
        total.instructions += function.instructions.iter().map(|line| weight(line)).sum::<u64>();
        total.lines += function.instructions.len() as u64;
        total.vgprs += u64::from(function.vgprs);
        total.cycles += cycles(&function, cpu);
    }
    total
}

fn weight(instruction: &str) -> u64 {
    if ["s_wait", "s_nop", "s_clause", "s_delay_alu"].iter().any(|it| instruction.starts_with(it)) {
        0
    } else {
        1 + u64::from(instruction.contains("::"))
    }
}

#[derive(Clone, Copy)]
enum Counter {
    Load,
    Sample,
    Bvh,
    Scalar,
    Lds,
}

fn cycles(function: &Function, cpu: &str) -> u64 {
    let mut now = 0;
    let mut ready_times: [VecDeque<u64>; 5] = Default::default();
    for line in &function.instructions {
        now += weight(line);
        if let Some((counter, latency)) = counted_by(line, cpu) {
            ready_times[counter as usize].push_back(now + latency);
        }
        for (counter, left) in waits(line) {
            let pending = &mut ready_times[counter as usize];
            now = pending.drain(..pending.len().saturating_sub(left)).fold(now, u64::max);
        }
    }
    now
}

/// The counter that an instruction raises, and for how long. Stores and LDS take a place in it but no time.
fn counted_by(line: &str, cpu: &str) -> Option<(Counter, u64)> {
    let name = mnemonic(line);
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let split_counters = cpu.starts_with("gfx12");
    if starts(&["s_load", "s_buffer_load"]) {
        return Some((Counter::Scalar, SCALAR_LATENCY));
    }
    if starts(&["ds_"]) {
        return Some((if split_counters { Counter::Lds } else { Counter::Scalar }, 0));
    }
    if !starts(&["image_", "buffer_", "tbuffer_", "global_", "flat_", "scratch_"]) || name.contains("inv") {
        return None;
    }
    let returns = line.contains(" glc") || line.contains("RETURN");
    if name.contains("store") || name.contains("atomic") && !returns {
        return (!cpu.starts_with("gfx1")).then_some((Counter::Load, 0));
    }
    let counter = match () {
        () if split_counters && starts(&["image_bvh"]) => Counter::Bvh,
        () if split_counters && starts(&["image_sample", "image_gather", "image_get_lod", "image_msaa"]) => {
            Counter::Sample
        }
        () => Counter::Load,
    };
    Some((counter, VECTOR_LATENCY))
}

/// Each counter that an instruction waits on, with how many operations may stay pending.
fn waits(line: &str) -> Vec<(Counter, usize)> {
    let field = |name: &str| line.split_once(name)?.1.split_once(')')?.0.parse().ok();
    let immediate = line.split_once(" 0x").and_then(|(_, hex)| usize::from_str_radix(hex, 16).ok());
    let counts = match mnemonic(line) {
        "s_waitcnt" => vec![(Counter::Load, field("vmcnt(")), (Counter::Scalar, field("lgkmcnt("))],
        "s_wait_loadcnt" => vec![(Counter::Load, immediate)],
        "s_wait_loadcnt_dscnt" => vec![(Counter::Load, immediate.map(|both| both >> 8))],
        "s_wait_samplecnt" => vec![(Counter::Sample, immediate)],
        "s_wait_bvhcnt" => vec![(Counter::Bvh, immediate)],
        "s_wait_kmcnt" => vec![(Counter::Scalar, immediate)],
        _ => Vec::new(),
    };
    counts.into_iter().filter_map(|(counter, count)| Some((counter, count?))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_stalls_until_its_own_load_is_done() {
        let assembly = "\t.type f,@function\nf:\n\timage_load v0, v0, s[0:7]\n\timage_load v1, v1, s[0:7]\n\
                        \ts_waitcnt vmcnt(1)\n\tv_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v0\n; NumVgprs: 4\n";
        assert_eq!(
            measure(assembly, "gfx1100"),
            Metrics { instructions: 4, lines: 4, vgprs: 4, cycles: 303 }
        );
    }
}
