//! A texture operation without its values: what an IR stores in the instruction.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::kinds::{Channel, Shape};
use crate::{Atomic, Scalar};

/// All that is constant about a texture operation, for any chip.
///
/// Its operands are scalars of 32 bits, in the order of [`Role::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TextureDesc {
    /// What it does.
    pub kind: Kind,
    /// The texture's shape.
    pub shape: Shape,
    /// What the texture's channels are.
    pub channel: Channel,
    /// Its options.
    pub modifiers: Modifiers,
}

/// What a texture operation does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each variant is the method of `Texture` that makes it")]
pub enum Kind {
    Sample,
    Gather { channel: u8 },
    Load,
    Store { channels: u8 },
    Atomic { operation: Atomic, is_wide: bool },
    Size,
    LayerCount,
    LevelCount,
    SampleCount,
    QueryLod,
}

bitflags::bitflags! {
    /// The options of a texture operation. Each is named after the method that sets it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    #[allow(missing_docs)]
    pub struct Modifiers: u16 {
        const LEVEL = 1 << 0;
        const LEVEL_ZERO = 1 << 1;
        const BIAS = 1 << 2;
        const GRADIENTS = 1 << 3;
        const MIN_LOD = 1 << 4;
        const COMPARE = 1 << 5;
        const OFFSET = 1 << 6;
        const OFFSETS = 1 << 7;
        const RESIDENCY = 1 << 8;
        const FMASK = 1 << 9;
        const WITHOUT_FMASK = 1 << 10;
        const STORAGE = 1 << 11;
        const COHERENT = 1 << 12;
    }
}

/// What a run of operands is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each variant displays as what it is")]
pub enum Role {
    Data,
    Coordinate,
    Layer,
    SampleIndex,
    Level,
    Bias,
    Horizontal,
    Vertical,
    MinLod,
    Compare,
    Offset,
    Descriptor,
    Fmask,
    Sampler,
}

impl Role {
    /// In the order of the operands.
    pub const ALL: [Self; 14] = {
        use Role::*;
        [
            Data,
            Coordinate,
            Layer,
            SampleIndex,
            Level,
            Bias,
            Horizontal,
            Vertical,
            MinLod,
            Compare,
            Offset,
            Descriptor,
            Fmask,
            Sampler,
        ]
    };
}

impl Kind {
    /// Whether it takes a sampler, and so coordinates that are floats.
    pub const fn has_sampler(self) -> bool {
        matches!(self, Self::Sample | Self::Gather { .. } | Self::QueryLod)
    }

    /// Whether it is a store or an atomic.
    pub const fn writes(self) -> bool {
        matches!(self, Self::Store { .. } | Self::Atomic { .. })
    }

    /// Whether the descriptor alone answers it.
    pub const fn is_query(self) -> bool {
        matches!(self, Self::Size | Self::LayerCount | Self::LevelCount | Self::SampleCount)
    }

    /// Whether it names one texel by integers.
    pub const fn has_texel_address(self) -> bool {
        !self.has_sampler() && !self.is_query()
    }
}

impl TextureDesc {
    /// Whether it has any of these options.
    pub const fn has(&self, modifiers: Modifiers) -> bool {
        self.modifiers.intersects(modifiers)
    }

    /// Whether its level of detail comes from the coordinates of the quad's other lanes.
    pub const fn has_implicit_derivatives(&self) -> bool {
        match self.kind {
            Kind::Sample => {
                !self.has(Modifiers::LEVEL.union(Modifiers::LEVEL_ZERO).union(Modifiers::GRADIENTS))
            }
            Kind::Gather { .. } => self.has(Modifiers::BIAS),
            kind => matches!(kind, Kind::QueryLod),
        }
    }

