//! Every value of a function, in every lane.

use std::ops::Range;

use amdgcn_ir::{EntityMap, Function, Value};

use super::datum::Datum;
use crate::math::lanes;

#[derive(Clone, Copy, Default)]
struct Slot {
    /// Whether the lanes have values of their own.
    varies: bool,
    /// Where those start, once they have had any.
    row: Option<u32>,
}

pub struct Values {
    slots: EntityMap<Value, Slot>,
    /// First one datum for each value, which its lanes share unless it varies, and then the rows.
    /// Each row has room for the lanes of `window` only, and overlaps its neighbours outside them.
    data: Vec<Datum>,
    /// The data before a run, when only the constants are known.
    initial: Vec<Datum>,
    window: Range<usize>,
}

impl Values {
    pub fn new(function: &Function) -> Self {
        let datum = |value| function.as_const(value).map_or(Datum::any(function.ty(value)), Datum::exact);
        let initial: Vec<_> = (0..function.value_count()).map(Value::new).map(datum).collect();
        let slots = EntityMap::filled(initial.len(), Slot::default());
        Self { slots, data: initial.clone(), initial, window: 0..0 }
    }

    /// Leaves only the constants known, for a run that computes in no other lanes than these.
    pub fn reset(&mut self, lanes: u64) {
        self.slots.as_mut_slice().fill(Slot::default());
        self.window = lanes.trailing_zeros() as usize % 64..64 - lanes.leading_zeros() as usize;
        self.data.clone_from(&self.initial);
        self.data.resize(self.initial.len() + self.window.start, Datum::ZERO);
    }

    /// Where a value's lane 0 lies in `data`, and how far each further lane lies from the last.
    #[inline]
    fn place(&self, value: Value) -> (usize, usize) {
        match self.slots[value] {
            Slot { varies: true, row: Some(start) } => (start as usize, 1),
            _ => (value.index(), 0),
        }
    }

    #[inline]
    pub fn shared(&self, value: Value) -> Option<Datum> {
        (!self.slots[value].varies).then(|| self.data[value.index()])
    }

    #[inline]
    pub fn get(&self, value: Value, lane: usize) -> Datum {
        *self.at(value, lane)
    }

    #[inline]
    pub fn at(&self, value: Value, lane: usize) -> &Datum {
        let (start, stride) = self.place(value);
        &self.data[start + stride * lane]
    }

    #[inline]
    pub fn set_all(&mut self, value: Value, datum: Datum) {
        self.slots[value].varies = false;
        self.data[value.index()] = datum;
    }

    /// The lanes' own values, to be written.
    #[inline]
    pub fn row(&mut self, value: Value) -> &mut [Datum] {
        let slot = &mut self.slots[value];
        let start = *slot.row.get_or_insert((self.data.len() - self.window.start) as u32) as usize;
        let range = start + self.window.start..start + self.window.end;
        if !std::mem::replace(&mut slot.varies, true) {
            let shared = self.data[value.index()];
            match range.start == self.data.len() {
                true => self.data.resize(range.end, shared),
                false => self.data[range.clone()].fill(shared),
            }
        }
        &mut self.data[start..range.end]
    }

    /// Gives the lanes of `mask` one value.
    #[inline(never)]
    pub fn set_some(&mut self, value: Value, mask: u64, datum: Datum) {
        if self.shared(value) != Some(datum) {
            let row = self.row(value);
            lanes(mask).for_each(|lane| row[lane] = datum);
        }
    }

    /// Gives each lane of `mask` a function of its operands. Neighbours often have the same ones.
    #[inline(never)]
    pub fn compute(
        &mut self,
        result: Value,
        mask: u64,
        operands: [Value; 3],
        function: impl Fn([&Datum; 3]) -> Datum,
    ) {
        self.row(result);
        let ((row, _), places) = (self.place(result), operands.map(|operand| self.place(operand)));
        let mut last = None;
        for lane in lanes(mask) {
            let at = |(start, stride): (usize, usize), lane: usize| &self.data[start + stride * lane];
            let in_lane = |lane| [at(places[0], lane), at(places[1], lane), at(places[2], lane)];
            self.data[row + lane] = match last.replace(lane) {
                Some(last) if in_lane(last) == in_lane(lane) => self.data[row + last],
                _ => function(in_lane(lane)),
            };
        }
    }

    /// Gives each lane of `mask` its entry of `data`.
    pub fn set_lanes(&mut self, value: Value, mask: u64, data: &[Datum]) {
        let row = self.row(value);
        lanes(mask).for_each(|lane| row[lane] = data[lane]);
    }
}
