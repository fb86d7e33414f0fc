//! The floating-point instructions by what they do, whatever their type and unit.

use amdgcn_ir::Type;
use amdgcn_isa::{self as isa, Opcode, OperandType, Target};

use crate::modifiers::Src;

macro_rules! float_ops {
    ($($op:ident { $($ty:ident: $vector:ident $(| $scalar:ident)?),* })*) => {
        /// An instruction whose result and floating-point sources have one type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FloatOp { $($op),* }

        impl FloatOp {
            /// What an opcode does, and to which type.
            pub fn of(opcode: Opcode) -> Option<(Self, Type)> {
                match opcode {
                    $($(Opcode::$vector $(| Opcode::$scalar)? => Some((Self::$op, Type::$ty)),)*)*
                    _ => None,
                }
            }

            /// The vector ALU's opcode. A chip may lack it.
            pub fn vector(self, ty: Type) -> Option<Opcode> {
                match (self, ty) {
                    $($((Self::$op, Type::$ty) => Some(Opcode::$vector),)*)*
                    _ => None,
                }
            }

            /// The scalar ALU's opcode. A chip may lack it.
            pub fn scalar(self, ty: Type) -> Option<Opcode> {
                match (self, ty) {
                    $($($((Self::$op, Type::$ty) => Some(Opcode::$scalar),)?)*)*
                    _ => None,
                }
            }
        }
    };
}

float_ops! {
    Add { F16: VAddF16 | SAddF16, F32: VAddF32 | SAddF32, F64: VAddF64, F16x2: VPkAddF16 }
    Sub { F16: VSubF16 | SSubF16, F32: VSubF32 | SSubF32 }
    Subrev { F16: VSubrevF16, F32: VSubrevF32 }
    Mul { F16: VMulF16 | SMulF16, F32: VMulF32 | SMulF32, F64: VMulF64, F16x2: VPkMulF16 }
    Fma { F16: VFmaF16 | SFmacF16, F32: VFmaF32 | SFmacF32, F64: VFmaF64, F16x2: VPkFmaF16 }
    Mad { F16: VMadF16, F32: VMadF32 }
    MulLegacy { F32: VMulLegacyF32 }
    FmaLegacy { F32: VFmaLegacyF32 }
    Min { F16: VMinF16 | SMinF16, F32: VMinF32 | SMinF32, F64: VMinF64, F16x2: VPkMinF16 }
    Max { F16: VMaxF16 | SMaxF16, F32: VMaxF32 | SMaxF32, F64: VMaxF64, F16x2: VPkMaxF16 }
    Minimum { F16: VMinimumF16 | SMinimumF16, F32: VMinimumF32 | SMinimumF32, F64: VMinimumF64 }
    Maximum { F16: VMaximumF16 | SMaximumF16, F32: VMaximumF32 | SMaximumF32, F64: VMaximumF64 }
    Min3 { F16: VMin3F16, F32: VMin3F32 }
    Max3 { F16: VMax3F16, F32: VMax3F32 }
    Med3 { F16: VMed3F16, F32: VMed3F32 }
    Minmax { F16: VMinmaxF16, F32: VMinmaxF32 }
    Maxmin { F16: VMaxminF16, F32: VMaxminF32 }
    Minimum3 { F16: VMinimum3F16, F32: VMinimum3F32 }
    Maximum3 { F16: VMaximum3F16, F32: VMaximum3F32 }
    Trunc { F16: VTruncF16 | STruncF16, F32: VTruncF32 | STruncF32, F64: VTruncF64 }
    Ceil { F16: VCeilF16 | SCeilF16, F32: VCeilF32 | SCeilF32, F64: VCeilF64 }
    Floor { F16: VFloorF16 | SFloorF16, F32: VFloorF32 | SFloorF32, F64: VFloorF64 }
    Rndne { F16: VRndneF16 | SRndneF16, F32: VRndneF32 | SRndneF32, F64: VRndneF64 }
    Fract { F16: VFractF16, F32: VFractF32, F64: VFractF64 }
    FrexpMant { F16: VFrexpMantF16, F32: VFrexpMantF32, F64: VFrexpMantF64 }
    Rcp { F16: VRcpF16, F32: VRcpF32, F64: VRcpF64 }
    Rsq { F16: VRsqF16, F32: VRsqF32, F64: VRsqF64 }
    Sqrt { F16: VSqrtF16, F32: VSqrtF32, F64: VSqrtF64 }
    DivFixup { F16: VDivFixupF16, F32: VDivFixupF32, F64: VDivFixupF64 }
    Exp { F16: VExpF16, F32: VExpF32 }
    Log { F16: VLogF16, F32: VLogF32 }
    Sin { F16: VSinF16, F32: VSinF32 }
    Cos { F16: VCosF16, F32: VCosF32 }
    Ldexp { F32: VLdexpF32, F64: VLdexpF64 }
    TrigPreop { F64: VTrigPreopF64 }
    Cubeid { F32: VCubeidF32 }
    Cubesc { F32: VCubescF32 }
    Cubetc { F32: VCubetcF32 }
    Cubema { F32: VCubemaF32 }
}

/// `v_mad_f32` of these sources as `v_madak` or `v_madmk`, which are how it takes a literal before GFX10.
pub fn mad_with_literal(srcs: [Src; 3], target: Target) -> Option<(Opcode, [Src; 3])> {
    let [a, b, c] = srcs.map(|src| src.folded(OperandType::F32));
    let is_literal =
        |src: Src| src.as_const().is_some_and(|bits| !isa::is_inline(bits as u32, OperandType::F32, target));
    // The literal takes the whole constant bus.
    let is_off_bus = |src: Src| !src.is_scalar() || src.as_const().is_some() && !is_literal(src);
    if target.has_vop3_literal() || ![a, b, c].into_iter().all(Src::is_plain) {
        return None;
    }
    [(a, b), (b, a)].into_iter().filter(|&(a, _)| is_off_bus(a)).find_map(|(a, b)| match () {
        () if is_literal(b) && !c.is_scalar() => Some((Opcode::VMadmkF32, [a, b, c])),
        () if is_literal(c) && !b.is_scalar() => Some((Opcode::VMadakF32, [a, b, c])),
        () => None,
    })
}
