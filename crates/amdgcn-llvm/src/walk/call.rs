//! Calls: the dispatch, the intrinsics that are one instruction, and empty inline assembly.

use std::ops::Range;

use amdgcn_ir::{
    Attribute, CounterOp, Export, InterpOp, Op, OrderedCount, PackOp, RegisterFile, SystemValue, Type, Value,
    WaveOp,
};
use smallvec::SmallVec;

use super::bits::Scalars;
use super::callee::{Callee, FieldCall};
use super::refusal::{Result, refuse, unsupported};
use super::split_value::SplitValue;
use super::type_info::Element;
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::{Ty, ValueKind};

/// A constant argument that must fit in `bits` bits.
pub(super) fn immediate(call: Node<'_>, index: u32, bits: u32) -> Result<u32> {
    match call.operand(index).constant_bits() {
        Some(value) if value >> bits == 0 => Ok(value as u32),
        _ => refuse(
            format!("argument {} of `{}` does not fit its field", index + 1, call.llvm.callee().name()),
            format!("pass a constant below {}", 1u64 << bits),
        ),
    }
}

/// A constant `i1` argument.
pub(super) fn flag(call: Node<'_>, index: u32) -> bool {
    !call.operand(index).llvm.is_zero()
}

pub(super) fn unsupported_types<T>(call: Node<'_>) -> Result<T> {
    unsupported(format_args!("`{}`, with these types,", call.llvm.callee().name()))
}

/// Whether assembly text has only comments.
pub(super) fn is_blank_assembly(text: &str) -> bool {
    text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with(';') || line.starts_with("//"))
}

