//! The pure operations: a function of one lane's operands each.

use amdgcn_ir::{BinaryOp, ConvertOp, Flags, FloatMode, Function, Inst, Op, PackOp, TernaryOp, Type};
use amdgcn_isa::Target;

use super::datum::Datum;
use super::float::Context;
use super::tolerance::{apply, computed, low_dword, of_dwords};
use super::{integer, residue};
use crate::math::{Float, Format, snorm16, unorm16};

/// A pure instruction, ready to run in many lanes.
#[derive(Clone, Copy)]
pub struct Alu {
    pub op: Op,
    flags: Flags,
    /// The type of the first operand.
    from: Type,
    pub to: Type,
    single: Context,
    half: Context,
    double: Context,
}

/// A format under a function's denormal mode. The IR means the same whatever its other modes are.
pub fn float_of(mode: FloatMode, flushes_dynamic: bool, format: Format) -> Float {
    let declared = mode.denormals(format.ty());
    let flushes = declared.is_dynamic && flushes_dynamic;
    Float {
        flush_inputs: declared.flush_inputs || flushes,
        flush_outputs: declared.flush_outputs || flushes,
        ..Float::new(format)
    }
}

impl Alu {
    pub fn new(function: &Function, inst: Inst, is_constant: bool, target: Target) -> Self {
        let flags = function.flags(inst);
        let context = |format| Context {
            float: float_of(function.attributes.float_mode, false, format),
            flags,
            is_promoted: format == Format::Half && !target.has_16bit_insts(),
            reduces_angles: target.has_trig_reduced_range(),
            is_constant,
        };
        let (from, to) = (function.ty(function.operands(inst)[0]), function.ty(function.result(inst)));
        let [half, single, double] = [Format::Half, Format::Single, Format::Double].map(context);
        Self { op: function.op(inst), flags, from, to, single, half, double }
    }

    /// For a run that flushes the denormals that `mode` leaves dynamic.
    pub fn flushing_dynamic(mut self, mode: FloatMode) -> Self {
        for context in [&mut self.half, &mut self.single, &mut self.double] {
            context.float = float_of(mode, true, context.float.format);
        }
        self
    }

    pub fn without(mut self, freedom: Flags) -> Self {
        for flags in [&mut self.flags, &mut self.half.flags, &mut self.single.flags, &mut self.double.flags] {
            flags.remove(freedom);
        }
        self
    }

    /// The same modes and types, for another operation.
    pub fn with_op(self, op: Op) -> Self {
        Self { op, ..self }
    }

    fn context(&self, ty: Type) -> Context {
        match ty {
            Type::F32 => self.single,
            Type::F64 => self.double,
            _ => self.half,
        }
    }

    /// Operands beyond those of the instruction are ignored.
    #[inline(always)]
    pub fn evaluate(&self, operands: [&Datum; 3]) -> Datum {
        match self.everyday(operands) {
            Some(result) => result,
            None => self.general(operands),
        }
    }

    /// Most of a shader is arithmetic on exact floats with a normal result, where no mode or freedom plays a part.
    #[inline(always)]
    fn everyday(&self, [a, b, c]: [&Datum; 3]) -> Option<Datum> {
        if matches!(self.op, Op::BITCAST) && self.to != Type::F16x2 && self.flags.is_empty() {
            return Some(Datum { ceiling: None, ..*a });
        } else if self.to != Type::F32 || self.flags.intersects(Flags::CONTRACT | Flags::REASSOCIATE) {
            return None;
        }
        let number =
            |x: &Datum| Some(f32::from_bits(x.bits as u32)).filter(|it| x.is_exact() && !it.is_subnormal());
        let result = match self.op {
            Op::Binary(BinaryOp::FAdd) => number(a)? + number(b)?,
            Op::Binary(BinaryOp::FSub) => number(a)? - number(b)?,
            Op::Binary(BinaryOp::FMul) => number(a)? * number(b)?,
            Op::Ternary(TernaryOp::Fma) => number(a)?.mul_add(number(b)?, number(c)?),
            _ => return None,
        };
        (result.is_finite() && result.abs() > f32::MIN_POSITIVE).then(|| result.to_bits().into())
    }

    #[inline(never)]
    fn general(&self, [a, b, c]: [&Datum; 3]) -> Datum {
        let operands = [*a, *b, *c];
        if self.to == Type::F16x2 && self.op.takes_packed() {
            let half =
                |shift: u32| self.scalar(operands.map(|both| both.map_bits(|bits| bits >> shift & 0xffff)));
            return half(0).join(half(16), 16);
        }
        let result = self.scalar(operands);
        if self.to == Type::F64 && result == Datum::any(Type::F64) && !self.flags.contains(Flags::REASSOCIATE)
        {
            return residue::evaluate(self.op, operands).unwrap_or(result);
        }
        let format = self.context(self.to).float.format;
        let converts = matches!(self.op, Op::Convert(ConvertOp::FpExt | ConvertOp::FpTrunc));
        if !(converts || self.from == self.to && self.to.is_float())
            || result.unknown == 0
            || !result.is_nan(format)
        {
            return result;
        }
        // LLVM lets an operation give back a NaN unchanged, even a signalling one.
        let source = self.context(self.from).float.format;
        let is_signaling = |operand: &Datum| operand.known().is_some_and(|bits| source.is_signaling(bits));
        let may_stay = self.op != Op::Unary(amdgcn_ir::UnaryOp::Canonicalize);
        let unquieted = |operand| if converts { Datum::exact(format.infinity() | 1) } else { operand };
        operands.into_iter().filter(|it| may_stay && is_signaling(it)).map(unquieted).fold(result, Datum::or)
    }

