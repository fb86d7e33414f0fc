//! The measures of one function's assembly, by the model of `tools/cost.py`.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::oracle;
use crate::tool::output_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Measure {
    /// Without waits and hints; a dual issue counts as two
    Instructions,
    /// The cycles of one wave alone
    Latency,
    /// The cycles between waves
    InverseThroughput,
    Vgprs,
    /// The waves on a SIMD
    Occupancy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost([f64; 5]);

impl std::ops::Index<Measure> for Cost {
    type Output = f64;

    fn index(&self, measure: Measure) -> &f64 {
        &self.0[measure as usize]
    }
}

impl Cost {
    pub fn of(shared: &Path, assembly: &Path, cpu: &str, lanes: u32) -> Result<Self> {
        let script = shared.join("tools/cost.py");
        let key = (std::fs::read(&script)?, std::fs::read(assembly)?, cpu, lanes);
        let mut command = Command::new("python3");
        command.arg(&script).args([cpu, &lanes.to_string()]).arg(assembly);
        let line = std::fs::read_to_string(oracle::memoize(key, "cost", || output_of(&mut command))?)?;
        Self::parse(&line).with_context(|| format!("cost.py printed {line}"))
    }

    fn parse(line: &str) -> Option<Self> {
        let (classes, fields) = line.rsplit_once("classes={")?.1.split_once('}')?;
        let counted = classes.split(", ").filter(|it| !it.starts_with("'wait'") && !it.starts_with("'hint'"));
        let instructions = counted.map(|it| it.split_once(": ")?.1.parse::<f64>().ok()).sum::<Option<_>>()?;
        let field =
            |name: &str| fields.split_once(&format!(" {name}="))?.1.split([',', ')']).next()?.parse().ok();
        Some(Self([
            instructions,
            field("latency")?,
            field("inverse_throughput")?,
            field("vgprs")?,
            field("occupancy")?,
        ]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waits_and_hints_are_no_instructions() {
        let line = "f.s Cost(classes={'valu': 5, 'wait': 2, 'hint': 1, 'vmem': 2}, instructions=9, code_bytes=None, \
                    vgprs=4, occupancy=16, latency=350.5, busy={'valu': 10.0}, inverse_throughput=32.0)\n";
        assert_eq!(Cost::parse(line), Some(Cost([7.0, 350.5, 32.0, 4.0, 16.0])));
    }
}
