//! Loads, stores and atomics.

use amdgcn_isa::descriptor::ImageField;

use super::desc::{Kind, Modifiers, Role};
use super::emitter::{Alu, BufferAccess, BufferOp, Emitter};
use super::expander::{Expanded, Expander, List};
use super::fix_up::FixUp;
use super::kinds::Channel;
use crate::{BaseOp, Dim, Dmask, ImageDesc, Packing, atomic_opcode};

/// The TYPE of a 3D image's descriptor.
const TYPE_3D: u32 = 10;

impl<V: Copy, E: Emitter<Value = V>> Expander<'_, E> {
    pub(super) fn access_texel(&mut self) -> Expanded<E> {
        let coordinates = self.texel_coordinates();
        if self.needs(FixUp::TexelBuffer) {
            return self.access_element(coordinates[0]);
        }
        let sample = match self.one(Role::SampleIndex) {
            Some(sample) if self.needs(FixUp::Fmask) => Some(self.fragment_of(sample, &coordinates)?),
            sample => sample,
        };
        let mut resource = List::from_slice(self.all(Role::Descriptor));
        if self.needs(FixUp::UncompressedLoad) {
            self.set_field(&mut resource, ImageField::WriteCompressEnable.on(self.target.chip()), 0);
        }
        let (mip, packing) = (self.desc.has(Modifiers::LEVEL), Packing::Formatted);
        let base = match self.desc.kind {
            Kind::Atomic { operation, .. } => BaseOp::Atomic(atomic_opcode(operation, self.target)),
            Kind::Store { .. } => BaseOp::Store { mip, packing },
            _ => BaseOp::Load { mip, packing },
        };
        let runs = [self.all(Role::Data), &coordinates, sample.as_slice(), self.all(Role::Level), &resource];
        self.image(self.instruction(base), &runs, self.desc.channel)
    }

    /// With the layer, but without the sample.
    fn texel_coordinates(&mut self) -> List<V> {
        let mut coordinates = List::from_slice(self.all(Role::Coordinate));
        if self.needs(FixUp::AddOffset) {
            for (coordinate, &offset) in coordinates.iter_mut().zip(self.all(Role::Offset)) {
                *coordinate = self.alu(Alu::Add, [*coordinate, offset]);
            }
        }
        if self.needs(FixUp::SecondAxis) {
            coordinates.push(self.emitter.int(0));
        }
        if self.needs(FixUp::VolumeSlice) {
            coordinates.push(self.slice_of_volume());
        }
        match self.one(Role::Layer) {
            Some(layer) if self.needs(FixUp::CubeLayer) => {
                let first_face = self.with_int(Alu::Mul, layer, 6);
                coordinates[2] = self.alu(Alu::Add, [first_face, coordinates[2]]);
            }
            layer => coordinates.extend(layer),
        }
        coordinates
    }

    /// The third dword of the address. A 3D descriptor takes it as z, and a 2D one as the level, if there is one.
    fn slice_of_volume(&mut self) -> V {
        let slice = self.image_field(ImageField::BaseArray);
        let Some(level) = self.one(Role::Level) else { return slice };
        let ty = self.image_field(ImageField::Type);
        let is_volume = self.with_int(Alu::Eq, ty, TYPE_3D);
        self.select(is_volume, slice, level)
    }

    /// FMASK has four bits for each sample, with the number of its fragment. The highest of them marks a sample
    /// whose fragment is unknown, for which the first will do.
    fn fragment_of(&mut self, sample: V, coordinates: &[V]) -> Result<V, E::Error> {
        let dim = if self.desc.shape.is_array() { Dim::D2Array } else { Dim::D2 };
        let load = ImageDesc { dmask: Dmask::X, ..ImageDesc::new(BaseOp::LOAD, dim) };
        let mask = self.image(load, &[coordinates, self.all(Role::Fmask)], Channel::Uint)?[0];
        let shift = self.with_int(Alu::Shl, sample, 2);
        let bits = self.alu(Alu::Shr, [mask, shift]);
        let fragment = self.with_int(Alu::And, bits, 7);
        let is_null = self.is_null(Role::Fmask);
        Ok(self.select(is_null, sample, fragment))
    }

    fn access_element(&mut self, index: V) -> Expanded<E> {
        let op = match self.desc.kind {
            Kind::Atomic { operation, .. } => BufferOp::Atomic(operation),
            Kind::Store { .. } => BufferOp::Store,
            _ if self.desc.has(Modifiers::RESIDENCY) => BufferOp::SparseLoad,
            _ => BufferOp::Load,
        };
        let access = BufferAccess {
            op,
            channel: self.desc.channel,
            descriptor: std::array::from_fn(|dword| self.all(Role::Descriptor)[dword]),
            index,
            data: self.all(Role::Data).to_vec(),
            results: self.desc.results().count(),
            cache_policy: self.cache_policy(),
        };
        self.emitter.buffer(access)
    }
}
