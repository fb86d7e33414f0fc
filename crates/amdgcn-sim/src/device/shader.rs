//! A shader, started by the registers that a driver would write.

use super::code::Code;
use super::compute::Grid;
use super::error::Error;
use super::pixels::Rectangle;
use super::setup::Setup;
use super::workers::{Counts, Options};
use crate::hardware::Memory;
use crate::loader::Rsrc2;
use crate::world::Word;

#[derive(Clone, Copy)]
pub struct Shader<'a> {
    pub code: &'a Code,
    /// `PGM_RSRC1`: the register counts and the float modes.
    pub rsrc1: u32,
    /// `PGM_RSRC2`: the count of user SGPRs, the ids, whether there is scratch memory, and the size of LDS.
    pub rsrc2: u32,
    pub user_data: &'a [u32],
    /// For each lane.
    pub scratch_bytes: u32,
}

impl Shader<'_> {
    /// Runs a compute shader.
    pub fn dispatch(
        &self,
        memory: &Memory,
        groups: [u32; 3],
        group_size: [u32; 3],
        options: &Options,
    ) -> Result<Counts, Error> {
        let items = [0, 1, 2].map(|axis| u64::from(groups[axis]) * u64::from(group_size[axis]));
        let lds_bytes = Rsrc2(self.rsrc2).lds_bytes(self.code.target().generation());
        Grid { items, group_size, lds_bytes }.run(&self.setup(), memory, options)
    }

    /// Runs a pixel shader.
    pub fn draw(&self, memory: &Memory, rectangle: &Rectangle, options: &Options) -> Result<Counts, Error> {
        rectangle.draw(&self.setup(), memory, options)
    }

    fn setup(&self) -> Setup<'_> {
        let Self { code, rsrc1, rsrc2, user_data, scratch_bytes } = *self;
        let user_data = user_data.iter().copied().map(Word::exact).collect();
        Setup { code, rsrc1, rsrc2: Rsrc2(rsrc2), user_data, scratch_bytes }
    }
}
