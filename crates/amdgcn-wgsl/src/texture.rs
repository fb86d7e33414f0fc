//! WGSL's texture functions.

use amdgcn_lower::image::{Dim, ImageOp};
use amdgcn_lower::shader::{BinaryOp, Type, Value};
use naga::{
    Expression, GlobalVariable, Handle, ImageClass, ImageDimension, ImageQuery, SampleLevel, TypeInner,
};

use crate::tree::{Data, Tree, scalar_type};
use crate::{Frame, Item, Result, Translator, unsupported};

type Expr = Handle<Expression>;

struct Texture {
    descriptor: [Value; 8],
    dim: Dim,
    channel: Type,
    is_depth: bool,
}

impl Texture {
    /// A depth texture gives one float.
    fn texel(&self, channels: Vec<Value>) -> Data {
        if self.is_depth { Tree::Leaf(channels[0]) } else { Tree::of(channels) }
    }
}

impl<'m> Translator<'m> {
    pub fn texture_function(&mut self, frame: &Frame<'m>, expression: &Expression) -> Result<Data> {
        match *expression {
            Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge: false,
            } => {
                let texture = self.texture(frame, image)?;
                let coordinates = self.sampler_coordinates(frame, texture.dim, coordinate, array_index)?;
                let mut op = match gather {
                    Some(channel) => ImageOp::gather(texture.dim, &coordinates, channel as u8),
                    None => ImageOp::sample(texture.dim, &coordinates),
                };
                op = self.with_level(frame, op, level, texture.dim)?;
                if let Some(depth) = depth_ref {
                    op = op.compare(self.data(frame, depth)?.scalar());
                }
                if let Some(offset) = offset {
                    op = op.offset(self.data(frame, offset).map(|offset| self.pack_offset(&offset))?);
                }
                let sampler = self.resource(frame, sampler).and_then(|global| self.descriptor(global))?;
                let channels = self.b.image(&op, texture.descriptor, Some(sampler), texture.channel);
                Ok(if gather.is_some() { Tree::of(channels) } else { texture.texel(channels) })
            }
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                let texture = self.texture(frame, image)?;
                let mut op = ImageOp::load(
                    texture.dim,
                    &self.scalars(frame, [Some(coordinate), array_index, sample])?,
                );
                if let Some(level) = level {
                    op = op.mip(self.data(frame, level)?.scalar());
                }
                Ok(texture.texel(self.b.image(&op, texture.descriptor, None, texture.channel)))
            }
            Expression::ImageQuery { image, query } => {
                self.texture(frame, image).and_then(|texture| self.query(frame, &texture, query))
            }
            ref other => unsupported(other),
        }
    }

    pub fn store_texel(
        &mut self,
        frame: &Frame<'m>,
        image: Expr,
        coordinate: Expr,
        layer: Option<Expr>,
        value: Expr,
    ) -> Result<()> {
        let texture = self.texture(frame, image)?;
        let coordinates = self.scalars(frame, [Some(coordinate), layer])?;
        let op = ImageOp::store(texture.dim, &coordinates, &self.data(frame, value)?.leaves());
        self.b.image(&op, texture.descriptor, None, texture.channel);
        Ok(())
    }

    fn query(&mut self, frame: &Frame<'m>, texture: &Texture, query: ImageQuery) -> Result<Data> {
        let level = match query {
            ImageQuery::Size { level: Some(level) } => self.data(frame, level)?.scalar(),
            _ => self.b.u32(0),
        };
        let size = self.b.image(&ImageOp::size(texture.dim, level), texture.descriptor, None, Type::U32);
        Ok(match (query, texture.dim) {
            (ImageQuery::Size { .. }, Dim::D1) => Tree::Leaf(size[0]),
            (ImageQuery::Size { .. }, Dim::D3) => Tree::of([size[0], size[1], size[2]]),
            (ImageQuery::Size { .. }, _) => Tree::of([size[0], size[1]]),
            (ImageQuery::NumLevels, _) => Tree::Leaf(size[3]),
            (ImageQuery::NumLayers, Dim::D2Array) => Tree::Leaf(size[2]),
            _ => return unsupported(query),
        })
    }

    fn with_level(
        &mut self,
        frame: &Frame<'m>,
        op: ImageOp<Value>,
        level: SampleLevel,
        dim: Dim,
    ) -> Result<ImageOp<Value>> {
        Ok(match level {
            SampleLevel::Auto => op,
            SampleLevel::Zero => op.level_zero(),
            SampleLevel::Exact(lod) => op.lod(self.float(frame, lod)?),
            SampleLevel::Bias(bias) => op.bias(self.float(frame, bias)?),
            SampleLevel::Gradient { .. } if dim == Dim::Cube => {
                return Err("this example has no gradients for cubes".into());
            }
            SampleLevel::Gradient { x, y } => {
                op.gradients(&self.data(frame, x)?.leaves(), &self.data(frame, y)?.leaves())
            }
        })
    }

    fn sampler_coordinates(
        &mut self,
        frame: &Frame<'m>,
        dim: Dim,
        position: Expr,
        layer: Option<Expr>,
    ) -> Result<Vec<Value>> {
        let position = self.data(frame, position)?.leaves();
        let layer = layer.map(|layer| self.float(frame, layer)).transpose()?;
        let (Dim::Cube, &[x, y, z]) = (dim, &position[..]) else {
            return Ok(position.into_iter().chain(layer).collect());
        };
        let ([x, y, face], faces_per_layer) = (self.b.cube_coordinates([x, y, z]), self.b.f32(8.0));
        Ok(vec![x, y, layer.map_or(face, |layer| self.b.fma(layer, faces_per_layer, face))])
    }

    /// Six bits of each axis, in a byte of its own.
    fn pack_offset(&mut self, offset: &Data) -> Value {
        let (mask, none) = (self.b.constant(Type::I32, 0x3f), self.b.constant(Type::I32, 0));
        (0..).step_by(8).zip(offset.leaves()).fold(none, |packed, (shift, axis)| {
            let (bits, shift) = (self.b.binary(BinaryOp::And, axis, mask), self.b.constant(Type::I32, shift));
            let field = self.b.binary(BinaryOp::Shl, bits, shift);
            self.b.binary(BinaryOp::Or, packed, field)
        })
    }

    fn float(&mut self, frame: &Frame<'m>, number: Expr) -> Result<Value> {
        self.data(frame, number).map(|number| self.b.convert(number.scalar(), Type::F32))
    }

    fn scalars<const N: usize>(&mut self, frame: &Frame<'m>, parts: [Option<Expr>; N]) -> Result<Vec<Value>> {
        let parts = parts.into_iter().flatten().map(|part| self.data(frame, part));
        Ok(Tree::List(parts.collect::<Result<_>>()?).leaves())
    }

    fn resource(&mut self, frame: &Frame<'m>, expression: Expr) -> Result<Handle<GlobalVariable>> {
        match self.evaluate(frame, expression)? {
            Item::Resource(global) => Ok(global),
            _ => Err("expected a texture or a sampler".into()),
        }
    }

    fn texture(&mut self, frame: &Frame<'m>, expression: Expr) -> Result<Texture> {
        let global = self.resource(frame, expression)?;
        let ty = &self.module.types[self.module.global_variables[global].ty].inner;
        let TypeInner::Image { dim, arrayed, class } = *ty else { return unsupported(ty) };
        let dim = match (dim, arrayed, class.is_multisampled()) {
            (ImageDimension::D1, ..) => Dim::D1,
            (ImageDimension::D2, false, false) => Dim::D2,
            (ImageDimension::D2, true, false) => Dim::D2Array,
            (ImageDimension::D2, false, true) => Dim::D2Msaa,
            (ImageDimension::D2, true, true) => Dim::D2ArrayMsaa,
            (ImageDimension::D3, ..) => Dim::D3,
            (ImageDimension::Cube, ..) => Dim::Cube,
        };
        let channel = match class {
            ImageClass::Sampled { kind, .. } => scalar_type(naga::Scalar { kind, width: 4 })?,
            ImageClass::Storage { format, .. } => scalar_type(format.into())?,
            ImageClass::Depth { .. } => Type::F32,
            ImageClass::External => return unsupported(class),
        };
        Ok(Texture { descriptor: self.descriptor(global)?, dim, channel, is_depth: class.is_depth() })
    }
}
