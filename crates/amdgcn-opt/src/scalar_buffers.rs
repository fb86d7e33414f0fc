//! Gives the scalar unit the buffer loads that are the same for all lanes, of memory that does not change.
//!
//! Its cache answers sooner, and the result takes no VGPR. The unit drops the low bits of an offset and knows no index,
//! format or swizzle, so only a plain load of whole dwords qualifies. ACO chooses so in `visit_load_ssbo`; LLVM leaves it
//! to the front end.

use amdgcn_ir::analysis::{CfgInfo, Uniformity};
use amdgcn_ir::{BufferAccess, BufferOperands, Context, Edits, Error, Flags, Function, Inst, Op, Type};
use smallvec::SmallVec;

/// Runs the pass, on a function whose loops each have one latch.
pub fn scalarize_buffer_loads(function: &mut Function, _: &Context<'_>) -> Result<(), Error> {
    let loads: Vec<Inst> = function.all_insts().filter(|&inst| suits_scalar_unit(function, inst)).collect();
    if loads.is_empty() {
        return Ok(());
    }
    let uniformity = Uniformity::new(function, &CfgInfo::of_function(function)?)?;
    let mut edits = Edits::default();
    for load in loads {
        if uniformity.is_divergent(function.result(load)) {
            continue;
        }
        let BufferOperands { descriptor, offset, .. } = BufferOperands::new(function.operands(load));
        let operands: SmallVec<[_; 5]> = descriptor.iter().copied().chain([offset]).collect();
        let types: SmallVec<[Type; 4]> = function.results(load).map(|result| function.ty(result)).collect();
        let op = Op::ScalarBufferLoad { cache_policy: 0 };
        let scalar = function.create_inst(op, &operands, &types, Flags::empty(), function.location(load));
        function.results(load).zip(function.results(scalar)).for_each(|(old, new)| edits.replace(old, new));
        edits.insert_before(load, scalar);
        edits.remove(load);
    }
    edits.apply(function);
    Ok(())
}

fn suits_scalar_unit(function: &Function, inst: Inst) -> bool {
    function.flags(inst).contains(Flags::INVARIANT)
        && function.op(inst) == Op::BufferLoad(BufferAccess::RAW)
        && {
            let operands = BufferOperands::new(function.operands(inst));
            function.ty(function.result(inst)).bits() == 32
                && function.as_const(operands.scalar_offset) == Some(0)
                && function.possible_bits(operands.offset).is_multiple_of(4)
        }
}
