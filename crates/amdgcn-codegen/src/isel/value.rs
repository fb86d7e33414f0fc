//! Defines each IR value, and gets it in the kind of register that an instruction takes.

use amdgcn_ir::{self as ir, ValueDef};
use amdgcn_isa::{self as isa, Opcode, OperandType};
use smallvec::SmallVec;

use super::copies::Made;
use super::location::ValueLocation;
use super::selector::Selector;
use super::word::{Pair, Word, all_scalar, pair_as_const};
use crate::mir::{self, Inst, Motion, Operand, RegFile};
use crate::window::set_window;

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
            Word::Reg(value) if value.file() != RegFile::Sgpr => value,
            _ => self.in_file(word, self.vector_file()),
        }
    }

    /// A uniform word in an SGPR.
    pub(super) fn sgpr(&mut self, word: Word) -> mir::Value {
        self.in_file(word, RegFile::Sgpr)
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
        self.tuple(words, RegFile::Sgpr)
    }

    /// A 64-bit ALU source: an inline constant, SGPRs if both words are scalar, or else VGPRs.
    pub(super) fn pair_operand(&mut self, pair: Pair) -> Operand {
        match pair_as_const(pair).map(|bits| bits as i64) {
            Some(small @ -16..=64) => Operand::constant(small as u32),
            _ if all_scalar(&pair) => self.sgpr_tuple(&pair),
            _ => self.vgpr_tuple(&pair),
        }
    }

    pub(super) fn tuple(&mut self, words: &[Word], file: RegFile) -> Operand {
        let values = words.iter().enumerate().map(|(index, &word)| match word {
            Word::Reg(value) if value.file() == file => value,
            Word::Const(bits) if file == RegFile::Vgpr && words.len() > 1 => self.placeholder(bits),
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
    fn placeholder(&mut self, bits: u32) -> mir::Value {
        *self.copies.placeholders.entry(bits).or_insert_with(|| self.out.values.constant(RegFile::Vgpr, bits))
    }

    pub(super) fn in_file(&mut self, word: Word, file: RegFile) -> mir::Value {
        match word {
            Word::Reg(value) if value.file() == file => value,
            _ => self.nth_copy(word, file, 0),
        }
    }

    fn nth_copy(&mut self, word: Word, file: RegFile, nth: u8) -> mir::Value {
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
        let Some(register) = self.input_sgpr(low) else { return self.sgpr_tuple(&address) };
        if let Some(&(_, known)) = self.copies.addresses.iter().find(|(of, _)| *of == address) {
            return known;
        }
        let mut set = |source: Operand, motion| {
            let value = self.out.values.fresh(RegFile::Sgpr);
            let set = Inst::machine(Opcode::SMovB32, &[value.into()], &[source]).with_motion(motion);
            self.copies.initial.push(Inst { side_effect_free: true, ..set });
            value
        };
        // A pair starts at an even register. Leaving an odd one at once frees it for the pair below.
        let low = if register % 2 == 1 { set(low.into(), Motion::Fixed) } else { low };
        let high = set(Operand::constant(bits), Motion::Free);
        let pair = self.out.values.operand(&[low, high]);
        self.copies.addresses.push((address, pair));
        pair
    }

    /// A scalar address with a constant high dword, as its window and an SGPR. The window is set when the function starts.
    pub(super) fn windowed_address(&mut self, address: Pair) -> Option<[Operand; 2]> {
        let [low @ Word::Reg(_), Word::Const(bits)] = address else { return None };
        if self.copies.window.is_none() {
            let set = set_window(bits, &mut self.out.values)?;
            self.copies.window = Some((bits, set.defs[0]));
            self.copies.initial.push(Inst { side_effect_free: true, ..set });
        }
        let (_, window) = self.copies.window.filter(|&(known, _)| known == bits)?;
        Some([window, self.sgpr(low).into()])
    }

    /// Whether getting the word in `file` would cost no instruction.
    pub(super) fn has_copy(&mut self, word: Word, file: RegFile) -> bool {
        self.copies.find((word, file, 0), self.insts.len()).is_some()
    }

    /// A copy that nothing else shares. From a VGPR to an SGPR it takes the first active lane.
    pub(super) fn copy(&mut self, word: Word, file: RegFile) -> mir::Value {
        let opcode = match file {
            RegFile::Sgpr if word.is_scalar() => Opcode::SMovB32,
            RegFile::Sgpr => Opcode::VReadfirstlaneB32,
            _ => Opcode::VMovB32,
        };
        let value = self.out.values.fresh(file);
        self.push_side_effect_free(Inst::machine(opcode, &[value.into()], &[word.into()]));
        value
    }

    /// Whether the word is a constant that a 32-bit operand holds without a literal.
    pub(super) fn is_inline(&self, word: Word) -> bool {
        word.as_const().is_some_and(|bits| isa::is_inline(bits, OperandType::B32, self.target))
    }
}
