//! Checks all that the passes assume of a function: edges, types, and that definitions dominate uses.

use smallvec::SmallVec;

use crate::analysis::Dominators;
use crate::{Block, EntityMap, Function, Inst, Location, Op, Terminator, Type, Value, ValueDef};

/// Why a function is not valid IR.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct VerifyError {
    /// The block at fault.
    pub block: Block,
    /// The location of the instruction at fault, unless the fault is the block's.
    pub location: Option<Location>,
    /// What is wrong.
    pub cause: String,
}

/// Checks a function and returns its first fault. Uses in unreachable blocks need no dominating definition.
pub fn verify(function: &Function) -> Result<(), VerifyError> {
    let _span = tracing::debug_span!("verify-ir").entered();
    check_edges(function)?;
    let checker =
        Checker { function, dominators: Dominators::new(function), positions: positions(function)? };
    function.blocks().try_for_each(|block| checker.check_block(block))
}

fn block_error(block: Block, cause: impl std::fmt::Display) -> VerifyError {
    VerifyError { block, location: None, cause: format!("{block}: {cause}") }
}

fn check_edges(function: &Function) -> Result<(), VerifyError> {
    let mut incoming = EntityMap::filled(function.block_count(), 0);
    for block in function.blocks() {
        function.succs(block).iter().for_each(|&target| incoming[target] += 1);
        if matches!(function.succs(block), [first, second] if first == second) {
            return Err(block_error(block, "both targets of the branch are the same"));
        }
    }
    if incoming[Function::ENTRY] != 0 {
        return Err(block_error(Function::ENTRY, "the entry block has a predecessor"));
    }
    let is_listed_wrongly = |&block: &Block| {
        let preds = function.preds(block);
        preds.len() != incoming[block] || preds.iter().any(|&pred| !function.succs(pred).contains(&block))
    };
    match function.blocks().find(is_listed_wrongly) {
        Some(block) => Err(block_error(block, "the predecessors do not match the edges")),
        None => Ok(()),
    }
}

/// Each listed instruction's place in its block: 0 for phis, and from 1 for the others.
fn positions(function: &Function) -> Result<EntityMap<Inst, Option<u32>>, VerifyError> {
    let mut positions = EntityMap::filled(function.inst_count(), None);
    for block in function.blocks() {
        let phis = function.phis(block).iter().map(|phi| (phi, 0));
        for (&inst, position) in phis.chain(function.insts(block).iter().zip(1..)) {
            let misplaced =
                function.block_of(inst) != block || (function.op(inst) == Op::Phi) != (position == 0);
            if positions[inst].replace(position).is_some() || misplaced {
                return Err(block_error(block, format_args!("{inst} is listed twice or in the wrong place")));
            }
        }
    }
    Ok(positions)
}

struct Checker<'f> {
    function: &'f Function,
    dominators: Dominators,
    positions: EntityMap<Inst, Option<u32>>,
}

impl Checker<'_> {
    fn check_block(&self, block: Block) -> Result<(), VerifyError> {
        let function = self.function;
        for inst in function.phis_and_insts(block) {
            self.check_inst(block, inst).map_err(|cause| VerifyError {
                location: Some(function.location(inst)),
                ..block_error(block, cause)
            })?;
        }
        self.check_terminator(block).map_err(|cause| block_error(block, cause))
    }

    fn check_inst(&self, block: Block, inst: Inst) -> Result<(), String> {
        let function = self.function;
        let (op, operands) = (function.op(inst), function.operands(inst));
        if op == Op::Phi {
            if operands.len() != function.preds(block).len() {
                return Err("a phi needs one operand for each predecessor".into());
            }
            let mut inputs = operands.iter().zip(function.preds(block));
            inputs.try_for_each(|(&value, &pred)| self.check_use(value, pred, None))?;
        } else {
            operands.iter().try_for_each(|&value| self.check_use(value, block, self.positions[inst]))?;
        }
        let (operands, results) = (self.types(operands.iter().copied()), self.types(function.results(inst)));
        if !op.accepts(&operands, &results) {
            return Err(format!("`{op}` does not take {operands:?} and give {results:?}"));
        }
        match op {
            Op::Image(desc) => desc.check().map_err(|error| error.to_string()),
            Op::Texture(desc) => desc.check().map_err(|error| error.to_string()),
            Op::StackAddress(slot) if function.stack_slots.get(slot).is_none() => {
                Err(format!("{slot} does not exist"))
            }
            _ => Ok(()),
        }
    }

    fn check_terminator(&self, block: Block) -> Result<(), String> {
        let terminator = self.function.terminator(block);
        terminator.operands().iter().try_for_each(|&value| self.check_use(value, block, None))?;
        let found = self.types(terminator.operands().iter().copied());
        let returns = self.function.returns.iter();
        let expected: SmallVec<[Type; 32]> = match terminator {
            Terminator::Branch { .. } => [Type::I1].into_iter().collect(),
            Terminator::Return(_) => returns.flat_map(|part| (0..part.lanes).map(|_| part.ty)).collect(),
            _ => SmallVec::new(),
        };
        if found == expected {
            Ok(())
        } else {
            Err(format!("the block ends with {found:?}, not {expected:?}"))
        }
    }

    /// A `position` of `None` is the end of the block.
    fn check_use(&self, value: Value, block: Block, position: Option<u32>) -> Result<(), String> {
        let ValueDef::Inst(def) = self.function.def(value) else { return Ok(()) };
        let Some(def_position) = self.positions[def] else {
            return Err(format!("{value} is used, but its definition is in no block"));
        };
        let def_block = self.function.block_of(def);
        let dominates = if def_block == block {
            position.is_none_or(|position| def_position < position)
        } else {
            self.dominators.dominates(def_block, block)
        };
        if dominates || !self.dominators.is_reachable(block) {
            Ok(())
        } else {
            Err(format!("{value} is used where its definition may not have run"))
        }
    }

    fn types(&self, values: impl Iterator<Item = Value>) -> SmallVec<[Type; 32]> {
        values.map(|value| self.function.ty(value)).collect()
    }
}
