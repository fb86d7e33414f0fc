//! The fix-ups: where the hardware differs from the graphics APIs, and on which chips.

use amdgcn_isa::Generation::{Gfx6, Gfx8, Gfx9, Gfx10, Gfx11};
use amdgcn_isa::{Features, Target};

use super::desc::{Kind, Modifiers, TextureDesc};
use super::kinds::Shape;

macro_rules! fix_ups {
    ($($variant:ident $name:literal $reason:literal)*) => {
        /// One thing that is done around an image instruction to give a texture operation its meaning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FixUp {
            $(#[doc = $reason] $variant,)*
        }

        impl FixUp {
            /// All that there are.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in the report, such as `round-layer`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Why it is needed, and what it does.
            pub const fn reason(self) -> &'static str {
                match self { $(Self::$variant => $reason,)* }
            }
        }
    };
}

fix_ups! {
    RoundLayer "round-layer"
        "the sampler may truncate a layer, so it is rounded to the nearest even integer first"
    ClampLayer "clamp-layer"
        "before GFX9 the unit clamps the sum of layer and face, which loses the face, so a negative layer becomes 0"
    CubeFace "cube-face"
        "the unit takes no direction, so that becomes a face and a place on it, from 1 to 2"
    CubeLayer "cube-layer"
        "layer and face share a coordinate: the layer counts 8 with a sampler, and 6 without"
    CubeGradients "cube-gradients"
        "the unit takes gradients on the face, so those of the direction are projected onto it"
    SecondAxis "1d-as-2d"
        "GFX9 keeps a 1D image as a 2D one, so the address gets a y"
    PackOffset "pack-offset"
        "the offsets share a dword, with six bits each, a byte apart"
    AddOffset "add-offset"
        "a load has no offset, so that is added to the coordinates"
    SplitGather "split-gather"
        "a gather has one offset, so each texel comes from a gather of its own"
    GatherRounding "gather-rounding"
        "a sampler for nearest filtering may truncate coordinates, so TRUNC_COORD is cleared"
    IntegerGather "integer-gather"
        "before GFX9 a gather of integers starts at the nearest texel, so the coordinates move back by half a texel"
    IntegerCubeGather "integer-cube-gather"
        "half a texel back may leave a cube's face, so an 8_8_8_8 format is read as scaled floats instead"
    Fmask "fmask"
        "up to GFX10.3 samples may share fragments, so the sample index goes through FMASK unless that is null"
    CubeAsArray "cube-as-array"
        "without a sampler a cube is a 2D array of faces"
    VolumeAsArray "3d-as-array"
        "before GFX9 the descriptor of a 3D storage image may be that of a 2D array"
    VolumeSlice "slice-of-3d"
        "on GFX9 a 2D storage image may be a slice of a 3D one, which ignores BASE_ARRAY, so that is passed as z"
    UncompressedLoad "uncompressed-load"
        "a load goes wrong on this chip if the descriptor allows compressed writes, so that bit is cleared"
    WriteThrough "write-through"
        "GFX6's cache corrupts stores of less than a dword, so the store passes it"
    TexelBuffer "texel-buffer"
        "a texel buffer is no image, so a buffer instruction takes the coordinate as its index"
    ReadDescriptor "read-descriptor"
        "the answer is computed from the descriptor's fields, with no access to memory"
    NullDescriptor "null-descriptor"
        "the fields count from 1, so a null descriptor is tested for, and gives 0"
    CountCubes "count-cubes"
        "the descriptor counts faces, so that is divided by 6"
    CountElements "count-elements"
        "on GFX8 the descriptor counts bytes, so that is divided by the stride"
    PitchAsDepth "pitch-as-depth"
        "from GFX10.3 a 2D descriptor may hold a pitch in place of its last layer, so it counts as one layer"
    SlicedVolume "sliced-3d"
        "from GFX10 a 3D view may be a range of slices, which is its depth at any level"
}

impl FixUp {
    /// Those that an operation needs on a chip.
    pub fn all_of(desc: TextureDesc, target: Target) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |fix_up| fix_up.is_needed(desc, target))
    }

    pub(super) fn is_needed(self, desc: TextureDesc, target: Target) -> bool {
        let (TextureDesc { kind, shape, channel, .. }, generation) = (desc, target.generation());
        let filters = matches!(kind, Kind::Sample | Kind::Gather { .. });
        let gathers = matches!(kind, Kind::Gather { .. });
        let is_storage = kind.writes() || kind == Kind::Load && desc.has(Modifiers::STORAGE);
        match self {
            Self::RoundLayer => filters && shape.is_array(),
            Self::ClampLayer => filters && shape == Shape::CubeArray && generation < Gfx9,
            Self::CubeFace => kind.has_sampler() && shape.is_cube(),
            Self::CubeLayer => (filters || kind.has_texel_address()) && shape == Shape::CubeArray,
            Self::CubeGradients => desc.has(Modifiers::GRADIENTS) && shape.is_cube(),
            Self::SecondAxis => {
                !kind.is_query() && matches!(shape, Shape::D1 | Shape::D1Array) && generation == Gfx9
            }
            Self::PackOffset => filters && desc.has(Modifiers::OFFSET | Modifiers::OFFSETS),
            Self::AddOffset => kind == Kind::Load && desc.has(Modifiers::OFFSET),
            Self::SplitGather => desc.has(Modifiers::OFFSETS),
            Self::GatherRounding => gathers,
            Self::IntegerGather => gathers && channel.is_integer() && generation < Gfx9,
            Self::IntegerCubeGather => shape.is_cube() && Self::IntegerGather.is_needed(desc, target),
            Self::Fmask => desc.has(Modifiers::FMASK) && generation < Gfx11,
            Self::CubeAsArray => kind.has_texel_address() && shape.is_cube(),
            Self::VolumeAsArray => is_storage && shape == Shape::D3 && generation < Gfx9,
            Self::VolumeSlice => is_storage && shape == Shape::D2 && generation == Gfx9,
            Self::UncompressedLoad => {
                is_storage
                    && kind == Kind::Load
                    && shape != Shape::Buffer
                    && target.has_feature(Features::IMAGE_LOAD_DCC_BUG)
            }
            Self::WriteThrough => matches!(kind, Kind::Store { .. }) && generation == Gfx6,
            Self::TexelBuffer => kind.has_texel_address() && shape == Shape::Buffer,
            Self::ReadDescriptor => kind.is_query(),
            Self::NullDescriptor => kind.is_query() && shape != Shape::Buffer,
            Self::CountCubes => kind == Kind::LayerCount && shape == Shape::CubeArray,
            Self::CountElements => kind == Kind::Size && shape == Shape::Buffer && generation == Gfx8,
            Self::PitchAsDepth => {
                kind == Kind::LayerCount && shape == Shape::D2Array && target.has_feature(Features::GFX10_3)
            }
            Self::SlicedVolume => kind == Kind::Size && shape == Shape::D3 && generation >= Gfx10,
        }
    }
}
