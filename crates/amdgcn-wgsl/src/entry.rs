//! An entry point: its inputs, its globals and its outputs.

use amdgcn_lower::Target;
use amdgcn_lower::shader::{BinaryOp, Builder, Builtin, Interpolation, Output, Shader, Stage, Type};
use naga::{AddressSpace, Binding, BuiltIn, EntryPoint, Handle, Module, Sampling, ShaderStage, TypeInner};

use crate::place::Place;
use crate::tree::{Data, Shape, Tree};
use crate::{Item, Result, Translator, unsupported};

/// More addresses do not fit the user data of a compute shader.
const GROUPS: u32 = 8;

pub fn translate(
    module: &Module,
    entry: &EntryPoint,
    line_starts: &[usize],
    target: &Target,
) -> Result<Shader> {
    let stage = match entry.stage {
        ShaderStage::Fragment => Stage::Pixel,
        ShaderStage::Compute => Stage::Compute(entry.workgroup_size),
        other => return unsupported(other),
    };
    let b = Builder::new(&entry.name, stage, target);
    let mut translator =
        Translator { module, b, groups: Vec::new(), privates: Vec::new(), line_starts, line: 1 };
    let outputs =
        translator.entry_point(entry).map_err(|cause| format!("line {}: {cause}", translator.line))?;
    translator.b.finish(&outputs).map_err(|cause| cause.to_string())
}

impl<'m> Translator<'m> {
    fn entry_point(&mut self, entry: &'m EntryPoint) -> Result<Vec<Output>> {
        self.declare_globals()?;
        let input = |argument: &naga::FunctionArgument| {
            self.input(argument.ty, argument.binding.as_ref(), entry.workgroup_size).map(Item::Data)
        };
        let arguments = entry.function.arguments.iter().map(input).collect::<Result<_>>()?;
        match (self.call(&entry.function, arguments)?, &entry.function.result) {
            (Some(data), Some(result)) => self.outputs(&data, result.ty, result.binding.as_ref()),
            _ => Ok(Vec::new()),
        }
    }

    fn declare_globals(&mut self) -> Result<()> {
        let globals = &self.module.global_variables;
        let highest = globals.iter().filter_map(|(_, global)| Some(global.binding.as_ref()?.group)).max();
        if highest >= Some(GROUPS) {
            return Err(format!("this example has only {GROUPS} groups"));
        }
        self.groups =
            (0..highest.map_or(0, |group| group + 1)).map(|_| self.b.user_data(Type::U64)).collect();
        for (_, global) in globals.iter() {
            let variables =
                (global.space == AddressSpace::Private).then(|| self.variables(global.ty)).transpose()?;
            if let (Some(variables), Some(init)) = (&variables, global.init) {
                let data = self.constant(init)?;
                self.store(&Place::of(variables), &data);
            }
            self.privates.push(variables);
        }
        Ok(())
    }

    fn input(&mut self, ty: Handle<naga::Type>, binding: Option<&Binding>, size: [u32; 3]) -> Result<Data> {
        match (binding, &self.module.types[ty].inner) {
            (None, TypeInner::Struct { members, .. }) => {
                let members =
                    members.iter().map(|member| self.input(member.ty, member.binding.as_ref(), size));
                Ok(Tree::List(members.collect::<Result<_>>()?))
            }
            (Some(&Binding::BuiltIn(builtin)), _) => self.builtin(builtin, size),
            (Some(&Binding::Location { location, interpolation, sampling, .. }), _) => {
                let interpolation = match (interpolation, sampling) {
                    (_, Some(other @ (Sampling::Centroid | Sampling::Sample))) => return unsupported(other),
                    (Some(naga::Interpolation::Flat), _) => Interpolation::Flat,
                    (Some(naga::Interpolation::Linear), _) => Interpolation::Linear,
                    _ => Interpolation::Perspective,
                };
                Ok(Shape::of(self.module, ty)?.scalars(0).map(&mut |(ty, offset)| {
                    let channel = self.b.interpolate(small(location), small(offset / 4), interpolation);
                    self.b.bitcast(channel, ty)
                }))
            }
            (None, other) => unsupported(other),
        }
    }

    fn builtin(&mut self, builtin: BuiltIn, size: [u32; 3]) -> Result<Data> {
        let mut axes = |builtin: fn(u8) -> Builtin, count| {
            Tree::of((0..count).map(|axis| self.b.builtin(builtin(axis))))
        };
        Ok(match builtin {
            BuiltIn::Position { .. } => axes(Builtin::Position, 4),
            BuiltIn::WorkGroupId => axes(Builtin::WorkgroupId, 3),
            BuiltIn::LocalInvocationId => axes(Builtin::LocalId, 3),
            BuiltIn::GlobalInvocationId => {
                let (group, local) = (axes(Builtin::WorkgroupId, 3), axes(Builtin::LocalId, 3));
                let size = Tree::of(size.map(|lanes| self.b.u32(lanes)));
                let start = self.binary(BinaryOp::Mul, &group, &size);
                self.binary(BinaryOp::Add, &start, &local)
            }
            BuiltIn::LocalInvocationIndex => {
                let local = axes(Builtin::LocalId, 3);
                let strides =
                    Tree::of([1, size[0], size[0].wrapping_mul(size[1])].map(|lanes| self.b.u32(lanes)));
                self.dot(&local, &strides)
            }
            BuiltIn::FrontFacing => Tree::Leaf(self.b.builtin(Builtin::FrontFacing)),
            other => return unsupported(other),
        })
    }

    fn outputs(
        &mut self,
        data: &Data,
        ty: Handle<naga::Type>,
        binding: Option<&Binding>,
    ) -> Result<Vec<Output>> {
        match (binding, &self.module.types[ty].inner) {
            (None, TypeInner::Struct { members, .. }) => {
                let outputs = members
                    .iter()
                    .zip(data.members())
                    .map(|(member, data)| self.outputs(data, member.ty, member.binding.as_ref()));
                Ok(outputs.collect::<Result<Vec<_>>>()?.concat())
            }
            (Some(Binding::BuiltIn(BuiltIn::FragDepth)), _) => Ok(vec![Output::Depth(data.scalar())]),
            (Some(&Binding::Location { location, .. }), _) => {
                let (channels, zero) = (data.leaves(), self.b.f32(0.0));
                Ok(vec![Output::Color(
                    small(location),
                    std::array::from_fn(|at| channels.get(at).copied().unwrap_or(zero)),
                )])
            }
            (other, _) => unsupported(other),
        }
    }
}

/// The builder refuses the largest number, as it does any that is too large.
fn small(number: u32) -> u8 {
    number.try_into().unwrap_or(u8::MAX)
}
