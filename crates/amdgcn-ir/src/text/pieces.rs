//! Small pieces that all the printers use.

use std::fmt::{self, Display, Formatter};

/// The items, with commas between them.
pub fn list<I: IntoIterator + Clone>(
    items: I,
    write: impl Fn(&mut Formatter<'_>, I::Item) -> fmt::Result,
) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().into_iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            write(f, item)
        })
    })
}

/// A string in JSON's syntax.
pub fn quoted(text: &str) -> impl Display + use<> {
    serde_json::Value::from(text)
}
