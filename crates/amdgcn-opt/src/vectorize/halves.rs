//! Merges the two 16-bit accesses that make up an aligned dword.

use amdgcn_ir::{Context, ConvertOp, Edits, Flags, Function, Inst, Op, Type};

use super::access::{Access, same_kind};
use super::editor::Editor;
use super::epochs::{Member, collect};

/// Runs the pass.
pub fn pair_halves(function: &mut Function, cx: &Context<'_>) {
    // Through a descriptor, a dword that is half out of range would lose both halves.
    let half_of = |function: &Function, inst: Inst| match function.op(inst) {
        Op::Load(_) | Op::Store(_) => Access::new(function, inst, 16, cx.target),
        _ => None,
    };
    if !function.all_insts().any(|inst| half_of(function, inst).is_some()) {
        return;
    }
    let (mut editor, mut members) = (Editor { function, edits: Edits::default() }, Vec::new());
    for block in editor.function.blocks() {
        collect(editor.function, block, |inst| half_of(editor.function, inst), &mut members);
        let mut rest = &members[..];
        while let [low, high, ..] = rest {
            let is_dword = make_a_dword(editor.function, low, high);
            if is_dword {
                merge(&mut editor, low, high);
            }
            rest = &rest[1 + usize::from(is_dword)..];
        }
    }
    editor.finish();
}

fn make_a_dword(function: &Function, low: &Member, high: &Member) -> bool {
    let op = function.op(low.access.inst);
    matches!(op, Op::Load(access) | Op::Store(access) if access.align() >= 4)
        && (low.epoch, low.access.base, low.access.end())
            == (high.epoch, high.access.base, high.access.offset)
        && same_kind(op, function.op(high.access.inst))
}

fn merge(editor: &mut Editor<'_>, low: &Member, high: &Member) {
    let parts = [low, high].map(|member| member.access.inst);
    let [first, last] = if low.position < high.position { parts } else { [parts[1], parts[0]] };
    let (op, address) = (editor.function.op(parts[0]), editor.function.operands(parts[0])[0]);
    if let Op::Store(_) = op {
        let halves = parts.map(|store| match editor.function.operands(store)[1] {
            half if editor.function.ty(half) == Type::I16 => half,
            half => editor.value_before(last, Op::BITCAST, &[half], Type::I16),
        });
        let dword = editor.value_before(last, Op::PACK, &halves, Type::I32);
        editor.insert_before(last, op, &[address, dword], &[], Flags::empty());
    } else {
        let address =
            if first == parts[0] { address } else { editor.address_before(first, &low.access, address) };
        let dword = editor.value_before(first, op, &[address], Type::I32);
        for (load, half) in parts.into_iter().zip([ConvertOp::LowHalf, ConvertOp::HighHalf]) {
            let old = editor.function.result(load);
            let new = editor.value_before(first, Op::Convert(half), &[dword], editor.function.ty(old));
            editor.edits.replace(old, new);
        }
    }
    parts.into_iter().for_each(|part| editor.edits.remove(part));
}
