//! The buffer intrinsics: raw and struct, with a vector or a pointer as the descriptor.

use amdgcn_ir::{AtomicOp, BinaryOp, BufferAccess, BufferFormat, ConvertOp, Flags, Op, Type, Value, Values};
use smallvec::SmallVec;

use super::bits::Scalars;
use super::call::{immediate, unsupported_types};
use super::callee::{Action, BufferCall};
use super::refusal::Result;
use super::split_value::SplitValue;
use super::type_info::TypeInfo;
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::FUNCTION;

const ATOMICS: [(&str, AtomicOp); 18] = [
    ("swap", AtomicOp::Swap),
    ("cmpswap", AtomicOp::CompareSwap),
    ("add", AtomicOp::Add),
    ("sub", AtomicOp::Sub),
    ("and", AtomicOp::And),
    ("or", AtomicOp::Or),
    ("xor", AtomicOp::Xor),
    ("smin", AtomicOp::SMin),
    ("smax", AtomicOp::SMax),
    ("umin", AtomicOp::UMin),
    ("umax", AtomicOp::UMax),
    ("inc", AtomicOp::Increment),
    ("dec", AtomicOp::Decrement),
    ("cond.sub.u32", AtomicOp::SubCond),
    ("sub.clamp.u32", AtomicOp::SubSat),
    ("fadd", AtomicOp::FAdd),
    ("fmin", AtomicOp::FMin),
    ("fmax", AtomicOp::FMax),
];

impl BufferCall {
    /// `name` follows `llvm.amdgcn.`.
    pub fn named(name: &str) -> Option<Self> {
        let (indexed, rest) = match name.split_once('.')? {
            ("s", "buffer.load") => return Some(Self::ScalarLoad),
            ("make", "buffer.rsrc") => return Some(Self::MakeDescriptor),
            (family @ ("raw" | "struct"), rest) => {
                (family == "struct", rest.strip_prefix("ptr.").unwrap_or(rest))
            }
            _ => return None,
        };
        let (action, format) = match rest {
            "buffer.load" | "atomic.buffer.load" => (Action::Load, BufferFormat::Untyped),
            "buffer.store" => (Action::Store, BufferFormat::Untyped),
            "buffer.load.format" => (Action::Load, BufferFormat::Descriptor),
            "buffer.store.format" => (Action::Store, BufferFormat::Descriptor),
            "tbuffer.load" => (Action::Load, BufferFormat::Typed(0)),
            "tbuffer.store" => (Action::Store, BufferFormat::Typed(0)),
            _ => {
                let op = rest.strip_prefix("buffer.atomic.")?;
                (Action::Atomic(ATOMICS.iter().find(|(name, _)| *name == op)?.1), BufferFormat::Untyped)
            }
        };
        let volatile = rest == "atomic.buffer.load";
        Some(Self::Access { action, access: BufferAccess { format, indexed, volatile, ..BufferAccess::RAW } })
    }
}

type Types = SmallVec<[Type; 16]>;

