//! Where the results of a vector instruction go, and how `clamp` and `omod` change them on the way.

use amdgcn_isa::{
    Inst, Mods, Omod, OpFlags, Opcode, OperandType, RegRange, SdwaSel, SdwaUnused, Target, ValuMods,
};

use super::bits::Bits;
use super::semantics::{element_width, float_format};
use crate::math::{Float, Format};

#[derive(Clone, Copy)]
pub struct Destination {
    pub place: Place,
    /// Where the carries go.
    pub carry: Option<RegRange>,
    /// The format of the result, if a modifier changes it.
    pub modified: Option<Format>,
    mods: ValuMods,
    is_pair: bool,
}

#[derive(Clone, Copy)]
pub enum Place {
    Nowhere,
    /// A bit for each lane: in a named register, in `exec`, or in both.
    Mask([Option<RegRange>; 2]),
    Scalar {
        def: RegRange,
        width: u32,
    },
    /// One or two whole VGPRs.
    Vector(RegRange),
    /// Some bits of a VGPR. `rest` says what becomes of the others.
    Field {
        def: RegRange,
        first: u32,
        width: u32,
        rest: SdwaUnused,
    },
}

impl Destination {
    pub fn new(inst: &Inst, target: Target) -> Self {
        let (info, mods, def) = (inst.op.info(), inst.valu_mods(), inst.defs.first().copied());
        let ty = info.defs.first().copied();
        // The transcendentals with a scalar result give the type that they take.
        let ty = if ty == Some(OperandType::Scalar) { info.srcs.first().copied() } else { ty };
        let place = match (ty, def) {
            (Some(OperandType::Mask), _) => {
                Place::Mask([def, info.has(OpFlags::WRITES_EXEC).then_some(target.exec())])
            }
            (Some(ty), Some(def)) if def.is_vgpr() => place_in_vgpr(inst, def, ty, target),
            (Some(ty), Some(def)) => Place::Scalar { def, width: element_width(ty) },
            _ => Place::Nowhere,
        };
        let modified = ty.and_then(float_format).filter(|_| mods.clamp || mods.omod != Omod::None);
        let (carry, is_pair) = (inst.defs.get(1).copied(), ty == Some(OperandType::PkF16));
        Self { place, carry, modified, mods, is_pair }
    }

    /// `float` is the format `modified` under the current modes.
    pub fn modify(&self, float: Float, bits: Bits) -> Bits {
        let modify = |bits: Bits| scale_and_clamp(float, self.mods, bits);
        if self.is_pair { modify(bits) | modify(bits >> 16) << 16 } else { modify(bits) }
    }
}

fn place_in_vgpr(inst: &Inst, def: RegRange, ty: OperandType, target: Target) -> Place {
    let is_high = inst.valu_mods().op_sel & ValuMods::DST_HIGH != 0
        || matches!(inst.op, Opcode::VFmaMixhiF16 | Opcode::VMadMixhiF16);
    let ((first, width), rest) = match inst.mods {
        Mods::Sdwa(_, sdwa) if sdwa.dst_sel != SdwaSel::Dword => (sdwa.dst_sel.field(), sdwa.dst_unused),
        _ if !ty.is_16bit() => return Place::Vector(def),
        _ if is_high => ((16, 16), SdwaUnused::Preserve),
        Mods::Sdwa(..) => ((0, 16), SdwaUnused::Pad),
        _ if inst.op.keeps_other_half(target) => ((0, 16), SdwaUnused::Preserve),
        _ => ((0, 16), SdwaUnused::Pad),
    };
    Place::Field { def, first, width, rest }
}

fn scale_and_clamp(float: Float, mods: ValuMods, bits: Bits) -> Bits {
    let width = float.format.ty().bits();
    let bits = bits.low(width);
    let factor = match mods.omod {
        Omod::None => None,
        Omod::Mul2 => Some(2.0),
        Omod::Mul4 => Some(4.0),
        Omod::Div2 => Some(0.5),
    };
    // The hardware ignores `omod` in IEEE mode and while it keeps denormals. Otherwise a zero loses its sign.
    let factor = factor.filter(|_| float.flush_outputs && !float.ieee);
    let scaled = factor.map_or(bits.value, |factor| float.map(bits.value, |x| x * factor + 0.0));
    Bits::new(if mods.clamp { float.clamp(scaled) } else { scaled }, bits.is_known()).low(width)
}
