//! Logic on lane masks, and `select`.

use amdgcn_ir::{self as ir, BinaryOp, Op, Type};
use amdgcn_isa::Opcode::{self, *};

use crate::isel::location::Condition;
use crate::isel::selector::Selector;
use crate::isel::word::{Word, all_scalar};
use crate::mir::{ExecMode, Operand};

const AND: [Opcode; 2] = [SAndB32, SAndB64];
const AND_NOT: [Opcode; 2] = [SAndn2B32, SAndn2B64];
const OR: [Opcode; 2] = [SOrB32, SOrB64];
const OR_NOT: [Opcode; 2] = [SOrn2B32, SOrn2B64];
const NAND: [Opcode; 2] = [SNandB32, SNandB64];
const NOR: [Opcode; 2] = [SNorB32, SNorB64];
const XOR: [Opcode; 2] = [SXorB32, SXorB64];
const XNOR: [Opcode; 2] = [SXnorB32, SXnorB64];

/// A lane mask, or its complement.
#[derive(Clone, Copy)]
struct Term {
    mask: Operand,
    is_negated: bool,
}

impl Term {
    fn negated(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }

    fn known(self) -> Option<bool> {
        Word::of(self.mask)?.as_const().map(|bits| (bits != 0) != self.is_negated)
    }
}

impl From<Operand> for Term {
    fn from(mask: Operand) -> Self {
        Self { mask, is_negated: false }
    }
}

impl Selector<'_> {
    /// A comparison, or logic on `I1`.
    pub(super) fn boolean(&mut self, inst: ir::Inst) {
        let (result, op, operands) = (self.ir.result(inst), self.ir.op(inst), self.ir.operands(inst));
        let mask = match (op, self.without_negation(result)) {
            (_, (inner, true)) => {
                let inverted =
                    self.foldable(inner).and_then(|(op, operands)| self.comparison(op, operands, true));
                inverted.unwrap_or_else(|| self.mask_of(self.term(inner).negated()))
            }
            (Op::Binary(op), _) => {
                let term = self.logic(op, self.term(operands[0]), self.term(operands[1]));
                self.mask_of(term)
            }
            _ => self.comparison(op, operands, false).unwrap_or(Word::ZERO.into()),
        };
        self.define_mask(result, mask);
    }

    fn term(&self, value: ir::Value) -> Term {
        let (value, is_negated) = self.without_negation(value);
        Term { mask: self.mask(value), is_negated }
    }

    fn mask_of(&mut self, term: Term) -> Operand {
        match term.known() {
            Some(holds) => self.as_mask(Condition::Known(holds)),
            None if term.is_negated => self.mask_op([SNotB32, SNotB64], &[term.mask]),
            None => term.mask,
        }
    }

    fn logic(&mut self, op: BinaryOp, a: Term, b: Term) -> Term {
        use BinaryOp::{And, Or};
        let (a, b) = if a.known().is_some() || a.is_negated && b.known().is_none() { (b, a) } else { (a, b) };
        let opcodes = match (op, b.known(), a.is_negated, b.is_negated) {
            (And, Some(false), ..) | (Or, Some(true), ..) => return b,
            (And, Some(true), ..) | (_, Some(false), ..) => return a,
            (_, Some(true), ..) => return a.negated(),
            (And, _, false, false) => AND,
            (And, _, false, true) => AND_NOT,
            (And, ..) => NOR,
            (Or, _, false, false) => OR,
            (Or, _, false, true) => OR_NOT,
            (Or, ..) => NAND,
            (_, _, false, true) => XNOR,
            _ => XOR,
        };
        self.mask_op(opcodes, &[a.mask, b.mask]).into()
    }

    pub(super) fn select_value(
        &mut self,
        condition: ir::Value,
        a: ir::Value,
        b: ir::Value,
        result: ir::Value,
    ) {
        let (condition, is_negated) = self.without_negation(condition);
        let (a, b) = if is_negated { (b, a) } else { (a, b) };
        match self.ir.ty(result) {
            Type::I1 => {
                let chosen = self.select_mask(self.mask(condition).into(), self.term(a), self.term(b));
                let mask = self.mask_of(chosen);
                self.define_mask(result, mask);
            }
            Type::I64 | Type::F64 => {
                let (a, b) = (self.pair(a), self.pair(b));
                let pair = [0, 1].map(|part| self.select_word(condition, a[part], b[part]));
                self.define_pair(result, pair);
            }
            Type::F32 if let Some(word) = self.select_float(condition, a, b) => self.define(result, word),
            // The exponent by which an expansion scales its operand.
            Type::I32
                if [a, b].into_iter().all(|arm| self.ir.as_const(arm).is_some())
                    && let Some(word) = self.select_float(condition, a, b) =>
            {
                self.define(result, word)
            }
            _ => {
                let word = self.select_word(condition, self.word(a), self.word(b));
                self.define(result, word);
            }
        }
    }

    fn select_mask(&mut self, condition: Term, a: Term, b: Term) -> Term {
        use BinaryOp::{And, Or};
        match (a.known(), b.known()) {
            (Some(true), _) => self.logic(Or, condition, b),
            (_, Some(true)) => self.logic(Or, condition.negated(), a),
            _ => {
                let parts = [self.logic(And, condition, a), self.logic(And, condition.negated(), b)];
                self.logic(Or, parts[0], parts[1])
            }
        }
    }

    /// `v_cndmask` applies source modifiers, and spares the scalar unit a test of a lane mask.
    fn select_float(&mut self, condition: ir::Value, a: ir::Value, b: ir::Value) -> Option<Word> {
        let (a, b) = (self.float_source(a), self.float_source(b));
        let is_float_test = matches!(self.ir.def_op(condition), Some((Op::FCmp(_), _)));
        let mask = self.mask(condition);
        let gains = !(a.is_plain() && b.is_plain()) || is_float_test && !self.target.has_salu_float();
        (gains && mask.file().is_some() && self.exec_mode == ExecMode::Any).then(|| self.blend(mask, a, b))
    }

    pub(super) fn select_word(&mut self, condition: ir::Value, a: Word, b: Word) -> Word {
        // In a whole-wave region a uniform phi's mask would lack the inactive lanes.
        if all_scalar(&[a, b]) || self.exec_mode != ExecMode::Any {
            return self.choose_by(condition, a, b);
        }
        self.choose(Condition::of_mask(self.mask(condition)), a, b)
    }
}
