//! What a stage gets from the hardware, and what it hands on.

use amdgcn_ir::{
    self as ir, Attribute, Dpp, Export, ExportFormat, Interface, InterpOp, LaneOp, Op, StageInput,
    SystemValue,
};
use amdgcn_isa::Generation;

use super::{BinaryOp, Builder, Builtin, Interpolation, Output, Stage, Type, Value};

const DEPTH_TARGET: u8 = 8;
const NULL_TARGET: u8 = 9;
const MOST_LANES: u64 = 1024;

impl Builder {
    /// The next user SGPR, or the next two for a `U64`. Its value is the same in all lanes.
    pub fn user_data(&mut self, ty: Type) -> Value {
        if ty.bits() < 32 {
            return self.mistyped("user data", ty, "32 or 64 bits wide", ty);
        }
        let id = self.function.add_param(ty.ir(), 1, true).at(0);
        self.wrap(id, ty)
    }

    /// An input that the hardware gives.
    pub fn builtin(&mut self, builtin: Builtin) -> Value {
        match (builtin, self.stage) {
            (Builtin::Position(axis @ 0..3), Stage::Pixel) => self.input(
                StageInput::OF_PIXELS[StageInput::PositionX as usize + usize::from(axis)],
                0,
                Type::F32,
            ),
            (Builtin::Position(3), Stage::Pixel) => {
                let w = self.input(StageInput::PositionW, 0, Type::F32);
                self.emit(Op::Unary(ir::UnaryOp::Rcp), &[w], Type::F32)
            }
            (Builtin::FrontFacing, Stage::Pixel) => {
                // The driver chooses between 1.0 and -1.0, or 1 and 0.
                let (face, zero) =
                    (self.input(StageInput::FrontFace, 0, Type::I32), self.constant(Type::I32, 0));
                self.binary(BinaryOp::Gt, face, zero)
            }
            (Builtin::WorkgroupId(axis @ 0..3), Stage::Compute(_)) => {
                self.emit(Op::System(SystemValue::WorkgroupId(axis)), &[], Type::U32)
            }
            (Builtin::LocalId(axis @ 0..3), Stage::Compute(_)) => {
                self.emit(Op::System(SystemValue::WorkitemId(axis)), &[], Type::U32)
            }
            _ => {
                self.refuse(format!("this stage has no {builtin:?}"), "check the stage and the axis");
                let ty = if matches!(builtin, Builtin::Position(_)) { Type::F32 } else { Type::U32 };
                self.constant(if builtin == Builtin::FrontFacing { Type::Bool } else { ty }, 0)
            }
        }
    }

    /// One of the four channels of one of a pixel shader's 32 attributes, as an `F32`.
    pub fn interpolate(&mut self, attribute: u8, channel: u8, interpolation: Interpolation) -> Value {
        if self.stage != Stage::Pixel || attribute >= 32 || channel >= 4 {
            let help = "a pixel shader has attributes 0 to 31, each with channels 0 to 3";
            self.refuse(format!("this stage has no channel {channel} of attribute {attribute}"), help);
            return self.f32(0.0);
        }
        self.interface().attributes |= 1 << attribute;
        self.interface().flat_attributes |= u32::from(interpolation == Interpolation::Flat) << attribute;
        let attribute = Attribute { index: attribute, channel };
        let primitive = self.input(StageInput::PrimitiveMask, 0, Type::U32);
        let weights = match interpolation {
            Interpolation::Perspective => Some(StageInput::PerspectiveCenter),
            Interpolation::Linear => Some(StageInput::LinearCenter),
            Interpolation::Flat => None,
        };
        let weights = weights.map(|input| [0, 1].map(|lane| self.input(input, lane, Type::F32)));
        let is_in_registers = self.target.machine.generation() >= Generation::Gfx11;
        let mut interp = |op, operands: &[Value]| self.emit(Op::Interp(op), operands, Type::F32);
        match (weights, is_in_registers) {
            (Some([i, j]), false) => {
                let partial = interp(InterpOp::P1(attribute), &[i, primitive]);
                interp(InterpOp::P2(attribute), &[partial, j, primitive])
            }
            (None, false) => interp(InterpOp::Mov { attribute, parameter: 2 }, &[primitive]),
            (Some([i, j]), true) => {
                let parameters = interp(InterpOp::ParamLoad(attribute), &[primitive]);
                let partial = interp(InterpOp::InRegP10, &[parameters, i, parameters]);
                interp(InterpOp::InRegP2, &[parameters, j, partial])
            }
            (None, true) => {
                let parameters = interp(InterpOp::ParamLoad(attribute), &[primitive]);
                let first = self.quad_lanes(parameters, [0; 4]);
                self.emit(Op::Lane(LaneOp::Wqm), &[first], Type::F32)
            }
        }
    }

