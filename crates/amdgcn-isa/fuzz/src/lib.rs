//! What the fuzz targets share.

use amdgcn_isa::image::ListingError;
use amdgcn_isa::{Chip, Target};

/// The chip that the first byte picks, and the rest of the input.
pub fn split_target(input: &[u8]) -> Option<(Target, &[u8])> {
    let (&choice, rest) = input.split_first()?;
    Some((Target::new(Chip::all().cycle().nth(choice.into())?), rest))
}

type Translator = fn(&str, Target) -> Result<String, Vec<ListingError>>;

/// Any text is refused with a place, or gives a translation that survives the way back and there again.
pub fn check_round_trip(input: &[u8], there: Translator, back: Translator) {
    let Some((target, rest)) = split_target(input) else { return };
    let text = String::from_utf8_lossy(rest);
    match there(&text, target) {
        Ok(translated) => assert_eq!(there(&back(&translated, target).unwrap(), target), Ok(translated)),
        Err(errors) => check_spans(&text, &errors),
    }
}

/// Each error must point at characters of its line, or the message cannot be drawn.
fn check_spans(text: &str, errors: &[ListingError]) {
    for error in errors {
        let line = text.lines().nth(error.line - 1).expect("the line exists");
        assert!(line.get(error.span.clone()).is_some(), "{error:?} is outside {line:?}");
    }
}
