//! Works out an entry point's [`Layout`].

use naga::common::wgsl::ToWgsl;
use naga::proc::IndexableLength;
use naga::{
    AddressSpace, ArraySize, BuiltIn, EarlyDepthTest, EntryPoint, GlobalVariable, Handle, ImageClass,
    ImageDimension, Interpolation, Module, ScalarKind, ShaderStage, StorageAccess, Type, TypeInner,
};

use crate::error::{Error, Result};
use crate::layout::{
    Binding, Count, Dimension, Layout, Location, Resource, SLOT_BYTES, Scalar, Stage, UserData,
};
use crate::pipeline::Pipeline;

/// The hardware has 32 attributes and parameters.
const LOCATIONS: u32 = 32;

/// An input or an output of a stage.
pub type Varying<'m> = (&'m naga::Binding, Handle<Type>);

/// `module` has only the variables that `entry` uses.
pub fn layout(module: &Module, entry: &EntryPoint, pipeline: &Pipeline) -> Result<Layout> {
    let globals = &module.global_variables;
    let placed =
        |(handle, global)| binding(module, global).map_err(|it| it.at(globals.get_span(handle))).transpose();
    let mut bindings = globals.iter().filter_map(placed).collect::<Result<Vec<_>>>()?;
    bindings.sort_by_key(|it| (it.group, it.binding));
    let immediates = globals.iter().find(|(_, global)| global.space == AddressSpace::Immediate);
    let stage = stage(entry)?;
    let mut layout = Layout {
        stage,
        workgroup_size: (stage == Stage::Compute).then_some(entry.workgroup_size),
        user_data: Vec::new(),
        bindings,
        immediate_bytes: immediates.map_or(0, |(_, it)| module.types[it.ty].inner.size(module.to_ctx())),
        inputs: locations(module, entry, inputs(module, entry))?,
        outputs: locations(module, entry, outputs(module, entry))?,
        primitive_index: None,
        early_depth_test: entry.early_depth_test == Some(EarlyDepthTest::Force),
    };
    let reads = |builtin| inputs(module, entry).any(|(binding, _)| binding.to_built_in() == Some(builtin));
    if reads(BuiltIn::PrimitiveIndex) {
        layout.primitive_index = Some(layout.inputs.last().map_or(0, |last| last.location + 1));
    }
    layout.user_data = user_data(&layout, pipeline, reads);
    Ok(layout)
}

pub fn stage(entry: &EntryPoint) -> Result<Stage> {
    match entry.stage {
        ShaderStage::Vertex => Ok(Stage::Vertex),
        ShaderStage::Fragment => Ok(Stage::Fragment),
        ShaderStage::Compute => Ok(Stage::Compute),
        other => Err(Error::unsupported(format!("the stage {other:?} of `{}`", entry.name))),
    }
}

pub fn outputs<'m>(module: &'m Module, entry: &'m EntryPoint) -> impl Iterator<Item = Varying<'m>> {
    entry.function.result.iter().flat_map(|result| varyings(module, result.binding.as_ref(), result.ty))
}

fn inputs<'m>(module: &'m Module, entry: &'m EntryPoint) -> impl Iterator<Item = Varying<'m>> {
    entry.function.arguments.iter().flat_map(|it| varyings(module, it.binding.as_ref(), it.ty))
}

/// An argument or a result itself, or else the members of its struct.
pub fn varyings<'m>(
    module: &'m Module,
    binding: Option<&'m naga::Binding>,
    ty: Handle<Type>,
) -> Vec<Varying<'m>> {
    match (binding, &module.types[ty].inner) {
        (None, TypeInner::Struct { members, .. }) => {
            members.iter().filter_map(|member| Some((member.binding.as_ref()?, member.ty))).collect()
        }
        _ => binding.map(|binding| (binding, ty)).into_iter().collect(),
    }
}

/// `None` for an array whose size is only known when it runs.
pub fn length(module: &Module, size: ArraySize) -> Result<Option<u32>> {
    Ok(match size.resolve(module.to_ctx()).map_err(Error::new)? {
        IndexableLength::Known(count) => Some(count),
        IndexableLength::Dynamic => None,
    })
}

