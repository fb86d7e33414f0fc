//! Where each IR value lives, and how to get it in the kind of register that an instruction takes.

use amdgcn_ir::{self as ir, ValueDef};
use amdgcn_isa::{self as isa, Opcode, OperandType};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Selector;
use crate::mir::{self, File, Inst, Operand};

/// 32 bits of a value. The bits above a narrower value are unspecified.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Const(u32),
    Reg(mir::Value),
}

/// A 64-bit value, low word first. The words need not be in the same file.
pub(super) type Pair = [Word; 2];

impl Word {
    pub const ZERO: Self = Self::Const(0);
    pub const ONES: Self = Self::Const(u32::MAX);
    pub const UNDEF: Self = Self::Reg(mir::Value::undef(File::Sgpr));

    pub const fn pair(bits: u64) -> Pair {
        [Self::Const(bits as u32), Self::Const((bits >> 32) as u32)]
    }

    /// Whether the scalar unit can read it.
    #[inline]
    pub fn is_scalar(self) -> bool {
        !matches!(self, Self::Reg(value) if value.file() != File::Sgpr)
    }

    #[inline]
    pub fn is_undef(self) -> bool {
        matches!(self, Self::Reg(value) if value.is_undef())
    }

    pub fn as_const(self) -> Option<u32> {
        match self {
            Self::Const(bits) => Some(bits),
            Self::Reg(_) => None,
        }
    }

    /// The word of an operand that is one virtual register or a constant.
    pub fn of(operand: Operand) -> Option<Self> {
        match operand {
            Operand::Value(value) => Some(Self::Reg(value)),
            Operand::Fixed(isa::Operand::Const(bits)) => Some(Self::Const(bits)),
            _ => None,
        }
    }
}

pub(super) fn all_scalar(words: &[Word]) -> bool {
    words.iter().all(|word| word.is_scalar())
}

pub(super) fn pair_as_const([low, high]: Pair) -> Option<u64> {
    Some(u64::from(low.as_const()?) | u64::from(high.as_const()?) << 32)
}

impl From<mir::Value> for Word {
    fn from(value: mir::Value) -> Self {
        Self::Reg(value)
    }
}

/// An undefined word becomes zero, which needs no register.
impl From<Word> for Operand {
    #[inline]
    fn from(word: Word) -> Self {
        match word {
            Word::Const(bits) => Self::constant(bits),
            Word::Reg(value) if value.is_undef() => Self::constant(0),
            Word::Reg(value) => Self::Value(value),
        }
    }
}

/// Where the result of an instruction, or a parameter, lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ValueLocation {
    None,
    Word(Word),
    /// A 16-bit value in the high half of a word, which is also moved down in case a user needs that.
    HighHalf {
        whole: Word,
        shifted: Word,
    },
    Pair(Pair),
    /// A lane mask, or the constant 0 or -1. The bits of inactive lanes are unspecified.
    Mask(Operand),
    /// A uniform condition that is also in an SGPR, as 0 or 1.
    Flag(Operand, mir::Value),
}

/// The copies of constants and registers that the current block has made.
#[derive(Default)]
pub(super) struct Copies {
    /// Entries of earlier epochs are stale. Clearing the map for each block would be quadratic.
    epoch: u32,
    /// By word, file, and how often the word came earlier in the same tuple.
    made: FxHashMap<(Word, File, u8), Made>,
    /// Words of two halves, by those.
    joined: FxHashMap<[(Word, bool); 2], Made>,
    placeholders: FxHashMap<u32, mir::Value>,
    /// For an argument, the move of its high dword.
    high_dwords: Vec<(mir::Value, Inst)>,
}

struct Made {
    epoch: u32,
    last_use: usize,
    value: mir::Value,
}

impl Made {
    /// Once a copy has lain unused for long, a new move is cheaper than its register.
    fn is_recent(&self, epoch: u32, now: usize) -> bool {
        let reach = if self.value.file() == File::Sgpr { 256 } else { 48 };
        self.epoch == epoch && now <= self.last_use + reach
    }
}

impl Copies {
    /// The moves that belong right after `Op::Entry`.
    pub fn into_initial(self) -> impl Iterator<Item = Inst> {
        self.high_dwords.into_iter().map(|(_, set)| Inst { optional: true, ..set })
    }

