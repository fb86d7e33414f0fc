//! Notes the operations that change no value and no memory, for the comparison with the machine code.

use amdgcn_ir::{Function, Inst, Op, Param, SystemValue, WaveOp};
use amdgcn_isa::Generation;

use crate::world::Signals;

/// Whether the function reads a clock, and does so only in its first block, where the order is fixed.
pub fn is_timed(function: &Function) -> bool {
    let is_clock = |&inst: &Inst| {
        use SystemValue::*;
        matches!(function.op(inst), Op::System(Clock | RealTime | HardwareRegister(_) | Reply { .. }))
    };
    let mut readings = function.all_insts().filter(is_clock).peekable();
    readings.peek().is_some() && readings.all(|inst| function.block_of(inst) == Function::ENTRY)
}

/// Whether a reading of the clock can stand for any change to memory, as it does in LLVM. It cannot change what only a
/// `noalias` argument reaches.
pub fn clock_changes_memory(function: &Function) -> bool {
    let is_private = |param: &Param| param.pointer.is_some_and(|facts| facts.no_alias);
    is_timed(function) && !function.params.iter().any(is_private)
}

/// `m0` is the operand of a message, if it is known.
pub fn note(signals: &mut Signals, op: Op, m0: Option<u32>, generation: Generation) {
    match op {
        Op::System(SystemValue::Clock | SystemValue::RealTime) => signals.note_clock(),
        Op::System(SystemValue::HardwareRegister(imm)) => signals.note_hardware_register(imm),
        Op::System(SystemValue::Reply { message, .. }) => signals.note_message_with_result(message.into()),
        Op::Wave(WaveOp::Barrier | WaveOp::BarrierSignal(_)) => signals.note_barrier(),
        Op::Wave(WaveOp::Wait(imm)) => signals.note_waitcnt(imm, generation),
        Op::Wave(WaveOp::WaitCounter(counter, count)) => signals.note_wait(counter, count),
        Op::Wave(WaveOp::SendMessage(message)) => signals.note_message(message, m0, generation),
        _ => {}
    }
}
