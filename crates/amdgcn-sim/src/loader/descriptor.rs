//! A kernel descriptor, and the user SGPRs that it asks for ("Kernel Descriptor" and "Initial Kernel
//! Execution State" in AMDGPUUsage).

use amdgcn_isa::{Generation, Target, WaveSize};

use super::start::Rsrc2;
use crate::world::{SCRATCH_BASE, SCRATCH_DESCRIPTOR, Word};

/// What the command processor can put in a kernel's user SGPRs.
#[derive(Clone, Copy, Default)]
pub struct Pointers {
    pub packet: u64,
    pub queue: u64,
    pub kernarg: u64,
    pub dispatch_id: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub lds_bytes: u32,
    pub private_bytes: u32,
    kernarg_bytes: u32,
    pub rsrc1: u32,
    pub rsrc2: Rsrc2,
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
            rsrc2: Rsrc2(dword(13)),
            properties: dword(14) as u16,
            preload: (dword(14) >> 16) as u16,
        }
    }

    fn has_property(&self, bit: usize) -> bool {
        self.properties >> bit & 1 == 1
    }

    pub fn wave_size(&self) -> WaveSize {
        if self.has_property(10) { WaveSize::Wave32 } else { WaveSize::Wave64 }
    }

    /// The scratch memory of each lane, unless the stack is dynamic.
    pub fn scratch_bytes(&self) -> Option<u64> {
        (!self.has_property(11)).then_some(if self.rsrc2.enables_scratch() {
            self.private_bytes.into()
        } else {
            0
        })
    }

    /// What keeps the kernel from being launched as its source needs. `argument_bytes` is what that may read.
    pub fn fault(&self, target: Target, argument_bytes: u64) -> Option<&'static str> {
        let count = self.rsrc2.user_sgprs();
        if self.wave_size() != target.wave_size() {
            Some("the kernel descriptor asks for the other wave size")
        } else if count < self.user_sgprs(Pointers::default(), |_| Word::UNKNOWN).len() || count > 16 {
            Some("the kernel descriptor's count of user SGPRs does not fit those that it enables")
        } else if self.kernarg_bytes != 0 && u64::from(self.kernarg_bytes) < argument_bytes {
            Some("the kernel descriptor's kernarg segment is too small for the arguments")
        } else if target.generation() >= Generation::Gfx11 && (self.has_property(0) || self.has_property(5)) {
            Some("the kernel descriptor asks for scratch SGPRs that this chip does not set up")
        } else {
            None
        }
    }

    /// `argument` gives the dword at an address in the kernarg segment, for the arguments that are preloaded.
    pub fn user_sgprs(&self, pointers: Pointers, argument: impl Fn(u64) -> Word) -> Vec<Word> {
        let pair = |bits: u64| vec![bits as u32, (bits >> 32) as u32];
        let offered = [
            SCRATCH_DESCRIPTOR.to_vec(),
            pair(pointers.packet),
            pair(pointers.queue),
            pair(pointers.kernarg),
            pair(pointers.dispatch_id),
            pair(SCRATCH_BASE),
            vec![self.private_bytes.saturating_add(3) & !3],
        ];
        let enabled = offered.into_iter().enumerate().filter(|&(bit, _)| self.has_property(bit));
        let first = u64::from(self.preload >> 7);
        let preloaded = first..first + u64::from(self.preload & 0x7f);
        let preloaded = preloaded.map(|index| argument(pointers.kernarg.wrapping_add(4 * index)));
        enabled.flat_map(|(_, dwords)| dwords).map(Word::exact).chain(preloaded).collect()
    }
}