    pub fn forget(&mut self) {
        self.epoch += 1;
    }

    fn find(&mut self, key: (Word, File, u8), now: usize) -> Option<&mut Made> {
        self.made.get_mut(&key).filter(|made| made.is_recent(self.epoch, now))
    }

    /// The word that has recently been made of these halves.
    pub fn find_joined(&self, halves: [(Word, bool); 2], now: usize) -> Option<Word> {
        self.joined.get(&halves).filter(|made| made.is_recent(self.epoch, now)).map(|made| made.value.into())
    }

    pub fn note_joined(&mut self, halves: [(Word, bool); 2], value: mir::Value, now: usize) {
        self.joined.insert(halves, Made { epoch: self.epoch, last_use: now, value });
    }
}

/// Reading and defining IR values.
impl Selector<'_> {
    /// A value of 8 to 32 bits, or the low word of an `I64`.
    #[inline]
    pub(super) fn word(&self, value: ir::Value) -> Word {
        match self.locations[value] {
            ValueLocation::Word(word)
            | ValueLocation::HighHalf { shifted: word, .. }
            | ValueLocation::Pair([word, _]) => word,
            _ => self.pair(value)[0],
        }
    }

    /// An `I64`.
    pub(super) fn pair(&self, value: ir::Value) -> Pair {
        match (self.locations[value], self.ir.def(value)) {
            (ValueLocation::Pair(pair), _) => pair,
            (_, ValueDef::Const(bits)) => Word::pair(bits),
            (location, def) => {
                debug_assert!(
                    def == ValueDef::Undef,
                    "{value:?} is read as a number but lives in {location:?}"
                );
                [Word::UNDEF; 2]
            }
        }
    }

    /// The words of values of up to 32 bits.
    pub(super) fn words(&self, values: &[ir::Value]) -> SmallVec<[Word; 16]> {
        values.iter().map(|&value| self.word(value)).collect()
    }

    /// An `I1` as a lane mask, or the constant 0 or -1. The bits of inactive lanes are unspecified.
    pub(super) fn mask(&self, value: ir::Value) -> Operand {
        match self.locations[value] {
            ValueLocation::Mask(mask) | ValueLocation::Flag(mask, _) => mask,
            _ => Operand::constant(if self.ir.as_const(value) == Some(1) { u32::MAX } else { 0 }),
        }
    }

    #[inline]
    pub(super) fn define(&mut self, value: ir::Value, word: impl Into<Word>) {
        self.locations[value] = ValueLocation::Word(word.into());
    }

    pub(super) fn define_high_half(&mut self, value: ir::Value, whole: Word) {
        self.locations[value] = self.in_high_half(whole);
    }

    pub(super) fn in_high_half(&mut self, whole: Word) -> ValueLocation {
        match self.high_half(whole) {
            constant @ Word::Const(_) => ValueLocation::Word(constant),
            shifted => ValueLocation::HighHalf { whole, shifted },
        }
    }

    pub(super) fn define_pair(&mut self, value: ir::Value, pair: Pair) {
        self.locations[value] = ValueLocation::Pair(pair);
    }

    pub(super) fn define_mask(&mut self, value: ir::Value, mask: Operand) {
        self.locations[value] = ValueLocation::Mask(mask);
    }

    /// The words of a result of two registers.
    pub(super) fn split(&self, operand: Operand) -> Pair {
        let values = self.out.values.of(&operand);
        [values[0].into(), values[1].into()]
    }
}

