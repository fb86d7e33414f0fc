//! A short notation for any type that derives serde's traits.
//!
//! | Rust | text |
//! |---|---|
//! | a variant | `read_first_lane`, `icmp.eq`, `sleep(3)`, `dot(op=i8, clamp)` |
//! | a struct | `(space=global, align_log2=2)`; a field that is true has only its name |
//! | a list, an array or a tuple | `[1, 2]` |
//!
//! A field is left out where it is zero: false, 0, `None`, empty, the first variant, or a struct of such fields.

mod de;
mod ser;
mod term;

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::ser::Serializer;
use self::term::Term;
use super::cursor::{Cursor, SyntaxError};

/// The notation of a value.
pub fn show(value: &impl Serialize) -> impl Display {
    Serializer { keeps_zeros: false }.term(value)
}

/// Reads what [`show`] wrote.
pub fn read<T: DeserializeOwned>(cursor: &mut Cursor<'_>) -> Result<T, SyntaxError> {
    read_in(&[], cursor)
}

/// As [`read`], where the text may leave out the name of one of these outer variants.
pub fn read_in<T: DeserializeOwned>(variants: &[&str], cursor: &mut Cursor<'_>) -> Result<T, SyntaxError> {
    let start = *cursor;
    let term = Term::parse(cursor)?;
    T::deserialize(&term).or_else(|cause| {
        let mut within = variants.iter().map(|&name| Term::Word(name.into(), Some(term.clone().into())));
        within.find_map(|term| T::deserialize(&term).ok()).ok_or_else(|| start.error(cause))
    })
}

/// The fields in which a struct differs from `base`, after a space; nothing if there are none.
pub fn show_changes<T: Serialize>(value: &T, base: &T) -> String {
    let [value, base] = [value, base].map(|it| Serializer { keeps_zeros: true }.term(it));
    let changes = value.without(&base);
    if changes == Term::Fields(Vec::new()) { String::new() } else { format!(" {changes}") }
}

/// Reads what [`show_changes`] wrote. Fields that serde skips get their defaults.
pub fn read_changes<T: Serialize + DeserializeOwned>(
    cursor: &mut Cursor<'_>,
    base: &T,
) -> Result<T, SyntaxError> {
    let start = *cursor;
    let changes = if cursor.is_at("(") { Term::parse(cursor)? } else { Term::Fields(Vec::new()) };
    T::deserialize(&changes.over(Serializer { keeps_zeros: true }.term(base)))
        .map_err(|cause| start.error(cause))
}
