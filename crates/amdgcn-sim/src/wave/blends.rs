//! Follows `a & c | b & !c` on lane masks, which holds wherever `a` and `b` do even if `c` is undefined.

use amdgcn_isa::{Opcode, Operand, RegRange, Unit};

use super::bits::Bits;
use super::program::Step;
use super::registers::Registers;

/// The parts of a blend that are still in their registers.
#[derive(Default)]
pub struct Blend {
    terms: Vec<Term>,
    /// The registers of two terms that belong together, and the bits that one of them is sure to have.
    pairs: Vec<([RegRange; 2], u64)>,
}

/// A register that holds an undefined condition, or its opposite, in the bits of `ones`.
#[derive(Clone, Copy)]
struct Term {
    def: RegRange,
    condition: RegRange,
    is_negated: bool,
    ones: u64,
}

impl Blend {
    /// Notes the instruction that is about to run. If that completes a blend, gives the sure ones of its result.
    #[inline]
    pub fn follow(&mut self, step: &Step, registers: &Registers) -> Option<(RegRange, u64)> {
        let is_idle = self.terms.is_empty() && self.pairs.is_empty();
        if is_idle && step.footprint.unit != Unit::Salu { None } else { self.note(step, registers) }
    }

    fn note(&mut self, step: &Step, registers: &Registers) -> Option<(RegRange, u64)> {
        let (mut completed, mut terms, mut pairs) = (None, Vec::new(), Vec::new());
        if let (&[def], &[Operand::Reg(a), Operand::Reg(b)]) = (&step.inst.defs[..], &step.inst.srcs[..]) {
            match step.inst.op {
                Opcode::SOrB32 | Opcode::SOrB64 => {
                    let pair = self.pairs.iter().find(|(defs, _)| *defs == [a, b] || *defs == [b, a]);
                    completed = pair.map(|&(_, ones)| (def, ones));
                }
                Opcode::SAndB32 | Opcode::SAndB64 => terms = terms_of(def, [a, b], false, registers),
                Opcode::SAndn2B32 | Opcode::SAndn2B64 => terms = terms_of(def, [a, b], true, registers),
                _ => {}
            }
        }
        if terms.is_empty() && self.terms.is_empty() && self.pairs.is_empty() {
            return None;
        }
        let is_kept = |range: RegRange| !step.footprint.writes.meets([range].into_iter().collect());
        for new in &terms {
            let opposites = self.terms.iter().filter(|old| {
                old.condition == new.condition && old.is_negated != new.is_negated && is_kept(old.def)
            });
            pairs.extend(opposites.map(|old| ([old.def, new.def], old.ones & new.ones)));
        }
        self.pairs.retain(|(defs, _)| defs.iter().all(|&def| is_kept(def)));
        self.pairs.append(&mut pairs);
        self.terms.retain(|term| is_kept(term.def) && is_kept(term.condition));
        self.terms.extend(terms.into_iter().filter(|term| is_kept(term.condition)));
        completed
    }

    /// After the last instruction, defines what `follow` found to be sure.
    pub fn complete((def, ones): (RegRange, u64), registers: &mut Registers) {
        registers.write_scalar(def, registers.scalar(def) | Bits::known(ones));
    }
}

/// Either source of a conjunction may be the condition.
fn terms_of(def: RegRange, sources: [RegRange; 2], negates_second: bool, registers: &Registers) -> Vec<Term> {
    let [first, second] = sources.map(|source| registers.scalar(source));
    let factors = [first, if negates_second { !second } else { second }];
    let term = |index: usize| Term {
        def,
        condition: sources[index],
        is_negated: negates_second && index == 1,
        ones: factors[1 - index].bounds()[0],
    };
    (0..2).filter(|&index| !factors[index].is_known()).map(term).collect()
}
