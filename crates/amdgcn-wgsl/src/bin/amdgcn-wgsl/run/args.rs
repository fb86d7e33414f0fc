//! The command line of `amdgcn-wgsl run`.

use std::num::NonZeroUsize;

use amdgcn_lower::run::Settings;
use amdgcn_lower::run::files::{Memory, parse_sizes};
use amdgcn_wgsl::Error;

use crate::input::Input;

const RUN: &str = "Running";

const EXAMPLES: &str = "\
Values:
  in:FILE[+FILE...]        a buffer, or a texture and its mip levels, from .png or .npy
  out:FILE:SHAPE[:TYPE]    zeros, written after the run; SHAPE is COUNT, WxH or WxHxD
  inout:FROM:TO            starts as FROM, and is written to TO
  sampler:WORD,...         linear, mip-linear, repeat, mirror, compare=less ...

Examples:
  amdgcn-wgsl run gfx1100 blit.wgsl --target out:large.png:640x480 --bind 0.0=in:small.png --bind 0.1=sampler:linear
  amdgcn-wgsl run gfx900 sum.wgsl --groups 4 --bind 0.0=in:numbers.npy --bind 0.1=out:sums.npy:4:uint32";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(id = "work", required = true, multiple = true, args = ["groups", "targets", "depth"])]
pub struct Args {
    #[command(flatten)]
    pub input: Input,
    /// Dispatch so many workgroups of a compute entry point
    #[arg(long, value_name = "X[,Y[,Z]]", value_parser = parse_groups, help_heading = RUN)]
    #[arg(conflicts_with_all = ["targets", "depth", "locations"])]
    pub groups: Option<[u32; 3]>,
    /// Run a fragment entry point on each pixel of this image; repeat it for @location(1) and on
    #[arg(long = "target", value_name = "out:FILE:WxH[:TYPE]", value_parser = parse_target, help_heading = RUN)]
    pub targets: Vec<Memory>,
    /// The image that takes @builtin(frag_depth)
    #[arg(long, value_name = "out:FILE:WxH", value_parser = parse_target, help_heading = RUN)]
    pub depth: Option<Memory>,
    /// Give a binding its value; repeat it for each element of a binding array
    #[arg(long = "bind", value_name = "GROUP.BINDING=VALUE", help_heading = RUN)]
    pub bindings: Vec<String>,
    /// Give a fragment input one value for all pixels [default for location 0: from (0, 0) to (1, 1)]
    #[arg(long = "location", value_name = "N=X[,Y...]", value_parser = parse_location, help_heading = RUN)]
    pub locations: Vec<(u32, String)>,
    /// The bytes of the var<immediate>
    #[arg(long, value_name = "in:FILE", help_heading = RUN)]
    pub immediates: Option<Memory>,
    /// Chooses the order of the waves
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed, help_heading = RUN)]
    seed: u64,
    /// The most instructions that one workgroup may execute
    #[arg(long, value_name = "N", default_value_t = Settings::default().budget, help_heading = RUN)]
    budget: u64,
    /// How many cores to use [default: all]
    #[arg(short, long, value_name = "N", help_heading = RUN)]
    jobs: Option<NonZeroUsize>,
}

impl Args {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.seed, settings.budget) = (self.seed, self.budget);
        settings.threads =
            self.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(settings.threads);
        settings
    }
}

fn parse_groups(text: &str) -> Result<[u32; 3], Error> {
    let sizes = parse_sizes(text, ',')?;
    Ok(std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

fn parse_target(text: &str) -> Result<Memory, Error> {
    let target: Memory = text.parse()?;
    if target.is_output() { Ok(target) } else { Err(Error::new("expected out:FILE:WxH or inout:FROM:TO")) }
}

fn parse_location(text: &str) -> Result<(u32, String), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(location, numbers)| Some((location.parse().ok()?, numbers.into())));
    parsed.ok_or("expected N=X[,Y...]")
}
