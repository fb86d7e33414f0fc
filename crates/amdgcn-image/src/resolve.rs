//! From a function's name to the image intrinsic that it means, or to advice on a misspelt or retired one.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::intrinsic::{has_intrinsic, stem};
use crate::{BaseOp, Dim, ImageError, Intrinsic, Sampling};

/// The base opcodes by the part of the name before the dimension.
static STEMS: LazyLock<HashMap<String, BaseOp>> = LazyLock::new(|| {
    let returning = |base: &BaseOp| !base.sampling().is_some_and(|form| form.no_return);
    BaseOp::all()
        .filter(|&base| has_intrinsic(base))
        .filter(returning)
        .map(|base| (stem(base), base))
        .collect()
});

impl Intrinsic {
    /// Whether a function of this name is meant as an image intrinsic, be it a misspelt or a
    /// retired one. [`Self::resolve`] then gives the intrinsic or the advice.
    pub fn claims(name: &str) -> bool {
        name.starts_with(Self::PREFIX) || retired_stem(name).is_some()
    }

    /// The intrinsic that a function name means. Overloaded types at the end are ignored.
    pub fn resolve(name: &str) -> Result<Self, ImageError> {
        let unknown = || ImageError::UnknownIntrinsic { name: name.to_owned() };
        let current = name.strip_prefix(Self::PREFIX);
        if let Some((stem, dim, rest)) = current.and_then(split_at_dimension) {
            let base = match (*STEMS.get(stem).ok_or_else(unknown)?, rest.split('.').next()) {
                (BaseOp::Sample(form), Some("nortn")) => BaseOp::Sample(Sampling { no_return: true, ..form }),
                (_, Some("nortn")) => return Err(unknown()),
                (base, _) => base,
            };
            return Self::new(base, dim).ok_or(ImageError::Dimension { base, dim });
        }
        let rest = current.map(str::to_owned).or_else(|| retired_stem(name));
        match rest.as_deref().and_then(longest_stem).ok_or_else(unknown)? {
            base @ BaseOp::Bvh(_) => Self::new(base, Dim::D1).ok_or_else(unknown),
            base => {
                let dims = [Dim::D2, Dim::D2Msaa];
                let replacement =
                    dims.into_iter().find_map(|dim| Self::new(base, dim)).ok_or_else(unknown)?;
                Err(ImageError::Dimensionless { name: name.to_owned(), replacement })
            }
        }
    }
}

/// `("sample.l", D2, "v4f32.f32")` for `sample.l.2d.v4f32.f32`.
fn split_at_dimension(name: &str) -> Option<(&str, Dim, &str)> {
    name.match_indices('.').find_map(|(dot, _)| {
        let tail = &name[dot + 1..];
        let (word, rest) = tail.split_once('.').unwrap_or((tail, ""));
        Some((&name[..dot], Dim::ALL.into_iter().find(|dim| dim.name() == word)?, rest))
    })
}

/// The base opcode that the most words at the start of `name` spell.
fn longest_stem(name: &str) -> Option<BaseOp> {
    let ends = std::iter::once(name.len()).chain(name.rmatch_indices('.').map(|(dot, _)| dot));
    ends.filter_map(|end| STEMS.get(&name[..end])).copied().next()
}

/// What follows the prefix in an `llvm.SI.*` image intrinsic, in today's spelling.
fn retired_stem(name: &str) -> Option<String> {
    let rest = name.strip_prefix("llvm.SI.")?;
    let rest = rest.strip_prefix("image.").unwrap_or(rest);
    longest_stem(rest).filter(|base| name.contains(".image.") || !matches!(base, BaseOp::Load { .. }))?;
    Some(rest.to_owned())
}
