//! Where the texture unit finds each part of an address.

use amdgcn_isa::image::{self, BaseOp, ImageFlags, ImageMods};
use amdgcn_isa::{Generation, Reg, RegRange};
use smallvec::SmallVec;

use crate::math::Row;
use crate::wave::registers::Registers;
use crate::world::{Dim, ImageRequest, Level, Query, Sampling, Word};

/// A part's register, and for a 16-bit part its first bit there.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub reg: Reg,
    half: Option<u32>,
}

impl Part {
    pub fn read(self, registers: &Registers, lane: usize, is_float: bool) -> Word {
        let dword = registers.lane(self.reg, lane);
        match self.half {
            None => dword.into(),
            Some(first) if is_float => Word::from(dword.field(first, 16)).widen_half(),
            Some(first) => dword.field(first, 16).into(),
        }
    }

    /// The part in all lanes.
    pub fn row(self, registers: &Registers, is_float: bool) -> Row {
        match self.half {
            None => *registers.row(self.reg),
            Some(_) => std::array::from_fn(|lane| self.read(registers, lane, is_float).bits),
        }
    }
}

pub type Parts = SmallVec<[Part; 6]>;

/// Hands out the address registers in order. The last slot goes on for as long as needed.
pub struct Cursor<'a> {
    slots: &'a [Reg],
    taken: usize,
}

impl<'a> Cursor<'a> {
    /// There is at least one slot.
    pub fn new(slots: &'a [Reg]) -> Self {
        Self { slots, taken: 0 }
    }

    fn reg(&self, dword: usize) -> Reg {
        let slot = dword.min(self.slots.len() - 1);
        self.slots[slot].offset((dword - slot) as u16)
    }

    /// `count` parts that start in a new dword, two to a dword if they are narrow.
    pub fn run(&mut self, count: usize, is_narrow: bool) -> Parts {
        let per_dword = 1 + usize::from(is_narrow);
        let part = |index: usize| Part {
            reg: self.reg(self.taken + index / per_dword),
            half: is_narrow.then_some(index as u32 % 2 * 16),
        };
        let parts = (0..count).map(part).collect();
        self.taken += count.div_ceil(per_dword);
        parts
    }

    fn optional(&mut self, is_present: bool, is_narrow: bool) -> Option<Part> {
        self.run(is_present.into(), is_narrow).first().copied()
    }

    fn registers(&self) -> SmallVec<[RegRange; 12]> {
        (0..self.taken).map(|dword| self.reg(dword).into()).collect()
    }
}

/// The address of any image instruction but a ray query.
pub struct Layout {
    mods: ImageMods,
    pub dim: Dim,
    pub offset: Option<Part>,
    pub bias: Option<Part>,
    pub compare: Option<Part>,
    pub horizontal: Parts,
    pub vertical: Parts,
    pub coordinates: Parts,
    /// The LOD, the clamp or the mip level.
    pub last: Option<Part>,
    pub registers: SmallVec<[RegRange; 12]>,
}

impl Layout {
    pub fn new(mods: ImageMods, dim: Dim, slots: &[Reg], generation: Generation) -> Self {
        let form = form(mods.base);
        let a16 = mods.has(ImageFlags::A16);
        let narrow_derivatives = if generation >= Generation::Gfx10 { form.g16 } else { a16 };
        let derivatives = match form.level {
            image::Level::Derivatives | image::Level::CoarseDerivatives => dim.derivatives(),
            _ => 0,
        };
        let coordinate_count = if mods.base == BaseOp::ResInfo { 0 } else { dim.coordinates() };
        let has_last = form.clamp || form.level == image::Level::Explicit;

        let mut cursor = Cursor::new(slots);
        let offset = cursor.optional(form.offset, false);
        let bias = cursor.optional(form.level == image::Level::Bias, a16);
        let compare = cursor.optional(form.compare, false);
        let horizontal = cursor.run(derivatives, narrow_derivatives);
        let vertical = cursor.run(derivatives, narrow_derivatives);
        let mut coordinates = cursor.run(coordinate_count + usize::from(has_last), a16);
        let last = if has_last { coordinates.pop() } else { None };
        let registers = cursor.registers();
        Self { mods, dim, offset, bias, compare, horizontal, vertical, coordinates, last, registers }
    }

    /// The coordinates that the other lanes of the quad supply too.
    pub fn differentiated(&self) -> &[Part] {
        match form(self.mods.base).level {
            image::Level::Implicit | image::Level::Bias => &self.coordinates[..self.dim.derivatives()],
            _ => &[],
        }
    }

    pub fn request(&self, descriptors: &Descriptors, registers: &Registers, lane: usize) -> ImageRequest {
        let (base, form) = (self.mods.base, form(self.mods.base));
        let read = |part: Part| part.read(registers, lane, base.has_sampler());
        let level = match form.level {
            image::Level::Zero => Level::Explicit(Word::ZERO),
            image::Level::Explicit => Level::Explicit(self.last.map_or(Word::UNKNOWN, read)),
            image::Level::Implicit | image::Level::Bias => Level::Quad([0, 1, 2, 3].map(|within| {
                padded(self.differentiated(), |part| part.read(registers, lane & !3 | within, true))
            })),
            image::Level::Derivatives | image::Level::CoarseDerivatives => Level::Gradients {
                horizontal: padded(&self.horizontal, read),
                vertical: padded(&self.vertical, read),
                coarse: form.level == image::Level::CoarseDerivatives,
            },
        };
        let sampling = base.has_sampler().then(|| Sampling {
            sampler: descriptors.sampler,
            unnormalized: self.mods.has(ImageFlags::UNORM),
            offset: self.offset.map_or(Word::ZERO, read),
            bias: self.bias.map_or(Word::ZERO, read),
            compare: self.compare.map(read),
            clamp: self.last.filter(|_| form.clamp).map(read),
        });
        let coordinates = padded(&self.coordinates, read);
        ImageRequest {
            query: Query::of(base),
            dim: self.dim,
            resource: descriptors.resource,
            sampling,
            coordinates,
            level,
        }
    }
}

pub struct Descriptors {
    pub resource: [u32; 8],
    pub sampler: [u32; 4],
    pub are_known: bool,
}

fn padded<const N: usize>(parts: &[Part], read: impl Fn(Part) -> Word) -> [Word; N] {
    std::array::from_fn(|index| parts.get(index).map_or(Word::ZERO, |&part| read(part)))
}

/// The sample that has the same address as this instruction.
fn form(base: BaseOp) -> image::Sampling {
    let level = match base {
        BaseOp::Sample(form) | BaseOp::Gather4(form) => return form,
        BaseOp::GetLod => image::Level::Implicit,
        BaseOp::ResInfo | BaseOp::Load { mip: true, .. } | BaseOp::Store { mip: true, .. } => {
            image::Level::Explicit
        }
        _ => image::Level::Zero,
    };
    image::Sampling { level, ..Default::default() }
}
