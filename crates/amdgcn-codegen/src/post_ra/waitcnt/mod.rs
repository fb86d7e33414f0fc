//! Inserts the waits for memory: each as late as possible, and for as few operations as possible.
//!
//! A forward dataflow analysis follows the registers that each outstanding operation holds. If an operation
//! is still outstanding, so are all later ones of its queue. A wait for the number of those later ones
//! therefore covers it, whatever else shares the counter.
//!
//! A wait that the source has written stays. A *soft* one, from a fence, stays only for the counters that
//! may be above zero. The counterparts are LLVM's `SIInsertWaitcnts` and ACO's `insert_waitcnt`.

mod counters;
mod events;

use amdgcn_ir::{Context, Os};
use amdgcn_isa::Generation::{Gfx7, Gfx9, Gfx10, Gfx12};
use amdgcn_isa::{Cache, Features, Format, Inst, Mods, OpFlags, Opcode, RegRange, Target, Unit};
pub use events::{ReadKind, image_read_kind};

use self::counters::{Counter, Wait};
use self::events::{Event, Hold, Queue, for_each_event, write_order};
use super::dataflow::{ForwardState, join_flag, solve_and_edit};
use super::edits::Edits;
use super::regs::{EXEC, RegSet, VCC, scalar_writes, scalars};
use crate::machine::Program;

/// The message that ends a geometry shader before GFX11, in the low four bits of the immediate.
const GS_DONE: u16 = 3;

pub fn insert_waitcnt(program: &mut Program, cx: &Context<'_>) {
    let mut entry = Outstanding {
        target: cx.target,
        samples_overtake: samples_overtake(program, cx),
        pending: Vec::new(),
        held: RegSet::default(),
        is_busy: [false; 7],
        loads_scalars: false,
        uses_gds: false,
        is_vccz_stale: false,
    };
    // The part before has waited for every counter but this one.
    entry.is_busy[Counter::Store as usize] =
        program.info.may_follow_a_part() && cx.target.generation() > Gfx9;
    solve_and_edit(program, entry);
}

/// On GFX10 and GFX11, samples and loads finish in order only with `MEM_ORDERED`. radeonsi sets that bit itself,
/// and leaves it off where it takes all of a shader's loads for scalar ones.
fn samples_overtake(program: &Program, cx: &Context<'_>) -> bool {
    program.info.has_vectorized_scalar_load
        && (Gfx10..Gfx12).contains(&cx.target.generation())
        && matches!(cx.module.os(), Os::Mesa | Os::Unknown)
}

/// Registers that an operation holds.
#[derive(Clone, Copy)]
struct Pending {
    regs: RegRange,
    event: Event,
    /// The count to wait for: how many operations of its queue came after it.
    later: u8,
}

#[derive(Clone)]
struct Outstanding {
    target: Target,
    samples_overtake: bool,
    pending: Vec<Pending>,
    /// All registers of `pending`: most instructions touch none of them.
    held: RegSet,
    /// Whether each counter may be above zero.
    is_busy: [bool; 7],
    loads_scalars: bool,
    uses_gds: bool,
    /// Before GFX10 only a write to all of `vcc` sets `vccz`. Before GFX8 a scalar load may undo that.
    is_vccz_stale: bool,
}

impl ForwardState for Outstanding {
    fn join(&mut self, other: &Self) -> bool {
        let mut has_grown = join_flag(&mut self.loads_scalars, other.loads_scalars)
            | join_flag(&mut self.uses_gds, other.uses_gds)
            | join_flag(&mut self.is_vccz_stale, other.is_vccz_stale);
        for (is_busy, other) in self.is_busy.iter_mut().zip(other.is_busy) {
            has_grown |= join_flag(is_busy, other);
        }
        other.pending.iter().fold(has_grown, |has_grown, &pending| self.hold(pending) | has_grown)
    }

