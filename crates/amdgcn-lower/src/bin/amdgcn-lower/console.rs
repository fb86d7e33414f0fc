//! Messages on standard error, as rustc writes them.

use std::cell::OnceCell;
use std::io::Write;
use std::ops::Range;

use amdgcn_driver::{Diagnostic, Severity};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Prints text that may be styled. Colour stays only where it is wanted.
pub fn say(text: &str) {
    // There is nowhere to report that standard error is closed.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// The bytes that [`say`] would write.
pub fn for_stderr(text: &str) -> Vec<u8> {
    match anstream::AutoStream::choice(&std::io::stderr()) {
        anstream::ColorChoice::Never => anstream::adapter::strip_str(text).to_string().into_bytes(),
        _ => text.into(),
    }
}

/// Prints diagnostics that belong to no input.
pub fn complain(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| say(&finish(title(diagnostic), diagnostic)));
}

/// An input, to quote in messages.
pub struct Excerpts<'a> {
    name: &'a str,
    text: &'a str,
    lines: OnceCell<Vec<&'a str>>,
}

impl<'a> Excerpts<'a> {
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, lines: OnceCell::new() }
    }

    pub fn render_all(&self, diagnostics: &[Diagnostic]) -> String {
        diagnostics.iter().map(|diagnostic| self.render(diagnostic)).collect()
    }

    /// Points at the word in the diagnostic's column, or else at its whole line.
    pub fn render(&self, diagnostic: &Diagnostic) -> String {
        self.render_span(diagnostic, |line| {
            let Some(column) = diagnostic.column else {
                return line.len() - line.trim_start().len()..line.trim_end().len();
            };
            let start = line.floor_char_boundary((column as usize).saturating_sub(1));
            start..line[start..].find([' ', ',', '(', ')']).map_or(line.len(), |length| start + length)
        })
    }

    /// Points at the bytes that `span` picks from the diagnostic's line.
    pub fn render_span(&self, diagnostic: &Diagnostic, span: impl Fn(&str) -> Range<usize>) -> String {
        let lines = self.lines.get_or_init(|| self.text.lines().collect());
        let number = diagnostic.line.map(|number| number as usize);
        let function =
            diagnostic.function.as_ref().map(|name| format!("in function `{}`", name.escape_debug()));
        let name = printable(self.name);
        let group = match number.and_then(|number| Some((number, *lines.get(number.checked_sub(1)?)?))) {
            Some((number, line)) => {
                let Range { start, end } = span(line);
                let span = line.floor_char_boundary(start.min(end))..line.ceil_char_boundary(end);
                let mark = AnnotationKind::Primary.span(span).label(function);
                title(diagnostic)
                    .element(Snippet::source(line).path(name).line_start(number).annotation(mark))
            }
            None => {
                let origin = number.into_iter().fold(Origin::path(name), Origin::line);
                let place = function.map(|function| match diagnostic.location {
                    Some(position) => format!("{function}, at instruction {}", u64::from(position) + 1),
                    None => function,
                });
                title(diagnostic).element(origin).elements(place.map(|place| Level::NOTE.message(place)))
            }
        };
        finish(group, diagnostic)
    }
}

/// Text with its control characters escaped, so that it stays on its line and cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    text.chars()
        .for_each(|it| if it.is_control() { escaped.extend(it.escape_default()) } else { escaped.push(it) });
    escaped
}

fn title(diagnostic: &Diagnostic) -> Group<'_> {
    let level = if diagnostic.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    Group::with_title(level.primary_title(&diagnostic.message))
}

fn finish(group: Group<'_>, diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.as_deref().map(|help| Level::HELP.message(printable(help)));
    Renderer::styled().render(&[group.elements(help)]) + "\n\n"
}
