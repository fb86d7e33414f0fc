//! Isolates temporal divergence: values that are read after a divergent loop.
//!
//! Each lane must see the value of its own last iteration, but an SGPR or a lane mask holds that of
//! the wave's last one. So such a value is copied to a VGPR where it is computed. The copy is opaque,
//! which also stops selection from folding an operand of the loop into an instruction after it.
//!
//! It does the job of the exit phis of loop-closed SSA (LCSSA) in ACO, and of LLVM's
//! `AMDGPUGlobalISelDivergenceLowering`.

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{
    Block, Builder, Context, ConvertOp, EntityMap, Error, Function, Inst, IntPredicate, Op, RegisterFile,
    Type, Value,
};
use smallvec::{SmallVec, smallvec};

/// Runs the pass, on a function that [`normalize_cfg`](crate::normalize_cfg) has left.
pub fn lcssa(function: &mut Function, _: &Context<'_>) -> Result<(), Error> {
    if function.has_cycles() {
        let cfg = CfgInfo::of_function(function)?;
        let uniformity = Uniformity::new(function, &cfg)?;
        if uniformity.has_divergent_loop() {
            isolate(function, &find_escapes(function, &cfg, &uniformity));
        }
    }
    Ok(())
}

/// An operand that reads a value from inside a divergent loop.
struct Escape {
    /// Where the value is read: for a phi, the predecessor.
    block: Block,
    /// `None` for the terminator.
    user: Option<Inst>,
    operand: usize,
    value: Value,
}

/// The escapes, by block.
fn find_escapes(function: &Function, cfg: &CfgInfo, uniformity: &Uniformity) -> Vec<Escape> {
    let mut escapes = Vec::new();
    let mut read = |block, user, operand, value| {
        if let Some(def) = function.def_inst(value)
            && uniformity.leaves_divergent_loop(cfg, function.block_of(def), block)
        {
            escapes.push(Escape { block, user, operand, value });
        }
    };
    for block in function.blocks() {
        for &phi in function.phis(block) {
            let inputs = function.preds(block).iter().zip(function.operands(phi));
            inputs.enumerate().for_each(|(index, (&pred, &value))| read(pred, Some(phi), index, value));
        }
        let users = function.insts(block).iter().map(|&inst| (Some(inst), function.operands(inst)));
        for (user, operands) in users.chain([(None, function.terminator(block).operands())]) {
            operands.iter().enumerate().for_each(|(index, &value)| read(block, user, index, value));
        }
    }
    escapes.sort_by_key(|escape| (escape.block, escape.value));
    escapes
}

fn isolate(function: &mut Function, escapes: &[Escape]) {
    if escapes.is_empty() {
        return;
    }
    let mut copies: EntityMap<Value, SmallVec<[Value; 2]>> =
        EntityMap::filled(function.value_count(), SmallVec::new());
    for escape in escapes {
        if let Some(def) = function.def_inst(escape.value).filter(|_| copies[escape.value].is_empty()) {
            let home = function.block_of(def);
            copies[escape.value] = copy_out(&mut Builder::new(function, home), escape.value);
        }
    }
    for in_block in escapes.chunk_by(|a, b| a.block == b.block) {
        let block = in_block[0].block;
        let own_insts = function.take_insts(block);
        for uses in in_block.chunk_by(|a, b| a.value == b.value) {
            let (value, ty) = (uses[0].value, function.ty(uses[0].value));
            let restored = restore(&mut Builder::new(function, block), &copies[value], ty);
            for escape in uses {
                match escape.user {
                    Some(inst) => function.operands_mut(inst)[escape.operand] = restored,
                    None => function.terminator_operands_mut(block)[escape.operand] = restored,
                }
            }
        }
        own_insts.into_iter().for_each(|inst| function.append(block, inst));
    }
}

/// The opaque VGPR copies that hold `value`.
fn copy_out(builder: &mut Builder, value: Value) -> SmallVec<[Value; 2]> {
    let words: SmallVec<[Value; 2]> = match builder.function.ty(value) {
        Type::I1 | Type::I8 => smallvec![builder.convert(ConvertOp::ZExt, value, Type::I32)],
        Type::I64 | Type::F64 => [ConvertOp::LowHalf, ConvertOp::HighHalf]
            .map(|half| builder.convert(half, value, Type::I32))
            .into(),
        _ => smallvec![value],
    };
    let opaque = |word| builder.value(Op::Opaque(RegisterFile::Vector), &[word], builder.function.ty(word));
    words.into_iter().map(opaque).collect()
}

fn restore(builder: &mut Builder, copies: &[Value], ty: Type) -> Value {
    match ty {
        Type::I1 => {
            let zero = builder.i32(0);
            builder.icmp(IntPredicate::Ne, copies[0], zero)
        }
        Type::I8 => builder.convert(ConvertOp::Trunc, copies[0], ty),
        Type::I64 | Type::F64 => builder.pack(copies[0], copies[1], ty),
        _ => copies[0],
    }
}
