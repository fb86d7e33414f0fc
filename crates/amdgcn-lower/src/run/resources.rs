//! Handles to a device's memory.

use std::ops::Range;

use crate::Error;
use crate::descriptor::{self, ImageDescriptor, LinearLayout, View};

/// A buffer of the [`Device`](super::Device) that made it.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    pub(super) address: u64,
    pub(super) bytes: u32,
    pub(super) descriptor: [u32; 4],
}

impl Buffer {
    /// Its address in the device's memory.
    pub fn address(&self) -> u64 {
        self.address
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.bytes.into()
    }

    /// A raw descriptor of all of it. [`descriptor::Buffer`] makes the other kinds from [`Self::address`].
    pub fn descriptor(&self) -> [u32; 4] {
        self.descriptor
    }
}

/// An image of the [`Device`](super::Device) that made it, in the linear layout.
#[derive(Clone, Debug)]
pub struct Image {
    pub(super) address: u64,
    pub(super) layout: LinearLayout,
    sampled: [u32; 8],
    storage: [u32; 8],
}

impl Image {
    pub(super) fn new(address: u64, layout: LinearLayout) -> Result<Self, Error> {
        let words = |storage| layout.descriptor(address, &View { storage, ..View::default() }).map(|it| it.0);
        Ok(Self { sampled: words(false)?, storage: words(true)?, address, layout })
    }

    /// Its dimension, format and sizes.
    pub fn shape(&self) -> &descriptor::Image {
        self.layout.image()
    }

    /// A descriptor of all of it, for sampling and fetching.
    pub fn descriptor(&self) -> [u32; 8] {
        self.sampled
    }

    /// A descriptor of all of it, for access as a storage image.
    pub fn storage_descriptor(&self) -> [u32; 8] {
        self.storage
    }

    /// A descriptor of some of its levels or layers, or with a swizzle.
    pub fn view(&self, view: &View) -> Result<ImageDescriptor, Error> {
        self.layout.descriptor(self.address, view)
    }

    /// The addresses of each row of a level, by y, then sample, then layer or z. A level that it lacks has none.
    pub(super) fn rows(&self, level: u32) -> impl Iterator<Item = Range<u64>> {
        let (shape, [width, height, depth]) = (self.shape(), self.layout.size(level));
        let row_bytes = u64::from(width * shape.format.bytes());
        let planes =
            (0..depth * shape.layers).flat_map(|slice| (0..shape.samples).map(move |it| (slice, it)));
        planes
            .flat_map(move |(slice, sample)| {
                (0..height).filter_map(move |y| self.layout.offset(level, [0, y, slice], sample))
            })
            .map(move |offset| self.address + offset..self.address + offset + row_bytes)
    }
}
