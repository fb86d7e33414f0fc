//! An operation on one chip: what its registers hold.

use std::ops::Range;

use amdgcn_driver::{Diagnostic, Error, Options, error, image_error};
use amdgcn_image::rewrite::{self, Outcome, Plan, Record, Rules, Saving, Site};
use amdgcn_image::{ImageDesc, Lowering};

use super::{Host, ImageOp, Operand, Origin, Usage};
use crate::Target;

/// What the registers of an image instruction must hold, and what it leaves in them.
///
/// A *tuple* is consecutive VGPRs. The resource descriptor takes 8 SGPRs, or 4 for a ray query, and the sampler's
/// 4, each from a multiple of 4.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout<V> {
    /// The tuples of the address. If they end up one after another, the encoding may be shorter.
    pub address: Vec<Vec<Dword<Operand<V>>>>,
    /// The tuple that a store or an atomic reads.
    pub data: Vec<Dword<Operand<V>>>,
    /// The tuple that is written, with the results that were passed in. An atomic's starts where its data does.
    /// With [`Options::demote_d16`], a float result may arrive rounded to a half.
    pub results: Vec<Dword<V>>,
    /// The tuples of [`Self::address`] that are overwritten too, by their place in it, each with the results that
    /// it then holds. Only the ray queries of GFX12 have any.
    pub updated: Vec<(usize, Vec<Dword<V>>)>,
    /// The registers of [`Self::results`] that must be zero beforehand, as the hardware may not write them.
    pub zeroed: Range<usize>,
    /// Whether the results must not share a register with the address.
    pub early_clobber: bool,
    /// Each tuple of several registers starts at a multiple of this: 1, or 2 on gfx90a.
    pub alignment: u16,
    /// Whether the address must be valid in the quad's helper lanes too.
    pub needs_helper_lanes: bool,
    /// The rewrites that were made, and those that nearly applied.
    pub notes: Vec<Note>,
    pub(super) lowering: Lowering,
    /// For each operand, the first one with the same value.
    pub(super) value_numbers: Vec<usize>,
}

/// What one register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dword<T> {
    /// A 32-bit value.
    Whole(T),
    /// Two 16-bit values, the low one first. `None` is any bits.
    Halves(Option<T>, Option<T>),
    /// Nothing of use, but the register belongs to the tuple.
    Spare,
}

/// A rewrite that was made, or that nearly applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// Its name, such as `narrow-dmask`.
    pub name: &'static str,
    /// Whether it was made.
    pub made: bool,
    /// Why, or why not.
    pub reason: String,
    /// The address and data registers that it saves.
    pub dwords_saved: i32,
}

impl<V: Copy + Eq + std::hash::Hash> ImageOp<V> {
    /// Rewrites the operation into its cheapest form and lays it out. `results` has a value for each result.
    ///
    /// Gives `None` for a read whose results are all unused.
    pub fn lower(
        &self,
        results: &[V],
        host: &impl Host<Value = V>,
        target: &Target,
        options: &Options,
    ) -> Result<Option<Layout<V>>, Error> {
        let _span = tracing::debug_span!("lower-image").entered();
        let (desc, operands) = self.resolve(target.machine)?;
        if results.len() != desc.result_count() {
            let cause = format!("the operation has {} results, not {}", desc.result_count(), results.len());
            return Err(error(cause, "pass a value for each result, used or not").into());
        }
        let rules = Rules { target: target.machine, demote_d16: options.demote_d16 };
        let form = if options.optimize {
            Form::rewritten(desc, &operands, results, host, rules)?
        } else {
            let operands = operands.into_iter().map(Operand::Value).collect();
            Form {
                record: Record::unchanged(desc),
                operands,
                results: results.iter().copied().enumerate().collect(),
            }
        };
        let is_used = results.iter().any(|&result| host.usage(result) != Usage::Unused);
        let Some(desc) = form.record.became.first() else { return Ok(None) };
        Ok(Some(form.lay_out(desc.lower(target.machine, is_used).map_err(|cause| image_error(&cause))?)))
    }
}

/// An operation after the rewrites.
struct Form<V> {
    record: Record,
    /// The data, then the address.
    operands: Vec<Operand<V>>,
    /// The host's value for each result that has one, by its position.
    results: Vec<(usize, V)>,
}