impl<'m> Walker<'_, 'm> {
    pub(super) fn call(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let callee = call.llvm.callee();
        match self.shared.callee(callee) {
            Callee::Image(intrinsic) => self.image_call(call, intrinsic),
            Callee::Float(op, arity) => self.float_op(call, op, arity.into()),
            Callee::Direct(op, count) => self.direct(call, op, 0..count.into()),
            Callee::Fields(kind) => self.with_fields(call, kind),
            Callee::Int(kind) => self.int_call(call, kind),
            Callee::Math(kind) => self.math(call, kind),
            Callee::Buffer(kind) => self.buffer_call(call, kind),
            Callee::Lane(kind) => self.lane_call(call, kind),
            Callee::MemCopy { may_overlap } => self.copy_memory(call, may_overlap),
            Callee::MemSet => self.set_memory(call),
            Callee::MaskPointer => self.mask_pointer(call),
            Callee::CastPointer => self.address_space_cast(call),
            Callee::IsInAperture(aperture) => self.is_in_aperture(call, aperture),
            Callee::Identity => self.bits(call.operand(0)),
            Callee::Ignored => self.undefined(call.ty()),
            Callee::Assembly => self.assembly(call),
            Callee::Unknown
                if callee.kind() == ValueKind::LLVMFunctionValueKind
                    && callee.name().starts_with("llvm.") =>
            {
                unsupported(format_args!("the intrinsic `{}`", callee.name()))
            }
            Callee::Unknown => self.call_function(call),
        }
    }

    /// One instruction on these arguments, each of which is one scalar.
    fn direct(
        &mut self,
        call: Node<'m>,
        op: Op,
        arguments: impl IntoIterator<Item = u32>,
    ) -> Result<SplitValue> {
        let (mut operands, mut types) = (SmallVec::<[Value; 4]>::new(), SmallVec::<[Type; 4]>::new());
        for index in arguments {
            let Some(ty) = self.whole_type(call.operand(index).ty())? else { return unsupported_types(call) };
            operands.push(self.scalar(call.operand(index), ty)?);
            types.push(ty);
        }
        let result = self.whole_type(call.ty())?;
        if !op.accepts(&types, result.as_slice()) {
            return unsupported_types(call);
        }
        let results = self.build.values(op, &operands, result.as_slice());
        Ok(self.join(results))
    }

    /// The type that holds all of a scalar or of a short vector.
    fn whole_type(&mut self, ty: Ty<'m>) -> Result<Option<Type>> {
        let info = self.type_info(ty)?;
        Ok(match (info.element, info.lanes, info.bits()) {
            (Element::Double, ..) => Some(info.arithmetic_type()?),
            (_, 1, _) => info.lane_type(),
            (_, _, 32) => Some(info.piece_type(32)),
            _ => None,
        })
    }

    fn with_fields(&mut self, call: Node<'m>, kind: FieldCall) -> Result<SplitValue> {
        let attribute = |channel: u32| -> Result<Attribute> {
            Ok(Attribute {
                channel: immediate(call, channel, 2)? as u8,
                index: immediate(call, channel + 1, 6)? as u8,
            })
        };
        let (op, arguments): (Op, &[u32]) = match kind {
            FieldCall::InterpP1 => (Op::Interp(InterpOp::P1(attribute(1)?)), &[0, 3]),
            FieldCall::InterpP2 => (Op::Interp(InterpOp::P2(attribute(2)?)), &[0, 1, 4]),
            FieldCall::InterpMov => match immediate(call, 0, 2)? as u8 {
                3 => {
                    return refuse(
                        "`interp.mov` has no parameter 3",
                        "pass 0 for P10, 1 for P20 or 2 for P0",
                    );
                }
                parameter => (Op::Interp(InterpOp::Mov { attribute: attribute(1)?, parameter }), &[3]),
            },
            FieldCall::InterpP1F16 => {
                (Op::Interp(InterpOp::P1F16 { attribute: attribute(1)?, high: flag(call, 3) }), &[0, 4])
            }
            FieldCall::InterpP2F16 => {
                (Op::Interp(InterpOp::P2F16 { attribute: attribute(2)?, high: flag(call, 4) }), &[0, 1, 5])
            }
            FieldCall::ParamLoad => (Op::Interp(InterpOp::ParamLoad(attribute(0)?)), &[2]),
            FieldCall::InRegP10F16 { toward_zero } => {
                (Op::Interp(InterpOp::InRegP10F16 { high: flag(call, 3), toward_zero }), &[0, 1, 2])
            }
            FieldCall::InRegP2F16 { toward_zero } => {
                (Op::Interp(InterpOp::InRegP2F16 { high: flag(call, 3), toward_zero }), &[0, 1, 2])
            }
            FieldCall::Export { compressed } => return self.export(call, compressed),
            FieldCall::Dot(op) => (Op::Dot { op, clamp: flag(call, 3) }, &[0, 1, 2]),
            FieldCall::PlainDot(op) => (Op::Dot { op, clamp: false }, &[0, 1, 2]),
            FieldCall::QuadMsad => return self.quad_msad(call),
            FieldCall::Append { consumes } => {
                let gds = match call.operand(0).ty().address_space() {
                    space @ (2 | 3) => space == 2,
                    _ => return unsupported_types(call),
                };
                (Op::Counter(CounterOp::Append { consumes, gds }), &[0])
            }
            FieldCall::OrderedCount { swaps } => {
                (Op::Counter(CounterOp::Ordered(ordered_count(call, swaps)?)), &[0, 1])
            }
            FieldCall::GsRegister { subtracts } => (
                Op::Counter(CounterOp::GsRegister { offset: immediate(call, 1, 16)? as u16, subtracts }),
                &[0],
            ),
            FieldCall::OrderedAdd => return self.ordered_add(call),
            FieldCall::Reply => {
                let is_wide = self.type_info(call.ty())?.bits() == 64;
                (Op::System(SystemValue::Reply { message: immediate(call, 0, 8)? as u8, is_wide }), &[])
            }
            FieldCall::MixedDot([signed, mixed, unsigned]) => {
                let (op, arguments): (_, &[u32]) = match (flag(call, 0), flag(call, 2)) {
                    (true, true) => (signed, &[1, 3, 4]),
                    (true, false) => (mixed, &[1, 3, 4]),
                    (false, true) => (mixed, &[3, 1, 4]),
                    (false, false) if flag(call, 5) => {
                        return unsupported("a clamped `sudot4` or `sudot8` of two unsigned operands");
                    }
                    (false, false) => (unsigned, &[1, 3, 4]),
                };
                (Op::Dot { op, clamp: flag(call, 5) }, arguments)
            }
            FieldCall::InitExecFromInput => {
                if call.operand(0).llvm.kind() != ValueKind::LLVMArgumentValueKind {
                    return refuse(
                        "`init.exec.from.input` reads a computed value",
                        "pass an `inreg` argument",
                    );
                }
                (Op::Wave(WaveOp::InitExecFromInput { shift: immediate(call, 1, 5)? as u8 }), &[0])
            }
            FieldCall::GetRegister => (Op::System(SystemValue::HardwareRegister(short(call)?)), &[]),
            FieldCall::WaitCounter(counter) => (Op::Wave(WaveOp::WaitCounter(counter, short(call)?)), &[]),
            FieldCall::Immediate(op) => {
                (Op::Wave(op(short(call)?)), &[1][..call.llvm.argument_count() as usize - 1])
            }
        };
        self.direct(call, op, arguments.iter().copied())
    }

    fn quad_msad(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let mut operands = Scalars::new();
        operands.extend([self.scalar(call.operand(0), Type::I64)?, self.scalar(call.operand(1), Type::I32)?]);
        let sums = self.bits(call.operand(2))?;
        operands.extend(self.split(sums, &[Type::I32; 4]));
        let results = self.build.values(Op::QuadMsad, &operands, &[Type::I32; 4]);
        Ok(self.join(results))
    }

    fn export(&mut self, call: Node<'m>, compressed: bool) -> Result<SplitValue> {
        let data: Range<u32> = if compressed { 2..4 } else { 2..6 };
        let export = Export {
            target: immediate(call, 0, 6)? as u8,
            enable: immediate(call, 1, 4)? as u8,
            compressed,
            done: flag(call, data.end),
            valid_mask: flag(call, data.end + 1),
        };
        let mut operands = Scalars::new();
        for value in data.map(|index| call.operand(index)) {
            let (info, bits) = (self.type_info(value.ty())?, self.bits(value)?);
            if info.bits() != 32 {
                return unsupported_types(call);
            }
            operands.push(self.loose_piece(bits, 0, info.piece_type(32)));
        }
        self.build.inst(Op::Export(export), &operands, &[]);
        Ok(SplitValue::NONE)
    }

    /// Assembly without instructions is a barrier to optimisation, for the values that pass through it.
    fn assembly(&mut self, call: Node<'m>) -> Result<SplitValue> {
        let [text, constraints] = call.llvm.callee().assembly();
        if let Some(op) = assembly_op(&text, &constraints) {
            let are_halves = (0..call.llvm.argument_count())
                .all(|index| self.whole_type(call.operand(index).ty()).is_ok_and(|ty| ty == Some(Type::F16)));
            return if are_halves {
                self.direct(call, op, 0..2)
            } else {
                unsupported("this inline assembly on other types than `half`")
            };
        }
        let refusal = || {
            let help = "only Mesa's `v_cvt_pknorm_[iu]16_f16` is, and empty assembly whose constraints are `v`, `s` or \
                        tied; use an intrinsic instead";
            refuse("this inline assembly is not supported", help)
        };
        let operands = constraints.split(',').filter(|constraint| !matches!(*constraint, "" | "~{memory}"));
        let (outputs, inputs): (Vec<_>, Vec<_>) =
            operands.partition(|constraint| constraint.starts_with('='));
        let is_plain = |input: &&str| matches!(*input, "v" | "s") || input.parse::<usize>().is_ok();
        if !is_blank_assembly(&text) || !inputs.iter().all(is_plain) {
            return refusal();
        }
        if outputs.is_empty() || constraints.contains("~{memory}") {
            self.build.inst(Op::Wave(WaveOp::SchedulingBarrier), &[], &[]);
        }
        let mut parts = Scalars::new();
        for (index, output) in outputs.iter().enumerate() {
            let file = match output.trim_start_matches(['=', '&']) {
                "v" => RegisterFile::Vector,
                "s" => RegisterFile::Scalar,
                _ => return refusal(),
            };
            let Some(input) = inputs.iter().position(|input| input.parse() == Ok(index)) else {
                return refusal();
            };
            let input = call.operand(input as u32);
            let ty = if outputs.len() == 1 { call.ty() } else { call.ty().member(index as u32) };
            if self.type_info(ty)?.bits() != self.type_info(input.ty())?.bits() {
                return refusal();
            }
            let copy = self.map_dwords([input], |build, [x], ty| build.value(Op::Opaque(file), &[x], ty))?;
            parts.extend_from_slice(self.parts(copy));
        }
        Ok(self.join(parts))
    }
}

