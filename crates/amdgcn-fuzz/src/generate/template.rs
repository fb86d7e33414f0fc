//! The little language in which the tables describe instructions.
//!
//! A template is lines that end in `;`. A line has the type `T` of its row unless it starts with
//! another and `:`. A result is offered to later templates if it is the last, or if `+` precedes the line.
//!
//! | text | stands for |
//! |---|---|
//! | `T`, `E`, `W` | the row's type, that of its lanes, and the lane's width in bits less one |
//! | `{a\|b}` | one of the choices |
//! | `#N` | a number below N |
//! | `$TYPE`, `~TYPE` | a value or a constant, with and without its type |
//! | `^N` | the result of line N |
//! | `@@` | `@llvm.amdgcn.` |
//! | `F` | now and then, fast-math flags |

use super::generator::Generator;
use super::values::{DATA, bits_of, lanes_of, pick};
use crate::program::Ty;

const FLAGS: [&str; 8] =
    ["contract ", "contract ", "nsz ", "nnan ", "afn ", "arcp ", "nnan ninf nsz ", "afn arcp contract "];

impl Generator {
    /// Emits a template and returns its last result, which it does not offer.
    pub(super) fn expand(&mut self, ty: Ty, template: &str) -> String {
        self.expand_typed(ty, template).0
    }

    pub(super) fn expand_and_offer(&mut self, ty: Ty, template: &str) {
        let (name, ty) = self.expand_typed(ty, template);
        self.offer(name, &ty);
    }

    fn expand_typed(&mut self, ty: Ty, template: &str) -> (String, String) {
        let (mut results, mut last_type) = (Vec::new(), String::new());
        for line in self.choose(template).split(';').map(str::trim) {
            let (is_offered, line) = line.strip_prefix('+').map_or((false, line), |line| (true, line));
            let (own_type, line) = line.split_once(": ").unwrap_or(("T", line));
            last_type = self.fill(ty, own_type, &[]);
            let text = self.fill(ty, line, &results);
            results.push(self.emit(&last_type, text));
            if is_offered {
                self.offer(results[results.len() - 1].clone(), &last_type);
            }
        }
        (results.pop().unwrap_or_default(), last_type)
    }

    /// Settles the choices, innermost first. Braces without a bar are LLVM's.
    fn choose(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        while let Some(bar) = text.rfind('|') {
            let start = text[..bar].rfind('{').unwrap_or(0);
            let end = start + text[start..].find('}').unwrap_or(0);
            let choice = pick(&mut self.rng, &text[start + 1..end].split('|').collect::<Vec<_>>()).to_owned();
            text.replace_range(start..=end, &choice);
        }
        text
    }

    fn fill(&mut self, ty: Ty, mut line: &str, results: &[String]) -> String {
        let mut text = String::new();
        while let Some(at) = line.find(['T', 'E', 'W', 'F', '#', '^', '$', '~']) {
            text += &line[..at];
            let (sign, rest) = (line.as_bytes()[at], &line[at + 1..]);
            let digits = rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len());
            let number = rest[..digits].parse().unwrap_or(0);
            line = rest;
            match sign {
                b'T' => text += ty,
                b'E' => text += lanes_of(ty).1,
                b'W' => text += &(bits_of(lanes_of(ty).1) - 1).to_string(),
                b'F' if self.uses_flags && self.rng.bool() => text += pick(&mut self.rng, &FLAGS),
                b'F' => {}
                b'#' => (text, line) = (text + &self.rng.usize(..number).to_string(), &rest[digits..]),
                b'^' => (text, line) = (text + &results[number], &rest[digits..]),
                _ => {
                    let named = DATA.iter().chain(&["i1"]).map(|&ty| (ty, ty));
                    let mut spellings = named.chain([("T", ty), ("E", lanes_of(ty).1)]);
                    let (spelling, ty) =
                        spellings.find(|(spelling, _)| rest.starts_with(spelling)).expect("a type follows");
                    let value =
                        if sign == b'$' && !self.one_in(8) { self.variable(ty) } else { self.operand(ty) };
                    text += &if sign == b'$' { format!("{ty} {value}") } else { value };
                    line = &rest[spelling.len()..];
                }
            }
        }
        (text + line).replace("@@", "@llvm.amdgcn.")
    }
}
