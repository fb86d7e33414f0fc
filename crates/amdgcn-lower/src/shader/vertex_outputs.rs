//! A vertex shader's exports. Mesa's counterpart is `ac_nir_export_position` and its neighbours.

use amdgcn_ir::{self as ir, BinaryOp, Export, Ordering};
use amdgcn_isa::{Features, Generation, Target};

use super::builder::Builder;
use super::export::{self, Channels};
use super::ngg;
use super::stage::Output;
use super::types::{Type, Value};

const POSITION_TARGET: u8 = 12;
const PARAMETER_TARGET: u8 = 32;
const PARAMETERS: u8 = 32;
const DISTANCES: usize = 8;

#[derive(Default)]
struct Vertex {
    position: Channels,
    point_size: Option<ir::Value>,
    layer: Option<ir::Value>,
    viewport: Option<ir::Value>,
    distances: [Option<ir::Value>; DISTANCES],
    parameters: Vec<(u8, [ir::Value; 4])>,
}

impl Builder {
    pub(super) fn write_vertex_outputs(&mut self, outputs: &[Output]) {
        let (mut vertex, target) = (Vertex::default(), self.target.machine);
        outputs.iter().for_each(|&output| self.gather(&mut vertex, output));
        if vertex.position[0].is_none() {
            self.refuse("a vertex shader needs a position", "pass an `Output::Position`");
        }
        let is_ngg = ngg::is_needed(target);
        if is_ngg && !vertex.parameters.is_empty() {
            self.store_parameters(&vertex.parameters);
        }
        // The pixel shader may start once the position is out, unless it still waits for exported parameters.
        let must_wait = match vertex.parameters.is_empty() {
            true => self.interface.writes_memory && target.generation() >= Generation::Gfx10,
            false => target.generation() == Generation::Gfx11,
        };
        if must_wait {
            self.order(Ordering::Release, ir::Scope::Agent);
        }
        let b = &mut self.raw();
        let positions = write_positions(b, &vertex, target);
        for &(number, channels) in vertex.parameters.iter().filter(|_| !is_ngg) {
            export::write(b, export::to(PARAMETER_TARGET + number), channels.map(Some));
        }
        let interface = &mut self.interface;
        interface.positions = positions;
        [interface.point_size, interface.layer, interface.viewport] =
            [vertex.point_size, vertex.layer, vertex.viewport].map(|value| value.is_some());
    }

    fn gather(&mut self, vertex: &mut Vertex, output: Output) {
        match output {
            Output::Position(xyzw) => {
                vertex.position = xyzw.map(|axis| Some(self.expect(axis, Type::F32, "the position")))
            }
            Output::PointSize(size) => {
                vertex.point_size = Some(self.expect(size, Type::F32, "the point size"))
            }
            Output::Layer(layer) => vertex.layer = Some(self.expect(layer, Type::U32, "the layer")),
            Output::Viewport(index) => vertex.viewport = Some(self.expect(index, Type::U32, "the viewport")),
            Output::ClipDistance(slot, value) => {
                self.interface.clip_distances |= self.set_distance(vertex, slot, value)
            }
            Output::CullDistance(slot, value) => {
                self.interface.cull_distances |= self.set_distance(vertex, slot, value)
            }
            Output::Parameter(number @ PARAMETERS.., _) => {
                self.refuse(format!("there is no parameter {number}"), "choose one from 0 to 31");
            }
            Output::Parameter(number, channels) => {
                let channels =
                    channels.map(|channel| self.expect_width(channel, Type::F32, "a parameter's channel"));
                self.interface.parameters |= 1 << number;
                vertex.parameters.push((number, channels));
            }
            other => self.lacks(other.name(), "it is an output of a pixel shader"),
        }
    }

    /// Gives the slot's bit.
    fn set_distance(&mut self, vertex: &mut Vertex, slot: u8, value: Value) -> u8 {
        let Some(distance) = vertex.distances.get_mut(usize::from(slot)) else {
            self.refuse(format!("there is no distance {slot}"), "choose one from 0 to 7");
            return 0;
        };
        *distance = Some(self.expect(value, Type::F32, "a distance"));
        1 << slot
    }

    /// The descriptor of the attribute ring follows the host's user data.
    fn store_parameters(&mut self, parameters: &[(u8, [ir::Value; 4])]) {
        let user_data = self.function.params.iter().filter(|param| param.inreg && param.input.is_none());
        self.interface.attribute_ring = Some(user_data.count() as u32);
        let (ring, target) = (self.user_sgprs(ir::Type::I32, 4), self.target.machine);
        ngg::store_parameters(
            &mut self.raw(),
            std::array::from_fn(|dword| ring.at(dword)),
            parameters,
            target,
        );
    }
}

/// Exports those of the four position vectors that hold something, and counts them.
fn write_positions(b: &mut ir::Builder<'_>, vertex: &Vertex, target: Target) -> u8 {
    let [near, far] = [0, 4].map(|first| std::array::from_fn(|channel| vertex.distances[first + channel]));
    let vectors = [vertex.position, miscellaneous(b, vertex, target), near, far];
    let written: Vec<_> = vectors.into_iter().filter(|vector| export::mask(vector) != 0).collect();
    for (index, &channels) in (0..).zip(&written) {
        // GFX10.1 hangs if it skips the first position for want of lanes, which it does not do with this bit.
        let valid_mask = index == 0 && target.has_feature(Features::GFX10_1_BUGS);
        let done = usize::from(index) + 1 == written.len();
        export::write(b, Export { done, valid_mask, ..export::to(POSITION_TARGET + index) }, channels);
    }
    written.len() as u8
}

/// From GFX9 the viewport lies above the layer, in one channel.
fn miscellaneous(b: &mut ir::Builder<'_>, vertex: &Vertex, target: Target) -> Channels {
    let Some(viewport) = vertex.viewport.filter(|_| target.generation() >= Generation::Gfx9) else {
        return [vertex.point_size, None, vertex.layer, vertex.viewport];
    };
    let high = b.binary_const(BinaryOp::Shl, viewport, 16);
    [
        vertex.point_size,
        None,
        Some(vertex.layer.map_or(high, |layer| b.binary(BinaryOp::Or, layer, high))),
        None,
    ]
}
