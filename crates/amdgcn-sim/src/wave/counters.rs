//! The wait counters: which registers a memory instruction may still write or read.
//!
//! A counter sums several queues. When at most `n` operations are outstanding, all but the last `n` of
//! each ordered queue are done, whatever the other queues hold. An unordered queue needs `n` = 0.

use std::ops::Range;

use amdgcn_isa::Generation::{Gfx6, Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::image::{BaseOp, Level};
use amdgcn_isa::{Features, Format, Inst, Mods, OpFlags, Opcode, Reg, Target, Unit};

use super::footprint::{RegSet, image_base};
use super::program::Step;
use crate::world::Shared;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Queue {
    /// All of `vmcnt` that has no counter of its own on this chip.
    Load,
    Sample,
    Bvh,
    Store,
    Lds,
    Gds,
    /// Scalar loads, in any order.
    Scalar,
    /// Messages, in any order.
    Message,
    /// Before GFX10 a flat access leaves both its counters in any order.
    FlatMemory,
    FlatLds,
    ColourExport,
    PositionExport,
    ParameterExport,
    /// GFX6 reads the data of a store late, and every chip that of a GDS access.
    StoreData,
    ParameterLoad,
}

use Queue::*;

const QUEUES: usize = ParameterLoad as usize + 1;
const VMCNT: &[Queue] = &[Load, FlatMemory];
const LGKMCNT: &[Queue] = &[Lds, Gds, Scalar, Message, FlatLds];
const EXPCNT: &[Queue] = &[ColourExport, PositionExport, ParameterExport, StoreData, ParameterLoad];
/// The wave stalls rather than let `expcnt` pass this.
const MAX_EXPCNT: u32 = 7;

/// Results of one kind are written in the order of their instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum WriteOrder {
    Unordered,
    Plain,
    Sampler,
    Bvh,
    Lds,
    Parameter,
}

/// An operation's place in its queue, counted from 1.
#[derive(Clone, Copy, Debug)]
struct Ticket {
    queue: Queue,
    position: u32,
}

/// The registers that one instruction has yet to write, or to read.
#[derive(Clone, Copy, Debug)]
struct InFlight {
    registers: RegSet,
    tickets: [Option<Ticket>; 2],
    /// `None` for registers that are read.
    order: Option<WriteOrder>,
}

/// How an instruction touches a register too early.
pub enum Conflict {
    Read(Reg),
    Overwrite(Reg),
    OverwriteOfData(Reg),
}

pub struct Counters {
    target: Target,
    /// Whether samples and ray queries have queues of their own, and so may finish ahead of earlier loads.
    has_sample_queue: bool,
    issued: [u32; QUEUES],
    done: [u32; QUEUES],
    /// The places of the last accesses whose order other waves can see.
    shared: [u32; QUEUES],
    in_flight: Vec<InFlight>,
    /// The union of the registers in `in_flight`.
    busy: RegSet,
    /// The global memory that the outstanding scalar loads read.
    scalar_reads: Vec<Range<u64>>,
    /// Whether stores of the shader part before may be outstanding, ahead of all that `issued` counts.
    has_inherited_stores: bool,
}

impl Counters {
    pub fn new(target: Target, is_memory_ordered: bool) -> Self {
        let [issued, done, shared] = [[0; QUEUES]; 3];
        Self {
            target,
            has_sample_queue: target.generation() >= Gfx12
                || target.generation() >= Gfx10 && !is_memory_ordered,
            issued,
            done,
            shared,
            in_flight: Vec::new(),
            busy: RegSet::EMPTY,
            scalar_reads: Vec::new(),
            has_inherited_stores: false,
        }
    }

