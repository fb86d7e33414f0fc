//! Every value of a function, in every lane.

use amdgcn_ir::{EntityMap, Function, Value};

use super::Datum;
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
    rows: Vec<Datum>,
    lane_count: usize,
}

impl Values {
    pub fn new(function: &Function, lane_count: usize) -> Self {
        let slot = Slot { shared: None, row: None };
        Self { slots: EntityMap::filled(function.value_count(), slot), rows: Vec::new(), lane_count }
    }

    /// Leaves only the constants known.
    pub fn reset(&mut self, function: &Function) {
        for value in (0..function.value_count()).map(Value::new) {
            let constant = function.as_const(value).map(Datum::exact);
            self.set_all(value, constant.unwrap_or(Datum::any(function.ty(value))));
        }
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
        let start = *slot.row.get_or_insert(self.rows.len() as u32) as usize;
        let range = start..start + self.lane_count;
        match slot.shared.take() {
            Some(shared) if start == self.rows.len() => self.rows.resize(range.end, shared),
            Some(shared) => self.rows[range.clone()].fill(shared),
            None => {}
        }
        &mut self.rows[range]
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
