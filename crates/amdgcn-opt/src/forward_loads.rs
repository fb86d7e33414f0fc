//! Load forwarding: a load of what a store has just written takes the stored values.
//!
//! Memory SSA names the last write of each of a load's values. If all of them are stores that surely cover them,
//! the load goes. LLVM does this in `EarlyCSE` and `GVN`, and Mesa in `nir_opt_copy_prop_vars`.

use amdgcn_ir::analysis::{ByteRange, Dominators, MemoryLocation, MemorySsa, MemoryState};
use amdgcn_ir::{Builder, Context, ConvertOp, Function, Inst, Op, Replacements, Type, Value};
use smallvec::SmallVec;

/// Runs the pass.
pub fn forward_loads(function: &mut Function, cx: &Context<'_>) {
    if !function.all_insts().any(|inst| matches!(function.op(inst), Op::Store(_))) {
        return;
    }
    let dominators = Dominators::new(function);
    let memory = MemorySsa::new(function, cx.module, &dominators);
    let mut replacements = Replacements::default();
    for block in function.blocks() {
        for inst in function.take_insts(block) {
            let Some(sources) = stored_values(function, &memory, inst) else {
                function.append(block, inst);
                continue;
            };
            let mut build = Builder { location: function.location(inst), ..Builder::new(function, block) };
            for (result, (stored, offset)) in build.function.results(inst).zip(sources) {
                let ty = build.function.ty(result);
                replacements.insert(result, extract(&mut build, stored, offset, ty));
            }
        }
    }
    replacements.apply(function);
}

/// For each result of a load, the stored value that holds it, and at which byte.
fn stored_values(
    function: &Function,
    memory: &MemorySsa<'_>,
    load: Inst,
) -> Option<SmallVec<[(Value, u32); 4]>> {
    let Op::Load(_) = function.op(load) else { return None };
    let location = memory.location(load)?;
    let all = location.bytes?;
    let source = |(result, index): (Value, u64)| {
        let size = function.ty(result).bytes();
        let bytes = ByteRange { offset: all.offset.wrapping_add(4 * index), size, ..all };
        let part = MemoryLocation { bytes: Some(bytes), ..location };
        let MemoryState::Write(store) = memory.clobber_of(function, load, part) else { return None };
        let offset = bytes.offset_in(memory.location(store)?.bytes?)?;
        offset.is_multiple_of(size).then(|| (function.operands(store)[1 + offset as usize / 4], offset % 4))
    };
    function.results(load).zip(0..).map(source).collect()
}

/// The `ty` at the byte `offset` of `value`, a multiple of its size.
fn extract(build: &mut Builder<'_>, value: Value, offset: u32, ty: Type) -> Value {
    let bytes = build.function.ty(value).bytes();
    if bytes == ty.bytes() {
        return build.bitcast(value, ty);
    }
    let op = if offset < bytes / 2 { ConvertOp::LowHalf } else { ConvertOp::HighHalf };
    let half = build.convert(op, value, if bytes == 4 { Type::I16 } else { Type::I8 });
    extract(build, half, offset % (bytes / 2), ty)
}