    /// Applies the instruction's waits, checks its registers, and counts what it starts.
    pub fn issue(&mut self, step: &Step) -> Result<(), Conflict> {
        let Step { inst, footprint, .. } = step;
        if let Mods::Vinterp { wait_exp, .. } = inst.mods {
            self.wait(EXPCNT, wait_exp.into());
        }
        if footprint.touches().meets(self.busy) {
            self.check(step)?;
        }
        match footprint.unit {
            _ if matches!(inst.op, Opcode::SSendmsg | Opcode::SSendmsghalt)
                || inst.op.is_message_with_result() =>
            {
                self.start(step)
            }
            Unit::Salu | Unit::Valu => {}
            Unit::Control => self.apply_wait(inst),
            _ => self.start(step),
        }
        Ok(())
    }

    pub fn any_pending_result(&self) -> Option<Reg> {
        self.in_flight
            .iter()
            .filter(|entry| entry.order.is_some())
            .find_map(|entry| entry.registers.iter().next())
    }

    pub fn scalar_loads_pending(&self) -> bool {
        self.is_pending(&[Scalar])
    }

    /// Says of the last instruction, a scalar load, which global memory it reads.
    pub fn note_scalar_read(&mut self, bytes: Range<u64>) {
        self.scalar_reads.push(bytes);
    }

    /// Scalar loads take another way to memory than stores, so nothing but a wait orders the two.
    pub fn is_being_read(&self, bytes: Range<u64>) -> bool {
        self.scalar_reads.iter().any(|read| read.start < bytes.end && bytes.start < read.end)
    }

    /// A part waits for all but its stores before it returns. Those matter where [`Self::any_pending_release`] says so.
    pub fn inherit_stores(&mut self) {
        self.has_inherited_stores = self.target.generation() >= Gfx10 && !self.target.cu_mode();
    }

    pub fn has_inherited_stores(&self) -> bool {
        self.has_inherited_stores
    }

    pub fn vector_memory_pending(&self) -> bool {
        self.is_pending(self.vmcnt()) || self.is_pending(&[Store])
    }

