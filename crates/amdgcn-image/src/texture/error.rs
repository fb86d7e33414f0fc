//! What can be wrong with a texture operation: the cause, and the way out.

use super::desc::TextureDesc;

/// Why a texture operation is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {desc} {cause}")]
pub struct TextureError {
    desc: TextureDesc,
    cause: String,
    /// What to change.
    pub help: String,
}

impl TextureError {
    /// `cause` goes on from the operation's name.
    pub(super) fn new(desc: TextureDesc, cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { desc, cause: cause.into(), help: help.into() }
    }
}
