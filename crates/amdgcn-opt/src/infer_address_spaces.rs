//! Gives the accesses through flat pointers the address space that those point into, where that is known.
//!
//! The spaces flow forward from casts and from a kernel's arguments, through pointer arithmetic, selects and
//! phis, until nothing changes. A pointer into LDS or private memory is then computed again in 32 bits, and dead
//! code elimination drops the flat one. LLVM's counterpart is `InferAddressSpaces`.

use amdgcn_ir::{
    AddressSpace, BinaryOp, CallingConvention, Context, ConvertOp, Edits, EntityMap, Flags, Function, Inst,
    IntPredicate, MemoryAccess, Op, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// See the module.
pub fn infer_address_spaces(function: &mut Function, _: &Context<'_>) {
    let roots = roots(function);
    if roots.is_empty() {
        return;
    }
    let spaces = infer(function, &roots);
    let mut rewriter = Rewriter { function, spaces, narrow: FxHashMap::default(), edits: Edits::default() };
    rewriter.run();
    rewriter.edits.apply(function);
}

/// The flat pointers whose space is known from the start. The host can only pass pointers to global memory.
fn roots(function: &Function) -> Vec<(Value, AddressSpace)> {
    let params = function.params.iter().filter(|param| {
        function.convention == CallingConvention::Kernel
            && param.pointer.is_some_and(|facts| facts.space == AddressSpace::Flat)
    });
    let casts = function.all_insts().filter_map(|inst| match function.op(inst) {
        Op::AddrSpaceCast { from, to: AddressSpace::Flat } => Some((function.result(inst), from)),
        _ => None,
    });
    let widened = |(value, space)| {
        (value, if space == AddressSpace::Constant32 { AddressSpace::Constant } else { space })
    };
    params.map(|param| (param.values[0], AddressSpace::Global)).chain(casts).map(widened).collect()
}

/// The operands of which one is the pointer that an instruction's result is based on.
fn sources(function: &Function, inst: Inst) -> &[Value] {
    let operands = function.operands(inst);
    match function.op(inst) {
        Op::Phi => operands,
        Op::Select => &operands[1..],
        // Any other sum may be integer arithmetic that leads from one memory to another.
        Op::Binary(BinaryOp::Add)
            if function.flags(inst).contains(Flags::IN_BOUNDS)
                || function
                    .as_const(operands[1])
                    .is_some_and(|offset| i32::try_from(offset as i64).is_ok()) =>
        {
            operands
        }
        _ => &[],
    }
}

fn meet(a: AddressSpace, b: AddressSpace) -> AddressSpace {
    use AddressSpace::{Constant, Flat, Global};
    match (a, b) {
        (Constant, Global) | (Global, Constant) => Global,
        _ if a == b => a,
        _ => Flat,
    }
}

/// The space of each value that is based on a root, which is `Flat` if it may be based on anything else too.
fn infer(function: &Function, roots: &[(Value, AddressSpace)]) -> EntityMap<Value, Option<AddressSpace>> {
    let mut users: FxHashMap<Value, SmallVec<[Inst; 2]>> = FxHashMap::default();
    for inst in function.blocks().flat_map(|block| function.phis_and_insts(block)) {
        let pointers = sources(function, inst).iter().filter(|&&source| function.ty(source) == Type::I64);
        pointers.for_each(|&source| users.entry(source).or_default().push(inst));
    }
    let mut spaces = EntityMap::filled(function.value_count(), None);
    let spread = |spaces: &mut EntityMap<Value, Option<AddressSpace>>,
                  mut pending: Vec<(Value, AddressSpace)>| {
        while let Some((value, space)) = pending.pop() {
            let met = spaces[value].map_or(space, |known| meet(known, space));
            if spaces[value].replace(met) != Some(met) {
                pending.extend(
                    users.get(&value).into_iter().flatten().map(|&user| (function.result(user), met)),
                );
            }
        }
    };
    spread(&mut spaces, roots.to_vec());
    let is_mixed = |value: Value| {
        let Some(inst) = function.def_inst(value).filter(|_| spaces[value].is_some()) else { return false };
        let mut others = sources(function, inst).iter().filter(|&&source| spaces[source].is_none());
        match function.op(inst) {
            Op::Binary(_) => others.next().is_none(),
            _ => others.any(|&other| !function.is_undef(other) && function.as_const(other) != Some(0)),
        }
    };
    let mixed = (0..function.value_count()).map(Value::new).filter(|&value| is_mixed(value));
    let mixed = mixed.map(|value| (value, AddressSpace::Flat)).collect();
    spread(&mut spaces, mixed);
    spaces
}

struct Rewriter<'f> {
    function: &'f mut Function,
    spaces: EntityMap<Value, Option<AddressSpace>>,
    /// The 32-bit twin of each flat pointer to LDS or private memory.
    narrow: FxHashMap<Value, Value>,
    edits: Edits,
}

