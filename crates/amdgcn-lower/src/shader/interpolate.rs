//! A pixel shader's attributes.

use amdgcn_ir::{self as ir, Attribute, IntPredicate, InterpOp, Op, StageInput, TernaryOp};
use amdgcn_isa::{Generation, Target};

use super::builder::Builder;
use super::builtin::input;
use super::lanes;
use super::stage::{Interpolation, Stage};
use super::types::{Type, Value};

/// The barycentric coordinates i and j.
type Weights = [ir::Value; 2];

impl Builder {
    /// One of the four channels of one of a pixel shader's 32 attributes, as an `F32`.
    ///
    /// The channels of an attribute are all flat, or none is.
    pub fn interpolate(&mut self, attribute: u8, channel: u8, interpolation: Interpolation) -> Value {
        self.begin("interpolate");
        let Some(attribute) = self.attribute(attribute, channel, interpolation) else {
            return self.stand_in(Type::F32);
        };
        let target = self.target.machine;
        self.build(Type::F32, |b| match weights(b, interpolation) {
            Some(weights) => weigh(b, attribute, weights, target),
            None => provoking_value(b, attribute, target),
        })
    }

    /// As [`Self::interpolate`] with `Perspective` or `Linear`, at an offset in `F32` pixels from the pixel's centre.
    pub fn interpolate_at(
        &mut self,
        attribute: u8,
        channel: u8,
        interpolation: Interpolation,
        offset: [Value; 2],
    ) -> Value {
        self.begin("interpolate_at");
        let centre = match interpolation {
            Interpolation::Perspective => StageInput::PerspectiveCenter,
            Interpolation::Linear => StageInput::LinearCenter,
            other => {
                self.refuse(format!("{other:?} takes no offset"), "choose Perspective or Linear");
                return self.stand_in(Type::F32);
            }
        };
        let Some(attribute) = self.attribute(attribute, channel, interpolation) else {
            return self.stand_in(Type::F32);
        };
        let (offset, target) =
            (offset.map(|axis| self.expect(axis, Type::F32, "the offset")), self.target.machine);
        self.build(Type::F32, |b| {
            let moved = pair(b, centre).map(|weight| {
                [1, 2].into_iter().zip(offset).fold(weight, |sum, (neighbour, distance)| {
                    let slope = lanes::difference(b, weight, [0; 4], [neighbour; 4], target);
                    b.ternary(TernaryOp::FMulAdd, slope, distance, sum)
                })
            });
            weigh(b, attribute, moved, target)
        })
    }

    /// Checks an attribute, and notes how it is read.
    fn attribute(&mut self, index: u8, channel: u8, interpolation: Interpolation) -> Option<Attribute> {
        if self.stage != Stage::Pixel || index >= 32 || channel >= 4 {
            let help = "a pixel shader has attributes 0 to 31, each with channels 0 to 3";
            self.lacks(format_args!("channel {channel} of attribute {index}"), help);
            return None;
        }
        let (bit, is_flat) = (1 << index, interpolation == Interpolation::Flat);
        if self.interface.attributes & bit != 0 && is_flat != (self.interface.flat_attributes & bit != 0) {
            self.refuse(
                format!("attribute {index} is read both flat and interpolated"),
                "give the flat channels an attribute of their own",
            );
        }
        self.interface.attributes |= bit;
        self.interface.flat_attributes |= if is_flat { bit } else { 0 };
        self.interface.per_sample |=
            matches!(interpolation, Interpolation::PerspectiveSample | Interpolation::LinearSample);
        Some(Attribute { index, channel })
    }
}

fn weights(b: &mut ir::Builder<'_>, interpolation: Interpolation) -> Option<Weights> {
    use StageInput::*;
    Some(match interpolation {
        Interpolation::Flat => return None,
        Interpolation::Perspective => pair(b, PerspectiveCenter),
        Interpolation::PerspectiveSample => pair(b, PerspectiveSample),
        Interpolation::PerspectiveCentroid => centroid(b, PerspectiveCenter, PerspectiveCentroid),
        Interpolation::Linear => pair(b, LinearCenter),
        Interpolation::LinearSample => pair(b, LinearSample),
        Interpolation::LinearCentroid => centroid(b, LinearCenter, LinearCentroid),
    })
}

fn pair(b: &mut ir::Builder<'_>, input: StageInput) -> Weights {
    let values = b.function.stage_input(input);
    [values.at(0), values.at(1)]
}

/// For a wave whose pixels are all covered, the hardware may skip the centroid, and then sets the top bit of the
/// primitive mask.
fn centroid(b: &mut ir::Builder<'_>, centre: StageInput, centroid: StageInput) -> Weights {
    let (mask, zero) = (input(b, StageInput::PrimitiveMask), b.i32(0));
    let is_skipped = b.icmp(IntPredicate::Slt, mask, zero);
    let (centre, centroid) = (pair(b, centre), pair(b, centroid));
    [0, 1].map(|index| b.select(is_skipped, centre[index], centroid[index]))
}

fn weigh(b: &mut ir::Builder<'_>, attribute: Attribute, [i, j]: Weights, target: Target) -> ir::Value {
    let mask = input(b, StageInput::PrimitiveMask);
    if target.generation() < Generation::Gfx11 {
        let partial = interp(b, InterpOp::P1(attribute), &[i, mask]);
        return interp(b, InterpOp::P2(attribute), &[partial, j, mask]);
    }
    let parameters = interp(b, InterpOp::ParamLoad(attribute), &[mask]);
    let partial = interp(b, InterpOp::InRegP10, &[parameters, i, parameters]);
    interp(b, InterpOp::InRegP2, &[parameters, j, partial])
}

fn provoking_value(b: &mut ir::Builder<'_>, attribute: Attribute, target: Target) -> ir::Value {
    let mask = input(b, StageInput::PrimitiveMask);
    if target.generation() < Generation::Gfx11 {
        return interp(b, InterpOp::Mov { attribute, parameter: 2 }, &[mask]);
    }
    let parameters = interp(b, InterpOp::ParamLoad(attribute), &[mask]);
    let first = lanes::permute_quad(b, parameters, [0; 4], target);
    // In a branch the quad's first lane may be elsewhere.
    if b.block == ir::Function::ENTRY {
        lanes::with_helpers(b, first)
    } else {
        lanes::on_dwords(b, ir::LaneOp::StrictWqm, first, &[])
    }
}

fn interp(b: &mut ir::Builder<'_>, op: InterpOp, operands: &[ir::Value]) -> ir::Value {
    b.value(Op::Interp(op), operands, ir::Type::F32)
}
