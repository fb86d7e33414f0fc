//! The operands at which a slightly wrong operation goes astray, and which chance seldom draws.

use amdgcn_ir::{BinaryOp, Op, Type, UnaryOp};

use super::observe::Sensitivity;
use super::solve::Solver;
use super::view::Run;
use crate::interp::trace::EventId;
use crate::math::low_bits;

/// A kind of value for the first operand of an operation.
#[derive(Clone, Copy)]
pub enum Edge {
    /// About this size, at which the code takes another way.
    Size(f64),
    /// All bits that a shift drops are set, so that one more would carry into the result.
    Carry,
}

/// The edges of an operation with a result of this type.
#[inline]
pub fn of(op: Op, ty: Type) -> &'static [Edge] {
    match op {
        Op::Unary(UnaryOp::Sqrt) if ty == Type::F32 => &[Edge::Size(1e34), Edge::Size(1e-34)],
        Op::Binary(BinaryOp::LShr | BinaryOp::AShr) if ty == Type::I32 => &[Edge::Carry],
        _ => &[],
    }
}

impl Edge {
    pub fn is_reached(self, run: Run, id: EventId) -> bool {
        match self {
            Self::Size(size) => (1e-3..1e3).contains(&(run.numbers(id)[0] / size)),
            Self::Carry => !run.bits(id)[0] & dropped(run, id) == 0,
        }
    }

    /// Whether a run at the edge counts. A size does in any case, as the root of a tiny number can seldom be made to show.
    pub fn counts(self, own: Sensitivity) -> bool {
        matches!(self, Self::Size(_)) || own.threshold <= 1.0
    }

    /// Whether the edge is left to the second lap, which only a function that is checked otherwise has time for.
    pub fn can_wait(self) -> bool {
        matches!(self, Self::Carry)
    }

    /// Asks for an operand at the edge.
    pub fn want(self, solver: &mut Solver, id: EventId) {
        let (run, operands) = (solver.run, solver.run.operands(id));
        match self {
            Self::Size(size) => {
                let plain = solver.random.plain(operands[0].ty);
                solver.want(operands[0], size * plain);
            }
            Self::Carry if !solver.is_fixed(operands[1].event()) && solver.random.one_in(2) => {
                solver.want(operands[1], 0.0);
            }
            Self::Carry => solver.objectives.push((operands[0].event(), run.bits(id)[0] | dropped(run, id))),
        }
    }
}

/// The bits that a shift to the right drops.
fn dropped(run: Run, shift: EventId) -> u64 {
    low_bits(run.bits(shift)[1] as u32 % 32)
}
