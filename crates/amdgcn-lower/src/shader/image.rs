//! Bare image instructions.

use amdgcn_driver::error;
use amdgcn_image::{BaseOp, ImageDesc, Scalar};
use amdgcn_ir::{self as ir, Op, TernaryOp, UnaryOp};

use super::builder::Builder;
use super::types::{Type, Value};
use crate::image::ImageOp;

impl Builder {
    /// Runs an image operation, and gives its results. `channel` is the type in which the image's format gives
    /// them; it is 16 bits wide exactly with [`ImageOp::d16`].
    ///
    /// The descriptors are `U32`s, and may differ between lanes. After an error there are five stand-ins.
    pub fn image(
        &mut self,
        op: &ImageOp<Value>,
        resource: [Value; 8],
        sampler: Option<[Value; 4]>,
        channel: Type,
    ) -> Vec<Value> {
        self.begin("image");
        let (desc, values) = match op.resolve(self.target.machine) {
            Ok(resolved) => resolved,
            Err(cause) => {
                self.report(cause);
                return vec![self.constant(channel, 0); 5];
            }
        };
        if desc.base.is_bvh() {
            self.refuse("a ray query takes no image descriptor", "call `ray_query`");
            return vec![self.constant(channel, 0); desc.result_count()];
        }
        if desc.base.has_sampler() != sampler.is_some() {
            let verb = if sampler.is_some() { "takes no" } else { "needs a" };
            self.refuse(
                format!("`{}` {verb} sampler", desc.base),
                "pass one exactly to a sample, a gather or a LOD query",
            );
        }
        let data_type = if desc.d16 { Type::F16 } else { Type::U32 };
        if desc.result_lanes() > 0 && channel.bits() != data_type.bits() {
            self.mistyped("a channel", channel, &format!("{} bits wide", data_type.bits()), channel);
        }
        let (data, address) = values.split_at(desc.data_range().len());
        let mut operands: Vec<_> =
            data.iter().map(|&lane| self.expect_width(lane, data_type, "the data")).collect();
        operands.extend(self.image_address(&desc, address));
        operands.extend(self.dwords(&resource));
        operands.extend(sampler.iter().flat_map(|sampler| self.dwords(sampler)));

        let types = std::iter::repeat_n(channel, desc.result_lanes()).chain(desc.tfe.then_some(Type::U32));
        self.image_inst(desc, &operands, types.collect())
    }

    /// Runs a ray query, such as [`ImageOp::intersect_ray`], on the BVH with this descriptor. The results are `U32`s,
    /// but for a ray's new origin and direction, which are `F32`s. After an error there are sixteen stand-ins.
    pub fn ray_query(&mut self, op: &ImageOp<Value>, bvh: [Value; 4]) -> Vec<Value> {
        self.begin("ray_query");
        let (desc, query, address) = match op.resolve(self.target.machine) {
            Ok((desc @ ImageDesc { base: BaseOp::Bvh(query), .. }, address)) => (desc, query, address),
            other => {
                let no_query = || error("the operation is no ray query", "call `image`");
                self.report(other.err().unwrap_or_else(no_query));
                return vec![self.u32(0); 16];
            }
        };
        let operands = [self.image_address(&desc, &address), self.dwords(&bvh)].concat();
        let ty = |index| if index < query.result_dwords().into() { Type::U32 } else { Type::F32 };
        self.image_inst(desc, &operands, (0..desc.result_count()).map(ty).collect())
    }

    /// The coordinates of [`Dim::Cube`](crate::image::Dim::Cube) for a direction, all `F32`.
    pub fn cube_coordinates(&mut self, direction: [Value; 3]) -> [Value; 3] {
        self.begin("cube_coordinates");
        let [x, y, z] = direction.map(|axis| self.expect(axis, Type::F32, "a direction"));
        let mut b = self.raw();
        let [s, t, major, face] =
            [TernaryOp::CubeSc, TernaryOp::CubeTc, TernaryOp::CubeMa, TernaryOp::CubeId]
                .map(|op| b.ternary(op, x, y, z));
        let (major, centre) = (b.unary(UnaryOp::FAbs, major), b.f32(1.5));
        let scale = b.unary(UnaryOp::Rcp, major);
        let [s, t] = [s, t].map(|axis| b.ternary(TernaryOp::FMulAdd, axis, scale, centre));
        [s, t, face].map(|id| self.wrap(id, Type::F32))
    }

    fn image_inst(&mut self, desc: ImageDesc, operands: &[ir::Value], types: Vec<Type>) -> Vec<Value> {
        let results =
            self.inst(Op::Image(desc), operands, &types.iter().map(|ty| ty.ir()).collect::<Vec<_>>());
        results.zip(types).map(|(id, ty)| self.wrap(id, ty)).collect()
    }

    fn image_address(&mut self, desc: &ImageDesc, address: &[Value]) -> Vec<ir::Value> {
        let operand = |(part, &value): (_, &Value)| {
            let ty = match (desc.part_type(part), value.ty.is_signed()) {
                (Scalar::F16, _) => Type::F16,
                (Scalar::F32, _) => Type::F32,
                (Scalar::I16, true) => Type::I16,
                (Scalar::I16, false) => Type::U16,
                (Scalar::I32, true) => Type::I32,
                (Scalar::I32, false) => Type::U32,
            };
            self.expect(value, ty, &format!("`{part}`"))
        };
        desc.address_parts().into_iter().zip(address).map(operand).collect()
    }
}
