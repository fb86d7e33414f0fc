//! What has been met in the texts so far.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::form::Form;
use super::line::Line;

#[derive(Default)]
pub(super) struct Catalogue {
    pub forms: Table<Form>,
    pub lines: Table<Line>,
    pub targets: Table<()>,
    /// The [keys](super::scope) of the definitions that LLVM has read.
    pub definitions: Table<()>,
    /// The keys of the forms that it has read. Their numbers are those of the models.
    pub form_keys: Table<()>,
    pub text_count: u32,
}

impl Catalogue {
    pub fn bytes(&self) -> usize {
        self.forms.bytes
            + self.lines.bytes
            + self.targets.bytes
            + self.definitions.bytes
            + self.form_keys.bytes
    }
}

/// Whether a word makes a vector or an integer so long that a constant could take far more memory than its text.
/// The size of the texts would then no longer bound what is kept.
pub(super) fn is_bulky(previous: &[u8], word: &[u8]) -> bool {
    match word {
        [b'i', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] => true,
        [b'0'..=b'9', _, _, ..] | [b'u' | b's', b'0', ..] | b"+" => previous == b"<",
        _ => false,
    }
}

/// Numbers distinct texts from 0, and keeps what is known of each.
pub(super) struct Table<T> {
    entries: IndexMap<Box<[u8]>, T, FxBuildHasher>,
    bytes: usize,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: IndexMap::default(), bytes: 0 }
    }
}

impl<T> Table<T> {
    /// The number of a text, and what is known of it. `examine` is asked only about a new one.
    #[inline]
    pub fn intern(&mut self, text: &[u8], examine: impl FnOnce(&[u8]) -> Option<T>) -> Option<(u32, &T)> {
        let number = match self.entries.get_index_of(text) {
            Some(number) => number,
            None => self.push(text, examine(text)?),
        };
        Some((number as u32, &self.entries[number]))
    }

    fn push(&mut self, text: &[u8], value: T) -> usize {
        self.bytes += text.len();
        self.entries.insert_full(text.into(), value).0
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<(&[u8], &T)> {
        self.entries.get_index(number as usize).map(|(text, value)| (&text[..], value))
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

impl Table<()> {
    /// The number of a text, and whether it is new.
    pub fn add(&mut self, text: &[u8]) -> (u32, bool) {
        let known = self.entries.get_index_of(text);
        (known.unwrap_or_else(|| self.push(text, ())) as u32, known.is_none())
    }
}
