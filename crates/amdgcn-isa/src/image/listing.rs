//! The assembler and the disassembler: whole texts of image instructions, and of their bytes in hex.

use std::fmt::Write;
use std::ops::Range;

use super::ImageInst;
use super::scanner::{Scanner, SyntaxError, fail};
use crate::Target;

/// What is wrong with one line of a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ListingError {
    /// The line, counted from 1.
    pub line: usize,
    /// The bytes at fault, counted from the start of the line.
    pub span: Range<usize>,
    /// What is wrong, and what was expected.
    pub message: String,
}

/// Assembles a text of image instructions: a line of lower-case hex for each, or every error.
pub fn assemble(text: &str, target: Target) -> Result<String, Vec<ListingError>> {
    translate_lines(&without_comments(text), |line, out| {
        let words = ImageInst::parse(line, target)?
            .encode(target)
            .or_else(|error| fail(0..line.len(), error.message))?;
        for byte in words.iter().flat_map(|word| word.to_le_bytes()) {
            // Writing to a string cannot fail.
            let _ = write!(out, "{byte:02x}");
        }
        out.push('\n');
        Ok(())
    })
}

/// Disassembles lines of hex, each of one or more whole instructions. A line is plain digits, a list of bytes such
/// as `0x00,0x0f`, or dwords such as `F0001200 00000000`, with or without what llvm-mc or llvm-objdump put around them.
pub fn disassemble(text: &str, target: Target) -> Result<String, Vec<ListingError>> {
    translate_lines(&without_comments(&uncover_encodings(text)), |line, out| {
        let (bytes, spans) = read_hex(line)?;
        let (words, stray) = bytes.as_chunks();
        if !stray.is_empty() {
            let span = spans[bytes.len() - stray.len()].start..spans[bytes.len() - 1].end;
            return fail(span, format!("expected whole dwords, found {} bytes", bytes.len()));
        }
        let words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let mut next = 0;
        while next < words.len() {
            let span = spans[4 * next].start..spans[bytes.len() - 1].end;
            let mut inst =
                ImageInst::decode(&words[next..], target).or_else(|error| fail(span, error.message))?;
            next += usize::from(inst.encoded_dwords(target));
            let count = inst.data_dwords_for_llvm_mc(target.image_unit());
            inst.data.iter_mut().for_each(|data| data.count = count);
            inst.print(target, out);
            out.push('\n');
        }
        Ok(())
    })
}

fn translate_lines(
    text: &str,
    mut translate: impl FnMut(&str, &mut String) -> Result<(), SyntaxError>,
) -> Result<String, Vec<ListingError>> {
    let (mut out, mut errors) = (String::new(), Vec::new());
    // llvm-mc starts its own output with `.text`.
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !matches!(line.trim(), "" | ".text")) {
        if let Err(SyntaxError { span, message }) = translate(line, &mut out) {
            errors.push(ListingError { line: index + 1, span, message });
        }
    }
    if errors.is_empty() { Ok(out) } else { Err(errors) }
}

/// Appends spaces in place of `text`, so that what follows keeps its line and column.
fn push_blanked(out: &mut String, text: &str) {
    out.extend(text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
}

/// The text with each `;`, `#`, `//` and `/* */` comment blanked. One that never ends stays.
fn without_comments(text: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find([';', '#', '/']) {
        let (before, from) = rest.split_at(start);
        out.push_str(before);
        let length = match from.as_bytes() {
            [b'/', b'*', ..] => match from[2..].find("*/") {
                Some(inside) => inside + 4,
                None => return out + from,
            },
            [b'/', b'/', ..] | [b';' | b'#', ..] => from.find('\n').unwrap_or(from.len()),
            _ => {
                out.push('/');
                rest = &from[1..];
                continue;
            }
        };
        push_blanked(&mut out, &from[..length]);
        rest = &from[length..];
    }
    out + rest
}

/// Of each line of `llvm-mc -show-encoding` or `llvm-objdump -d`, leaves only the encoding.
fn uncover_encodings(text: &str) -> String {
    const MARK: &str = "encoding:";
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (before, bytes) = line
            .split_at(line.find(MARK).map(|at| at + MARK.len()).or_else(|| address_end(line)).unwrap_or(0));
        push_blanked(&mut out, before);
        out.push_str(bytes);
    }
    out
}

/// The end of the `// 000000000010:` that llvm-objdump writes between an instruction and its dwords.
fn address_end(line: &str) -> Option<usize> {
    let (address, dwords) = line.split_once("// ")?.1.split_once(':')?;
    (address.len() >= 12 && is_hex(address)).then(|| line.len() - dwords.len())
}

fn is_hex(digits: &str) -> bool {
    digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Whether a line is written as dwords. In each image encoding the highest byte of the first dword is at least 0xd0
/// and the lowest is not, so eight digits cannot be read both ways.
fn is_dwords(line: &str) -> bool {
    let first = line.split([' ', '\t', ',', '[']).find(|word| !word.is_empty()).unwrap_or_default();
    first.len() == 8 && u32::from_str_radix(first, 16).is_ok_and(|dword| dword >> 24 >= 0xd0)
}

/// The bytes of a line, and where each was written.
fn read_hex(line: &str) -> Result<(Vec<u8>, Vec<Range<usize>>), SyntaxError> {
    let (mut bytes, mut spans) = (Vec::new(), Vec::new());
    let (mut scanner, is_dwords) = (Scanner::new(line), is_dwords(line));
    loop {
        while scanner.eat(",") || scanner.eat("[") || scanner.eat("]") {}
        let (start, token) = (scanner.start(), scanner.peek());
        if token.is_empty() {
            return Ok((bytes, spans));
        }
        let prefixed = token.strip_prefix("0x").or(token.strip_prefix("0X"));
        let digits = prefixed.unwrap_or(token);
        let is_number = prefixed.is_some() || is_dwords;
        let whole = match digits.len() {
            1 | 2 if prefixed.is_some() => true,
            len if is_number => len == 8,
            len => len.is_multiple_of(2),
        };
        if !whole || !is_hex(digits) {
            return scanner.expected(if is_dwords {
                "a dword of eight hex digits"
            } else {
                "pairs of hex digits, or a byte such as 0x1f"
            });
        }
        let first = bytes.len();
        for at in (0..digits.len()).step_by(2) {
            let end = digits.len().min(at + 2);
            bytes.extend(u8::from_str_radix(&digits[at..end], 16));
            spans.push(start + at..start + end + token.len() - digits.len());
        }
        if is_number {
            bytes[first..].reverse();
        }
        scanner.take();
    }
}
