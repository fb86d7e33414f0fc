//! The scalar ALU.

use amdgcn_isa::{CmpType, Format, Inst, OpFlags, Opcode, Reg, RegRange};

use crate::wave::bits::Bits;
use crate::wave::operation::Operation;
use crate::wave::semantics::element_width;
use crate::wave::{Cause, Wave};

impl Wave {
    pub(super) fn scalar_alu(&mut self, inst: &Inst, operation: &Operation) -> Result<(), Cause> {
        let (info, semantics) = (inst.op.info(), operation.semantics);
        let old_exec = self.registers.scalar(self.target.exec());
        let named = info.srcs.iter().zip(&inst.srcs);
        let named = named.map(|(&ty, &source)| self.registers.read(source, 0).low(element_width(ty)));
        let mut args = self.args(operation)?;
        let exec = RegRange::new(Reg::EXEC_LO, if args.width == 64 { 2 } else { 1 });
        let implied = [
            (info.format == Format::Sopk).then(|| immediate(inst)),
            info.has(OpFlags::READS_EXEC).then(|| old_exec.low(args.width)),
            info.has(OpFlags::READS_SCC).then_some(self.registers.scc),
        ];
        let slots = [&mut args.a, &mut args.b, &mut args.c];
        slots
            .into_iter()
            .zip(named.chain(implied.into_iter().flatten()))
            .for_each(|(slot, bits)| *slot = bits);

        let Some(&def) = inst.defs.first() else {
            self.registers.scc = semantics.evaluate(&args).low(1);
            return Ok(());
        };
        let value = semantics.evaluate(&args).low(args.width);
        if info.has(OpFlags::WRITES_SCC) {
            self.registers.scc = semantics.flag.map_or_else(|| value.any(), |flag| flag(&args).low(1));
        }
        self.registers.write_scalar(def, if saves_exec(inst.op) { old_exec } else { value });
        if info.has(OpFlags::WRITES_EXEC) {
            self.registers.write_scalar(exec, value);
        }
        Ok(())
    }
}

fn immediate(inst: &Inst) -> Bits {
    let is_unsigned = matches!(inst.op, Opcode::SCmpk(_, CmpType::U32));
    Bits::from(if is_unsigned { u32::from(inst.imm()) } else { inst.imm() as i16 as u32 })
}

/// The `saveexec` forms leave the old mask in their destination, and the `wrexec` forms the new one.
fn saves_exec(op: Opcode) -> bool {
    use Opcode::*;
    op.info().has(OpFlags::WRITES_EXEC)
        && !matches!(op, SAndn1WrexecB32 | SAndn1WrexecB64 | SAndn2WrexecB32 | SAndn2WrexecB64)
}
