//! Texture operations.

use amdgcn_driver::texture_error;
use amdgcn_image::texture::{self, Channel, Kind, Role, TextureDesc, TextureOp};
use amdgcn_ir::{self as ir, ConvertOp, Op};

use super::builder::Builder;
use super::stage::Stage;
use super::types::{Type, Value};

/// The most results that an operation has: four channels and the residency code.
const MOST_RESULTS: usize = 5;

impl Builder {
    /// Runs a [texture operation](crate::texture), and gives its results.
    ///
    /// Floats are `F32`, and integers `U32` or `I32`. The data of an atomic may also be 64 bits wide, and its result
    /// then is too. Descriptors may differ between lanes. After an error there are five stand-ins.
    pub fn texture(&mut self, op: &TextureOp<Value>) -> Vec<Value> {
        self.begin("texture");
        let (desc, values) = match texture::resolve(op, self.target.machine) {
            Ok(resolved) => resolved,
            Err(cause) => {
                self.report(texture_error(&cause));
                return vec![self.constant(channel_type(op.channel()), 0); MOST_RESULTS];
            }
        };
        if desc.has_implicit_derivatives() && self.stage != Stage::Pixel {
            let cause = format!("the {desc} takes its level of detail from a quad of pixels");
            self.refuse(cause, "outside a pixel shader, give it a level or gradients");
        }
        match desc.kind {
            Kind::Atomic { operation, is_wide: false }
                if values[0].ty.bits() == 64 && desc.channel.is_integer() =>
            {
                let kind = Kind::Atomic { operation, is_wide: true };
                let (numbers, address) = values.split_at(desc.count(Role::Data));
                vec![self.wide_atomic(TextureDesc { kind, ..desc }, numbers, address)]
            }
            _ => self.texture_inst(desc, &values),
        }
    }

    fn texture_inst(&mut self, desc: TextureDesc, values: &[Value]) -> Vec<Value> {
        let operand = |(role, &value): (Role, &Value)| {
            let ty = match value.ty {
                _ if desc.operand_type(role).is_float() => Type::F32,
                Type::I32 => Type::I32,
                _ => Type::U32,
            };
            self.expect(value, ty, &format!("the {role}"))
        };
        let operands: Vec<_> = desc.roles().zip(values).map(operand).collect();
        let types: Vec<_> = desc.results().map(ir::Type::from).collect();
        let results = self.inst(Op::Texture(desc), &operands, &types);
        results.zip(desc.results()).map(|(id, channel)| self.wrap(id, channel_type(channel))).collect()
    }

    /// The operation has two dwords for each number.
    fn wide_atomic(&mut self, desc: TextureDesc, numbers: &[Value], address: &[Value]) -> Value {
        let ty = if numbers[0].ty.ir().is_int() { numbers[0].ty } else { Type::U64 };
        let mut values = Vec::new();
        for &number in numbers {
            let number = self.expect(number, ty, "the data");
            for half in [ConvertOp::LowHalf, ConvertOp::HighHalf] {
                let dword = self.inst(Op::Convert(half), &[number], &[ir::Type::I32]).at(0);
                values.push(self.wrap(dword, Type::U32));
            }
        }
        values.extend(address);
        let halves: Vec<_> = self.texture_inst(desc, &values).iter().map(|half| half.id).collect();
        let old = self.inst(Op::PACK, &halves, &[ir::Type::I64]).at(0);
        self.wrap(old, ty)
    }
}

fn channel_type(channel: Channel) -> Type {
    match channel {
        Channel::Sint => Type::I32,
        Channel::Uint => Type::U32,
        _ => Type::F32,
    }
}
