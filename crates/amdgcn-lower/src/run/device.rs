//! The device and its memory.

use std::fmt;
use std::ops::Range;

use amdgcn_driver::error;
use amdgcn_sim::device::{self as sim, Memory, Options};
use bytemuck::Pod;

use super::resources::{Buffer, Image};
use super::settings::{Counts, Settings};
use crate::{Error, Target, descriptor};

/// Enough for 16,384 by 16,384 pixels, which take minutes.
const MOST_WORK_ITEMS: u64 = 1 << 28;

const FOREIGN: &str = "a buffer or an image serves only the device that made it";
const TOO_LARGE: &str = "run on a part of the data";

type Progress = dyn Fn(u64, u64) + Send + Sync;

/// One simulated GPU, with 4 GiB of memory that is freed when it is dropped.
///
/// Data goes in and out as slices of plain numbers or arrays of them: anything that is [`Pod`].
pub struct Device {
    pub(super) target: Target,
    pub(super) memory: Memory,
    settings: Settings,
    progress: Option<Box<Progress>>,
    /// How many have been made. Messages tell them apart by their numbers, from 1.
    buffers: u32,
    images: u32,
}

impl Device {
    /// A device of this chip, with empty memory.
    pub fn new(target: &Target) -> Self {
        Self::with_settings(target, Settings::default())
    }

    /// The same with another seed, number of threads or budget.
    pub fn with_settings(target: &Target, settings: Settings) -> Self {
        let (target, memory) = (target.clone(), Memory::default());
        Self { target, memory, settings, progress: None, buffers: 0, images: 0 }
    }

    /// The chip that it simulates.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Has each run call `report`, from any thread, with the work that is done and all that there is.
    pub fn on_progress(&mut self, report: impl Fn(u64, u64) + Send + Sync + 'static) {
        self.progress = Some(Box::new(report));
    }

    /// A buffer with these contents.
    pub fn buffer<T: Pod>(&mut self, contents: &[T]) -> Result<Buffer, Error> {
        self.buffers += 1;
        self.named_buffer(&format!("buffer {}", self.buffers), bytemuck::cast_slice(contents))
    }

    /// An image with the texels of each of its mip levels, the largest first. They lie without gaps, by x, then y,
    /// then sample, then layer or z. Levels that are left out are zeros.
    pub fn image<T: Pod>(&mut self, shape: &descriptor::Image, levels: &[&[T]]) -> Result<Image, Error> {
        let image = self.blank_image(shape)?;
        for (level, texels) in (0..).zip(levels) {
            self.write_image(&image, level, texels)?;
        }
        Ok(image)
    }

    /// An image of zeros.
    pub fn blank_image(&mut self, shape: &descriptor::Image) -> Result<Image, Error> {
        self.images += 1;
        self.named_image(&format!("image {}", self.images), shape)
    }

    /// Replaces all the texels of one mip level. They lie as for [`Self::image`].
    pub fn write_image<T: Pod>(&mut self, image: &Image, level: u32, texels: &[T]) -> Result<(), Error> {
        let mut bytes: &[u8] = bytemuck::cast_slice(texels);
        let wanted: u64 = image.rows(level).map(|row| row.end - row.start).sum();
        if bytes.len() as u64 != wanted {
            let cause = format!("level {level} of the image has {wanted} bytes, not {}", bytes.len());
            return Err(error(cause, "check the image's size, format and number of levels").into());
        }
        for row in image.rows(level) {
            let (first, rest) = bytes.split_at((row.end - row.start) as usize);
            self.memory.write(row.start, first).map_err(|cause| error(cause, FOREIGN))?;
            bytes = rest;
        }
        Ok(())
    }

    /// What a buffer holds. A last element that is not whole is filled with zeros.
    ///
    /// # Panics
    ///
    /// It may, if another device made the buffer.
    pub fn read<T: Pod>(&self, buffer: &Buffer) -> Vec<T> {
        self.gather(std::slice::from_ref(&(buffer.address..buffer.address + buffer.size())))
    }

    /// The texels of one mip level, as [`Self::image`] takes them. A level that the image lacks has none.
    ///
    /// # Panics
    ///
    /// It may, if another device made the image.
    pub fn read_image<T: Pod>(&self, image: &Image, level: u32) -> Vec<T> {
        self.gather(&image.rows(level).collect::<Vec<_>>())
    }

    fn gather<T: Pod>(&self, ranges: &[Range<u64>]) -> Vec<T> {
        let length = |range: &Range<u64>| (range.end - range.start) as usize;
        let bytes: usize = ranges.iter().map(length).sum();
        let mut elements = vec![T::zeroed(); bytes.div_ceil(size_of::<T>())];
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut elements);
        for range in ranges.iter().filter(|range| !range.is_empty()) {
            let (first, later) = rest.split_at_mut(length(range));
            assert!(self.memory.read(range.start, first).is_ok(), "{FOREIGN}");
            rest = later;
        }
        elements
    }

    /// Copies bytes into new memory, which messages call `name`, and gives its address.
    pub(super) fn upload(&mut self, name: &str, bytes: &[u8]) -> Result<u64, Error> {
        Ok(self.memory.upload(name, bytes).map_err(|cause| error(cause, TOO_LARGE))?)
    }

    pub(super) fn named_buffer(&mut self, name: &str, contents: &[u8]) -> Result<Buffer, Error> {
        let bytes =
            u32::try_from(contents.len()).map_err(|_| error("a buffer must be below 4 GiB", TOO_LARGE))?;
        let address = self.upload(name, contents)?;
        let descriptor = descriptor::Buffer::Raw { bytes }.descriptor(address, &self.target)?.0;
        Ok(Buffer { address, bytes, descriptor })
    }

    pub(super) fn named_image(&mut self, name: &str, shape: &descriptor::Image) -> Result<Image, Error> {
        let layout = shape.layout(&self.target)?;
        let address = self.memory.allocate(name, layout.bytes()).map_err(|cause| error(cause, TOO_LARGE))?;
        Image::new(address, layout)
    }

    /// Runs `work` with the device's settings, unless a grid of these sizes has too many work-items.
    pub(super) fn execute(
        &self,
        sizes: &[u32],
        work: impl FnOnce(&Memory, &Options<'_>) -> Result<sim::Counts, sim::Error>,
    ) -> Result<Counts, Error> {
        let items = sizes.iter().fold(1u128, |items, &size| items.saturating_mul(size.into()));
        if items > MOST_WORK_ITEMS.into() {
            let cause = format!("the dispatch has {items} work-items, but the limit is {MOST_WORK_ITEMS}");
            return Err(error(cause, TOO_LARGE).into());
        }
        let Settings { seed, threads, budget } = self.settings;
        let progress = self.progress.as_deref().map(|report| report as &(dyn Fn(u64, u64) + Sync));
        let counts = work(&self.memory, &Options { seed, threads, budget, progress }).map_err(failure)?;
        Ok(Counts { waves: counts.waves, instructions: counts.instructions, texels: counts.texels })
    }
}

pub(super) fn failure(cause: sim::Error) -> Error {
    let help = match cause {
        sim::Error::Fault(_) => {
            "check the arguments and their sizes, or raise the budget if the work is that long"
        }
        sim::Error::Memory(_) => TOO_LARGE,
        _ => "docs/run.md says what the device can run",
    };
    error(cause, help).into()
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Device");
        fields.field("target", &self.target).field("settings", &self.settings).finish_non_exhaustive()
    }
}
