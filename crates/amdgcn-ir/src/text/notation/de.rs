//! From a [`Term`] to a value. The wanted type says what the term means.

use serde::de::value::{Error, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::term::{Term, spelling};

type Result<T> = std::result::Result<T, Error>;

impl Term {
    /// What the parentheses after a variant's name hold, where that is no struct.
    fn unwrapped(&self) -> &Self {
        match self {
            Self::Fields(fields)
                if let [(name, only)] = &fields[..]
                    && name.is_empty() =>
            {
                only
            }
            _ => self,
        }
    }

    fn members(&self) -> Result<Vec<&Self>> {
        match self {
            Self::Zero => Ok(Vec::new()),
            Self::List(items) => Ok(items.iter().collect()),
            _ => Err(Error::custom(format_args!("expected a list, not `{self}`"))),
        }
    }
}

fn visit_padded<'de, V: Visitor<'de>>(
    mut members: Vec<&Term>,
    length: usize,
    visitor: V,
) -> Result<V::Value> {
    members.resize(length.max(members.len()), &Term::Zero);
    SeqDeserializer::new(members.into_iter()).deserialize_any(visitor)
}

impl IntoDeserializer<'_, Error> for &Term {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &Term {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match *self.unwrapped() {
            Term::Zero => visitor.visit_u64(0),
            Term::Integer(number) if let Ok(number) = u64::try_from(number) => visitor.visit_u64(number),
            Term::Integer(number) if let Ok(number) = i64::try_from(number) => visitor.visit_i64(number),
            Term::Integer(number) => visitor.visit_i128(number),
            _ => Err(Error::custom(format_args!("expected a number, not `{self}`"))),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.unwrapped() {
            Term::Zero => visitor.visit_bool(false),
            Term::Word(word, None) if let Ok(value) = word.parse() => visitor.visit_bool(value),
            _ => Err(Error::custom(format_args!("expected `true` or `false`, not `{self}`"))),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.unwrapped() {
            Term::Zero => visitor.visit_str(""),
            Term::Text(text) | Term::Word(text, None) => visitor.visit_str(text),
            _ => Err(Error::custom(format_args!("expected a string, not `{self}`"))),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if *self.unwrapped() == Term::Zero { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(0, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        visit_padded(self.unwrapped().members()?, length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let mut fields: Vec<_> = match self {
            Term::Zero => Vec::new(),
            Term::Fields(fields) => Term::named(fields).collect(),
            _ => return Err(Error::custom(format_args!("expected fields in parentheses, not `{self}`"))),
        };
        if let Some((name, _)) = fields.iter().find(|(name, _)| !names.contains(name)) {
            return Err(Error::unknown_field(name, names));
        }
        for name in names {
            if fields.iter().all(|(other, _)| other != name) {
                fields.push((name, Term::Zero));
            }
        }
        visitor.visit_map(MapDeserializer::new(fields.iter().map(|(name, term)| (*name, term))))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        kind: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let (index, payload) = match self.unwrapped() {
            Term::Zero => (Some(0), None),
            Term::Word(word, payload) => {
                (names.iter().position(|name| spelling(name) == *word), payload.as_deref())
            }
            _ => (None, None),
        };
        let index = index.ok_or_else(|| Error::custom(format_args!("`{self}` is no `{kind}`")))?;
        visitor.visit_enum(Variant { name: names[index], payload: payload.unwrap_or(&Term::Zero) })
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 f32 f64 char bytes byte_buf unit unit_struct tuple_struct map
        identifier ignored_any
    }
}

struct Variant<'t> {
    name: &'static str,
    payload: &'t Term,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        Ok((seed.deserialize(self.name.into_deserializer())?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        match self.payload {
            Term::Zero => Ok(()),
            payload => Err(Error::custom(format_args!("`{}` takes no `{payload}`", spelling(self.name)))),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.payload)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let members = match self.payload {
            Term::Fields(fields) if fields.iter().all(|(name, _)| name.is_empty()) => {
                fields.iter().map(|(_, member)| member).collect()
            }
            other => other.members()?,
        };
        visit_padded(members, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: &'static [&'static str], visitor: V) -> Result<V::Value> {
        self.payload.deserialize_struct(self.name, names, visitor)
    }
}
