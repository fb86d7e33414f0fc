//! What a wave does that leaves nothing in memory: its messages, its waits and its clock readings.
//!
//! Each side of a check notes its own, and [`Signals::missing_from`] holds the machine's to the reference's.

use std::collections::BTreeMap;

use amdgcn_ir::{Counter, SystemValue};
use amdgcn_isa::{Generation, Inst, Opcode, Target, Waitcnt};
use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{Address, Space};
use super::barriers::Barriers;
use super::word::Word;

/// The `hwreg` number of the shader clock, or of its low dword.
const SHADER_CYCLES: u16 = 29;

#[derive(Clone, Debug, Default)]
pub struct Signals {
    /// Each message with its data in M0, where that counts and is known.
    messages: FxHashSet<(u16, Option<u32>)>,
    /// The least count that was awaited on each counter before the first barrier. Such a wait may be for what
    /// an earlier shader part left outstanding, which no register shows.
    early_waits: BTreeMap<&'static str, u16>,
    has_met_barrier: bool,
    /// The reference notes them only where a workgroup can have several waves.
    pub barriers: Barriers,
    /// Whether the readings of the clock come in one order under every compiler.
    pub is_timed: bool,
    pub clock_readings: u32,
    /// For each address, the least and the most readings that came before an access to it.
    accesses: FxHashMap<Address, [u32; 2]>,
}

impl Signals {
    pub(super) fn replay(&self) -> Self {
        Self { is_timed: self.is_timed, ..Self::default() }
    }

    pub fn note_message(&mut self, message: u16, m0: Option<u32>, generation: Generation) {
        // The interrupt, the geometry shader's two, and the request for vertex and primitive space.
        let takes_data = matches!(message & 0xf, 1 | 9)
            || generation < Generation::Gfx11 && matches!(message & 0xf, 2 | 3);
        self.messages.extend([(message, None), (message, m0.filter(|_| takes_data))]);
    }

    pub fn note_message_with_result(&mut self, message: u16) {
        self.messages.insert((message, None));
        self.clock_readings += u32::from(message == u16::from(SystemValue::GET_REALTIME));
    }

    pub fn note_barrier(&mut self) {
        self.has_met_barrier = true;
    }

    pub fn note_waitcnt(&mut self, imm: u16, generation: Generation) {
        let [asked, none] = [Waitcnt::from_imm(imm, generation), Waitcnt::none(generation)];
        self.note_count("vmcnt", asked.vm.into(), none.vm.into());
        self.note_count("expcnt", asked.exp.into(), none.exp.into());
        self.note_count("lgkmcnt", asked.lgkm.into(), none.lgkm.into());
    }

    pub fn note_wait(&mut self, counter: Counter, count: u16) {
        let (name, none) = match counter {
            Counter::Load => ("loadcnt", 63),
            Counter::Store => ("storecnt", 63),
            Counter::Sample => ("samplecnt", 63),
            Counter::Bvh => ("bvhcnt", 7),
            Counter::Export => ("expcnt", 7),
            Counter::Ds => ("dscnt", 63),
            Counter::Scalar => ("kmcnt", 31),
        };
        self.note_count(name, count, none);
    }

    fn note_count(&mut self, counter: &'static str, count: u16, none: u16) {
        if count < none && !self.has_met_barrier {
            let least = self.early_waits.entry(counter).or_insert(count);
            *least = count.min(*least);
        }
    }

    pub fn note_clock(&mut self) {
        self.clock_readings += 1;
    }

    pub fn note_hardware_register(&mut self, imm: u16) {
        self.clock_readings += u32::from(imm & 0x3f == SHADER_CYCLES);
    }

    pub fn note_access(&mut self, address: Address) {
        self.barriers.note_access(address.space);
        self.note_access_between(address, [self.clock_readings; 2]);
    }

    /// A read of memory that never changes, which a compiler may make at any time.
    pub fn note_invariant_read(&mut self, address: Address) {
        self.note_access_between(address, [0, u32::MAX]);
    }

    fn note_access_between(&mut self, address: Address, [first, last]: [u32; 2]) {
        if self.is_timed && !matches!(address.space, Space::Scratch { .. }) {
            let span = self.accesses.entry(address).or_insert([first, last]);
            *span = [span[0].min(first), span[1].max(last)];
        }
    }

    pub fn note_machine_inst(&mut self, inst: &Inst, m0: Word, target: Target) {
        use Opcode::*;
        let (imm, generation) = (inst.imm(), target.generation());
        self.barriers.passed += u32::from(matches!(inst.op, SBarrier | SBarrierWait));
        match inst.op {
            SSendmsg | SSendmsghalt => self.note_message(imm, m0.is_exact().then_some(m0.bits), generation),
            SSendmsgRtnB32 | SSendmsgRtnB64 => self.note_message_with_result(imm),
            SBarrier | SBarrierSignal => self.note_barrier(),
            SMemtime | SMemrealtime => self.note_clock(),
            SGetregB32 => self.note_hardware_register(imm),
            SWaitcnt => self.note_waitcnt(imm, generation),
            SWaitLoadcnt => self.note_wait(Counter::Load, imm),
            SWaitStorecnt => self.note_wait(Counter::Store, imm),
            SWaitSamplecnt => self.note_wait(Counter::Sample, imm),
            SWaitBvhcnt => self.note_wait(Counter::Bvh, imm),
            SWaitExpcnt => self.note_wait(Counter::Export, imm),
            SWaitDscnt => self.note_wait(Counter::Ds, imm),
            SWaitKmcnt => self.note_wait(Counter::Scalar, imm),
            SWaitLoadcntDscnt | SWaitStorecntDscnt => {
                self.note_wait(
                    if inst.op == SWaitLoadcntDscnt { Counter::Load } else { Counter::Store },
                    imm >> 8,
                );
                self.note_wait(Counter::Ds, imm & 0xff);
            }
            _ => {}
        }
    }

    /// Describes the first of the reference's signals that the machine did not give.
    pub fn missing_from(&self, machine: &Self) -> Option<String> {
        if let Some((message, m0)) = self.messages.difference(&machine.messages).min() {
            let data = m0.map(|m0| format!(" with {m0:#x} in m0")).unwrap_or_default();
            return Some(format!("message {message:#x} is never sent{data}"));
        }
        let (asked, passed) = (self.barriers.passed, machine.barriers.passed);
        if passed < asked {
            return Some(format!(
                "a barrier is missing: the code passes {passed} where the source passes {asked}"
            ));
        }
        let is_dropped =
            |&(counter, count): &(_, &u16)| machine.early_waits.get(counter).is_none_or(|it| it > count);
        if let Some((counter, count)) = self.early_waits.iter().find(is_dropped) {
            return Some(format!("the wait for {counter}({count}) that the source asks for is missing"));
        }
        let has_moved = |(address, actual): &(&Address, &[u32; 2])| {
            self.accesses.get(address).is_some_and(|span| actual[0] < span[0] || actual[1] > span[1])
        };
        let (address, _) = machine.accesses.iter().filter(has_moved).min()?;
        Some(format!("the access to {address} has moved across a reading of the clock"))
    }
}
