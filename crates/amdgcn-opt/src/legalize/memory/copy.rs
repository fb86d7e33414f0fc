//! `memcpy`, `memmove` and `memset` as loads and stores (LLVM's `LowerMemIntrinsics`).

use amdgcn_ir::BinaryOp::{Add, And, Mul, Sub};
use amdgcn_ir::{AddressSpace, Builder, Error, IntPredicate, Op, Type, Value};

use super::pointer::Pointer;
use crate::legalize::rule::{Expansion, Operation};

/// The most bytes that are copied without a loop.
const SHORT: u64 = 1024;
/// The most bytes that are in registers at once.
const BURST: u32 = 64;
/// The bytes for one round of a loop.
const STEP: u32 = 16;

enum Source {
    Memory(Pointer),
    /// A dword of four equal bytes.
    Fill(Value),
}

struct Transfer {
    to: Pointer,
    from: Source,
}

/// A copy or a fill of a small constant size, and nothing else.
pub fn expand_short(build: &mut Builder<'_>, operation: &Operation<'_>) -> Option<Expansion> {
    let limit = match operation.op {
        Op::MemCopy { to, from, may_overlap: true } if may_alias(to.space, from.space) => BURST.into(),
        Op::MemCopy { .. } | Op::MemSet(_) => SHORT,
        _ => return None,
    };
    let bytes = build.function.as_const(*operation.operands.last()?).filter(|&bytes| bytes <= limit)? as u32;
    let transfer = Transfer::new(build, operation);
    for offset in (0..bytes).step_by(BURST as usize) {
        let start = build.i32(offset);
        transfer.plus(build, start, offset).burst(build, BURST.min(bytes - offset));
    }
    Some(Expansion::new())
}

pub(super) fn expand(build: &mut Builder<'_>, operation: &Operation<'_>) -> Result<Expansion, Error> {
    if let Some(done) = expand_short(build, operation) {
        return Ok(done);
    }
    let transfer = Transfer::new(build, operation);
    let mut bytes = operation.operands[operation.operands.len() - 1];
    if build.function.unsigned_bits(bytes) <= 32 || transfer.to.access.space.pointer_type() == Type::I32 {
        bytes = build.resize(bytes, Type::I32, false);
    }
    match (&transfer.from, operation.op) {
        (Source::Memory(source), Op::MemCopy { to, from, may_overlap: true })
            if may_alias(to.space, from.space) =>
        {
            let is_ahead = is_above(build, &transfer.to, source)?;
            build.if_else(
                is_ahead,
                |build| transfer.backwards(build, bytes),
                |build| transfer.forwards(build, bytes),
            );
        }
        _ => _ = transfer.forwards(build, bytes),
    }
    Ok(Expansion::new())
}

/// Whether the target of a copy may overlap its source.
fn may_alias(to: AddressSpace, from: AddressSpace) -> bool {
    let is_flat = [to, from].contains(&AddressSpace::Flat);
    !from.is_constant() && (is_flat || to.aperture() == from.aperture())
}

fn is_above(build: &mut Builder<'_>, a: &Pointer, b: &Pointer) -> Result<Value, Error> {
    let spaces = [a, b].map(|pointer| pointer.access.space);
    if spaces[0] != spaces[1] && spaces.iter().any(|space| space.is_fat()) {
        let cause = "`memmove` between a buffer fat pointer and another kind of pointer is not supported";
        return Err(Error::at(build.location, cause));
    }
    let [a, b] = [a, b].map(|pointer| match pointer.access.space {
        from if from != AddressSpace::Flat && spaces.contains(&AddressSpace::Flat) => {
            build.value(Op::AddrSpaceCast { from, to: AddressSpace::Flat }, &[pointer.address()], Type::I64)
        }
        _ => pointer.address(),
    });
    Ok(build.icmp(IntPredicate::Ugt, a, b))
}

