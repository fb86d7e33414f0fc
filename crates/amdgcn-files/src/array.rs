//! An array of numbers as NumPy knows it, in the order and byte order of a GPU.

use std::fmt;

use half::f16;
use npyz::DType;

use crate::Error;

/// The size of the largest array: 16,384 by 16,384 texels of four bytes.
pub const MOST_BYTES: u64 = 1 << 30;

/// What an array holds, without the values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Little-endian.
    pub(crate) dtype: DType,
    /// The last axis is the fastest.
    pub shape: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    pub layout: Layout,
    pub bytes: Vec<u8>,
}

/// The types that a channel of an image can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    F16,
    F32,
}

/// Each with its code in a `.npy` file, and NumPy's name.
const ELEMENTS: [(Element, &str, &str); 8] = [
    (Element::U8, "|u1", "uint8"),
    (Element::I8, "|i1", "int8"),
    (Element::U16, "<u2", "uint16"),
    (Element::I16, "<i2", "int16"),
    (Element::U32, "<u4", "uint32"),
    (Element::I32, "<i4", "int32"),
    (Element::F16, "<f2", "float16"),
    (Element::F32, "<f4", "float32"),
];

impl Element {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
        }
    }

    /// Whether it can stand for the brightness, from 0 to 1, of a picture's channel.
    pub fn is_colour(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::F16 | Self::F32)
    }

    fn dtype(self) -> DType {
        DType::Plain(ELEMENTS[self as usize].1.parse().expect("the table has NumPy's codes"))
    }

    fn read_colour(self, bytes: &[u8]) -> f32 {
        let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f32(),
            Self::F32 => f32::from_bits(bits),
            _ => bits as f32 / self.full_scale(),
        }
    }

    fn write_colour(self, colour: f32, bytes: &mut Vec<u8>) {
        let bits = match self {
            Self::F16 => f16::from_f32(colour).to_bits().into(),
            Self::F32 => colour.to_bits(),
            _ => (colour.clamp(0.0, 1.0) * self.full_scale()).round_ties_even() as u32,
        };
        bytes.extend(&bits.to_le_bytes()[..self.bytes()]);
    }

    fn full_scale(self) -> f32 {
        (u32::MAX >> (32 - 8 * self.bytes())) as f32
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ELEMENTS[*self as usize].2)
    }
}

impl Layout {
    pub fn new(element: Element, shape: Vec<u64>) -> Self {
        Self { dtype: element.dtype(), shape }
    }

    /// `None` for a type that only a buffer can hold.
    pub fn element(&self) -> Option<Element> {
        ELEMENTS.into_iter().map(|(element, ..)| element).find(|element| element.dtype() == self.dtype)
    }

    /// The size of such an array. One beyond [`MOST_BYTES`] is an error.
    pub fn bytes(&self) -> Result<usize, Error> {
        let item = self.dtype.num_bytes().unwrap_or(usize::MAX) as u64;
        let bytes = self.shape.iter().fold(item, |bytes, &length| bytes.saturating_mul(length));
        if bytes > MOST_BYTES {
            let cause = format!("{self} is larger than the limit of {} MiB", MOST_BYTES >> 20);
            return Err(Error::new(cause, "run on a part of the data"));
        }
        Ok(bytes as usize)
    }
}

/// As in "float32 of shape (6, 9, 4)".
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match (self.element(), self.dtype.descr().as_str()) {
            (Some(element), _) => element.to_string(),
            (None, "'<f8'") => "float64".into(),
            (None, "'<i8'") => "int64".into(),
            (None, code) => format!("dtype {code}"),
        };
        let lengths: Vec<_> = self.shape.iter().map(u64::to_string).collect();
        write!(f, "{name} of shape ({})", lengths.join(", "))
    }
}

impl Array {
    /// The same picture with other elements, or another number of channels on its last axis. A channel that is
    /// added is 0, but alpha is 1. Both types must be [colours](Element::is_colour).
    pub fn convert_picture(self, to: Element, channels: usize) -> Result<Self, Error> {
        let (from, mut shape) = (self.layout.element(), self.layout.shape.clone());
        let old_channels = shape.pop().unwrap_or(0) as usize;
        if (from, old_channels) == (Some(to), channels) {
            return Ok(self);
        }
        let Some(from) = from.filter(|from| from.is_colour() && to.is_colour() && old_channels > 0) else {
            let cause = format!("{} cannot be converted to {to}", self.layout);
            return Err(Error::new(cause, "use a .npy file of the image's own type"));
        };
        shape.push(channels as u64);
        let layout = Layout::new(to, shape);
        let mut bytes = Vec::with_capacity(layout.bytes()?);
        for texel in self.bytes.chunks(old_channels * from.bytes()) {
            let mut colours = texel.chunks(from.bytes()).map(|bytes| from.read_colour(bytes));
            for default in [0.0, 0.0, 0.0, 1.0].into_iter().take(channels) {
                to.write_colour(colours.next().unwrap_or(default), &mut bytes);
            }
        }
        Ok(Self { layout, bytes })
    }
}
