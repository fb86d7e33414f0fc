//! Prints the machine IR and machine code.

use std::fmt::{self, Display, Formatter};

use amdgcn_ir::text::{list, notation, quoted};
use amdgcn_isa::{self as isa, Target};

use super::registers;
use crate::machine::Program;
use crate::mir::{Block, Function, Inst, Op, Operand, Test, Value, Values};

impl Function {
    pub fn display(&self, target: Target) -> impl Display + '_ {
        fmt::from_fn(move |f| {
            let mut plain = Self::default();
            plain.info.name.clone_from(&self.info.name);
            writeln!(
                f,
                "machine_function {}{} {{",
                quoted(&self.info.name),
                notation::show_changes(self, &plain)
            )?;
            for (id, block) in self.blocks.iter().enumerate() {
                writeln!(f, "bb{id}:")?;
                write_block(f, block, &self.values, target)?;
            }
            writeln!(f, "}}")
        })
    }
}

impl Program {
    pub fn display(&self, target: Target) -> impl Display + '_ {
        fmt::from_fn(move |f| {
            let mut plain = Self::default();
            plain.info.name.clone_from(&self.info.name);
            writeln!(f, "program {}{} {{", quoted(&self.info.name), notation::show_changes(self, &plain))?;
            for (id, block) in self.blocks.iter().enumerate() {
                writeln!(f, "bb{id}:")?;
                for inst in &block.insts {
                    write!(f, "  {}", display_physical(inst, target))?;
                    // The assembly spells out the fields of an immediate, and the halves of a pair.
                    if matches!(inst.mods, isa::Mods::Imm(_) | isa::Mods::Dual { .. }) {
                        write!(f, " ; {}", inst.display(target))?;
                    }
                    writeln!(f)?;
                }
            }
            writeln!(f, "}}")
        })
    }
}

/// An instruction of a [`Program`].
pub fn display_physical(inst: &isa::Inst, target: Target) -> String {
    let defs: Vec<_> = inst.defs.iter().map(|&def| def.into()).collect();
    let srcs: Vec<_> = inst.srcs.iter().copied().map(Operand::Fixed).collect();
    Inst::machine(inst.op, &defs, &srcs).with_mods(inst.mods).display(&Values::default(), target).to_string()
}

fn write_block(f: &mut Formatter<'_>, block: &Block, values: &Values, target: Target) -> fmt::Result {
    for phi in &block.phis {
        let inputs =
            list(&phi.incoming, |f, (pred, input)| write!(f, "bb{pred}: {}", operand(values, input)));
        let kind = if phi.is_lane_mask { "lane_mask_phi" } else { "phi" };
        writeln!(f, "  {} = {kind} {inputs}", operand(values, &phi.def))?;
    }
    for inst in &block.insts {
        write!(f, "  {}", inst.display(values, target))?;
        if inst.is_terminator() && !block.succs.is_empty() {
            write!(f, " -> {}", list(&block.succs, |f, succ| write!(f, "bb{succ}")))?;
        }
        writeln!(f)?;
    }
    Ok(())
}

impl Inst {
    pub fn display<'a>(&'a self, values: &'a Values, target: Target) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            let operands = |operands: &'a [Operand]| list(operands, |f, each| operand(values, each).fmt(f));
            if !self.defs.is_empty() {
                write!(f, "{} = ", operands(&self.defs))?;
            }
            match self.op {
                Op::Machine(opcode) => f.write_str(&opcode.unique_name(target)),
                Op::Branch(Test::Scalar(opcode)) => write!(f, "branch_if {}", opcode.unique_name(target)),
                Op::Branch(Test::Flag(opcode)) => write!(f, "branch_as {}", opcode.unique_name(target)),
                pseudo => notation::show(&pseudo).fmt(f),
            }?;
            if !self.srcs.is_empty() {
                write!(f, " {}", operands(&self.srcs))?;
            }
            f.write_str(&notation::show_changes(self, &Self::new(self.op, &[], &[])))
        })
    }
}

fn operand<'a>(values: &'a Values, operand: &'a Operand) -> impl Display + 'a {
    fmt::from_fn(move |f| match *operand {
        Operand::Value(value) => write_value(f, values, value),
        Operand::Tuple(_) => {
            write!(f, "[{}]", list(values.of(operand), |f, &value| write_value(f, values, value)))
        }
        Operand::Fixed(isa::Operand::Reg(range)) => f.write_str(&registers::display_physical(range)),
        Operand::Fixed(isa::Operand::Const(small @ ..=64)) => write!(f, "{small}"),
        Operand::Fixed(isa::Operand::Const(bits)) => write!(f, "{bits:#x}"),
        Operand::Fixed(isa::Operand::Label(block)) => write!(f, "bb{block}"),
        Operand::Fixed(other) => notation::show(&other).fmt(f),
    })
}

fn write_value(f: &mut Formatter<'_>, values: &Values, value: Value) -> fmt::Result {
    match values.content(value) {
        Operand::Fixed(isa::Operand::Const(bits)) => {
            write!(f, "{}={bits:#x}", registers::prefix(value.file()))
        }
        _ => write!(f, "{value:?}"),
    }
}
