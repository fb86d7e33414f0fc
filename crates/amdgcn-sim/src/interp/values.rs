//! Every value of a function, in every lane.

use std::ops::Range;

use amdgcn_ir::{EntityMap, Function, Value};

use super::datum::Datum;
use crate::math::lanes;

#[derive(Clone, Copy)]
struct Slot {
    /// The value of all lanes, unless they have their own.
    shared: Option<Datum>,
    /// Where the lanes' own values start, once they have had any.
    row: Option<u32>,
}

pub struct Values {
    slots: EntityMap<Value, Slot>,
    /// The slots before a run, when only the constants are known.
    initial: EntityMap<Value, Slot>,
    /// Each row has room for the lanes of `window` only, and overlaps its neighbours outside them.
    rows: Vec<Datum>,
    window: Range<usize>,
}

impl Values {
    pub fn new(function: &Function) -> Self {
        let slot = |value| {
            let constant = function.as_const(value).map(Datum::exact);
            Slot { shared: Some(constant.unwrap_or(Datum::any(function.ty(value)))), row: None }
        };
        let initial: EntityMap<_, _> = (0..function.value_count()).map(Value::new).map(slot).collect();
        Self { slots: initial.clone(), initial, rows: Vec::new(), window: 0..0 }
    }

    /// Leaves only the constants known, for a run that computes in no other lanes than these.
    pub fn reset(&mut self, lanes: u64) {
        self.slots.as_mut_slice().copy_from_slice(self.initial.as_mut_slice());
        self.window = lanes.trailing_zeros() as usize % 64..64 - lanes.leading_zeros() as usize;
        self.rows.clear();
        self.rows.resize(self.window.start, Datum::ZERO);
    }

    #[inline]
    pub fn shared(&self, value: Value) -> Option<Datum> {
        self.slots[value].shared
    }

    #[inline]
    pub fn get(&self, value: Value, lane: usize) -> Datum {
        let slot = &self.slots[value];
        slot.shared.unwrap_or_else(|| self.rows[slot.row.unwrap_or(0) as usize + lane])
    }

    #[inline]
    pub fn set_all(&mut self, value: Value, datum: Datum) {
        self.slots[value].shared = Some(datum);
    }

    /// The lanes' own values, to be written.
    #[inline]
    pub fn row(&mut self, value: Value) -> &mut [Datum] {
        let slot = &mut self.slots[value];
        let start = *slot.row.get_or_insert((self.rows.len() - self.window.start) as u32) as usize;
        let range = start + self.window.start..start + self.window.end;
        match slot.shared.take() {
            Some(shared) if range.start == self.rows.len() => self.rows.resize(range.end, shared),
            Some(shared) => self.rows[range.clone()].fill(shared),
            None => {}
        }
        &mut self.rows[start..range.end]
    }

    /// Gives the lanes of `mask` one value.
    #[inline]
    pub fn set_some(&mut self, value: Value, mask: u64, datum: Datum) {
        if self.shared(value) != Some(datum) {
            let row = self.row(value);
            lanes(mask).for_each(|lane| row[lane] = datum);
        }
    }

    /// Gives each lane of `mask` a function of its operands. Neighbours often have the same ones.
    #[inline]
    pub fn compute(
        &mut self,
        result: Value,
        mask: u64,
        [a, b, c]: [Value; 3],
        function: impl Fn([Datum; 3]) -> Datum,
    ) {
        self.row(result);
        let start = self.slots[result].row.unwrap_or(0) as usize;
        let mut last = None;
        for lane in lanes(mask) {
            let operands = [self.get(a, lane), self.get(b, lane), self.get(c, lane)];
            let datum = match last {
                Some((same, datum)) if same == operands => datum,
                _ => function(operands),
            };
            self.rows[start + lane] = datum;
            last = Some((operands, datum));
        }
    }

    /// Gives each lane of `mask` its entry of `data`.
    pub fn set_lanes(&mut self, value: Value, mask: u64, data: &[Datum]) {
        let row = self.row(value);
        lanes(mask).for_each(|lane| row[lane] = data[lane]);
    }
}
