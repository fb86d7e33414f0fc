//! What the local names of one function stand for.

use amdgcn_ir::Block;
use rustc_hash::FxHashMap;

use crate::source::tokens::alphanumerics_and;

/// LLVM refuses a longer name.
const LONGEST: usize = 1024;

/// A name, or a number as in `%7`.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Number(u32),
    /// Counts the function's names.
    Name(u32),
}

#[derive(Clone, Copy)]
pub(super) enum Meaning {
    /// A position among the function's parameters and instructions.
    Local(u32),
    Block(Block),
}

#[derive(Default)]
pub(super) struct Names<'a> {
    known: FxHashMap<&'a [u8], u32>,
    named: Vec<Option<Meaning>>,
    numbered: Vec<Option<Meaning>>,
    definitions: usize,
}

const IN_NAME: [bool; 256] = alphanumerics_and(b"-$._");

/// Splits a text after the name that it starts with, which may be empty.
#[inline]
pub(super) fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| IN_NAME[usize::from(byte)]).count())
}

impl<'a> Names<'a> {
    /// The name or the number that a text starts with, and the text after it.
    #[inline]
    pub fn read(&mut self, text: &'a [u8]) -> Option<(Symbol, &'a [u8])> {
        let (mut number, mut rest) = (0u32, text);
        while let [digit @ b'0'..=b'9', tail @ ..] = rest {
            (number, rest) = (number.wrapping_mul(10).wrapping_add(u32::from(digit - b'0')), tail);
        }
        match text.len() - rest.len() {
            0 => self.read_name(text),
            1..=9 if rest.first().is_none_or(|&next| !IN_NAME[usize::from(next)]) => {
                Some((Symbol::Number(number), rest))
            }
            _ => None,
        }
    }

    fn read_name(&mut self, text: &'a [u8]) -> Option<(Symbol, &'a [u8])> {
        let (name, rest) = split_name(text);
        let index = *self.known.entry(name).or_insert_with(|| {
            self.named.push(None);
            self.named.len() as u32 - 1
        });
        (1..=LONGEST).contains(&name.len()).then_some((Symbol::Name(index), rest))
    }

    /// What has no name takes the next number.
    #[inline]
    pub fn define(&mut self, name: Option<Symbol>, meaning: Meaning) -> Option<()> {
        self.definitions += 1;
        match name.unwrap_or(Symbol::Number(self.numbered.len() as u32)) {
            Symbol::Name(index) => self.named[index as usize].replace(meaning).is_none().then_some(()),
            Symbol::Number(number) => {
                // Numbers rise. They may skip, but our table is not to outgrow the text.
                let allowed = self.numbered.len()..4 * self.definitions + 256;
                allowed.contains(&(number as usize)).then(|| {
                    self.numbered.resize(number as usize, None);
                    self.numbered.push(Some(meaning));
                })
            }
        }
    }

    /// A number above all that are defined.
    pub fn free_number(&self) -> u32 {
        self.numbered.len() as u32
    }

    #[inline]
    pub fn meaning(&self, symbol: Symbol) -> Option<Meaning> {
        match symbol {
            Symbol::Number(number) => *self.numbered.get(number as usize)?,
            Symbol::Name(index) => self.named[index as usize],
        }
    }
}