/// The operation that Mesa writes as one instruction of assembly, because LLVM has no intrinsic for it.
fn assembly_op(text: &str, constraints: &str) -> Option<Op> {
    let words: SmallVec<[&str; 4]> =
        text.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty()).collect();
    let (&[mnemonic, "$0", "$1", "$2"], "=v,v,v") = (&words[..], constraints) else { return None };
    match mnemonic {
        "v_cvt_pknorm_i16_f16" | "v_cvt_pk_norm_i16_f16" => Some(Op::Pack(PackOp::SNorm16)),
        "v_cvt_pknorm_u16_f16" | "v_cvt_pk_norm_u16_f16" => Some(Op::Pack(PackOp::UNorm16)),
        _ => None,
    }
}

fn ordered_count(call: Node<'_>, swaps: bool) -> Result<OrderedCount> {
    let (fields, releases, is_done) = (immediate(call, 5, 27)?, flag(call, 6), flag(call, 7));
    let (index, dwords) = (fields & 0xff_ffff, fields >> 24);
    if index >= 64 || dwords > 4 {
        return refuse(
            "an ordered count has a bad index",
            "pass a counter below 64, and at most 4 dwords from bit 24 on",
        );
    } else if is_done && !releases {
        return refuse("an ordered count is done, but does not release", "set both flags");
    }
    Ok(OrderedCount { index: index as u8, dwords: dwords as u8, swaps, releases, is_done })
}

/// The first argument as a 16-bit immediate, which may be written as a negative number.
fn short(call: Node<'_>) -> Result<u16> {
    match call.operand(0).constant_bits() {
        Some(value @ 0xffff_8000..=0xffff_ffff) => Ok(value as u16),
        _ => Ok(immediate(call, 0, 16)? as u16),
    }
}
