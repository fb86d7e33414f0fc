//! How many registers a function needs.

use super::bank::Bank;
use super::liveness::Liveness;
use crate::mir::Function;

#[derive(Clone, Copy, Debug, Default)]
pub struct Pressure {
    /// The most values that are live at once. No assignment can use fewer registers.
    pub peak: usize,
    /// With this many registers the assignment is sure to succeed.
    pub sufficient: usize,
}

/// Near the bank's size `sufficient` is exact; far below it, it is only a bound.
pub fn measure(function: &Function, bank: &Bank, liveness: &mut Liveness) -> Pressure {
    let (values, file) = (&function.values, bank.file);
    let mut pressure = Pressure::default();
    let mut released_at = vec![0; values.count(file)];
    for (id, block) in function.blocks.iter().enumerate() {
        let start = liveness.enter(id);
        let phis = block.phis.iter().filter_map(|phi| phi.value_in(file));
        let mut live = liveness.live_in(id).len() + phis.filter(|&phi| !liveness.dies_at(phi, start)).count();
        for (inst, position) in block.insts.iter().zip(start + 1..) {
            let (mut named, mut released, mut defined, mut kept) = (0, 0, 0, 0);
            for operand in inst.srcs.iter().filter(|operand| bank.holds(operand)) {
                named += operand.width() + 3;
                for &value in values.of(operand) {
                    if !value.is_undef() && liveness.dies_at(value, position) {
                        let last = std::mem::replace(&mut released_at[value.index()], position);
                        released += usize::from(last != position);
                    }
                }
            }
            for operand in inst.defs.iter().filter(|operand| bank.holds(operand)) {
                named += operand.width() + 3;
                defined += operand.width();
                kept +=
                    values.of(operand).iter().filter(|&&value| !liveness.dies_at(value, position)).count();
            }
            let bound = live + named + 3;
            let sufficient = if bound <= bank.size { bound } else { live + bank.headroom(inst, values) };
            let overlaid = if inst.early_clobber && inst.tied[0].is_none() { 0 } else { released };
            pressure.sufficient = pressure.sufficient.max(sufficient);
            pressure.peak = pressure.peak.max(live).max(live + defined - overlaid);
            live = live + kept - released;
        }
    }
    liveness.rewind();
    pressure
}
