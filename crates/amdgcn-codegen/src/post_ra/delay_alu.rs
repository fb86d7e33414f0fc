//! Announces ALU dependencies with `s_delay_alu`, so that GFX11 and GFX12 run another wave instead of
//! stalling the pipeline. These are hints: results do not depend on them.
//!
//! One forward walk keeps the cycle at which each register is ready. The counterparts are ACO's
//! `insert_delay_alu` and LLVM's `AMDGPUInsertDelayAlu`.

use amdgcn_ir::Context;
use amdgcn_isa::{Generation, Inst, OpFlags, Opcode, Reg, Unit};

use super::edits::Edits;
use crate::machine::Program;

/// For the plain VALU, the transcendental unit and the SALU: the code of a dependency on the last
/// instruction, how many instructions of the unit back it can name, and the cycles that a result takes.
const PIPES: [(u16, u32, u32); 3] = [(1, 4, 5), (5, 3, 10), (9, 1, 2)];
const VALU: usize = 0;
const TRANSCENDENTAL: usize = 1;
const SALU: usize = 2;

/// How far ahead the second half of a delay can point.
const MAX_SKIP: usize = 5;

pub fn insert_delay_alu(program: &mut Program, cx: &Context<'_>) {
    if cx.target.generation() >= Generation::Gfx11 {
        let (mut edits, mut delays) = (Edits::default(), Delays::new());
        for block in &mut program.blocks {
            delays.mark(&block.insts, &mut edits);
            edits.apply(&mut block.insts);
        }
    }
}

/// The last ALU write of a register.
#[derive(Clone, Copy, Default)]
struct Write {
    pipe: u8,
    /// Counts the instructions of that pipe.
    serial: u32,
    ready: u32,
}

struct Delays {
    writes: [Write; Reg::COUNT],
    serials: [u32; 3],
    cycle: u32,
}

impl Delays {
    fn new() -> Self {
        Self { writes: [Write::default(); Reg::COUNT], serials: [0; 3], cycle: 0 }
    }

    /// Blocks are taken in layout order, as if each fell through.
    fn mark(&mut self, insts: &[Inst], edits: &mut Edits) {
        let mut half_empty = None;
        for (position, inst) in insts.iter().enumerate() {
            let info = inst.op.info();
            let pipe = match info.unit() {
                Unit::Valu if info.has(OpFlags::TRANSCENDENTAL) => TRANSCENDENTAL,
                Unit::Valu => VALU,
                Unit::Salu => SALU,
                unit => {
                    // Memory instructions and exports wait for the VALU of their own accord.
                    self.cycle += if unit.is_vector() { PIPES[TRANSCENDENTAL].2 } else { 1 };
                    continue;
                }
            };
            match if pipe == SALU { [0, 0] } else { self.dependencies(inst) } {
                [0, _] => {}
                [first, second] => {
                    match half_empty.take().map(|earlier| position - earlier).zip(edits.last_inserted()) {
                        Some((skip @ ..=MAX_SKIP, earlier)) if second == 0 => {
                            *earlier =
                                Inst::with_imm(earlier.op, earlier.imm() | (skip as u16) << 4 | first << 7);
                        }
                        _ => {
                            edits.insert(position, Inst::with_imm(Opcode::SDelayAlu, first | second << 7));
                            half_empty = (second == 0).then_some(position);
                        }
                    }
                }
            }
            self.issue(inst, pipe);
        }
    }

    /// The codes of the two longest dependencies, or zero. Time passes until they are met.
    fn dependencies(&mut self, inst: &Inst) -> [u16; 2] {
        let (mut distances, mut ready) = ([u32::MAX; 3], self.cycle);
        for range in inst.src_regs() {
            for write in self.writes[range.indices()].iter().filter(|write| write.ready > self.cycle) {
                let pipe = usize::from(write.pipe);
                distances[pipe] = distances[pipe].min(self.serials[pipe] - write.serial);
                ready = ready.max(write.ready);
            }
        }
        if std::mem::replace(&mut self.cycle, ready) == ready {
            return [0, 0];
        }
        let named = [TRANSCENDENTAL, VALU, SALU].into_iter().filter(|&pipe| distances[pipe] < PIPES[pipe].1);
        let mut codes = named.map(|pipe| PIPES[pipe].0 + distances[pipe] as u16);
        [codes.next().unwrap_or(0), codes.next().unwrap_or(0)]
    }

    fn issue(&mut self, inst: &Inst, pipe: usize) {
        self.serials[pipe] += 1;
        let write = Write { pipe: pipe as u8, serial: self.serials[pipe], ready: self.cycle + PIPES[pipe].2 };
        inst.defs.iter().for_each(|def| self.writes[def.indices()].fill(write));
        self.cycle += 1;
    }
}
