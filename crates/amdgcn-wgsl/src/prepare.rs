//! Readies the source for naga: refuses what would overflow its stack, and supplies the two parts of WGSL's
//! `subgroups` extension that it lacks. Every byte keeps its place.

use std::collections::HashMap;

use naga::Span;

use crate::error::{Error, Result};

/// The size of the largest source.
pub const SOURCE_BYTES: usize = 16 << 20;
/// A stack that is enough for any source, even in a build without optimisation.
pub const STACK_BYTES: usize = 1 << 30;

/// The most operators that may lie between an operand and its statement, and the longest chain of `else if`.
const LONGEST_CHAIN: usize = 4096;
/// naga follows references between declarations by recursion.
const MOST_DECLARATIONS: usize = 100_000;

const ELECT: &str = "subgroupElect";

/// The text for naga. A function past the end of `source` stands for `subgroupElect`.
pub fn prepare(source: &str) -> Result<String> {
    if source.len() > SOURCE_BYTES {
        return Err(Error::new(format!("the source is larger than {} MiB", SOURCE_BYTES >> 20)));
    }
    check_depth(source)?;
    let mut text = source.to_owned();
    let (mut previous, mut is_in_enable, mut calls_elect, mut declares_elect) = ("", false, false, false);
    for (at, token) in tokens(source) {
        match token {
            "enable" => is_in_enable = true,
            ";" => is_in_enable = false,
            // naga always has the functions, and refuses the name. Another keeps the list whole.
            "subgroups" if is_in_enable => text.replace_range(at..at + token.len(), "f16      "),
            ELECT if matches!(previous, "fn" | "struct" | "alias") => declares_elect = true,
            "(" if previous == ELECT => calls_elect = true,
            _ => {}
        }
        previous = token;
    }
    if calls_elect && !declares_elect {
        text += &format!("\nfn {ELECT}() -> bool {{ return true; }}");
    }
    Ok(text)
}

/// Where each function is named. naga keeps no place for an entry point.
pub fn function_names(source: &str) -> HashMap<String, Span> {
    let names = tokens(source).zip(tokens(source).skip(1)).filter(|((_, keyword), _)| *keyword == "fn");
    names.map(|(_, (at, name))| (name.to_owned(), Span::from(at..at + name.len()))).collect()
}

/// What has been chained so far within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Chain {
    operators: usize,
    elses: usize,
}

/// naga limits the nesting of brackets, but `a + b + c` and `else if` nest without any.
fn check_depth(source: &str) -> Result<()> {
    let (mut outer, mut chain, mut declarations) = (Vec::new(), Chain::default(), 0);
    let mut previous = "";
    for (at, token) in tokens(source) {
        let start = outer.last().copied().unwrap_or_default();
        match token {
            "(" | "[" | "{" => {
                chain.operators += usize::from(token == "[");
                outer.push(chain);
            }
            ")" | "]" | "}" => chain = outer.pop().unwrap_or_default(),
            "," | ";" => chain.operators = start.operators,
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<" | ">" | "!" | "~" | "." => {
                chain.operators += 1
            }
            "else" => chain = Chain { elses: chain.elses + 1, ..start },
            "if" if previous == "else" => {}
            "if" | "for" | "while" | "switch" | "fn" | "struct" => chain = start,
            _ => {}
        }
        let is_declaration = matches!(token, "fn" | "struct" | "alias" | "const" | "override" | "var");
        declarations += usize::from(is_declaration && outer.is_empty());
        let excess = if chain.operators > LONGEST_CHAIN {
            format!("an expression has a chain of more than {LONGEST_CHAIN} operators")
        } else if chain.elses > LONGEST_CHAIN {
            format!("a statement has a chain of more than {LONGEST_CHAIN} `else`")
        } else if declarations > MOST_DECLARATIONS {
            format!("the module has more than {MOST_DECLARATIONS} declarations")
        } else {
            previous = token;
            continue;
        };
        return Err(Error::new(excess).at(Span::from(at..at + token.len())).note("split it"));
    }
    Ok(())
}

/// The words and the other characters, with their places, without white space and comments.
fn tokens(source: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let mut rest = source;
    std::iter::from_fn(move || {
        rest = skip_blanks(rest);
        let first = rest.chars().next()?;
        let word = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len());
        let (at, (token, after)) = (source.len() - rest.len(), rest.split_at(word.max(first.len_utf8())));
        rest = after;
        Some((at, token))
    })
}

fn skip_blanks(mut text: &str) -> &str {
    let ends_line = |it| matches!(it, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    // Block comments nest.
    let mut depth = 0usize;
    loop {
        let mut after_first = text.chars();
        text = match after_first.next() {
            Some('/') if text.starts_with("/*") => {
                depth += 1;
                &text[2..]
            }
            Some('*') if depth > 0 && text.starts_with("*/") => {
                depth -= 1;
                &text[2..]
            }
            Some('/') if depth == 0 && text.starts_with("//") => text.trim_start_matches(|it| !ends_line(it)),
            Some(first) if depth > 0 || first.is_whitespace() => after_first.as_str(),
            _ => return text,
        };
    }
}
