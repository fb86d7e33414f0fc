//! Registers that `m0` selects: the `movrel` instructions and VGPR indexing mode.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{Inst, Operand, Reg, RegRange, Unit};

use crate::wave::{Cause, Wave};

/// In the mask of indexed operands, the bit after those of the three sources.
const DESTINATION: u32 = 1 << 3;

impl Wave {
    /// The plain instruction that an indexed one stands for.
    pub(super) fn resolve_indexing(&self, inst: &Inst) -> Result<Option<Inst>, Cause> {
        let m0 = || self.registers.m0();
        let (op, indexed, index) = match inst.op {
            SMovrelsB32 => (SMovB32, 1, m0()),
            SMovrelsB64 => (SMovB64, 1, m0()),
            VMovrelsB32 => (VMovB32, 1, m0()),
            SMovreldB32 => (SMovB32, DESTINATION, m0()),
            SMovreldB64 => (SMovB64, DESTINATION, m0()),
            VMovreldB32 => (VMovB32, DESTINATION, m0()),
            op if self.mode.indexes_vgprs && inst.unit() == Unit::Valu => {
                (op, m0().field(12, 4).dword(), m0().low(8))
            }
            _ => return Ok(None),
        };
        let is_vector = inst.unit() == Unit::Valu;
        self.require_known(index.is_known() || is_vector && self.exec() == 0, "a register index", None)?;
        let end = if is_vector { Reg::vgpr(self.launch.vgpr_count) } else { Reg::VCC_LO };
        let moved = |range: RegRange| {
            let fits = u64::from(range.end().0) + index.value <= u64::from(end.0);
            fits.then(|| RegRange::new(range.first.offset(index.value as u16), range.count))
        };
        let mut plain = Inst { op, ..inst.clone() };
        for (position, source) in plain.srcs.iter_mut().enumerate().take(3) {
            if let Some(range) =
                source.reg().filter(|range| range.is_vgpr() == is_vector && indexed >> position & 1 == 1)
            {
                // Out of range, the hardware reads the first register of the file.
                let first = RegRange::new(if is_vector { Reg::VGPR0 } else { Reg::sgpr(0) }, range.count);
                *source = Operand::Reg(moved(range).unwrap_or(first));
            }
        }
        if let Some(def) =
            plain.defs.first_mut().filter(|def| def.is_vgpr() == is_vector && indexed & DESTINATION != 0)
        {
            match moved(*def) {
                Some(range) => *def = range,
                None => return Ok(Some(Inst::new(VNop, &[], &[]))),
            }
        }
        Ok(Some(plain))
    }
}
