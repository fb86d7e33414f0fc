//! Machine peepholes: joins an ALU instruction and the definition of one of its sources into one instruction.
//!
//! Each block is walked backwards, so a pattern is matched from its root and the largest one wins (maximal
//! munch). The counterparts are `aco_optimizer.cpp`, and LLVM's `SIFoldOperands` and three-operand patterns.
//!
//! A new rule is a function in `float` or `integer`, and a line in its list of rules. It gets an instruction,
//! finds the definitions of its sources with `Matcher::sole_def`, and returns what `Matcher::build` makes
//! of an opcode and sources. The walk drops the definitions that are then unread.

mod alu;
mod copies;
mod float;
mod integer;
mod matcher;
mod uses;
mod vcc;
mod zero_sign;

use amdgcn_ir::{Context, FloatMode};
use amdgcn_isa::Target;

use self::alu::Alu;
use self::copies::Copies;
use self::matcher::Matcher;
use self::uses::Uses;
use crate::float_op::FloatOp;
use crate::mir::{Block, Function, Implicit, Inst, Motion, Operand, Values};

/// Gives an instruction of the same unit with the same result.
type Rule = fn(&Alu, &Matcher<'_>) -> Option<Alu>;

/// Of each list, the first that matches is applied.
const FLOAT_RULES: &[Rule] = &[float::multiply_add, float::bounds, float::nested_extremes];
const INTEGER_RULES: &[Rule] = &[
    integer::bit_field,
    integer::bounds,
    integer::bit_select,
    integer::and_not,
    integer::three_operands,
    integer::scalar_pair,
    float::negated_product,
];

pub fn peephole(function: &mut Function, cx: &Context<'_>) {
    let mut walk = Walk {
        target: cx.target,
        mode: function.info.attributes.float_mode.on(cx.target),
        uses: Uses::new(function),
        values: &mut function.values,
        copies: Copies::default(),
        is_dropped: Vec::new(),
    };
    function.blocks.iter_mut().rev().for_each(|block| walk.visit_block(block));
}

struct Walk<'a> {
    target: Target,
    mode: FloatMode,
    values: &'a mut Values,
    uses: Uses,
    copies: Copies,
    /// For each instruction of the current block.
    is_dropped: Vec<bool>,
}

impl Walk<'_> {
    fn visit_block(&mut self, block: &mut Block) {
        let insts = &mut block.insts;
        self.is_dropped.clear();
        self.is_dropped.resize(insts.len(), false);
        self.note_positions(insts);
        for position in (0..insts.len()).rev() {
            if let Some(writer) = vcc::direct_writer(&self.matcher(&insts[..=position])) {
                insts[writer].defs[1] = insts[position].defs[0];
                self.drop(insts, position);
            } else if self.position_of(&insts[position]) == Some(position) {
                self.visit(&mut insts[..=position]);
            }
        }
        for &result in insts.iter().filter_map(|inst| inst.defs.first()) {
            self.uses.set_position(self.values, result, None);
        }
        let (mut position, mut kept) = (0, 0);
        let mut copies: Vec<_> = self.copies.drain().collect();
        for (before, _) in &mut copies {
            kept += self.is_dropped[position..*before].iter().filter(|&&is_dropped| !is_dropped).count();
            position = std::mem::replace(before, kept);
        }
        let mut is_dropped = self.is_dropped.iter();
        insts.retain(|_| is_dropped.next() == Some(&false));
        block.insert_before(copies);
    }

    /// An instruction may be changed or dropped if nothing but its first result matters.
    fn note_positions(&mut self, insts: &[Inst]) {
        let mut live = Implicit::empty();
        for (position, inst) in insts.iter().enumerate().rev() {
            let writes = inst.implicit_writes();
            if let [result, others @ ..] = &inst.defs[..]
                && inst.side_effect_free
                && inst.motion == Motion::Free
                && !live.intersects(writes)
                && others.iter().all(|other| other.file().is_none())
            {
                self.uses.set_position(self.values, *result, Some(position));
            }
            live = (live - writes) | inst.implicit_reads();
        }
    }

    fn position_of(&self, inst: &Inst) -> Option<usize> {
        self.uses.of(self.values, *inst.defs.first()?)?.position
    }

    fn matcher<'a>(&'a self, insts: &'a [Inst]) -> Matcher<'a> {
        Matcher { target: self.target, mode: self.mode, values: self.values, uses: &self.uses, insts }
    }

    /// Tries the rules on the last instruction, and then to make it a modifier of its source's definition.
    fn visit(&mut self, insts: &mut [Inst]) {
        let position = insts.len() - 1;
        let Some(mut alu) = Alu::of(&insts[position]) else { return };
        let result = insts[position].defs[0];
        let rules = if FloatOp::of(alu.op).is_some() { FLOAT_RULES } else { INTEGER_RULES };
        if let Some(joined) = rules.iter().find_map(|rule| rule(&alu, &self.matcher(insts))) {
            debug_assert_eq!(joined.is_scalar(), alu.is_scalar());
            alu = joined;
            self.replace(insts, position, alu, result);
        }
        if let Some((def, modified)) = float::output_modifier(&alu, &self.matcher(insts)) {
            self.drop(insts, position);
            self.uses.set_position(self.values, insts[def].defs[0], None);
            self.replace(insts, def, modified, result);
        } else if let Some(mixed) = float::mixed_precision(&alu, &self.matcher(insts)) {
            self.replace(insts, position, mixed, result);
        } else {
            let hidden = zero_sign::hidden_sources(&alu, self.matcher(insts).hides_zero_sign());
            hidden.for_each(|src| self.uses.note_hidden_sign(src.operand));
        }
    }

    fn replace(&mut self, insts: &mut [Inst], position: usize, mut alu: Alu, result: Operand) {
        // What a copy reads counts as read here.
        self.uses.count(self.values, &alu.into_inst(result, &insts[position]), 1);
        if let Some((source, file)) = alu.needed_copy(self.target) {
            alu = alu.with_operand(source, self.copies.get(source, file, position, self.values));
        }
        let new = alu.legal_form(self.target).unwrap_or(alu).into_inst(result, &insts[position]);
        self.uses.set_position(self.values, result, Some(position));
        let old = std::mem::replace(&mut insts[position], new);
        self.uses.count(self.values, &old, -1);
        let mut released = old.srcs;
        while let Some(src) = released.pop() {
            if let Some(uses) = self.uses.of(self.values, src).filter(|uses| uses.count == 0)
                && let Some(def) =
                    uses.position.filter(|&def| self.values.of(&insts[def].defs[0]) == self.values.of(&src))
            {
                self.drop(insts, def);
                released.extend_from_slice(&insts[def].srcs);
            }
        }
    }

    fn drop(&mut self, insts: &[Inst], position: usize) {
        self.is_dropped[position] = true;
        self.uses.count(self.values, &insts[position], -1);
        self.uses.set_position(self.values, insts[position].defs[0], None);
    }
}
