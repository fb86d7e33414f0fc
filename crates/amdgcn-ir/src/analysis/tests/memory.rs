use std::collections::HashMap;

use super::dice::{Dice, check, path};
use crate::analysis::{Dominators, MemorySsa, MemoryState};
use crate::{
    AddressSpace, BinaryOp, Builder, Flags, Function, Inst, MemoryAccess, Module, Op, PointerFacts,
    SlotLayout, Type, Value,
};

/// A pointer, and what it is at run time, unless it is computed.
type Base = (Value, AddressSpace, Option<u64>);

/// Two plain pointers that may overlap, one that is `noalias`, one into LDS, and two slots.
fn bases(dice: &mut Dice, function: &mut Function) -> Vec<Base> {
    use AddressSpace::{Global, Lds, Private};
    let params = [
        (Global, false, 4096),
        (Global, false, 4096 + 4 * dice.below(3)),
        (Global, true, 8192),
        (Lds, false, 4096),
    ];
    let mut bases = Vec::new();
    for (space, no_alias, address) in params {
        let pointer = function.add_param(space.pointer_type(), 1, true).at(0);
        function.params.last_mut().unwrap().pointer =
            Some(PointerFacts { space, align: 4, no_alias, read_only: false });
        bases.push((pointer, space, Some(address as u64)));
    }
    for address in [4096, 8192] {
        let slot = function.stack_slots.push(SlotLayout { size: 1024, align: 4 });
        let pointer = Builder::new(function, Function::ENTRY).value(Op::StackAddress(slot), &[], Type::I32);
        bases.push((pointer, Private, Some(address)));
    }
    bases
}

/// Random loads and stores. Each loop has a pointer that steps through its iterations.
fn program(dice: &mut Dice) -> (Function, Vec<Base>) {
    let mut function = dice.reducible_graph(8).function();
    let (dominators, mut bases) = (Dominators::new(&function), bases(dice, &mut function));
    for block in function.blocks() {
        let mut build = Builder { flags: Flags::IN_BOUNDS, ..Builder::new(&mut function, block) };
        if build.function.preds(block).iter().any(|&pred| pred >= block) {
            let ((first, space, _), preds) = (dice.pick(&bases[..6]), build.function.preds(block).to_vec());
            let phi = build.function.add_phi(block, space.pointer_type());
            let pointer = build.function.result(phi);
            let next = build.binary_const(BinaryOp::Add, pointer, 4);
            for pred in preds {
                build.function.set_phi_input(phi, pred, if pred >= block { next } else { first });
            }
            bases.extend([(pointer, space, None); 6]);
        }
        let home = |base: &Base| build.function.def_inst(base.0).map(|def| build.function.block_of(def));
        let in_scope: Vec<Base> = bases
            .iter()
            .copied()
            .filter(|base| home(base).is_none_or(|home| dominators.dominates(home, block)))
            .collect();
        for _ in 0..dice.below(4) {
            let ((base, space, _), dwords) = (dice.pick(&in_scope), 1 + dice.below(2));
            let address = build.binary_const(BinaryOp::Add, base, 4 * dice.below(3) as u64);
            let (access, data) = (MemoryAccess::new(space, 4), build.i32(0));
            match dice.below(2) {
                0 => build.inst(Op::Load(access), &[address], &[Type::I32; 2][..dwords]),
                _ => build.inst(Op::Store(access), &[address, data, data][..=dwords], &[]),
            };
        }
    }
    (function, bases)
}

#[test]
fn nothing_writes_what_a_load_reads_after_its_clobber() {
    check(3, |dice| {
        let ((function, bases), module) = (program(dice), Module::default());
        let dominators = Dominators::new(&function);
        let ssa = MemorySsa::new(&function, &module, &dominators);
        let mut values: HashMap<Value, u64> =
            bases.iter().filter_map(|base| Some((base.0, base.2?))).collect();
        // Each version that memory has had, with the bytes that changed.
        let mut history = vec![(MemoryState::Entry, None)];
        let mut has_skipped_a_store = false;
        for (block, edge) in path(dice, &function) {
            history.push((MemoryState::Join(block), None));
            for &phi in function.phis(block) {
                values.insert(function.result(phi), values[&function.operands(phi)[edge]]);
            }
            for &inst in function.insts(block) {
                let bytes = |inst: Inst, access: MemoryAccess| {
                    let (operands, start) = (function.operands(inst), values[&function.operands(inst)[0]]);
                    (
                        access.space,
                        start,
                        start + 4 * (function.results(inst).len() + operands.len() - 1) as u64,
                    )
                };
                match (function.op(inst), function.operands(inst)) {
                    (Op::Store(access), _) => {
                        history.push((MemoryState::Write(inst), Some(bytes(inst, access))))
                    }
                    (Op::Load(access), _) => {
                        let ((space, start, end), clobber) =
                            (bytes(inst, access), ssa.clobber(&function, inst));
                        let since =
                            history.iter().rposition(|version| version.0 == clobber).expect("it dominates");
                        for written in history[since + 1..].iter().filter_map(|version| version.1) {
                            assert!(
                                written.0 != space || written.2 <= start || end <= written.1,
                                "{inst} in {function}"
                            );
                            has_skipped_a_store |= written.0 == space;
                        }
                    }
                    (_, &[base, offset]) => {
                        values.insert(
                            function.result(inst),
                            values[&base] + function.as_const(offset).unwrap(),
                        );
                    }
                    _ => {}
                }
            }
        }
        has_skipped_a_store
    });
}
