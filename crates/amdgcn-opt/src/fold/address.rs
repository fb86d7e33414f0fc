//! Moves the constant part of an address outermost, where the instruction's offset field can take it and
//! neighbouring accesses can share the rest (LLVM's `SeparateConstOffsetFromGEP`).

use amdgcn_ir::BinaryOp::{Add, Mul, Or, Shl};
use amdgcn_ir::{AddressSpace, BufferOperands, ConvertOp, Flags, Inst, Op, Type, Value};

use crate::combine::Combiner;

/// How many instructions deep a constant is looked for.
const DEPTH: u32 = 5;
/// The offsets that a global instruction of every chip from GFX9 on takes.
const GLOBAL_OFFSETS: std::ops::Range<i64> = -2048..2048;

impl Combiner<'_> {
    pub fn fold_address(&mut self, inst: Inst) {
        let (position, space) = match self.function.op(inst) {
            Op::Load(access) | Op::Store(access) | Op::Atomic(_, access) => (0, access.space),
            Op::BufferLoad(_) | Op::BufferStore(_) | Op::BufferAtomic(..) => {
                (BufferOperands::OFFSET, AddressSpace::Buffer)
            }
            Op::ScalarBufferLoad { .. } => (4, AddressSpace::Buffer),
            _ => return,
        };
        let address = self.function.operands(inst)[position];
        let (ty, outermost) =
            (self.ty(address), self.function.constant_term(address).map_or(0, |(_, bits)| bits));
        // Selection and the merging of loads go by the flag.
        if let Some(sum) =
            self.function.def_inst(address).filter(|&sum| self.function.op(sum) == Op::Binary(Or))
            && outermost != 0
        {
            self.function.set_flags(sum, self.function.flags(sum) | Flags::DISJOINT);
        }
        let offset = self.constant_part(address, None, DEPTH) & ty.mask();
        let fits = match space {
            AddressSpace::Lds | AddressSpace::Buffer => offset <= u16::MAX.into(),
            AddressSpace::Global | AddressSpace::Constant => GLOBAL_OFFSETS.contains(&(offset as i64)),
            _ => false,
        };
        if !fits || offset == outermost {
            return;
        }
        let variable = self.variable_part(address, None, DEPTH);
        // A buffer's range check sees the sum without wrapping, so there the variable part must stay small.
        if space != AddressSpace::Buffer || self.function.possible_bits(variable) + offset <= Type::I32.mask()
        {
            self.function.operands_mut(inst)[position] = self.binary_const(Add, variable, offset);
        }
    }

    /// What a value is made of, where it stands within `extension`: only what does not wrap can leave that.
    fn term(&self, value: Value, extension: Option<ConvertOp>, depth: u32) -> Term {
        let Some((op, operands)) = self.function.def_op(value).filter(|_| depth > 0) else {
            return Term::Opaque;
        };
        let is_exact = extension.is_none_or(|extension| {
            let flag =
                if extension == ConvertOp::SExt { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP };
            op == Op::Binary(Or) || self.flags_of(value).contains(flag)
        });
        let ty = self.ty(value);
        let extended =
            |bits| if extension == Some(ConvertOp::SExt) { ty.sign_extend(bits) as u64 } else { bits };
        match (op, operands) {
            (Op::Convert(op @ (ConvertOp::ZExt | ConvertOp::SExt)), &[x])
                if extension.is_none() && ty == Type::I64 =>
            {
                Term::Extension(op, x)
            }
            _ if !is_exact => Term::Opaque,
            _ if let Some((x, bits)) = self.function.constant_term(value) => Term::Offset(x, extended(bits)),
            (Op::Binary(Add), &[a, b]) if extension.is_none() => Term::Sum(a, b),
            (Op::Binary(Mul), &[x, by]) if let Some(by) = self.constant(by) => Term::Scaled(x, extended(by)),
            (Op::Binary(Shl), &[x, by])
                if let Some(by) = self.constant(by).filter(|&by| by < ty.bits().into()) =>
            {
                Term::Scaled(x, 1 << by)
            }
            _ => Term::Opaque,
        }
    }

    /// With [`Self::variable_part`] it sums to the value, in the width of the address.
    fn constant_part(&self, value: Value, extension: Option<ConvertOp>, depth: u32) -> u64 {
        let of = |x| self.constant_part(x, extension, depth - 1);
        match self.term(value, extension, depth) {
            Term::Opaque => 0,
            Term::Offset(x, bits) => of(x).wrapping_add(bits),
            Term::Sum(a, b) => of(a).wrapping_add(of(b)),
            Term::Scaled(x, factor) => of(x).wrapping_mul(factor),
            Term::Extension(op, x) => self.constant_part(x, Some(op), depth - 1),
        }
    }

    fn variable_part(&mut self, value: Value, extension: Option<ConvertOp>, depth: u32) -> Value {
        let has_constant = self.constant_part(value, extension, depth) != 0;
        match if has_constant { self.term(value, extension, depth) } else { Term::Opaque } {
            Term::Opaque => extension.map_or(value, |op| self.convert(op, value, Type::I64)),
            Term::Offset(x, _) => self.variable_part(x, extension, depth - 1),
            Term::Sum(a, b) => {
                let [a, b] = [a, b].map(|x| self.variable_part(x, extension, depth - 1));
                self.binary(Add, a, b)
            }
            Term::Scaled(x, factor) => {
                let x = self.variable_part(x, extension, depth - 1);
                self.binary_const(Mul, x, factor)
            }
            Term::Extension(op, x) => self.variable_part(x, Some(op), depth - 1),
        }
    }
}

enum Term {
    Opaque,
    Offset(Value, u64),
    Sum(Value, Value),
    Scaled(Value, u64),
    Extension(ConvertOp, Value),
}