    /// The difference between two choices of the quad's lanes.
    pub(super) fn derivative(&mut self, x: Value, from: [u16; 4], to: [u16; 4]) -> Value {
        let [from, to] = [from, to].map(|lanes| self.quad_lanes(x, lanes));
        let difference = self.binary(BinaryOp::Sub, to, from);
        self.emit(Op::Lane(LaneOp::Wqm), &[difference], x.ty)
    }

    /// Gives each lane of a quad the `x` of the lane that `lanes` names for it.
    fn quad_lanes(&mut self, x: Value, lanes: [u16; 4]) -> Value {
        const QUAD_MODE: u16 = 1 << 15;
        let control = lanes.into_iter().rev().fold(0, |control, lane| control << 2 | lane);
        if !self.target.machine.has_dpp() {
            return self.emit(Op::Lane(LaneOp::Swizzle(QUAD_MODE | control)), &[x], x.ty);
        }
        let dpp = Dpp { control, row_mask: 0xf, bank_mask: 0xf, bound_control: true };
        let old = self.function.undef(x.ty.ir());
        self.emit(Op::Lane(LaneOp::Dpp(dpp)), &[self.wrap(old, x.ty), x], x.ty)
    }

    /// One register of an input of the stage.
    fn input(&mut self, input: StageInput, lane: usize, ty: Type) -> Value {
        let id = self.function.stage_input(input).at(lane);
        self.wrap(id, ty)
    }

    fn interface(&mut self) -> &mut Interface {
        self.function.attributes.interface.get_or_insert_default()
    }

    pub(super) fn start_stage(&mut self) {
        self.interface();
        if let Stage::Compute(size) = self.stage {
            let lanes = size.into_iter().fold(1u64, |lanes, axis| lanes.saturating_mul(axis.into()));
            if !(1..=MOST_LANES).contains(&lanes) {
                self.refuse(
                    format!("a workgroup cannot have {lanes} lanes"),
                    "choose a size of 1 to 1024 lanes",
                );
            }
            self.function.convention = ir::CallingConvention::Compute;
            self.function.attributes.workgroup_size = Some((lanes as u32, lanes as u32));
            self.interface().workgroup_size = size;
        }
    }

    pub(super) fn check_user_data(&mut self) {
        let user_data = self.function.params.iter().filter(|param| param.input.is_none());
        let sgprs: u32 = user_data.map(|param| self.function.ty(param.values[0]).bits() / 32).sum();
        let os = ir::Os::of_triple(self.target.request.triple.as_deref().unwrap_or_default());
        let limit = Interface::max_user_data(self.function.convention, os, self.target.machine);
        if sgprs > limit {
            let cause =
                format!("the user data takes {sgprs} SGPRs, but the hardware loads only {limit} for it");
            self.refuse(cause, "pass the address of a table, and read that with load_constant");
        }
    }

    pub(super) fn write_outputs(&mut self, outputs: &[Output]) {
        if self.stage != Stage::Pixel {
            return outputs
                .iter()
                .take(1)
                .for_each(|_| self.refuse("a compute shader has no outputs", "store to memory"));
        }
        let nothing = self.function.undef(ir::Type::F32);
        let mut exports: Vec<_> = outputs.iter().map(|output| self.export(*output, nothing)).collect();
        // The hardware wants the depth first.
        exports.sort_by_key(|(target, ..)| (*target != DEPTH_TARGET, *target));
        if exports.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            self.refuse("an output is written twice", "list each target once");
        }
        let colors = exports.iter_mut().filter(|(target, ..)| *target < DEPTH_TARGET);
        for (compacted, (target, ..)) in (0..).zip(colors) {
            self.interface().colors[usize::from(*target)] = ExportFormat::Abgr32;
            *target = compacted;
        }
        self.interface().writes_depth = outputs.iter().any(|output| matches!(output, Output::Depth(_)));
        if exports.is_empty() {
            // A pixel shader must export something. GFX11 dropped the null target for an empty colour.
            let has_null = self.target.machine.generation() < Generation::Gfx11;
            exports.push((if has_null { NULL_TARGET } else { 0 }, 0, [nothing; 4]));
        }
        for (index, &(target, enable, values)) in exports.iter().enumerate() {
            let done = index + 1 == exports.len();
            self.inst(
                Op::Export(Export { target, enable, compressed: false, done, valid_mask: done }),
                &values,
                &[],
            );
        }
    }

    /// The target, the mask of channels, and the channels.
    fn export(&mut self, output: Output, nothing: ir::Value) -> (u8, u8, [ir::Value; 4]) {
        match output {
            Output::Depth(depth) => {
                (DEPTH_TARGET, 1, [self.expect(depth, Type::F32, "the depth"), nothing, nothing, nothing])
            }
            Output::Color(target, channels) => {
                if target >= DEPTH_TARGET {
                    self.refuse(format!("there is no colour target {target}"), "choose one from 0 to 7");
                }
                (
                    target,
                    0xf,
                    channels.map(|channel| self.expect_width(channel, Type::F32, "a colour channel")),
                )
            }
        }
    }
}
