//! The f32s that exported halves were packed from.
//!
//! A half keeps 11 of their 24 bits, so code that gets the last ones wrong gives another colour on only one input in
//! thousands. The f32s show it on the first. Like the coordinates of a sample, they are held to the last bit.

use rustc_hash::FxHashMap;

use super::Word;

/// The two operands of a `cvt.pkrtz`, and the instruction, as [`Memory::origin`](super::Memory::origin) names it.
#[derive(Clone, Copy, Debug)]
pub struct Packed {
    pub floats: [Word; 2],
    pub origin: u32,
}

/// Which dword of which export of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub lane: usize,
    pub target: u8,
    pub index: u8,
}

#[derive(Clone, Debug, Default)]
pub struct Unrounded(FxHashMap<Place, Packed>);

impl Unrounded {
    /// Beyond the normal halves, whole ranges of f32s give one result.
    pub fn is_compared(value: f64) -> bool {
        (half::f16::MIN_POSITIVE.to_f64()..half::f16::MAX.to_f64()).contains(&value.abs())
    }

    pub(super) fn note(&mut self, target: u8, lane: usize, index: u8, packed: Option<Packed>) {
        let place = Place { lane, target, index };
        match packed {
            Some(packed) => self.0.insert(place, packed),
            None => self.0.remove(&place),
        };
    }

    /// The first f32 of the `live` lanes that the machine has wrong: its place, what both sides packed, and which it is.
    /// Code that does not pack a value as the source does, because it is a constant, say, is held to the half alone.
    pub fn first_wrong(&self, machine: &Self, live: u64) -> Option<(Place, [Packed; 2], usize)> {
        let wrong = |(&place, &expected): (&Place, &Packed)| {
            let actual = *machine.0.get(&place).filter(|_| live >> place.lane & 1 == 1)?;
            let differs = |&half: &usize| {
                let (expected, actual) = (expected.floats[half], actual.floats[half]);
                expected.unknown == 0
                    && Self::is_compared(f32::from_bits(expected.bits).into())
                    && !expected.admits(actual)
            };
            Some((place, [expected, actual], (0..2).find(differs)?))
        };
        self.0.iter().filter_map(wrong).min_by_key(|&(place, ..)| place)
    }
}
