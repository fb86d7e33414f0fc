//! The addresses of global variables and stack slots.

use amdgcn_ir::{self as ir, AddressSpace, GlobalId, Os, StackSlot};
use amdgcn_isa::{self as isa, Opcode, Reloc, SymbolRef};

use crate::Error;
use crate::abi::SCRATCH_RSRC_DWORD0;
use crate::isel::selector::Selector;
use crate::isel::word::{Pair, Word};
use crate::mir::Operand;

impl Selector<'_> {
    pub(in crate::isel) fn stack_address(&mut self, inst: ir::Inst, slot: StackSlot) -> Result<(), Error> {
        self.define(self.ir.result(inst), Word::Const(self.abi.frame.address(slot)));
        Ok(())
    }

    pub(in crate::isel) fn global_address(&mut self, inst: ir::Inst, id: GlobalId) -> Result<(), Error> {
        let (global, result) = (&self.module.globals[id], self.ir.result(inst));
        let number = u16::try_from(id.index()).ok().filter(|&number| number < SCRATCH_RSRC_DWORD0);
        let number =
            number.ok_or_else(|| self.unsupported(inst, "a module with more than 65,534 variables"))?;
        let symbol = |reloc| Operand::Fixed(isa::Operand::Symbol(SymbolRef { id: number, reloc, addend: 0 }));
        if global.space == AddressSpace::Lds {
            let address = match self.abi.lds.address(id) {
                Some(address) => Word::Const(address),
                // Such an alignment leaves the loader one place.
                None if global.align >= self.target.lds_size() => Word::ZERO,
                None => self.salu(Opcode::SMovB32, [symbol(Reloc::Abs32Lo)]),
            };
            self.define(result, address);
            return Ok(());
        }
        // Only HSA's objects are linked as shared ones, in which another file may replace a definition.
        let may_lie_elsewhere =
            global.linkage.is_preemptible() && (self.abi.os == Os::Hsa || global.data.is_none());
        let address = match self.abi.os {
            Os::Mesa | Os::Pal => {
                [Reloc::Abs32Lo, Reloc::Abs32Hi].map(|reloc| self.salu(Opcode::SMovB32, [symbol(reloc)]))
            }
            Os::Hsa | Os::Unknown if may_lie_elsewhere => {
                let entry = self.relative_to_code([Reloc::GotPcRel32Lo, Reloc::GotPcRel32Hi].map(symbol));
                let address = self.load_dwords(entry, 0, 2);
                self.split(address)
            }
            Os::Hsa | Os::Unknown => self.relative_to_code([Reloc::Rel32Lo, Reloc::Rel32Hi].map(symbol)),
        };
        self.define_pair(result, address);
        Ok(())
    }

    /// The encoder makes the symbols relative to the last `s_getpc_b64`, so these stay in their order.
    fn relative_to_code(&mut self, [low, high]: [Operand; 2]) -> Pair {
        let code = self.program_counter();
        [(Opcode::SAddU32, code[0], low), (Opcode::SAddcU32, code[1], high)].map(|(op, base, symbol)| {
            let sum = self.salu(op, [base.into(), symbol]);
            self.pin_last();
            sum
        })
    }
}
