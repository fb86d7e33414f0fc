//! Expands each texture operation into image or buffer instructions, and the arithmetic of its fix-ups.
//!
//! The fix-ups are in `amdgcn_image::texture`, and this is their emitter for the shader IR. LLVM has no
//! counterpart; Mesa's are `nir_lower_tex` and the `ac_nir_lower_*` passes for textures.

use amdgcn_image::texture::{self, Alu, BufferAccess, BufferOp, Channel, Emitter, Results};
use amdgcn_image::{AtomicOp as Opcode, ImageOp, atomic_opcode};
use amdgcn_ir::{
    self as ir, AtomicOp, BinaryOp, BufferFormat, Builder, CallRecord, Context, ConvertOp, Error,
    FloatPredicate, Function, IntPredicate, Location, Op, Replacements, TernaryOp, TextureRecord, Type,
    UnaryOp, Value,
};

/// Leaves no [`Op::Texture`], and records each of them, and each image call that it becomes, for the report.
pub fn lower_textures(function: &mut Function, cx: &mut Context<'_>) -> Result<(), Error> {
    if !function.has_textures() {
        return Ok(());
    }
    let (uses, mut replacements) = (function.use_counts(), Replacements::default());
    let mut last_location = cx.last_location(function);
    for block in function.blocks() {
        for inst in function.take_insts(block) {
            let Op::Texture(desc) = function.op(inst) else {
                function.append(block, inst);
                continue;
            };
            let (location, operands) = (function.location(inst), function.operands(inst).to_vec());
            texture::validate(desc, cx.target).map_err(|cause| Error::at(location, cause.to_string()))?;
            let (results, target) = (function.results(inst), cx.target);
            let mut emitter = IrEmitter {
                build: Builder { location, ..Builder::new(function, block) },
                cx,
                is_used: { results }.any(|result| uses[result] > 0),
                unused_location: Some(location),
                last_location: &mut last_location,
            };
            let expansion = texture::expand(desc, &operands, &mut emitter, target)?;
            results.zip(expansion).for_each(|(old, new)| replacements.insert(old, new));
            cx.textures.push(TextureRecord { tag: location.0, line: None, desc });
        }
    }
    replacements.apply(function);
    cx.calls.sort_by_key(|call| call.location);
    Ok(())
}

struct IrEmitter<'a, 'm> {
    build: Builder<'a>,
    cx: &'a mut Context<'m>,
    /// Whether a result of the texture operation is read.
    is_used: bool,
    unused_location: Option<Location>,
    last_location: &'a mut Location,
}

impl IrEmitter<'_, '_> {
    /// Each image call needs a location of its own. The first takes that of the operation, and the others new ones.
    fn call_location(&mut self) -> Result<Location, Error> {
        if let Some(location) = self.unused_location.take() {
            return Ok(location);
        }
        let next = self.last_location.0.checked_add(1);
        self.last_location.0 =
            next.ok_or_else(|| Error::at(self.build.location, "the function has too many locations"))?;
        Ok(*self.last_location)
    }
}

impl Emitter for IrEmitter<'_, '_> {
    type Value = Value;
    type Error = Error;

    fn int(&mut self, value: u32) -> Value {
        self.build.i32(value)
    }

    fn float(&mut self, value: f32) -> Value {
        self.build.f32(value)
    }

    fn alu(&mut self, op: Alu, operands: &[Value]) -> Value {
        // `FMulAdd` would leave the rounding open, and `verify` can compare a sample only at an exact place.
        if let (Alu::FMulAdd, &[a, b, c], false) = (op, operands, self.cx.target.has_fast_fma()) {
            let product = self.build.binary(BinaryOp::FMul, a, b);
            return self.build.binary(BinaryOp::FAdd, product, c);
        }
        let ty = match op {
            Alu::Eq | Alu::FLt => Type::I1,
            Alu::UintToFloat => Type::F32,
            Alu::FloatToUint | Alu::FloatToSint | Alu::FloatBits => Type::I32,
            _ => self.build.function.ty(operands[operands.len() - 1]),
        };
        self.build.value(operation(op), operands, ty)
    }

    fn image(&mut self, op: &ImageOp<Value>, channel: Channel) -> Result<Results<Value>, Error> {
        let (desc, source) = (*op.desc(), self.build.location);
        let location = self.call_location()?;
        let texture = Some(self.cx.textures.len());
        self.cx.calls.push(CallRecord {
            tag: source.0,
            texture,
            ..CallRecord::new(location, desc, self.is_used)
        });
        self.build.location = location;
        let types = result_types(channel, desc.result_count(), desc.has_status());
        let results = self.build.values(Op::Image(desc), op.operands(), &types).collect();
        self.build.location = source;
        Ok(results)
    }