/// Moving words between files. A recent copy in the same block is used again.
impl Selector<'_> {
    /// The word in a vector register; an undefined word stays undefined.
    #[inline]
    pub(super) fn vgpr(&mut self, word: Word) -> mir::Value {
        match word {
            Word::Reg(value) if value.file() != File::Sgpr => value,
            _ => self.in_file(word, self.vector_file()),
        }
    }

    /// A uniform word in an SGPR.
    pub(super) fn sgpr(&mut self, word: Word) -> mir::Value {
        self.in_file(word, File::Sgpr)
    }

    /// A uniform word as the scalar unit can read it: a constant or an SGPR.
    pub(super) fn scalar(&mut self, word: Word) -> Word {
        if word.is_scalar() { word } else { self.sgpr(word).into() }
    }

    /// The words in consecutive vector registers.
    pub(super) fn vgpr_tuple(&mut self, words: &[Word]) -> Operand {
        self.tuple(words, self.vector_file())
    }

    /// Uniform words in consecutive SGPRs.
    pub(super) fn sgpr_tuple(&mut self, words: &[Word]) -> Operand {
        self.tuple(words, File::Sgpr)
    }

    /// A 64-bit ALU source: an inline constant, SGPRs if both words are scalar, or else VGPRs.
    pub(super) fn pair_operand(&mut self, pair: Pair) -> Operand {
        match pair_as_const(pair).map(|bits| bits as i64) {
            Some(small @ -16..=64) => Operand::constant(small as u32),
            _ if all_scalar(&pair) => self.sgpr_tuple(&pair),
            _ => self.vgpr_tuple(&pair),
        }
    }

    pub(super) fn tuple(&mut self, words: &[Word], file: File) -> Operand {
        let values = words.iter().enumerate().map(|(index, &word)| match word {
            Word::Reg(value) if value.file() == file => value,
            Word::Const(bits) if file == File::Vgpr && words.len() > 1 => self.placeholder(bits),
            _ => self.nth_copy(
                word,
                file,
                words[..index].iter().filter(|&&earlier| earlier == word).count() as u8,
            ),
        });
        let values: SmallVec<[mir::Value; 16]> = values.collect();
        self.out.values.operand(&values)
    }

    /// A constant in a tuple of VGPRs.
    pub(super) fn placeholder(&mut self, bits: u32) -> mir::Value {
        *self.copies.placeholders.entry(bits).or_insert_with(|| self.out.values.constant(File::Vgpr, bits))
    }

    pub(super) fn in_file(&mut self, word: Word, file: File) -> mir::Value {
        match word {
            Word::Reg(value) if value.file() == file => value,
            _ => self.nth_copy(word, file, 0),
        }
    }

    fn nth_copy(&mut self, word: Word, file: File, nth: u8) -> mir::Value {
        if word.is_undef() {
            return mir::Value::undef(file);
        }
        let now = self.insts.len();
        if let Some(made) = self.copies.find((word, file, nth), now) {
            made.last_use = now;
            return made.value;
        }
        let value = self.copy(word, file);
        self.copies.made.insert((word, file, nth), Made { epoch: self.copies.epoch, last_use: now, value });
        value
    }

    /// A scalar address. The constant high dword of an argument is set once, when the function starts.
    pub(super) fn scalar_address(&mut self, address: Pair) -> Operand {
        let [Word::Reg(low), Word::Const(bits)] = address else { return self.sgpr_tuple(&address) };
        if !self.is_input_sgpr(low) {
            return self.sgpr_tuple(&address);
        }
        let values = &mut self.out.values;
        let known = self
            .copies
            .high_dwords
            .iter()
            .find(|(of, set)| *of == low && set.srcs[0] == Operand::constant(bits));
        let high = known.map(|(_, set)| values.of(&set.defs[0])[0]).unwrap_or_else(|| {
            let high = values.fresh(File::Sgpr);
            self.copies
                .high_dwords
                .push((low, Inst::machine(Opcode::SMovB32, &[high.into()], &[Operand::constant(bits)])));
            high
        });
        values.operand(&[low, high])
    }

    /// Whether getting the word in `file` would cost no instruction.
    pub(super) fn has_copy(&mut self, word: Word, file: File) -> bool {
        self.copies.find((word, file, 0), self.insts.len()).is_some()
    }

    /// A copy that nothing else shares. From a VGPR to an SGPR it takes the first active lane.
    pub(super) fn copy(&mut self, word: Word, file: File) -> mir::Value {
        let opcode = match file {
            File::Sgpr if word.is_scalar() => Opcode::SMovB32,
            File::Sgpr => Opcode::VReadfirstlaneB32,
            _ => Opcode::VMovB32,
        };
        let value = self.out.values.fresh(file);
        self.push_optional(Inst::machine(opcode, &[value.into()], &[word.into()]));
        value
    }

    /// Whether the word is a constant that a 32-bit operand holds without a literal.
    pub(super) fn is_inline(&self, word: Word) -> bool {
        word.as_const().is_some_and(|bits| isa::is_inline(bits, OperandType::B32, self.target))
    }
}
