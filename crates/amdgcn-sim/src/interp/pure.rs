//! The instructions that only compute, which are most of a run.

use amdgcn_ir::{BinaryOp, EntityMap, Function, Inst, Op, Type, Value};
use amdgcn_isa::Target;

use super::alu::Alu;
use super::fusion::{fusible_values, idle_flags};
use super::interpreter::Interpreter;
use super::plan::{Reach, is_arithmetic};
use crate::math::lanes;

/// Such an instruction, with all that can be looked up before it runs.
pub struct Pure {
    alu: Alu,
    /// Its operands, of which it has `count`. The last stands in for any that are missing.
    pub sources: [Value; 3],
    types: [Type; 3],
    count: u8,
    pub result: Value,
}

impl Pure {
    pub fn all_of(function: &Function, target: Target) -> EntityMap<Inst, Option<Self>> {
        let is_fusible = fusible_values(function);
        let mut all: EntityMap<_, _> = (0..function.inst_count()).map(|_| None).collect();
        for inst in function.all_insts().filter(|&inst| is_arithmetic(function.op(inst))) {
            let operands = function.operands(inst);
            let is_constant = operands.iter().all(|&operand| is_constant(function, operand, 4));
            let sources = std::array::from_fn(|index| operands[index.min(operands.len() - 1)]);
            all[inst] = Some(Self {
                alu: Alu::new(function, inst, is_constant, target).without(idle_flags(
                    function,
                    inst,
                    &is_fusible,
                )),
                sources,
                types: sources.map(|source| function.ty(source)),
                count: operands.len() as u8,
                result: function.result(inst),
            });
        }
        all
    }

    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = (Value, Type)> {
        (0..usize::from(self.count).min(3)).map(|index| (self.sources[index], self.types[index]))
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.alu.to
    }

    #[inline]
    pub fn is_bitcast(&self) -> bool {
        matches!(self.alu.op, Op::BITCAST)
    }

    /// The operands that its code loops on. The loop ends whatever they hold.
    #[inline]
    fn trip_counts(&self) -> &[Value] {
        match self.alu.op {
            Op::Binary(BinaryOp::FRem) if self.ty() == Type::F64 => &self.sources,
            Op::Binary(BinaryOp::PowI) => &self.sources[1..],
            _ => &[],
        }
    }
}

/// Whether a compiler could fold a value, looking no deeper than `depth` instructions.
fn is_constant(function: &Function, value: Value, depth: u32) -> bool {
    match function.def_op(value) {
        Some((op, operands)) if (is_arithmetic(op) || matches!(op, Op::ApInt { .. })) && depth > 0 => {
            operands.iter().all(|&operand| is_constant(function, operand, depth - 1))
        }
        _ => function.as_const(value).is_some(),
    }
}

impl Interpreter<'_> {
    #[inline]
    pub(super) fn compute(&mut self, inst: Inst, pure: &Pure) {
        for &count in pure.trip_counts() {
            self.outcome.undef_addresses |=
                lanes(self.active).any(|lane| self.values.get(count, lane).unknown != 0);
        }
        let alu = match self.flushes_dynamic {
            true => &pure.alu.flushing_dynamic(self.function.attributes.float_mode),
            false => &pure.alu,
        };
        let [a, b, c] = pure.sources;
        if self.plan.reach[inst] > Reach::Helpers {
            self.compute_beyond(inst, alu, pure.sources);
        } else if self.is_alone() || self.is_uniform(&pure.sources) {
            let datum = alu.evaluate([self.values.at(a, 0), self.values.at(b, 0), self.values.at(c, 0)]);
            self.broadcast(pure.result, self.active, datum);
        } else {
            self.values.compute(pure.result, self.active, pure.sources, |operands| alu.evaluate(operands));
        }
    }

    /// In more lanes than the active ones.
    #[cold]
    fn compute_beyond(&mut self, inst: Inst, alu: &Alu, sources: [Value; 3]) {
        self.define(inst, |this, lane| {
            alu.evaluate(sources.map(|source| this.peek(source, lane)).each_ref())
        });
    }
}
