//! Follows a swap made of three exclusive ors, which is sound even if one register is undefined.

use amdgcn_isa::{Mods, Opcode, Operand, RegRange};

use super::bits::Bits;
use super::footprint::RegSet;
use super::program::Step;
use super::registers::Registers;
use crate::math::lanes;

/// What may turn out to be a swap: `first ^= second`, `second ^= first`, `first ^= second`.
pub struct Swap {
    first: RegRange,
    second: RegRange,
    steps: u8,
    /// What the two held at the start, in each lane.
    before: Vec<(usize, [Bits; 2])>,
}

/// The destination and the other source of `a ^= b`.
fn update(step: &Step) -> Option<(RegRange, RegRange)> {
    let inst = &step.inst;
    if !matches!(inst.op, Opcode::VXorB32 | Opcode::SXorB32 | Opcode::SXorB64) || inst.mods != Mods::None {
        return None;
    }
    match (&inst.defs[..], &inst.srcs[..]) {
        (&[def], &[Operand::Reg(a), Operand::Reg(b)]) if a != b && (def == a || def == b) => {
            Some((def, if def == a { b } else { a }))
        }
        _ => None,
    }
}

impl Swap {
    /// Takes in the instruction that is about to run.
    #[inline]
    pub fn follow(under_way: &mut Option<Self>, step: &Step, registers: &Registers) {
        match (under_way.as_mut(), update(step)) {
            (None, None) => {}
            (Some(swap), Some(pair)) if pair == swap.next() => swap.steps += 1,
            (_, Some((first, second))) => {
                let read = |lane| (lane, [first, second].map(|range| registers.read(range.into(), lane)));
                let before = lanes(if first.is_vgpr() { registers.exec() } else { 1 }).map(read).collect();
                *under_way = Some(Self { first, second, steps: 1, before });
            }
            (Some(swap), None) => {
                let watched = [swap.first, swap.second].into_iter().collect::<RegSet>() | RegSet::EXEC;
                if step.footprint.writes.meets(watched) {
                    *under_way = None;
                }
            }
        }
    }

    fn next(&self) -> (RegRange, RegRange) {
        if self.steps == 1 { (self.second, self.first) } else { (self.first, self.second) }
    }

    /// After the third instruction, gives each register all that was known of the other.
    pub fn complete(swap: &mut Option<Self>, registers: &mut Registers) {
        let Some(Self { first, second, before, .. }) = swap.take_if(|swap| swap.steps == 3) else { return };
        for (lane, [a, b]) in before {
            for (range, bits) in [(first, b), (second, a)] {
                if range.is_vgpr() {
                    registers.set_lane(range.first, lane, bits);
                } else {
                    registers.write_scalar(range, bits);
                }
            }
        }
    }
}
