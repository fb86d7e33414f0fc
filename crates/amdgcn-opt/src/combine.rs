//! Constant folding and instruction combining (LLVM's `InstCombine`, Mesa's `nir_opt_algebraic`).
//!
//! One walk in reverse postorder gives each instruction to the rules of [`fold`](crate::fold). A branch on a
//! constant loses its other edge at once, so the phis after it fold in the same walk: that is conditional
//! constant propagation (Wegman and Zadeck, 1991) without its optimism about loops.

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{
    Block, Context, Flags, Function, Inst, Location, Module, Op, Replacements, Terminator, Type, Value,
};
use amdgcn_isa::Target;

use crate::canonical::{canonicalize, swapped};
use crate::constant_loads::loaded_constants;
use crate::cost::WIDEST_JOIN;
use crate::legalize::is_legal;

/// Runs the pass before legalisation, where a rule may build any operation.
pub fn combine(function: &mut Function, cx: &Context<'_>) {
    Combiner::new(function, cx.module, None).run();
}

/// Runs the pass after legalisation: a rule applies only if all that it builds is legal.
pub fn combine_legal(function: &mut Function, cx: &Context<'_>) {
    Combiner::new(function, cx.module, Some(cx.target)).run();
}

/// The state of the walk. The rules build their results through it.
pub(crate) struct Combiner<'f> {
    pub function: &'f mut Function,
    module: &'f Module,
    pub location: Location,
    legal_for: Option<Target>,
    /// Those of the CFG before any branch was folded, which can only add dominators.
    dominators: Dominators,
    replacements: Replacements,
    block: Block,
    /// How many rules are building on each other.
    depth: u32,
    has_built_illegal: bool,
    has_folded_branch: bool,
}

impl<'f> Combiner<'f> {
    /// Rules that build instructions fold those in turn, but only this deep.
    const MAX_DEPTH: u32 = 6;

    fn new(function: &'f mut Function, module: &'f Module, legal_for: Option<Target>) -> Self {
        Self {
            dominators: Dominators::new(function),
            function,
            module,
            location: Location::default(),
            legal_for,
            replacements: Replacements::default(),
            block: Function::ENTRY,
            depth: 0,
            has_built_illegal: false,
            has_folded_branch: false,
        }
    }

    fn run(mut self) {
        for block in self.function.blocks() {
            if self.has_folded_branch && self.dominators.is_cut_off(block, self.function.preds(block)) {
                self.function.set_terminator(block, Terminator::Unreachable);
            } else {
                self.visit_block(block);
            }
        }
        if self.has_folded_branch {
            self.function.sort_blocks();
        }
        self.replacements.apply_to_phis(self.function);
    }

    fn visit_block(&mut self, block: Block) {
        self.block = block;
        for phi in self.function.take_phis(block) {
            self.replacements.apply_to(self.function, phi);
            match self.only_input(phi) {
                Some(value) => self.replacements.insert(self.function.result(phi), value),
                None => self.function.restore_phi(block, phi),
            }
        }
        for inst in self.function.take_insts(block) {
            self.replacements.apply_to(self.function, inst);
            self.location = self.function.location(inst);
            if !self.replace(inst) {
                self.function.append(block, inst);
            }
        }
        self.replacements.apply_to_terminator(self.function, block);
        self.fold_branch();
    }

    /// The one value that a phi takes, apart from itself and undef, if that is defined on every path.
    fn only_input(&mut self, phi: Inst) -> Option<Value> {
        let function = &*self.function;
        let (result, all) = (function.result(phi), function.operands(phi));
        let mut inputs = all.iter().filter(|&&x| x != result && !function.is_undef(x));
        let Some(&first) = inputs.next() else { return Some(self.function.undef(function.ty(result))) };
        let home = function.def_inst(first).map(|inst| function.block_of(inst));
        let is_defined = |home| {
            let is_on_each_edge = || !all.iter().any(|&input| function.is_undef(input));
            home < self.block && (self.dominators.dominates(home, self.block) || is_on_each_edge())
        };
        (inputs.all(|&other| other == first) && home.is_none_or(is_defined)).then_some(first)
    }

    fn fold_branch(&mut self) {
        let &Terminator::Branch { condition, targets: [if_true, if_false] } =
            self.function.terminator(self.block)
        else {
            return;
        };
        let folded = if let Some(bit) = self.function.as_const(condition) {
            let (taken, dropped) = if bit == 0 { (if_false, if_true) } else { (if_true, if_false) };
            if self.function.preds(dropped).len() > WIDEST_JOIN {
                return;
            }
            self.has_folded_branch = true;
            Terminator::Jump(taken)
        } else if let Some(condition) = self.as_not(condition) {
            Terminator::Branch { condition, targets: [if_false, if_true] }
        } else {
            return;
        };
        self.function.set_terminator(self.block, folded);
    }

    /// Whether the instruction has become unnecessary.
    fn replace(&mut self, inst: Inst) -> bool {
        canonicalize(self.function, inst);
        let (op, results) = (self.function.op(inst), self.function.results(inst));
        if !op.effects().is_pure() {
            self.fold_address(inst);
            if let Some(constants) = loaded_constants(self.function, self.module, inst) {
                results.zip(constants).for_each(|(old, new)| self.replacements.insert(old, new));
                return true;
            }
        }
        let count = self.function.operands(inst).len();
        if results.len() != 1 || !(1..=3).contains(&count) {
            return self.does_nothing(inst);
        }
        let given = self.function.operands(inst);
        let operands = [given[0], given[count / 2], given[count - 1]];
        let (result, built) = (results.at(0), self.function.insts(self.block).len());
        self.has_built_illegal = false;
        match self.fold(op, &operands[..count], self.function.ty(result), self.function.flags(inst)) {
            Some(value) if !self.has_built_illegal => {
                self.replacements.insert(result, value);
                true
            }
            _ => {
                self.function.drain_insts(self.block, built).for_each(drop);
                false
            }
        }
    }

    /// The result of a pure operation of up to three operands: folded, or else appended.
    pub fn make(&mut self, op: Op, operands: &[Value], ty: Type, flags: Flags) -> Value {
        let reordered = swapped(self.function, op, operands);
        let (op, operands) = reordered.as_ref().map_or((op, operands), |(op, values)| (*op, values));
        self.depth += 1;
        let folded = (self.depth < Self::MAX_DEPTH).then(|| self.fold(op, operands, ty, flags)).flatten();
        self.depth -= 1;
        folded.unwrap_or_else(|| {
            let from = self.function.ty(operands[0]);
            self.has_built_illegal |= self.legal_for.is_some_and(|target| !is_legal(op, from, ty, target));
            let new = self.function.create_inst(op, operands, &[ty], flags, self.location);
            self.function.append(self.block, new);
            self.function.result(new)
        })
    }
}
