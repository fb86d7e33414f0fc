//! What each generation's hazards have in common: the questions that they answer, and their remedies.

use amdgcn_isa::{Depctr, Inst, Opcode, RegRange, Target};

/// One generation's hazards.
pub trait Rules: Clone {
    /// Adds what another path has left open, and says whether that was news.
    fn join(&mut self, other: &Self) -> bool;

    /// Asks for what must come before `inst`.
    fn check(&self, inst: &mut Inst, target: Target, fixes: &mut Fixes);

    /// Notes the hazards that `inst` opens and closes. Fixes pass through here too.
    fn issue(&mut self, inst: &Inst, target: Target);

    /// Takes for open the hazards that an earlier shader part does not close.
    fn follow_part(&mut self, target: Target);

    /// Asks for what closes the other hazards, before the next shader part.
    fn close(&self, target: Target, fixes: &mut Fixes);
}

/// What to put before an instruction.
#[derive(Default)]
pub struct Fixes {
    pub insts: Vec<Inst>,
    /// The fields of `s_waitcnt_depctr` that must be zero.
    drained: u16,
    wait_states: u8,
}

impl Fixes {
    pub fn drain(&mut self, counter: Depctr, is_needed: bool) {
        if is_needed {
            self.drained |= counter.mask();
        }
    }

    pub fn pad(&mut self, wait_states: u8) {
        self.wait_states = self.wait_states.max(wait_states);
    }

    pub fn is_empty(&self) -> bool {
        self.insts.is_empty() && self.drained == 0 && self.wait_states == 0
    }

    /// Every instruction counts as a wait state, so `s_nop` only makes up the rest.
    pub fn into_insts(self, target: Target) -> impl Iterator<Item = Inst> {
        let Self { insts, drained, wait_states } = self;
        let wait = (drained != 0).then(|| Inst::with_imm(Opcode::SWaitAlu, Depctr::none(target) & !drained));
        let missing = usize::from(wait_states).saturating_sub(insts.len() + wait.iter().len());
        let nop = (missing > 0).then(|| Inst::with_imm(Opcode::SNop, missing as u16 - 1));
        wait.into_iter().chain(insts).chain(nop)
    }
}

pub fn drains(inst: &Inst, counter: Depctr) -> bool {
    inst.op == Opcode::SWaitAlu && counter.count(inst.imm()) == 0
}

/// The wait states that pass while `inst` issues.
pub fn wait_states(inst: &Inst) -> u8 {
    if inst.op == Opcode::SNop { 1 + (inst.imm() & 7) as u8 } else { 1 }
}

/// `VcmpxPermlaneHazard`: a `v_permlane*` as the first VALU instruction after a `v_cmpx` sees the old `exec`.
/// A move of its source onto itself comes between; a `v_nop` would be dropped too early.
pub fn permlane_spacer(inst: &Inst) -> Option<Inst> {
    use Opcode::*;
    let is_permlane = matches!(inst.op, VPermlane16B32 | VPermlanex16B32 | VPermlane64B32)
        || matches!(inst.op, VPermlane16VarB32 | VPermlanex16VarB32);
    let source = inst.src(0).reg().filter(|_| is_permlane)?;
    Some(idle_move(source))
}

/// A VALU instruction that changes nothing.
pub fn idle_move(vgpr: RegRange) -> Inst {
    Inst::new(Opcode::VMovB32, &[vgpr], &[vgpr.into()])
}
