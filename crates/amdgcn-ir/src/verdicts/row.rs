//! One row of the table.

use std::fmt;

use amdgcn_isa::Chip;

/// What becomes of a name in the input.
#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    /// The compiler acts on it.
    Honoured,
    /// The result is right without it.
    Harmless,
    /// Harmless with one of these values, and refused with any other.
    HarmlessAs(&'static [&'static str]),
    /// A feature that is harmless where its sign is true of the chip, and refused elsewhere.
    HarmlessIfTrue(fn(Chip) -> bool),
    /// An error.
    Refused,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Honoured => f.write_str("honoured"),
            Self::Harmless => f.write_str("harmless"),
            Self::HarmlessAs(values) => write!(f, "harmless as `{}`, else refused", values.join("` or `")),
            Self::HarmlessIfTrue(_) => f.write_str("harmless if true of the chip, else refused"),
            Self::Refused => f.write_str("refused"),
        }
    }
}

/// Names that share a verdict and its reason.
#[derive(Debug)]
pub struct Row {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, as a clause whose subject may be the name.
    pub reason: &'static str,
    pub(super) names: &'static str,
}

impl Row {
    /// The names, as the table spells them.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split_ascii_whitespace()
    }

    /// Whether a name of this row is refused with this value. What depends on the chip waits until one is known.
    pub fn refuses(&self, value: &str, chip: Option<Chip>) -> bool {
        match self.verdict {
            Verdict::Honoured | Verdict::Harmless => false,
            Verdict::HarmlessAs(values) => !values.contains(&value),
            Verdict::HarmlessIfTrue(is_true) => chip.is_some_and(|chip| is_true(chip) != (value == "+")),
            Verdict::Refused => true,
        }
    }
}