    /// How many operands have this role.
    pub fn count(&self, role: Role) -> usize {
        let (kind, shape) = (self.kind, self.shape);
        let with = |modifier, count| if self.has(modifier) { count } else { 0 };
        match (role, kind) {
            (Role::Data, Kind::Store { channels }) => channels.into(),
            (Role::Data, Kind::Atomic { operation, is_wide }) => {
                (1 + usize::from(operation == Atomic::CompareSwap)) << u8::from(is_wide)
            }
            (Role::Data, _) => 0,
            (Role::Coordinate | Role::Layer, _) if kind.is_query() => 0,
            (Role::Coordinate, _) => shape.coordinates(),
            (Role::Layer, _) => (shape.is_array() && kind != Kind::QueryLod).into(),
            (Role::SampleIndex, _) => (shape.is_multisampled() && kind.has_texel_address()).into(),
            (Role::Level, _) => with(Modifiers::LEVEL, 1),
            (Role::Bias, _) => with(Modifiers::BIAS, 1),
            (Role::Horizontal | Role::Vertical, _) => with(Modifiers::GRADIENTS, shape.coordinates()),
            (Role::MinLod, _) => with(Modifiers::MIN_LOD, 1),
            (Role::Compare, _) => with(Modifiers::COMPARE, 1),
            (Role::Offset, _) => with(Modifiers::OFFSET, shape.coordinates()) + with(Modifiers::OFFSETS, 8),
            (Role::Descriptor, _) if shape == Shape::Buffer => 4,
            (Role::Descriptor, _) => 8,
            (Role::Fmask, _) => with(Modifiers::FMASK, 8),
            (Role::Sampler, _) => 4 * usize::from(kind.has_sampler()),
        }
    }

    /// Where the operands with this role are.
    pub fn range(&self, role: Role) -> Range<usize> {
        let start = Role::ALL[..role as usize].iter().map(|&earlier| self.count(earlier)).sum();
        start..start + self.count(role)
    }

    /// The role of each operand.
    pub fn roles(self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().flat_map(move |role| std::iter::repeat_n(role, self.count(role)))
    }

    /// The type of the operands with this role.
    pub const fn operand_type(&self, role: Role) -> Scalar {
        let is_float = match role {
            Role::Data => !self.channel.is_integer(),
            Role::Offset | Role::Descriptor | Role::Fmask | Role::Sampler => false,
            _ => self.kind.has_sampler(),
        };
        Scalar::new(is_float, false)
    }

    /// What each result is. The residency code and the answers of queries are unsigned integers.
    pub fn results(&self) -> impl Iterator<Item = Channel> + use<> {
        let is_single = self.channel == Channel::Depth || self.has(Modifiers::COMPARE);
        let (channel, count) = match self.kind {
            Kind::Sample | Kind::Load if is_single => (self.channel, 1),
            Kind::Sample | Kind::Load | Kind::Gather { .. } => (self.channel, 4),
            Kind::Store { .. } => (self.channel, 0),
            Kind::Atomic { is_wide, .. } => (self.channel, 1 + usize::from(is_wide)),
            Kind::Size => (Channel::Uint, self.shape.coordinates() - usize::from(self.shape.is_cube())),
            Kind::LayerCount | Kind::LevelCount | Kind::SampleCount => (Channel::Uint, 1),
            Kind::QueryLod => (Channel::Float, 2),
        };
        std::iter::repeat_n(channel, count).chain(self.has(Modifiers::RESIDENCY).then_some(Channel::Uint))
    }
}

impl fmt::Display for TextureDesc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let action = match self.kind {
            Kind::Sample => "sample of",
            Kind::Gather { .. } => "gather from",
            Kind::Load => "load from",
            Kind::Store { .. } => "store to",
            Kind::Atomic { .. } => "atomic on",
            Kind::Size => "size of",
            Kind::LayerCount => "layer count of",
            Kind::LevelCount => "level count of",
            Kind::SampleCount => "sample count of",
            Kind::QueryLod => "LOD query of",
        };
        write!(f, "{action} a {}", self.shape)
    }
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.iter_names().map(|(name, _)| format!("`{}`", name.to_lowercase())).collect();
        f.write_str(&names.join(" and "))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Data => "data",
            Self::Coordinate => "coordinates",
            Self::Layer => "layer",
            Self::SampleIndex => "sample index",
            Self::Level => "level",
            Self::Bias => "bias",
            Self::Horizontal => "horizontal gradient",
            Self::Vertical => "vertical gradient",
            Self::MinLod => "minimum LOD",
            Self::Compare => "reference depth",
            Self::Offset => "offset",
            Self::Descriptor => "descriptor",
            Self::Fmask => "FMASK descriptor",
            Self::Sampler => "sampler",
        })
    }
}
