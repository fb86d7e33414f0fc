//! What can be wrong with an image operation: the cause, and the way out.

use crate::{BaseOp, Dim, Dmask, Intrinsic, Type};

/// Why an image operation is refused. It displays as the cause; [`Self::help`] is the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ImageError {
    #[error("`{name}` is not an image intrinsic of LLVM 22")]
    UnknownIntrinsic { name: String },
    #[error("`{name}` names no dimension; LLVM 7 retired such image intrinsics")]
    Dimensionless { name: String, replacement: Intrinsic },
    #[error("`{base}` is not defined for {} images", dim.name())]
    Dimension { base: BaseOp, dim: Dim },
    #[error("expected {expected} operands, found {found}")]
    OperandCount { expected: usize, found: usize },
    #[error("the {what} has type {found}")]
    OperandType { what: String, expected: &'static str, found: Type },
    #[error("the {what} is not a constant")]
    NotConstant { what: &'static str },
    #[error("the resource descriptor has 128 bits, which needs the r128 bit")]
    ShortResource,
    #[error("the bias and the coordinates differ in width, but a16 switches both")]
    BiasWidth,
    #[error("dmask {dmask} returns {needed} values, but the result holds {found}")]
    ResultTooShort { dmask: Dmask, needed: usize, found: usize },
    #[error("dmask {dmask} stores {} values, but the data holds {found}", dmask.count())]
    DataTooShort { dmask: Dmask, found: usize },
    #[error("`{base}` reads one channel, but dmask {dmask} selects {}", dmask.count())]
    GatherDmask { base: BaseOp, dmask: Dmask },
    #[error("`{base}` has no 16-bit data")]
    NoD16Form { base: BaseOp },
    #[error("texfailctrl {value:#x} has a bit that does not exist")]
    TexFailBits { value: u64 },
    #[error("the call returns a status dword, but texfailctrl is 0")]
    StatusWithoutTfe,
    #[error("`{base}` has nowhere to return the status dword of TFE or LWE")]
    NoStatusResult { base: BaseOp },
    #[error("cache policy {value:#x} has a bit that does not exist")]
    CacheBits { value: u64 },
}

impl ImageError {
    /// What to change to make the operation legal.
    pub fn help(&self) -> String {
        match self {
            Self::UnknownIntrinsic { .. } => {
                "names run operation, options, dimension: `llvm.amdgcn.image.sample.c.lz.2d`".into()
            }
            Self::Dimensionless { replacement, .. } => format!(
                "call `{replacement}`, or the form for the image's dimension, with each coordinate as an \
                 argument of its own"
            ),
            Self::Dimension { base, .. } => {
                let dims = Dim::ALL.into_iter().filter(|&dim| base.accepts(dim));
                format!("it takes {}", dims.map(Dim::name).collect::<Vec<_>>().join(", "))
            }
            Self::OperandCount { .. } => "pass one operand for each part that the operation names".into(),
            Self::OperandType { expected, .. } => format!("make it {expected}"),
            Self::NotConstant { .. } => "pass a literal: it is a field of the instruction".into(),
            Self::ShortResource => "pass the whole descriptor, as <8 x i32>".into(),
            Self::BiasWidth => "pass a half bias with half coordinates, and a float bias with floats".into(),
            Self::ResultTooShort { needed, .. } => format!("return {needed} elements, or clear dmask bits"),
            Self::DataTooShort { .. } => "pass one element for each dmask bit, or clear bits".into(),
            Self::GatherDmask { .. } => "set exactly one bit, and make one call for each channel".into(),
            Self::NoD16Form { .. } => "use 32-bit elements, and convert them".into(),
            Self::TexFailBits { .. } => "bit 0 is TFE and bit 1 is LWE; clear the others".into(),
            Self::StatusWithoutTfe => "set bit 0 (TFE) or bit 1 (LWE), or return only the data".into(),
            Self::NoStatusResult { .. } => "pass 0 for texfailctrl".into(),
            Self::CacheBits { .. } => "use bits 0 to 4, and bit 31 for a volatile access".into(),
        }
    }
}

/// Something odd in a call that still has one clear meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ImageWarning {
    #[error("dmask has four bits, so {value:#x} means {:#x}; the rest is ignored", value & 0xf)]
    DmaskHighBits { value: u64 },
}
