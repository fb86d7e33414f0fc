//! What a kernel takes.

use std::fmt;

use serde::Deserialize;

use crate::image::Dim;

/// One of the arguments that a kernel declares. It displays much as it was written: `global float4* result`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// What it takes.
    pub kind: ParameterKind,
    /// Its name, if the compiler kept it.
    pub name: Option<String>,
    /// Its type in the source, which only OpenCL records.
    pub type_name: Option<String>,
    /// Its bytes in the kernarg segment.
    pub size: u32,
    pub(super) offset: u32,
    /// The alignment of the LDS that it points to.
    pub(super) pointee_align: u32,
    /// Its access qualifier or address space.
    qualifier: Option<String>,
}

/// Which [`Argument`](super::Argument) a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A scalar, vector or struct.
    Value,
    /// A pointer to global or constant memory.
    Buffer,
    /// An image. A `typedef` hides its dimension.
    Image(Option<Dim>),
    /// A sampler.
    Sampler,
    /// A pointer to LDS that the host sizes.
    Local,
    /// A pipe or a queue, which the device cannot give.
    Other,
}

/// An entry of `.args` in the metadata: a parameter, or a hidden argument.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Entry {
    #[serde(rename = ".value_kind")]
    pub(super) kind: String,
    #[serde(rename = ".offset")]
    pub(super) offset: u32,
    #[serde(rename = ".size")]
    pub(super) size: u32,
    #[serde(rename = ".name")]
    name: Option<String>,
    #[serde(rename = ".type_name")]
    type_name: Option<String>,
    #[serde(rename = ".access")]
    access: Option<String>,
    #[serde(rename = ".address_space")]
    address_space: Option<String>,
    #[serde(rename = ".pointee_align")]
    pointee_align: u32,
}

impl Parameter {
    pub(super) fn new(entry: Entry) -> Self {
        let kind = match entry.kind.as_str() {
            "by_value" => ParameterKind::Value,
            "global_buffer" => ParameterKind::Buffer,
            "image" => ParameterKind::Image(entry.type_name.as_deref().and_then(dimension)),
            "sampler" => ParameterKind::Sampler,
            "dynamic_shared_pointer" => ParameterKind::Local,
            _ => ParameterKind::Other,
        };
        let Entry { name, type_name, size, offset, .. } = entry;
        let (pointee_align, qualifier) = (entry.pointee_align.max(1), entry.access.or(entry.address_space));
        Self { kind, name, type_name, size, offset, pointee_align, qualifier }
    }

    /// HIP's `extern __shared__` array. It follows the static LDS, so no pointer to it is passed.
    pub(super) fn dynamic_lds() -> Self {
        let (kind, type_name) = ("dynamic_shared_pointer".into(), Some("extern __shared__".into()));
        Self::new(Entry { kind, type_name, ..Entry::default() })
    }

    pub(super) fn is_image_buffer(&self) -> bool {
        self.type_name.as_deref() == Some("image1d_buffer_t")
    }
}

fn dimension(type_name: &str) -> Option<Dim> {
    Some(match type_name {
        "image1d_t" | "image1d_buffer_t" => Dim::D1,
        "image1d_array_t" => Dim::D1Array,
        "image2d_t" | "image2d_depth_t" => Dim::D2,
        "image2d_array_t" | "image2d_array_depth_t" => Dim::D2Array,
        "image3d_t" => Dim::D3,
        _ => return None,
    })
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unnamed = match self.kind {
            ParameterKind::Buffer | ParameterKind::Local => "pointer".into(),
            _ => format!("{}-byte value", self.size),
        };
        let ty = self.type_name.as_ref().unwrap_or(&unnamed);
        let words = self.qualifier.iter().chain([ty]).chain(&self.name);
        f.write_str(&words.map(|word| word.escape_debug().to_string()).collect::<Vec<_>>().join(" "))
    }
}
