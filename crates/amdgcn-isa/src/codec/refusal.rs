//! What the encoder of each format returns: its words, or the cause of a refusal.

/// The cause of a refusal.
pub(super) type Result<T> = std::result::Result<T, &'static str>;

#[inline]
pub(super) fn ensure(holds: bool, cause: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(cause) }
}

/// An instruction's words without its literal, and how many they are.
pub(super) type Encoded = (u128, usize);

pub(super) const WRONG_MODIFIERS: &str = "the modifiers are those of another kind of instruction";

/// The modifiers of one kind that an instruction has, or their defaults if it has none.
macro_rules! mods_of {
    ($inst:expr, $kind:ident) => {
        match $inst.mods {
            $crate::Mods::$kind(mods) => Ok(mods),
            $crate::Mods::None => Ok(Default::default()),
            _ => Err($crate::codec::refusal::WRONG_MODIFIERS),
        }
    };
}
pub(super) use mods_of;
