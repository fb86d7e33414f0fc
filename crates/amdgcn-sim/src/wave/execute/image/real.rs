//! Image instructions on the device, whose texture unit takes a whole wave at once.

use amdgcn_isa::Reg;
use amdgcn_isa::image::{BaseOp, ImageFlags, ImageMods};
use smallvec::SmallVec;

use super::address::{Descriptors, Layout, Part};
use super::operands::channel_count;
use crate::hardware::Hardware;
use crate::math::{MAX_LANES, Row, lanes};
use crate::texture::{self, Access};
use crate::wave::bits::Bits;
use crate::wave::{Cause, Wave};

impl Wave {
    /// No fetch fails, so the status of TFE stays as it was.
    pub(super) fn real_image(
        &mut self,
        mods: ImageMods,
        layout: &Layout,
        descriptors: &Descriptors,
        first: Reg,
        hardware: &mut Hardware,
    ) -> Result<(), Cause> {
        let (exec, is_d16) = (self.exec(), mods.has(ImageFlags::D16));
        if exec == 0 {
            return Ok(());
        }
        let mut data = [[0; MAX_LANES]; 4];
        if mods.base.writes_memory() {
            lanes(exec).try_for_each(|lane| self.check_write(lane, true))?;
            for (channel, row) in data.iter_mut().enumerate().take(channel_count(mods)) {
                let (register, shift) = self.channel_place(channel, is_d16);
                let mask = if is_d16 { 0xffff } else { u32::MAX };
                *row = self.registers.row(first.offset(register as u16)).map(|dword| dword >> shift & mask);
            }
        }
        hardware.texels += self.ask_texture_unit(mods, layout, descriptors, hardware, &mut data)?;
        let results = match mods.base {
            _ if !mods.returns() => &[],
            BaseOp::Atomic(op) if op.compares() => &data[..channel_count(mods).div_ceil(2)],
            _ => &data[..channel_count(mods)],
        };
        if is_d16 {
            for lane in lanes(exec) {
                self.write_channels(first, lane, true, results.iter().map(|row| Bits::from(row[lane])));
            }
        } else {
            (0..)
                .zip(results)
                .for_each(|(index, row)| self.registers.set_row(first.offset(index), exec, row));
        }
        Ok(())
    }

    fn ask_texture_unit(
        &self,
        mods: ImageMods,
        layout: &Layout,
        descriptors: &Descriptors,
        hardware: &Hardware,
        data: &mut [Row; 4],
    ) -> Result<u64, texture::Error> {
        let row = |part: &Part| part.row(&self.registers, mods.base.has_sampler());
        let rows = |parts: &[Part]| parts.iter().map(row).collect::<SmallVec<[Row; 3]>>();
        let [offset, bias, compare, last] =
            [layout.offset, layout.bias, layout.compare, layout.last].map(|part| part.as_ref().map(row));
        let access = Access {
            target: self.target,
            mods,
            dim: layout.dim,
            resource: descriptors.resource,
            sampler: descriptors.sampler,
            lanes: self.exec(),
            offset: offset.as_ref(),
            bias: bias.as_ref(),
            compare: compare.as_ref(),
            horizontal: &rows(&layout.horizontal),
            vertical: &rows(&layout.vertical),
            coordinates: &rows(&layout.coordinates),
            last: last.as_ref(),
        };
        texture::execute(&access, hardware.memory, data)
    }
}
