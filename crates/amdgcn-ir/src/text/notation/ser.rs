//! From a value to its [`Term`].

use serde::de::value::Error;
use serde::ser::{self, Error as _, Impossible, Serialize};

use super::term::{Term, spelling};

#[derive(Clone, Copy)]
pub(super) struct Serializer {
    /// Whether the fields of the outer structs stay even if they are zero.
    pub keeps_zeros: bool,
}

/// A term, and whether leaving it out means the same.
pub(super) struct Written {
    term: Term,
    is_zero: bool,
}

type Result<T = Written> = std::result::Result<T, Error>;

const SHORT: Serializer = Serializer { keeps_zeros: false };

impl Serializer {
    /// A type that has no notation shows the reason instead.
    pub fn term(self, value: &impl Serialize) -> Term {
        value.serialize(self).map_or_else(|cause| Term::Text(cause.to_string()), |written| written.term)
    }

    fn compound(self, variant: Option<(u32, &'static str)>) -> Result<Compound> {
        Ok(Compound {
            serializer: if variant.is_some() { SHORT } else { self },
            variant,
            members: Vec::new(),
        })
    }
}

fn variant(index: u32, name: &str, payload: Option<Written>) -> Written {
    let is_zero = index == 0 && payload.as_ref().is_none_or(|payload| payload.is_zero);
    Written { term: Term::Word(spelling(name), payload.map(|payload| payload.term.into())), is_zero }
}

macro_rules! integers {
    ($($method:ident $ty:ty),*) => {$(
        fn $method(self, number: $ty) -> Result {
            Ok(Written { term: Term::Integer(number.into()), is_zero: number == 0 })
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Written;
    type Error = Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Impossible<Written, Error>;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Impossible<Written, Error>;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);

    fn serialize_bool(self, value: bool) -> Result {
        Ok(Written { term: Term::bool(value), is_zero: !value })
    }

    fn serialize_f32(self, value: f32) -> Result {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, _: f64) -> Result {
        Err(Error::custom("a float has no notation: keep its bits"))
    }

    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(&value.to_string())
    }

    fn serialize_str(self, text: &str) -> Result {
        Ok(Written { term: Term::Text(text.into()), is_zero: text.is_empty() })
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        Ok(Written { is_zero: false, ..value.serialize(SHORT)? })
    }

    fn serialize_unit(self) -> Result {
        Ok(Written { term: Term::Zero, is_zero: true })
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, index: u32, name: &str) -> Result {
        Ok(variant(index, name, None))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        name: &str,
        value: &T,
    ) -> Result {
        Ok(variant(index, name, Some(value.serialize(SHORT)?)))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound> {
        SHORT.compound(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound> {
        SHORT.compound(None)
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Self::SerializeTupleStruct> {
        Err(Error::custom(format_args!("`{name}` has no notation: name its fields")))
    }

    fn serialize_tuple_variant(self, _: &str, index: u32, name: &'static str, _: usize) -> Result<Compound> {
        self.compound(Some((index, name)))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap> {
        Err(Error::custom("a map has no notation: keep a list of pairs"))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Compound> {
        self.compound(None)
    }

    fn serialize_struct_variant(self, _: &str, index: u32, name: &'static str, _: usize) -> Result<Compound> {
        self.compound(Some((index, name)))
    }
}

/// The members of a list, a tuple or a struct so far.
pub(super) struct Compound {
    serializer: Serializer,
    variant: Option<(u32, &'static str)>,
    members: Vec<(&'static str, Written)>,
}

impl Compound {
    fn push(&mut self, name: &'static str, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.members.push((name, value.serialize(self.serializer)?));
        Ok(())
    }

    fn into_list(self) -> Written {
        let is_zero = self.members.is_empty();
        Written {
            term: Term::List(self.members.into_iter().map(|(_, member)| member.term).collect()),
            is_zero,
        }
    }

    fn into_tuple(mut self) -> Written {
        while self.members.pop_if(|(_, member)| member.is_zero).is_some() {}
        self.into_list()
    }

    fn into_fields(self) -> Written {
        let is_zero = self.members.iter().all(|(_, member)| member.is_zero);
        let is_shown = |(name, member): &(&str, Written)| {
            self.serializer.keeps_zeros || name.is_empty() || !member.is_zero
        };
        let fields =
            self.members.into_iter().filter(is_shown).map(|(name, member)| (name.into(), member.term));
        let fields = Written { term: Term::Fields(fields.collect()), is_zero };
        match self.variant {
            Some((index, name)) => variant(index, name, Some(fields)),
            None => fields,
        }
    }
}

macro_rules! compounds {
    ($($kind:ident::$method:ident($($name:ident)?) => $end:ident;)*) => {$(
        impl ser::$kind for Compound {
            type Ok = Written;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<()> {
                self.push([$($name,)? ""][0], value)
            }

            fn end(self) -> Result {
                Ok(self.$end())
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() => into_list;
    SerializeTuple::serialize_element() => into_tuple;
    SerializeTupleVariant::serialize_field() => into_fields;
    SerializeStruct::serialize_field(name) => into_fields;
    SerializeStructVariant::serialize_field(name) => into_fields;
}
