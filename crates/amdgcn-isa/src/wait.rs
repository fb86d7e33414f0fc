//! The immediates of `s_waitcnt` and `s_waitcnt_depctr`.

use crate::bits::{ABSENT, Bits, bit, bits};
use crate::{Features, Generation, Target};

/// How many operations of each kind `s_waitcnt` leaves outstanding. The largest value is no wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waitcnt {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
}

impl Waitcnt {
    /// The low and high part of `vmcnt`, then `expcnt` and `lgkmcnt`.
    const fn fields(generation: Generation) -> [Bits; 4] {
        match generation {
            Generation::Gfx9 => [bits(0, 4), bits(14, 2), bits(4, 3), bits(8, 4)],
            Generation::Gfx10 => [bits(0, 4), bits(14, 2), bits(4, 3), bits(8, 6)],
            Generation::Gfx11 | Generation::Gfx12 => [bits(10, 6), ABSENT, bits(0, 3), bits(4, 6)],
            _ => [bits(0, 4), ABSENT, bits(4, 3), bits(8, 4)],
        }
    }

    /// The counts that wait for nothing.
    pub const fn none(generation: Generation) -> Self {
        Self::from_imm(u16::MAX, generation)
    }

    pub const fn from_imm(imm: u16, generation: Generation) -> Self {
        let ([vm, vm_high, exp, lgkm], imm) = (Self::fields(generation), imm as u128);
        Self {
            vm: (vm.read(imm) | vm_high.read(imm) << 4) as u8,
            exp: exp.read(imm) as u8,
            lgkm: lgkm.read(imm) as u8,
        }
    }

    /// A count that is too large for its field waits for nothing.
    pub fn imm(self, generation: Generation) -> u16 {
        let ([vm, vm_high, exp, lgkm], none) = (Self::fields(generation), Self::none(generation));
        let vm_count = self.vm.min(none.vm);
        let others = exp.place(self.exp.min(none.exp)) | lgkm.place(self.lgkm.min(none.lgkm));
        (vm.place(vm_count) | vm_high.place(vm_count >> 4) | others) as u16
    }
}

/// A counter of ALU work in flight, which `s_waitcnt_depctr` (`s_wait_alu`) can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depctr {
    HoldCnt,
    /// SALU writes of SGPRs.
    SaSdst,
    /// VALU writes of VGPRs.
    VaVdst,
    /// VALU writes of SGPRs.
    VaSdst,
    /// VALU reads of SGPRs.
    VaSsrc,
    /// VALU writes of `vcc`.
    VaVcc,
    /// Reads of VGPRs by memory instructions.
    VmVsrc,
}

impl Depctr {
    pub const ALL: [Self; 7] =
        [Self::HoldCnt, Self::SaSdst, Self::VaVdst, Self::VaSdst, Self::VaSsrc, Self::VaVcc, Self::VmVsrc];

    const fn field(self) -> Bits {
        [bit(7), bit(0), bits(12, 4), bits(9, 3), bit(8), bit(1), bits(2, 3)][self as usize]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["hold_cnt", "sa_sdst", "va_vdst", "va_sdst", "va_ssrc", "va_vcc", "vm_vsrc"][self as usize]
    }

    /// The immediate that waits for nothing.
    pub const fn none(target: Target) -> u16 {
        if target.has_feature(Features::GFX10_3) { 0xff9f } else { 0xff1f }
    }

    /// The bits to clear in an immediate so that it waits until this counter is zero.
    pub fn mask(self) -> u16 {
        self.field().place(u32::MAX) as u16
    }

    /// The count that an immediate waits for.
    pub const fn count(self, imm: u16) -> u32 {
        self.field().read(imm as u128)
    }
}
