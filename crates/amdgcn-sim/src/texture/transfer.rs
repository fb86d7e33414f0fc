//! The instructions that name a texel by integers: loads, stores and atomics.
//!
//! Outside the image a load gives zeros, and a store or an atomic does nothing. A sample's index names the
//! fragment as it is stored: going through FMASK is the shader's task.

use amdgcn_isa::image;

use super::access::Access;
use super::error::{Cause, Error};
use super::surface::Surface;
use crate::math::{AtomicOp, Row, lanes};

/// One instruction. Its methods return the number of texels that they touch.
pub struct Transfer<'a> {
    pub access: &'a Access<'a>,
    pub surface: &'a Surface<'a>,
}

impl Transfer<'_> {
    #[inline]
    fn sample(&self, lane: usize) -> u32 {
        self.access
            .coordinates
            .last()
            .filter(|_| self.access.dim.is_multisampled())
            .map_or(0, |row| row[lane])
    }

    #[inline]
    fn locate(&self, lane: usize, sample: u32) -> Option<u64> {
        let (access, position) = (self.access, self.access.position());
        let at = [position.first(), position.get(1), position.get(2).or(access.layer()), access.last];
        let [x, y, z, level] = at.map(|row| row.map_or(0, |row| row[lane]));
        self.surface.levels.get(level as usize)?.locate([x, y, z], sample)
    }

    #[inline]
    fn read(&self, lane: usize, sample: u32, count: &mut u64) -> Result<[u32; 4], Error> {
        let Surface { codec, memory, .. } = self.surface;
        let address = self.locate(lane, sample);
        *count += u64::from(address.is_some());
        let texel = address.map_or(Ok([0; 4]), |address| codec.read(memory, address));
        Ok(codec.in_registers(texel.map_err(Error::in_lane(lane))?))
    }

    pub fn load(&self, data: &mut [Row; 4]) -> Result<u64, Error> {
        let mut count = 0;
        for lane in lanes(self.access.lanes) {
            self.access.deliver(self.read(lane, self.sample(lane), &mut count)?, lane, data);
        }
        Ok(count)
    }

    /// One channel of the samples in `mask`, out of the aligned four that the address points into.
    pub fn load_samples(&self, channel: usize, mask: u8, data: &mut [Row; 4]) -> Result<u64, Error> {
        let mut count = 0;
        for lane in lanes(self.access.lanes) {
            for (row, sample) in data.iter_mut().zip(lanes(mask.into())) {
                row[lane] = self.read(lane, self.sample(lane) & !3 | sample as u32, &mut count)?[channel];
            }
        }
        Ok(count)
    }

    pub fn store(&self, data: &[Row; 4]) -> Result<u64, Error> {
        let Surface { codec, memory, .. } = self.surface;
        let sources = codec.sources(self.access.dmask())?;
        let mut count = 0;
        for lane in lanes(self.access.lanes) {
            let Some(address) = self.locate(lane, self.sample(lane)) else { continue };
            let texel = sources.map(|source| source.map_or(0, |row| data[row][lane]));
            codec.write(memory, address, texel).map_err(Error::in_lane(lane))?;
            count += 1;
        }
        Ok(count)
    }

    /// It works on the texel's bits, whatever the format. The old value replaces the first data.
    pub fn atomic(&self, operation: image::AtomicOp, data: &mut [Row; 4]) -> Result<u64, Error> {
        let bytes = self.surface.codec.format.bytes();
        let dwords = match (operation.compares(), self.access.dmask(), bytes) {
            (false, 0x1, 4) | (true, 0x3, 4) => 1,
            (false, 0x3, 8) | (true, 0xf, 8) => 2,
            _ => {
                return Err(
                    Cause::Invalid("the atomic's data has another size than the image's texels").into()
                );
            }
        };
        let operation =
            AtomicOp::of_image(operation).ok_or(Cause::Unmodelled("atomics without an intrinsic"))?;
        let mut count = 0;
        for lane in lanes(self.access.lanes) {
            let join =
                |rows: &[Row]| rows.iter().rev().fold(0, |wide, row| wide << 32 | u64::from(row[lane]));
            let (new, expected) = (join(&data[..dwords]), join(&data[dwords..2 * dwords]));
            let change = |old| operation.apply(8 * bytes, old, new, expected);
            let address = self.locate(lane, self.sample(lane));
            count += u64::from(address.is_some());
            let old = address.map_or(Ok(0), |address| self.surface.memory.update(address, bytes, change));
            let old = old.map_err(Error::in_lane(lane))?;
            (0..dwords).for_each(|dword| data[dword][lane] = (old >> (32 * dword)) as u32);
        }
        Ok(count)
    }
}
