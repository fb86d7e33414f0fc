//! Draws a rectangle: a wave for each tile of pixels, whose exports then go to the targets.

mod format;
mod rectangle;
mod tile;

use amdgcn_isa::image::{BaseOp, Dim, Dmask, ImageMods, Packing};
use amdgcn_isa::{Generation, Target};

use self::format::ExportFormat;
pub use self::rectangle::{Attribute, Rectangle};
use self::tile::Tile;
use super::error::{Error, Fault, Thread, require};
use super::setup::Setup;
use super::workers::{Counts, Options, run_all};
use crate::hardware::{DEPTH_EXPORT, Exports, Hardware, Memory, PRIMITIVE_MASK, Resources};
use crate::loader::lacks_barycentrics;
use crate::math::{Row, lanes};
use crate::texture::{self, Access};
use crate::wave::{Cause, Wave};
use crate::world::Word;

const LONGEST_EDGE: u32 = 16_384;
/// The channel of `mrtz` with the sample mask.
const SAMPLE_MASK: usize = 2;

impl Rectangle<'_> {
    pub(super) fn draw(&self, setup: &Setup, memory: &Memory, options: &Options) -> Result<Counts, Error> {
        let target = setup.code.target();
        self.check()?;
        setup.check(setup.rsrc2.user_sgprs_of_graphics(target.generation()))?;
        let wave_size = target.wave_size().lanes();
        let resources =
            Resources { lds_bytes: 0, scratch_bytes: setup.granted_scratch(), wave_size, waves: 1 };
        let attributes: Vec<_> = self.attributes.iter().map(|attribute| attribute.channels()).collect();
        let worker = || {
            let mut hardware = Hardware::new(memory, resources);
            hardware.attributes = &attributes;
            move |tile| self.shade(tile, setup, &mut hardware, options)
        };
        Ok(run_all(Tile::counts(self.size, wave_size).map(u64::from).iter().product(), options, worker)?)
    }

    fn check(&self) -> Result<(), Error> {
        let ([width, height], ena) = (self.size, self.input_ena);
        require(width.max(height) <= LONGEST_EDGE, || {
            format!("the rectangle is {width}x{height}, and the limit is {LONGEST_EDGE} along each edge")
        })?;
        require(ena & !self.input_addr == 0, || {
            "SPI_PS_INPUT_ENA has a bit that SPI_PS_INPUT_ADDR lacks".into()
        })?;
        require(!lacks_barycentrics(ena), || {
            "SPI_PS_INPUT_ENA lacks the barycentric coordinates without which the GPU hangs".into()
        })?;
        require((0..=DEPTH_EXPORT).all(|target| self.format(target).is_some()), || {
            "SPI_SHADER_COL_FORMAT or SPI_SHADER_Z_FORMAT names no export format".into()
        })
    }

    fn format(&self, target: u8) -> Option<ExportFormat> {
        ExportFormat::new(if target == DEPTH_EXPORT {
            self.depth_format
        } else {
            self.colour_formats >> (4 * target)
        })
    }

    fn shade(
        &self,
        number: u64,
        setup: &Setup,
        hardware: &mut Hardware,
        options: &Options,
    ) -> Result<Counts, Fault> {
        let tile = Tile::new(number as u32, self.size, setup.code.target().wave_size().lanes());
        let mut waves = [setup.wave(number, tile.covered, tile.helpers(), options)];
        setup
            .rsrc2
            .set_sgprs(&mut waves[0], setup.user_data.iter().copied().chain([Word::exact(PRIMITIVE_MASK)]));
        tile.set_inputs(&mut waves[0], self);
        hardware.exports = Some(Exports::default());
        let ran = setup.run(number, &mut waves, hardware, options).map_err(|fault| fault.stop);
        let ([wave], exports) = (&waves, hardware.exports.take().unwrap_or_default());
        let drawn = ran.and_then(|counts| match self.write_targets(&tile, wave, &exports, hardware.memory) {
            Ok(texels) => Ok(Counts { texels: counts.texels + texels, ..counts }),
            Err(cause) => Err(setup.code.program.stop(wave.last_offset(), cause)),
        });
        drawn.map_err(|stop| {
            Fault::new(stop, wave.exec(), |lane| Thread::Pixel(tile.position.map(|row| row[lane])))
        })
    }

    /// Gives how many texels that wrote.
    fn write_targets(
        &self,
        tile: &Tile,
        wave: &Wave,
        exports: &Exports,
        memory: &Memory,
    ) -> Result<u64, Cause> {
        let generation = wave.target().generation();
        let must_export = generation < Generation::Gfx10 || self.colour_formats | self.depth_format != 0;
        if must_export && !wave.has_finished_exports() {
            return Err(Cause::refused(None, "the wave ends without its last export, which hangs the GPU"));
        }
        let mut alive = tile.covered & exports.valid.unwrap_or(u64::MAX);
        let depth = self.format(DEPTH_EXPORT).zip(exports.targets.get(&DEPTH_EXPORT));
        if let Some(masks) =
            depth.and_then(|(format, exported)| format.channel(exported, SAMPLE_MASK, generation))
        {
            alive = lanes(alive).map(|lane| u64::from(masks[lane] & 1) << lane).sum();
        }
        let mut texels = 0;
        for (&target, exported) in &exports.targets {
            let format = self.format(target).unwrap_or(ExportFormat::Zero);
            let is_compressed = format.is_packed() && generation < Generation::Gfx11;
            if format == ExportFormat::Zero || exported.is_compressed != is_compressed {
                let why = format!(
                    "the export to target {target} does not fit the format {format:?} that is set for it"
                );
                return Err(Cause::refused(None, why));
            }
            let colour = || self.colours.get(usize::from(target)).copied().flatten();
            if let Some(image) = if target == DEPTH_EXPORT { self.depth_target } else { colour() } {
                let channels = format.channels(exported, generation);
                texels += store(wave.target(), image, tile, alive & exported.lanes, channels, memory)?;
            }
        }
        Ok(texels)
    }
}

/// The colour block converts to a target's format as an image store does.
fn store(
    target: Target,
    resource: [u32; 8],
    tile: &Tile,
    lanes: u64,
    mut channels: [Row; 4],
    memory: &Memory,
) -> Result<u64, texture::Error> {
    let base = BaseOp::Store { mip: false, packing: Packing::Formatted };
    let mods = ImageMods {
        base,
        dim: Dim::D2,
        dmask: Dmask::ALL,
        flags: Default::default(),
        cache: Default::default(),
    };
    let access = Access {
        target,
        mods,
        dim: crate::world::Dim::D2,
        resource,
        sampler: [0; 4],
        lanes,
        offset: None,
        bias: None,
        compare: None,
        horizontal: &[],
        vertical: &[],
        coordinates: &tile.position,
        last: None,
    };
    texture::execute(&access, memory, &mut channels)
}
