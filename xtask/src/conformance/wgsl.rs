//! `amdgcn-wgsl` on `corpus/wgsl` and `conformance/reports/wgsl`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fancy_regex::Regex;

use super::reports::instruction_lines;
use super::suite::{Suite, Tally};
use crate::oracle::{self, Machine};
use crate::tool::{files_in, text_of};

const CHIPS: [&str; 5] = ["gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"];

/// The reports say in prose what is right. These patterns say it of the instructions, or of the error.
const REPORTS: &[(&str, &str)] = &[
    ("cube-array-layer", r"(?s)v_max_f32\S* v\d+, 0, .*image_sample .* da"),
    ("cube-gradients", r"(?s)v_cubema_f32.*image_sample_d .*CUBE"),
    ("cube-layer-count", r"s_mul_i32 .*, 0xaaab\ns_lshr_b32 .*, 18"),
    ("gather-integers", r"(?s)v_rcp\w*_f32.*-0\.5.*image_gather4"),
    ("huge-local-array", r"(?s)^error: .*400000000 bytes.*\.wgsl:5:"),
    ("large-local-array", r"(?s)^(?!.*\bv\d\d+\b).*SCRATCH_RSRC_DWORD0"),
    ("multisample", r"(?s)image_load .*dim:SQ_RSRC_IMG_2D .*image_load .*dim:SQ_RSRC_IMG_2D_MSAA"),
    (
        "one-dimension",
        r"(?s)v_mov_b32\S* v\d+, 0\.5\n.*image_sample .*v_mov_b32\S* v\d+, 0\n.*image_load_mip",
    ),
    ("sample-count", r"s_lshl_b32 s\d+, 1, "),
];

pub fn corpus(suite: &Suite) -> Result<Tally> {
    let files = files_in(&suite.shared.join("corpus/wgsl"), "wgsl")?;
    let cases =
        files.iter().flat_map(|path| CHIPS.map(|chip| (format!("{} {chip}", stem(path)), (path, chip))));
    let without_default = Regex::new(r"(?m)^override (\w+): \w+;")?;
    Ok(suite.each(cases, |(path, chip)| {
        let mut command = suite.tool.wgsl_command()?;
        command.arg(chip).arg(path).arg("--verify");
        for found in without_default.captures_iter(&std::fs::read_to_string(path)?) {
            command.arg(format!("--override={}=1", &found?[1]));
        }
        oracle::assemble(&text_of(&mut command)?, &Machine::new(chip)).map(drop)
    }))
}

pub fn reports(suite: &Suite) -> Result<Tally> {
    let files = files_in(&suite.shared.join("conformance/reports/wgsl"), "wgsl")?;
    Ok(suite.each(files.into_iter().map(|path| (stem(&path), path)), |path: PathBuf| {
        let source = std::fs::read_to_string(&path)?;
        let chip = source.lines().find_map(|line| line.strip_prefix("// CPU: ")).context("no CPU line")?;
        let (_, pattern) =
            REPORTS.iter().find(|(name, _)| *name == stem(&path)).context("no pattern is listed")?;
        let output = suite.tool.wgsl_command()?.arg(chip).arg(&path).arg("--verify").output()?;
        let text = match output.status.success() {
            true => instruction_lines(&String::from_utf8(output.stdout)?),
            false => String::from_utf8(output.stderr)?,
        };
        ensure!(Regex::new(pattern)?.is_match(&text)?, "nothing matches `{pattern}`\n{text}");
        Ok(())
    }))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().display().to_string()
}
