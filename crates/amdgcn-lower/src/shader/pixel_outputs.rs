//! A pixel shader's exports. Mesa's counterpart is `ac_nir_lower_ps_late`.

use amdgcn_ir::{self as ir, Export, ExportFormat};
use amdgcn_isa::{Generation, Target};

use super::builder::Builder;
use super::export::{self, Channels};
use super::lanes;
use super::ops::Packing;
use super::stage::Output;
use super::types::{Type, Value};

const COLOR_TARGETS: usize = 8;
const DEPTH_TARGET: u8 = 8;
const NULL_TARGET: u8 = 9;
/// From GFX11, the first of the two targets of dual-source blending.
const DUAL_SOURCE_TARGET: u8 = 21;

/// A colour as its format exports it.
#[derive(Clone, Copy)]
struct Color {
    channels: Channels,
    /// Each of two dwords holds two channels.
    is_packed: bool,
}

impl Builder {
    pub(super) fn write_pixel_outputs(&mut self, outputs: &[Output]) {
        let (mut depth, mut colors): (Channels, _) = ([None; 4], [None; COLOR_TARGETS]);
        for &output in outputs {
            match output {
                Output::Depth(value) => depth[0] = Some(self.expect(value, Type::F32, "the depth")),
                Output::Stencil(value) => {
                    depth[1] = Some(self.expect(value, Type::U32, "the stencil reference"))
                }
                Output::SampleMask(value) => {
                    depth[2] = Some(self.expect(value, Type::U32, "the sample mask"))
                }
                Output::Color(target, rgba) => {
                    self.set_color(&mut colors, target, ExportFormat::Abgr32, rgba)
                }
                Output::ColorAs(target, format, rgba) => self.set_color(&mut colors, target, format, rgba),
                Output::DualSource(format, sources) => {
                    self.interface.dual_source = format != ExportFormat::Zero;
                    (0..)
                        .zip(sources)
                        .for_each(|(target, rgba)| self.set_color(&mut colors, target, format, rgba));
                }
                other => self.lacks(other.name(), "it is an output of a vertex shader"),
            }
        }
        let is_color = |output: &Output| matches!(output, Output::Color(..) | Output::ColorAs(..));
        if self.interface.dual_source && outputs.iter().any(is_color) {
            self.refuse("dual-source blending leaves room for no other colour", "write only the two sources");
        }
        let interface = &mut self.interface;
        [interface.writes_depth, interface.writes_stencil, interface.writes_sample_mask, _] =
            depth.map(|it| it.is_some());
        let (is_dual, target) = (interface.dual_source, self.target.machine);
        write_exports(&mut self.raw(), depth, colors.into_iter().flatten().collect(), is_dual, target);
    }

    fn set_color(
        &mut self,
        colors: &mut [Option<Color>],
        target: u8,
        format: ExportFormat,
        rgba: [Value; 4],
    ) {
        let Some(slot) = colors.get_mut(usize::from(target)) else {
            return self.refuse(format!("there is no colour target {target}"), "choose one from 0 to 7");
        };
        self.interface.colors[usize::from(target)] = format;
        let role = "a colour channel";
        let packing = match format {
            ExportFormat::Fp16 => Packing::HalfTowardZero,
            ExportFormat::Unorm16 => Packing::Unorm16,
            ExportFormat::Snorm16 => Packing::Snorm16,
            ExportFormat::Uint16 => Packing::Uint16,
            ExportFormat::Sint16 => Packing::Sint16,
            _ => {
                let rgba = rgba.map(|channel| self.expect_width(channel, Type::F32, role));
                *slot = whole_channels(format, rgba, self.target.machine)
                    .map(|channels| Color { channels, is_packed: false });
                return;
            }
        };
        let [rg, ba] = [[rgba[0], rgba[1]], [rgba[2], rgba[3]]].map(|pair| match (format, rgba[0].ty) {
            (ExportFormat::Fp16, Type::F16) => {
                let [low, high] = pair.map(|half| self.expect(half, Type::F16, role));
                self.raw().pack(low, high, ir::Type::F16x2)
            }
            _ => self.packed(packing, pair, role),
        });
        *slot = Some(Color { channels: [Some(rg), Some(ba), None, None], is_packed: true });
    }
}

/// Where a format with 32 bits a channel takes them from.
fn whole_channels(format: ExportFormat, rgba: [ir::Value; 4], target: Target) -> Option<Channels> {
    let [r, g, b, a] = rgba.map(Some);
    match format {
        ExportFormat::R32 => Some([r, None, None, None]),
        ExportFormat::Gr32 => Some([r, g, None, None]),
        ExportFormat::Ar32 if target.generation() >= Generation::Gfx10 => Some([r, a, None, None]),
        ExportFormat::Ar32 => Some([r, None, None, a]),
        ExportFormat::Abgr32 => Some([r, g, b, a]),
        _ => None,
    }
}

/// The hardware wants the depth first, and the colours at consecutive targets.
fn write_exports(
    b: &mut ir::Builder<'_>,
    mut depth: Channels,
    mut colors: Vec<Color>,
    is_dual: bool,
    target: Target,
) {
    let is_rdna3 = target.generation() >= Generation::Gfx11;
    let mut exports = Vec::new();
    if export::mask(&depth) != 0 {
        // Some GFX6 chips look only at the first channel's enable bit.
        if target.generation() == Generation::Gfx6 {
            depth[0] = depth[0].or(Some(b.i32(0)));
        }
        exports.push((export::to(DEPTH_TARGET), depth));
    }
    let mut first_target = 0;
    if let [first, second] = &mut colors[..]
        && is_dual
        && is_rdna3
    {
        interleave(b, &mut first.channels, &mut second.channels, target);
        first_target = DUAL_SOURCE_TARGET;
    }
    for (target, color) in (first_target..).zip(colors) {
        exports.push((
            Export { compressed: color.is_packed && !is_rdna3, ..export::to(target) },
            color.channels,
        ));
    }
    if exports.is_empty() {
        // A pixel shader must export something. GFX11 dropped the null target for an empty colour.
        exports.push((export::to(if is_rdna3 { 0 } else { NULL_TARGET }), [None; 4]));
    }
    for (index, &(export, channels)) in exports.iter().enumerate() {
        let done = index + 1 == exports.len();
        export::write(b, Export { done, valid_mask: done, ..export }, channels);
    }
}

/// From GFX11, the first export carries both colours of each even pixel, and the second both of each odd one.
fn interleave(b: &mut ir::Builder<'_>, first: &mut Channels, second: &mut Channels, target: Target) {
    let is_odd = lanes::has_bit(b, 1, target);
    for (first, second) in first.iter_mut().flatten().zip(second.iter_mut().flatten()) {
        let own = [*first, *second].map(|channel| {
            let bits = b.bitcast(channel, ir::Type::I32);
            lanes::or_if_inactive(b, bits, 0)
        });
        let neighbours = own.map(|channel| lanes::permute_quad(b, channel, [1, 0, 3, 2], target));
        (*first, *second) =
            (b.select(is_odd, neighbours[1], own[0]), b.select(is_odd, own[1], neighbours[0]));
    }
}
