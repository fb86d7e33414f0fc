//! The addresses of global variables and stack slots.

use amdgcn_ir::{self as ir, AddressSpace, GlobalId, Os, StackSlot};
use amdgcn_isa::{self as isa, Opcode, Reloc, SymbolRef};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::isel::value::Pair;
use crate::isel::{Selector, Word};
use crate::mir::Operand;
use crate::object::SCRATCH_RSRC_DWORD0;

/// Where the variables that the function has named so far lie.
#[derive(Default)]
pub(in crate::isel) struct Layout {
    lds: FxHashMap<GlobalId, u32>,
    stack: FxHashMap<StackSlot, u32>,
}

/// Takes `size` bytes from the `used` so far, unless that passes `limit`.
fn allocate(used: &mut u32, size: u32, align: u32, limit: u32) -> Option<u32> {
    let start = used.checked_next_multiple_of(align)?;
    *used = start.checked_add(size).filter(|&end| end <= limit)?;
    Some(start)
}

impl Selector<'_> {
    pub(in crate::isel) fn stack_address(&mut self, inst: ir::Inst, slot: StackSlot) -> Result<(), Error> {
        let ir::SlotLayout { size, align } = self.ir.stack_slots[slot];
        let used = &mut self.out.interface.scratch_bytes;
        let known = self.layout.stack.get(&slot).copied();
        let address =
            known.or_else(|| allocate(used, size.checked_next_multiple_of(4)?, align.max(4), 1 << 30));
        let address = address.ok_or_else(|| self.unsupported(inst, "more than 1 GiB of private memory"))?;
        self.layout.stack.insert(slot, address);
        self.define(self.ir.result(inst), Word::Const(address));
        Ok(())
    }

    pub(in crate::isel) fn global_address(&mut self, inst: ir::Inst, id: GlobalId) -> Result<(), Error> {
        let (global, result) = (&self.module.globals[id], self.ir.result(inst));
        let number = u16::try_from(id.index()).ok().filter(|&number| number < SCRATCH_RSRC_DWORD0);
        let number =
            number.ok_or_else(|| self.unsupported(inst, "a module with more than 65,534 variables"))?;
        let symbol = |reloc| Operand::Fixed(isa::Operand::Symbol(SymbolRef { id: number, reloc, addend: 0 }));
        let address = match (global.space, self.os) {
            // Mesa's loader places the LDS that shader parts share.
            (AddressSpace::Lds, Os::Unknown | Os::Mesa) if !global.linkage.is_local() => {
                let named = &mut self.out.interface.lds_symbols;
                named.extend((!named.contains(&number)).then_some(number));
                // Such an alignment leaves it one place.
                let is_first = global.align >= self.target.lds_size();
                [
                    if is_first { Word::ZERO } else { self.salu(Opcode::SMovB32, [symbol(Reloc::Abs32Lo)]) },
                    Word::ZERO,
                ]
            }
            (AddressSpace::Lds, _) => [Word::Const(self.lds_address(inst, id)?), Word::ZERO],
            (_, Os::Mesa | Os::Pal) => {
                [Reloc::Abs32Lo, Reloc::Abs32Hi].map(|reloc| self.salu(Opcode::SMovB32, [symbol(reloc)]))
            }
            _ if global.data.is_some() || !global.linkage.is_preemptible() => {
                self.relative_to_code([Reloc::Rel32Lo, Reloc::Rel32Hi].map(symbol))
            }
            _ => {
                let entry = self.relative_to_code([Reloc::GotPcRel32Lo, Reloc::GotPcRel32Hi].map(symbol));
                self.load_pointer(entry)
            }
        };
        if self.ir.ty(result) == ir::Type::I64 {
            self.define_pair(result, address)
        } else {
            self.define(result, address[0])
        }
        Ok(())
    }

    fn lds_address(&mut self, inst: ir::Inst, id: GlobalId) -> Result<u32, Error> {
        let (global, limit) = (&self.module.globals[id], self.target.lds_size());
        let known = self.layout.lds.get(&id).copied();
        let address =
            known.or_else(|| allocate(&mut self.out.interface.lds_bytes, global.size, global.align, limit));
        let address =
            address.ok_or_else(|| self.unsupported(inst, format!("more than {limit} bytes of LDS")))?;
        self.layout.lds.insert(id, address);
        Ok(address)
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
