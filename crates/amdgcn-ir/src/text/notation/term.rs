//! The tree between a value and its notation.

use std::fmt::{self, Display, Formatter};

use crate::text::cursor::{Cursor, SyntaxError};
use crate::text::pieces::{list, quoted};

/// No type of either IR nests half as deep.
const DEEPEST: u32 = 32;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    /// The zero of whatever type is wanted: `_`.
    Zero,
    Integer(i128),
    Text(String),
    /// A variant or a truth value, with its payload.
    Word(String, Option<Box<Term>>),
    List(Vec<Term>),
    /// Named fields, or the members of a tuple variant with empty names.
    Fields(Vec<(String, Term)>),
}

impl Term {
    pub fn bool(value: bool) -> Self {
        Self::Word(value.to_string(), None)
    }

    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Self, SyntaxError> {
        Self::parse_at(cursor, 0)
    }

    fn parse_at(cursor: &mut Cursor<'_>, depth: u32) -> Result<Self, SyntaxError> {
        let inner = |cursor: &mut Cursor<'_>| Self::parse_at(cursor, depth + 1);
        let field = |cursor: &mut Cursor<'_>| match inner(cursor)? {
            Self::Word(name, None) if cursor.eat("=") => Ok((name, inner(cursor)?)),
            term => Ok((String::new(), term)),
        };
        if depth > DEEPEST {
            Err(cursor.error("this nests too deep"))
        } else if cursor.eat("(") {
            cursor.list_until(")", field).map(Self::Fields)
        } else if cursor.eat("[") {
            cursor.list_until("]", inner).map(Self::List)
        } else if cursor.is_at("\"") {
            cursor.string().map(Self::Text)
        } else if let Some(number) = cursor.integer() {
            Ok(Self::Integer(number))
        } else {
            let start = *cursor;
            match cursor.word() {
                "" => Err(cursor.error("expected a name, a number, a string or a list")),
                "_" => Ok(Self::Zero),
                // With a space between them, the parentheses belong to something else.
                word if start.is_at(&format!("{word}(")) || cursor.eat(".") => {
                    Ok(Self::Word(word.into(), Some(inner(cursor)?.into())))
                }
                word => Ok(Self::Word(word.into(), None)),
            }
        }
    }

    /// The fields, where a name alone stands for one that is true.
    pub fn named(fields: &[(String, Self)]) -> impl Iterator<Item = (&str, Self)> {
        fields.iter().map(|(name, term)| match term {
            Self::Word(flag, None) if name.is_empty() => (flag.as_str(), Self::bool(true)),
            _ => (name.as_str(), term.clone()),
        })
    }

    /// Drops the fields, at any depth, that `base` has too.
    pub fn without(self, base: &Self) -> Self {
        match (self, base) {
            (Self::Fields(fields), Self::Fields(base)) => {
                let change =
                    |(name, term): (String, Self)| match base.iter().find(|(other, _)| *other == name) {
                        Some((_, base)) => (term != *base).then(|| (name, term.without(base))),
                        None => Some((name, term)),
                    };
                Self::Fields(fields.into_iter().filter_map(change).collect())
            }
            (term, _) => term,
        }
    }

    /// The inverse of [`Self::without`].
    pub fn over(self, base: Self) -> Self {
        match (self, base) {
            (Self::Fields(changes), Self::Fields(mut fields)) => {
                for (name, change) in Self::named(&changes) {
                    match fields.iter_mut().find(|(other, _)| other == name) {
                        Some((_, term)) => *term = change.over(std::mem::replace(term, Self::Zero)),
                        None => fields.push((name.into(), change)),
                    }
                }
                Self::Fields(fields)
            }
            (term, _) => term,
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zero => f.write_str("_"),
            Self::Integer(number @ 0x1_0000..) => write!(f, "{number:#x}"),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Text(text) => quoted(text).fmt(f),
            Self::Word(word, None) => f.write_str(word),
            Self::Word(word, Some(payload)) => match **payload {
                Self::Fields(_) => write!(f, "{word}{payload}"),
                Self::Word(..) => write!(f, "{word}.{payload}"),
                _ => write!(f, "{word}({payload})"),
            },
            Self::List(items) => write!(f, "[{}]", list(items, |f, item| item.fmt(f))),
            Self::Fields(fields) => {
                let fields = list(fields, |f, (name, term)| match term {
                    _ if name.is_empty() => term.fmt(f),
                    _ if *term == Self::bool(true) => f.write_str(name),
                    _ => write!(f, "{name}={term}"),
                });
                write!(f, "({fields})")
            }
        }
    }
}

/// A variant's name in the text: `FAdd` is `fadd`, and `UMulHigh` is `umul_high`.
pub(super) fn spelling(variant: &str) -> String {
    let mut word = String::new();
    for (previous, c) in "A".chars().chain(variant.chars()).zip(variant.chars()) {
        if c.is_uppercase() && !previous.is_uppercase() {
            word.push('_');
        }
        word.push(c.to_ascii_lowercase());
    }
    word
}
