//! Encodes a function's blocks, and settles where each branch lands.

use amdgcn_isa::{Features, Inst, Opcode, Operand, Reloc, SymbolRef, Target};

use super::error::EmitError;
use super::far_branches;
use super::piece::{Piece, encode};
use crate::machine::Block;

/// On GFX10.1 a branch over exactly this many dwords goes astray.
const FAULTY_DISTANCE: i64 = 0x3f;

/// A function's final instructions and their encoding.
#[derive(Clone, Debug)]
pub struct Layout {
    pub pieces: Vec<Piece>,
    pub words: Vec<u32>,
    /// Each word that the loader must fill in.
    pub symbols: Vec<(usize, SymbolRef)>,
}

struct Branch {
    piece: usize,
    word: usize,
    /// In dwords from the next instruction.
    distance: i64,
}

impl Layout {
    pub fn new(blocks: Vec<Block>, target: Target) -> Result<Self, EmitError> {
        let pieces = (0..).zip(blocks).map(|(label, block)| Piece::new(label, block.insts)).collect();
        let mut layout = Self { pieces, words: Vec::new(), symbols: Vec::new() };
        let mut rerouted = false;
        loop {
            let branches = layout.encode_pieces(target)?;
            let is_faulty = |branch: &&Branch| {
                branch.distance == FAULTY_DISTANCE && target.has_feature(Features::GFX10_1_BUGS)
            };
            if branches.iter().any(|branch| i16::try_from(branch.distance).is_err()) {
                if std::mem::replace(&mut rerouted, true) {
                    return Err(EmitError::TooManyFarBranches);
                }
                // Padding may have followed a branch; the next round puts it back where it is needed.
                layout.pieces.iter_mut().for_each(Piece::drop_padding);
                layout.pieces = far_branches::reroute(layout.pieces, target)?;
            } else if branches.iter().any(|branch| is_faulty(&branch)) {
                for branch in branches.iter().filter(is_faulty) {
                    layout.pieces[branch.piece].insts.push(Inst::with_imm(Opcode::SNop, 0));
                }
            } else {
                branches
                    .iter()
                    .for_each(|branch| layout.words[branch.word] |= u32::from(branch.distance as u16));
                return Ok(layout);
            }
        }
    }

    /// Encodes everything, and returns the branches, whose distances are left zero.
    fn encode_pieces(&mut self, target: Target) -> Result<Vec<Branch>, EmitError> {
        self.words.clear();
        self.words.reserve(2 * self.pieces.iter().map(|piece| piece.insts.len()).sum::<usize>());
        self.symbols.clear();
        let mut starts = vec![0; self.pieces.len()];
        let mut branches = Vec::new();
        let mut program_counter = 0;
        for (index, piece) in self.pieces.iter_mut().enumerate() {
            starts[piece.label as usize] = self.words.len();
            for inst in &mut piece.insts {
                encode(inst, target, &mut self.words)?;
                let last = self.words.len() - 1;
                if inst.op == Opcode::SGetpcB64 {
                    program_counter = last + 1;
                }
                for source in &mut inst.srcs {
                    match source {
                        Operand::Label(label) => branches.push((index, last, *label)),
                        Operand::Symbol(symbol) => {
                            // A relocation counts from its own word, and the code from its last `s_getpc_b64`.
                            if !matches!(symbol.reloc, Reloc::Abs32Lo | Reloc::Abs32Hi) {
                                symbol.addend = 4 * (last - program_counter) as i32;
                            }
                            self.symbols.push((last, *symbol));
                        }
                        _ => {}
                    }
                }
            }
            piece.dwords = self.words.len() - starts[piece.label as usize];
        }
        let measure = |(piece, word, label): (usize, usize, u32)| Branch {
            piece,
            word,
            distance: starts[label as usize] as i64 - (word as i64 + 1),
        };
        Ok(branches.into_iter().map(measure).collect())
    }
}
