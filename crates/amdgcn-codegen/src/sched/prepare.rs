//! Prepares the addresses of the last samples before the stores that precede them.
//!
//! An address is needed in the helper lanes, and a store must run without them. If no address is put
//! together after the store, whole-quad mode ends there and need not pause.

use amdgcn_isa::Opcode;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::is_plain_arithmetic;
use crate::mir::{File, Function, Inst, Lanes, Motion, Op, Operand, Value, Values};

/// How many instructions may follow the store. The addresses take registers all that time.
const REACH: usize = 24;

pub fn prepare_addresses(function: &mut Function) {
    let ([block], values) = (&mut function.blocks[..], &mut function.values) else { return };
    let Some((store, lifted)) = earliest_store(&block.insts, values) else { return };
    let mut rest = block.insts.split_off(store);
    let mut indices = store..;
    block.insts.extend(rest.extract_if(.., |_| indices.next().is_some_and(|index| lifted.contains(&index))));
    let (mut constants, mut tuples) = (Vec::new(), Vec::new());
    for sample in rest.iter_mut().filter(|inst| inst.lanes == Lanes::Helpers) {
        for slot in &mut sample.srcs[Inst::IMAGE_ADDRESS..] {
            *slot = without_placeholders(*slot, &mut constants, values);
            tuples.extend((slot.width() > 1).then_some(*slot));
        }
    }
    let moves = constants.iter().map(|&(constant, value)| {
        Inst::machine(Opcode::VMovB32, &[value.into()], &[values.content(constant)])
    });
    block.insts.extend(moves);
    // Reading a tuple makes the allocator put it together.
    block.insts.extend(
        tuples.into_iter().map(|tuple| Inst::new(Op::NeedHelpers, &[], &[tuple]).with_lanes(Lanes::Helpers)),
    );
    block.insts.append(&mut rest);
}

/// The first store after which only arithmetic goes into the samples' addresses, and where that arithmetic is.
fn earliest_store(insts: &[Inst], values: &Values) -> Option<(usize, Vec<usize>)> {
    let last_sample = insts.iter().rposition(|inst| inst.lanes == Lanes::Helpers)?;
    insts[..last_sample].iter().find(|inst| inst.lanes == Lanes::Exact)?;
    let (mut wanted, mut lifted, mut found) = (FxHashSet::<Value>::default(), Vec::new(), None);
    for (index, inst) in insts[..=last_sample].iter().enumerate().rev().take(REACH) {
        let is_wanted = inst.defs.iter().flat_map(|def| values.of(def)).any(|def| wanted.contains(def));
        let read = match inst.lanes {
            _ if inst.motion == Motion::Barrier => break,
            _ if is_wanted && !(is_plain_arithmetic(inst) && inst.implicit_writes().is_empty()) => break,
            _ if is_wanted => {
                lifted.push(index);
                &inst.srcs[..]
            }
            Lanes::Helpers if inst.image_call.is_some() => &inst.srcs[Inst::IMAGE_ADDRESS..],
            Lanes::Exact => {
                found = Some(index);
                continue;
            }
            Lanes::Any => continue,
            _ => break,
        };
        wanted.extend(read.iter().flat_map(|src| values.of(src)));
    }
    found.map(|store| (store, lifted))
}

/// The operand with a value for each of its constants. `constants` pairs them, and gains the new ones.
fn without_placeholders(
    operand: Operand,
    constants: &mut Vec<(Value, Value)>,
    values: &mut Values,
) -> Operand {
    let mut members = SmallVec::<[Value; 12]>::from_slice(values.of(&operand));
    for member in members.iter_mut().filter(|member| member.constant_number().is_some()) {
        let known = constants.iter().find(|(constant, _)| constant == member).map(|&(_, value)| value);
        *member = known.unwrap_or_else(|| {
            let value = values.fresh(File::Vgpr);
            constants.push((*member, value));
            value
        });
    }
    values.operand(&members)
}
