//! Instructions in llvm-mc's syntax. The printer checks nothing: that is the encoder's job.

mod graphics;
mod memory;
mod scalar;
mod valu;

use std::fmt;

use crate::image::ImageInst;
use crate::operand::{FIRST_FLOAT_CODE, INLINE_FLOATS, inline_double};
use crate::text::{push_decimal, push_hex, push_signed};
use crate::{Format, Inst, Operand, OperandType, RegRange, Target, inline_code};

/// Spells the labels and symbols that operands only number.
pub trait Names {
    fn label(&self, label: u32, out: &mut String);
    fn symbol(&self, symbol: u16, out: &mut String);
}

/// Appends an instruction, without indentation or a line end.
pub fn print(inst: &Inst, target: Target, names: &impl Names, out: &mut String) {
    Printer { target, names, out, has_operand: false }.inst(inst);
}

impl Inst {
    /// The assembly, with numbers for labels and symbols.
    pub fn display(&self, target: Target) -> impl fmt::Display + use<> {
        let mut text = String::new();
        print(self, target, &Numbered, &mut text);
        text
    }
}

struct Numbered;

impl Names for Numbered {
    fn label(&self, label: u32, out: &mut String) {
        out.push_str(".LBB");
        push_decimal(out, label);
    }

    fn symbol(&self, symbol: u16, out: &mut String) {
        out.push_str("symbol");
        push_decimal(out, symbol.into());
    }
}

struct Printer<'a> {
    target: Target,
    names: &'a dyn Names,
    out: &'a mut String,
    has_operand: bool,
}

impl Printer<'_> {
    fn inst(&mut self, inst: &Inst) {
        match inst.op.info().format {
            Format::Valu | Format::Vop3p => self.valu(inst),
            Format::Vopd => self.dual(inst),
            Format::Sop1 | Format::Sop2 | Format::Sopk | Format::Sopc | Format::Sopp => self.salu(inst),
            Format::Smem => self.smem(inst),
            Format::Vintrp | Format::InterpF16 => self.interpolation(inst),
            Format::Vinterp => self.vinterp(inst),
            Format::LdsDir => self.lds_dir(inst),
            Format::Export => self.export(inst),
            Format::Ds => self.lds(inst),
            Format::Mubuf | Format::Mtbuf => self.buffer(inst),
            Format::Flat | Format::Global | Format::Scratch => self.flat(inst),
            Format::Image => match ImageInst::from_inst(inst) {
                Some(image) => image.print(self.target, self.out),
                None => self.mnemonic(inst),
            },
        }
    }

    fn mnemonic(&mut self, inst: &Inst) {
        inst.op.print(self.target, self.out);
    }

    /// Starts an operand.
    #[inline]
    fn next(&mut self) {
        if self.has_operand {
            self.out.push_str(", ");
        } else {
            self.out.push(' ');
        }
        self.has_operand = true;
    }

    fn result(&mut self, inst: &Inst) {
        if let Some(def) = inst.defs.first() {
            self.next();
            self.register(*def);
        }
    }

    #[inline]
    fn register(&mut self, range: RegRange) {
        let half = self.target.flat_scratch().and_then(|first| range.first.0.checked_sub(first.0));
        match (half, range.count) {
            (Some(0), 1) => self.out.push_str("flat_scratch_lo"),
            (Some(1), 1) => self.out.push_str("flat_scratch_hi"),
            _ => range.print(self.out),
        }
    }

    fn operand(&mut self, operand: Operand) {
        self.next();
        self.value(operand, OperandType::B32);
    }

    #[inline]
    fn value(&mut self, operand: Operand, ty: OperandType) {
        match operand {
            Operand::Reg(range) => self.register(range),
            _ => self.constant(operand, ty),
        }
    }

    fn constant(&mut self, operand: Operand, ty: OperandType) {
        let float = |code: u16| INLINE_FLOATS[usize::from(code - FIRST_FLOAT_CODE)].0;
        match operand {
            Operand::Const(bits) => match inline_code(bits, ty, self.target) {
                Some(code @ FIRST_FLOAT_CODE..) => self.out.push_str(float(code)),
                Some(_) => {
                    push_signed(self.out, if ty.is_16bit() { (bits as i16).into() } else { bits as i32 })
                }
                None => self.literal(operand, ty),
            },
            Operand::HighDword(high) if let Some(code) = inline_double(high) => {
                self.out.push_str(float(code))
            }
            Operand::Label(label) => self.names.label(label, self.out),
            _ => self.literal(operand, ty),
        }
    }

    fn literal(&mut self, operand: Operand, ty: OperandType) {
        match operand {
            // The assembler would take some for inline halves, which these chips do not have.
            Operand::Const(bits) if ty == OperandType::F16 && !self.target.has_16bit_insts() => {
                self.out.push_str("lit(");
                push_hex(self.out, bits & 0xffff);
                self.out.push(')');
            }
            // Or for inline integers.
            Operand::HighDword(high @ ..=64) => {
                self.out.push_str("lit(");
                push_hex(self.out, high);
                self.out.push(')');
            }
            Operand::Const(bits) if ty.is_16bit() => push_hex(self.out, bits & 0xffff),
            Operand::Const(bits @ 0x8000_0000..) if ty == OperandType::I64 => {
                push_signed(self.out, bits as i32)
            }
            Operand::Const(bits) | Operand::ZeroExtended(bits) | Operand::HighDword(bits) => {
                push_hex(self.out, bits)
            }
            Operand::Symbol(symbol) => {
                self.names.symbol(symbol.id, self.out);
                self.out.push_str(symbol.reloc.suffix());
                if symbol.addend != 0 {
                    self.flag(symbol.addend > 0, "+");
                    push_signed(self.out, symbol.addend);
                }
            }
            _ => self.out.push_str("off"),
        }
    }

    #[inline]
    fn flag(&mut self, is_set: bool, text: &str) {
        if is_set {
            self.out.push_str(text);
        }
    }

    fn number(&mut self, prefix: &str, value: impl Into<u32>) {
        self.out.push_str(prefix);
        push_decimal(self.out, value.into());
    }

    /// A modifier that is left out when it is zero.
    fn nonzero(&mut self, prefix: &str, value: i32) {
        if value != 0 {
            self.out.push_str(prefix);
            push_signed(self.out, value);
        }
    }

    /// `name:[a,b,c]`.
    fn list(&mut self, name: &str, values: impl IntoIterator<Item = u32>) {
        self.out.push_str(name);
        for (index, value) in values.into_iter().enumerate() {
            self.number(if index == 0 { ":[" } else { "," }, value);
        }
        self.out.push(']');
    }
}
