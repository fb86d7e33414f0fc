//! An image operation without its values: what an IR stores in the instruction.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{BaseOp, CachePolicy, Dim, Dmask, Level, Part, RayQuery, Scalar};

/// All that is constant about an image operation, for any chip.
///
/// Its operands and results are scalars of at most 32 bits, in a fixed order, so an IR can keep
/// them in its ordinary lists. Wider values are cut into dwords, low first.
///
/// | | in order |
/// |---|---|
/// | operands | [data](Self::data_range), [address](Self::address_parts), resource dwords, sampler dwords |
/// | results | [data lanes](Self::result_lanes), then the status dword with TFE or LWE |
///
/// A compare-and-swap has the new value and then the value to compare with as its data. The dual
/// and eight-wide ray queries return ten dwords, then the new origin, then the new direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageDesc {
    /// What it does. Never a `_g16` opcode: that is chosen for the chip from [`Self::g16`].
    pub base: BaseOp,
    /// The image's shape; `D1` for a ray query.
    pub dim: Dim,
    /// The channels moved. For an atomic, one bit for each dword of its data.
    pub dmask: Dmask,
    /// The [parts that follow a16](Part::follows_a16) are 16 bits wide.
    pub a16: bool,
    /// The derivatives are 16 bits wide.
    pub g16: bool,
    /// The data lanes are halves.
    pub d16: bool,
    /// A sampler takes the coordinates as texels. False without a sampler.
    pub unorm: bool,
    /// The status dword reports a texel that is not resident.
    pub tfe: bool,
    /// The status dword reports a clamped level of detail.
    pub lwe: bool,
    /// The cache policy operand.
    pub cache: CachePolicy,
}

impl ImageDesc {
    /// The plainest operation of its kind: 32-bit operands and no flags; all four channels, or the
    /// first for a gather, or a 32-bit atomic.
    pub const fn new(base: BaseOp, dim: Dim) -> Self {
        let dmask = match base {
            BaseOp::Atomic(op) => Dmask::first(1 + op.compares() as u8),
            _ if base.is_gather() => Dmask::X,
            _ => Dmask::ALL,
        };
        let cache = CachePolicy { bits: 0, volatile: false };
        Self {
            base,
            dim,
            dmask,
            a16: false,
            g16: false,
            d16: false,
            unorm: false,
            tfe: false,
            lwe: false,
            cache,
        }
    }

    /// Whether a status dword is the last result.
    pub const fn has_status(&self) -> bool {
        self.tfe || self.lwe
    }

    /// Whether it must run even if nothing uses its results.
    pub const fn has_side_effects(&self) -> bool {
        self.base.writes_memory() || self.cache.volatile
    }

    /// Whether it is a read of no channel, which needs no instruction and has no results.
    pub const fn is_empty_read(&self) -> bool {
        !self.base.writes_memory() && self.result_count() == 0
    }

    /// Whether each bit of its dmask stands for one lane of data.
    pub const fn has_lane_dmask(&self) -> bool {
        use BaseOp::*;
        matches!(self.base, Load { .. } | Store { .. } | Sample(_) | ResInfo | GetLod)
    }

    /// How many results come before the status dword.
    pub const fn result_lanes(&self) -> usize {
        (match self.base {
            BaseOp::Atomic(op) if op.compares() => self.dmask.count() / 2,
            BaseOp::Bvh(query) => query.result_dwords() + if query.updates_ray() { 6 } else { 0 },
            base if base.is_no_return() => 0,
            base if base.is_gather() && !self.dmask.is_empty() => 4,
            _ => self.dmask.count(),
        }) as usize
    }

    /// How many results there are.
    pub const fn result_count(&self) -> usize {
        self.result_lanes() + self.has_status() as usize
    }

    /// The type of each data operand and result lane.
    pub const fn data_type(&self) -> Scalar {
        if self.d16 { Scalar::F16 } else { Scalar::I32 }
    }

    /// The type of each result.
    pub fn result_types(&self) -> impl Iterator<Item = Scalar> + use<> {
        std::iter::repeat_n(self.data_type(), self.result_lanes())
            .chain(self.has_status().then_some(Scalar::I32))
    }

    /// Where the data of a store or an atomic is among the operands.
    pub const fn data_range(&self) -> Range<usize> {
        let count = match self.base {
            // The hardware takes an empty mask for one channel.
            BaseOp::Store { .. } if self.dmask.is_empty() => 1,
            BaseOp::Store { .. } | BaseOp::Atomic(_) => self.dmask.count(),
            _ => 0,
        };
        0..count as usize
    }