impl Transfer {
    fn new(build: &mut Builder<'_>, operation: &Operation<'_>) -> Self {
        match operation.op {
            Op::MemCopy { to, from, .. } => {
                let (to, rest) = Pointer::split_off(to, operation.operands);
                Self { to, from: Source::Memory(Pointer::split_off(from, rest).0) }
            }
            Op::MemSet(to) => {
                let (to, rest) = Pointer::split_off(to, operation.operands);
                let byte = build.resize(rest[0], Type::I32, false);
                let dword = match build.function.as_const(byte) {
                    Some(byte) => build.constant(Type::I32, byte * 0x0101_0101),
                    None => build.binary_const(Mul, byte, 0x0101_0101),
                };
                Self { to, from: Source::Fill(dword) }
            }
            op => unreachable!("`{op}` transfers no memory"),
        }
    }

    /// The same transfer, from a multiple of `step` bytes on.
    fn plus(&self, build: &mut Builder<'_>, bytes: Value, step: u32) -> Self {
        let is_zero = build.function.as_const(bytes) == Some(0);
        let mut advance =
            |pointer: &Pointer| if is_zero { pointer.clone() } else { pointer.plus(build, bytes, step) };
        let from = match &self.from {
            Source::Memory(pointer) => Source::Memory(advance(pointer)),
            &Source::Fill(dword) => Source::Fill(dword),
        };
        Self { to: advance(&self.to), from }
    }

    /// Reads up to [`BURST`] bytes, and then writes them.
    fn burst(&self, build: &mut Builder<'_>, bytes: u32) {
        let dwords = [Type::I32; BURST as usize / 4];
        let pieces: [(u32, &[Type]); 3] = [
            (0, &dwords[..bytes as usize / 4]),
            (bytes & !3, &[Type::I16][..bytes as usize / 2 % 2]),
            (bytes & !1, &[Type::I8][..bytes as usize % 2]),
        ];
        let read = |(offset, types): (u32, &[Type])| match &self.from {
            Source::Memory(pointer) => (offset, pointer.at(build, offset).load(build, types)),
            &Source::Fill(dword) => {
                (offset, types.iter().map(|&ty| build.resize(dword, ty, false)).collect())
            }
        };
        let data: Vec<(u32, Expansion)> =
            pieces.into_iter().filter(|(_, types)| !types.is_empty()).map(read).collect();
        data.iter().for_each(|(offset, data)| self.to.at(build, *offset).store(build, data));
    }

    fn forwards(&self, build: &mut Builder<'_>, bytes: Value) -> [Value; 0] {
        let [start, tail] = Self::bounds(build, bytes);
        self.run(build, [start, tail], STEP, true);
        self.run(build, [tail, bytes], 1, true);
        []
    }

    fn backwards(&self, build: &mut Builder<'_>, bytes: Value) -> [Value; 0] {
        let [start, tail] = Self::bounds(build, bytes);
        self.run(build, [bytes, tail], 1, false);
        self.run(build, [tail, start], STEP, false);
        []
    }

    /// Zero, and the offset at which the whole steps end.
    fn bounds(build: &mut Builder<'_>, bytes: Value) -> [Value; 2] {
        let (ty, whole_steps) = (build.function.ty(bytes), !u64::from(STEP - 1));
        let tail = match build.function.as_const(bytes) {
            Some(bytes) => build.constant(ty, bytes & whole_steps),
            None => build.binary_const(And, bytes, whole_steps),
        };
        [build.constant(ty, 0), tail]
    }

    /// A loop from one offset up or down to another, `step` bytes at a time.
    fn run(&self, build: &mut Builder<'_>, [first, last]: [Value; 2], step: u32, goes_up: bool) {
        let repeat = |build: &mut Builder<'_>| {
            build.do_while(&[first], |build, offset| {
                let next = build.binary_const(if goes_up { Add } else { Sub }, offset[0], step.into());
                self.plus(build, if goes_up { offset[0] } else { next }, step).burst(build, step);
                ([next], build.icmp(IntPredicate::Ne, next, last))
            });
            None
        };
        if first != last {
            let has_bytes = build.icmp(IntPredicate::Ne, first, last);
            build.if_else(has_bytes, repeat, |_| None);
        }
    }
}
