//! Image, sampler and buffer descriptors for every generation, and the linear layout of an image in memory.
//!
//! ```
//! use amdgcn_lower::Target;
//! use amdgcn_lower::descriptor::{Format, Image, View};
//! use amdgcn_lower::image::Dim;
//!
//! let target = Target::new("gfx1100")?;
//! let mut image = Image::new(Dim::D2, Format::Rgba8Unorm, [100, 50, 1]);
//! image.levels = 2;
//! let layout = image.layout(&target)?;
//! // The smaller level comes first on this chip, and rows are padded to 256 bytes.
//! assert_eq!(layout.offset(0, [0, 1, 0], 0), Some(25 * 256 + 512));
//!
//! let descriptor = layout.descriptor(0x10_0000, &View::default())?;
//! assert_eq!(descriptor.fields(&target).get("WIDTH"), Some(99));
//! println!("{}", descriptor.fields(&target));
//! # Ok::<(), amdgcn_lower::Error>(())
//! ```

mod buffer;
mod format;
mod image;
mod layout;
mod sampler;
mod view;
mod words;

pub use self::buffer::Buffer;
pub use self::format::{Format, Numeric, Select};
pub use self::image::Image;
pub use self::layout::LinearLayout;
pub use self::sampler::{AddressMode, Border, Compare, Filter, Reduction, Sampler};
pub use self::view::View;
pub use self::words::{BufferDescriptor, Fields, ImageDescriptor, SamplerDescriptor};
