//! The record of a builder's steps, which leads from the IR's locations back to the user's calls.

use amdgcn_driver::Error;
use amdgcn_ir::Location;

/// Each step has a location of its own in the IR.
#[derive(Clone, Debug, Default)]
pub(crate) struct Locations {
    /// The method's name and the user's tag, for each location.
    steps: Vec<(&'static str, Tag)>,
    /// The tag of the next step.
    pub(super) next: Tag,
}

/// The number that the user gave a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tag {
    pub(super) number: u32,
    pub(super) is_line: bool,
}

impl Locations {
    pub(super) fn push(&mut self, step: &'static str) {
        self.steps.push((step, self.next));
    }

    pub(super) fn current(&self) -> Location {
        Location(self.steps.len().saturating_sub(1) as u32)
    }

    /// The user's number for a location, and the same again if it is a line.
    pub(crate) fn tag(&self, location: u32) -> (u32, Option<u32>) {
        let Tag { number, is_line } =
            self.steps.get(location as usize).map(|&(_, tag)| tag).unwrap_or_default();
        (number, is_line.then_some(number))
    }

    /// The error with the names of the steps and the user's numbers.
    pub(crate) fn explain(&self, mut cause: Error) -> Error {
        for diagnostic in &mut cause.diagnostics {
            let Some(location) = diagnostic.location else { continue };
            if let Some((step, _)) = self.steps.get(location as usize) {
                diagnostic.message = format!("`{step}`: {}", diagnostic.message);
            }
            let (number, line) = self.tag(location);
            (diagnostic.location, diagnostic.line) = (Some(number), line);
        }
        cause.diagnostics.dedup();
        cause
    }
}
