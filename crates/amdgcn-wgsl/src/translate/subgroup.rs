//! The subgroup and quad functions. A subgroup is a wave.

use amdgcn_lower::shader::{BinaryOp, Builder, Builtin, Type, Value};
use naga::{CollectiveOperation, Direction, Expression, GatherMode, Handle, SubgroupOperation};

use super::data::Data;
use super::state::{Frame, Translator};
use crate::error::Result;

impl<'a> Translator<'a> {
    pub fn ballot(&mut self, frame: &Frame<'a>, predicate: Option<Handle<Expression>>) -> Result<Data<'a>> {
        let e = self.e;
        let predicate =
            predicate.map_or_else(|| Ok(e.literal(Type::Bool, true)), |it| self.scalar(frame, it))?;
        let [low, high] = e.num(|b| b.ballot(predicate.value)).split(Type::U32);
        Ok(Data::of([low, high, low.like(0), low.like(0)]))
    }

    pub fn gather_lanes(
        &mut self,
        frame: &Frame<'a>,
        mode: GatherMode,
        x: Handle<Expression>,
    ) -> Result<Data<'a>> {
        let (e, x) = (self.e, self.data(frame, x)?);
        let each = |step: &dyn Fn(&mut Builder, Value) -> Value| Ok(x.map(|x| e.num(|b| step(b, x.value))));
        let mut operand = |handle| self.scalar(frame, handle).map(|it| it.convert(Type::U32));
        let own = || e.num(|b| b.builtin(Builtin::LaneId));
        let lane = match mode {
            GatherMode::BroadcastFirst => return each(&|b, x| b.read_first(x)),
            GatherMode::Broadcast(lane) => {
                return operand(lane).and_then(|lane| each(&|b, x| b.read_lane(x, lane)));
            }
            GatherMode::QuadSwap(direction) => return each(&|b, x| b.quad_permute(x, partners(direction))),
            GatherMode::QuadBroadcast(lane) => match operand(lane)? {
                lane if let Some(lane) = lane.as_constant() => {
                    return each(&|b, x| b.quad_permute(x, [lane as u8 & 3; 4]));
                }
                lane => (own() & !3u32) | (lane & 3),
            },
            GatherMode::Shuffle(lane) => operand(lane)?,
            GatherMode::ShuffleDown(delta) => own() + operand(delta)?,
            GatherMode::ShuffleUp(delta) => own() - operand(delta)?,
            GatherMode::ShuffleXor(mask) => own() ^ operand(mask)?,
        };
        each(&|b, x| b.shuffle(x, lane))
    }

    pub fn combine_lanes(&self, op: SubgroupOperation, over: CollectiveOperation, x: &Data<'a>) -> Data<'a> {
        let op = match op {
            SubgroupOperation::All | SubgroupOperation::And => BinaryOp::And,
            SubgroupOperation::Any | SubgroupOperation::Or => BinaryOp::Or,
            SubgroupOperation::Xor => BinaryOp::Xor,
            SubgroupOperation::Add => BinaryOp::Add,
            SubgroupOperation::Mul => BinaryOp::Mul,
            SubgroupOperation::Min => BinaryOp::Min,
            SubgroupOperation::Max => BinaryOp::Max,
        };
        let step = match over {
            CollectiveOperation::Reduce => Builder::reduce,
            CollectiveOperation::InclusiveScan => Builder::inclusive_scan,
            CollectiveOperation::ExclusiveScan => Builder::exclusive_scan,
        };
        x.map(|x| x.e.num(|b| step(b, op, x.value)))
    }
}

fn partners(direction: Direction) -> [u8; 4] {
    match direction {
        Direction::X => [1, 0, 3, 2],
        Direction::Y => [2, 3, 0, 1],
        Direction::Diagonal => [3, 2, 1, 0],
    }
}
