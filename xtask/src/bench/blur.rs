//! A 3x3 blur on the simulated device and on PoCL.

use std::path::Path;
use std::process::Command;

use amdgcn_files::{Array, Element, FileKind, Layout};
use anyhow::{Result, ensure};

use super::usage::Usage;
use crate::tool::{Tool, output_of, workspace};

const WIDTH: u32 = 1920;
const HEIGHT: u32 = 1080;

pub struct Blur<'a> {
    pub tool: &'a Tool,
    /// The folder with `cl2ll/` and `reference/`.
    pub tools: &'a Path,
    pub python: &'a Path,
    pub scratch: &'a Path,
    pub rounds: usize,
}

impl Blur<'_> {
    pub fn run(&self) -> Result<()> {
        let (source, module) = (workspace().join("docs/examples/blur.cl"), self.scratch.join("blur.ll"));
        output_of(self.script("cl2ll/cl2ll.py").arg("-mcpu=gfx1100").arg(&source).arg("-o").arg(&module))?;
        let ours = |height, extension| -> Result<Command> {
            let mut command = self.tool.command()?;
            command.arg("run").arg(&module).args(self.arguments(height, "ours", extension)?);
            Ok(command)
        };
        let mut pocl = self.script("reference/reference.py");
        pocl.arg("cl").arg(&source).args(self.arguments(HEIGHT, "pocl", "npy")?);
        // This fills PoCL's cache of compiled kernels.
        output_of(&mut pocl)?;
        let commands = [pocl, ours(HEIGHT, "npy")?, ours(HEIGHT, "png")?, ours(10 * HEIGHT, "npy")?];
        let [pocl, npy, png, large] = Usage::in_turns(commands, self.rounds)?;
        println!("  PoCL, with Python's start  {pocl}\n  amdgcn-lower run, .npy     {npy}");
        println!("  amdgcn-lower run, .png     {png}\n  ten times the pixels       {large}");
        println!(
            "  which take {:.1} times the time and {:.1} times the memory",
            large.cpu / npy.cpu,
            large.megabytes / npy.megabytes
        );
        let [ours, pocl] = ["ours", "pocl"].map(|side| self.scratch.join(format!("{side}-{HEIGHT}.npy")));
        ensure!(FileKind::Npy.read(&ours)? == FileKind::Npy.read(&pocl)?, "the picture is not PoCL's");
        println!("  the picture is PoCL's in every byte");
        Ok(())
    }

    fn script(&self, path: &str) -> Command {
        let mut python = Command::new(self.python);
        python.arg(self.tools.join(path));
        python
    }

    /// Writes a picture of noise, and gives the arguments that blur it.
    fn arguments(&self, height: u32, side: &str, extension: &str) -> Result<Vec<String>> {
        let [input, output] =
            ["noise", side].map(|name| self.scratch.join(format!("{name}-{height}.{extension}")));
        let layout = Layout::new(Element::U8, vec![height.into(), WIDTH.into(), 4]);
        let mut bytes = vec![0; layout.bytes()?];
        fastrand::Rng::with_seed(0).fill(&mut bytes);
        std::fs::write(&input, FileKind::of(&input)?.encode(Array { layout, bytes })?)?;
        Ok(vec![
            format!("--global={WIDTH},{height}"),
            "--local=16,8".into(),
            format!("--arg=in:{}", input.display()),
            "--arg=sampler:unnormalized".into(),
            "--arg=1".into(),
            format!("--arg=out:{}:{WIDTH}x{height}:unorm8", output.display()),
        ])
    }
}
