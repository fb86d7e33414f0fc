//! The values `in:`, `out:` and `inout:`.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use amdgcn_driver::error;
use amdgcn_files::{Array, Element, FileKind};

use super::sizes::parse_sizes;
use crate::Error;

const TYPES: [(&str, Element); 5] = [
    ("float32", Element::F32),
    ("float16", Element::F16),
    ("unorm8", Element::U8),
    ("uint32", Element::U32),
    ("int32", Element::I32),
];

/// Where a buffer or an image comes from, and where it goes: `in:FILE[+FILE...]`, `out:FILE:SHAPE[:TYPE]` or
/// `inout:FROM:TO`. It parses from that text, and displays as it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    text: String,
    pub(super) source: Source,
    pub(super) destination: Option<File>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// One for each mip level.
    Files(Vec<File>),
    /// The width comes first.
    Zeros { extent: Vec<u32>, element: Option<Element> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) kind: FileKind,
}

impl Memory {
    /// Whether it is written to a file after the run.
    pub fn is_output(&self) -> bool {
        self.destination.is_some()
    }

    /// The bytes of a buffer with this source, such as those of a struct that is passed by value.
    pub fn read(&self) -> Result<Vec<u8>, Error> {
        Ok(self.as_buffer()?.bytes)
    }

    pub(super) fn as_buffer(&self) -> Result<Array, Error> {
        match &self.source {
            Source::Files(files) => {
                let [file] = &files[..] else {
                    return Err(error("a buffer takes one file", "only an image has mip levels").into());
                };
                let array = file.read()?;
                if file.kind == FileKind::Png && array.layout.element() != Some(Element::U8) {
                    let cause = "a buffer takes a PNG of 8 bits for each channel, and this has 16";
                    return Err(file.explain(cause, "save it with 8 bits, or as a .npy file"));
                }
                Ok(array)
            }
            Source::Zeros { extent, element } => {
                let shape = match extent[..] {
                    [count] => vec![count.into()],
                    [width, height] if self.goes_to_png() => vec![height.into(), width.into(), 4],
                    _ => return Err(error("a buffer takes one element count", "multiply the sizes").into()),
                };
                let layout = amdgcn_files::Layout::new(element.unwrap_or(self.default_element()), shape);
                let bytes = vec![0; layout.bytes().map_err(|cause| error(&cause, cause.help))?];
                Ok(Array { layout, bytes })
            }
        }
    }

    /// The TYPE of an `out:` that names none.
    pub(super) fn default_element(&self) -> Element {
        if self.goes_to_png() { Element::U8 } else { Element::F32 }
    }

    fn goes_to_png(&self) -> bool {
        self.destination.as_ref().is_some_and(|file| file.kind == FileKind::Png)
    }
}

impl FromStr for Memory {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (source, destination) = match text.split(':').collect::<Vec<_>>()[..] {
            ["in", files] => {
                (Source::Files(files.split('+').map(File::new).collect::<Result<_, _>>()?), None)
            }
            ["inout", from, to] => (Source::Files(vec![File::new(from)?]), Some(to)),
            ["out", file, shape, ref ty @ ..] if ty.len() <= 1 => {
                let element = ty.first().map(|name| element(name)).transpose()?;
                (Source::Zeros { extent: parse_sizes(shape, 'x')?, element }, Some(file))
            }
            _ => {
                let help =
                    "a buffer or an image is in:FILE[+FILE...], out:FILE:SHAPE[:TYPE] or inout:FROM:TO";
                return Err(error(format!("cannot read the value `{}`", text.escape_debug()), help).into());
            }
        };
        Ok(Self { text: text.to_owned(), source, destination: destination.map(File::new).transpose()? })
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.escape_debug().fmt(f)
    }
}

fn element(name: &str) -> Result<Element, Error> {
    let found = TYPES.into_iter().find(|&(known, _)| known == name).map(|(_, element)| element);
    found.ok_or_else(|| {
        let help = format!("the types are {}", TYPES.map(|(name, _)| name).join(", "));
        error(format!("`{}` is no TYPE", name.escape_debug()), help).into()
    })
}

impl File {
    fn new(name: &str) -> Result<Self, Error> {
        let kind = FileKind::of(Path::new(name)).map_err(|cause| explain(name, &cause, cause.help))?;
        Ok(Self { path: name.into(), kind })
    }

    pub(super) fn read(&self) -> Result<Array, Error> {
        self.kind.read(&self.path).map_err(|cause| self.explain(&cause, cause.help))
    }

    /// An error that names this file.
    pub(super) fn explain(&self, cause: impl fmt::Display, help: &str) -> Error {
        explain(&self.path.to_string_lossy(), cause, help)
    }
}

fn explain(name: &str, cause: impl fmt::Display, help: &str) -> Error {
    error(format!("{}: {cause}", name.escape_debug()), help).into()
}
