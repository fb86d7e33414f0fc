//! Prints the shader IR.

use std::fmt::{self, Display, Formatter};

use super::notation;
use super::pieces::{list, quoted};
use crate::{Block, CallingConvention, Function, Inst, Module, Op, Param, Terminator, Type, Value, ValueDef};

/// The variants of [`Op`] whose operations go by their own names alone.
pub(super) const BARE_FAMILIES: [&str; 3] = ["unary", "binary", "ternary"];

/// What a function's first line need not say.
pub(super) fn plain_function() -> Function {
    Function::new("", CallingConvention::Compute)
}

/// What a parameter's line need not say.
pub(super) fn plain_param() -> Param {
    let mut function = plain_function();
    function.add_param(Type::I32, 0, false);
    function.params.swap_remove(0)
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "module{}", notation::show_changes(self, &Self::default()))?;
        for (id, global) in self.globals.iter() {
            writeln!(f, "global {id} {}", notation::show(global))?;
        }
        self.callees.iter().try_for_each(|(id, callee)| write!(f, "\ncallable {} {callee}", id.index()))?;
        self.functions.iter().try_for_each(|function| write!(f, "\n{function}"))
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "function {}{} {{", quoted(&self.name), notation::show_changes(self, &plain_function()))?;
        for param in &self.params {
            let values = self.display_defs(param.values.iter().copied());
            writeln!(f, "  param {values}{}", notation::show_changes(param, &plain_param()))?;
        }
        self.blocks().try_for_each(|block| self.write_block(f, block))?;
        writeln!(f, "}}")
    }
}

impl Function {
    fn write_block(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        write!(f, "{block}:")?;
        if !self.preds(block).is_sorted() {
            write!(f, " preds {}", list(self.preds(block), |f, pred| pred.fmt(f)))?;
        }
        for inst in self.phis_and_insts(block) {
            write!(f, "\n  {}", self.display_inst(inst))?;
            if self.op(inst) != Op::Phi {
                write!(f, " !{}", self.location(inst).0)?;
            }
        }
        match self.terminator(block) {
            Terminator::Jump(target) => writeln!(f, "\n  jump {target}"),
            &Terminator::Branch { condition, targets: [if_true, if_false] } => {
                writeln!(f, "\n  branch {}, {if_true}, {if_false}", self.display_value(condition))
            }
            Terminator::Return(values) => writeln!(f, "\n  return{}", self.display_operands(values)),
            Terminator::Unreachable => writeln!(f, "\n  unreachable"),
        }
    }

    /// One instruction, as `%2: f32 = fadd %0, 1.0`.
    pub fn display_inst(&self, inst: Inst) -> impl Display {
        fmt::from_fn(move |f| {
            if !self.results(inst).is_empty() {
                write!(f, "{} = ", self.display_defs(self.results(inst)))?;
            }
            self.op(inst).fmt(f)?;
            self.flags(inst).iter_names().try_for_each(|(name, _)| write!(f, " {}", name.to_lowercase()))?;
            if self.op(inst) != Op::Phi {
                return self.display_operands(self.operands(inst)).fmt(f);
            }
            let inputs = self.preds(self.block_of(inst)).iter().zip(self.operands(inst));
            write!(
                f,
                " {}",
                list(inputs, |f, (pred, &value)| write!(f, "{pred}: {}", self.display_value(value)))
            )
        })
    }

    /// A value as an operand: its name, or the constant. A constant that is no `i1`, `i32` or `f32` has its type.
    pub fn display_value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match (self.def(value), self.ty(value)) {
            (ValueDef::Const(bits), Type::I1) => write!(f, "{}", bits != 0),
            (ValueDef::Const(bits), Type::I32) => write!(f, "{}", bits as i32),
            (ValueDef::Const(bits), Type::F32) if f32::from_bits(bits as u32).is_finite() => {
                write!(f, "{:?}", f32::from_bits(bits as u32))
            }
            (ValueDef::Const(bits), ty) if ty.is_int() => write!(f, "{}: {ty}", ty.sign_extend(bits)),
            (ValueDef::Const(bits), ty) => write!(f, "{bits:#x}: {ty}"),
            (ValueDef::Undef, ty) => write!(f, "undef: {ty}"),
            _ => value.fmt(f),
        })
    }

    fn display_defs(&self, values: impl Iterator<Item = Value> + Clone) -> impl Display {
        list(values, |f, value| write!(f, "{value}: {}", self.ty(value)))
    }

    fn display_operands(&self, operands: &[Value]) -> impl Display {
        let shown = list(operands, |f, &value| self.display_value(value).fmt(f));
        fmt::from_fn(move |f| if operands.is_empty() { Ok(()) } else { write!(f, " {shown}") })
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = notation::show(self).to_string();
        let bare = text.split_once('.').filter(|(family, _)| BARE_FAMILIES.contains(family));
        f.write_str(bare.map_or(&text, |(_, name)| name))
    }
}
