//! Buffer descriptors.

use amdgcn_driver::Error;
use amdgcn_isa::Generation;
use amdgcn_isa::descriptor::BufferField;

use super::format::{Format, Select};
use super::words::{BufferDescriptor, pack, require};
use crate::Target;

/// The values of `OOB_SELECT`, which says what the range check compares.
const CHECK_INDEX_AND_OFFSET: u64 = 0;
const CHECK_BYTES: u64 = 3;

/// A range of memory. Beyond it a load gives zero, and a store does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Buffer {
    /// Bytes, reached by an offset.
    Raw {
        /// How many.
        bytes: u32,
    },
    /// Records, reached by an index and an offset.
    Structured {
        /// The bytes of each: 1 to 16,383.
        stride: u32,
        /// How many.
        elements: u32,
    },
    /// A buffer texture.
    Texels {
        /// How a texel is stored.
        format: Format,
        /// How many.
        elements: u32,
    },
}

impl Buffer {
    /// The descriptor of the buffer at `address`.
    pub fn descriptor(&self, address: u64, target: &Target) -> Result<BufferDescriptor, Error> {
        use BufferField::{
            BaseAddress, DataFormat, DstSelW, DstSelX, DstSelY, DstSelZ, NumFormat, NumRecords, OobSelect,
            ResourceLevel, Stride,
        };
        let (chip, generation) = (target.machine.chip(), target.machine.generation());
        let (format, stride, count) = match *self {
            Self::Raw { bytes } => (None, None, bytes),
            Self::Structured { stride, elements } => (None, Some(stride), elements),
            Self::Texels { format, elements } => {
                require(format.is_for_buffers(), || format!("{format:?} is a format for images only"))?;
                (Some(format), Some(format.bytes()), elements)
            }
        };
        require(stride != Some(0), || "a structured buffer's stride cannot be 0".into())?;
        // GFX8 alone counts bytes even where there is a stride.
        let unit = stride.filter(|_| generation == Generation::Gfx8).unwrap_or(1);
        // An access without a format still needs a valid one in the descriptor.
        let [data_format, num_format, number] = format.unwrap_or(Format::R32Float).numbers(generation);
        let [x, y, z, w] = format.unwrap_or(Format::Rgba32Float).selectors(Select::IDENTITY);
        let fields = [
            (BaseAddress, address),
            (Stride, stride.unwrap_or(0).into()),
            (NumRecords, u64::from(count) * u64::from(unit)),
            (OobSelect, if stride.is_some() { CHECK_INDEX_AND_OFFSET } else { CHECK_BYTES }),
            (DataFormat, data_format),
            (NumFormat, num_format),
            (BufferField::Format, number),
            (DstSelX, x),
            (DstSelY, y),
            (DstSelZ, z),
            (DstSelW, w),
            (ResourceLevel, 1),
        ];
        pack(fields.map(|(field, value)| (field.on(chip), value))).map(BufferDescriptor)
    }
}
