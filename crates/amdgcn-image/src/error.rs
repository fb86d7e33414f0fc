//! What can be wrong with an image operation: the cause, and the way out.

use amdgcn_isa::{Chip, Generation, Target};

use crate::{AtomicOp, BaseOp, Dim, Dmask, Intrinsic, Level, Type};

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
    #[error("no chip has `{base}` as an operation")]
    NoSuchOperation { base: BaseOp },
    #[error("dmask {dmask} is neither the 32-bit nor the 64-bit form of `{base}`")]
    AtomicDmask { base: BaseOp, dmask: Dmask },
    #[error("`{base}` has no such 16-bit address operands")]
    No16BitForm { base: BaseOp },
    #[error("{chip} has no image instructions")]
    NoImages { chip: Chip },
    #[error("{chip} does not have `{base}`{}", if base.is_no_return() { " without a result" } else { "" })]
    NotOnChip { base: BaseOp, chip: Chip },
    #[error("{chip} has no 16-bit image data (d16)")]
    NoD16 { chip: Chip },
    #[error("{chip} has no 16-bit image addresses (a16)")]
    NoA16 { chip: Chip },
    #[error("the derivatives and the coordinates differ in width, but on {chip} a16 switches both")]
    MixedWidths { chip: Chip },
    #[error("{chip} has no TFE bit")]
    NoTfe { chip: Chip },
    #[error("`{base}` has no LWE bit on {chip}")]
    NoLwe { base: BaseOp, chip: Chip },
    #[error("cache policy {bits:#x} is reserved for `{base}` on {chip}")]
    CacheOnChip { bits: u8, base: BaseOp, chip: Chip },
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
            Self::NoSuchOperation { .. } => {
                "a given level takes no clamp, a gather takes no derivatives, and `g16` is a flag".into()
            }
            Self::AtomicDmask { .. } => "use 0x1 or 0x3, or for a compare-and-swap 0x3 or 0xf".into(),
            Self::No16BitForm { .. } => "pass 32-bit operands".into(),
            Self::NoImages { .. } => "compile for a graphics chip, or use buffer accesses".into(),
            Self::NotOnChip { base, chip } => where_to_find(*base, *chip),
            Self::NoD16 { .. } => "use 32-bit elements and convert them, or compile for GFX8 or later".into(),
            Self::NoA16 { .. } => "extend the operands to 32 bits, or compile for GFX9 or later".into(),
            Self::MixedWidths { .. } => "give both one width, or compile for GFX10 or later".into(),
            Self::NoTfe { .. } => "clear bit 0 of texfailctrl".into(),
            Self::NoLwe { .. } => "clear bit 1 of texfailctrl: only the sampler clamps a level".into(),
            Self::CacheOnChip { chip, .. } if chip.generation() >= Generation::Gfx12 => {
                "use a temporal hint from 0 to 6 in bits 0 to 2".into()
            }
            Self::CacheOnChip { .. } => "clear bit 3, which is part of the scope from GFX12 on".into(),
        }
    }
}

/// Names the chips that have `base`, and what `chip` offers in its place.
fn where_to_find(base: BaseOp, chip: Chip) -> String {
    let has = |chip: &Chip, base| Target::new(*chip).image_unit().has(base);
    let owners = Generation::ALL.into_iter().filter_map(|generation| {
        let chips = Chip::all().filter(|chip| chip.generation() == generation && !chip.is_generic());
        let (with, without): (Vec<_>, Vec<_>) =
            chips.filter(|chip| chip.has_images()).partition(|chip| has(chip, base));
        let first = with.first()?;
        let name = format!("GFX{}", generation.number());
        Some(if without.is_empty() { name } else { format!("some of {name}, such as {first}") })
    });
    let owners = owners.collect::<Vec<_>>().join("; ");
    match stand_in(base).filter(|&other| has(&chip, other)) {
        Some(other) => format!("use `{other}`, or compile for a chip that has it: {owners}"),
        None => format!("compile for a chip that has it: {owners}"),
    }
}

/// The operation that other chips have for the same purpose.
fn stand_in(base: BaseOp) -> Option<BaseOp> {
    Some(match base {
        BaseOp::Sample(mut form) if form.level == Level::CoarseDerivatives => {
            form.level = Level::Derivatives;
            BaseOp::Sample(form)
        }
        BaseOp::MsaaLoad | BaseOp::MsaaLoadX => BaseOp::LOAD,
        BaseOp::Atomic(AtomicOp::FMin) => BaseOp::Atomic(AtomicOp::MinFlt),
        BaseOp::Atomic(AtomicOp::FMax) => BaseOp::Atomic(AtomicOp::MaxFlt),
        BaseOp::Atomic(AtomicOp::MinFlt) => BaseOp::Atomic(AtomicOp::FMin),
        BaseOp::Atomic(AtomicOp::MaxFlt) => BaseOp::Atomic(AtomicOp::FMax),
        _ => return None,
    })
}

/// Something odd in a call that still has one clear meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ImageWarning {
    #[error("dmask has four bits, so {value:#x} means {:#x}; the rest is ignored", value & 0xf)]
    DmaskHighBits { value: u64 },
}
