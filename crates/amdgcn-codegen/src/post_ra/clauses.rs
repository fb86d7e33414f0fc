//! Forms hard clauses: marks each run of like loads with `s_clause`, so that no other wave's requests come
//! between them. The counterparts are ACO's `form_hard_clauses` and LLVM's `SIInsertHardClauses`.

use amdgcn_ir::Context;
use amdgcn_isa::{BufferSrc, Features, Format, Generation, ImageSrc, Inst, Mods, Opcode, Operand, Target};

use super::edits::Edits;
use super::waitcnt::{ReadKind, image_read_kind};
use crate::machine::Program;

/// The most that GFX11 and GFX12 take.
const MAX_LENGTH: usize = 32;

pub fn form_clauses(program: &mut Program, cx: &Context<'_>) {
    if cx.target.generation() >= Generation::Gfx10 {
        let mut edits = Edits::default();
        for block in &mut program.blocks {
            mark(&block.insts, cx.target, &mut edits);
            edits.apply(&mut block.insts);
        }
    }
}

/// Loads with equal keys are of one kind for the hardware, and likely near each other in memory.
#[derive(PartialEq)]
struct Key {
    format: Format,
    kind: ReadKind,
    descriptor: Operand,
}

fn key(inst: &Inst, target: Target) -> Option<Key> {
    let format = inst.op.info().format;
    let (kind, descriptor) = match (format, inst.mods) {
        (_, Mods::Image(mods)) => {
            let is_nsa = inst.srcs.len() > 4;
            let may_hang = is_nsa && target.has_feature(Features::GFX10_1_BUGS);
            if may_hang || mods.base.writes_memory() || inst.defs.is_empty() {
                return None;
            }
            (image_read_kind(mods.base), inst.src(ImageSrc::Resource))
        }
        _ if !inst.op.mem_op()?.is_load() => return None,
        (Format::Mubuf | Format::Mtbuf, _) => (ReadKind::Load, inst.src(BufferSrc::Resource)),
        (Format::Smem | Format::Global | Format::Scratch, _) => (ReadKind::Load, Operand::Off),
        _ => return None,
    };
    Some(Key { format, kind, descriptor })
}

fn mark(insts: &[Inst], target: Target, edits: &mut Edits) {
    let mut start = 0;
    while start < insts.len() {
        let mut length = 1;
        if let first @ Some(_) = key(&insts[start], target) {
            let rest = insts[start + 1..].iter().take(MAX_LENGTH - 1);
            length += rest.take_while(|inst| key(inst, target) == first).count();
        }
        if length > 1 {
            edits.insert(start, Inst::with_imm(Opcode::SClause, length as u16 - 1));
        }
        start += length;
    }
}