    fn buffer(&mut self, access: BufferAccess<Value>) -> Result<Results<Value>, Error> {
        let (zero, status) = (self.build.i32(0), access.op == BufferOp::SparseLoad);
        let mut operands = [&access.descriptor[..], &[access.index, zero, zero]].concat();
        let untyped =
            ir::BufferAccess { indexed: true, cache_policy: access.cache_policy, ..ir::BufferAccess::RAW };
        let formatted = ir::BufferAccess { format: BufferFormat::Descriptor, status, ..untyped };
        let op = match access.op {
            BufferOp::Load | BufferOp::SparseLoad => Op::BufferLoad(formatted),
            BufferOp::Store => Op::BufferStore(formatted),
            BufferOp::Atomic(operation) => {
                Op::BufferAtomic(buffer_atomic(atomic_opcode(operation, self.cx.target)), untyped)
            }
        };
        if let (BufferOp::Atomic(_), 2) = (access.op, access.results) {
            operands
                .extend(access.data.chunks(2).map(|halves| self.build.pack(halves[0], halves[1], Type::I64)));
            let old = self.build.value(op, &operands, Type::I64);
            return Ok(Results::from_slice(&self.build.halves(old)));
        }
        // The IR swaps only integers.
        let swaps = matches!(op, Op::BufferAtomic(operation, _) if !operation.is_float());
        let carrier = if swaps { Channel::Uint } else { access.channel };
        operands.extend(access.data.iter().map(|&lane| self.build.bitcast(lane, carrier.into())));
        let results = self.build.values(op, &operands, &result_types(carrier, access.results, status));
        let types = result_types(access.channel, access.results, status);
        Ok(results.zip(types).map(|(result, ty)| self.build.bitcast(result, ty)).collect())
    }
}

fn result_types(channel: Channel, count: usize, has_status: bool) -> Results<Type> {
    let lanes = count - usize::from(has_status);
    std::iter::repeat_n(channel.into(), lanes).chain(has_status.then_some(Type::I32)).collect()
}

fn operation(op: Alu) -> Op {
    match op {
        Alu::Add => Op::Binary(BinaryOp::Add),
        Alu::Sub => Op::Binary(BinaryOp::Sub),
        Alu::Mul => Op::Binary(BinaryOp::Mul),
        Alu::Div => Op::Binary(BinaryOp::UDiv),
        Alu::Max => Op::Binary(BinaryOp::UMax),
        Alu::And => Op::Binary(BinaryOp::And),
        Alu::Or => Op::Binary(BinaryOp::Or),
        Alu::Shl => Op::Binary(BinaryOp::Shl),
        Alu::Shr => Op::Binary(BinaryOp::LShr),
        Alu::Eq => Op::ICmp(IntPredicate::Eq),
        Alu::FMul => Op::Binary(BinaryOp::FMul),
        Alu::FMulAdd => Op::Ternary(TernaryOp::Fma),
        Alu::FMax => Op::Binary(BinaryOp::FMax),
        Alu::FAbs => Op::Unary(UnaryOp::FAbs),
        Alu::FRcp => Op::Unary(UnaryOp::Rcp),
        Alu::FRound => Op::Unary(UnaryOp::RoundEven),
        Alu::FLt => Op::FCmp(FloatPredicate::Olt),
        Alu::CubeId => Op::Ternary(TernaryOp::CubeId),
        Alu::CubeSc => Op::Ternary(TernaryOp::CubeSc),
        Alu::CubeTc => Op::Ternary(TernaryOp::CubeTc),
        Alu::CubeMa => Op::Ternary(TernaryOp::CubeMa),
        Alu::UintToFloat => Op::Convert(ConvertOp::UiToFp),
        Alu::FloatToUint => Op::Convert(ConvertOp::FpToUi),
        Alu::FloatToSint => Op::Convert(ConvertOp::FpToSi),
        Alu::FloatBits => Op::BITCAST,
        Alu::Select => Op::Select,
    }
}

fn buffer_atomic(opcode: Opcode) -> AtomicOp {
    match opcode {
        Opcode::Swap => AtomicOp::Swap,
        Opcode::CmpSwap => AtomicOp::CompareSwap,
        Opcode::Add => AtomicOp::Add,
        Opcode::Sub => AtomicOp::Sub,
        Opcode::SMin => AtomicOp::SMin,
        Opcode::UMin => AtomicOp::UMin,
        Opcode::SMax => AtomicOp::SMax,
        Opcode::UMax => AtomicOp::UMax,
        Opcode::And => AtomicOp::And,
        Opcode::Or => AtomicOp::Or,
        Opcode::Xor => AtomicOp::Xor,
        Opcode::Inc => AtomicOp::Increment,
        Opcode::Dec => AtomicOp::Decrement,
        Opcode::AddFlt => AtomicOp::FAdd,
        Opcode::FMin | Opcode::MinFlt => AtomicOp::FMin,
        Opcode::FMax | Opcode::MaxFlt => AtomicOp::FMax,
        Opcode::RSub | Opcode::FCmpSwap | Opcode::PkAddF16 | Opcode::PkAddBf16 => {
            unreachable!("no texture operation is {opcode:?}")
        }
    }
}
