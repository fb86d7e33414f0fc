//! Whether a texture operation makes sense.

use super::desc::{Kind, Modifiers, TextureDesc};
use super::error::TextureError;
use super::kinds::{Channel, Shape};
use crate::Atomic;

const GIVEN_LEVEL: Modifiers = Modifiers::LEVEL.union(Modifiers::LEVEL_ZERO);

/// An operation has at most one option of each of these sets.
const RIVALS: [Modifiers; 4] = [
    GIVEN_LEVEL.union(Modifiers::BIAS).union(Modifiers::GRADIENTS),
    GIVEN_LEVEL.union(Modifiers::MIN_LOD),
    Modifiers::OFFSET.union(Modifiers::OFFSETS),
    Modifiers::FMASK.union(Modifiers::WITHOUT_FMASK),
];

impl TextureDesc {
    /// Checks the rules that hold on every chip.
    pub fn check(&self) -> Result<(), TextureError> {
        let refuse = |cause: &str, help: &str| Err(TextureError::new(*self, cause, help));
        if let Some(shapes) = self.other_shapes() {
            return refuse("does not exist", &format!("it takes {shapes}"));
        }
        if let Some(unwanted) = (self.modifiers - self.allowed_modifiers()).iter().next() {
            return refuse(&format!("takes no {unwanted}"), "leave that option out");
        }
        if let Some(both) = RIVALS.iter().map(|&set| set & self.modifiers).find(|set| set.iter().count() > 1)
        {
            return refuse(&format!("has {both}, which exclude each other"), "keep one of them");
        }
        match (self.kind, self.channel) {
            (_, channel) if channel.is_integer() && self.has(Modifiers::COMPARE) => {
                refuse("cannot compare integers", "compare a depth or a float texture")
            }
            (Kind::Gather { channel: 4.. }, _) => refuse("names no channel", "choose one from 0 to 3"),
            (Kind::Store { channels: 0 | 5.. }, _) => {
                refuse("needs one to four channels", "give those that the format has")
            }
            (kind, Channel::Depth) if kind.writes() => {
                refuse("cannot write a depth format", "bind it with a colour format")
            }
            (Kind::Atomic { operation, is_wide }, channel) if !suits(operation, is_wide, channel) => refuse(
                &format!("cannot do {operation:?} on {} bits of {channel:?}", if is_wide { 64 } else { 32 }),
                "floats have swaps and the float operations, of 32 bits; integers have all others",
            ),
            (Kind::Load, _) if self.may_have_fmask() && !self.has(RIVALS[3]) => refuse(
                "must know of the texture's FMASK",
                "pass its descriptor to `fmask`, or promise with `without_fmask` that there is none",
            ),
            _ => Ok(()),
        }
    }

    /// Whether the texture may keep its samples as fragments, on the chips that can.
    pub(super) fn may_have_fmask(&self) -> bool {
        self.shape.is_multisampled() && self.channel != Channel::Depth
    }

    /// The shapes that have this kind of operation, if its own does not.
    fn other_shapes(&self) -> Option<&'static str> {
        let shape = self.shape;
        let (has_it, shapes) = match self.kind {
            Kind::Sample | Kind::QueryLod | Kind::LevelCount => {
                (shape.has_levels(), "a texture with mip levels")
            }
            Kind::Gather { .. } => (
                shape.is_cube() || matches!(shape, Shape::D2 | Shape::D2Array),
                "a 2D texture, a cube, or an array of either",
            ),
            Kind::LayerCount => (shape.is_array(), "an array"),
            Kind::SampleCount => (shape.is_multisampled(), "a multisampled texture"),
            Kind::Load | Kind::Store { .. } | Kind::Atomic { .. } | Kind::Size => return None,
        };
        (!has_it).then_some(shapes)
    }

    fn allowed_modifiers(&self) -> Modifiers {
        use Modifiers as M;
        let filtered = GIVEN_LEVEL | M::BIAS | M::COMPARE | M::OFFSET | M::RESIDENCY;
        let mut allowed = match self.kind {
            Kind::Sample => filtered | M::GRADIENTS | M::MIN_LOD,
            Kind::Gather { .. } => filtered | M::OFFSETS,
            Kind::Load => GIVEN_LEVEL | M::OFFSET | M::RESIDENCY | M::FMASK | M::WITHOUT_FMASK,
            Kind::Store { .. } | Kind::Size => GIVEN_LEVEL,
            _ => M::empty(),
        };
        let lacking = [
            (self.shape.is_cube(), M::OFFSET | M::OFFSETS),
            (self.shape == Shape::D3, M::COMPARE),
            (!self.shape.has_levels(), GIVEN_LEVEL),
            (!self.may_have_fmask(), M::FMASK),
        ];
        lacking.into_iter().filter(|(applies, _)| *applies).for_each(|(_, options)| allowed -= options);
        allowed | M::STORAGE | M::COHERENT
    }
}

fn suits(operation: Atomic, is_wide: bool, channel: Channel) -> bool {
    match operation {
        Atomic::Swap | Atomic::CompareSwap => channel.is_integer() || !is_wide,
        Atomic::FloatAdd | Atomic::FloatMin | Atomic::FloatMax => !channel.is_integer() && !is_wide,
        _ => channel.is_integer(),
    }
}
