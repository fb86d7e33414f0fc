//! Reads, writes, atomics and their order.

use amdgcn_lower::shader::Type::*;
use amdgcn_lower::shader::{AtomicOp, Builder, Memory, Scope, Value};

use super::host::{Host, NUMBERS};

/// Some memory, with an offset into it.
fn place(host: &mut Host, b: &mut Builder, is_written: bool) -> (Memory, Value) {
    let kinds = ["buffer", "coherent", "structured", "global", "array", "array", "uniform", "constant"];
    let count = if is_written && !host.errs() { 6 } else { 8 };
    let any = host.value(b, U32);
    let memory = match host.pick(&kinds[..count]) {
        "buffer" => Memory::buffer(host.descriptor(b)),
        "coherent" => Memory::buffer(host.descriptor(b)).coherent(),
        "structured" => Memory::structured_buffer(host.descriptor(b), host.lane),
        "global" => Memory::global(b.read(U64, Memory::constant(host.table), 32)),
        // Here every offset is right.
        "array" => return (array(host, b), any),
        "uniform" => Memory::uniform_buffer(b.load_descriptor(host.table, 16)),
        _ => Memory::constant(b.read(U64, Memory::constant(host.table), 40)),
    };
    let offset = match host.pick(&["fixed", "own", "shared"]) {
        _ if host.errs() => b.u32(3),
        "fixed" => b.u32(8 * u32::from(host.number(4))),
        "own" => b.mul(host.lane, 8),
        _ => b.and(any, 0x38),
    };
    (memory, offset)
}

fn array(host: &mut Host, b: &mut Builder) -> Memory {
    if !host.arrays.is_empty() && host.below(3) != 0 {
        return host.draw(&host.arrays.clone());
    }
    let bytes = if host.errs() { host.pick(&[0, 1, u32::MAX]) } else { host.pick(&[8, 24, 42, 200]) };
    let is_shared = host.has_workgroup() && host.pick(&[true, false]);
    let array = if is_shared { b.lds(bytes) } else { b.private(bytes) };
    for offset in (0..bytes.min(200)).step_by(4) {
        let contents = b.u32(offset * 0x0101_0101);
        b.write(array, offset, contents);
    }
    host.arrays.push(array);
    array
}

pub fn access(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let step = host.pick(&["read", "write", "atomic_read", "atomic_write"]);
    let ((memory, offset), value) = (place(host, b, step.ends_with("write")), host.one_of(b, &NUMBERS));
    match step {
        "atomic_read" => return vec![b.atomic_read(value.ty(), memory, offset)],
        "write" => b.write(memory, offset, value),
        "atomic_write" => b.atomic_write(memory, offset, value),
        _ => {}
    }
    vec![b.read(value.ty(), memory, offset)]
}

pub fn atomic(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    use AtomicOp::*;
    let ((memory, offset), value) = (place(host, b, true), host.one_of(b, &[U32, I32, U64, I64, F32, F64]));
    let ops = [Swap, Add, Sub, Min, Max, And, Or, Xor, Increment, Decrement];
    let count = match value.ty() {
        _ if host.errs() => ops.len(),
        F32 | F64 => 5,
        I32 | I64 => 8,
        _ => ops.len(),
    };
    let expected = host.value(b, value.ty());
    vec![match host.pick(&["atomic", "atomic", "atomic", "compare_swap"]) {
        "atomic" => b.atomic(host.pick(&ops[..count]), memory, offset, value),
        _ => b.compare_swap(memory, offset, expected, value),
    }]
}

pub fn order(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    if host.depth == 0 && host.has_workgroup() && host.pick(&["barrier", "fence"]) == "barrier" {
        b.barrier();
    } else {
        b.fence(host.pick(&[Scope::Subgroup, Scope::Workgroup, Scope::Device, Scope::System]));
    }
    Vec::new()
}
