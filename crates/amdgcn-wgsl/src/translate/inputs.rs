//! The arguments of an entry point: built-in values, vertex buffers and interpolated attributes.

use amdgcn_lower::shader::{Builtin, Interpolation, Type};
use amdgcn_lower::texture::Texture;
use naga::common::wgsl::TryToWgsl;
use naga::{Binding, BuiltIn, FunctionArgument, Sampling};

use super::data::Data;
use super::emitter::Num;
use super::memory::zero_value;
use super::state::{Item, Translator};
use super::texture::channel;
use crate::error::{Error, Result};
use crate::layout::{Stage, UserData};
use crate::reflect::{Varying, varyings};

const VERTEX_BUFFER_BYTES: u32 = 16;

impl<'a> Translator<'a> {
    pub fn arguments(&self) -> Result<Vec<Item<'a>>> {
        let argument = |argument: &FunctionArgument| {
            let parts = varyings(self.job.module, argument.binding.as_ref(), argument.ty);
            let mut parts = parts.into_iter().map(|part| self.input(part)).collect::<Result<Vec<_>>>()?;
            Ok(Item::Data(if argument.binding.is_some() { parts.remove(0) } else { Data::list(parts) }))
        };
        self.job.entry.function.arguments.iter().map(argument).collect()
    }

    fn input(&self, (binding, ty): Varying<'_>) -> Result<Data<'a>> {
        let zeros = zero_value(self.e, self.shapes.get(ty)?);
        let (ty, count) = (zeros.scalar().ty(), zeros.members().len());
        let channels = match *binding {
            Binding::BuiltIn(builtin) => self.builtin(builtin)?,
            Binding::Location { location, .. } if self.job.layout.stage == Stage::Vertex => {
                self.fetch(location, ty)?
            }
            Binding::Location { location, interpolation, sampling, .. } => {
                let how = interpolation_mode(interpolation, sampling);
                (0..count as u8).map(|channel| self.attribute(location, channel, how, ty)).collect()
            }
        };
        Ok(Data::of(channels.into_iter().take(count).map(|channel| channel.convert(ty))))
    }

    fn builtin(&self, builtin: BuiltIn) -> Result<Vec<Num<'a>>> {
        let get = |builtin| self.e.num(|b| b.builtin(builtin));
        let axes = |builtin: fn(u8) -> Builtin, count| Ok((0..count).map(builtin).map(get).collect());
        let scalar = match builtin {
            BuiltIn::Position { .. } => return axes(Builtin::Position, 4),
            BuiltIn::GlobalInvocationId => return axes(Builtin::GlobalId, 3),
            BuiltIn::LocalInvocationId => return axes(Builtin::LocalId, 3),
            BuiltIn::WorkGroupId => return axes(Builtin::WorkgroupId, 3),
            BuiltIn::NumWorkGroups => {
                return (0..3).map(|axis| self.user_data(UserData::WorkgroupCount(axis))).collect();
            }
            BuiltIn::LocalInvocationIndex => get(Builtin::LocalIndex),
            BuiltIn::SubgroupId => get(Builtin::SubgroupId),
            BuiltIn::NumSubgroups => get(Builtin::SubgroupCount),
            BuiltIn::SubgroupSize => get(Builtin::SubgroupSize),
            BuiltIn::SubgroupInvocationId => get(Builtin::LaneId),
            BuiltIn::VertexIndex => get(Builtin::VertexIndex) + self.user_data(UserData::FirstVertex)?,
            BuiltIn::InstanceIndex => {
                get(Builtin::InstanceIndex) + self.user_data(UserData::FirstInstance)?
            }
            BuiltIn::DrawIndex => self.user_data(UserData::DrawIndex)?,
            BuiltIn::ViewIndex => self.user_data(UserData::ViewIndex)?,
            BuiltIn::FrontFacing => get(Builtin::FrontFacing),
            BuiltIn::SampleIndex => get(Builtin::SampleIndex),
            BuiltIn::SampleMask => get(Builtin::SampleMask),
            BuiltIn::PrimitiveIndex if let Some(attribute) = self.job.layout.primitive_index => {
                self.attribute(attribute, 0, Interpolation::Flat, Type::U32)
            }
            other => return Err(unsupported_builtin(other)),
        };
        Ok(vec![scalar])
    }

    /// The descriptor has the attribute's format and stride.
    fn fetch(&self, location: u32, ty: Type) -> Result<Vec<Num<'a>>> {
        let per_instance = self.job.pipeline.per_instance.contains(&location);
        let index =
            self.builtin(if per_instance { BuiltIn::InstanceIndex } else { BuiltIn::VertexIndex })?[0];
        let table = self.user_data(UserData::VertexBuffers)?;
        let descriptor = self.e.with(|b| b.load_descriptor(table.value, location * VERTEX_BUFFER_BYTES));
        Ok(self.texture_op(&Texture::buffer(channel(ty), descriptor).load(&[index.value])))
    }

    fn attribute(&self, location: u32, channel: u8, how: Interpolation, ty: Type) -> Num<'a> {
        self.e.num(|b| b.interpolate(location as u8, channel, how)).bitcast(dword_type(ty))
    }
}

/// The type in which a scalar passes between stages.
pub fn dword_type(ty: Type) -> Type {
    match ty {
        Type::F16 => Type::F32,
        Type::I16 => Type::I32,
        Type::U16 => Type::U32,
        other => other,
    }
}

pub fn unsupported_builtin(builtin: BuiltIn) -> Error {
    Error::unsupported(format!("@builtin({})", builtin.to_wgsl_for_diagnostics()))
}

fn interpolation_mode(
    interpolation: Option<naga::Interpolation>,
    sampling: Option<Sampling>,
) -> Interpolation {
    use naga::Interpolation::{Flat, Linear};
    match (interpolation, sampling) {
        (Some(Flat), _) => Interpolation::Flat,
        (Some(Linear), Some(Sampling::Centroid)) => Interpolation::LinearCentroid,
        (Some(Linear), Some(Sampling::Sample)) => Interpolation::LinearSample,
        (Some(Linear), _) => Interpolation::Linear,
        (_, Some(Sampling::Centroid)) => Interpolation::PerspectiveCentroid,
        (_, Some(Sampling::Sample)) => Interpolation::PerspectiveSample,
        _ => Interpolation::Perspective,
    }
}
