//! The command line.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::passes::{Selection, any_pass, optional_pass, passes_or_all};
use amdgcn_driver::{Controls, PassInfo};
use amdgcn_driver::{Diagnostic, Error, Feature, FloatRules, Options, Request, check_triple, find_chip};
use amdgcn_lower::run::Settings;
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint, value_parser};

const EXAMPLES: &str = "\
Examples:
  amdgcn-lower -mcpu=gfx1100 shader.ll                        assembly on standard output
  amdgcn-lower -mcpu=gfx1100 --emit=report shader.ll          what became of each image call, and why
  amdgcn-lower -mcpu=gfx1030 -filetype=obj shaders/ -o out/   an ELF object for each file of a folder
  amdgcn-lower verify -mcpu=gfx1200 shader.ll                 run the code beside the IR and compare

Long options take one dash, as in llc, or two. RUST_LOG=debug logs each pass with its time.
Exit status: 0 done, 1 bad or unsupported input or a failed verify, 2 wrong usage.";

const VALUES: &str = "\
A VALUE is one of:
  7  0.5  -2,1            a scalar or vector
  in:FILE[+FILE...]       an image, a buffer or a struct; further files are smaller mip levels
  out:FILE:SHAPE[:TYPE]   zeros at the start. SHAPE is W, WxH or WxHxD, or a buffer's element count.
                          TYPE is float32, float16, unorm8, uint32 or int32
  inout:FROM:TO           starts as FROM, and is written to TO
  local:BYTES             local memory
  sampler:WORD,...        nearest, linear, mip-nearest, mip-linear, clamp-to-edge, repeat, mirror, border, unnormalized

Example:
  amdgcn-lower run blur.ll --global 640,480 --arg in:photo.png --arg out:blurred.png:640x480";

const RUN_INPUT: &str = "A .ll, .bc or .sir file, an ELF object from any compiler, or - for standard input";
const LAUNCH: &str = "Launch";
const DEBUGGING: &str = "Debugging";

/// Compiles LLVM IR shaders to AMD GPU machine code
#[derive(Parser)]
#[command(name = "amdgcn-lower", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, args_override_self = true, disable_help_subcommand = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub compile: Compile,
}

#[derive(Subcommand)]
pub enum Command {
    /// Assemble image instructions: a line of hex for each
    Asm(Listing),
    /// Disassemble image instructions from hex, plain or as llvm-mc or llvm-objdump writes it
    Disasm(Listing),
    /// Compile, then run the code on a simulated wave and compare it with the IR
    Verify(Verify),
    /// Run a kernel on a simulated GPU, with .png and .npy files for its images and buffers
    Run(Run),
    /// List the chips
    Chips,
    /// List the target features, and what becomes of each
    Features,
    /// List the passes in running order
    Passes,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Compile {
    #[command(flatten)]
    pub build: Build,
    /// A file, a folder for several inputs, or - for standard output (the default for text)
    #[arg(short, long, value_name = "PATH", value_hint = ValueHint::AnyPath, display_order = 4)]
    pub output: Option<PathBuf>,
    /// What to write
    #[arg(long, visible_alias = "filetype", value_name = "KIND", default_value = "asm", display_order = 5)]
    pub emit: Emit,
    /// Run only this pass, on a .sir or .mir file, and write the text that it leaves; may be repeated
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = any_pass, help_heading = DEBUGGING)]
    #[arg(conflicts_with_all = ["emit", "disable_pass"])]
    pub run_pass: Vec<PassInfo>,
}

#[derive(Args)]
pub struct Verify {
    #[command(flatten)]
    pub build: Build,
    /// Check this object, from any compiler, in place of our code
    #[arg(long, value_name = "FILE.o", display_order = 4)]
    pub against: Option<PathBuf>,
    /// The seed of the first run's inputs
    #[arg(long, value_name = "N", default_value_t = 0, display_order = 5)]
    pub seed: u64,
    /// How many sets of inputs each function runs on
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..), display_order = 5)]
    pub runs: Option<u32>,
}

#[derive(Args)]
#[command(after_help = VALUES, mut_arg("inputs", |input| input.value_name("FILE").help(RUN_INPUT)))]
pub struct Run {
    #[command(flatten)]
    pub build: Build,
    /// The kernel, if there are several
    #[arg(long, value_name = "NAME", help_heading = LAUNCH)]
    pub kernel: Option<String>,
    /// The work-items on each axis
    #[arg(long, value_name = "X[,Y[,Z]]", help_heading = LAUNCH)]
    pub global: String,
    /// The work-items of a workgroup [default: what the kernel requires, or a size that divides --global]
    #[arg(long, value_name = "X[,Y[,Z]]", help_heading = LAUNCH)]
    pub local: Option<String>,
    /// One for each of the kernel's arguments, in order
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true, help_heading = LAUNCH)]
    pub arguments: Vec<String>,
    /// Chooses the order of the waves
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = LAUNCH)]
    pub seed: u64,
    /// The most instructions that one workgroup may execute
    #[arg(long, value_name = "N", default_value_t = Settings::default().budget, help_heading = LAUNCH)]
    pub budget: u64,
}

