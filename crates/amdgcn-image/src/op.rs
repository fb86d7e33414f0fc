//! An image operation with its values.

use smallvec::SmallVec;

use crate::{ImageDesc, ImageError, Part};

/// An image operation over a host's scalar values `V`.
///
/// It always has exactly the operands that its [`ImageDesc`] asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageOp<V> {
    desc: ImageDesc,
    operands: SmallVec<[V; 24]>,
}

impl<V: Copy> ImageOp<V> {
    /// The operation with these operands, in [`ImageDesc`]'s order.
    pub fn new(desc: ImageDesc, operands: impl IntoIterator<Item = V>) -> Result<Self, ImageError> {
        let operands: SmallVec<_> = operands.into_iter().collect();
        let (expected, found) = (desc.operand_count(), operands.len());
        if found != expected {
            return Err(ImageError::OperandCount { expected, found });
        }
        Ok(Self { desc, operands })
    }

    pub(crate) fn from_parts(desc: ImageDesc, operands: SmallVec<[V; 24]>) -> Self {
        debug_assert_eq!(operands.len(), desc.operand_count());
        Self { desc, operands }
    }

    /// All that is constant about it.
    pub fn desc(&self) -> &ImageDesc {
        &self.desc
    }

    /// Every operand, in [`ImageDesc`]'s order.
    pub fn operands(&self) -> &[V] {
        &self.operands
    }

    /// The lanes that a store writes, or the dwords of an atomic's data.
    pub fn data(&self) -> &[V] {
        &self.operands[self.desc.data_range()]
    }

    /// The address, a value for each of [`ImageDesc::address_parts`].
    pub fn address(&self) -> &[V] {
        &self.operands[self.desc.address_range()]
    }

    /// The dwords of the resource descriptor.
    pub fn resource(&self) -> &[V] {
        &self.operands[self.desc.resource_range()]
    }

    /// The dwords of the sampler descriptor; none without a sampler.
    pub fn sampler(&self) -> &[V] {
        &self.operands[self.desc.sampler_range()]
    }

    /// Each address value with its name.
    pub fn parts(&self) -> impl Iterator<Item = (Part, V)> {
        self.desc.address_parts().into_iter().zip(self.address().iter().copied())
    }

    /// The value of one part of the address, if the operation has it.
    pub fn part(&self, wanted: Part) -> Option<V> {
        self.parts().find_map(|(part, value)| (part == wanted).then_some(value))
    }

    /// The same operation over other values.
    pub fn map<W>(&self, convert: impl FnMut(V) -> W) -> ImageOp<W> {
        ImageOp { desc: self.desc, operands: self.operands.iter().copied().map(convert).collect() }
    }
}
