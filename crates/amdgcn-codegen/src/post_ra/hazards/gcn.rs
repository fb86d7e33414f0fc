//! GFX6 to GFX9, where every hazard passes after a few wait states.

use amdgcn_isa::Generation::{Gfx6, Gfx9};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::image::ImageFlags;
use amdgcn_isa::{
    BufferSrc, Features, FlatSrc, Format, ImageSrc, Inst, Mods, OpFlags, RegRange, Target, Unit,
};

use super::recent::Recent;
use super::rules::{Fixes, Rules, wait_states};
use crate::post_ra::regs::{EXEC, M0, VCC};

#[derive(Clone, Copy, PartialEq)]
enum Cause {
    /// `VMEMReadSGPRVALUDefHazard`, `SMRDReadVALUDefHazard`, and the RWLane, DivFMas and DPP hazards.
    ValuWroteScalar,
    /// The DPP hazard.
    ValuWroteVector,
    /// The SMRD hazard of GFX6.
    SaluWroteScalar,
    /// `ReadM0SendMsgHazard` and `ReadM0MovRelInterpHazard`.
    SaluWroteM0,
    /// `12DWordStoreHazard`: a wide store reads its data one cycle late.
    StoreData,
    /// ACO's VINTRP hazard of GFX6.
    Interpolated,
    /// The dot-product part of gfx90a's MAI hazards.
    DotProduct,
    /// The GetReg and SetReg hazards. Noted under `m0`, whichever hardware register it is.
    Setreg,
}

impl Cause {
    /// The wait states that its most demanding consumer needs.
    const fn duration(self) -> u8 {
        match self {
            Self::ValuWroteScalar => 5,
            Self::SaluWroteScalar => 4,
            Self::DotProduct => 3,
            Self::ValuWroteVector | Self::Setreg => 2,
            Self::SaluWroteM0 | Self::StoreData | Self::Interpolated => 1,
        }
    }
}

#[derive(Clone)]
pub struct State {
    recent: Recent<Cause>,
    has_dpp: bool,
}

impl State {
    pub fn new(has_dpp: bool) -> Self {
        Self { recent: Recent::new(), has_dpp }
    }

    /// The wait states that are missing for `needed` to have passed since `cause` touched these registers.
    fn missing(&self, needed: u8, cause: Cause, ranges: impl IntoIterator<Item = RegRange> + Clone) -> u8 {
        self.recent.left(cause, ranges).saturating_sub(cause.duration() - needed)
    }

    fn note(&mut self, cause: Cause, regs: RegRange) {
        self.recent.note(cause, regs, cause.duration());
    }

    fn check_valu(&self, inst: &Inst, fixes: &mut Fixes) {
        fixes.pad(self.missing(1, Cause::StoreData, inst.defs.iter().copied()));
        if let Mods::Dpp(..) = inst.mods {
            fixes.pad(self.missing(2, Cause::ValuWroteVector, inst.src_regs()));
            fixes.pad(self.missing(5, Cause::ValuWroteScalar, [EXEC]));
        }
        if inst.op.is_div_fmas() {
            fixes.pad(self.missing(4, Cause::ValuWroteScalar, [VCC]));
        }
        if matches!(inst.op, VReadlaneB32 | VWritelaneB32) {
            fixes.pad(self.missing(4, Cause::ValuWroteScalar, inst.src(1).reg()));
        }
        if matches!(inst.op, VReadlaneB32 | VReadfirstlaneB32) {
            fixes.pad(self.missing(1, Cause::Interpolated, inst.src(0).reg()));
        }
    }

    fn issue_valu(&mut self, inst: &Inst, target: Target) {
        let info = inst.op.info();
        for def in inst.defs.iter().copied().chain(info.has(OpFlags::WRITES_EXEC).then_some(EXEC)) {
            if def.is_scalar() {
                self.note(Cause::ValuWroteScalar, def);
            } else if self.has_dpp {
                self.note(Cause::ValuWroteVector, def);
            }
        }
        if info.format == Format::Vintrp && target.generation() == Gfx6 {
            self.note(Cause::Interpolated, inst.defs[0]);
        }
        if target.has_feature(Features::GFX90A) && is_dot_product(inst.op) {
            self.note(Cause::DotProduct, inst.defs[0]);
        }
    }
}

