//! Why a function cannot be encoded.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EmitError {
    #[error("internal error: `{instruction}` cannot be encoded: {cause}")]
    Illegal { instruction: String, cause: String },
    #[error("too many branches reach further than 128 KiB")]
    TooManyFarBranches,
    #[error("{bytes} bytes of scratch memory for each lane are more than the chip can give a wave")]
    TooMuchScratch { bytes: u32 },
}
