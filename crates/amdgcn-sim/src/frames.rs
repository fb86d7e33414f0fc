//! Gives each call a frame of its own, so that the interpreter runs a whole tree of calls as one function.
//!
//! Without recursion, the path of calls that leads to a frame is known beforehand. The search for inputs can then
//! see through calls, and count the blocks of each. This shares no code with the compiler's inliner, which it checks.

use std::borrow::Cow;

use amdgcn_ir::analysis::check_calls;
use amdgcn_ir::{
    Block, Error, Function, Inst, Module, Op, Replacements, StackSlot, Terminator, Type, Value, ValueDef,
};
use rustc_hash::FxHashMap;

/// The function with the frames of all its calls. Their instructions have the location of the outermost call.
pub fn with_frames<'f>(module: &Module, function: &'f Function) -> Result<Cow<'f, Function>, Error> {
    if function.calls().next().is_none() {
        return Ok(Cow::Borrowed(function));
    }
    check_calls(module, function)?;
    let (mut whole, mut results, mut next) = (function.clone(), Replacements::default(), 0);
    while next < whole.block_count() {
        let block = Block::new(next);
        let callee = |(at, &inst)| match whole.op(inst) {
            Op::Call(id) => Some((at, inst, &module.callees[id])),
            _ => None,
        };
        let Some((at, call, callee)) = whole.insts(block).iter().enumerate().rev().find_map(callee) else {
            next += 1;
            continue;
        };
        let resume = whole.add_block();
        let rest: Vec<Inst> = whole.drain_insts(block, at).skip(1).collect();
        rest.into_iter().for_each(|inst| whole.append(resume, inst));
        whole.move_terminator(block, resume);
        for result in whole.results(call) {
            let phi = whole.add_phi(resume, whole.ty(result));
            results.insert(result, whole.result(phi));
        }
        let entry = add_frame(&mut whole, call, callee, resume);
        whole.set_terminator(block, Terminator::Jump(entry));
    }
    results.apply(&mut whole);
    whole.sort_blocks();
    Ok(Cow::Owned(whole))
}

/// Adds the blocks of `callee` as `call` runs them, and returns the first. They return to the phis of `resume`.
fn add_frame(whole: &mut Function, call: Inst, callee: &Function, resume: Block) -> Block {
    let blocks: Vec<Block> = callee.blocks().map(|_| whole.add_block()).collect();
    let first_slot = whole.stack_slots.len();
    whole.stack_slots.extend(callee.stack_slots.iter().map(|(_, &layout)| layout));
    let params = callee.params.iter().flat_map(|param| param.values.iter().copied());
    let mut locals: FxHashMap<Value, Value> = params.zip(whole.operands(call).iter().copied()).collect();
    let mut made = Vec::new();
    for (block, &new_block) in callee.blocks().zip(&blocks) {
        for inst in callee.phis_and_insts(block) {
            let types: Vec<Type> = callee.results(inst).map(|result| callee.ty(result)).collect();
            let op = match callee.op(inst) {
                Op::StackAddress(slot) => Op::StackAddress(StackSlot::new(first_slot + slot.index())),
                op => op,
            };
            let new = if op == Op::Phi {
                whole.add_phi(new_block, types[0])
            } else {
                let new = whole.create_inst(
                    op,
                    callee.operands(inst),
                    &types,
                    callee.flags(inst),
                    whole.location(call),
                );
                whole.append(new_block, new);
                new
            };
            locals.extend(callee.results(inst).zip(whole.results(new)));
            made.push((inst, new));
        }
    }
    let local = |whole: &mut Function, value| match callee.def(value) {
        ValueDef::Const(bits) => whole.constant(callee.ty(value), bits),
        ValueDef::Undef => whole.undef(callee.ty(value)),
        ValueDef::Inst(_) | ValueDef::Param(_) => locals[&value],
    };
    for (block, &new_block) in callee.blocks().zip(&blocks) {
        let read: Vec<Value> =
            callee.terminator(block).operands().iter().map(|&value| local(whole, value)).collect();
        let terminator = match (callee.terminator(block), callee.succs(block)) {
            (Terminator::Return(_), _) => Terminator::Jump(resume),
            (_, [next]) => Terminator::Jump(blocks[next.index()]),
            (_, [yes, no]) => {
                Terminator::Branch { condition: read[0], targets: [blocks[yes.index()], blocks[no.index()]] }
            }
            _ => Terminator::Unreachable,
        };
        whole.set_terminator(new_block, terminator);
        for (phi, value) in whole.phis(resume).to_vec().into_iter().zip(read) {
            whole.set_phi_input(phi, new_block, value);
        }
    }
    // What a caller passes is no input, and a value that breaks a promise may be used before the call.
    let is_result = |&&(value, _): &&(Value, _)| callee.def_inst(value).is_some();
    let promises = callee.promises.iter().filter(is_result);
    whole.promises.extend(promises.filter_map(|&(value, promise)| Some((*locals.get(&value)?, promise))));
    for (inst, new) in made {
        for (index, &operand) in callee.operands(inst).iter().enumerate() {
            let value = local(whole, operand);
            if callee.op(inst) == Op::Phi {
                whole.set_phi_input(new, blocks[callee.preds(callee.block_of(inst))[index].index()], value);
            } else {
                whole.operands_mut(new)[index] = value;
            }
        }
    }
    blocks[0]
}
