//! Holds what the machine left against what the reference did.

use amdgcn_ir::{CallingConvention, Inst, Op};
use amdgcn_isa::Reg;

use super::abi::Abi;
use super::reference::Reference;
use super::report::Failure;
use crate::inputs::DYNAMIC_LDS;
use crate::interp::{Datum, Plan};
use crate::math::{lanes, whole_quads};
use crate::wave::{End, Program, Wave};
use crate::world::{Address, Export, Space, Word, World};

/// The dwords that were compared, and those that the IR leaves wholly undefined.
#[derive(Default)]
pub(super) struct Tally {
    pub compared: usize,
    pub undef: usize,
}

/// Both sides after one run.
pub(super) struct Comparison<'a> {
    pub plan: &'a Plan<'a>,
    pub abi: &'a Abi,
    pub program: &'a Program,
    pub reference: &'a Reference,
    pub wave: &'a Wave,
    pub world: &'a World,
    pub is_foreign: bool,
    pub tally: &'a mut Tally,
}

impl Comparison<'_> {
    pub fn run(&mut self, end: End) -> Result<(), Failure> {
        self.results(end)?;
        self.expected_writes()?;
        self.unexpected_writes()?;
        self.unrounded_halves()?;
        let function = self.plan.function;
        let is_last_export = |inst| matches!(function.op(inst), Op::Export(export) if export.done);
        let all_were_killed = self.plan.is_pixel_shader() && self.reference.outcome.live == 0;
        if all_were_killed && function.all_insts().any(is_last_export) && !self.wave.has_finished_exports() {
            return Err(
                self.mismatch(None, "the wave ends without its last export, which hangs the GPU".into())
            );
        }
        let has_valid_mask = |inst| matches!(function.op(inst), Op::Export(export) if export.valid_mask);
        if all_were_killed
            && self.wave.has_finished_exports()
            && !self.wave.has_sent_valid_mask()
            && function.all_insts().any(has_valid_mask)
        {
            return Err(self.mismatch(None, "no export has `vm` set, so the killed pixels are drawn".into()));
        }
        let missing = self.reference.world.signals.missing_from(&self.world.signals);
        missing.map_or(Ok(()), |cause| Err(self.mismatch(None, cause)))
    }

    fn mismatch(&self, lane: Option<usize>, cause: String) -> Failure {
        Failure { lane, ..Failure::mismatch(self.plan.function, self.reference.trial.seed, cause) }
    }

    fn count(&mut self, expected: Word) {
        *if expected.unknown == u32::MAX { &mut self.tally.undef } else { &mut self.tally.compared } += 1;
    }

    fn written_by(&self, offset: Option<u32>) -> String {
        let name = |offset| format!("written at {offset:#x} by `{}`", self.program.disassemble(offset));
        offset.map_or_else(|| "which no instruction wrote".into(), name)
    }

    fn results(&mut self, end: End) -> Result<(), Failure> {
        let (outcome, results) = (&self.reference.outcome, &self.abi.results);
        let returned = outcome.returned & outcome.live;
        if results.is_empty() && end == End::Return {
            return Err(self.mismatch(None, "the wave runs past the end of the code".into()));
        } else if results.is_empty() || returned == 0 && end == End::Program {
            return Ok(());
        } else if end == End::Program {
            return Err(self.mismatch(None, "the wave ends instead of returning its values".into()));
        } else if self.wave.exec() != returned {
            let cause = format!(
                "exec is {:#x} at the return, but the live lanes are {returned:#x}",
                self.wave.exec()
            );
            return Err(self.mismatch(lanes(self.wave.exec() ^ returned).next(), cause));
        }
        // The next shader part may take derivatives of the results.
        let with_helpers = self.plan.is_pixel_shader() && self.plan.function.attributes.wqm_outputs;
        let computed = if with_helpers { outcome.returned & whole_quads(returned) } else { returned };
        for (index, (&(ty, home), expected)) in results.iter().zip(&outcome.results).enumerate() {
            let first = returned & returned.wrapping_neg();
            for lane in lanes(if home.reg.is_vgpr() { computed } else { first }) {
                // A scalar register takes the first lane's value, and that lane may have been a helper.
                let rivals = if home.reg.is_vgpr() { 0 } else { outcome.returned & (first - 1) };
                let expected = lanes(rivals).fold(expected[lane], |datum, helper| datum.or(expected[helper]));
                let expected = expected.converted_if(home.is_promoted);
                let actual = home.take(ty, |reg| self.wave.read(reg, lane));
                let is_undef = expected.unknown == ty.mask();
                self.count(if is_undef { Word::UNKNOWN } else { Word::ZERO });
                for (expected, (reg, actual)) in Datum::words(expected).into_iter().zip(actual) {
                    self.result(index, reg, lane, expected, actual)?;
                }
            }
        }
        Ok(())
    }

    fn result(
        &self,
        index: usize,
        reg: Reg,
        lane: usize,
        expected: Word,
        actual: Word,
    ) -> Result<(), Failure> {
        if expected.admits(actual) {
            return Ok(());
        }
        let writer = self.written_by(self.wave.last_write(reg));
        Err(self.mismatch(
            Some(lane),
            format!("result {index} should be {expected}, but {reg} holds {actual}, {writer}"),
        ))
    }

    /// Whether anything outside the wave sees this place, at the same address on both sides.
    fn is_observed(&self, address: Address) -> bool {
        match address.space {
            Space::Export { lane, .. } => self.reference.outcome.live >> lane & 1 == 1,
            _ => !self.plan.objects.is_placed(address),
        }
    }

    fn expected_writes(&mut self) -> Result<(), Failure> {
        let (reference, memory) = (self.reference, &self.world.memory);
        let mut first_wrong = None;
        for (address, written) in reference.world.memory.writes() {
            if self.is_observed(address) {
                self.count(written.word);
                let key = (written.origin, written.lanes.trailing_zeros(), address);
                if !written.word.admits(memory.load(address)) && first_wrong.is_none_or(|first| key < first) {
                    first_wrong = Some(key);
                }
            }
        }
        let Some((origin, lane, address)) = first_wrong else { return Ok(()) };
        let (expected, actual) = (reference.world.memory.load(address), memory.load(address));
        let writer = self.written_by(memory.written(address).map(|written| written.origin));
        let cause = format!("{address} should be {expected}, but is {actual}, {writer}");
        let location = Some(self.plan.function.location(Inst::new(origin as usize)));
        Err(Failure { location, ..self.mismatch(Some(lane as usize), cause) })
    }

    fn unrounded_halves(&self) -> Result<(), Failure> {
        let Reference { world, outcome, .. } = self.reference;
        let Some((place, [expected, actual], half)) =
            world.unrounded.first_wrong(&self.world.unrounded, outcome.live)
        else {
            return Ok(());
        };
        let cause = format!(
            "half {half} of pair {} of export {} should be rounded from {}, but is rounded from {}, {}",
            place.index,
            place.target,
            expected.floats[half],
            actual.floats[half],
            self.written_by(Some(actual.origin))
        );
        let location = Some(self.plan.function.location(Inst::new(expected.origin as usize)));
        Err(Failure { location, ..self.mismatch(Some(place.lane), cause) })
    }

    /// llc moves the arrays of a kernel's stack into LDS. That can only be told from a stray write where the source has none.
    fn may_keep_stack_in_lds(&self) -> bool {
        let (function, lds) = (self.plan.function, &self.plan.objects.lds);
        self.is_foreign
            && function.convention == CallingConvention::Kernel
            && !function.stack_slots.is_empty()
            && lds.variables.is_empty()
            && lds.reserved == 0
    }

    fn unexpected_writes(&self) -> Result<(), Failure> {
        let reference = &self.reference.world.memory;
        let complaint = |address: Address, word: Word| match address.space {
            _ if address.is_in_own_frame() => self
                .abi
                .scratch_bytes
                .filter(|&size| address.offset >= size)
                .map(|_| "beyond the declared size"),
            _ if reference.written(address).is_some() => None,
            Space::Lds if address.offset < DYNAMIC_LDS && self.may_keep_stack_in_lds() => None,
            // The hardware drops the export of a lane that never covered a sample.
            Space::Export { lane, .. }
                if self.plan.is_pixel_shader() && self.reference.outcome.started >> lane & 1 == 0 =>
            {
                None
            }
            Space::Export { .. } if Export::is_flag(address) && !self.is_observed(address) => {
                Some("for a lane that is not live")
            }
            _ if !self.is_observed(address) || reference.load(address).admits(word) => None,
            _ => Some("which the IR leaves alone"),
        };
        let unexpected = self.world.memory.writes().filter_map(|(address, written)| {
            Some((written.origin, written.lanes.trailing_zeros(), address, complaint(address, written.word)?))
        });
        let Some((origin, lane, address, why)) = unexpected.min() else { return Ok(()) };
        Err(self
            .mismatch(Some(lane as usize), format!("{address}, {why}, is {}", self.written_by(Some(origin)))))
    }
}