    /// Where the address is among the operands.
    pub const fn address_range(&self) -> Range<usize> {
        let start = self.data_range().end;
        start..start + self.address_len() as usize
    }

    /// Where the resource descriptor is among the operands.
    pub const fn resource_range(&self) -> Range<usize> {
        let start = self.address_range().end;
        start..start + if self.base.is_bvh() { 4 } else { 8 }
    }

    /// Where the sampler descriptor is among the operands; empty if there is none.
    pub const fn sampler_range(&self) -> Range<usize> {
        let start = self.resource_range().end;
        start..start + if self.base.has_sampler() { 4 } else { 0 }
    }

    /// How many operands there are.
    pub const fn operand_count(&self) -> usize {
        self.sampler_range().end
    }

    /// The type of each operand.
    pub fn operand_types(&self) -> impl Iterator<Item = Scalar> + use<> {
        let desc = *self;
        std::iter::repeat_n(desc.data_type(), desc.data_range().len())
            .chain(desc.address_parts().into_iter().map(move |part| desc.part_type(part)))
            .chain(std::iter::repeat_n(Scalar::I32, desc.operand_count() - desc.address_range().end))
    }

    const fn address_len(&self) -> u8 {
        let base = self.base;
        match base {
            BaseOp::Bvh(RayQuery::Node32 | RayQuery::Bvh8) => 11,
            BaseOp::Bvh(RayQuery::Node64 | RayQuery::Dual) => 12,
            _ => {
                base.leading_operands()
                    + if base.takes_derivatives() { self.dim.derivatives() } else { 0 }
                    + if base.has_coordinates() { self.dim.coordinates() } else { 0 }
                    + base.has_level_operand() as u8
            }
        }
    }

    /// What each address operand is. This is the order of the intrinsic's arguments too.
    pub fn address_parts(&self) -> SmallVec<[Part; 16]> {
        let (base, dim) = (self.base, self.dim);
        if let BaseOp::Bvh(query) = base {
            return ray_parts(query);
        }
        let form = base.sampling().unwrap_or_default();
        let (mut parts, mut count) = ([Part::Offset; 16], 0);
        let mut add = |is_there: bool, part| {
            if is_there {
                parts[count] = part;
                count += 1;
            }
        };
        add(form.offset, Part::Offset);
        add(form.level == Level::Bias, Part::Bias);
        add(form.compare, Part::Compare);
        if base.takes_derivatives() {
            (0..dim.axes()).for_each(|axis| add(true, Part::Dh(axis)));
            (0..dim.axes()).for_each(|axis| add(true, Part::Dv(axis)));
        }
        if base.has_coordinates() {
            (0..dim.axes()).for_each(|axis| add(true, Part::Coord(axis)));
            add(dim.is_layered(), if dim == Dim::Cube { Part::Face } else { Part::Slice });
            add(dim.is_msaa(), Part::Sample);
        }
        let level = match (base.has_sampler(), form.clamp) {
            (true, true) => Part::Clamp,
            (true, false) => Part::Lod,
            (false, _) => Part::Mip,
        };
        add(base.has_level_operand(), level);
        SmallVec::from_buf_and_len(parts, count)
    }

    /// How the hardware reads `part`: as a float through a sampler, else as an unsigned integer.
    pub const fn part_type(&self, part: Part) -> Scalar {
        let float = match part {
            Part::Offset | Part::Node(_) | Part::InstanceMask | Part::NodeOffset(_) => false,
            _ => self.base.has_sampler() || self.base.is_bvh(),
        };
        Scalar::new(float, if part.is_derivative() { self.g16 } else { self.a16 && part.follows_a16() })
    }
}

fn ray_parts(query: RayQuery) -> SmallVec<[Part; 16]> {
    let (node_dwords, inverse_axes, node_offsets) = match query {
        RayQuery::Node32 => (1, 3, 0),
        RayQuery::Node64 => (2, 3, 0),
        RayQuery::Dual => (2, 0, 2),
        RayQuery::Bvh8 => (2, 0, 1),
    };
    (0..node_dwords)
        .map(Part::Node)
        .chain([Part::Extent])
        .chain(query.updates_ray().then_some(Part::InstanceMask))
        .chain((0..3).map(Part::Origin))
        .chain((0..3).map(Part::Direction))
        .chain((0..inverse_axes).map(Part::Inverse))
        .chain((0..node_offsets).map(Part::NodeOffset))
        .collect()
}
