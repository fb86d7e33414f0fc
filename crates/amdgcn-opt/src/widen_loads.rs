//! Turns uniform loads of 8 and 16 bits into loads of the dword around them, which the scalar unit can do.
//!
//! That dword lies in the same page, so reading it cannot fault. LLVM's counterpart is in
//! `AMDGPULateCodeGenPrepare`.

use amdgcn_ir::BinaryOp::{Add, And, LShr, Shl};
use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{
    Builder, Context, ConvertOp, Error, Flags, Function, Inst, MemoryAccess, Op, Replacements, Type, Value,
};
use amdgcn_isa::{Access, Opcode};

use crate::alignment::alignment_log2;

/// Runs the pass.
pub fn widen_loads(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    if !function.all_insts().any(|inst| narrow_load(function, inst).is_some()) {
        return Ok(());
    }
    let uniformity = Uniformity::new(function, &CfgInfo::of_function(function)?)?;
    let mut replacements = Replacements::default();
    for block in function.blocks() {
        let mut build = Builder::new(function, block);
        for inst in build.function.take_insts(block) {
            let access = narrow_load(build.function, inst)
                .filter(|_| !uniformity.is_divergent(build.function.result(inst)));
            match access.and_then(|access| widen(&mut build, inst, access, cx)) {
                Some(value) => replacements.insert(build.function.result(inst), value),
                None => build.function.append(block, inst),
            }
        }
    }
    replacements.apply(function);
    Ok(())
}

fn narrow_load(function: &Function, inst: Inst) -> Option<MemoryAccess> {
    let Op::Load(access) = function.op(inst) else { return None };
    let bytes = function.ty(function.result(inst)).bytes();
    (bytes < 4 && access.align() >= bytes && access.may_be_scalar()).then_some(access)
}

/// Builds what stands for a load, unless the chip does better by itself.
fn widen(build: &mut Builder<'_>, load: Inst, access: MemoryAccess, cx: &Context<'_>) -> Option<Value> {
    let function = &*build.function;
    let (address, ty) = (function.operands(load)[0], function.ty(function.result(load)));
    let flags = function.def_inst(address).map_or(Flags::empty(), |sum| function.flags(sum));
    let (base, offset) =
        function.constant_term(address).filter(|_| access.align() < 4).unwrap_or((address, 0));
    build.location = function.location(load);
    let dword_at = |build: &mut Builder<'_>, address| {
        build.value(
            Op::Load(MemoryAccess { align_log2: access.align_log2.max(2), ..access }),
            &[address],
            Type::I32,
        )
    };
    let shifted = if access.align() >= 4 || alignment_log2(function, cx.module, base) >= 2 {
        build.flags = flags & (Flags::IN_BOUNDS | Flags::NO_UNSIGNED_WRAP);
        let start = if offset & !3 == 0 { base } else { build.binary_const(Add, base, offset & !3) };
        build.flags = Flags::empty();
        let dword = dword_at(build, start);
        match offset % 4 {
            0 => dword,
            2 if ty.bits() == 16 => return Some(build.convert(ConvertOp::HighHalf, dword, ty)),
            byte => build.binary_const(LShr, dword, 8 * byte),
        }
    } else if cx.target.has(Opcode::SLoad(Access::U8)) {
        return None;
    } else {
        let (start, low) = (build.binary_const(And, address, !3), build.resize(address, Type::I32, false));
        // A shift takes its amount modulo 32.
        let (dword, bits) = (dword_at(build, start), build.binary_const(Shl, low, 3));
        build.binary(LShr, dword, bits)
    };
    let bits = build.resize(shifted, ty.as_int(), false);
    Some(build.bitcast(bits, ty))
}
