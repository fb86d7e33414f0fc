//! The dwords of descriptors, and their fields by name.

use std::fmt;

use amdgcn_driver::{Error, error};
use amdgcn_isa::descriptor::{BufferField, Field, ImageField, SamplerField};

use crate::Target;

/// The dwords of an image descriptor. All zeros is the null descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ImageDescriptor(pub [u32; 8]);

/// The dwords of a sampler descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SamplerDescriptor(pub [u32; 4]);

/// The dwords of a buffer descriptor. All zeros is the null descriptor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BufferDescriptor(pub [u32; 4]);

/// The fields of a descriptor under AMD's names. It displays as a line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fields {
    values: Vec<(&'static str, u64)>,
    /// What is left of each dword without them.
    other_bits: Vec<u32>,
}

impl ImageDescriptor {
    /// What the chip reads in it.
    pub fn fields(&self, target: &Target) -> Fields {
        Fields::read(&self.0, &ImageField::all_on(target.machine.chip()))
    }
}

impl SamplerDescriptor {
    /// What the chip reads in it.
    pub fn fields(&self, target: &Target) -> Fields {
        Fields::read(&self.0, &SamplerField::all_on(target.machine.chip()))
    }
}

impl BufferDescriptor {
    /// What the chip reads in it.
    pub fn fields(&self, target: &Target) -> Fields {
        Fields::read(&self.0, &BufferField::all_on(target.machine.chip()))
    }
}

impl Fields {
    fn read(dwords: &[u32], fields: &[Field]) -> Self {
        let mut other_bits = dwords.to_vec();
        fields.iter().for_each(|field| field.set(&mut other_bits, 0));
        Self { values: fields.iter().map(|field| (field.name, field.get(dwords))).collect(), other_bits }
    }

    /// The bits of a field such as `"WIDTH"`, if the chip has it.
    pub fn get(&self, name: &str) -> Option<u64> {
        self.iter().find(|&(own, _)| own == name).map(|(_, value)| value)
    }

    /// Each name with its bits, from bit 0 of the descriptor up.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.values.iter().copied()
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        for (name, value) in self.iter() {
            match name.ends_with("ADDRESS") {
                true => writeln!(f, "{name:width$} {value:#x}")?,
                false => writeln!(f, "{name:width$} {value}")?,
            }
        }
        let mut others = self.other_bits.iter().enumerate().filter(|&(_, &bits)| bits != 0);
        others.try_for_each(|(index, bits)| writeln!(f, "other bits of dword {index}: {bits:#010x}"))
    }
}

/// The dwords with these values. A field that the chip lacks is left out.
pub(super) fn pack<const N: usize>(
    values: impl IntoIterator<Item = (Option<Field>, u64)>,
) -> Result<[u32; N], Error> {
    let mut dwords = [0; N];
    for (field, value) in values.into_iter().filter_map(|(field, value)| Some((field?, value))) {
        require(value <= field.max(), || {
            format!("the descriptor's {} would be {value}, and holds at most {}", field.name, field.max())
        })?;
        field.set(&mut dwords, value);
    }
    Ok(dwords)
}

pub(super) fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(error(cause(), "docs/descriptors.md lists the limits").into()) }
}

/// A level of detail with eight bits of fraction, clamped to `least..=most`.
pub(super) fn fixed_point(lod: f32, least: f32, most: f32) -> Result<i32, Error> {
    require(!lod.is_nan(), || "a level of detail is NaN".into())?;
    Ok((lod.clamp(least, most) * 256.0) as i32)
}
