//! The machine IR as text, for `--emit=mir` and for debugging. Nothing reads it back.

use std::fmt::{self, Display, Formatter, Write};

use amdgcn_isa::{self as isa, Mods, Target};

use super::{File, Function, Inst, Lanes, Op, Operand, Test, Value, Values};

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let file = match self.file() {
            File::Sgpr => 's',
            File::Vgpr => 'v',
            File::WholeWave => 'w',
        };
        if self.is_undef() { f.write_str("undef") } else { write!(f, "%{file}{}", self.index()) }
    }
}

impl Function {
    pub fn display(&self, target: Target) -> impl Display + '_ {
        fmt::from_fn(move |f| {
            for (id, block) in self.blocks.iter().enumerate() {
                writeln!(f, "bb{id}:")?;
                for phi in &block.phis {
                    write!(f, "  {} = phi", operand(&self.values, &phi.def))?;
                    for (pred, input) in &phi.incoming {
                        write!(f, " [bb{pred}: {}]", operand(&self.values, input))?;
                    }
                    f.write_char('\n')?;
                }
                for inst in &block.insts {
                    write!(f, "  {}", inst.display(&self.values, target))?;
                    if inst.is_terminator() {
                        block.succs.iter().try_for_each(|succ| write!(f, " bb{succ}"))?;
                    }
                    f.write_char('\n')?;
                }
            }
            Ok(())
        })
    }
}

impl Inst {
    pub fn display<'a>(&'a self, values: &'a Values, target: Target) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            if !self.defs.is_empty() {
                write!(f, "{} = ", list(values, &self.defs))?;
            }
            f.write_str(&self.mnemonic(target))?;
            if !self.srcs.is_empty() {
                write!(f, " {}", list(values, &self.srcs))?;
            }
            match self.mods {
                Mods::None => {}
                Mods::Image(mods) => {
                    write!(f, " dmask:{} dim:{}", mods.dmask, mods.dim.name())?;
                    mods.flags
                        .iter_names()
                        .try_for_each(|(name, _)| write!(f, " {}", name.to_lowercase()))?;
                    if mods.cache.0 != 0 {
                        write!(f, " cache:{:#x}", mods.cache.0)?;
                    }
                }
                mods => write!(f, " {mods:?}")?,
            }
            self.write_constraints(f)
        })
    }

    fn mnemonic(&self, target: Target) -> String {
        match self.op {
            Op::Machine(_) if let Mods::Image(mods) = self.mods => mods.base.to_string(),
            Op::Machine(opcode) => opcode.name(target),
            Op::Branch(Test::Scalar(opcode) | Test::Flag(opcode)) => {
                format!("branch.{}", opcode.name(target))
            }
            Op::Branch(Test::UniformMask) => "branch.uniform".into(),
            Op::Branch(Test::DivergentMask) => "branch.divergent".into(),
            pseudo => format!("{pseudo:?}").to_lowercase(),
        }
    }

    fn write_constraints(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.lanes != Lanes::Any {
            write!(f, " lanes({:?})", self.lanes)?;
        }
        self.ties().try_for_each(|(def, src)| write!(f, " tied({def}, {src})"))?;
        if self.early_clobber {
            f.write_str(" early-clobber")?;
        }
        if self.waterfall != 0 {
            write!(f, " waterfall({:#b})", self.waterfall)?;
        }
        Ok(())
    }
}

fn list<'a>(values: &'a Values, operands: &'a [Operand]) -> impl Display + 'a {
    fmt::from_fn(move |f| {
        operands.iter().enumerate().try_for_each(|(index, each)| {
            write!(f, "{}{}", if index == 0 { "" } else { ", " }, operand(values, each))
        })
    })
}

fn operand<'a>(values: &'a Values, operand: &'a Operand) -> impl Display + 'a {
    fmt::from_fn(move |f| write_operand(values, operand, f))
}

fn write_operand(values: &Values, operand: &Operand, f: &mut Formatter<'_>) -> fmt::Result {
    match operand {
        Operand::Value(value) => write!(f, "{value:?}"),
        Operand::Tuple(_) => {
            let members: Vec<Operand> =
                values.of(operand).iter().map(|&value| values.content(value)).collect();
            write!(f, "[{}]", list(values, &members))
        }
        Operand::Fixed(isa::Operand::Reg(registers)) => write!(f, "{registers}"),
        Operand::Fixed(isa::Operand::Const(bits)) => write!(f, "{bits:#x}"),
        Operand::Fixed(isa::Operand::Off) => f.write_str("off"),
        Operand::Fixed(other) => write!(f, "{other:?}"),
    }
}
