//! What the fuzz targets share.

use amdgcn_isa::image::ListingError;
use amdgcn_isa::{Chip, Target};

/// The chip that the first byte picks, and the rest of the input.
pub fn split_target(input: &[u8]) -> Option<(Target, &[u8])> {
    let (&choice, rest) = input.split_first()?;
    Some((Target::new(Chip::all().cycle().nth(choice.into())?), rest))
}

/// Each error must point at characters of its line, or the message cannot be drawn.
pub fn check_spans(text: &str, errors: &[ListingError]) {
    for error in errors {
        let line = text.lines().nth(error.line - 1).expect("the line exists");
        assert!(line.get(error.span.clone()).is_some(), "{error:?} is outside {line:?}");
    }
}