/// The scalars that an instruction moves for a value of this type, if it can move it.
fn data_types(info: TypeInfo, format: BufferFormat, max_dwords: u32) -> Option<Types> {
    let (bits, count) = match (format, info.bits()) {
        (BufferFormat::Untyped, bits @ (8 | 16)) => (bits, 1),
        (BufferFormat::Untyped, bits) if bits.is_multiple_of(32) => (32, bits / 32),
        (BufferFormat::Descriptor | BufferFormat::Typed(_), _) if matches!(info.lane_bits, 16 | 32) => {
            (info.lane_bits, info.lanes)
        }
        _ => return None,
    };
    (1..=max_dwords).contains(&count).then(|| Types::from_elem(info.piece_type(bits), count as usize))
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn buffer_call(&mut self, call: Node<'m>, kind: BufferCall) -> Result<SplitValue> {
        match kind {
            BufferCall::Access { action, access } => self.buffer_access(call, action, access),
            BufferCall::ScalarLoad => self.scalar_buffer_load(call),
            BufferCall::MakeDescriptor => self.make_descriptor(call),
        }
    }

    /// The arguments are data, descriptor, index, offset, scalar offset, format and `aux`, as far as they exist.
    fn buffer_access(
        &mut self,
        call: Node<'m>,
        action: Action,
        mut access: BufferAccess,
    ) -> Result<SplitValue> {
        let descriptor = match action {
            Action::Load => 0,
            Action::Store => 1,
            Action::Atomic(op) => op.data_operands() as u32,
        };
        let mut operands = self.descriptor(call.operand(descriptor))?;
        operands.extend((!access.indexed).then(|| self.build.i32(0)));
        let after_address = descriptor + 3 + u32::from(access.indexed);
        for index in descriptor + 1..after_address {
            operands.push(self.scalar(call.operand(index), Type::I32)?);
        }
        if let BufferFormat::Typed(format) = &mut access.format {
            *format = immediate(call, after_address, 7)? as u8;
        }
        let aux = immediate(call, call.llvm.argument_count() - 1, 32)?;
        access.cache_policy = aux as u8;
        access.volatile |= aux >> 31 != 0;

        let mut results = Types::new();
        let op = match action {
            Action::Load => {
                let leaves = self.leaves(call.ty())?;
                access.status = matches!(leaves[..], [_, (status, _)] if status.bits() == 32);
                let data = leaves.first().filter(|_| leaves.len() == 1 || access.status);
                let types = data.and_then(|&(data, _)| data_types(data, access.format, 4));
                let Some(types) = types else { return unsupported_types(call) };
                results.extend(types.into_iter().chain(access.status.then_some(Type::I32)));
                Op::BufferLoad(access)
            }
            Action::Store => {
                let (info, data) = (self.type_info(call.operand(0).ty())?, self.bits(call.operand(0))?);
                let Some(types) = data_types(info, access.format, 4) else { return unsupported_types(call) };
                operands.extend(
                    (0..).zip(types).map(|(index, ty)| self.loose_piece(data, index * ty.bits(), ty)),
                );
                Op::BufferStore(access)
            }
            Action::Atomic(op) => {
                for index in 0..descriptor {
                    let (types, data) = self.atomic_data(op, call.operand(index))?;
                    if !matches!(types[..], [ty] if ty.bits() >= 32) {
                        return unsupported_types(call);
                    }
                    operands.extend(data);
                }
                results.push(self.build.function.ty(operands[operands.len() - 1]));
                Op::BufferAtomic(op, access)
            }
        };
        let results = self.resource_access(call, op, &operands, &results);
        Ok(self.join(results))
    }

    /// Appends the operation of a buffer or image call, with what the call's metadata and attributes promise.
    pub(super) fn resource_access(
        &mut self,
        call: Node<'m>,
        op: Op,
        operands: &[Value],
        results: &[Type],
    ) -> Values {
        let is_invariant = call.llvm.has_metadata()
            && call.llvm.metadata(self.shared.kinds.invariant_load).is_some()
            || call.llvm.call_attribute(FUNCTION, self.shared.kinds.memory) == Some(0);
        let flags = if is_invariant { Flags::INVARIANT } else { Flags::empty() };
        self.with_flags(flags, |walker| walker.build.values(op, operands, results))
    }

    fn scalar_buffer_load(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let Some(types) = data_types(self.type_info(call.ty())?, BufferFormat::Untyped, 16) else {
            return unsupported_types(call);
        };
        let mut operands = self.descriptor(call.operand(0))?;
        operands.push(self.scalar(call.operand(1), Type::I32)?);
        let op = Op::ScalarBufferLoad { cache_policy: immediate(call, 2, 32)? as u8 };
        let results = self.build.values(op, &operands, &types);
        Ok(self.join(results))
    }

    fn descriptor(&mut self, descriptor: Node<'m>) -> Result<Scalars> {
        let bits = self.bits(descriptor)?;
        Ok(self.split(bits, &[Type::I32; 4]))
    }

    /// 48 bits of address, 16 of stride, the number of records, and the flags.
    fn make_descriptor(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let result = self.type_info(call.ty())?;
        if result.lanes != 1 || result.bits() < 128 || self.type_info(call.operand(0).ty())?.bits() != 64 {
            return unsupported_types(call);
        }
        let (base, records) = (self.bits(call.operand(0))?, self.bits(call.operand(2))?);
        let [low, high] = [0, 32].map(|offset| self.piece(base, offset, Type::I32));
        let high = self.build.binary_const(BinaryOp::And, high, 0xffff);
        let stride = self.scalar(call.operand(1), Type::I16)?;
        let stride = self.build.convert(ConvertOp::ZExt, stride, Type::I32);
        let stride = self.build.binary_const(BinaryOp::Shl, stride, 16);
        let high = self.build.binary(BinaryOp::Or, high, stride);
        let (records, flags) = (self.piece(records, 0, Type::I32), self.scalar(call.operand(3), Type::I32)?);
        let descriptor = self.join([low, high, records, flags]);
        Ok(self.start_of_buffer(descriptor, result.bits()))
    }
}