    /// What the next shader part must not find outstanding, although it holds no result.
    pub fn any_pending_effect(&self) -> Option<&'static str> {
        let effects = [
            (&[Lds, Gds, FlatLds][..], "an LDS access"),
            (&[Message], "a message"),
            (EXPCNT, "an export or a store's data"),
        ];
        effects.into_iter().find(|(queues, _)| self.is_pending(queues)).map(|(_, what)| what)
    }

    /// Says of the last instruction that it accessed LDS, or wrote memory that is not private.
    pub fn note_shared_access(&mut self, is_lds: bool) {
        for &queue in if is_lds { &[Lds, FlatLds][..] } else { &[Store] } {
            self.shared[queue as usize] = self.issued[queue as usize];
        }
    }

    /// What a barrier must not find outstanding, of the accesses that the source has released. Only from GFX10 on, and
    /// not in CU mode, can the waves of a workgroup be behind different caches, so that their stores need a wait.
    pub fn any_pending_release(&self, released: Shared) -> Option<&'static str> {
        let is_pending = |queue: Queue| self.done[queue as usize] < self.shared[queue as usize];
        if released.lds && (is_pending(Lds) || is_pending(FlatLds)) {
            Some("an access to LDS")
        } else {
            (released.global && is_pending(Store) && !self.target.cu_mode()).then_some("a store")
        }
    }

    /// Before GFX12, samples and ray queries have no counters of their own.
    fn vmcnt(&self) -> &'static [Queue] {
        if self.target.generation() < Gfx12 { &[Load, FlatMemory, Sample, Bvh] } else { VMCNT }
    }

    fn is_pending(&self, queues: &[Queue]) -> bool {
        queues.iter().any(|&queue| self.done[queue as usize] < self.issued[queue as usize])
    }

    fn check(&self, step: &Step) -> Result<(), Conflict> {
        let own_order = self.write_order(&step.inst);
        for entry in &self.in_flight {
            let first_of = |set: RegSet| (set & entry.registers).iter().next();
            match (entry.order, first_of(step.footprint.reads), first_of(step.footprint.writes)) {
                (Some(_), Some(reg), _) => return Err(Conflict::Read(reg)),
                (Some(order), _, Some(reg)) if order != own_order || order == WriteOrder::Unordered => {
                    return Err(Conflict::Overwrite(reg));
                }
                (None, _, Some(reg)) => return Err(Conflict::OverwriteOfData(reg)),
                _ => {}
            }
        }
        Ok(())
    }

    fn write_order(&self, inst: &Inst) -> WriteOrder {
        let may_act_as_load =
            |base| self.target.has_feature(Features::POINT_SAMPLE_ACCEL) && is_plain_sample(base);
        match (inst.unit(), image_base(inst)) {
            (Unit::Lds, _) => WriteOrder::Lds,
            (Unit::LdsDir, _) => WriteOrder::Parameter,
            (Unit::Vmem, _) if self.target.generation() >= Gfx12 => WriteOrder::Unordered,
            (Unit::Vmem, _) if inst.op.info().format == Format::Flat => WriteOrder::Unordered,
            (_, Some(base)) if may_act_as_load(base) => WriteOrder::Unordered,
            (_, Some(BaseOp::Bvh(_))) => WriteOrder::Bvh,
            (_, Some(base)) if is_sampler_kind(base) => WriteOrder::Sampler,
            (Unit::Vmem, _) => WriteOrder::Plain,
            _ => WriteOrder::Unordered,
        }
    }

    fn start(&mut self, step: &Step) {
        let Step { inst, footprint, .. } = step;
        let tickets = self.queues(inst).map(|queue| queue.map(|queue| self.enqueue(queue)));
        if !footprint.writes.is_empty() {
            // The check has made sure that an earlier write to these registers lands first.
            self.in_flight.retain(|entry| !(entry.registers - footprint.writes).is_empty());
            self.track(InFlight {
                registers: footprint.writes,
                tickets,
                order: Some(self.write_order(inst)),
            });
        }
        if footprint.unit == Unit::Export {
            self.track(InFlight { registers: footprint.sent, tickets, order: None });
        } else if (self.target.generation() == Gfx6 || inst.uses_gds()) && !footprint.sent.is_empty() {
            let tickets = [Some(self.enqueue(StoreData)), None];
            // An atomic has read its data by the time it returns into the same registers.
            self.track(InFlight { registers: footprint.sent - footprint.writes, tickets, order: None });
        }
        if !footprint.sent.is_empty() || footprint.unit == Unit::LdsDir {
            self.wait(EXPCNT, MAX_EXPCNT);
        }
    }

    fn enqueue(&mut self, queue: Queue) -> Ticket {
        self.issued[queue as usize] += 1;
        Ticket { queue, position: self.issued[queue as usize] }
    }

    fn track(&mut self, entry: InFlight) {
        self.busy |= entry.registers;
        self.in_flight.push(entry);
    }

    fn queues(&self, inst: &Inst) -> [Option<Queue>; 2] {
        let (info, generation) = (inst.op.info(), self.target.generation());
        let queue = match (info.unit(), inst.mods) {
            (Unit::Smem, _) => Scalar,
            (Unit::Salu | Unit::Control, _) => Message,
            (Unit::Lds, _) if inst.uses_gds() => Gds,
            (Unit::Lds, _) => Lds,
            (Unit::LdsDir, _) => ParameterLoad,
            (Unit::Export, Mods::Export(export)) if export.target >= 32 => ParameterExport,
            (Unit::Export, Mods::Export(export)) if export.target >= 12 => PositionExport,
            (Unit::Export, _) => ColourExport,
            _ if inst.op == Opcode::GlobalInv => Load,
            _ if info.has(OpFlags::SIDE_EFFECTS) => return [None; 2],
            _ if info.format == Format::Flat && generation < Gfx10 => {
                return [Some(FlatMemory), Some(FlatLds)];
            }
            (_, Mods::Image(image)) if is_sampler_kind(image.base) && self.has_sample_queue => Sample,
            (_, Mods::Image(image)) if is_sampler_kind(image.base) => Load,
            (_, Mods::Image(image)) if image.base.is_bvh() && self.has_sample_queue => Bvh,
            _ if inst.defs.is_empty() && generation >= Gfx10 => Store,
            _ => Load,
        };
        [Some(queue), (info.format == Format::Flat).then_some(Lds)]
    }

    fn apply_wait(&mut self, inst: &Inst) {
        let imm = u32::from(inst.imm());
        let field = |first: u32, width: u32| imm >> first & ((1 << width) - 1);
        match inst.op {
            Opcode::SWaitcnt => {
                let (vm, exp, lgkm) = match self.target.generation() {
                    Gfx11 | Gfx12 => (field(10, 6), field(0, 3), field(4, 6)),
                    Gfx10 => (field(0, 4) | field(14, 2) << 4, field(4, 3), field(8, 6)),
                    Gfx9 => (field(0, 4) | field(14, 2) << 4, field(4, 3), field(8, 4)),
                    _ => (field(0, 4), field(4, 3), field(8, 4)),
                };
                self.wait(self.vmcnt(), vm);
                self.wait(EXPCNT, exp);
                self.wait(LGKMCNT, lgkm);
            }
            Opcode::SWaitcntVmcnt | Opcode::SWaitLoadcnt => self.wait(self.vmcnt(), field(0, 6)),
            Opcode::SWaitcntVscnt | Opcode::SWaitStorecnt => self.wait(&[Store], field(0, 6)),
            Opcode::SWaitcntExpcnt | Opcode::SWaitExpcnt => self.wait(EXPCNT, field(0, 3)),
            Opcode::SWaitcntLgkmcnt => self.wait(LGKMCNT, field(0, 6)),
            Opcode::SWaitSamplecnt => self.wait(&[Sample], field(0, 6)),
            Opcode::SWaitBvhcnt => self.wait(&[Bvh], field(0, 3)),
            Opcode::SWaitDscnt => self.wait(&[Lds], field(0, 6)),
            Opcode::SWaitKmcnt => self.wait(&[Scalar, Message], field(0, 5)),
            Opcode::SWaitLoadcntDscnt | Opcode::SWaitStorecntDscnt => {
                self.wait(if inst.op == Opcode::SWaitLoadcntDscnt { VMCNT } else { &[Store] }, field(8, 6));
                self.wait(&[Lds], field(0, 6));
            }
            Opcode::SWaitIdle => {
                [VMCNT, EXPCNT, LGKMCNT, &[Sample, Bvh, Store]]
                    .into_iter()
                    .for_each(|counter| self.wait(counter, 0));
            }
            _ => {}
        }
    }

    fn wait(&mut self, counter: &[Queue], outstanding: u32) {
        let before = self.done;
        for &queue in counter {
            match queue {
                Scalar if outstanding == 0 => self.scalar_reads.clear(),
                Store if outstanding <= self.issued[Store as usize] => self.has_inherited_stores = false,
                _ => {}
            }
            if outstanding == 0 || !matches!(queue, Scalar | Message | FlatMemory | FlatLds) {
                let done = &mut self.done[queue as usize];
                *done = self.issued[queue as usize].saturating_sub(outstanding).max(*done);
            }
        }
        if self.done != before {
            let is_pending = |ticket: &Ticket| ticket.position > self.done[ticket.queue as usize];
            self.in_flight.retain(|entry| entry.tickets.iter().flatten().any(is_pending));
            self.busy = self.in_flight.iter().fold(RegSet::EMPTY, |busy, entry| busy | entry.registers);
        }
    }
}

/// Samples, gathers, `get_lod` and both kinds of `msaa_load`.
pub fn is_sampler_kind(base: BaseOp) -> bool {
    base.has_sampler() || matches!(base, BaseOp::MsaaLoad | BaseOp::MsaaLoadX)
}

/// `sample`, `sample_l` and `sample_lz`.
fn is_plain_sample(base: BaseOp) -> bool {
    let BaseOp::Sample(form) = base else { return false };
    matches!(form.level, Level::Implicit | Level::Explicit | Level::Zero)
        && !(form.compare || form.clamp || form.offset)
}
