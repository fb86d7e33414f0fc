//! Errors, with the places in the source that they are about.

use std::fmt;
use std::ops::Range;

use amdgcn_lower::Severity;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::lines::Lines;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why something was refused. It displays on one line, and [`Self::render`] quotes the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    /// Bytes of the source, each with what to say about them.
    labels: Vec<(Range<usize>, String)>,
    /// All that the builder and the back end know of the place.
    line: Option<u32>,
    notes: Vec<String>,
}

impl Error {
    /// An error that has no place in the source.
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), labels: Vec::new(), line: None, notes: Vec::new() }
    }

    /// The same with more on its cause, or on the way out.
    pub fn note(mut self, text: impl ToString) -> Self {
        self.notes.push(text.to_string());
        self
    }

    /// The same with what it is about ahead of its message.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// The error as rustc would print it, with ANSI colours. `source` is the text that was parsed.
    pub fn render(&self, path: &str, source: &str) -> String {
        let whole_line = self.line.and_then(|line| Lines::new(source).span(source, line));
        let labels = self.labels.iter().cloned().chain(whole_line.map(|span| (span, String::new())));
        let marks: Vec<_> = labels
            .filter(|(span, _)| source.get(span.clone()).is_some())
            .map(|(span, text)| {
                AnnotationKind::Primary.span(span).label(Some(text).filter(|it| !it.is_empty()))
            })
            .collect();
        let (path, source) = (printable(path), unix_lines(source));
        let title = Group::with_title(Level::ERROR.primary_title(&self.message));
        let group = if marks.is_empty() {
            title.element(Origin::path(path))
        } else {
            title.element(Snippet::source(&source).path(path).annotations(marks))
        };
        let notes = self.notes.iter().map(|note| Level::NOTE.message(printable(note)));
        Renderer::styled().render(&[group.elements(notes)]) + "\n"
    }

    pub(crate) fn unsupported(what: impl fmt::Display) -> Self {
        Self::new(format!("{what} is not supported"))
    }

    /// Gives it a place, unless it has one.
    pub(crate) fn at(self, span: naga::Span) -> Self {
        if self.labels.is_empty() && self.line.is_none() { self.label(span, "") } else { self }
    }

    fn label(mut self, span: naga::Span, text: &str) -> Self {
        self.labels.extend(span.to_range().map(|span| (span, text.to_owned())));
        self
    }

    pub(crate) fn of_parser(cause: &naga::front::wgsl::ParseError) -> Self {
        let error = cause.notes().fold(Self::new(cause.message()), Self::note);
        cause.labels().fold(error, |error, (span, text)| error.label(span, text))
    }

    /// naga goes from the function down to the fault. The fault is the message here, at the narrowest place.
    pub(crate) fn of_validator(cause: &naga::WithSpan<naga::valid::ValidationError>) -> Self {
        let outermost: &dyn std::error::Error = cause.as_inner();
        let mut causes: Vec<_> = std::iter::successors(Some(outermost), |cause| cause.source()).collect();
        let innermost = causes.pop().unwrap_or(outermost);
        let error = causes.into_iter().rev().fold(Self::new(innermost), Self::note);
        let spans = cause.spans().filter_map(|(span, _)| Some((span.to_range()?.len(), *span)));
        error.at(spans.min_by_key(|(length, _)| *length).unwrap_or_default().1)
    }
}

impl From<amdgcn_lower::Error> for Error {
    fn from(cause: amdgcn_lower::Error) -> Self {
        let Some(first) = cause.diagnostics.iter().find(|it| it.severity == Severity::Error) else {
            return Self::new(cause);
        };
        let entry = first.function.iter().map(|name| format!("in the entry point `{name}`"));
        let notes = entry.chain(first.help.clone()).collect();
        // The builder starts with the name of its step, which means nothing in WGSL.
        let after_step = first.message.strip_prefix('`').and_then(|rest| rest.split_once("`: "));
        Self { line: first.line, notes, ..Self::new(after_step.map_or(&*first.message, |(_, cause)| cause)) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.notes.iter().try_for_each(|note| write!(f, "; {note}"))
    }
}

impl std::error::Error for Error {}

/// Text that cannot steer a terminal.
fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\n', "\u{fffd}")
}

/// The same bytes in the same places, with LF at the end of each line.
fn unix_lines(source: &str) -> String {
    source.replace("\r\n", " \n").replace('\r', "\n")
}
