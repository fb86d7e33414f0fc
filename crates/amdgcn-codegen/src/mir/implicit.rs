//! The registers that are physical from the start, and which instructions touch them.

use amdgcn_isa::{self as isa, Format, OpFlags, Opcode, Reg, Target};

use super::{Inst, Op, Operand};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Implicit: u8 {
        const SCC = 1;
        const VCC = 2;
        const M0 = 4;
        const EXEC = 8;
    }
}

#[inline]
fn named(operands: &[Operand]) -> Implicit {
    operands.iter().fold(Implicit::empty(), |set, operand| match operand {
        Operand::Fixed(isa::Operand::Reg(range)) => match range.first {
            Reg::VCC_LO | Reg::VCC_HI => set | Implicit::VCC,
            Reg::M0 => set | Implicit::M0,
            Reg::EXEC_LO | Reg::EXEC_HI => set | Implicit::EXEC,
            _ => set,
        },
        _ => set,
    })
}

impl Inst {
    #[inline]
    fn flagged(&self, flag: OpFlags, register: Implicit) -> Implicit {
        if self.opcode().is_some_and(|op| op.info().has(flag)) { register } else { Implicit::empty() }
    }

    /// Which of SCC and VCC it must read. Any other lane mask is virtual until `assign-vcc`.
    #[inline]
    pub fn implicit_reads(&self) -> Implicit {
        match self.opcode() {
            Some(op) if op.is_div_fmas() => Implicit::VCC,
            _ => self.flagged(OpFlags::READS_SCC, Implicit::SCC),
        }
    }

    #[inline]
    pub fn sets_m0(&self) -> bool {
        matches!(self.op, Op::Machine(Opcode::SMovB32)) && named(&self.defs).contains(Implicit::M0)
    }

    #[inline]
    pub fn implicit_writes(&self) -> Implicit {
        named(&self.defs)
            | self.flagged(OpFlags::WRITES_SCC, Implicit::SCC)
            | self.flagged(OpFlags::WRITES_EXEC, Implicit::EXEC)
    }

    #[inline]
    pub fn reads_m0(&self, target: Target) -> bool {
        self.opcode().map(|op| op.info()).is_some_and(|info| {
            info.has(OpFlags::READS_M0)
                || matches!(self.mods, isa::Mods::Ds(mods) if mods.gds)
                || target.lds_needs_m0() && matches!(info.format, Format::Ds | Format::Flat)
        })
    }

    /// Whether what it does depends on `exec`.
    pub fn reads_exec(&self) -> bool {
        match self.opcode() {
            Some(op) => op.info().unit().is_vector() || named(&self.srcs).contains(Implicit::EXEC),
            None => true,
        }
    }
}
