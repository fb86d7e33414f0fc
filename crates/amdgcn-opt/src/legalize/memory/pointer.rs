//! A pointer of any space, with what is known of the accesses through it.

use amdgcn_ir::{AccessKind, BinaryOp, Builder, Flags, MemoryAccess, Op, Type, Value};
use smallvec::SmallVec;

use crate::legalize::rule::Expansion;

#[derive(Clone)]
pub(super) struct Pointer {
    /// The address, or a fat pointer's offset and the rest of it.
    pub parts: SmallVec<[Value; 6]>,
    pub access: MemoryAccess,
}

impl Pointer {
    /// The pointer that the operands start with, and the other operands.
    pub fn split_off(access: MemoryAccess, operands: &[Value]) -> (Self, &[Value]) {
        let (parts, rest) = operands.split_at(access.space.pointer_len());
        (Self { parts: parts.into(), access }, rest)
    }

    pub fn address(&self) -> Value {
        self.parts[0]
    }

    pub fn with(&self, address: Value, access: MemoryAccess) -> Self {
        let mut parts = self.parts.clone();
        parts[0] = address;
        Self { parts, access }
    }

    /// Some bytes further on in the same object.
    pub fn at(&self, build: &mut Builder<'_>, offset: u32) -> Self {
        let bytes = build.i32(offset);
        if offset == 0 { self.clone() } else { self.plus(build, bytes, offset) }
    }

    /// As [`Self::at`], for an unsigned number of bytes that is a multiple of `step`.
    pub fn plus(&self, build: &mut Builder<'_>, bytes: Value, step: u32) -> Self {
        let bytes = build.resize(bytes, self.access.space.pointer_type(), false);
        build.flags = Flags::IN_BOUNDS | Flags::NO_UNSIGNED_WRAP;
        let address = build.binary(BinaryOp::Add, self.address(), bytes);
        build.flags = Flags::empty();
        self.with(address, self.access.at_offset(step))
    }

    pub fn load(&self, build: &mut Builder<'_>, types: &[Type]) -> Expansion {
        self.build(build, AccessKind::Load, &[], types)
    }

    pub fn store(&self, build: &mut Builder<'_>, data: &[Value]) {
        self.build(build, AccessKind::Store, data, &[]);
    }

    pub fn build(
        &self,
        build: &mut Builder<'_>,
        kind: AccessKind,
        data: &[Value],
        types: &[Type],
    ) -> Expansion {
        build.values(Op::access(kind, self.access), &[&self.parts, data].concat(), types).collect()
    }
}
