//! Arithmetic on two halves at once, and dot products.

use amdgcn_ir::{self as ir, BinaryOp, DotOp, Flags, Op, PackOp, Type, UnaryOp};
use amdgcn_isa::Opcode::{self, *};
use amdgcn_isa::{Mods, ValuMods};
use smallvec::SmallVec;

use super::float::{instruction_for, one};
use crate::float_op::FloatOp;
use crate::isel::selector::Selector;
use crate::isel::word::Word;
use crate::mir::{Inst, Operand};
use crate::modifiers::Src;

/// The sources of the low and of the high result. They name one register.
type Halves = [Src; 2];

impl Selector<'_> {
    /// An `F16x2` instruction. `None` if the chip has no such one.
    pub(super) fn packed(&mut self, inst: ir::Inst) -> Option<()> {
        let mut srcs: SmallVec<[Halves; 3]> =
            self.ir.operands(inst).iter().map(|&value| self.halves(value)).collect();
        let op = match self.ir.op(inst) {
            Op::Unary(UnaryOp::Canonicalize) => {
                srcs.insert(0, [one(Type::F16)?; 2]);
                FloatOp::Mul
            }
            Op::Binary(BinaryOp::FSub) => {
                srcs[1] = srcs[1].map(Src::negated);
                FloatOp::Add
            }
            op => instruction_for(op)?,
        };
        let op = if op == FloatOp::Add && self.fuse_product(inst, &mut srcs) { FloatOp::Fma } else { op };
        let word = self.packed_op(op.vector(Type::F16x2).filter(|&op| self.target.has(op))?, &srcs);
        self.define(self.ir.result(inst), word);
        Some(())
    }

    /// Turns the terms of a sum into the sources of an fma, if one is a product that may be contracted.
    fn fuse_product(&mut self, sum: ir::Inst, terms: &mut SmallVec<[Halves; 3]>) -> bool {
        let product = |(index, &term): (usize, &ir::Value)| match self.foldable(term)? {
            (Op::Binary(BinaryOp::FMul), &[a, b])
                if (self.ir.flags(sum) & self.flags_of(term)).contains(Flags::CONTRACT) =>
            {
                Some((index, a, b))
            }
            _ => None,
        };
        let Some((index, a, b)) = self.ir.operands(sum).iter().enumerate().find_map(product) else {
            return false;
        };
        let is_subtracted = terms[index][0].neg;
        let (a, b) = (self.halves(a).map(|half| half.negated_if(is_subtracted)), self.halves(b));
        *terms = [a, b, terms[1 - index]].into();
        true
    }

    fn halves(&mut self, value: ir::Value) -> Halves {
        let whole = Src::from(self.word(value));
        match self.ir.def_op(value) {
            Some((Op::Unary(UnaryOp::FNeg), &[x]))
                if !matches!(self.ir.def_op(x), Some((Op::Unary(_), _))) =>
            {
                return self.halves(x).map(Src::negated);
            }
            Some((Op::Pack(PackOp::Bits), &[low, high])) => {
                let halves = [low, high].map(|half| self.float_source(half));
                let is_register = halves[0].operand.file().is_some();
                if is_register && halves[0].operand == halves[1].operand && !halves.iter().any(|src| src.abs)
                {
                    return halves;
                }
            }
            _ => {}
        }
        match whole.word() {
            // An inline constant fills only the low half.
            Word::Const(bits) if bits >> 16 == bits & 0xffff => [Word::Const(bits & 0xffff).into(); 2],
            _ => [whole, Src { high: true, ..whole }],
        }
    }

    fn packed_op(&mut self, op: Opcode, srcs: &[Halves]) -> Word {
        let mut mods = ValuMods { op_sel_hi: 0b111 & !((1 << srcs.len()) - 1), ..ValuMods::NONE };
        for (index, [low, high]) in srcs.iter().enumerate() {
            mods.neg |= u8::from(low.neg) << index;
            mods.abs |= u8::from(high.neg) << index;
            mods.op_sel |= u8::from(low.high) << index;
            mods.op_sel_hi |= u8::from(high.high) << index;
        }
        let operands: SmallVec<[Operand; 3]> = srcs.iter().map(|[low, _]| low.operand).collect();
        self.vop3p(op, &operands, mods)
    }

    pub(in crate::isel) fn vop3p(&mut self, op: Opcode, srcs: &[Operand], mods: ValuMods) -> Word {
        let result = self.fresh_vgpr();
        self.push_valu(op, Inst::machine(op, &[result.into()], srcs).with_mods(Mods::Valu(mods)));
        result.into()
    }

    /// A dot product, unless the chip lacks it.
    pub(super) fn dot(&mut self, op: DotOp, clamp: bool, values: [ir::Value; 3]) -> Option<Word> {
        // From GFX11 on, `neg` says which operands are signed.
        let forms: &[(Opcode, u8)] = match op {
            DotOp::F16 => &[(VDot2F32F16, 0)],
            DotOp::I16 => &[(VDot2I32I16, 0)],
            DotOp::U16 => &[(VDot2U32U16, 0)],
            DotOp::I8 => &[(VDot4I32I8, 0), (VDot4I32Iu8, 0b11)],
            DotOp::U8 => &[(VDot4U32U8, 0)],
            DotOp::I8U8 => &[(VDot4I32Iu8, 0b01)],
            DotOp::I4 => &[(VDot8I32I4, 0), (VDot8I32Iu4, 0b11)],
            DotOp::U4 => &[(VDot8U32U4, 0)],
            DotOp::I4U4 => &[(VDot8I32Iu4, 0b01)],
            DotOp::F16ToF16 => &[(VDot2F16F16, 0)],
            DotOp::Bf16 => &[(VDot2F32Bf16, 0)],
            DotOp::Bf16ToBf16 => &[(VDot2Bf16Bf16, 0)],
            DotOp::F8 { is_bf8: [false, false] } => &[(VDot4F32Fp8Fp8, 0)],
            DotOp::F8 { is_bf8: [false, true] } => &[(VDot4F32Fp8Bf8, 0)],
            DotOp::F8 { is_bf8: [true, false] } => &[(VDot4F32Bf8Fp8, 0)],
            DotOp::F8 { is_bf8: [true, true] } => &[(VDot4F32Bf8Bf8, 0)],
        };
        let &(op, neg) = forms.iter().find(|&&(op, _)| self.target.has(op))?;
        let [a, b, c] = values.map(|value| self.word(value));
        // The generations disagree on what an inline constant gives each field.
        let [a, b] = [a, b].map(|word| if word.as_const().is_some() { self.sgpr(word).into() } else { word });
        let c = if op == VDot2Bf16Bf16 { self.vgpr(c).into() } else { c };
        let plain =
            if op.info().format == amdgcn_isa::Format::Vop3p { ValuMods::PACKED } else { ValuMods::NONE };
        Some(self.vop3p(op, &[a, b, c].map(Operand::from), ValuMods { neg, clamp, ..plain }))
    }

    pub(in crate::isel) fn quad_msad(&mut self, inst: ir::Inst) -> Result<(), crate::Error> {
        self.require(inst, VMqsadU32U8, "`mqsad.u32.u8`")?;
        let (operands, sums) = (self.ir.operands(inst), self.fresh_vgprs(4));
        let bytes = self.vgpr_tuple(&self.pair(operands[0]));
        let srcs =
            [bytes, self.vgpr(self.word(operands[1])).into(), self.vgpr_tuple(&self.words(&operands[2..]))];
        // It writes the first sum before it has read all bytes.
        self.push_side_effect_free(Inst {
            early_clobber: true,
            ..Inst::machine(VMqsadU32U8, &[sums], &srcs)
        });
        for (index, result) in self.ir.results(inst).enumerate() {
            self.define(result, self.out.values.of(&sums)[index]);
        }
        Ok(())
    }
}
