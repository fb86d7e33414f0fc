//! Registers and opcodes by their names, for the compiler's own text forms.

use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::image::BaseOp;
use crate::{Opcode, Reg, RegRange, Target};

impl Opcode {
    /// A word that no other opcode has: the mnemonic if the chip has the instruction, or else the variant's name.
    pub fn unique_name(self, target: Target) -> String {
        if target.has(self) { self.name(target) } else { self.variant_name() }
    }

    fn variant_name(self) -> String {
        format!("{self:?}")
            .split(|c: char| !c.is_alphanumeric())
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("_")
    }
}

impl FromStr for RegRange {
    type Err = ();

    /// The inverse of [`RegRange::print`].
    fn from_str(name: &str) -> Result<Self, ()> {
        let numbered = |(prefix, base): (&str, Reg)| {
            let numbers = name.strip_prefix(prefix)?.trim_matches(['[', ']']);
            let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
            let (first, last) = (first.parse::<u8>().ok()?, last.parse::<u8>().ok()?);
            Some(Self::new(base.offset(first.into()), last.checked_sub(first)?.checked_add(1)?))
        };
        let files = [("v", Reg::VGPR0), ("s", Reg::sgpr(0)), ("ttmp", Reg::TTMP0)];
        let special = (0..Reg::VGPR0.0).flat_map(|number| [1, 2].map(|count| Self::new(Reg(number), count)));
        files
            .into_iter()
            .filter_map(numbered)
            .chain(special)
            .find(|range| range.to_string() == name)
            .ok_or(())
    }
}

/// The mnemonic, which a sample without a result shares with the one that has one.
fn image_name(op: BaseOp) -> String {
    let has_no_return = matches!(op, BaseOp::Sample(form) if form.no_return);
    format!("{op}{}", if has_no_return { "_nortn" } else { "" })
}

macro_rules! serde_by_name {
    ($($ty:ty: $name:expr, $find:expr;)*) => {$(
        impl Serialize for $ty {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&$name(*self))
            }
        }

        impl<'de> Deserialize<'de> for $ty {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let name = String::deserialize(deserializer)?;
                $find(&name).ok_or_else(|| D::Error::custom(format_args!("`{name}` is no `{}`", stringify!($ty))))
            }
        }
    )*};
}

serde_by_name! {
    Opcode: Opcode::variant_name, |name: &str| Opcode::all().find(|op| op.variant_name() == name);
    BaseOp: image_name, |name: &str| BaseOp::all().find(|&op| image_name(op) == name);
    RegRange: |range: RegRange| range.to_string(), |name: &str| name.parse().ok();
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::Chip;

    #[test]
    fn no_two_operations_share_a_name() {
        let mut images = HashMap::new();
        BaseOp::all().for_each(|op| assert_eq!(images.insert(image_name(op), op), None));
        for target in Chip::all().map(Target::new) {
            let mut opcodes = HashMap::new();
            Opcode::all()
                .for_each(|op| assert_eq!(opcodes.insert(op.unique_name(target), op), None, "{op:?}"));
        }
    }
}
