//! Taking vectors, structs and arrays apart and putting them together.

use amdgcn_ir::{IntPredicate, Type, Value};
use smallvec::SmallVec;

use super::bits::{Scalars, push_lane_types};
use super::refusal::Result;
use super::split_value::SplitValue;
use super::type_info::TypeInfo;
use super::walker::Walker;
use crate::body::Node;
use crate::ffi::Ty;

impl<'m> Walker<'_, 'm> {
    pub(super) fn extract_element(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let (vector, info) = (self.bits(inst.operand(0))?, self.type_info(inst.operand(0).ty())?);
        let index = self.lane_index(inst.operand(1))?;
        match self.build.function.as_const(index) {
            Some(lane) if lane >= info.lanes.into() => self.undefined(inst.ty()),
            Some(lane) => Ok(self.slice(vector, lane as u32 * info.lane_bits, info.lane_bits)),
            None => {
                let (lanes, per_lane) = self.split_lanes(vector, info);
                let mut chosen = Scalars::from(&lanes[..per_lane]);
                for (parts, lane) in lanes.chunks(per_lane).zip(0..).skip(1) {
                    self.choose_if_lane(index, lane, parts, &mut chosen);
                }
                Ok(self.join(chosen))
            }
        }
    }

    pub(super) fn insert_element(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let info = self.type_info(inst.ty())?;
        let (vector, element) = (self.bits(inst.operand(0))?, self.bits(inst.operand(1))?);
        let index = self.lane_index(inst.operand(2))?;
        match self.build.function.as_const(index) {
            Some(lane) if lane >= info.lanes.into() => self.undefined(inst.ty()),
            Some(lane) => Ok(self.splice(vector, info.bits(), lane as u32 * info.lane_bits, element)),
            None => {
                let (mut lanes, per_lane) = self.split_lanes(vector, info);
                let (element, _) = self.split_lanes(element, TypeInfo { lanes: 1, ..info });
                for (parts, lane) in lanes.chunks_mut(per_lane).zip(0..) {
                    self.choose_if_lane(index, lane, &element, parts);
                }
                Ok(self.join(lanes))
            }
        }
    }

    pub(super) fn shuffle(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let (from, to) = (self.type_info(inst.operand(0).ty())?, self.type_info(inst.ty())?);
        let sources = [self.bits(inst.operand(0))?, self.bits(inst.operand(1))?];
        let (mut parts, mut lane) = (Scalars::new(), 0);
        while lane < to.lanes {
            let Some(first) = inst.llvm.mask_lane(lane) else {
                let mut types = SmallVec::new();
                push_lane_types(to, &mut types);
                parts.extend(types.into_iter().map(|ty| self.build.function.undef(ty)));
                lane += 1;
                continue;
            };
            // Consecutive lanes move together, so that the dwords of a vector of bytes stay whole.
            let (source, start) = (sources[(first / from.lanes) as usize], first % from.lanes);
            let longest = (to.lanes - lane).min(from.lanes - start);
            let run = (1..longest)
                .find(|step| inst.llvm.mask_lane(lane + step) != Some(first + step))
                .unwrap_or(longest);
            self.slice_into(source, start * to.lane_bits, run * to.lane_bits, &mut parts);
            lane += run;
        }
        Ok(self.join(parts))
    }

    pub(super) fn extract_value(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let aggregate = self.bits(inst.operand(0))?;
        let offset = self.member_offset(inst.operand(0).ty(), inst.llvm.indices())?;
        let width = self.type_info(inst.ty())?.bits();
        Ok(self.slice(aggregate, offset, width))
    }

    pub(super) fn insert_value(&mut self, inst: Node<'m>) -> Result<SplitValue> {
        let (aggregate, member) = (self.bits(inst.operand(0))?, self.bits(inst.operand(1))?);
        let (width, offset) =
            (self.type_info(inst.ty())?.bits(), self.member_offset(inst.ty(), inst.llvm.indices())?);
        Ok(self.splice(aggregate, width, offset, member))
    }

    /// The bits before a nested member.
    fn member_offset(&mut self, mut ty: Ty<'m>, indices: &[u32]) -> Result<u32> {
        let mut offset = 0;
        for &index in indices {
            for earlier in 0..index {
                offset += self.type_info(ty.member(earlier))?.bits();
            }
            ty = ty.member(index);
        }
        Ok(offset)
    }

    /// `whole`, of `width` bits, with `new` from `offset` on.
    fn splice(&mut self, whole: SplitValue, width: u32, offset: u32, new: SplitValue) -> SplitValue {
        let mut parts = Scalars::new();
        self.slice_into(whole, 0, offset, &mut parts);
        parts.extend_from_slice(self.parts(new));
        let end =
            offset + self.parts(new).iter().map(|&part| self.build.function.ty(part).bits()).sum::<u32>();
        self.slice_into(whole, end, width - end, &mut parts);
        self.join(parts)
    }

    /// An index past the end gives poison, so the high bits of a variable one do not matter.
    fn lane_index(&mut self, index: Node<'m>) -> Result<Value> {
        self.int_as(index, 0, Type::I32, false)
    }

    /// The scalars of every lane, and how many each has.
    fn split_lanes(&mut self, vector: SplitValue, info: TypeInfo) -> (Scalars, usize) {
        let mut types = SmallVec::new();
        (0..info.lanes).for_each(|_| push_lane_types(info, &mut types));
        (self.split(vector, &types), types.len() / info.lanes as usize)
    }

    fn choose_if_lane(&mut self, index: Value, lane: u32, new: &[Value], parts: &mut [Value]) {
        let lane = self.build.i32(lane);
        let is_lane = self.build.icmp(IntPredicate::Eq, index, lane);
        for (part, &new) in parts.iter_mut().zip(new) {
            *part = self.build.select(is_lane, new, *part);
        }
    }
}
