//! Writes what LLVM has to read of a text.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::catalogue::{Catalogue, Table};
use super::form::Form;
use super::line::{Kind, Line};
use super::models::{BodyWriter, Novelty};
use super::scan::{Outline, Scan};
use super::scope::Scope;

/// Each brings a rule about the users or the origin of a value, which a model would escape. Debug
/// information has such rules too.
const BEYOND_MODELS: [&str; 9] = [
    "!DI",
    "blockaddress",
    "inalloca",
    "llvm.lifetime.",
    "musttail",
    "naked",
    "preallocated",
    "swifterror",
    "uselistorder",
];

/// Says nothing, but no line can go on into it or from it. So a definition that parses next to it is whole.
const FENCE: &[u8] = b"module asm \"\"";

#[derive(Default)]
pub(super) struct Digest<'a> {
    pub text: Vec<u8>,
    pub functions: Vec<Outline<'a>>,
    /// The model that each instruction of the digest is, if any.
    pub written: Vec<Option<u32>>,
    /// The form of each model that the digest adds.
    pub novel_forms: Vec<u32>,
    /// For each form of the catalogue that the text has, its model.
    pub models: Vec<Option<u32>>,
}

impl<'a> Digest<'a> {
    /// The catalogue then counts all of the text as read. Unless LLVM accepts the digest, it is of no more use.
    pub fn of(scan: Scan<'a>, catalogue: &mut Catalogue) -> Option<Self> {
        let _span = tracing::debug_span!("digest").entered();
        let Catalogue { forms, lines, targets, definitions, models: keys, texts } = catalogue;
        let lines: Vec<_> =
            scan.lines.iter().map(|&(text, line)| Some((text, lines.get(line)?.1))).collect::<Option<_>>()?;
        let target: Vec<_> = of_kind(&lines, Kind::Target).map(|(text, _)| text).collect();
        *texts += 1;
        let mut scope = Scope::new(&lines, targets.add(&target.join(&b'\n')).0, *texts, definitions);

        let mut digest = Self { models: vec![None; forms.len()], ..Self::default() };
        let mut outlines = scan.functions.into_iter();
        for run in lines.chunk_by(|(_, a), (_, b)| a.kind.is_definition() && b.kind.is_definition()) {
            let (text, line) = run[0];
            digest.add_line(if line.kind.is_definition() { FENCE } else { text });
            if line.kind == Kind::Header {
                digest.add_body(outlines.next()?, forms, keys, &mut scope)?;
            }
        }
        digest.add_definitions(&lines, scope);
        Some(digest).filter(|digest| is_within_models(&digest.text))
    }

    fn add_line(&mut self, line: &[u8]) {
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
    }

    fn add_body(
        &mut self,
        outline: Outline<'a>,
        forms: &Table<Form>,
        keys: &mut Table<()>,
        scope: &mut Scope<'_>,
    ) -> Option<()> {
        let mut novelties = Vec::new();
        for &number in &outline.instructions {
            if self.models[number as usize].is_some() {
                continue;
            }
            let (text, form) = forms.get(number)?;
            let (model, is_new) = keys.add(scope.key(text, &form.mentions));
            self.models[number as usize] = Some(model);
            if is_new {
                scope.need(text, &form.mentions);
                novelties.push(Novelty { model, text, form });
                self.novel_forms.push(number);
            }
        }
        let free_number = outline.names.free_number();
        self.functions.push(outline);
        BodyWriter { text: &mut self.text, written: &mut self.written, free_number }.write(&novelties).ok()
    }

    /// Those that are new, or that something in the digest names.
    fn add_definitions(&mut self, lines: &[(&[u8], &Line)], mut scope: Scope<'_>) {
        for (text, line) in of_kind(lines, Kind::Declaration).chain(of_kind(lines, Kind::Leaf)) {
            if scope.is_needed(text, &line.mentions) {
                scope.need(text, &line.mentions);
                self.add_line(text);
                self.add_line(FENCE);
            }
        }
    }
}

fn of_kind<'a, 'l>(lines: &[(&'a [u8], &'l Line)], kind: Kind) -> impl Iterator<Item = (&'a [u8], &'l Line)> {
    lines.iter().copied().filter(move |(_, line)| line.kind == kind)
}

fn is_within_models(digest: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder<'_>; 9]> = LazyLock::new(|| BEYOND_MODELS.map(Finder::new));
    FINDERS.iter().all(|word| word.find(digest).is_none())
}
