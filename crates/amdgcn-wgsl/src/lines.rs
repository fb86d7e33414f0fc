//! From bytes of the source to its lines, and back.

use std::ops::Range;

/// Where each line starts. A line ends with LF, CR or both.
#[derive(Clone, Debug)]
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(source: &str) -> Self {
        let ends = source.match_indices(['\n', '\r']).filter(|&(at, _)| !source[at..].starts_with("\r\n"));
        Self(std::iter::once(0).chain(ends.map(|(at, _)| at + 1)).collect())
    }

    /// The line of a byte, from 1.
    pub fn of(&self, byte: usize) -> u32 {
        self.0.partition_point(|&start| start <= byte) as u32
    }

    /// The bytes of a line, without the white space around it.
    pub fn span(&self, source: &str, line: u32) -> Option<Range<usize>> {
        let start = *self.0.get((line as usize).checked_sub(1)?)?;
        let text = source.get(start..)?.split(['\n', '\r']).next()?.trim_end();
        Some(start + text.len() - text.trim_start().len()..start + text.len())
    }
}
