//! Why the device did not start or finish some work.

use std::fmt;

use crate::hardware::OutOfMemory;
use crate::loader::LoadError;
use crate::wave::Stop;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// Nothing has run.
    #[error("{0}")]
    Launch(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// Something that the code may not do, or that the device does not model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}, in {thread}, at {offset:#x}: `{instruction}`")]
pub struct Fault {
    /// In bytes from the start of the code.
    pub offset: u32,
    pub instruction: String,
    /// The one at fault, or the first active one of the wave.
    pub thread: Thread,
    pub cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thread {
    WorkItem { group: [u32; 3], local: [u32; 3] },
    Pixel([u32; 2]),
}

impl Fault {
    /// `thread` names a lane, and `exec` is what the wave had.
    pub(super) fn new(stop: Stop, exec: u64, thread: impl FnOnce(usize) -> Thread) -> Self {
        let thread = thread(stop.lane().unwrap_or(exec.trailing_zeros() as usize % 64));
        Self { offset: stop.offset, instruction: stop.instruction, thread, cause: stop.cause.to_string() }
    }
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tuple = |ids: &[u32]| ids.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        match self {
            Self::WorkItem { group, local } => {
                write!(f, "work-item ({}) of group ({})", tuple(local), tuple(group))
            }
            Self::Pixel(position) => write!(f, "pixel ({})", tuple(position)),
        }
    }
}

/// Refuses a launch unless the condition holds.
pub(super) fn require(condition: bool, otherwise: impl FnOnce() -> String) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(Error::Launch(otherwise())) }
}