    fn transfer(&mut self, insts: &mut [Inst], returns: bool, edits: &mut Edits) {
        let (generation, mut wait) = (self.target.generation(), Wait::NONE);
        for (position, inst) in insts.iter_mut().enumerate() {
            let info = inst.op.info();
            if info.has(OpFlags::WAIT) {
                let asked = Wait::of(inst, generation);
                if !matches!(inst.mods, Mods::SoftWait(_)) {
                    // Another part, or the driver, may have left something outstanding.
                    Counter::ALL.into_iter().for_each(|it| self.is_busy[it as usize] |= asked.awaits(it));
                }
                wait.combine(asked);
                edits.remove(position);
                continue;
            }
            if !self.pending.is_empty() {
                self.require_registers(inst, &mut wait);
            }
            self.require_order(inst, &mut wait);
            if let Mods::Vinterp { wait_exp, .. } = &mut inst.mods {
                self.fold_into(wait_exp, &mut wait);
            }
            self.wait(&mut wait, position, edits);
            for_each_event(inst, self.target, |event| self.issue(inst, event));
            if generation <= Gfx9 {
                self.follow_vccz(inst, position, edits);
            }
        }
        if returns {
            // The next part knows nothing of what is outstanding. Only stores can do it no harm.
            let awaited = Counter::ALL.into_iter().filter(|&counter| counter != Counter::Store);
            awaited.for_each(|counter| wait.require(counter, 0));
        }
        self.wait(&mut wait, insts.len(), edits);
    }
}

impl Outstanding {
    /// Adds to `wait` what `inst` needs before it may touch its registers.
    fn require_registers(&self, inst: &Inst, wait: &mut Wait) {
        let mut require = |range: RegRange, conflicts: &dyn Fn(Hold) -> bool| {
            for pending in
                self.pending.iter().filter(|it| it.regs.overlaps(range) && conflicts(it.event.hold))
            {
                wait.require(pending.event.counter, pending.later);
            }
        };
        let info = inst.op.info();
        for range in inst.src_regs().chain(info.has(OpFlags::READS_VCC).then_some(VCC)) {
            if self.held.meets(range) {
                require(range, &|hold| hold != Hold::Data);
            }
        }
        for range in inst.defs.iter().copied().chain(info.has(OpFlags::WRITES_EXEC).then_some(EXEC)) {
            if self.held.meets(range) {
                let order = write_order(inst, self.target);
                require(range, &|hold| order.is_none() || hold != Hold::Results(order));
            }
        }
    }

    /// Adds to `wait` what `inst` needs for other reasons than its registers.
    fn require_order(&self, inst: &Inst, wait: &mut Wait) {
        use Opcode::*;
        let generation = self.target.generation();
        match inst.op {
            // These chips cannot back a wave out of a barrier to serve its memory operations.
            SBarrier if generation <= Gfx9 && !self.target.has_feature(Features::GFX90A) => *wait = Wait::ALL,
            // A load in flight would bring old data back into the cache.
            BufferWbinvl1 | BufferWbinvl1Vol | BufferInvl2 | BufferGl0Inv | BufferGl1Inv => {
                wait.require(Counter::Load, 0)
            }
            // The next stage reads the ring as soon as the message arrives.
            SSendmsg | SSendmsghalt if generation <= Gfx10 && inst.imm() & 0xf == GS_DONE => {
                wait.require(Counter::Load, 0);
                wait.require(Counter::Store, 0);
            }
            // These could overtake an earlier access to GDS.
            op if op.is_always_gds() && self.uses_gds => wait.require(Counter::Lds, 0),
            SCbranchVccz | SCbranchVccnz if generation <= Gfx7 && self.loads_scalars => {
                wait.require(Counter::Lds, 0)
            }
            _ if generation == Gfx12 && is_system_store(inst) => {
                let memory = [Counter::Load, Counter::Sample, Counter::Bvh, Counter::Scalar, Counter::Store];
                memory.into_iter().for_each(|counter| wait.require(counter, 0));
            }
            _ => {}
        }
        // A scalar load takes another way to memory, on which a later store to its address could overtake it.
        if self.loads_scalars && stores_through_pointer(inst) {
            wait.require(Counter::Scalar.on(generation), 0);
        }
    }

    /// Moves the wait for parameter loads into an interpolation's own field.
    fn fold_into(&mut self, wait_exp: &mut u8, wait: &mut Wait) {
        *wait_exp = wait.count(Counter::Export).min(*wait_exp);
        wait.waive(Counter::Export);
        if *wait_exp <= Counter::Export.max_wait(self.target.generation()) {
            let mut own = Wait::NONE;
            own.require(Counter::Export, *wait_exp);
            self.retire(&own);
        }
    }

