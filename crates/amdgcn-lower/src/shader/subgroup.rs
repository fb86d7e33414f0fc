//! The steps that see the other lanes of a wave or a quad.

use amdgcn_ir::{self as ir, IntPredicate, LaneOp, Op};

use super::arithmetic::arithmetic;
use super::builder::Builder;
use super::convert::convert;
use super::lanes;
use super::operand::Operand;
use super::ops::BinaryOp;
use super::scan::{self, Span};
use super::types::{Class, Type, Value};

/// A subgroup is a wave. The lanes that take part are those that reach the step together. A pixel shader's helper
/// lanes always take part in [`Self::quad_permute`], and may in the others.
impl Builder {
    /// A `U64` with a bit for each lane where the condition holds.
    pub fn ballot(&mut self, condition: Value) -> Value {
        self.begin("ballot");
        let condition = self.expect(condition, Type::Bool, "the condition");
        self.emit(Op::Lane(LaneOp::Ballot), &[condition], Type::U64)
    }

    /// True in the first lane alone.
    pub fn elect(&mut self) -> Value {
        self.begin("elect");
        let target = self.target.machine;
        self.build(Type::Bool, |b| {
            let lane = lanes::lane_id(b, target);
            let first = lanes::on_dwords(b, LaneOp::ReadFirstLane, lane, &[]);
            b.icmp(IntPredicate::Eq, lane, first)
        })
    }

    /// The `x` of the first lane.
    pub fn read_first(&mut self, x: Value) -> Value {
        self.begin("read_first");
        self.move_between_lanes(LaneOp::ReadFirstLane, x, &[])
    }

    /// The `x` of one lane, whose `U32` number is the same in all lanes. It is any value if that lane takes no part.
    pub fn read_lane(&mut self, x: Value, lane: impl Into<Operand>) -> Value {
        self.begin("read_lane");
        let lane = self.operand(lane.into(), Type::U32, "the lane");
        self.move_between_lanes(LaneOp::Read, x, &[lane])
    }

    /// As [`Self::read_lane`], where each lane names its own source.
    pub fn shuffle(&mut self, x: Value, lane: impl Into<Operand>) -> Value {
        self.begin("shuffle");
        let lane = self.operand(lane.into(), Type::U32, "the lane");
        self.move_between_lanes(LaneOp::Shuffle, x, &[lane])
    }

    /// Gives each lane of a quad the `x` of the lane, from 0 to 3, that `from` names for it.
    ///
    /// `[1, 0, 3, 2]` swaps the quad's columns, `[2, 3, 0, 1]` swaps its rows, and `[n; 4]` broadcasts.
    pub fn quad_permute(&mut self, x: Value, from: [u8; 4]) -> Value {
        self.begin("quad_permute");
        if let Some(lane) = from.into_iter().find(|&lane| lane >= 4) {
            self.refuse(format!("a quad has no lane {lane}"), "choose one from 0 to 3");
            return self.stand_in(x.ty);
        }
        let (id, target) = (self.own(x), self.target.machine);
        self.build(x.ty, |b| {
            let moved = lanes::permute_quad(b, id, from, target);
            lanes::with_helpers(b, moved)
        })
    }

    /// Combines the `x` of all lanes by `Add`, `Mul`, `Min`, `Max`, `And`, `Or` or `Xor`.
    ///
    /// Of conditions, `And` says whether all hold and `Or` whether any does. Floats are combined as a balanced tree.
    pub fn reduce(&mut self, op: BinaryOp, x: Value) -> Value {
        self.begin("reduce");
        if x.ty == Type::Bool && matches!(op, BinaryOp::And | BinaryOp::Or) {
            return self.vote(op == BinaryOp::And, x);
        }
        self.combine(op, x, Span::Cluster(self.target.wave_size()))
    }

    /// As [`Self::reduce`], within each cluster of `lanes` neighbours: a power of two, up to the wave's size.
    pub fn reduce_clusters(&mut self, op: BinaryOp, x: Value, lanes: u32) -> Value {
        self.begin("reduce_clusters");
        let wave = self.target.wave_size();
        if !lanes.is_power_of_two() || lanes > wave {
            self.refuse(
                format!("a cluster cannot have {lanes} lanes"),
                &format!("choose a power of two up to {wave}"),
            );
            return self.stand_in(x.ty);
        }
        self.combine(op, x, Span::Cluster(lanes))
    }

    /// As [`Self::reduce`], of each lane and those below it.
    pub fn inclusive_scan(&mut self, op: BinaryOp, x: Value) -> Value {
        self.begin("inclusive_scan");
        self.combine(op, x, Span::Inclusive)
    }

    /// As [`Self::reduce`], of the lanes below each. The first lane gets the operation's identity.
    pub fn exclusive_scan(&mut self, op: BinaryOp, x: Value) -> Value {
        self.begin("exclusive_scan");
        self.combine(op, x, Span::Exclusive)
    }

    fn move_between_lanes(&mut self, op: LaneOp, x: Value, others: &[ir::Value]) -> Value {
        let id = self.own(x);
        self.build(x.ty, |b| lanes::on_dwords(b, op, id, others))
    }

    /// Whether a condition holds in all lanes, or else in any.
    fn vote(&mut self, needs_all: bool, condition: Value) -> Value {
        let (condition, mask) = (self.own(condition), lanes::mask_type(self.target.machine));
        self.build(Type::Bool, |b| {
            let decides = b.binary_const(ir::BinaryOp::Xor, condition, needs_all.into());
            let (deciding, none) = (b.value(Op::Lane(LaneOp::Ballot), &[decides], mask), b.constant(mask, 0));
            b.icmp(if needs_all { IntPredicate::Eq } else { IntPredicate::Ne }, deciding, none)
        })
    }

    fn combine(&mut self, op: BinaryOp, x: Value, span: Span) -> Value {
        use BinaryOp::*;
        if !matches!(op, Add | Mul | Min | Max | And | Or | Xor) {
            self.refuse(format!("{op:?} cannot combine lanes"), "choose Add, Mul, Min, Max, And, Or or Xor");
            return self.stand_in(x.ty);
        }
        let Some(plain) = arithmetic(op, x.ty) else { return self.undefined_for(op, x.ty) };
        let wide = match x.ty.class() {
            _ if x.ty.bits() >= 32 => x.ty,
            Class::Float => Type::F32,
            Class::Signed => Type::I32,
            Class::Unsigned | Class::Bool => Type::U32,
        };
        let (id, target) = (self.own(x), self.target.machine);
        self.build(x.ty, |b| {
            let widened = convert(b, id, x.ty, wide);
            let mut result = scan::combine(b, plain, widened, span, target);
            // The identity of the wide type must become that of the narrow one.
            if span == Span::Exclusive && wide != x.ty && x.ty.is_signed() && matches!(op, Min | Max) {
                let largest = x.ty.ir().mask() >> 1;
                result = b.binary_const(plain, result, if op == Min { largest } else { !largest });
            }
            convert(b, result, wide, x.ty)
        })
    }
}