impl Rewriter<'_> {
    fn run(&mut self) {
        let mut phis = Vec::new();
        for block in self.function.blocks() {
            for phi in self.function.phis(block).to_vec() {
                let result = self.function.result(phi);
                if let Some(space) = self.narrow_space(result) {
                    let twin = self.function.add_phi(block, Type::I32);
                    self.narrow.insert(result, self.function.result(twin));
                    phis.push((phi, twin, space));
                }
            }
            for inst in self.function.insts(block).to_vec() {
                self.add_twin(inst);
                self.rewrite_user(inst);
            }
        }
        for (phi, twin, space) in phis {
            for index in 0..self.function.operands(phi).len() {
                self.function.operands_mut(twin)[index] =
                    self.in_space(self.function.operands(phi)[index], space);
            }
        }
    }

    fn space(&self, value: Value) -> Option<AddressSpace> {
        self.spaces.get(value).copied().flatten().filter(|&space| space != AddressSpace::Flat)
    }

    fn narrow_space(&self, value: Value) -> Option<AddressSpace> {
        self.space(value).filter(|space| space.aperture().is_some())
    }

    /// A flat pointer that is null, undefined or known to point into `space`, as a pointer of that space.
    fn in_space(&mut self, pointer: Value, space: AddressSpace) -> Value {
        match self.narrow.get(&pointer) {
            Some(&twin) => twin,
            None if space.aperture().is_some() => self.function.constant(Type::I32, space.null()),
            None => pointer,
        }
    }

    fn insert(&mut self, before: Inst, op: Op, operands: &[Value], flags: Flags) -> Value {
        let new =
            self.function.create_inst(op, operands, &[Type::I32], flags, self.function.location(before));
        self.edits.insert_before(before, new);
        self.function.result(new)
    }

    fn add_twin(&mut self, inst: Inst) {
        let Some(result) = self.function.results(inst).next() else { return };
        let Some(space) = self.narrow_space(result) else { return };
        let (op, flags) = (self.function.op(inst), self.function.flags(inst));
        let twin = match *self.function.operands(inst) {
            [condition, a, b] => {
                let [a, b] = [a, b].map(|pointer| self.in_space(pointer, space));
                self.insert(inst, op, &[condition, a, b], Flags::empty())
            }
            [a, b] => {
                let (pointer, offset) = if self.narrow.contains_key(&a) { (a, b) } else { (b, a) };
                let offset = match self.function.as_const(offset) {
                    Some(bits) => self.function.constant(Type::I32, bits),
                    None => self.insert(inst, Op::Convert(ConvertOp::Trunc), &[offset], Flags::empty()),
                };
                let pointer = self.in_space(pointer, space);
                // A sum that stays inside an object wraps in 32 bits no more than it does in 64.
                let flags = if flags.contains(Flags::IN_BOUNDS) {
                    flags - Flags::NO_SIGNED_WRAP
                } else {
                    Flags::empty()
                };
                self.insert(inst, op, &[pointer, offset], flags)
            }
            ref cast => cast[0],
        };
        self.narrow.insert(result, twin);
    }

    fn rewrite_user(&mut self, inst: Inst) {
        let op = match self.function.op(inst) {
            Op::MemCopy { to, from, may_overlap } => Op::MemCopy {
                to: self.rewrite_pointer(inst, 0, to, true),
                from: self.rewrite_pointer(inst, to.space.pointer_len(), from, false),
                may_overlap,
            },
            Op::MemSet(access) => Op::MemSet(self.rewrite_pointer(inst, 0, access, true)),
            Op::Load(access) => Op::Load(self.rewrite_pointer(inst, 0, access, false)),
            op if let Some((kind, access)) = op.as_access() => {
                Op::access(kind, self.rewrite_pointer(inst, 0, access, true))
            }
            Op::AddrSpaceCast { from: AddressSpace::Flat, to } => {
                let pointer = self.function.operands(inst)[0];
                if self.narrow_space(pointer) == Some(to) {
                    let twin = self.in_space(pointer, to);
                    self.edits.replace(self.function.result(inst), twin);
                }
                return;
            }
            Op::ICmp(predicate) => return self.rewrite_comparison(inst, predicate),
            _ => return,
        };
        self.function.set_op(inst, op);
    }

    fn rewrite_pointer(
        &mut self,
        inst: Inst,
        position: usize,
        access: MemoryAccess,
        writes: bool,
    ) -> MemoryAccess {
        let pointer = self.function.operands(inst)[position];
        let space = self
            .space(pointer)
            .filter(|space| access.space == AddressSpace::Flat && !(writes && space.is_constant()));
        let Some(space) = space else { return access };
        self.function.operands_mut(inst)[position] = self.in_space(pointer, space);
        MemoryAccess { space, ..access }
    }

    /// A loop that runs from one pointer to another needs no flat one either.
    fn rewrite_comparison(&mut self, inst: Inst, predicate: IntPredicate) {
        let &[a, b] = self.function.operands(inst) else { return };
        let Some(space) = self.narrow_space(a).filter(|_| !predicate.is_signed()) else { return };
        let tests_null =
            matches!(predicate, IntPredicate::Eq | IntPredicate::Ne) && self.function.as_const(b) == Some(0);
        if tests_null || self.space(b) == Some(space) {
            let twins = [a, b].map(|pointer| self.in_space(pointer, space));
            self.function.operands_mut(inst).copy_from_slice(&twins);
        }
    }
}