#[derive(Args)]
pub struct Listing {
    /// The text to translate; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    pub input: PathBuf,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Machine {
    /// A chip's number (gfx1100), name (fiji) or generic target [default: each function's "target-cpu"]
    #[arg(long, value_name = "NAME", display_order = 0)]
    pub mcpu: Option<String>,
    /// Target features, such as +wavefrontsize64; `help` lists them
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true, display_order = 1)]
    mattr: Vec<String>,
    /// Any amdgcn triple [default: the module's, or amdgcn--]
    #[arg(long, alias = "triple", value_name = "TRIPLE", display_order = 2)]
    mtriple: Option<String>,
    /// The version of an HSA code object, for a module whose flags name none
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(5..=6), hide = true)]
    amdhsa_code_object_version: Option<u32>,
}

#[derive(Args)]
pub struct Build {
    /// A .ll, .bc or .sir file, a folder of them, or - for standard input
    #[arg(value_name = "INPUT", default_value = "-", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    #[command(flatten)]
    pub machine: Machine,
    /// 0 lowers each call as written; 1, 2 and 3 optimise alike
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = value_parser!(u8).range(0..=3))]
    #[arg(display_order = 3)]
    level: u8,
    /// With `fast`, a product and the sum that it enters may be rounded once
    #[arg(long, value_name = "WHEN", default_value = "on")]
    fp_contract: Contraction,
    /// Allow what Vulkan and WGSL do: contraction, either zero, and the hardware's square root and division
    #[arg(long)]
    relaxed_math: bool,
    /// Allow 16-bit texel data where a conversion follows or precedes it; it may round differently
    #[arg(long)]
    demote_d16: bool,
    /// How many cores to use [default: all]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Verify the IR after each pass, and follow every value through the register allocation
    #[arg(long, aliases = ["verify-machineinstrs", "verify-each"])]
    check_allocation: bool,
    /// Spill rather than use more vector registers
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    max_vgprs: Option<u16>,
    /// Spill rather than use more scalar registers
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    max_sgprs: Option<u16>,
    /// Print the total time of each pass on standard error
    #[arg(long)]
    pub time_passes: bool,
    /// Print the IR after a pass, or after `all`, on standard error; may be repeated
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = passes_or_all, help_heading = DEBUGGING)]
    print_after: Vec<Selection>,
    /// Skip an optional pass; may be repeated
    #[arg(long, value_name = "PASS", value_delimiter = ',', value_parser = optional_pass, help_heading = DEBUGGING)]
    disable_pass: Vec<PassInfo>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Contraction {
    /// Where the IR allows it
    On,
    /// Everywhere
    Fast,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// Assembly in llvm-mc's syntax
    Asm,
    /// An ELF object, by default beside its input
    Obj,
    /// The LLVM IR with its image calls rewritten
    Llvm,
    /// The shader IR as read, in no stable format
    Ir,
    /// The machine IR before register allocation, in no stable format
    Mir,
    /// What became of each image call, and why
    Report,
    /// The report as JSON
    Json,
    /// A picture of each call's operands and of the register pressure
    Svg,
    /// Nothing but errors and warnings
    Null,
}

impl Emit {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Asm | Self::Null => "s",
            Self::Obj => "o",
            Self::Llvm => "ll",
            Self::Ir => "sir",
            Self::Mir => "mir",
            Self::Report => "txt",
            Self::Json => "json",
            Self::Svg => "svg",
        }
    }
}

impl Machine {
    /// What is asked for, and a warning for each unknown feature.
    pub fn request(&self) -> Result<(Request, Vec<Diagnostic>), Error> {
        let chip = self.mcpu.as_deref().map(find_chip).transpose()?;
        let triple = self.mtriple.as_deref().map(check_triple).transpose()?.map(str::to_owned);
        let code_object_version = self.amdhsa_code_object_version;
        let mut request = Request { chip, triple, features: Vec::new(), code_object_version };
        let mut warnings = Vec::new();
        for feature in self.mattr.iter().flat_map(|list| Feature::list(list)) {
            match feature {
                Ok(feature) => request.features.push(feature),
                Err(unknown) => warnings.push(Feature::ignored(unknown)),
            }
        }
        if chip.is_some() {
            request.target(&Default::default())?;
        }
        Ok((request, warnings))
    }
}

impl Build {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.optimize = self.level > 0;
        options.float_rules = match self.fp_contract {
            _ if self.relaxed_math => FloatRules::Relaxed,
            Contraction::Fast => FloatRules::Contract,
            Contraction::On => FloatRules::Exact,
        };
        options.demote_d16 = self.demote_d16;
        options.check_allocation = self.check_allocation;
        options.max_vgprs = self.max_vgprs;
        options.max_sgprs = self.max_sgprs;
        options
    }

    pub fn controls(&self) -> Controls {
        Controls {
            disabled: self.disable_pass.clone(),
            print_after: self.print_after.iter().flat_map(|selection| selection.0.clone()).collect(),
            print: Some(|text| drop(std::io::stderr().write_all(text.as_bytes()))),
        }
    }

    /// One where the IR is printed, which keeps it in order.
    pub fn jobs(&self) -> usize {
        if !self.print_after.is_empty() {
            return 1;
        }
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }
}
