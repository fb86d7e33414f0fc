//! A text form of the IR, for people and for tests. Nothing reads it back.

use std::fmt::{self, Display, Formatter};

use crate::{Function, Inst, Module, Op, Terminator, Type, Value, ValueDef};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, global) in self.globals.iter() {
            let (name, space) = (&global.name, global.space);
            writeln!(f, "{id} = {name:?} in {space:?}, {} bytes, align {}", global.size, global.align)?;
        }
        self.functions.iter().try_for_each(|function| function.fmt(f))
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}(", self.convention, self.name)?;
        comma_separated(f, &self.params, |f, param| {
            f.write_str(if param.inreg { "inreg [" } else { "[" })?;
            comma_separated(f, &param.values, |f, &value| write!(f, "{value}: {}", self.ty(value)))?;
            f.write_str("]")
        })?;
        writeln!(f, ") {{")?;
        for block in self.blocks() {
            writeln!(f, "{block}:")?;
            for &inst in self.phis(block).iter().chain(self.insts(block)) {
                writeln!(f, "  {}", self.display_inst(inst))?;
            }
            match self.terminator(block) {
                Terminator::Jump(target) => write!(f, "  jump {target}"),
                &Terminator::Branch { condition, targets: [if_true, if_false] } => {
                    write!(f, "  branch {}, {if_true}, {if_false}", self.display_value(condition))
                }
                Terminator::Return(values) => {
                    f.write_str("  return")?;
                    self.write_operands(f, values)
                }
                Terminator::Unreachable => f.write_str("  unreachable"),
            }?;
            writeln!(f)?;
        }
        writeln!(f, "}}")
    }
}

impl Function {
    /// One instruction, as `%2: f32 = fadd %0, 1.0`.
    pub fn display_inst(&self, inst: Inst) -> impl Display {
        fmt::from_fn(move |f| {
            comma_separated(f, self.results(inst), |f, value| write!(f, "{value}: {}", self.ty(value)))?;
            write!(f, "{}{}", if self.results(inst).is_empty() { "" } else { " = " }, self.op(inst))?;
            for (name, _) in self.flags(inst).iter_names() {
                write!(f, " {}", name.to_lowercase())?;
            }
            if self.op(inst) != Op::Phi {
                return self.write_operands(f, self.operands(inst));
            }
            let inputs = self.preds(self.block_of(inst)).iter().zip(self.operands(inst));
            f.write_str(" ")?;
            comma_separated(f, inputs, |f, (pred, &value)| write!(f, "{pred}: {}", self.display_value(value)))
        })
    }

    /// A value as an operand: its name, or the constant.
    pub fn display_value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match (self.def(value), self.ty(value)) {
            (ValueDef::Const(bits), Type::I1) => write!(f, "{}", bits != 0),
            (ValueDef::Const(bits), Type::F32) => write!(f, "{:?}", f32::from_bits(bits as u32)),
            (ValueDef::Const(bits), Type::F16) => write!(f, "{:?}h", half::f16::from_bits(bits as u16)),
            (ValueDef::Const(bits), Type::F16x2) => write!(f, "{bits:#010x}"),
            (ValueDef::Const(bits), ty) => write!(f, "{}", ty.sign_extend(bits)),
            (ValueDef::Undef, _) => f.write_str("undef"),
            _ => value.fmt(f),
        })
    }

    fn write_operands(&self, f: &mut Formatter<'_>, operands: &[Value]) -> fmt::Result {
        f.write_str(if operands.is_empty() { "" } else { " " })?;
        comma_separated(f, operands, |f, &value| self.display_value(value).fmt(f))
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = match *self {
            Self::Unary(op) => format!("{op:?}"),
            Self::Binary(op) => format!("{op:?}"),
            Self::Ternary(op) => format!("{op:?}"),
            Self::Convert(op) => format!("{op:?}"),
            Self::Lane(op) => format!("{op:?}"),
            Self::Wave(op) => format!("{op:?}"),
            Self::System(value) => format!("{value:?}"),
            Self::Load(access) => format!("load({:?}, align {})", access.space, access.align()),
            Self::Store(access) => format!("store({:?}, align {})", access.space, access.align()),
            Self::Atomic(op, access) => format!("atomic({op:?}, {:?})", access.space),
            Self::BufferLoad(access) => format!("buffer_load({:?})", access.format),
            Self::BufferStore(access) => format!("buffer_store({:?})", access.format),
            Self::BufferAtomic(op, _) => format!("buffer_atomic({op:?})"),
            Self::ScalarBufferLoad { .. } => "scalar_buffer_load".into(),
            Self::Image(desc) => format!("{}({}, dmask {})", desc.base, desc.dim.name(), desc.dmask),
            other => format!("{other:?}"),
        };
        f.write_str(&text.to_lowercase())
    }
}

fn comma_separated<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}
