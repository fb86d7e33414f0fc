//! Compiles each entry point, and makes the output that was asked for.

use std::io::Write;
use std::path::{Path, PathBuf};

use amdgcn_wgsl::Error;

use crate::input::{Compiled, Program};
use crate::{output, summary};

#[derive(clap::Args)]
#[group(id = "compile")]
pub struct Args {
    /// What to write
    #[arg(long, value_enum, default_value_t = Emit::Asm, value_name = "KIND")]
    emit: Emit,
    /// A file, or a folder for a file for each entry point [default: standard output]
    #[arg(short, value_name = "PATH", required_if_eq("emit", "obj"))]
    output: Option<PathBuf>,
    /// Run the machine code on a simulated wave, and check it against the shader as it was built
    #[arg(long)]
    verify: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Emit {
    /// Assembly in llvm-mc's syntax
    Asm,
    /// An ELF object for each entry point
    Obj,
    /// A table of registers, occupancy, scratch and LDS
    Summary,
    /// What became of the texture functions of each line, and why
    Report,
    /// The summary, the bindings, the launch data and the report, for programs
    Json,
    /// Only errors
    Null,
}

/// Nothing is written unless every entry point compiles.
pub fn run(program: &Program, args: &Args) -> Result<(), Error> {
    let mut entries = Vec::new();
    for (name, _) in program.entries()? {
        let compiled = program.compile(name)?;
        if args.verify {
            compiled.shader.verify(&compiled.binary)?;
            let _ = writeln!(std::io::stderr(), "{name}: verified");
        }
        entries.push(compiled);
    }
    let source = program.input.path().map(PathBuf::as_path);
    match args.output.as_deref().filter(|path| path.as_os_str() != "-") {
        _ if args.emit == Emit::Null => Ok(()),
        None => output::print(&contents(program, &entries, args.emit)?),
        Some(folder) if is_folder(folder) => entries.chunks(1).try_for_each(|entry| {
            let name = format!("{}.{}", entry[0].binary.functions()[0].name, args.emit.extension());
            output::write(&folder.join(name), &contents(program, entry, args.emit)?, source)
        }),
        Some(file) => output::write(file, &contents(program, &entries, args.emit)?, source),
    }
}

fn contents(program: &Program, entries: &[Compiled], emit: Emit) -> Result<Vec<u8>, Error> {
    let binaries = entries.iter().map(|entry| &entry.binary);
    let text = match (emit, entries) {
        (Emit::Obj, [only]) => return Ok(only.binary.object()),
        (Emit::Obj, _) => {
            let error =
                Error::new(format!("an object holds one entry point, and there are {}", entries.len()));
            return Err(error.note("choose one with --entry, or name a folder, as with -o out/"));
        }
        // Each listing numbers its labels as those of a first function.
        (Emit::Asm, _) => binaries
            .enumerate()
            .map(|(at, it)| {
                it.assembly()
                    .replace(".LBB0_", &format!(".LBB{at}_"))
                    .replace(".Lfunc_end0", &format!(".Lfunc_end{at}"))
            })
            .collect(),
        (Emit::Report, _) => binaries.map(|it| it.report().to_string()).collect::<Vec<_>>().join("\n"),
        (Emit::Summary, _) => summary::table(entries),
        (Emit::Json, _) => summary::json(program, entries).map_err(Error::new)?,
        (Emit::Null, _) => String::new(),
    };
    Ok(text.into_bytes())
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

impl Emit {
    fn extension(self) -> &'static str {
        match self {
            Self::Asm => "s",
            Self::Obj => "o",
            Self::Json => "json",
            Self::Summary | Self::Report | Self::Null => "txt",
        }
    }
}
