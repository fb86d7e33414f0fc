//! The figures of each entry point, as a table or as JSON. docs/wgsl.md describes the JSON.

use amdgcn_wgsl::{Layout, Stage};
use serde::Serialize;

use crate::input::{Compiled, Program};

#[derive(Serialize)]
struct File<'a> {
    version: u32,
    file: String,
    chip: &'static str,
    entry_points: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    layout: &'a Layout,
    /// The function as the library's JSON has it.
    report: serde_json::Value,
}

#[derive(Serialize)]
struct Summary<'a> {
    name: &'a str,
    stage: Stage,
    wave_size: u32,
    code_bytes: usize,
    sgprs: u16,
    vgprs: u16,
    waves_per_simd: u16,
    scratch_bytes: u32,
    lds_bytes: u32,
}

pub fn table(entries: &[Compiled]) -> String {
    let summaries: Vec<_> = entries.iter().map(Summary::of).collect();
    let heading = "entry point";
    let width = summaries.iter().map(|it| it.name.chars().count()).fold(heading.len(), usize::max);
    let row = |Summary {
                   name,
                   stage,
                   wave_size,
                   code_bytes,
                   sgprs,
                   vgprs,
                   waves_per_simd,
                   scratch_bytes,
                   lds_bytes,
               }| {
        format!(
            "{name:width$}  {stage:8}  {wave_size:4}  {code_bytes:7}  {sgprs:5}  {vgprs:5}  {waves_per_simd:10}  \
             {scratch_bytes:7}  {lds_bytes:5}\n"
        )
    };
    let heading =
        format!("{heading:width$}  stage     wave     code  SGPRs  VGPRs  waves/SIMD  scratch    LDS\n");
    heading + &summaries.into_iter().map(row).collect::<String>()
}

pub fn json(program: &Program, entries: &[Compiled]) -> serde_json::Result<String> {
    let entry = |compiled| {
        let summary = Summary::of(compiled);
        let mut report: serde_json::Value = serde_json::from_str(&compiled.binary.report().json())?;
        Ok(Entry { summary, layout: &compiled.layout, report: report["functions"][0].take() })
    };
    let entry_points = entries.iter().map(entry).collect::<serde_json::Result<_>>()?;
    let file = File { version: 1, file: program.input.name(), chip: program.target.chip(), entry_points };
    Ok(serde_json::to_string_pretty(&file)? + "\n")
}

impl<'a> Summary<'a> {
    fn of(compiled: &'a Compiled) -> Self {
        let function = &compiled.binary.functions()[0];
        Self {
            name: &function.name,
            stage: compiled.layout.stage,
            wave_size: function.launch.wave_size,
            code_bytes: function.code.len(),
            sgprs: function.sgprs,
            vgprs: function.vgprs,
            waves_per_simd: function.launch.waves_per_simd,
            scratch_bytes: function.scratch_bytes,
            lds_bytes: function.lds_bytes,
        }
    }
}
