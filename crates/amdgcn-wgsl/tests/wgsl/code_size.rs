//! The instructions and VGPRs of each shader of `shaders/` are listed in `code_size.tsv`, so that no change to them
//! goes unnoticed. After one on purpose, `BLESS=1 cargo test -p amdgcn-wgsl --test wgsl code_size` writes the list anew.

use std::fmt::Write;
use std::path::Path;

use amdgcn_lower::Target;
use amdgcn_wgsl::Pipeline;

use crate::harness::{compile, shader_files};

/// Without waits and hints. A dual issue counts as two.
fn instructions(assembly: &str) -> usize {
    let is_left_out = |line: &str| {
        [".", ";", "s_wait", "s_nop", "s_clause", "s_delay_alu"].iter().any(|start| line.starts_with(start))
    };
    let lines = assembly.lines().filter_map(|line| line.strip_prefix('\t')).filter(|line| !is_left_out(line));
    lines.map(|line| line.split("::").count()).sum()
}

#[test]
fn instructions_and_vgprs_are_as_listed() {
    let mut now = "shader\tchip\tinstructions\tvgprs\n".to_owned();
    for file in shader_files() {
        for chip in ["gfx900", "gfx1030", "gfx1100", "gfx1200"] {
            let source = std::fs::read_to_string(&file).unwrap();
            let (_, binary) = compile(&source, &Target::new(chip).unwrap(), &Pipeline::default()).unwrap();
            let (count, vgprs) = (instructions(&binary.assembly()), binary.functions()[0].vgprs);
            writeln!(now, "{}\t{chip}\t{count}\t{vgprs}", file.file_stem().unwrap().display()).unwrap();
        }
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/wgsl/code_size.tsv");
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, &now).unwrap();
    }
    let listed = std::fs::read_to_string(&path).unwrap();
    let changes = listed.lines().zip(now.lines()).filter(|(listed, now)| listed != now);
    let changes: String = changes.map(|(listed, now)| format!("- {listed}\n+ {now}\n")).collect();
    assert!(listed == now, "{} is out of date:\n{changes}", path.display());
}
