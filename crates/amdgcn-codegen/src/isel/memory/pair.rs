//! Makes one instruction with two addresses of two LDS accesses that share their base.

use amdgcn_isa::{Access, DsMods, MemOp, Mods, Opcode};
use smallvec::SmallVec;

use crate::isel::Selector;
use crate::mir::{Inst, Motion, Op, Value};

/// How far apart the two may be. The data of one takes its registers for that much longer.
const REACH: usize = 16;

impl Selector<'_> {
    /// Leaves a plain load to an earlier one, if there is one that can do both.
    pub(super) fn join_earlier_load(&mut self, load: &Inst) -> bool {
        let recent = self.insts.iter_mut().rev().take(REACH);
        let mut partners = recent
            .take_while(|earlier| earlier.motion < Motion::Store && earlier.lanes == self.lanes)
            .filter(|earlier| earlier.motion == Motion::Load)
            .filter_map(|earlier| Some((paired(earlier, load)?, earlier)));
        let Some(((op, mods), earlier)) = partners.next() else { return false };
        let values = &mut self.out.values;
        let results: SmallVec<[Value; 4]> =
            [&earlier.defs[0], &load.defs[0]].into_iter().flat_map(|def| values.of(def)).copied().collect();
        (earlier.op, earlier.mods, earlier.defs[0]) = (op, mods, values.operand(&results));
        true
    }

    /// Has a plain store do the work of the one before it too, if it can.
    pub(super) fn absorb_earlier_store(&mut self, store: &mut Inst) {
        let distance = self.insts.iter().rev().take(REACH).position(|earlier| earlier.motion != Motion::Free);
        let Some(index) = distance.map(|distance| self.insts.len() - 1 - distance) else { return };
        let earlier = &self.insts[index];
        if let (Some(both), Motion::Store) = (paired(earlier, store), earlier.motion) {
            (store.op, store.mods) = both;
            store.srcs.insert(1, self.insts.remove(index).srcs[1]);
        }
    }
}

/// The instruction that does both accesses.
fn paired(first: &Inst, second: &Inst) -> Option<(Op, Mods)> {
    use Opcode::*;
    let (Op::Machine(Ds(op)), Mods::Ds(a), Mods::Ds(b)) = (second.op, first.mods, second.mods) else {
        return None;
    };
    if first.op != second.op || first.srcs[0] != second.srcs[0] || a.offset == b.offset {
        return None;
    }
    let (size, near, far) = match op {
        MemOp::Load(Access::B32) => (4, DsRead2B32, DsRead2st64B32),
        MemOp::Load(Access::B64) => (8, DsRead2B64, DsRead2st64B64),
        MemOp::Store(Access::B32) => (4, DsWrite2B32, DsWrite2st64B32),
        MemOp::Store(Access::B64) => (8, DsWrite2B64, DsWrite2st64B64),
        _ => return None,
    };
    [(near, size), (far, 64 * size)].into_iter().find_map(|(op, unit)| {
        let in_units = |offset: u16| u8::try_from(offset / unit).ok().filter(|_| offset.is_multiple_of(unit));
        let offset = u16::from_le_bytes([in_units(a.offset)?, in_units(b.offset)?]);
        Some((Op::Machine(op), Mods::Ds(DsMods { offset, ..a })))
    })
}
