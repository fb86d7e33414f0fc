//! The kinds of file that hold an array.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::{Array, Error, Layout, npy, png};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Npy,
    Png,
}

impl FileKind {
    /// What a file's extension says, in either case.
    pub fn of(path: &Path) -> Result<Self, Error> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "npy" => Ok(Self::Npy),
            Some(extension) if extension == "png" => Ok(Self::Png),
            _ => Err(Error::new("the file's name must end in .png or .npy", "no other format is known")),
        }
    }

    /// Any PNG gives red, green, blue and alpha, of 8 or 16 bits.
    pub fn read(self, path: &Path) -> Result<Array, Error> {
        let file = BufReader::new(File::open(path)?);
        match self {
            Self::Npy => npy::decode(file),
            Self::Png => png::decode(file),
        }
    }

    /// Whether [`Self::encode`] will take such an array.
    pub fn check(self, layout: &Layout) -> Result<(), Error> {
        match self {
            Self::Npy => Ok(()),
            Self::Png => png::size_of_picture(layout).map(drop),
        }
    }

    /// The contents of a file.
    pub fn encode(self, array: Array) -> Result<Vec<u8>, Error> {
        match self {
            Self::Npy => npy::encode(array),
            Self::Png => png::encode(array),
        }
    }
}
