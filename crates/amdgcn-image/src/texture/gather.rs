//! Gathers.

use amdgcn_isa::descriptor::{ImageField, SamplerField};

use super::desc::{Modifiers, Role};
use super::emitter::{Alu, Emitter, Results};
use super::expander::{Expanded, Expander};
use super::fix_up::FixUp;
use super::kinds::{Channel, Shape};
use super::sample::Request;
use crate::{BaseOp, Dmask, ImageDesc};

/// Values of DATA_FORMAT and NUM_FORMAT before GFX10.
const FORMAT_8_8_8_8: u32 = 10;
const USCALED: u32 = 2;
const SSCALED: u32 = 3;

impl<V: Copy, E: Emitter<Value = V>> Expander<'_, E> {
    pub(super) fn gather(&mut self, channel: u8) -> Expanded<E> {
        let channel = if self.desc.has(Modifiers::COMPARE) { 0 } else { channel };
        let dmask = Dmask::new(1 << channel);
        let desc = ImageDesc { dmask, ..self.instruction(BaseOp::Gather4(self.sampling())) };
        let mut request = self.request();
        if self.needs(FixUp::GatherRounding) {
            self.set_field(&mut request.sampler, SamplerField::TruncCoord.on(self.target.chip()), 0);
        }
        if self.needs(FixUp::IntegerCubeGather) {
            return self.gather_integer_cube(desc, request);
        }
        if self.needs(FixUp::IntegerGather) {
            let moved = self.half_texel_back(&request.coordinates);
            request.coordinates[..2].copy_from_slice(&moved);
        }
        if self.needs(FixUp::SplitGather) {
            return self.gather_apart(desc, &request);
        }
        self.filter(desc, &request, self.all(Role::Offset), self.desc.channel)
    }

    /// Each of four gathers gives its last texel, which is the one at the offset itself.
    fn gather_apart(&mut self, desc: ImageDesc, request: &Request<V>) -> Expanded<E> {
        let (mut texels, mut residency) = (Results::new(), None);
        for offset in self.all(Role::Offset).chunks(2) {
            let results = self.filter(desc, request, offset, self.desc.channel)?;
            texels.push(results[3]);
            if let Some(&code) = results.get(4) {
                residency = Some(residency.map_or(code, |earlier| self.alu(Alu::Or, [earlier, code])));
            }
        }
        texels.extend(residency);
        Ok(texels)
    }

    fn half_texel_back(&mut self, coordinates: &[V]) -> [V; 2] {
        let level = self.image_field(ImageField::BaseLevel);
        // The APIs allow coordinates in texels only for a plain 2D texture.
        let is_normalized = (self.desc.shape == Shape::D2).then(|| {
            let bit = self.field(Role::Sampler, SamplerField::ForceUnnormalized.on(self.target.chip()));
            self.with_int(Alu::Eq, bit, 0)
        });
        let (one, back) = (self.emitter.int(1), self.emitter.float(-0.5));
        [(0, ImageField::Width), (1, ImageField::Height)].map(|(axis, field)| {
            let extent = self.extent(field, Some(level));
            let extent = is_normalized.map_or(extent, |condition| self.select(condition, extent, one));
            let extent = self.alu(Alu::UintToFloat, [extent]);
            let texel = self.alu(Alu::FRcp, [extent]);
            self.alu(Alu::FMulAdd, [texel, back, coordinates[axis]])
        })
    }

    /// A scaled format gives the same numbers as floats, and gathers rightly. Wider formats have no scaled form
    /// that the unit filters, and take the half texel.
    fn gather_integer_cube(&mut self, desc: ImageDesc, mut request: Request<V>) -> Expanded<E> {
        let (format, convert) = match self.desc.channel {
            Channel::Sint => (SSCALED, Alu::FloatToSint),
            _ => (USCALED, Alu::FloatToUint),
        };
        let data_format = self.image_field(ImageField::DataFormat);
        let is_scaled = self.with_int(Alu::Eq, data_format, FORMAT_8_8_8_8);
        if let Some(field) = ImageField::NumFormat.on(self.target.chip()) {
            let plain = request.resource[field.dword()];
            self.set_field(&mut request.resource, Some(field), format);
            request.resource[field.dword()] = self.select(is_scaled, request.resource[field.dword()], plain);
        }
        let moved = self.half_texel_back(&request.coordinates);
        for (coordinate, moved) in request.coordinates.iter_mut().zip(moved) {
            *coordinate = self.select(is_scaled, *coordinate, moved);
        }
        let mut results = self.filter(desc, &request, &[], Channel::Float)?;
        for texel in &mut results[..4] {
            let (number, bits) = (self.alu(convert, [*texel]), self.alu(Alu::FloatBits, [*texel]));
            *texel = self.select(is_scaled, number, bits);
        }
        Ok(results)
    }
}
