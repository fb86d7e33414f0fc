//! The state of one expansion, and the small steps that all its parts take.

use amdgcn_isa::Generation::{Gfx10, Gfx11, Gfx12};
use amdgcn_isa::Target;
use amdgcn_isa::descriptor::{Field, ImageField};
use amdgcn_isa::image::ImageCache;
use smallvec::SmallVec;

use super::desc::{Kind, Modifiers, Role, TextureDesc};
use super::emitter::{Alu, Emitter, Results};
use super::fix_up::FixUp;
use super::kinds::{Channel, Shape};
use crate::{BaseOp, CachePolicy, Dim, Dmask, ImageDesc, ImageOp};

/// A few values: coordinates, gradients or a descriptor.
pub(super) type List<V> = SmallVec<[V; 8]>;

/// The results of an expansion or of a part of it.
pub(super) type Expanded<E> = Result<Results<<E as Emitter>::Value>, <E as Emitter>::Error>;

pub(super) struct Expander<'a, E: Emitter> {
    pub emitter: &'a mut E,
    pub desc: TextureDesc,
    pub operands: &'a [E::Value],
    pub target: Target,
}

impl<'a, V: Copy, E: Emitter<Value = V>> Expander<'a, E> {
    pub fn needs(&self, fix_up: FixUp) -> bool {
        fix_up.is_needed(self.desc, self.target)
    }

    /// The operands with this role.
    pub fn all(&self, role: Role) -> &'a [V] {
        &self.operands[self.desc.range(role)]
    }

    pub fn one(&self, role: Role) -> Option<V> {
        self.all(role).first().copied()
    }

    pub fn alu<const N: usize>(&mut self, op: Alu, operands: [V; N]) -> V {
        self.emitter.alu(op, &operands)
    }

    pub fn with_int(&mut self, op: Alu, first: V, second: u32) -> V {
        let second = self.emitter.int(second);
        self.alu(op, [first, second])
    }

    pub fn with_float(&mut self, op: Alu, first: V, second: f32) -> V {
        let second = self.emitter.float(second);
        self.alu(op, [first, second])
    }

    pub fn select(&mut self, condition: V, if_true: V, if_false: V) -> V {
        self.alu(Alu::Select, [condition, if_true, if_false])
    }

    /// A field of the texture's descriptor.
    pub fn image_field(&mut self, field: ImageField) -> V {
        self.field(Role::Descriptor, field.on(self.target.chip()))
    }

    /// A field of the descriptor with this role. One that the chip lacks is 0.
    pub fn field(&mut self, role: Role, field: Option<Field>) -> V {
        let Some(field) = field else { return self.emitter.int(0) };
        let (dwords, shift) = (&self.all(role)[field.dword()..], field.shift());
        let mut bits = if shift == 0 { dwords[0] } else { self.with_int(Alu::Shr, dwords[0], shift) };
        if shift + field.bits > 32 {
            let high = self.with_int(Alu::Shl, dwords[1], 32 - shift);
            bits = self.alu(Alu::Or, [bits, high]);
        }
        if shift + field.bits == 32 { bits } else { self.with_int(Alu::And, bits, field.max() as u32) }
    }

    /// Sets a field within one dword to `value`, if the chip has it.
    pub fn set_field(&mut self, descriptor: &mut [V], field: Option<Field>, value: u32) {
        let Some(field) = field else { return };
        let dword = &mut descriptor[field.dword()];
        *dword = self.with_int(Alu::And, *dword, !((field.max() as u32) << field.shift()));
        if value != 0 {
            *dword = self.with_int(Alu::Or, *dword, value << field.shift());
        }
    }

    /// Whether the image descriptor with this role is null. Any other has a format in its second dword.
    pub fn is_null(&mut self, role: Role) -> V {
        self.with_int(Alu::Eq, self.all(role)[1], 0)
    }

    /// The plainest instruction of this kind that suits the texture and the operation's results.
    pub fn instruction(&self, base: BaseOp) -> ImageDesc {
        let tfe = self.desc.has(Modifiers::RESIDENCY);
        let lanes = (self.desc.results().count() - usize::from(tfe)).max(self.desc.count(Role::Data));
        let cache = CachePolicy { bits: self.cache_policy(), volatile: false };
        ImageDesc { dmask: Dmask::first(lanes as u8), tfe, cache, ..ImageDesc::new(base, self.dim()) }
    }

    /// Appends an image instruction. Its operands are `runs`, one after another.
    pub fn image(&mut self, desc: ImageDesc, runs: &[&[V]], channel: Channel) -> Expanded<E> {
        let op = ImageOp::from_parts(desc, runs.iter().copied().flatten().copied().collect());
        self.emitter.image(&op, channel)
    }

    /// The dimension that matches the type of the descriptor.
    fn dim(&self) -> Dim {
        match self.desc.shape {
            _ if self.needs(FixUp::CubeAsArray) || self.needs(FixUp::VolumeAsArray) => Dim::D2Array,
            _ if self.needs(FixUp::VolumeSlice) => Dim::D3,
            Shape::D1 if self.needs(FixUp::SecondAxis) => Dim::D2,
            Shape::D1Array if self.needs(FixUp::SecondAxis) => Dim::D2Array,
            Shape::D1 | Shape::Buffer => Dim::D1,
            Shape::D2 => Dim::D2,
            Shape::D3 => Dim::D3,
            Shape::Cube | Shape::CubeArray => Dim::Cube,
            Shape::D1Array => Dim::D1Array,
            Shape::D2Array => Dim::D2Array,
            Shape::D2Multisampled => Dim::D2Msaa,
            Shape::D2MultisampledArray => Dim::D2ArrayMsaa,
        }
    }

    /// The bits that give a coherent access the scope of the device.
    pub fn cache_policy(&self) -> u8 {
        const SCOPE_DEVICE: u8 = 2 << 3;
        match (self.desc.kind, self.target.generation()) {
            _ if self.needs(FixUp::WriteThrough) => ImageCache::GLC,
            _ if !self.desc.has(Modifiers::COHERENT) => 0,
            (Kind::QueryLod, _) => 0,
            (_, Gfx12) => SCOPE_DEVICE,
            (Kind::Atomic { .. }, _) | (Kind::Store { .. }, Gfx11) => 0,
            (kind, Gfx10) if !kind.writes() => ImageCache::GLC | ImageCache::DLC,
            _ => ImageCache::GLC,
        }
    }
}