impl Rules for State {
    fn join(&mut self, other: &Self) -> bool {
        self.recent.join(&other.recent)
    }

    fn check(&self, inst: &mut Inst, target: Target, fixes: &mut Fixes) {
        if self.recent.entries().is_empty() {
            return;
        }
        match inst.unit() {
            Unit::Valu => self.check_valu(inst, fixes),
            Unit::Vmem => fixes.pad(self.missing(5, Cause::ValuWroteScalar, inst.src_regs().chain([EXEC]))),
            Unit::Smem if target.generation() == Gfx6 => {
                fixes.pad(self.missing(4, Cause::ValuWroteScalar, inst.src_regs()));
                if let SBufferLoad(_) = inst.op {
                    fixes.pad(self.missing(4, Cause::SaluWroteScalar, inst.src_regs()));
                }
            }
            _ if matches!(inst.op, SGetregB32 | SSetregB32 | SSetregImm32B32) => {
                fixes.pad(self.missing(2, Cause::Setreg, [M0]));
            }
            _ => {}
        }
        if reads_m0_early(inst, target) {
            fixes.pad(self.missing(1, Cause::SaluWroteM0, [M0]));
        }
        if target.has_feature(Features::GFX90A) {
            fixes.pad(self.missing(3, Cause::DotProduct, inst.src_regs().chain(inst.defs.iter().copied())));
        }
    }

    fn issue(&mut self, inst: &Inst, target: Target) {
        self.recent.pass(wait_states(inst));
        match inst.unit() {
            Unit::Valu => self.issue_valu(inst, target),
            Unit::Salu if matches!(inst.op, SSetregB32 | SSetregImm32B32) => self.note(Cause::Setreg, M0),
            Unit::Salu => match inst.defs.first() {
                Some(&M0) => self.note(Cause::SaluWroteM0, M0),
                Some(&def) if target.generation() == Gfx6 => self.note(Cause::SaluWroteScalar, def),
                _ => {}
            },
            Unit::Vmem if target.generation() > Gfx6 => {
                if let Some(data) = late_store_data(inst).filter(|data| data.count > 2) {
                    self.note(Cause::StoreData, data);
                }
            }
            _ => {}
        }
    }

    /// DPP so early is rare, while nearly every part ends with a VALU instruction.
    fn follow_part(&mut self, _: Target) {
        if self.has_dpp {
            [0, 128]
                .into_iter()
                .for_each(|first| self.note(Cause::ValuWroteVector, RegRange::vgprs(first, 128)));
        }
    }

    fn close(&self, _: Target, fixes: &mut Fixes) {
        let open = self.recent.entries().iter().filter(|entry| entry.kind != Cause::ValuWroteVector);
        open.for_each(|entry| fixes.pad(entry.left));
    }
}

fn reads_m0_early(inst: &Inst, target: Target) -> bool {
    matches!(inst.op, SSendmsg | SSendmsghalt)
        || inst.uses_gds()
        || target.generation() == Gfx9 && inst.op.info().has(OpFlags::READS_M0)
}

fn late_store_data(inst: &Inst) -> Option<RegRange> {
    match (inst.op, inst.mods) {
        (Buffer(op) | TBuffer(op), _)
            if !op.is_load() && inst.src(BufferSrc::ScalarOffset).reg().is_none() =>
        {
            inst.src(BufferSrc::Data).reg()
        }
        (Flat(op) | Global(op) | Scratch(op), _) if !op.is_load() => inst.src(FlatSrc::Data).reg(),
        (_, Mods::Image(mods)) if mods.has(ImageFlags::R128) => inst.src(ImageSrc::Data).reg(),
        _ => None,
    }
}

fn is_dot_product(op: Opcode) -> bool {
    matches!(op, VDot2F32F16 | VDot2cF32F16 | VDot2I32I16 | VDot2U32U16)
        || matches!(op, VDot4I32I8 | VDot4cI32I8 | VDot4U32U8 | VDot8I32I4 | VDot8U32U4)
}
