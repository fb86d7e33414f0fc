//! Remembers what `v_cvt_pkrtz_f16_f32` has packed, for the export that sends it.

use amdgcn_isa::{Mods, Omod, Opcode, Operand, Reg};

use super::destination::Place;
use super::program::{Arithmetic, Step};
use super::registers::Registers;
use crate::math::{Float, Format, lanes};
use crate::world::{Packed, Word};

/// The last run of such an instruction into one register.
struct Pack {
    def: Reg,
    offset: u32,
    /// For each lane that it ran in.
    floats: Vec<Option<[Word; 2]>>,
}

#[derive(Default)]
pub struct Packs(Vec<Pack>);

impl Packs {
    /// Takes in an instruction that is about to run.
    #[inline]
    pub fn follow(&mut self, step: &Step, registers: &Registers) {
        if matches!(step.inst.op, Opcode::VCvtPkrtzF16F32) {
            self.note(step, registers);
        }
    }

    fn note(&mut self, step: &Step, registers: &Registers) {
        let Some(Arithmetic::Vector(operations)) = &step.arithmetic else { return };
        let [vector] = &**operations;
        let mods = step.inst.valu_mods();
        // A modifier may do what the source does before it packs.
        let is_plain = !mods.clamp && mods.omod == Omod::None && !matches!(step.inst.mods, Mods::Dpp(..));
        let (Place::Vector(def), true) = (vector.destination.place, is_plain) else { return };
        let mut floats = vec![None; registers.lane_count()];
        for lane in lanes(registers.exec()) {
            let read = |half: usize| {
                let source = &vector.sources[half];
                source.modify(registers.read(source.operand, lane), lane, Float::new(Format::Half)).into()
            };
            floats[lane] = Some([0, 1].map(read));
        }
        self.0.retain(|pack| pack.def != def.first);
        self.0.push(Pack { def: def.first, offset: step.offset, floats });
    }

    /// What a lane of a register was packed from, unless something else has written the register since.
    pub fn of(&self, operand: Operand, lane: usize, registers: &Registers) -> Option<Packed> {
        let reg = operand.reg()?.first;
        let pack = self.0.iter().find(|pack| pack.def == reg)?;
        let is_last = registers.last_write(reg)?.offset == pack.offset;
        Some(Packed { floats: pack.floats[lane].filter(|_| is_last)?, origin: pack.offset })
    }
}
