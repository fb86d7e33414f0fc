//! Loads from constant variables, such as the device libraries' tables of samplers.

use amdgcn_ir::analysis::ByteRange;
use amdgcn_ir::{Binding, Function, Inst, Module, Op, Value};
use smallvec::SmallVec;

/// The constants that `inst` finds, if it loads known bytes.
pub(crate) fn loaded_constants(
    function: &mut Function,
    module: &Module,
    inst: Inst,
) -> Option<SmallVec<[Value; 8]>> {
    let Op::Load(access) = function.op(inst) else { return None };
    let range = ByteRange::new(function, access.space, function.operands(inst)[0], 0);
    let (Op::GlobalAddress(id), _) = function.def_op(range.base?)? else { return None };
    let global = module.globals.get(id)?;
    let is_final = global.is_constant
        && !global.is_externally_initialized
        && global.linkage.binding != Binding::Weak
        && global.pointers.is_empty();
    let data = global.data.as_ref().filter(|_| is_final && access.is_plain())?;
    let mut rest = data.get(usize::try_from(range.offset).ok()?..)?;
    let read = |result| {
        let ty = function.ty(result);
        let bytes = rest.split_off(..ty.bytes() as usize)?;
        Some((ty, bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))))
    };
    let found = function.results(inst).map(read).collect::<Option<SmallVec<[_; 8]>>>()?;
    Some(found.into_iter().map(|(ty, bits)| function.constant(ty, bits)).collect())
}
