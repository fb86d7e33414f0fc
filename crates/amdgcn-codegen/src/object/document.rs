//! The metadata of PAL and HSA: a tree that is MessagePack in an object, and YAML in assembly.

use std::collections::BTreeMap;
use std::fmt::Write;

use rmpv::Value;

/// `rmpv` counts two for each level.
const MAX_DEPTH: usize = 128;

/// The variants come in the order in which LLVM sorts the keys of a map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    Negative(i64),
    Unsigned(u64),
    Bool(bool),
    String(String),
    Array(Vec<Node>),
    Map(BTreeMap<Node, Node>),
    /// Any other value of the front end's, as MessagePack.
    Opaque(Vec<u8>),
}

impl Default for Node {
    fn default() -> Self {
        Self::Map(BTreeMap::new())
    }
}

/// Editing. A node of another kind than an edit needs is replaced.
impl Node {
    pub fn get(&self, key: &str) -> Option<&Self> {
        if let Self::Map(map) = self { map.get(&key.into()) } else { None }
    }

    pub fn as_map(&mut self) -> &mut BTreeMap<Self, Self> {
        match self {
            Self::Map(map) => map,
            _ => {
                *self = Self::default();
                self.as_map()
            }
        }
    }

    pub fn entry(&mut self, key: impl Into<Self>) -> &mut Self {
        self.as_map().entry(key.into()).or_default()
    }

    pub fn set(&mut self, key: &str, value: impl Into<Self>) {
        self.as_map().insert(key.into(), value.into());
    }

    pub fn set_some(&mut self, key: &str, value: Option<impl Into<Self>>) {
        self.as_map().extend(value.map(|value| (key.into(), value.into())));
    }

    pub fn first_element(&mut self) -> &mut Self {
        if !matches!(self, Self::Array(elements) if !elements.is_empty()) {
            *self = Self::Array(vec![Self::default()]);
        }
        match self {
            Self::Array(elements) => &mut elements[0],
            other => other,
        }
    }
}

/// MessagePack.
impl Node {
    pub fn decode(mut bytes: &[u8]) -> Option<Self> {
        rmpv::decode::read_value_with_max_depth(&mut bytes, MAX_DEPTH).ok().map(Self::of_value)
    }

    pub fn encode(&self) -> Vec<u8> {
        encoded(&self.to_value())
    }

    fn of_value(value: Value) -> Self {
        match value {
            Value::Integer(number) if let Some(number) = number.as_u64() => Self::Unsigned(number),
            Value::Integer(number) if let Some(number) = number.as_i64() => Self::Negative(number),
            Value::Boolean(truth) => Self::Bool(truth),
            Value::String(ref text) if let Some(text) = text.as_str() => text.into(),
            Value::Array(elements) => Self::Array(elements.into_iter().map(Self::of_value).collect()),
            Value::Map(entries) => Self::Map(
                entries
                    .into_iter()
                    .map(|(key, value)| (Self::of_value(key), Self::of_value(value)))
                    .collect(),
            ),
            other => Self::Opaque(encoded(&other)),
        }
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Negative(number) => (*number).into(),
            Self::Unsigned(number) => (*number).into(),
            Self::Bool(truth) => (*truth).into(),
            Self::String(text) => text.as_str().into(),
            Self::Array(elements) => Value::Array(elements.iter().map(Self::to_value).collect()),
            Self::Map(map) => {
                Value::Map(map.iter().map(|(key, value)| (key.to_value(), value.to_value())).collect())
            }
            Self::Opaque(bytes) => rmpv::decode::read_value(&mut bytes.as_slice()).unwrap_or(Value::Nil),
        }
    }
}

fn encoded(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing to a vector cannot fail.
    let _ = rmpv::encode::write_value(&mut bytes, value);
    bytes
}

/// YAML.
impl Node {
    /// `None` if LLVM would not read the same tree back from any text.
    pub fn yaml(&self) -> Option<String> {
        let mut out = String::from("---\n");
        self.write_value(0, &mut out)?;
        Some(out + "...\n")
    }

    fn is_block(&self) -> bool {
        match self {
            Self::Array(elements) => !elements.is_empty(),
            Self::Map(map) => !map.is_empty(),
            _ => false,
        }
    }

    /// Writes whole lines, of which the first has its indentation already.
    fn write_value(&self, indent: usize, out: &mut String) -> Option<()> {
        let start_line = |is_first: bool, indent: usize, out: &mut String| {
            out.extend(std::iter::repeat_n(' ', if is_first { 0 } else { indent }));
        };
        match self {
            Self::Array(elements) if self.is_block() => {
                elements.iter().enumerate().try_for_each(|(index, element)| {
                    start_line(index == 0, indent, out);
                    out.push_str("- ");
                    element.write_value(indent + 2, out)
                })
            }
            Self::Map(map) if self.is_block() => {
                map.iter().enumerate().try_for_each(|(index, (key, value))| {
                    start_line(index == 0, indent, out);
                    // LLVM reads no tag on a key.
                    if matches!(key, Self::Array(_) | Self::Map(_))
                        || matches!(key, Self::String(text) if needs_tag(text))
                    {
                        return None;
                    }
                    key.write_scalar(out)?;
                    out.push_str(if value.is_block() { ":\n" } else { ": " });
                    start_line(!value.is_block(), indent + 2, out);
                    value.write_value(indent + 2, out)
                })
            }
            _ => self.write_scalar(out).map(|()| out.push('\n')),
        }
    }

    fn write_scalar(&self, out: &mut String) -> Option<()> {
        match self {
            Self::Negative(number) => write!(out, "{number}"),
            Self::Unsigned(number @ ..0x2000) => write!(out, "{number}"),
            // Registers, their values and hashes.
            Self::Unsigned(number) => write!(out, "{number:#x}"),
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::String(text) => write_string(text, out),
            Self::Array(_) => write!(out, "[]"),
            Self::Map(_) => write!(out, "{{}}"),
            Self::Opaque(_) => return None,
        }
        .ok()
    }
}

/// Whether LLVM might take the text for a number or a boolean, which it tries even within quotes.
fn needs_tag(text: &str) -> bool {
    let lower = text.to_ascii_lowercase();
    !text
        .strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        || matches!(
            &*lower,
            "y" | "n" | "yes" | "no" | "true" | "false" | "on" | "off" | "null" | "inf" | "infinity" | "nan"
        )
        || lower.starts_with("nan(")
}

fn write_string(text: &str, out: &mut String) -> std::fmt::Result {
    out.push_str(if needs_tag(text) { "!str " } else { "" });
    if !needs_tag(text) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)) {
        return out.write_str(text);
    }
    out.push('"');
    for character in text.chars() {
        match character {
            ' '..='~' if !matches!(character, '"' | '\\') => out.push(character),
            _ => write!(out, "\\U{:08x}", u32::from(character))?,
        }
    }
    out.write_char('"')
}

macro_rules! conversions {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Node {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
conversions!(u16 => Unsigned, u32 => Unsigned, bool => Bool, &str => String, String => String);

impl<T: Into<Node>> FromIterator<T> for Node {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Self::Array(elements.into_iter().map(Into::into).collect())
    }
}
