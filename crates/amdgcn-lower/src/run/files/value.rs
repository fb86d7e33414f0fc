//! The VALUE of an `--arg` or a `--bind`.

use std::str::FromStr;

use amdgcn_driver::error;

use super::memory::Memory;
use crate::Error;
use crate::descriptor::{AddressMode, Compare, Filter, Sampler};

const COMPARISONS: [(&str, Compare); 8] = [
    ("never", Compare::Never),
    ("less", Compare::Less),
    ("equal", Compare::Equal),
    ("less-equal", Compare::LessEqual),
    ("greater", Compare::Greater),
    ("not-equal", Compare::NotEqual),
    ("greater-equal", Compare::GreaterEqual),
    ("always", Compare::Always),
];

/// What a command line gives for an argument or a binding. It parses from text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A scalar or vector, such as `-2,1`. It stays text, since only the argument's type says how to read it.
    Numbers(Vec<String>),
    /// `in:`, `out:` or `inout:`. The declared type says whether it is a buffer or an image.
    Memory(Memory),
    /// `local:BYTES`.
    Local(u32),
    /// `sampler:WORD,...`.
    Sampler(Sampler),
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unreadable =
            |help| error(format!("cannot read the value `{}`", text.escape_debug()), help).into();
        match text.split_once(':') {
            None => Ok(Self::Numbers(text.split(',').map(|word| word.trim().to_owned()).collect())),
            Some(("in" | "out" | "inout", _)) => text.parse().map(Self::Memory),
            Some(("local", bytes)) => {
                bytes.parse().map(Self::Local).map_err(|_| unreadable("write local:BYTES"))
            }
            Some(("sampler", words)) => sampler(words).map(Self::Sampler),
            Some(_) => {
                Err(unreadable("a value is numbers, or starts with in:, out:, inout:, local: or sampler:"))
            }
        }
    }
}

fn sampler(words: &str) -> Result<Sampler, Error> {
    let mut sampler = Sampler { mip: Some(Filter::Nearest), ..Sampler::default() };
    for word in words.split(',').map(str::trim).filter(|word| !word.is_empty()) {
        let function = word.strip_prefix("compare=");
        match word {
            "nearest" => (sampler.mag, sampler.min) = (Filter::Nearest, Filter::Nearest),
            "linear" => (sampler.mag, sampler.min) = (Filter::Linear, Filter::Linear),
            "mip-nearest" => sampler.mip = Some(Filter::Nearest),
            "mip-linear" => sampler.mip = Some(Filter::Linear),
            "clamp-to-edge" => sampler.address = [AddressMode::ClampToEdge; 3],
            "repeat" => sampler.address = [AddressMode::Repeat; 3],
            "mirror" => sampler.address = [AddressMode::MirrorRepeat; 3],
            "border" => sampler.address = [AddressMode::ClampToBorder; 3],
            "unnormalized" => sampler.unnormalized = true,
            _ if let Some((_, compare)) = COMPARISONS.iter().find(|(name, _)| Some(*name) == function) => {
                sampler.compare = Some(*compare);
            }
            _ => {
                let help = format!(
                    "the words are nearest, linear, mip-nearest, mip-linear, clamp-to-edge, repeat, mirror, \
                     border, unnormalized, and compare= with {}",
                    COMPARISONS.map(|(name, _)| name).join(", ")
                );
                return Err(error(format!("a sampler cannot be `{}`", word.escape_debug()), help).into());
            }
        }
    }
    Ok(sampler)
}