    #[inline]
    fn scalar(&self, operands: [Datum; 3]) -> Datum {
        let ([a, b, c], context) = (operands, self.context(self.from));
        match self.op {
            Op::Unary(op) if op.is_float() => context.unary(op, a),
            Op::Unary(op) => integer::unary(op, self.to, self.flags, a),
            Op::Binary(op) if op.is_float() => context.binary(op, a, b),
            Op::Binary(op) => integer::binary(op, self.to, self.flags, a, b),
            Op::Ternary(op) if op.is_float() => context.ternary(op, operands),
            Op::Ternary(op) => integer::ternary(op, operands),
            Op::Convert(op) => self.convert(op, a),
            Op::Pack(PackOp::Bits)
                if self.to == Type::F64
                    && let Some(double) = of_dwords(a, b) =>
            {
                double
            }
            Op::Pack(op) => self.pack_field(op, a).join(self.pack_field(op, b), self.to.bits() / 2),
            Op::Dot { op, clamp } if op.is_float() => {
                super::dot::float_dot(op, clamp, operands, self.single.float, self.half.float)
            }
            Op::Dot { op, clamp } => integer::dot(op, clamp, operands),
            Op::ICmp(predicate) => integer::compare(predicate, self.from, a, b),
            Op::FCmp(predicate) => context.compare(predicate, a, b),
            Op::FClass => context.is_class(a, b),
            _ => {
                let chosen = a.known().map_or_else(|| b.or(c), |holds| if holds == 1 { b } else { c });
                if matches!(self.to, Type::F16 | Type::F32 | Type::F64) {
                    self.context(self.to).pass(chosen)
                } else {
                    chosen
                }
            }
        }
    }

    fn convert(&self, op: ConvertOp, x: Datum) -> Datum {
        let (from, to) = (self.from, self.to);
        let (source, result) = (self.context(from), self.context(to));
        let of_float = |convert: &dyn Fn(u64) -> Datum| apply(source.float, [x], to, |[x]| convert(x));
        let of_integer = |read: &dyn Fn(u64) -> i128| match x.known().map(read) {
            Some(x) => {
                Datum::exact(result.float.round(if to == Type::F64 { x as f64 } else { (x as f32).into() }))
            }
            None => Datum::any(to),
        };
        match op {
            // A tolerance counts steps of one format, and means nothing in a pair of halves.
            ConvertOp::Bitcast if to == Type::F16x2 => x.as_bits(),
            ConvertOp::Bitcast => Datum { ceiling: None, ..x },
            ConvertOp::LowHalf
                if from == Type::F64
                    && let Some(low) = low_dword(x) =>
            {
                low
            }
            ConvertOp::LowHalf | ConvertOp::Trunc => x.as_bits().truncate(to),
            ConvertOp::HighHalf => x.map_bits(|bits| bits >> to.bits()),
            ConvertOp::ZExt => x.as_bits(),
            ConvertOp::SExt => x.map_bits(|bits| from.sign_extend(bits) as u64 & to.mask()),
            ConvertOp::FpExt | ConvertOp::FpTrunc => of_float(&|x| {
                let converted = computed(result.float.format, result.float.round(source.float.read(x)));
                result.pass(converted)
            }),
            ConvertOp::FpToSi => of_float(&|x| to_integer(source.float.read(x), to, true)),
            ConvertOp::FpToUi => of_float(&|x| to_integer(source.float.read(x), to, false)),
            ConvertOp::SiToFp => of_integer(&|x| from.sign_extend(x).into()),
            ConvertOp::UiToFp => of_integer(&|x| x.into()),
            ConvertOp::FrexpExp => of_float(&|x| Datum::exact(source.float.frexp(x).1 as u64 & to.mask())),
        }
    }

    fn pack_field(&self, op: PackOp, x: Datum) -> Datum {
        let (single, source) = (self.single.float, self.context(self.from).float);
        let normalised =
            |convert: fn(f64) -> u32| apply(source, [x], Type::I16, |[x]| convert(source.read(x)).into());
        let saturated =
            |convert: fn(u32) -> u32| x.known().map_or(Datum::any(Type::I16), |x| convert(x as u32).into());
        match op {
            PackOp::Bits => x,
            PackOp::HalfTowardZero => apply(single, [x], Type::F16, |[x]| {
                computed(Format::Half, Format::Half.encode_toward_zero(single.read(x)))
            }),
            PackOp::SNorm16 => normalised(snorm16),
            PackOp::UNorm16 => normalised(unorm16),
            PackOp::SInt16 => saturated(|x| (x as i32).clamp(-0x8000, 0x7fff) as u32 & 0xffff),
            PackOp::UInt16 => saturated(|x| x.min(0xffff)),
        }
    }
}

/// A float that does not fit saturates an `I32`, and gives poison in other widths.
fn to_integer(value: f64, ty: Type, signed: bool) -> Datum {
    let (whole, half_range) = (value.trunc(), 2f64.powi(ty.bits() as i32 - 1));
    let range = if signed { -half_range..half_range } else { 0.0..2.0 * half_range };
    match (range.contains(&whole), ty, signed) {
        (true, ..) => Datum::exact(whole as i128 as u64 & ty.mask()),
        (false, Type::I32, true) => (value as i32 as u32).into(),
        (false, Type::I32, false) => (value as u32).into(),
        (false, ..) => Datum::any(ty),
    }
}