fn user_data(layout: &Layout, pipeline: &Pipeline, reads: impl Fn(BuiltIn) -> bool) -> Vec<UserData> {
    let mut all: Vec<_> = layout.bindings.iter().map(|binding| UserData::Group(binding.group)).collect();
    all.dedup();
    let fetched = if layout.stage == Stage::Vertex { &layout.inputs[..] } else { &[] };
    let per_instance = fetched.iter().filter(|input| pipeline.per_instance.contains(&input.location)).count();
    let optional = [
        (UserData::Immediates, layout.immediate_bytes > 0),
        (UserData::VertexBuffers, !fetched.is_empty()),
        (UserData::WorkgroupCount(0), reads(BuiltIn::NumWorkGroups)),
        (UserData::WorkgroupCount(1), reads(BuiltIn::NumWorkGroups)),
        (UserData::WorkgroupCount(2), reads(BuiltIn::NumWorkGroups)),
        (UserData::FirstVertex, reads(BuiltIn::VertexIndex) || per_instance < fetched.len()),
        (UserData::FirstInstance, reads(BuiltIn::InstanceIndex) || per_instance > 0),
        (UserData::DrawIndex, reads(BuiltIn::DrawIndex)),
        (UserData::ViewIndex, reads(BuiltIn::ViewIndex)),
    ];
    all.extend(optional.into_iter().filter_map(|(data, is_needed)| is_needed.then_some(data)));
    all
}

pub fn binding(module: &Module, global: &GlobalVariable) -> Result<Option<Binding>> {
    let Some(naga::ResourceBinding { group, binding }) = global.binding else { return Ok(None) };
    let (ty, array) = match module.types[global.ty].inner {
        TypeInner::BindingArray { base, size } => {
            (base, Some(length(module, size)?.map_or(Count::Runtime, Count::Fixed)))
        }
        _ => (global.ty, None),
    };
    let too_large = || Error::new(format!("a binding's number is at most {}", u32::MAX / SLOT_BYTES));
    Ok(Some(Binding {
        name: global.name.clone().unwrap_or_default(),
        group,
        binding,
        offset: binding.checked_mul(SLOT_BYTES).ok_or_else(too_large)?,
        resource: resource(module, global.space, &module.types[ty].inner)?,
        array,
    }))
}

fn resource(module: &Module, space: AddressSpace, ty: &TypeInner) -> Result<Resource> {
    let writes = |access: StorageAccess| access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC);
    Ok(match *ty {
        TypeInner::Sampler { comparison } => Resource::Sampler { compares: comparison },
        TypeInner::Image { dim, arrayed, class: ImageClass::Storage { format, access } } => {
            Resource::StorageTexture {
                dimension: dimension(dim),
                is_array: arrayed,
                is_writable: writes(access),
                channel: scalar(naga::Scalar::from(format).kind),
                format: format.to_wgsl().to_owned(),
            }
        }
        TypeInner::Image { dim, arrayed, class } => Resource::Texture {
            dimension: dimension(dim),
            is_array: arrayed,
            is_multisampled: class.is_multisampled(),
            is_depth: class.is_depth(),
            channel: if let ImageClass::Sampled { kind, .. } = class { scalar(kind) } else { Scalar::Float },
        },
        TypeInner::AccelerationStructure { .. } => return Err(Error::unsupported("ray tracing")),
        _ => Resource::Buffer { is_writable: writes(space.access()), min_bytes: ty.size(module.to_ctx()) },
    })
}

/// In the order of their numbers. The two sources of a blend count once.
fn locations<'m>(
    module: &Module,
    entry: &EntryPoint,
    varyings: impl Iterator<Item = Varying<'m>>,
) -> Result<Vec<Location>> {
    let mut all = Vec::new();
    for (binding, ty) in varyings {
        let naga::Binding::Location { location, interpolation, .. } = *binding else { continue };
        let refuse = |why| Err(Error::new(format!("@location({location}) of `{}` {why}", entry.name)));
        let Some((size, number)) =
            module.types[ty].inner.vector_size_and_scalar().filter(|it| it.1.width <= 4)
        else {
            return refuse("must be a scalar or a vector, of at most 32 bits a component".to_owned());
        };
        if location >= LOCATIONS {
            return refuse(format!("is past the hardware's last, {}", LOCATIONS - 1));
        }
        let is_flat = interpolation == Some(Interpolation::Flat);
        all.push(Location {
            location,
            channel: scalar(number.kind),
            components: size.map_or(1, u8::from),
            is_flat,
        });
    }
    all.sort_by_key(|it| it.location);
    all.dedup_by_key(|it| it.location);
    Ok(all)
}

fn dimension(dim: ImageDimension) -> Dimension {
    match dim {
        ImageDimension::D1 => Dimension::D1,
        ImageDimension::D2 => Dimension::D2,
        ImageDimension::D3 => Dimension::D3,
        ImageDimension::Cube => Dimension::Cube,
    }
}

fn scalar(kind: ScalarKind) -> Scalar {
    match kind {
        ScalarKind::Float | ScalarKind::AbstractFloat => Scalar::Float,
        ScalarKind::Sint | ScalarKind::AbstractInt => Scalar::Sint,
        ScalarKind::Uint | ScalarKind::Bool => Scalar::Uint,
    }
}
