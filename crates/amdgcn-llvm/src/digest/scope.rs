//! What the module-wide names of one text stand for.
//!
//! The same words can mean different things in two texts, as `#0` does. So a form or a definition is recognised by
//! its *key*: the target, and its words with the meaning of each name in the name's place.

use rustc_hash::FxHashMap;

use super::catalogue::Table;
use super::line::{Kind, Line};
use super::mention::{Mentions, is_intrinsic};

pub(super) struct Scope<'a> {
    names: FxHashMap<&'a [u8], Binding>,
    target: u32,
    text_number: u32,
    key: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Binding {
    /// Defined once, and named only by bodies and by declarations of intrinsics. The definition has no key while
    /// that is being made.
    Shared { key: Option<u32>, is_needed: bool },
    /// Means nothing in another text. Its definition stays where it is.
    Own,
}

/// What the number beside a name in a key is.
enum Tag {
    Definition,
    BeingDefined,
    DeclaredByLlvm,
    TextNumber,
}

impl<'a> Scope<'a> {
    /// Adds the keys of the text's definitions to those that are `known`.
    pub fn new(lines: &[(&'a [u8], &Line)], target: u32, text_number: u32, known: &mut Table<()>) -> Self {
        let mut scope = Self { names: FxHashMap::default(), target, text_number, key: Vec::new() };
        scope.names.reserve(lines.len());
        for &(text, line) in lines {
            let mut names = line.mentions.names(text);
            if !line.kind.can_be_left_out() {
                scope.names.extend(names.map(|name| (name, Binding::Own)));
            } else if let Some(name) = names.next() {
                let first = Binding::Shared { key: None, is_needed: false };
                scope.names.entry(name).and_modify(|twice| *twice = Binding::Own).or_insert(first);
            }
        }
        for kind in [Kind::Leaf, Kind::Declaration] {
            for &(text, line) in lines.iter().filter(|(_, line)| line.kind == kind) {
                scope.define(text, &line.mentions, known);
            }
        }
        scope
    }

    fn define(&mut self, text: &'a [u8], mentions: &Mentions, known: &mut Table<()>) {
        let shared = |name: &&[u8]| matches!(self.names.get(name), Some(Binding::Shared { .. }));
        if let Some(name) = mentions.names(text).next().filter(shared) {
            let (key, is_new) = known.add(self.key(text, mentions));
            self.names.insert(name, Binding::Shared { key: Some(key), is_needed: is_new });
        }
    }

    pub fn key(&mut self, text: &[u8], mentions: &Mentions) -> &[u8] {
        self.key.clear();
        self.key.extend(self.target.to_le_bytes());
        let mut copied = 0;
        for span in mentions.spans() {
            let name = &text[span.clone()];
            let (tag, meaning, is_spelt) = match self.names.get(name) {
                Some(Binding::Shared { key: Some(key), .. }) => (Tag::Definition, *key, false),
                // Only the name of an intrinsic says something.
                Some(Binding::Shared { key: None, .. }) => (Tag::BeingDefined, 0, is_intrinsic(name)),
                None if is_intrinsic(name) => (Tag::DeclaredByLlvm, 0, true),
                Some(Binding::Own) | None => (Tag::TextNumber, self.text_number, true),
            };
            let words = &text[copied..if is_spelt { span.end } else { span.start }];
            // A length keeps the words apart from what follows them.
            [words.len() as u32, tag as u32, meaning].iter().for_each(|it| self.key.extend(it.to_le_bytes()));
            self.key.extend_from_slice(words);
            copied = span.end;
        }
        self.key.extend(u32::MAX.to_le_bytes());
        self.key.extend_from_slice(&text[copied..]);
        &self.key
    }

    /// Notes that LLVM will read a text, and so must read what it names.
    pub fn need(&mut self, text: &[u8], mentions: &Mentions) {
        for name in mentions.names(text) {
            if let Some(Binding::Shared { is_needed, .. }) = self.names.get_mut(name) {
                *is_needed = true;
            }
        }
    }

    /// Whether a line is a definition that other texts can have too.
    pub fn is_shared(&self, text: &[u8], line: &Line) -> bool {
        line.kind.can_be_left_out()
            && matches!(self.defined(text, &line.mentions), Some(Binding::Shared { .. }))
    }

    pub fn is_needed(&self, definition: &[u8], mentions: &Mentions) -> bool {
        matches!(self.defined(definition, mentions), Some(Binding::Shared { is_needed: true, .. }))
    }

    fn defined(&self, definition: &[u8], mentions: &Mentions) -> Option<Binding> {
        self.names.get(mentions.names(definition).next()?).copied()
    }
}
