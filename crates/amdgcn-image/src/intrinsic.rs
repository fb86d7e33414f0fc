//! LLVM's `llvm.amdgcn.image.*` intrinsics: their names and the positions of their arguments.
//!
//! There is one for each pair of a base opcode and a dimension that it accepts, so nothing is listed.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use crate::{AtomicOp, BaseOp, Dim, ImageDesc, ImageError, Packing, RayQuery, Sampling};

/// One of the 761 image intrinsics. It displays as its name, without the overloaded types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Intrinsic {
    base: BaseOp,
    dim: Dim,
}

/// Where an intrinsic has each of its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArgumentPositions {
    /// The data of a store or an atomic.
    pub data: Range<usize>,
    /// The channel mask; atomics and ray queries have none.
    pub dmask: Option<usize>,
    /// One argument for each part of the address, but for a ray query's vectors.
    pub address: Range<usize>,
    /// The resource descriptor.
    pub resource: usize,
    /// The sampler descriptor.
    pub sampler: Option<usize>,
    /// The `unorm` flag, which comes with a sampler.
    pub unorm: Option<usize>,
    /// TFE and LWE; ray queries have neither.
    pub texfailctrl: Option<usize>,
    /// The cache policy; ray queries have none.
    pub cachepolicy: Option<usize>,
    /// How many arguments there are.
    pub count: usize,
}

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
    const PREFIX: &'static str = "llvm.amdgcn.image.";

    /// The intrinsic for this operation, if LLVM has one.
    pub fn new(base: BaseOp, dim: Dim) -> Option<Self> {
        // One intrinsic serves both widths of node, by the type of its first argument.
        let base = if base == BaseOp::Bvh(RayQuery::Node64) { BaseOp::Bvh(RayQuery::Node32) } else { base };
        (base.exists() && has_intrinsic(base) && base.accepts(dim)).then_some(Self { base, dim })
    }

    /// Every image intrinsic.
    pub fn all() -> impl Iterator<Item = Self> {
        let bases = BaseOp::all().filter(|&base| has_intrinsic(base));
        bases.flat_map(|base| Dim::ALL.into_iter().filter_map(move |dim| Self::new(base, dim)))
    }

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
            base @ BaseOp::Bvh(_) => Ok(Self { base, dim: Dim::D1 }),
            base => {
                let dims = [Dim::D2, Dim::D2Msaa];
                let replacement =
                    dims.into_iter().find_map(|dim| Self::new(base, dim)).ok_or_else(unknown)?;
                Err(ImageError::Dimensionless { name: name.to_owned(), replacement })
            }
        }
    }

    /// What it does. `bvh.intersect.ray` gives the form with a 32-bit node.
    pub const fn base(self) -> BaseOp {
        self.base
    }

    /// The image's shape; `D1` for a ray query.
    pub const fn dim(self) -> Dim {
        self.dim
    }

    /// Whether each bit of its dmask stands for one lane of data, so that the mask can be narrowed.
    pub const fn has_lane_dmask(self) -> bool {
        ImageDesc::new(self.base, self.dim).has_lane_dmask()
    }

    /// Where its arguments are.
    pub fn positions(self) -> ArgumentPositions {
        let base = self.base;
        let (data_count, address_count) = match base {
            BaseOp::Bvh(query) => (0, 5 + usize::from(query.updates_ray())),
            BaseOp::Atomic(op) => (1 + usize::from(op.compares()), usize::from(self.dim.coordinates())),
            _ => (usize::from(base.is_store()), ImageDesc::new(base, self.dim).address_range().len()),
        };
        let mut count = 0;
        let mut take = |arguments: usize| {
            count += arguments;
            count - arguments..count
        };
        let data = take(data_count);
        let dmask = take(usize::from(!base.is_atomic() && !base.is_bvh())).next();
        let address = take(address_count);
        let resource = take(1).start;
        let [sampler, unorm] = [(); 2].map(|()| take(usize::from(base.has_sampler())).next());
        let [texfailctrl, cachepolicy] = [(); 2].map(|()| take(usize::from(!base.is_bvh())).next());
        ArgumentPositions { data, dmask, address, resource, sampler, unorm, texfailctrl, cachepolicy, count }
    }
}

impl fmt::Display for Intrinsic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Self::PREFIX, stem(self.base))?;
        if !self.base.is_bvh() {
            write!(f, ".{}", self.dim.name())?;
        }
        f.write_str(if self.base.sampling().is_some_and(|form| form.no_return) { ".nortn" } else { "" })
    }
}

const fn has_intrinsic(base: BaseOp) -> bool {
    match base {
        BaseOp::Load { packing, .. } | BaseOp::Store { packing, .. } => matches!(packing, Packing::Formatted),
        BaseOp::Atomic(AtomicOp::RSub | AtomicOp::FCmpSwap) | BaseOp::Gather4H => false,
        BaseOp::Bvh(RayQuery::Node64) => false,
        _ => !base.is_g16(),
    }
}

/// `sample.c.lz` for `image_sample_c_lz`.
fn stem(base: BaseOp) -> String {
    base.to_string().trim_start_matches("image_").replace("get_", "get").replace('_', ".")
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
