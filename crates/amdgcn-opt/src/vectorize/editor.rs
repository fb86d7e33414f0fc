//! Puts a merged access, and what it needs, in the place of one of its parts.

use amdgcn_ir::{BinaryOp, Edits, Flags, Function, Inst, Op, Type, Value};

use super::access::Access;

pub(super) struct Editor<'f> {
    pub function: &'f mut Function,
    pub edits: Edits,
}

impl Editor<'_> {
    /// The address of a load that moves up to `anchor`, where its own may not be computed yet.
    pub fn address_before(&mut self, anchor: Inst, load: &Access, address: Value) -> Value {
        let Some(variable) =
            load.variable(self.function.op(load.inst)).filter(|&variable| variable != address)
        else {
            return address;
        };
        let ty = self.function.ty(address);
        let mut flags =
            self.function.def_inst(address).map_or(Flags::empty(), |inst| self.function.flags(inst));
        flags.set(Flags::NO_UNSIGNED_WRAP, load.stays_in_range);
        let operands = [variable, self.function.constant(ty, load.offset as u64)];
        let sum =
            self.insert_before(anchor, Op::Binary(BinaryOp::Add), &operands, &[ty], flags - Flags::DISJOINT);
        self.function.result(sum)
    }

    pub fn insert_before(
        &mut self,
        anchor: Inst,
        op: Op,
        operands: &[Value],
        types: &[Type],
        flags: Flags,
    ) -> Inst {
        let new = self.function.create_inst(op, operands, types, flags, self.function.location(anchor));
        self.edits.insert_before(anchor, new);
        new
    }

    /// The result of a new operation without flags.
    pub fn value_before(&mut self, anchor: Inst, op: Op, operands: &[Value], ty: Type) -> Value {
        let inst = self.insert_before(anchor, op, operands, &[ty], Flags::empty());
        self.function.result(inst)
    }

    pub fn finish(self) {
        self.edits.apply(self.function);
    }
}
