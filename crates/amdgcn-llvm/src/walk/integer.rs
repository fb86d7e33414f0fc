//! Integer arithmetic, lane by lane. What the IR has no scalar operation for becomes an [`Op::ApInt`].

use amdgcn_ir::{ApIntOp, BinaryOp, ConvertOp, Flags, IntPredicate, Op, Type, Value};
use smallvec::SmallVec;

use super::bits::Scalars;
use super::callee::IntCall;
use super::refusal::{Result, unsupported};
use super::split_value::SplitValue;
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{Opcode, ValueKind};

/// One lane of an integer or a pointer.
#[derive(Clone, Copy)]
pub(super) struct Int {
    bits: SplitValue,
    width: u32,
}

/// The type for integers of a width that the IR has all arithmetic for.
fn number_type(width: u32) -> Option<Type> {
    Type::int(width).filter(|&ty| ty != Type::I1)
}

/// The predicate with LLVM's number.
pub(super) fn int_predicate(number: u64) -> Result<IntPredicate> {
    match IntPredicate::ALL.get((number as usize).wrapping_sub(32)) {
        Some(&predicate) => Ok(predicate),
        None => unsupported(format_args!("the integer predicate {number}")),
    }
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn int_arithmetic(&mut self, inst: Node<'m>, opcode: Opcode) -> Result<SplitValue> {
        use {BinaryOp::*, Opcode::*};
        let op = match opcode {
            LLVMAdd => Add,
            LLVMSub => Sub,
            LLVMMul => Mul,
            LLVMUDiv => UDiv,
            LLVMSDiv => SDiv,
            LLVMURem => URem,
            LLVMSRem => SRem,
            LLVMShl => Shl,
            LLVMLShr => LShr,
            LLVMAShr => AShr,
            LLVMAnd => And,
            LLVMOr => Or,
            _ => Xor,
        };
        let mut flags = Flags::empty();
        if inst.llvm.kind() == ValueKind::LLVMInstructionValueKind {
            let wraps = matches!(op, Add | Sub | Mul | Shl);
            flags.set(Flags::NO_UNSIGNED_WRAP, wraps && inst.llvm.no_unsigned_wrap());
            flags.set(Flags::NO_SIGNED_WRAP, wraps && inst.llvm.no_signed_wrap());
            flags.set(Flags::DISJOINT, op == Or && inst.llvm.is_disjoint());
        }
        self.lanewise(inst, ApIntOp::Binary(op), 2, flags)
    }

    pub(super) fn compare_ints(&mut self, inst: Node<'m>, predicate: u64) -> Result<SplitValue> {
        self.lanewise(inst, ApIntOp::Compare(int_predicate(predicate)?), 2, Flags::empty())
    }

    pub(super) fn int_call(&mut self, call: Node<'m>, kind: IntCall) -> Result<SplitValue> {
        use amdgcn_ir::UnaryOp::{LeadingZeros, TrailingZeros};
        match kind {
            IntCall::Lanewise(op @ ApIntOp::ThreeWay { .. }, _) => {
                let result = self.type_info(call.ty())?;
                self.each_lane(result.lanes, |walker, lane| {
                    let operands = [walker.int(call.operand(0), lane)?, walker.int(call.operand(1), lane)?];
                    let order = walker.int_op(op, &operands, Flags::empty());
                    Ok(walker.resize_int(order, result.lane_bits, true).bits)
                })
            }
            IntCall::Lanewise(op @ ApIntOp::Unary(LeadingZeros | TrailingZeros), _)
                if !call.operand(1).llvm.is_zero() =>
            {
                self.lanewise(call, op, 1, Flags::ZERO_UNDEFINED)
            }
            IntCall::Lanewise(op, arity) => self.lanewise(call, op, arity, Flags::empty()),
            IntCall::WithOverflow { op, signed } => {
                let results = self.lanewise(call, ApIntOp::Binary(op), 2, Flags::empty())?;
                let overflows = self.lanewise(call, ApIntOp::Overflows { op, signed }, 2, Flags::empty())?;
                Ok(self.join([self.parts(results), self.parts(overflows)].concat()))
            }
            IntCall::Reduce(op) => {
                let mut total = self.int(call.operand(0), 0)?;
                for lane in 1..self.type_info(call.operand(0).ty())?.lanes {
                    let next = self.int(call.operand(0), lane)?;
                    total = self.int_op(ApIntOp::Binary(op), &[total, next], Flags::empty());
                }
                Ok(total.bits)
            }
            IntCall::Saturate { signed } => self.float_to_int(call, signed, true),
        }
    }

    /// `trunc`, `zext`, `sext`, and the casts between pointers and integers.
    pub(super) fn resize(&mut self, inst: Node<'m>, signed: bool) -> Result<SplitValue> {
        let to = self.type_info(inst.ty())?;
        if self.type_info(inst.operand(0).ty())?.lane_bits == to.lane_bits {
            return self.bits(inst.operand(0));
        }
        self.each_lane(to.lanes, |walker, lane| {
            let x = walker.int(inst.operand(0), lane)?;
            Ok(walker.resize_int(x, to.lane_bits, signed).bits)
        })
    }

    pub(super) fn int_to_float(&mut self, inst: Node<'m>, signed: bool) -> Result<SplitValue> {
        let to = self.type_info(inst.ty())?;
        let ty = to.arithmetic_type()?;
        self.each_lane(to.lanes, |walker, lane| {
            let mut x = walker.int(inst.operand(0), lane)?;
            if x.width == 1 {
                x = walker.resize_int(x, 32, signed);
            }
            let float = match number_type(x.width) {
                Some(from) => {
                    let x = walker.piece(x.bits, 0, from);
                    walker.build.convert(if signed { ConvertOp::SiToFp } else { ConvertOp::UiToFp }, x, ty)
                }
                None => {
                    let (op, limbs) = (ApIntOp::ToFloat { signed }, walker.limbs(x));
                    walker.build.value(Op::ApInt { op, bits: x.width as u16 }, &limbs, ty)
                }
            };
            Ok(walker.join([float]))
        })
    }

    pub(super) fn float_to_int(
        &mut self,
        inst: Node<'m>,
        signed: bool,
        saturate: bool,
    ) -> Result<SplitValue> {
        let (from, width) = (self.type_info(inst.operand(0).ty())?, self.type_info(inst.ty())?.lane_bits);
        let (ty, floats) = (from.arithmetic_type()?, self.bits(inst.operand(0))?);
        self.each_lane(from.lanes, |walker, lane| {
            let x = walker.piece(floats, lane * from.lane_bits, ty);
            // The conversion to `I32` saturates.
            Ok(match number_type(width).filter(|&to| !saturate || to == Type::I32) {
                Some(to) => {
                    let int = walker.build.convert(
                        if signed { ConvertOp::FpToSi } else { ConvertOp::FpToUi },
                        x,
                        to,
                    );
                    walker.join([int])
                }
                None => walker.ap_int(ApIntOp::FromFloat { signed, saturate }, width, &[x]).bits,
            })
        })
    }

    /// A lane of an integer operand, cut or extended to `ty`.
    pub(super) fn int_as(&mut self, value: Node<'m>, lane: u32, ty: Type, signed: bool) -> Result<Value> {
        let x = self.int(value, lane)?;
        let resized = self.resize_int(x, ty.bits(), signed);
        Ok(self.piece(resized.bits, 0, ty))
    }

    /// Whether two scalar integers are equal.
    pub(super) fn are_equal(&mut self, a: Node<'m>, b: Node<'m>) -> Result<Value> {
        let operands = [self.int(a, 0)?, self.int(b, 0)?];
        let holds = self.int_op(ApIntOp::Compare(IntPredicate::Eq), &operands, Flags::empty());
        Ok(self.piece(holds.bits, 0, Type::I1))
    }

    /// Joins what `compute` makes of each lane's number.
    pub(super) fn each_lane(
        &mut self,
        lanes: u32,
        mut compute: impl FnMut(&mut Self, u32) -> Result<SplitValue>,
    ) -> Result<SplitValue> {
        if lanes == 1 {
            return compute(self, 0);
        }
        let mut parts = Scalars::new();
        for lane in 0..lanes {
            let bits = compute(self, lane)?;
            parts.extend_from_slice(self.parts(bits));
        }
        Ok(self.join(parts))
    }

    /// The bits of a lane of an operand. A scalar stands for all lanes.
    pub(super) fn lane_bits(&mut self, value: Node<'m>, lane: u32) -> Result<SplitValue> {
        Ok(self.int(value, lane)?.bits)
    }

    fn int(&mut self, value: Node<'m>, lane: u32) -> Result<Int> {
        let (info, all) = (self.type_info(value.ty())?, self.bits(value)?);
        let width = info.lane_bits;
        Ok(Int { bits: if info.lanes == 1 { all } else { self.slice(all, lane * width, width) }, width })
    }

    fn lanewise(&mut self, inst: Node<'m>, op: ApIntOp, arity: u8, flags: Flags) -> Result<SplitValue> {
        let lanes = self.type_info(inst.operand(0).ty())?.lanes;
        self.each_lane(lanes, |walker, lane| {
            let operands = (0..arity.into()).map(|index| walker.int(inst.operand(index), lane));
            let operands: SmallVec<[Int; 3]> = operands.collect::<Result<_>>()?;
            Ok(walker.int_op(op, &operands, flags).bits)
        })
    }

    /// An operation on integers of one width. Only an operation on scalars gets the flags.
    fn int_op(&mut self, op: ApIntOp, operands: &[Int], flags: Flags) -> Int {
        use BinaryOp::{And, Or, Xor};
        let width = operands[0].width;
        let (scalar_op, ty, result) = match (op, Type::int(width), number_type(width)) {
            (ApIntOp::Unary(op), _, Some(ty)) => (Op::Unary(op), ty, ty),
            (ApIntOp::Binary(op @ (And | Or | Xor)), Some(ty), _) | (ApIntOp::Binary(op), _, Some(ty)) => {
                (Op::Binary(op), ty, ty)
            }
            (ApIntOp::Compare(predicate), _, Some(ty)) => (Op::ICmp(predicate), ty, Type::I1),
            (ApIntOp::Compare(IntPredicate::Ne), Some(ty), _) => (Op::Binary(Xor), ty, ty),
            (ApIntOp::Compare(IntPredicate::Eq), Some(_), _) => {
                let (differ, one) =
                    (self.int_op(ApIntOp::Binary(Xor), operands, flags), self.build.bool(true));
                let one = self.whole(one);
                return self.int_op(ApIntOp::Binary(Xor), &[differ, one], flags);
            }
            // Limb by limb, so that the undefined lanes of a vector stay apart from the others.
            (ApIntOp::Binary(op @ (And | Or | Xor)), ..) => {
                let pairs = self.limbs(operands[0]).into_iter().zip(self.limbs(operands[1]));
                let limbs: Scalars = pairs.map(|(a, b)| self.build.binary(op, a, b)).collect();
                return self.of_limbs(limbs, width);
            }
            _ => {
                let limbs: Scalars = operands.iter().flat_map(|&operand| self.limbs(operand)).collect();
                return self.ap_int(op, width, &limbs);
            }
        };
        let operands: SmallVec<[Value; 2]> = operands.iter().map(|x| self.piece(x.bits, 0, ty)).collect();
        let value = self.with_flags(flags, |walker| walker.build.value(scalar_op, &operands, result));
        self.whole(value)
    }

    fn ap_int(&mut self, op: ApIntOp, width: u32, operands: &[Value]) -> Int {
        let (ty, result_width) = match op {
            ApIntOp::Compare(_) | ApIntOp::Overflows { .. } => (Type::I1, 1),
            ApIntOp::ThreeWay { .. } => (Type::I32, 32),
            _ => (Type::I32, width),
        };
        let types = vec![ty; result_width.div_ceil(32) as usize];
        let results = self.build.values(Op::ApInt { op, bits: width as u16 }, operands, &types);
        self.of_limbs(results, result_width)
    }

    fn resize_int(&mut self, x: Int, width: u32, signed: bool) -> Int {
        let is_one_scalar = self.parts(x.bits).len() == 1;
        match (Type::int(x.width), Type::int(width)) {
            _ if x.width == width => x,
            (Some(from), Some(to)) if is_one_scalar || x.width < width => {
                let x = self.piece(x.bits, 0, from);
                let resized = self.build.resize(x, to, signed);
                self.whole(resized)
            }
            _ if signed && x.width < width => {
                let limbs = self.limbs(x);
                self.ap_int(ApIntOp::SignExtend { from: x.width as u16 }, width, &limbs)
            }
            _ => {
                let mut parts = Scalars::new();
                self.slice_into(x.bits, 0, x.width.min(width), &mut parts);
                self.push_zeros(width.saturating_sub(x.width), &mut parts);
                Int { bits: self.join(parts), width }
            }
        }
    }

    fn whole(&mut self, value: Value) -> Int {
        Int { bits: self.join([value]), width: self.build.function.ty(value).bits() }
    }

    fn limbs(&mut self, x: Int) -> Scalars {
        (0..x.width).step_by(32).map(|offset| self.piece(x.bits, offset, Type::I32)).collect()
    }

    fn of_limbs(&mut self, limbs: impl IntoIterator<Item = Value>, width: u32) -> Int {
        let all = self.join(limbs);
        Int { bits: self.slice(all, 0, width), width }
    }
}
