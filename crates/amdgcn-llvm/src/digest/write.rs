//! Writes what LLVM has to read of a text.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::catalogue::Catalogue;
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
const FENCE: &[u8] = b"module asm \"\"\n";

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
    pub fn of(source: &'a [u8], catalogue: &mut Catalogue) -> Option<Self> {
        let _span = tracing::debug_span!("digest").entered();
        let scan = Scan::of(source, catalogue)?;
        let Catalogue { forms, lines, targets, definitions, models: keys, texts } = catalogue;
        let lines: Vec<_> =
            scan.lines.iter().map(|&(text, line)| Some((text, lines.get(line)?.1))).collect::<Option<_>>()?;
        let target: Vec<_> = of_kind(&lines, Kind::Target).map(|(text, _)| text).collect();
        *texts += 1;
        let mut scope = Scope::new(&lines, targets.add(&target.join(&b'\n')).0, *texts, definitions);

        let (mut text, mut written, mut novel_forms) = (Vec::with_capacity(4096), Vec::new(), Vec::new());
        let (mut models, mut outlines) = (vec![None; forms.len()], scan.functions.iter());
        for &(words, line) in &lines {
            if line.kind.is_definition() {
                if !text.ends_with(FENCE) {
                    text.extend_from_slice(FENCE);
                }
                continue;
            }
            text.extend_from_slice(words);
            text.push(b'\n');
            if line.kind == Kind::Header {
                let (outline, mut novelties) = (outlines.next()?, Vec::new());
                for &number in &outline.instructions {
                    if models[number as usize].is_none() {
                        let (text, form) = forms.get(number)?;
                        let (model, is_new) = keys.add(scope.key(text, &form.mentions));
                        models[number as usize] = Some(model);
                        if is_new {
                            scope.need(text, &form.mentions);
                            novelties.push(Novelty { model, text, form });
                            novel_forms.push(number);
                        }
                    }
                }
                let free_number = outline.names.free_number();
                BodyWriter { text: &mut text, written: &mut written, free_number }.write(&novelties).ok()?;
            }
        }
        add_definitions(&lines, scope, &mut text);
        is_within_models(&text).then_some(Self {
            text,
            functions: scan.functions,
            written,
            novel_forms,
            models,
        })
    }
}

fn of_kind<'a, 'l>(lines: &[(&'a [u8], &'l Line)], kind: Kind) -> impl Iterator<Item = (&'a [u8], &'l Line)> {
    lines.iter().copied().filter(move |(_, line)| line.kind == kind)
}

/// Those that are new, or that something in the digest names.
fn add_definitions(lines: &[(&[u8], &Line)], mut scope: Scope<'_>, digest: &mut Vec<u8>) {
    for (text, line) in of_kind(lines, Kind::Declaration).chain(of_kind(lines, Kind::Leaf)) {
        if scope.is_needed(text, &line.mentions) {
            scope.need(text, &line.mentions);
            [text, b"\n", FENCE].iter().for_each(|part| digest.extend_from_slice(part));
        }
    }
}

fn is_within_models(digest: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder<'_>; 9]> = LazyLock::new(|| BEYOND_MODELS.map(Finder::new));
    FINDERS.iter().all(|word| word.find(digest).is_none())
}
