//! WGSL's texture functions, as the builder's texture operations.

use amdgcn_lower::shader::{Type, Value};
use amdgcn_lower::texture::{Atomic, Channel, Shape, Texture, TextureOp};
use naga::{
    AtomicFunction, Expression, Handle, ImageClass, ImageDimension, ImageQuery, SampleLevel, StorageFormat,
    TypeInner,
};

use super::data::Data;
use super::emitter::Num;
use super::shape::scalar_type;
use super::state::{Frame, Item, Slot, Translator};
use crate::error::{Error, Result};

/// Where the FMASK's descriptor starts in a slot.
const FMASK_OFFSET: u32 = 32;

type Expr = Handle<Expression>;
type Op = TextureOp<Value>;
/// A step that gives an operation one more operand.
type Setter = fn(Op, Value) -> Op;

impl<'a> Translator<'a> {
    pub fn texture_function(&mut self, frame: &Frame<'a>, expression: &Expression) -> Result<Data<'a>> {
        let op = match *expression {
            Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge,
            } => {
                let (texture, _) = self.texture(frame, image)?;
                let (sampler, position) =
                    (self.slot(frame, sampler)?.descriptor(0), self.data(frame, coordinate)?);
                let position =
                    values(&if clamp_to_edge { self.inside(&texture, &position) } else { position });
                let op = match gather {
                    Some(channel) => texture.gather(sampler, &position, channel as u8),
                    None => self.with_level(frame, texture.sample(sampler, &position), level)?,
                };
                let op =
                    self.with(frame, op, Type::F32, &[(Op::layer, array_index), (Op::compare, depth_ref)])?;
                match offset {
                    Some(offset) => op.offset(&values(&self.data(frame, offset)?)),
                    None => op,
                }
            }
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                let (texture, class) = self.texture(frame, image)?;
                let op = texture.load(&values(&self.data(frame, coordinate)?));
                let operands =
                    [(Op::layer as Setter, array_index), (Op::sample_index, sample), (Op::level, level)];
                let op = self.with(frame, op, Type::U32, &operands)?;
                if is_wide(class) {
                    let halves = self.texture_op(&op);
                    let red = halves[0].join(halves[1], Type::U64);
                    return Ok(Data::of([red, red.like(0), red.like(0), red.like(1)]));
                }
                op
            }
            Expression::ImageQuery { image, query } => match (self.texture(frame, image)?.0, query) {
                (texture, ImageQuery::Size { level }) => {
                    self.with(frame, texture.size(), Type::U32, &[(Op::level, level)])?
                }
                (texture, ImageQuery::NumLevels) => texture.level_count(),
                (texture, ImageQuery::NumLayers) => texture.layer_count(),
                (texture, ImageQuery::NumSamples) => texture.sample_count(),
            },
            _ => return Err(Error::unsupported("this expression")),
        };
        Ok(Data::of(self.texture_op(&op)))
    }

    /// `textureStore`, or with `atomic` one of `textureAtomicAdd` and its kin.
    pub fn write_texel(
        &mut self,
        frame: &Frame<'a>,
        image: Expr,
        (position, layer): (Expr, Option<Expr>),
        atomic: Option<AtomicFunction>,
        value: Expr,
    ) -> Result<()> {
        let (texture, class) = self.texture(frame, image)?;
        let (position, value) = (values(&self.data(frame, position)?), self.data(frame, value)?);
        let op = match atomic {
            Some(function) => texture.atomic(atomic_of(function, value.scalar()), &position, &values(&value)),
            None if is_wide(class) => {
                texture.store(&position, &value.scalar().split(Type::U32).map(|it| it.value))
            }
            None => texture.store(&position, &values(&value)),
        };
        let op = self.with(frame, op, Type::U32, &[(Op::layer, layer)])?;
        self.texture_op(&op);
        Ok(())
    }

    pub fn texture_op(&self, op: &Op) -> Vec<Num<'a>> {
        self.e.with(|b| b.texture(op)).into_iter().map(|value| self.e.wrap(value)).collect()
    }

    /// Adds the operands that are there, converted to `ty`.
    fn with(
        &mut self,
        frame: &Frame<'a>,
        op: Op,
        ty: Type,
        operands: &[(Setter, Option<Expr>)],
    ) -> Result<Op> {
        operands.iter().try_fold(op, |op, &(set, operand)| match operand {
            Some(operand) => Ok(set(op, self.scalar(frame, operand)?.convert(ty).value)),
            None => Ok(op),
        })
    }

    fn with_level(&mut self, frame: &Frame<'a>, op: Op, level: SampleLevel) -> Result<Op> {
        match level {
            SampleLevel::Auto => Ok(op),
            SampleLevel::Zero => Ok(op.level_zero()),
            SampleLevel::Exact(level) => self.with(frame, op, Type::F32, &[(Op::level, Some(level))]),
            SampleLevel::Bias(bias) => self.with(frame, op, Type::F32, &[(Op::bias, Some(bias))]),
            SampleLevel::Gradient { x, y } => {
                Ok(op.gradients(&values(&self.data(frame, x)?), &values(&self.data(frame, y)?)))
            }
        }
    }

    /// The nearest position that is at least half a texel from every edge.
    fn inside(&self, texture: &Texture<Value>, position: &Data<'a>) -> Data<'a> {
        Data::zip([position, &Data::of(self.texture_op(&texture.size()))], |[x, size]| {
            let margin = 0.5 / size.convert(Type::F32);
            x.clamp(margin, 1.0 - margin)
        })
    }

    fn slot(&mut self, frame: &Frame<'a>, expression: Expr) -> Result<Slot<'a>> {
        match self.evaluate(frame, expression)? {
            Item::Resource(slot) => Ok(slot),
            _ => Err(Error::new("expected a texture or a sampler")),
        }
    }

    fn texture(&mut self, frame: &Frame<'a>, expression: Expr) -> Result<(Texture<Value>, ImageClass)> {
        let slot = self.slot(frame, expression)?;
        let TypeInner::Image { dim, arrayed, class } = self.job.module.types[slot.ty].inner else {
            return Err(Error::new("expected a texture"));
        };
        let of =
            |channel| Texture::new(shape(dim, arrayed, class.is_multisampled()), channel, slot.descriptor(0));
        let texture = match class {
            ImageClass::Sampled { kind, multi } => {
                match of(channel(scalar_type(naga::Scalar { kind, width: 4 })?)) {
                    texture if multi && !self.job.pipeline.no_fmask => {
                        texture.fmask(slot.descriptor(FMASK_OFFSET))
                    }
                    texture => texture.without_fmask(),
                }
            }
            ImageClass::Storage { format, .. } => of(channel(scalar_type(format.into())?)).storage(),
            ImageClass::Depth { .. } => of(Channel::Depth),
            ImageClass::External => of(Channel::Float),
        };
        Ok((texture, class))
    }
}

pub fn channel(ty: Type) -> Channel {
    match ty {
        Type::F16 | Type::F32 => Channel::Float,
        Type::I16 | Type::I32 => Channel::Sint,
        _ => Channel::Uint,
    }
}

fn shape(dim: ImageDimension, is_array: bool, is_multisampled: bool) -> Shape {
    match (dim, is_array, is_multisampled) {
        (ImageDimension::D1, false, _) => Shape::D1,
        (ImageDimension::D1, true, _) => Shape::D1Array,
        (ImageDimension::D2, false, false) => Shape::D2,
        (ImageDimension::D2, true, false) => Shape::D2Array,
        (ImageDimension::D2, false, true) => Shape::D2Multisampled,
        (ImageDimension::D2, true, true) => Shape::D2MultisampledArray,
        (ImageDimension::D3, ..) => Shape::D3,
        (ImageDimension::Cube, false, _) => Shape::Cube,
        (ImageDimension::Cube, true, _) => Shape::CubeArray,
    }
}

/// To the hardware, a 64-bit texel is two channels.
fn is_wide(class: ImageClass) -> bool {
    matches!(class, ImageClass::Storage { format: StorageFormat::R64Uint, .. })
}

fn atomic_of(function: AtomicFunction, value: Num<'_>) -> Atomic {
    match function {
        AtomicFunction::Add => Atomic::Add,
        AtomicFunction::Subtract => Atomic::Sub,
        AtomicFunction::And => Atomic::And,
        AtomicFunction::InclusiveOr => Atomic::Or,
        AtomicFunction::ExclusiveOr => Atomic::Xor,
        AtomicFunction::Min if value.is_signed() => Atomic::SignedMin,
        AtomicFunction::Max if value.is_signed() => Atomic::SignedMax,
        AtomicFunction::Min => Atomic::UnsignedMin,
        AtomicFunction::Max => Atomic::UnsignedMax,
        AtomicFunction::Exchange { .. } => Atomic::Swap,
    }
}

fn values(data: &Data<'_>) -> Vec<Value> {
    data.scalars().into_iter().map(|scalar| scalar.value).collect()
}
