//! Runs programs on this machine with `lli`, many in one process.

use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::program::Program;

/// Runs one function for each lane, between standard input and standard output.
const RUNNER: &str = "
@stdin = external global ptr
@stdout = external global ptr
declare i64 @fread(ptr, i64, i64, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @fflush(ptr)

define internal void @run(ptr %function, i32 %lanes, i64 %inputs, i64 %outputs) {
start:
  %in = alloca [1024 x i32]
  %out = alloca [1024 x i32]
  %from = load ptr, ptr @stdin
  %to = load ptr, ptr @stdout
  br label %lane
lane:
  %done = phi i32 [0, %start], [%next, %lane]
  call i64 @fread(ptr %in, i64 4, i64 %inputs, ptr %from)
  call void %function(ptr %in, ptr %out)
  call i64 @fwrite(ptr %out, i64 4, i64 %outputs, ptr %to)
  %next = add i32 %done, 1
  %more = icmp ult i32 %next, %lanes
  br i1 %more, label %lane, label %end
end:
  ret void
}
";

/// The output dwords of each program, lane after lane; `None` for one on which `lli` itself crashes.
pub fn run(programs: &[&Program]) -> Result<Vec<Option<Vec<u32>>>> {
    Ok(match run_together(programs)? {
        Some(results) => results.into_iter().map(Some).collect(),
        None if programs.len() == 1 => vec![None],
        None => {
            let (first, second) = programs.split_at(programs.len() / 2);
            [run(first)?, run(second)?].concat()
        }
    })
}

fn run_together(programs: &[&Program]) -> Result<Option<Vec<Vec<u32>>>> {
    let (mut module, mut main, mut inputs) = (RUNNER.to_owned(), String::new(), Vec::new());
    for (index, program) in programs.iter().enumerate() {
        module += &program.host_function(&format!("f{index}"));
        let (lanes, reads, writes) = (program.lanes, program.input_dwords(), program.output_dwords());
        main += &format!("  call void @run(ptr @f{index}, i32 {lanes}, i64 {reads}, i64 {writes})\n");
        let dwords =
            (0..lanes).flat_map(|lane| program.inputs.iter().flat_map(move |input| &input.values[lane]));
        inputs.extend(dwords.flat_map(|dword| dword.to_le_bytes()));
    }
    module += &format!("define i32 @main() {{\n{main}  call i32 @fflush(ptr null)\n  ret i32 0\n}}\n");

    let (file, mut stdin) = (tempfile::NamedTempFile::new()?, tempfile::tempfile()?);
    std::fs::write(&file, module)?;
    stdin.write_all(&inputs)?;
    stdin.rewind()?;
    let output = Command::new("lli-22")
        .args(["-O0", "--disable-symbolication"])
        .arg(file.path())
        .stdin(stdin)
        .output()
        .context("cannot run lli-22")?;
    if output.status.code().is_none() {
        return Ok(None);
    }
    ensure!(output.status.success(), "lli fails: {}", String::from_utf8_lossy(&output.stderr));

    let lengths = programs.iter().map(|program| program.lanes * program.output_dwords() as usize);
    ensure!(output.stdout.len() == 4 * lengths.clone().sum::<usize>(), "lli's output has the wrong length");
    let mut dwords = output.stdout.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
    Ok(Some(lengths.map(|length| dwords.by_ref().take(length).collect()).collect()))
}
