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

/// Splits a text after the name that it starts with, which may be empty.
#[inline]
pub(super) fn split_name(text: &[u8]) -> (&[u8], &[u8]) {
    const IN_NAME: [bool; 256] = alphanumerics_and(b"-$._");
    text.split_at(text.iter().take_while(|&&byte| IN_NAME[usize::from(byte)]).count())
}

impl<'a> Names<'a> {
    #[inline]
    pub fn symbol(&mut self, name: &'a [u8]) -> Option<Symbol> {
        if name.first()?.is_ascii_digit() {
            let digit = |byte: u8| byte.is_ascii_digit().then(|| u32::from(byte - b'0'));
            let number =
                name.iter().try_fold(0u32, |high, &byte| high.checked_mul(10)?.checked_add(digit(byte)?));
            return number.map(Symbol::Number);
        }
        let index = *self.known.entry(name).or_insert_with(|| {
            self.named.push(None);
            self.named.len() as u32 - 1
        });
        (name.len() <= LONGEST).then_some(Symbol::Name(index))
    }

    /// What has no name takes the next number.
    #[inline]
    pub fn define(&mut self, name: Option<&'a [u8]>, meaning: Meaning) -> Option<()> {
        self.definitions += 1;
        match name.map_or(Some(Symbol::Number(self.numbered.len() as u32)), |name| self.symbol(name))? {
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

    #[inline]
    pub fn meaning(&self, symbol: Symbol) -> Option<Meaning> {
        match symbol {
            Symbol::Number(number) => *self.numbered.get(number as usize)?,
            Symbol::Name(index) => self.named[index as usize],
        }
    }
}