    fn wait(&mut self, wait: &mut Wait, position: usize, edits: &mut Edits) {
        if *wait == Wait::NONE {
            return;
        }
        let mut wait = std::mem::replace(wait, Wait::NONE);
        Counter::ALL
            .into_iter()
            .filter(|&counter| !self.is_busy[counter as usize])
            .for_each(|counter| wait.waive(counter));
        wait.emit(self.target.generation(), |inst| edits.insert(position, inst));
        self.retire(&wait);
    }

    fn retire(&mut self, wait: &Wait) {
        self.pending.retain(|pending| pending.later < wait.count(pending.event.counter));
        self.held = RegSet::default();
        self.pending.iter().for_each(|pending| self.held.insert(pending.regs));
        for counter in Counter::ALL {
            self.is_busy[counter as usize] &= wait.count(counter) > 0;
        }
        self.uses_gds &= wait.count(Counter::Lds) > 0;
        self.loads_scalars &= wait.count(Counter::Scalar.on(self.target.generation())) > 0;
    }

    fn issue(&mut self, inst: &Inst, mut event: Event) {
        if self.samples_overtake
            && matches!(inst.mods, Mods::Image(mods) if image_read_kind(mods.base) != ReadKind::Load)
        {
            event.queue = Queue::Samples;
        }
        self.is_busy[event.counter as usize] = true;
        self.uses_gds |= inst.uses_gds();
        self.loads_scalars |= inst.unit() == Unit::Smem;
        if event.queue != Queue::None {
            let limit = event.counter.max_wait(self.target.generation());
            let is_ahead =
                |it: &&mut Pending| (it.event.counter, it.event.queue) == (event.counter, event.queue);
            self.pending.iter_mut().filter(is_ahead).for_each(|it| it.later = limit.min(it.later + 1));
        }
        let mut hold = |regs| _ = self.hold(Pending { regs, event, later: 0 });
        match (event.hold, inst.unit()) {
            (Hold::Results(_), _) => inst.defs.iter().copied().for_each(hold),
            (Hold::Data, Unit::Vmem) => {
                inst.data_src().and_then(|data| inst.src(data).reg()).into_iter().for_each(hold)
            }
            // An export reads `exec` as late as its data.
            (Hold::Data, _) => inst.src_regs().chain([EXEC]).for_each(&mut hold),
        }
    }

    /// Notes held registers, and says whether that was news.
    fn hold(&mut self, new: Pending) -> bool {
        if self.held.meets(new.regs)
            && let Some(old) =
                self.pending.iter_mut().find(|old| (old.regs, old.event) == (new.regs, new.event))
        {
            let is_tighter = new.later < old.later;
            old.later = old.later.min(new.later);
            return is_tighter;
        }
        if !new.regs.is_null() {
            self.held.insert(new.regs);
            self.pending.push(new);
        }
        !new.regs.is_null()
    }

    fn follow_vccz(&mut self, inst: &Inst, position: usize, edits: &mut Edits) {
        if inst.op.info().has(OpFlags::READS_VCC) && std::mem::take(&mut self.is_vccz_stale) {
            edits.insert(position, Inst::new(Opcode::SMovB64, &[VCC], &[VCC.into()]));
        }
        let written = scalar_writes(inst) & scalars(VCC);
        if written != 0 {
            self.is_vccz_stale = written != scalars(VCC);
        }
        self.is_vccz_stale |= self.loads_scalars && self.target.generation() <= Gfx7;
    }
}

fn stores_through_pointer(inst: &Inst) -> bool {
    let info = inst.op.info();
    let has_pointer = matches!(info.format, Format::Flat | Format::Global)
        || matches!(inst.mods, Mods::Buffer(mods) if mods.addr64);
    has_pointer && info.has(OpFlags::STORES)
}

/// GFX12 lets such a store overtake the wave's earlier accesses.
fn is_system_store(inst: &Inst) -> bool {
    let (is_store, cache) = match inst.mods {
        Mods::Buffer(mods) => (inst.op.mem_op().is_some_and(|op| op.is_store()), mods.cache),
        Mods::Flat(mods) => (inst.op.mem_op().is_some_and(|op| op.is_store()), mods.cache),
        Mods::Image(mods) => {
            (matches!(mods.base, amdgcn_isa::image::BaseOp::Store { .. }), Cache(mods.cache.0))
        }
        _ => return false,
    };
    is_store && cache.contains(Cache::SCOPE_SYS)
}
