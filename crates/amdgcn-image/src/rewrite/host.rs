//! What the rewrites need to know of an IR.

use std::hash::Hash;

use smallvec::SmallVec;

use crate::ImageOp;

/// Answers questions about the values of an IR.
pub trait Host {
    /// One scalar of 16 or 32 bits. Equal values must hold equal bits.
    type Value: Copy + Eq + Hash;

    /// What is known about how an operand was made. By default, nothing.
    fn origin(&self, _operand: Self::Value) -> Origin<Self::Value> {
        Origin::Unknown
    }

    /// How the program uses a result. By default, it needs all of it.
    fn usage(&self, _result: Self::Value) -> Usage {
        Usage::Whole
    }
}

/// How a value was made. [`Origin::Unknown`] is always a correct answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin<V> {
    /// Nothing is known.
    Unknown,
    /// It may be any bits.
    Undefined,
    /// It is these bits; those of a 16-bit value are the low ones.
    Constant(u32),
    /// It is this half, converted to a float.
    Half(V),
    /// It is this 16-bit integer, extended with zeros.
    ZeroExtended(V),
    /// It is this 16-bit integer, extended with its sign.
    SignExtended(V),
}

/// How a result is used. [`Usage::Whole`] is always a correct answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Usage {
    /// Nothing depends on it.
    Unused,
    /// It is a float that is only ever rounded to a half.
    AsHalf,
    /// It is used in some other way.
    Whole,
}

/// An operand after the rewrites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand<V> {
    /// A value that the program has already.
    Value(V),
    /// A constant that the program must make, of the operand's width.
    Constant(u32),
}

/// One image operation of a program.
#[derive(Clone, Debug)]
pub struct Site<V> {
    /// The operation.
    pub op: ImageOp<V>,
    /// A value for each of its results.
    pub results: SmallVec<[V; 5]>,
    /// Sites have the same number only if they are in one block, and nothing between them writes memory or
    /// changes which lanes are active.
    pub epoch: u32,
}

/// The same origin over other values. It is no method because `amdgcn-lower` exports the type.
pub fn map_origin<V, W>(origin: Origin<V>, convert: impl FnOnce(V) -> W) -> Origin<W> {
    match origin {
        Origin::Unknown => Origin::Unknown,
        Origin::Undefined => Origin::Undefined,
        Origin::Constant(bits) => Origin::Constant(bits),
        Origin::Half(half) => Origin::Half(convert(half)),
        Origin::ZeroExtended(half) => Origin::ZeroExtended(convert(half)),
        Origin::SignExtended(half) => Origin::SignExtended(convert(half)),
    }
}

impl<V: Copy> Operand<V> {
    pub(super) fn origin(self, host: &impl Host<Value = V>) -> Origin<V> {
        match self {
            Self::Value(value) => host.origin(value),
            Self::Constant(bits) => Origin::Constant(bits),
        }
    }
}

/// What an operand is, in a form in which equal operands compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Identity<V> {
    Known(Origin<V>),
    Opaque(V),
}

impl<V> Identity<V> {
    pub const UNDEFINED: Self = Self::Known(Origin::Undefined);

    pub const fn constant(bits: u32) -> Self {
        Self::Known(Origin::Constant(bits))
    }
}
