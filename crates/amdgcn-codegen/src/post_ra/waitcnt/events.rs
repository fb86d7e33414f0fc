//! What each instruction leaves outstanding.

use amdgcn_isa::Generation::{Gfx6, Gfx12};
use amdgcn_isa::image::BaseOp;
use amdgcn_isa::{Features, Format, Inst, Mods, Opcode, Target, Unit};

use super::counters::Counter;

/// Vector memory reads of one kind write their results in order, before GFX12.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadKind {
    Load,
    Sample,
    Bvh,
}

pub fn image_read_kind(base: BaseOp) -> ReadKind {
    match base {
        BaseOp::Bvh(_) => ReadKind::Bvh,
        BaseOp::MsaaLoad | BaseOp::MsaaLoadX => ReadKind::Sample,
        _ if base.has_sampler() => ReadKind::Sample,
        _ => ReadKind::Load,
    }
}

/// Operations of one counter and one queue finish in the order in which they were issued.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Queue {
    /// In no order at all.
    None,
    Main,
    /// Samples, where they may overtake the other vector reads.
    Samples,
    Colors,
    Positions,
    Parameters,
    ParameterLoads,
}

/// Which registers are off limits until an operation has finished.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    /// The results, which must be neither read nor written. A later read of this kind may write them.
    Results(Option<ReadKind>),
    /// The data that is sent, which must not be written.
    Data,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Event {
    pub counter: Counter,
    pub queue: Queue,
    pub hold: Hold,
}

/// The kind of a vector memory read whose writes stay in order with those of its kind.
pub fn write_order(inst: &Inst, target: Target) -> Option<ReadKind> {
    match (inst.op.info().format, inst.mods) {
        _ if target.generation() == Gfx12 => None,
        (_, Mods::Image(mods)) => {
            let kind = image_read_kind(mods.base);
            let may_be_load = kind == ReadKind::Sample && target.has_feature(Features::POINT_SAMPLE_ACCEL);
            (!may_be_load).then_some(kind)
        }
        (Format::Mubuf | Format::Mtbuf | Format::Global | Format::Scratch, _) => Some(ReadKind::Load),
        _ => None,
    }
}

pub fn for_each_event(inst: &Inst, target: Target, mut visit: impl FnMut(Event)) {
    let mut event = |counter: Counter, queue, hold| {
        visit(Event { counter: counter.on(target.generation()), queue, hold })
    };
    let results = Hold::Results(if inst.unit() == Unit::Vmem { write_order(inst, target) } else { None });
    match (inst.unit(), inst.mods) {
        (Unit::Smem, _) => event(Counter::Scalar, Queue::None, results),
        _ if matches!(inst.op, Opcode::SSendmsg | Opcode::SSendmsghalt)
            || inst.op.is_message_with_result() =>
        {
            event(Counter::Scalar, Queue::None, results)
        }
        (Unit::Lds, Mods::Ds(mods)) if mods.gds => {
            event(Counter::Lds, Queue::None, results);
            event(Counter::Export, Queue::None, Hold::Data);
        }
        (Unit::Lds, _) => event(Counter::Lds, Queue::Main, results),
        (Unit::LdsDir, _) => event(Counter::Export, Queue::ParameterLoads, results),
        (Unit::Export, Mods::Export(mods)) if mods.target >= 32 => {
            event(Counter::Export, Queue::Parameters, Hold::Data)
        }
        (Unit::Export, Mods::Export(mods)) if (12..=16).contains(&mods.target) => {
            event(Counter::Export, Queue::Positions, Hold::Data);
        }
        (Unit::Export, Mods::Export(mods)) if mods.target > 16 => {
            event(Counter::Export, Queue::None, Hold::Data)
        }
        (Unit::Export, _) => event(Counter::Export, Queue::Colors, Hold::Data),
        (Unit::Vmem, _) => {
            let is_flat = inst.op.info().format == Format::Flat;
            let is_cache_control = inst.op != Opcode::Image && inst.op.mem_op().is_none();
            let queue = if is_flat || is_cache_control { Queue::None } else { Queue::Main };
            event(vector_counter(inst), queue, results);
            if is_flat {
                event(Counter::Lds, Queue::None, results);
            }
            if target.generation() == Gfx6 && writes_memory(inst) {
                event(Counter::Export, Queue::Main, Hold::Data);
            }
        }
        _ => {}
    }
}

fn writes_memory(inst: &Inst) -> bool {
    match inst.mods {
        Mods::Image(mods) => mods.base.writes_memory(),
        _ => inst.op.mem_op().is_some_and(|op| !op.is_load()),
    }
}

fn vector_counter(inst: &Inst) -> Counter {
    let kind = if let Mods::Image(mods) = inst.mods { image_read_kind(mods.base) } else { ReadKind::Load };
    match kind {
        ReadKind::Sample => Counter::Sample,
        ReadKind::Bvh => Counter::Bvh,
        _ if matches!(inst.op, Opcode::GlobalWb | Opcode::GlobalWbinv) => Counter::Store,
        _ if inst.defs.is_empty() && writes_memory(inst) => Counter::Store,
        _ => Counter::Load,
    }
}
