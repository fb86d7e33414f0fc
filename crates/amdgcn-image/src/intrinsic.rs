//! LLVM's `llvm.amdgcn.image.*` intrinsics: their names and the positions of their arguments.
//!
//! There is one for each pair of a base opcode and a dimension that it accepts, so nothing is listed.

use std::fmt;
use std::ops::Range;

use crate::{AtomicOp, BaseOp, Dim, ImageDesc, Packing, RayQuery};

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

impl Intrinsic {
    pub(crate) const PREFIX: &'static str = "llvm.amdgcn.image.";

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

pub(crate) const fn has_intrinsic(base: BaseOp) -> bool {
    match base {
        BaseOp::Load { packing, .. } | BaseOp::Store { packing, .. } => matches!(packing, Packing::Formatted),
        BaseOp::Atomic(AtomicOp::RSub | AtomicOp::FCmpSwap) | BaseOp::Gather4H => false,
        BaseOp::Bvh(RayQuery::Node64) => false,
        _ => !base.is_g16(),
    }
}

/// `sample.c.lz` for `image_sample_c_lz`.
pub(crate) fn stem(base: BaseOp) -> String {
    base.to_string().trim_start_matches("image_").replace("get_", "get").replace('_', ".")
}
