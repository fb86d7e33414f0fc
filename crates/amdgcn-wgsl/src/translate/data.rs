//! The values of WGSL.

use std::rc::Rc;

use super::address::Address;
use super::emitter::Num;

#[derive(Clone)]
pub enum Data<'a> {
    Scalar(Num<'a>),
    /// A vector, a struct, or a matrix of its columns.
    List(Rc<[Self]>),
    /// In memory that no longer changes.
    Array(Address<'a>),
}

/// All but [`Self::members`] are for scalars, vectors and matrices.
impl<'a> Data<'a> {
    /// A vector, or a scalar if there is only one.
    pub fn of(scalars: impl IntoIterator<Item = Num<'a>>) -> Self {
        let members: Rc<[_]> = scalars.into_iter().map(Self::Scalar).collect();
        if let [only] = &*members { only.clone() } else { Self::List(members) }
    }

    pub fn list(members: impl IntoIterator<Item = Self>) -> Self {
        Self::List(members.into_iter().collect())
    }

    /// The members of a list. Anything else is its own only member.
    pub fn members(&self) -> &[Self] {
        if let Self::List(members) = self { members } else { std::slice::from_ref(self) }
    }

    pub fn scalars(&self) -> Vec<Num<'a>> {
        match self {
            Self::Scalar(scalar) => vec![*scalar],
            Self::List(members) => members.iter().flat_map(Self::scalars).collect(),
            Self::Array(_) => Vec::new(),
        }
    }

    /// A scalar itself, or the first one.
    pub fn scalar(&self) -> Num<'a> {
        if let Self::Scalar(scalar) = self { *scalar } else { self.scalars()[0] }
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self.members()[0], Self::List(_))
    }

    pub fn map(&self, function: impl Fn(Num<'a>) -> Num<'a>) -> Self {
        Self::zip([self], |[x]| function(x))
    }

    /// Combines values of one shape, scalar by scalar. A scalar stands for all the scalars of its place.
    pub fn zip<const N: usize>(all: [&Self; N], function: impl Fn([Num<'a>; N]) -> Num<'a>) -> Self {
        Self::zip_parts(all, &function)
    }

    fn zip_parts<const N: usize>(all: [&Self; N], function: &dyn Fn([Num<'a>; N]) -> Num<'a>) -> Self {
        let Some(list) = all.iter().find(|data| matches!(data, Self::List(_))) else {
            return Self::Scalar(function(all.map(Self::scalar)));
        };
        let part =
            |index| Self::zip_parts(all.map(|data| data.members().get(index).unwrap_or(data)), function);
        Self::list((0..list.members().len()).map(part))
    }

    /// Combines the components of a vector, or the columns of a matrix.
    pub fn reduce(&self, function: impl Fn(Num<'a>, Num<'a>) -> Num<'a>) -> Self {
        let members = self.members();
        members[1..]
            .iter()
            .fold(members[0].clone(), |all, member| Self::zip([&all, member], |[a, b]| function(a, b)))
    }

    /// The dot product of two vectors, or the product of a matrix and a vector.
    pub fn dot(&self, other: &Self) -> Self {
        Self::zip([self, other], |[a, b]| a * b).reduce(|a, b| a + b)
    }

    /// The member that a `U32` names, or the last.
    pub fn pick(&self, index: Num<'a>) -> Self {
        let (last, members) = (self.members().len() - 1, self.members());
        members[..last].iter().enumerate().fold(members[last].clone(), |other, (at, member)| {
            let is_picked = index.eq(at);
            Self::zip([member, &other], |[a, b]| is_picked.select(a, b))
        })
    }
}

impl<'a> From<Num<'a>> for Data<'a> {
    fn from(scalar: Num<'a>) -> Self {
        Self::Scalar(scalar)
    }
}
