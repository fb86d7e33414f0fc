//! A kernel descriptor, and the registers that the hardware sets up by it ("Kernel Descriptor" and "Initial Kernel
//! Execution State" in AMDGPUUsage).

use amdgcn_isa::{Features, Generation, Reg, Target};

use crate::inputs::dispatch::{DISPATCH_ID, DISPATCH_PACKET, Dispatch, KERNARG_SEGMENT, QUEUE};
use crate::math::lanes;
use crate::wave::Wave;
use crate::world::{Address, Memory, SCRATCH_BASE, Word};

/// The wave's offset into scratch memory.
const WAVE_OFFSET: u32 = 0x4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub lds_bytes: u32,
    private_bytes: u32,
    kernarg_bytes: u32,
    pub rsrc1: u32,
    rsrc2: u32,
    properties: u16,
    preload: u16,
}

impl Descriptor {
    pub fn new(bytes: &[u8; 64]) -> Self {
        let dword = |index: usize| u32::from_le_bytes(bytes.as_chunks().0[index]);
        Self {
            lds_bytes: dword(0),
            private_bytes: dword(1),
            kernarg_bytes: dword(2),
            rsrc1: dword(12),
            rsrc2: dword(13),
            properties: dword(14) as u16,
            preload: (dword(14) >> 16) as u16,
        }
    }

    fn enables(&self, bit: usize) -> bool {
        self.rsrc2 >> bit & 1 == 1
    }

    fn has_property(&self, bit: usize) -> bool {
        self.properties >> bit & 1 == 1
    }

    /// The scratch memory of each lane, unless the stack is dynamic.
    pub fn scratch_bytes(&self) -> Option<u64> {
        (!self.has_property(11)).then_some(if self.enables(0) { self.private_bytes.into() } else { 0 })
    }

    /// What keeps the kernel from being launched as its source needs. `argument_bytes` is what that may read.
    pub fn fault(&self, target: Target, argument_bytes: u64) -> Option<&'static str> {
        let count = self.user_sgpr_count();
        if self.has_property(10) == target.is_wave64() {
            Some("the kernel descriptor asks for the other wave size")
        } else if count < self.user_sgprs(None).len() || count > 16 {
            Some("the kernel descriptor's count of user SGPRs does not fit those that it enables")
        } else if self.kernarg_bytes != 0 && u64::from(self.kernarg_bytes) < argument_bytes {
            Some("the kernel descriptor's kernarg segment is too small for the arguments")
        } else if target.generation() >= Generation::Gfx11 && (self.has_property(0) || self.has_property(5)) {
            Some("the kernel descriptor asks for scratch SGPRs that this chip does not set up")
        } else {
            None
        }
    }

    fn user_sgpr_count(&self) -> usize {
        self.rsrc2 as usize >> 1 & 0x1f
    }

    fn user_sgprs(&self, memory: Option<&Memory>) -> Vec<Word> {
        let pair = |bits: u64| vec![bits as u32, (bits >> 32) as u32];
        let offered = [
            [pair(SCRATCH_BASE), vec![u32::MAX, 0]].concat(),
            pair(DISPATCH_PACKET),
            pair(QUEUE),
            pair(KERNARG_SEGMENT),
            pair(DISPATCH_ID),
            pair(SCRATCH_BASE),
            vec![self.private_bytes.next_multiple_of(4)],
        ];
        let enabled = offered.into_iter().enumerate().filter(|&(bit, _)| self.has_property(bit));
        let first = u64::from(self.preload >> 7);
        let preloaded = (first..first + u64::from(self.preload & 0x7f)).map(|index| {
            memory.map_or(Word::UNKNOWN, |it| it.load(Address::global(KERNARG_SEGMENT + 4 * index)))
        });
        enabled.flat_map(|(_, dwords)| dwords).map(Word::exact).chain(preloaded).collect()
    }

    /// Defines the registers that the descriptor asks for, and no others.
    pub fn start(&self, wave: &mut Wave, target: Target, dispatch: &Dispatch, memory: &Memory) {
        let generation = target.generation();
        let mut sgprs = self.user_sgprs(Some(memory));
        sgprs.resize(self.user_sgpr_count(), Word::UNKNOWN);
        let [x, y, z] = [0, 1, 2].map(|axis| self.enables(7 + axis).then_some(dispatch.group_id[axis]));
        if generation >= Generation::Gfx12 {
            x.into_iter().for_each(|x| wave.write(Reg::TTMP0.offset(9), 0, x.into()));
            let both = y.or(z).map(|_| y.unwrap_or(0) | z.unwrap_or(0) << 16);
            both.into_iter().for_each(|both| wave.write(Reg::TTMP0.offset(7), 0, both.into()));
        } else {
            sgprs.extend([x, y, z].into_iter().flatten().map(Word::exact));
        }
        sgprs.extend(self.enables(10).then_some(Word::UNKNOWN));
        sgprs.extend((self.enables(0) && generation < Generation::Gfx11).then_some(Word::exact(WAVE_OFFSET)));
        (0..).zip(sgprs).for_each(|(index, word)| wave.write(Reg::sgpr(index), 0, word));

        let axes = (1 + (self.rsrc2 >> 11 & 3) as usize).min(3);
        let is_packed = generation >= Generation::Gfx11 || target.has_feature(Features::GFX90A);
        for lane in lanes(wave.exec()) {
            let ids = (0..).zip(dispatch.item_id(lane)).take(axes);
            if is_packed {
                wave.write(Reg::VGPR0, lane, Word::exact(ids.map(|(axis, id)| id << (10 * axis)).sum()));
            } else {
                ids.for_each(|(axis, id)| wave.write(Reg::vgpr(axis), lane, id.into()));
            }
        }
    }
}
