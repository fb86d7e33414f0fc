//! The measures of generated code: instructions and VGPRs.

use crate::listing;

#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub struct Metrics {
    /// Without waits and hints; a dual issue counts as two.
    pub instructions: u64,
    /// Every line, as the corpus's figures for ACO count them.
    pub lines: u64,
    pub vgprs: u64,
}

/// The sum over all functions of some assembly.
pub fn measure(assembly: &str) -> Metrics {
    let mut total = Metrics::default();
    for function in listing::functions(assembly) {
        total.instructions += function.instructions.iter().map(|line| weight(line)).sum::<u64>();
        total.lines += function.instructions.len() as u64;
        total.vgprs += u64::from(function.vgprs);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_counts_for_nothing_and_a_dual_issue_for_two() {
        let assembly = "\t.type f,@function\nf:\n\timage_load v0, v0, s[0:7]\n\timage_load v1, v1, s[0:7]\n\
                        \ts_waitcnt vmcnt(1)\n\tv_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v0\n; NumVgprs: 4\n";
        assert_eq!(measure(assembly), Metrics { instructions: 4, lines: 4, vgprs: 4 });
    }
}
