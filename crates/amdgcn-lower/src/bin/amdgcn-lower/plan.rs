//! Which files are compiled, and where each result goes.

use std::collections::{HashMap, HashSet};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use amdgcn_driver::{Diagnostic, error};
use amdgcn_files::output::{Identities, is_device};
use walkdir::WalkDir;

use crate::args::Emit;
use crate::files::{display_name, is_standard_stream, unreadable};

/// One input file.
pub struct Entry {
    pub input: PathBuf,
    /// Its path below the folder that it was found in, or its bare name.
    relative: PathBuf,
    /// An error costs only this entry.
    pub destination: Result<Destination, Diagnostic>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Destination {
    Stdout,
    File(PathBuf),
    /// A file whose folder may have to be made.
    InFolder(PathBuf),
}

pub struct Plan {
    pub entries: Vec<Entry>,
    /// Whether several inputs or a folder were named.
    pub is_batch: bool,
}

impl Plan {
    /// Lists the inputs, with standard output as the destination of all.
    pub fn new(inputs: &[PathBuf]) -> Self {
        let mut seen = HashSet::new();
        let entries = inputs.iter().flat_map(|input| find(input)).filter(|it| seen.insert(it.input.clone()));
        Self { entries: entries.collect(), is_batch: inputs.len() > 1 || inputs.iter().any(|it| it.is_dir()) }
    }

    /// Gives each input its own output. An error is one of usage.
    pub fn with_outputs(mut self, output: Option<&Path>, emit: Emit) -> Result<Self, Diagnostic> {
        let output = output.map(|path| if path == "/dev/stdout" { Path::new("-") } else { path });
        let mut open = self.entries.iter_mut().filter(|entry| entry.destination.is_ok()).peekable();
        if emit != Emit::Null && open.peek().is_some() {
            let named = output.map(|path| Destination::named(path, self.is_batch)).transpose()?;
            open.for_each(|entry| entry.destination = Ok(entry.destination_for(named.as_ref(), emit)));
        }
        if self.entries.iter().any(|entry| entry.destination == Ok(Destination::Stdout)) {
            if self.entries.len() > 1 && matches!(emit, Emit::Obj | Emit::Svg) {
                return Err(error("these outputs cannot share standard output", "pass -o FOLDER"));
            }
            if emit == Emit::Obj && std::io::stdout().is_terminal() {
                return Err(error("an object cannot be written to a terminal", "pass -o FILE"));
            }
        }
        self.refuse_clashes();
        Ok(self)
    }

    /// Fails each entry whose output is an input, or the output of an earlier entry.
    fn refuse_clashes(&mut self) {
        let inputs = self.entries.iter().filter(|entry| !is_standard_stream(&entry.input));
        let mut identities = Identities::default();
        let mut taken: HashMap<_, _> =
            inputs.map(|it| (identities.of(&it.input), "an input".to_owned())).collect();
        for entry in &mut self.entries {
            let Ok(Destination::File(path) | Destination::InFolder(path)) = &entry.destination else {
                continue;
            };
            if is_device(path) {
                continue;
            }
            let claim = format!("the output of {}", display_name(&entry.input));
            let owner = taken.entry(identities.of(path)).or_insert_with(|| claim.clone());
            if *owner != claim {
                let help = "rename the file, or compile it apart with another -o";
                entry.destination = Err(error(format!("its output, {}, is {owner}", path.display()), help));
            }
        }
    }
}

impl Destination {
    /// What `-o` names. That may be the folder itself.
    fn named(path: &Path, is_batch: bool) -> Result<Self, Diagnostic> {
        if is_standard_stream(path) {
            Ok(Self::Stdout)
        } else if is_batch && path.is_file() {
            Err(error(format!("{} is a file", path.display()), "several inputs need a folder"))
        } else if is_folder(path) || is_batch && !is_device(path) {
            Ok(Self::InFolder(path.to_owned()))
        } else {
            Ok(Self::File(path.to_owned()))
        }
    }
}

impl Entry {
    fn destination_for(&self, named: Option<&Destination>, emit: Emit) -> Destination {
        match named {
            None if emit == Emit::Obj && !is_standard_stream(&self.input) => {
                Destination::File(self.input.with_extension(emit.extension()))
            }
            None => Destination::Stdout,
            Some(Destination::InFolder(folder)) => {
                Destination::InFolder(folder.join(&self.relative).with_extension(emit.extension()))
            }
            Some(named) => named.clone(),
        }
    }
}

/// The file itself, or the IR files at any depth of a folder.
fn find(input: &Path) -> Vec<Entry> {
    let entry = |path: &Path, relative: &Path, destination| Entry {
        input: path.to_owned(),
        relative: relative.to_owned(),
        destination,
    };
    if is_standard_stream(input) || !input.is_dir() {
        let name = input.file_name().filter(|_| !is_standard_stream(input)).unwrap_or("stdin".as_ref());
        return vec![entry(input, name.as_ref(), Ok(Destination::Stdout))];
    }
    let is_ir = |path: &Path| {
        path.extension().is_some_and(|it| ["ll", "bc", "sir"].iter().any(|ir| it.eq_ignore_ascii_case(ir)))
    };
    let is_hidden = |found: &walkdir::DirEntry| {
        found.depth() > 0 && found.file_name().as_encoded_bytes().starts_with(b".")
    };
    let visible = WalkDir::new(input).sort_by_file_name().into_iter().filter_entry(|found| !is_hidden(found));
    let entries: Vec<_> = visible
        .filter_map(|found| match found {
            Ok(found) => {
                let path = found.path();
                let is_wanted =
                    is_ir(path) && (found.file_type().is_file() || !path.is_dir() && !is_device(path));
                is_wanted
                    .then(|| entry(path, path.strip_prefix(input).unwrap_or(path), Ok(Destination::Stdout)))
            }
            Err(cause) => Some(entry(cause.path().unwrap_or(input), input, Err(unreadable(&cause)))),
        })
        .collect();
    if entries.is_empty() {
        return vec![entry(input, input, Err(error("the folder has no .ll or .bc file", "check its path")))];
    }
    entries
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/")
}
