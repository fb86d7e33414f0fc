//! Writes what LLVM has to read of a text.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::catalogue::{Catalogue, Table};
use super::form::Form;
use super::line::{Kind, Line};
use super::models::{BodyWriter, Novelty};
use super::scan::{Outline, Scan};
use super::scope::Scope;

/// Each brings a rule that spans several instructions or declarations, which a digest would escape. For `jumptable`
/// on a call, LLVM's verdict varies from run to run.
const BEYOND_MODELS: [&str; 11] = [
    "!DI",
    "blockaddress",
    "inalloca",
    "jumptable",
    "llvm.experimental.deoptimize",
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
    pub model_of_form: Vec<Option<u32>>,
}

impl<'a> Digest<'a> {
    /// The catalogue then counts all of the text as read. Unless LLVM accepts the digest, it is of no more use.
    pub fn of(scan: Scan<'a>, catalogue: &mut Catalogue) -> Option<Self> {
        let _span = tracing::debug_span!("digest").entered();
        let Catalogue { forms, lines, targets, definitions, form_keys, text_count } = catalogue;
        let lines: Vec<_> =
            scan.lines.iter().map(|&(text, line)| Some((text, lines.get(line)?.1))).collect::<Option<_>>()?;
        let target: Vec<_> = of_kind(&lines, Kind::Target).map(|(text, _)| text).collect();
        *text_count += 1;
        let mut scope = Scope::new(&lines, targets.add(&target.join(&b'\n')).0, *text_count, definitions);

        let mut digest = Self { model_of_form: vec![None; forms.len()], ..Self::default() };
        // Nothing of the text is to be taken for a byte-order mark, or for the start of bitcode.
        digest.add_line(b"; digest");
        let (mut outlines, mut is_fenced) = (scan.functions.into_iter(), false);
        for &(text, line) in &lines {
            if scope.is_shared(text, line) {
                if !std::mem::replace(&mut is_fenced, true) {
                    digest.add_line(FENCE);
                }
                continue;
            }
            is_fenced = false;
            scope.need(text, &line.mentions);
            digest.add_line(text);
            if line.kind == Kind::Header {
                digest.add_body(outlines.next()?, forms, form_keys, &mut scope)?;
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
            if self.model_of_form[number as usize].is_some() {
                continue;
            }
            let (text, form) = forms.get(number)?;
            let (model, is_new) = keys.add(scope.key(text, &form.mentions));
            self.model_of_form[number as usize] = Some(model);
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

    /// The shared ones that are new, or that something in the digest names.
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
    static FINDERS: LazyLock<[Finder<'_>; 11]> = LazyLock::new(|| BEYOND_MODELS.map(Finder::new));
    FINDERS.iter().all(|word| word.find(digest).is_none())
}
