//! Sizes and counts, from the fields of the descriptor.
//!
//! `image_get_resinfo` knows most of them too, but this is scalar arithmetic, with nothing to wait for.

use amdgcn_isa::descriptor::{BufferField, ImageField};
use smallvec::smallvec;

use super::desc::{Kind, Role};
use super::emitter::{Alu, Emitter, Results};
use super::expander::Expander;
use super::fix_up::FixUp;
use super::kinds::Shape;

/// The TYPE of a 2D image's descriptor.
const TYPE_2D: u32 = 9;

impl<V: Copy, E: Emitter<Value = V>> Expander<'_, E> {
    pub(super) fn query(&mut self) -> Results<V> {
        let mut answers = match self.desc.kind {
            Kind::LayerCount => smallvec![self.layer_count()],
            Kind::LevelCount => smallvec![self.span(ImageField::BaseLevel, ImageField::LastLevel)],
            Kind::SampleCount => smallvec![self.sample_count()],
            _ if self.desc.shape == Shape::Buffer => smallvec![self.element_count()],
            _ => self.size(),
        };
        if self.needs(FixUp::NullDescriptor) {
            let (is_null, zero) = (self.is_null(Role::Descriptor), self.emitter.int(0));
            answers.iter_mut().for_each(|answer| *answer = self.select(is_null, zero, *answer));
        }
        answers
    }

    /// The width, the height or the depth of a level, which counts from the image's first and not the view's.
    pub(super) fn extent(&mut self, field: ImageField, level: Option<V>) -> V {
        let last = self.image_field(field);
        let whole = self.with_int(Alu::Add, last, 1);
        let Some(level) = level else { return whole };
        let halved = self.alu(Alu::Shr, [whole, level]);
        self.with_int(Alu::Max, halved, 1)
    }

    fn size(&mut self) -> Results<V> {
        let level = self.desc.shape.has_levels().then(|| {
            let base = self.image_field(ImageField::BaseLevel);
            self.one(Role::Level).map_or(base, |level| self.alu(Alu::Add, [base, level]))
        });
        if self.desc.shape.is_cube() {
            return smallvec![self.extent(ImageField::Height, level); 2];
        }
        let fields =
            &[ImageField::Width, ImageField::Height, ImageField::Depth][..self.desc.shape.coordinates()];
        let mut size: Results<V> = fields.iter().map(|&field| self.extent(field, level)).collect();
        if self.needs(FixUp::SlicedVolume) {
            let mode = self.image_field(self.either(ImageField::Uav3d, ImageField::ArrayPitch));
            let is_sliced = self.with_int(Alu::Eq, mode, 1);
            let slices = self.span(ImageField::BaseArray, ImageField::Depth);
            size[2] = self.select(is_sliced, slices, size[2]);
        }
        size
    }

    fn layer_count(&mut self) -> V {
        let mut layers =
            self.span(ImageField::BaseArray, self.either(ImageField::LastArray, ImageField::Depth));
        if self.needs(FixUp::PitchAsDepth) {
            let (ty, one) = (self.image_field(ImageField::Type), self.emitter.int(1));
            let is_plain = self.with_int(Alu::Eq, ty, TYPE_2D);
            layers = self.select(is_plain, one, layers);
        }
        if self.needs(FixUp::CountCubes) {
            // An exact division by 6 for any number of 16 bits.
            let scaled = self.with_int(Alu::Mul, layers, 0xaaab);
            layers = self.with_int(Alu::Shr, scaled, 18);
        }
        layers
    }

    fn sample_count(&mut self) -> V {
        let (one, log2) = (self.emitter.int(1), self.image_field(ImageField::LastLevel));
        self.alu(Alu::Shl, [one, log2])
    }

    fn element_count(&mut self) -> V {
        let records = self.field(Role::Descriptor, BufferField::NumRecords.on(self.target.chip()));
        if !self.needs(FixUp::CountElements) {
            return records;
        }
        // A null descriptor has no stride.
        let stride = self.field(Role::Descriptor, BufferField::Stride.on(self.target.chip()));
        let stride = self.with_int(Alu::Max, stride, 1);
        self.alu(Alu::Div, [records, stride])
    }

    /// How many there are from `first` to `last`.
    fn span(&mut self, first: ImageField, last: ImageField) -> V {
        let (first, last) = (self.image_field(first), self.image_field(last));
        let distance = self.alu(Alu::Sub, [last, first]);
        self.with_int(Alu::Add, distance, 1)
    }

    /// `field` on the chips that have it.
    fn either(&self, field: ImageField, otherwise: ImageField) -> ImageField {
        if field.on(self.target.chip()).is_some() { field } else { otherwise }
    }
}
