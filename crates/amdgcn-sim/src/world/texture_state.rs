//! What the texture unit remembers during a run.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::near::NearRequests;

/// How the texture units of chips, and of runs, differ.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextureModel {
    /// GFX12: images may be 65,536 wide, and a store fills the channels it lacks with its first one.
    pub gfx12: bool,
    /// gfx90a: `sample` takes no derivatives.
    pub no_derivatives: bool,
    /// Whether the source has samples that return nothing.
    pub has_feedback: bool,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub model: TextureModel,
    /// What the reference did, for chips whose instructions do not name the dimension.
    pub reference: Arc<Usage>,
    pub is_reference: bool,
    /// How often a lane has written to an image. Its samples depend on that, so none may pass a write.
    pub versions: FxHashMap<(u64, usize), u64>,
    /// How often a lane has made a request, in a function with samples that return nothing.
    pub repeats: FxHashMap<(u64, usize), usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Usage {
    /// A set of [`Dim`](super::Dim) for each resource.
    pub dims: FxHashMap<[u32; 8], u8>,
    pub requests: FxHashSet<u64>,
    /// The shapes of the requests that had undefined parts.
    pub inexact_shapes: FxHashSet<u64>,
    pub near: NearRequests,
    /// For a request and a lane, whether each of the samples that made it returned nothing.
    pub feedback: FxHashMap<(u64, usize), SmallVec<[bool; 2]>>,
    /// The channels and statuses that were chosen, by the hash that they would follow from.
    pub answers: FxHashMap<u64, u32>,
}

impl State {
    pub fn new(model: TextureModel) -> Self {
        Self {
            model,
            reference: Arc::default(),
            is_reference: true,
            versions: FxHashMap::default(),
            repeats: FxHashMap::default(),
        }
    }

    pub fn replay(&self) -> Self {
        Self { reference: Arc::clone(&self.reference), is_reference: false, ..Self::new(self.model) }
    }
}
