//! Legalisation: expands each operation that the target lacks into ones that it has.
//!
//! A rule builds the replacement of one instruction, with branches and loops if it needs them. What it
//! builds goes back on the worklist, so a rule may use operations that are illegal in turn, as long as they are
//! simpler. LLVM does this in `AMDGPUCodeGenPrepare`, `AtomicExpand` and GlobalISel's `Legalizer`, and Mesa
//! in the `nir_lower_*` passes before ACO.

mod float;
mod integer;
mod lane;
mod legal;
mod memory;
mod rule;

use amdgcn_ir::{Block, Builder, Context, Error, Flags, Function, Inst, Op, Replacements, Type, Value};

pub(crate) use self::legal::is_legal;
use self::rule::{Expansion, Operation};

/// One operation on very wide integers can become thousands.
const MOST_INSTRUCTIONS: usize = 32_000_000;

/// Leaves only operations that instruction selection takes on this target.
pub fn legalize(function: &mut Function, cx: &Context<'_>) -> Result<(), Error> {
    let memory = memory::Rules::new(function, cx.target);
    rewrite(function, |build, operation| {
        build.flags = operation.flags;
        if let Some(expansion) = float::expand(build, operation, cx)? {
            return Ok(Some(expansion));
        }
        build.flags = Flags::empty();
        match integer::expand(build, operation, cx.target)
            .or_else(|| lane::expand(build, operation, cx.target))
        {
            None => memory.expand(build, operation),
            expansion => Ok(expansion),
        }
    })
}

/// Expands short copies and fills ahead of the rest, so that what they move can be promoted to registers.
pub fn expand_copies(function: &mut Function, _: &Context<'_>) -> Result<(), Error> {
    if !function.all_insts().any(|inst| matches!(function.op(inst), Op::MemCopy { .. } | Op::MemSet(_))) {
        return Ok(());
    }
    rewrite(function, |build, operation| Ok(memory::expand_short(build, operation)))
}

/// Replaces each instruction that `rules` expands.
fn rewrite(function: &mut Function, rules: impl Rules) -> Result<(), Error> {
    let block_count = function.block_count();
    let mut legalizer = Legalizer {
        blocks: function.blocks().rev().collect(),
        build: Builder::new(function, Function::ENTRY),
        replacements: Replacements::default(),
        operands: Vec::new(),
        types: Vec::new(),
    };
    while let Some(block) = legalizer.blocks.pop() {
        legalizer.visit_block(block, &rules)?;
    }
    legalizer.replacements.apply(legalizer.build.function);
    if function.block_count() > block_count {
        function.sort_blocks();
    }
    Ok(())
}

/// Builds what stands for an operation, or returns `None` if that is legal.
trait Rules: Fn(&mut Builder<'_>, &Operation<'_>) -> Result<Option<Expansion>, Error> {}

impl<F: Fn(&mut Builder<'_>, &Operation<'_>) -> Result<Option<Expansion>, Error>> Rules for F {}

struct Legalizer<'f> {
    build: Builder<'f>,
    /// The blocks that are still to be visited, the next one last.
    blocks: Vec<Block>,
    replacements: Replacements,
    /// Room for the operands and the result types of the current instruction.
    operands: Vec<Value>,
    types: Vec<Type>,
}

impl Legalizer<'_> {
    fn visit_block(&mut self, block: Block, rules: &impl Rules) -> Result<(), Error> {
        self.build.block = block;
        let mut pending = self.build.function.take_insts(block);
        pending.reverse();
        while let Some(inst) = pending.pop() {
            let (start, block_count) = (self.build.block, self.build.function.block_count());
            let mut done = self.build.function.insts(start).len();
            if !self.replace(inst, rules)? {
                self.build.function.append(start, inst);
                continue;
            }
            let end = self.build.block;
            if end != start {
                let new = self.build.function.blocks().skip(block_count).filter(|&new| new != end);
                self.blocks.extend(new.chain([start]));
                done = 0;
            }
            pending.extend(self.build.function.drain_insts(end, done).rev());
        }
        Ok(())
    }

    /// Builds what stands for `inst`, unless it is legal.
    fn replace(&mut self, inst: Inst, rules: &impl Rules) -> Result<bool, Error> {
        let function = &mut *self.build.function;
        for operand in function.operands_mut(inst) {
            *operand = self.replacements.resolve(*operand);
        }
        let results = function.results(inst);
        function.operands(inst).clone_into(&mut self.operands);
        self.types.clear();
        self.types.extend(results.map(|result| function.ty(result)));
        let (op, flags) = (function.op(inst), function.flags(inst));
        self.build.location = function.location(inst);
        let operation = Operation { op, operands: &self.operands, types: &self.types, flags };
        let Some(expansion) = rules(&mut self.build, &operation)? else { return Ok(false) };
        debug_assert!(
            expansion.iter().map(|&new| self.build.function.ty(new)).eq(operation.types.iter().copied()),
            "{op}"
        );
        if self.build.function.inst_count() > MOST_INSTRUCTIONS {
            let cause = format!("the function expands to more than {MOST_INSTRUCTIONS} instructions");
            return Err(Error::at(self.build.location, cause));
        }
        results.zip(expansion).for_each(|(old, new)| self.replacements.insert(old, new));
        Ok(true)
    }
}
