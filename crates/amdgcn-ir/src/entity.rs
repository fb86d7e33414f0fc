//! 32-bit handles into a function's arenas, and dense tables keyed by them.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A handle that is a dense index.
pub trait Entity: Copy + Ord + Hash {
    /// The handle with this index.
    fn from_index(index: usize) -> Self;
    /// The handle's position in its arena.
    fn index(self) -> usize;
}

impl Entity for u32 {
    fn from_index(index: usize) -> Self {
        index as Self
    }

    fn index(self) -> usize {
        self as usize
    }
}

macro_rules! entities {
    ($($(#[$doc:meta])* $name:ident = $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(u32);

        impl $name {
            /// The handle with this index.
            #[inline]
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            /// The handle's position in its arena.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Entity for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

entities! {
    /// A scalar SSA value: a parameter, a constant, undef, or one result of an instruction.
    Value = "%";
    /// An instruction or a phi.
    Inst = "inst";
    /// A basic block.
    Block = "bb";
    /// A variable of the module, in LDS or in constant or global memory.
    GlobalId = "@";
    /// A callable function of the module.
    CalleeId = "callee";
    /// An area of a function's private memory, one copy for each lane.
    StackSlot = "slot";
    /// A variable of an [`SsaUpdater`](crate::SsaUpdater).
    Variable = "var";
}

/// A run of consecutive values, such as the results of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Values {
    first: u32,
    end: u32,
}

impl Values {
    pub(crate) fn new(first: usize, count: usize) -> Self {
        Self { first: first as u32, end: (first + count) as u32 }
    }

    /// The value at `position`, which must be inside the run.
    #[inline]
    pub fn at(self, position: usize) -> Value {
        debug_assert!(position < self.len());
        Value(self.first + position as u32)
    }

    /// Whether the run has no values.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.first == self.end
    }
}

impl Iterator for Values {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        (self.first < self.end).then(|| {
            self.first += 1;
            Value(self.first - 1)
        })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = (self.end - self.first) as usize;
        (len, Some(len))
    }
}

impl DoubleEndedIterator for Values {
    #[inline]
    fn next_back(&mut self) -> Option<Value> {
        (self.first < self.end).then(|| {
            self.end -= 1;
            Value(self.end)
        })
    }
}

impl ExactSizeIterator for Values {}

/// A vector indexed by a handle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntityMap<K, V> {
    items: Vec<V>,
    #[serde(skip)]
    key: PhantomData<K>,
}

impl<K, V> Default for EntityMap<K, V> {
    fn default() -> Self {
        Self { items: Vec::new(), key: PhantomData }
    }
}

impl<K: Entity, V> EntityMap<K, V> {
    /// A table of `len` copies of `item`.
    pub fn filled(len: usize, item: V) -> Self
    where
        V: Clone,
    {
        Self { items: vec![item; len], key: PhantomData }
    }

    /// Grows the table to at least `len` entries.
    #[inline]
    pub fn grow(&mut self, len: usize, item: V)
    where
        V: Clone,
    {
        if len > self.items.len() {
            self.items.resize(len, item);
        }
    }

    /// Makes room for `additional` more entries.
    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// Adds entries.
    pub fn extend(&mut self, entries: impl IntoIterator<Item = V>) {
        self.items.extend(entries);
    }

    /// Adds an entry and returns its handle.
    #[inline]
    pub fn push(&mut self, item: V) -> K {
        self.items.push(item);
        K::from_index(self.items.len() - 1)
    }

    /// The entry of `key`, unless the table is too short.
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.items.get(key.index())
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Every handle with its entry, in index order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> + ExactSizeIterator {
        self.items.iter().enumerate().map(|(index, item)| (K::from_index(index), item))
    }

    /// The entries, in index order.
    pub fn as_mut_slice(&mut self) -> &mut [V] {
        &mut self.items
    }
}

impl<K, V> FromIterator<V> for EntityMap<K, V> {
    fn from_iter<I: IntoIterator<Item = V>>(items: I) -> Self {
        Self { items: items.into_iter().collect(), key: PhantomData }
    }
}

impl<K: Entity, V> Index<K> for EntityMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        &self.items[key.index()]
    }
}

impl<K: Entity, V> IndexMut<K> for EntityMap<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        &mut self.items[key.index()]
    }
}