/// A host whose operations have descriptors too, of which nothing is known: they are `None`.
struct WithDescriptors<'h, H>(&'h H);

impl<H: Host> Host for WithDescriptors<'_, H> {
    type Value = Option<H::Value>;

    fn origin(&self, operand: Self::Value) -> Origin<Self::Value> {
        operand.map_or(Origin::Unknown, |operand| rewrite::map_origin(self.0.origin(operand), Some))
    }

    fn usage(&self, result: Self::Value) -> Usage {
        result.map_or(Usage::Whole, |result| self.0.usage(result))
    }
}

impl<V: Copy + Eq + std::hash::Hash> Form<V> {
    fn rewritten(
        desc: ImageDesc,
        operands: &[V],
        results: &[V],
        host: &impl Host<Value = V>,
        rules: Rules,
    ) -> Result<Self, Diagnostic> {
        let all = (0..desc.operand_count()).map(|index| operands.get(index).copied());
        let op = amdgcn_image::ImageOp::new(desc, all).map_err(|cause| image_error(&cause))?;
        let site = Site { op, results: results.iter().copied().map(Some).collect(), epoch: 0 };
        let plan: Plan<_> = rewrite::plan(&WithDescriptors(host), &[site], rules).swap_remove(0);
        let known = |operand: &Operand<Option<V>>| match *operand {
            Operand::Value(value) => value.map(Operand::Value),
            Operand::Constant(bits) => Some(Operand::Constant(bits)),
        };
        let operands = plan
            .ops()
            .take(1)
            .flat_map(|op| op.operands().iter().map_while(known).collect::<Vec<_>>())
            .collect();
        let results = plan
            .results
            .iter()
            .zip(results)
            .filter_map(|(source, &value)| Some((source.as_ref()?.result, value)));
        Ok(Self { operands, results: results.collect(), record: plan.record })
    }

    fn lay_out(&self, lowering: Lowering) -> Layout<V> {
        let operand = |index: usize| self.operands.get(index).copied();
        let result = |index: usize| self.results.iter().find(|(at, _)| *at == index).map(|(_, value)| *value);
        let (target, base) = (lowering.target, lowering.desc.base);
        let may_replay = target.may_replay() && !lowering.result.is_empty();
        let ray = |axis: usize| result(lowering.result.len() + axis).map_or(Dword::Spare, Dword::Whole);
        let number = |operand| self.operands.iter().take_while(|&other| other != operand).count();
        Layout {
            updated: lowering.updated_slots().zip([0..3, 3..6].map(|axes| axes.map(ray).collect())).collect(),
            value_numbers: self.operands.iter().map(number).collect(),
            address: lowering.slot_dwords().map(|slot| tuple(slot, operand)).collect(),
            data: tuple(&lowering.data, operand),
            results: tuple(&lowering.result, result),
            zeroed: lowering.zeroed.start.into()..lowering.zeroed.end.into(),
            early_clobber: !lowering.zeroed.is_empty() || may_replay || !lowering.updated_slots().is_empty(),
            alignment: if target.needs_aligned_vgprs() { 2 } else { 1 },
            needs_helper_lanes: base.has_implicit_derivatives(),
            notes: self.record.notes.iter().map(Note::new).collect(),
            lowering,
        }
    }
}

fn tuple<T>(dwords: &[amdgcn_image::Dword], value: impl Fn(usize) -> Option<T>) -> Vec<Dword<T>> {
    let value = |index: u8| value(index.into());
    let register = |dword: &amdgcn_image::Dword| match *dword {
        amdgcn_image::Dword::Whole(index) => value(index).map_or(Dword::Spare, Dword::Whole),
        amdgcn_image::Dword::Low(low) => Dword::Halves(value(low), None),
        amdgcn_image::Dword::Pair(low, high) => Dword::Halves(value(low), value(high)),
        amdgcn_image::Dword::Spare => Dword::Spare,
    };
    dwords.iter().map(register).collect()
}

impl Note {
    fn new(note: &rewrite::Note) -> Self {
        let Saving { address, data } =
            if let Outcome::Made(saving) = note.outcome { saving } else { Saving::default() };
        Self {
            name: note.rewrite.name(),
            made: note.is_made(),
            reason: note.reason(),
            dwords_saved: address + data,
        }
    }
}
