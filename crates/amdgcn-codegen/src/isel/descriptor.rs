//! The sources that an instruction takes in SGPRs. One that differs between lanes needs a waterfall loop.

use std::num::NonZeroU8;

use amdgcn_ir::{self as ir, BinaryOp, Op, Type};
use smallvec::SmallVec;

use super::selector::Selector;
use super::word::{Word, all_scalar};
use crate::Error;
use crate::mir::{DescriptorLoad, ExecMode, Inst};

/// A place in memory: so many bytes past an address.
type Place = (ir::Value, i64);

impl Selector<'_> {
    /// Adds the first sources of an access. Where lanes have loaded different descriptors, the loop runs over their
    /// address, which has fewer dwords to compare, and loads them itself.
    pub(super) fn add_descriptors(
        &mut self,
        source: ir::Inst,
        inst: &mut Inst,
        descriptors: &[&[ir::Value]],
    ) -> Result<(), Error> {
        // Two addresses may hold the same descriptor.
        let may_regroup = !self.ir.op(source).depends_on_lane_order();
        let places =
            [0, 1].map(|index| self.divergent_place(descriptors.get(index).filter(|_| may_regroup)?));
        for (index, &dwords) in descriptors.iter().enumerate() {
            let Some((address, offset)) = places[index].and_then(|own| self.nearest(own, places[1 - index]))
            else {
                self.add_scalar_source(source, inst, dwords)?;
                continue;
            };
            let (_, cleared_bit) = self.before_clearing(dwords[0]);
            inst.descriptor_loads[index] =
                Some(DescriptorLoad { dwords: dwords.len() as u8, offset, cleared_bit });
            match self.ir.ty(address) {
                Type::I64 => self.add_waterfall_source(source, inst, &self.pair(address))?,
                _ => self.add_waterfall_source(source, inst, &[self.word(address)])?,
            }
        }
        Ok(())
    }

    /// Adds a source that the instruction takes in SGPRs.
    pub(super) fn add_scalar_source(
        &mut self,
        source: ir::Inst,
        inst: &mut Inst,
        values: &[ir::Value],
    ) -> Result<(), Error> {
        let words = self.words(values);
        if values.iter().any(|&value| self.uniformity.is_divergent(value)) && !all_scalar(&words) {
            return self.add_waterfall_source(source, inst, &words);
        }
        inst.srcs.push(self.sgpr_tuple(&words));
        Ok(())
    }

    fn add_waterfall_source(
        &mut self,
        source: ir::Inst,
        inst: &mut Inst,
        words: &[Word],
    ) -> Result<(), Error> {
        if self.exec_mode != ExecMode::Any {
            return Err(self.unsupported(source, "a divergent descriptor in a whole-wave or strict region"));
        }
        inst.waterfall |= 1 << inst.srcs.len();
        inst.early_clobber = true;
        inst.srcs.push(self.vgpr_tuple(words));
        Ok(())
    }

    /// Where a descriptor that differs between lanes was loaded from.
    fn divergent_place(&self, dwords: &[ir::Value]) -> Option<Place> {
        dwords.first().filter(|&&first| self.options.optimize && self.uniformity.is_divergent(first))?;
        let mut loaded = SmallVec::<[_; 8]>::from_slice(dwords);
        (loaded[0], _) = self.before_clearing(loaded[0]);
        let source = self.ir.descriptor_source(&loaded)?;
        Some((self.ir.operands(source.load)[0], source.offset.into()))
    }

    /// What `dword` is made of by clearing one bit above the lowest, and that bit; or else `dword` itself.
    fn before_clearing(&self, dword: ir::Value) -> (ir::Value, Option<NonZeroU8>) {
        if let Some((Op::Binary(BinaryOp::And), &[whole, mask])) = self.ir.def_op(dword)
            && let Some(mask) =
                self.ir.as_const(mask).map(|mask| mask as u32).filter(|mask| mask.count_zeros() == 1)
            && let Some(bit) = NonZeroU8::new(mask.trailing_ones() as u8)
        {
            return (whole, Some(bit));
        }
        (dword, None)
    }

    /// An address and the dwords from it to `own`. If `other` is a little below, the two share its address.
    fn nearest(&self, (address, offset): Place, other: Option<Place>) -> Option<(ir::Value, u8)> {
        let dwords = |bytes: i64| u8::try_from(bytes / 4).ok().filter(|_| bytes % 4 == 0);
        let shared = other.and_then(|(base, _)| {
            let distance = self.ir.distance(base, address).filter(|&distance| distance > 0)?;
            Some((base, dwords(distance.checked_add(offset)?)?))
        });
        shared.or_else(|| Some((address, dwords(offset)?)))
    }
}
