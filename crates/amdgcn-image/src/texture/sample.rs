//! Samples and LOD queries, and the address that gathers share with them.

use super::desc::{Kind, Modifiers, Role};
use super::emitter::{Alu, Emitter};
use super::expander::{Expanded, Expander, List};
use super::fix_up::FixUp;
use super::kinds::Channel;
use crate::{BaseOp, ImageDesc, Level, Sampling};

/// The operands of an instruction with a sampler that a fix-up may change.
pub(super) struct Request<V> {
    /// The horizontal ones, then the vertical ones.
    pub gradients: List<V>,
    /// With the layer or the face.
    pub coordinates: List<V>,
    pub resource: List<V>,
    pub sampler: List<V>,
}

impl<V: Copy, E: Emitter<Value = V>> Expander<'_, E> {
    pub(super) fn sample(&mut self) -> Expanded<E> {
        let (base, channel) = match self.desc.kind {
            Kind::QueryLod => (BaseOp::GetLod, Channel::Float),
            _ => (BaseOp::Sample(self.sampling()), self.desc.channel),
        };
        let request = self.request();
        self.filter(self.instruction(base), &request, self.all(Role::Offset), channel)
    }

    /// The form of the instruction.
    pub(super) fn sampling(&self) -> Sampling {
        let has = |modifiers| self.desc.has(modifiers);
        let level = match self.desc.has_implicit_derivatives() {
            true if has(Modifiers::BIAS) => Level::Bias,
            true => Level::Implicit,
            false if has(Modifiers::LEVEL) => Level::Explicit,
            false if has(Modifiers::GRADIENTS) => Level::Derivatives,
            false => Level::Zero,
        };
        Sampling {
            compare: has(Modifiers::COMPARE),
            level,
            clamp: has(Modifiers::MIN_LOD),
            offset: self.needs(FixUp::PackOffset),
            ..Sampling::default()
        }
    }

    pub(super) fn request(&mut self) -> Request<V> {
        let layer = self.float_layer();
        let mut coordinates = List::from_slice(self.all(Role::Coordinate));
        let mut gradients: List<V> =
            [Role::Horizontal, Role::Vertical].iter().flat_map(|&role| self.all(role)).copied().collect();
        if self.needs(FixUp::CubeFace) {
            let face = self.cube_face([0, 1, 2].map(|axis| coordinates[axis]));
            if self.needs(FixUp::CubeGradients) {
                gradients = self.cube_gradients(&face, &gradients);
            }
            coordinates = List::from_slice(&self.cube_coordinates(&face, layer));
        } else {
            if self.needs(FixUp::SecondAxis) {
                // The middle of the only row, where no address mode blends in a border.
                coordinates.push(self.emitter.float(0.5));
                gradients =
                    gradients.iter().flat_map(|&along_x| [along_x, self.emitter.float(0.0)]).collect();
            }
            if self.desc.shape.is_array() {
                coordinates.push(layer.unwrap_or_else(|| self.emitter.float(0.0)));
            }
        }
        let [resource, sampler] =
            [Role::Descriptor, Role::Sampler].map(|role| List::from_slice(self.all(role)));
        Request { gradients, coordinates, resource, sampler }
    }

    /// Appends an instruction with a sampler. `offset` has a value for each axis, or none.
    pub(super) fn filter(
        &mut self,
        desc: ImageDesc,
        request: &Request<V>,
        offset: &[V],
        channel: Channel,
    ) -> Expanded<E> {
        let offset = self.pack_offset(offset);
        let runs = [
            offset.as_slice(),
            self.all(Role::Bias),
            self.all(Role::Compare),
            &request.gradients,
            &request.coordinates,
            self.all(Role::Level),
            self.all(Role::MinLod),
            &request.resource,
            &request.sampler,
        ];
        self.image(desc, &runs, channel)
    }

    fn float_layer(&mut self) -> Option<V> {
        let mut layer = self.one(Role::Layer)?;
        if self.needs(FixUp::RoundLayer) {
            layer = self.alu(Alu::FRound, [layer]);
        }
        if self.needs(FixUp::ClampLayer) {
            layer = self.with_float(Alu::FMax, layer, 0.0);
        }
        Some(layer)
    }

    fn pack_offset(&mut self, offset: &[V]) -> Option<V> {
        let (&first, rest) = offset.split_first().filter(|_| self.needs(FixUp::PackOffset))?;
        let mut packed = self.with_int(Alu::And, first, 0x3f);
        for (shift, &texels) in [8, 16].into_iter().zip(rest) {
            let bits = self.with_int(Alu::And, texels, 0x3f);
            let field = self.with_int(Alu::Shl, bits, shift);
            packed = self.alu(Alu::Or, [packed, field]);
        }
        Some(packed)
    }
}
