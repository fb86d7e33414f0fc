//! The chip to compile for.

use amdgcn_driver::{Error, Feature, Request, check_triple, find_chip};

/// A chip with its features. Threads can share one.
///
/// ```
/// # use amdgcn_lower::Target;
/// let target = Target::new("gfx1030")?.with_features("+wavefrontsize64")?;
/// assert_eq!((target.chip(), target.wave_size()), ("gfx1030", 64));
/// # Ok::<(), amdgcn_lower::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub(crate) request: Request,
    /// What the request means for a function without attributes.
    pub(crate) machine: amdgcn_isa::Target,
}

impl Target {
    /// The chip with this number (`gfx1100`), name (`fiji`) or generic name, with llc's default features.
    pub fn new(chip: &str) -> Result<Self, Error> {
        Self::resolve(Request { chip: Some(find_chip(chip)?), ..Request::default() })
    }

    /// Applies a list such as `+wavefrontsize64,-nsa-encoding`. A feature that LLVM 22 does not know, or that
    /// would change the code in a way that is not implemented, is an error. `docs/verdicts.md` lists them.
    pub fn with_features(mut self, list: &str) -> Result<Self, Error> {
        self.request.features.extend(Feature::list(list).collect::<Result<Vec<_>, _>>()?);
        Self::resolve(self.request)
    }

    /// Follows the conventions of the driver that a triple such as `amdgcn-mesa-mesa3d` names, whatever the
    /// triple of an LLVM module is.
    pub fn with_triple(mut self, triple: &str) -> Result<Self, Error> {
        self.request.triple = Some(check_triple(triple)?.to_owned());
        Self::resolve(self.request)
    }

    /// The chip's number or generic name.
    pub fn chip(&self) -> &'static str {
        self.machine.chip().name()
    }

    /// The lanes of a wave: 32 or 64.
    pub fn wave_size(&self) -> u32 {
        self.machine.wave_size().lanes()
    }

    fn resolve(request: Request) -> Result<Self, Error> {
        Ok(Self { machine: request.target(&Default::default())?, request })
    }
}
