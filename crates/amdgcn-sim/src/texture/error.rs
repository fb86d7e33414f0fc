//! Why the texture unit refuses an instruction.

use crate::hardware::OutOfBounds;
use crate::world::Dim;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// `None` if the instruction or a descriptor is at fault, whatever the lane.
    pub lane: Option<usize>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// The hardware has it, and this unit does not.
    #[error("the simulated texture unit does not model {0}")]
    Unmodelled(&'static str),
    #[error("the simulated texture unit does not model the format with the number {0:#x}")]
    UnmodelledFormat(u32),
    /// No API defines what the hardware does with it.
    #[error("{0}")]
    Invalid(&'static str),
    #[error("the instruction is for a {} image, but the descriptor is of a {} one", name(*.instruction), name(*.descriptor))]
    Dimension { instruction: Dim, descriptor: Dim },
    #[error(transparent)]
    OutOfBounds(#[from] OutOfBounds),
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { lane: None, cause }
    }
}

impl Error {
    pub(super) fn in_lane(lane: usize) -> impl FnOnce(OutOfBounds) -> Self {
        move |cause| Self { lane: Some(lane), cause: cause.into() }
    }
}

fn name(dim: Dim) -> &'static str {
    ["1D", "2D", "3D", "cube", "1D array", "2D array", "multisampled", "multisampled array"][dim as usize]
}

/// Refuses the first of the features that is in use.
pub(super) fn refuse<const N: usize>(features: [(bool, &'static str); N]) -> Result<(), Cause> {
    features
        .into_iter()
        .find(|&(is_used, _)| is_used)
        .map_or(Ok(()), |(_, name)| Err(Cause::Unmodelled(name)))
}
