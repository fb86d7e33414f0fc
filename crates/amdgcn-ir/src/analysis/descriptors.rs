//! Where a descriptor was loaded from, and how far apart two addresses are. Bindless accesses ask both.

use smallvec::SmallVec;

use crate::{BinaryOp, Function, Inst, MemoryAccess, Op, Value};

/// How many additions deep two addresses are compared.
const DEPTH: u32 = 4;

/// A descriptor that is a run of the results of one load, which the scalar unit could repeat at any later time.
#[derive(Clone, Copy, Debug)]
pub struct DescriptorSource {
    /// The load.
    pub load: Inst,
    /// Its access.
    pub access: MemoryAccess,
    /// The bytes from the load's address to the descriptor.
    pub offset: u32,
}

impl Function {
    /// The load that gives all of `dwords`, unchanged and in order.
    pub fn descriptor_source(&self, dwords: &[Value]) -> Option<DescriptorSource> {
        let first = *dwords.first()?;
        let load = self.def_inst(first)?;
        let Op::Load(access) = self.op(load) else { return None };
        let skipped = self.results(load).position(|result| result == first)?;
        let is_run = self.results(load).skip(skipped).take(dwords.len()).eq(dwords.iter().copied());
        (is_run && access.may_be_scalar() && access.is_invariant() && access.align() >= 4)
            .then_some(DescriptorSource { load, access, offset: 4 * skipped as u32 })
    }

    /// `to - from`, of two integers of one type, if that is a constant.
    pub fn distance(&self, from: Value, to: Value) -> Option<i64> {
        let [(low_terms, low), (high_terms, high)] = [from, to].map(|sum| {
            let mut terms = SmallVec::new();
            let constant = self.add_terms(sum, DEPTH, &mut terms);
            terms.sort_unstable();
            (terms, constant)
        });
        let ty = self.ty(from);
        (low_terms == high_terms).then(|| ty.sign_extend(high.wrapping_sub(low) & ty.mask()))
    }

    /// Collects the variable terms of a sum, and returns the rest.
    fn add_terms(&self, sum: Value, depth: u32, terms: &mut SmallVec<[Value; 4]>) -> u64 {
        match (self.as_const(sum), self.def_op(sum)) {
            (Some(constant), _) => constant,
            (_, Some((Op::Binary(op), &[a, b])))
                if depth > 0 && (op == BinaryOp::Add || self.constant_term(sum).is_some()) =>
            {
                self.add_terms(a, depth - 1, terms).wrapping_add(self.add_terms(b, depth - 1, terms))
            }
            _ => {
                terms.push(sum);
                0
            }
        }
    }
}

impl Op {
    /// Whether what an access leaves depends on the order of its lanes, and so on how a waterfall loop groups them.
    pub fn depends_on_lane_order(self) -> bool {
        matches!(self, Self::BufferAtomic(..) | Self::BufferStore(_))
            || matches!(self, Self::Image(desc) if desc.base.writes_memory())
    }

    /// The positions of the operands that make up each descriptor of an image or buffer access. An image's sampler,
    /// if it has one, is the second.
    pub fn descriptors(self) -> Option<[std::ops::Range<usize>; 2]> {
        match self {
            Self::Image(desc) => Some([desc.resource_range(), desc.sampler_range()]),
            Self::BufferLoad(_)
            | Self::BufferStore(_)
            | Self::BufferAtomic(..)
            | Self::ScalarBufferLoad { .. } => Some([0..4, 4..4]),
            _ => None,
        }
    }
}
