//! Descriptors, buffers and images.

use amdgcn_image::{ImageDesc, Scalar};
use amdgcn_ir::{self as ir, AddressSpace, BufferAccess, MemoryAccess, Op};

use super::types::Class;
use super::{Builder, Type, Value};
use crate::image::ImageOp;

/// Offsets are `U32` bytes, and multiples of 4. Neighbouring accesses are merged into wide ones.
impl Builder {
    /// Reads a dword of memory that does not change while the shader runs, such as a table of descriptors.
    /// `address` is a `U64`, and `ty` is 32 bits wide.
    pub fn load_constant(&mut self, ty: Type, address: Value, offset: Value) -> Value {
        let (address, offset) =
            (self.expect(address, Type::U64, "an address"), self.expect(offset, Type::U32, "an offset"));
        let offset = self.convert(self.wrap(offset, Type::U32), Type::U64).id;
        let sum = self.inst(Op::Binary(ir::BinaryOp::Add), &[address, offset], &[ir::Type::I64]).at(0);
        self.load_dword(Op::Load(MemoryAccess::new(AddressSpace::Constant, 4)), &[sum], ty)
    }

    /// Reads a dword of a buffer that does not change while the shader runs. Past its end, the dword is 0.
    pub fn load_uniform(&mut self, ty: Type, buffer: [Value; 4], offset: Value) -> Value {
        let mut operands = self.descriptor(&buffer);
        operands.push(self.expect(offset, Type::U32, "an offset"));
        self.load_dword(Op::ScalarBufferLoad { cache_policy: 0 }, &operands, ty)
    }

    /// Reads a dword of a buffer that the shader may write.
    pub fn load(&mut self, ty: Type, buffer: [Value; 4], offset: Value) -> Value {
        let operands = self.buffer_address(buffer, offset);
        self.load_dword(Op::BufferLoad(BufferAccess::RAW), &operands, ty)
    }

    /// Writes a dword of a buffer.
    pub fn store(&mut self, buffer: [Value; 4], offset: Value, value: Value) {
        let mut operands = self.buffer_address(buffer, offset);
        operands.push(self.expect_width(value, Type::U32, "the value to store"));
        self.inst(Op::BufferStore(BufferAccess::RAW), &operands, &[]);
    }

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
        let (desc, values) = match op.resolve(self.target.machine) {
            Ok(resolved) => resolved,
            Err(cause) => {
                self.report(cause);
                return vec![self.constant(channel, 0); 5];
            }
        };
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
        operands.extend(self.descriptor(&resource));
        operands.extend(sampler.iter().flat_map(|sampler| self.descriptor(sampler)));

        let types: Vec<_> =
            std::iter::repeat_n(channel, desc.result_lanes()).chain(desc.tfe.then_some(Type::U32)).collect();
        self.renew_location();
        let results =
            self.inst(Op::Image(desc), &operands, &types.iter().map(|ty| ty.ir()).collect::<Vec<_>>());
        results.zip(types).map(|(id, ty)| self.wrap(id, ty)).collect()
    }

    fn image_address(&mut self, desc: &ImageDesc, address: &[Value]) -> Vec<ir::Value> {
        let operand = |(part, &value): (_, &Value)| {
            let ty = match (desc.part_type(part), value.ty.class() == Class::Signed) {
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

    fn descriptor(&mut self, dwords: &[Value]) -> Vec<ir::Value> {
        dwords.iter().map(|&dword| self.expect(dword, Type::U32, "a descriptor's dword")).collect()
    }

    fn buffer_address(&mut self, buffer: [Value; 4], offset: Value) -> Vec<ir::Value> {
        let (mut operands, zero) = (self.descriptor(&buffer), self.u32(0).id);
        operands.extend([zero, self.expect(offset, Type::U32, "an offset"), zero]);
        operands
    }

    fn load_dword(&mut self, op: Op, operands: &[ir::Value], ty: Type) -> Value {
        if ty.bits() != 32 {
            return self.mistyped("the type to load", ty, "32 bits wide", ty);
        }
        let id = self.inst(op, operands, &[ty.ir()]).at(0);
        self.wrap(id, ty)
    }
}
