//! Chooses one window, by an estimate of the copies that it causes now and later.

use super::super::bank::Slot;
use super::contents::{LANES, REGISTERS, below, slots};
use super::registers::Registers;
use super::stretch::{Cell, Step, Stretch, UNDEFINED, Window};

/// The price of a copy, against which the other prices are set.
pub const COPY: i16 = 16;
/// For overwriting the only copy of a value that would have had to move anyway, or has somewhere to go.
const EARLY_RESCUE: i16 = COPY / 2;
/// For a result in a register that a later window takes from it. Less if it must be copied anyway.
const EVICTION: i16 = 14;
const EVICTION_OF_MEMBER: i16 = 4;
/// For each register that the function did not need so far.
const GROWTH: i16 = 3;
/// Each estimate is off by less than this, so that the sweeps do not repeat themselves.
const NOISE_LEVEL: u64 = 15;

/// How many registers above those in use a window may take.
const MOST_GROWTH: usize = 8;

/// A price for each register, or for each first register of a window.
type Prices = [i16; REGISTERS + LANES];

/// Small prices without a pattern.
static NOISE: [i16; 256 + REGISTERS + LANES] = {
    let (mut prices, mut state, mut index) = ([0; _], 1, 0);
    while index < prices.len() {
        state = next_random(state);
        prices[index] = ((state >> 32) % NOISE_LEVEL) as i16;
        index += 1;
    }
    prices
};

const fn next_random(state: u64) -> u64 {
    state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1)
}

/// Adds to each of the first `count` prices, and perhaps a few more, the price of its term.
#[inline]
fn add_each<T: Copy>(prices: &mut Prices, count: usize, terms: &[T], price: impl Fn(T) -> i16) {
    let groups = prices.as_chunks_mut::<LANES>().0.iter_mut().zip(terms.as_chunks::<LANES>().0);
    for (totals, terms) in groups.take(count.div_ceil(LANES)) {
        *totals = std::array::from_fn(|lane| totals[lane].saturating_add(price(terms[lane])));
    }
}

pub struct Chooser {
    /// The registers from here up are new to the function.
    pub top: Slot,
    random: u64,
}

impl Chooser {
    pub fn new(top: Slot) -> Self {
        Self { top, random: 1 }
    }

    /// The first register for window `number` of the step, whose earlier sources are gathered.
    pub fn start(&mut self, stretch: &Stretch, step: &Step, number: usize, registers: &Registers) -> u8 {
        let (window, Registers { now, ahead, .. }) = (&stretch.windows[number], registers);
        if window.is_fixed {
            return 0;
        }
        let (width, is_written) = (usize::from(window.width), number == step.result);
        let end = (self.top.max(registers.used()).max(width) + MOST_GROWTH).min(stretch.size);
        let starts = end + 1 - width;
        let mut prices = self.base_prices(starts, width);
        let damage = damage(stretch, window, is_written, registers);
        (0..width).for_each(|offset| add_each(&mut prices, starts, &damage[offset..], |price| price));
        for cell in stretch.writes(window) {
            let last_read = stretch.last_read(cell.name);
            let price = if stretch.ends_in_window(cell.name) { EVICTION_OF_MEMBER } else { EVICTION };
            let deadlines = &ahead.deadlines[cell.offset.into()..];
            add_each(
                &mut prices,
                starts,
                deadlines,
                |deadline| if deadline <= last_read { price } else { 0 },
            );
            for (start, _) in placing(cell, ahead.wanted.holders(cell.name), starts) {
                prices[start] -= price + COPY;
            }
        }
        for cell in stretch.reads(window) {
            let held = now.holders(cell.name);
            for (start, slot) in placing(cell, held, starts) {
                prices[start] -= COPY + if is_written { 0 } else { damage[slot] };
            }
            let shared = if is_written { 0 } else { ahead.wanted.holders(cell.name) & !held };
            placing(cell, shared, starts).for_each(|(start, _)| prices[start] -= COPY);
            placing(cell, registers.read & !held, starts).for_each(|(start, _)| prices[start] = i16::MAX);
        }
        if window.alignment > 1 {
            prices.iter_mut().skip(1).step_by(2).for_each(|price| *price = i16::MAX);
        }
        let least = prices[..starts].iter().copied().min();
        prices.iter().position(|&price| Some(price) == least).unwrap_or(0) as u8
    }

    /// The noise, and the price of new registers.
    fn base_prices(&mut self, starts: usize, width: usize) -> Prices {
        self.random = next_random(self.random);
        let mut prices: Prices = std::array::from_fn(|start| NOISE[(self.random >> 56) as usize + start]);
        for (start, price) in
            prices[..starts].iter_mut().enumerate().skip((self.top + 1).saturating_sub(width))
        {
            *price += GROWTH * (start + width - self.top) as i16;
        }
        prices
    }
}

/// The price of overwriting each register.
fn damage(stretch: &Stretch, window: &Window, is_written: bool, registers: &Registers) -> Prices {
    let Registers { now, ahead, .. } = registers;
    let mut damage = [0; _];
    for ((damage, &held), &wanted) in damage.iter_mut().zip(now.row()).zip(ahead.wanted.row()) {
        *damage = if (held == wanted) & (held != UNDEFINED) { COPY } else { 0 };
    }
    let members = stretch.reads(window).iter().fold(0, |set, cell| set | now.holders(cell.name));
    for slot in slots(registers.live & !(if is_written { 0 } else { members })) {
        let name = now.row()[slot];
        let last_read = stretch.last_read(name);
        let is_needed = (now.holders(name) == 1 << slot) & (last_read >= window.time + u8::from(is_written));
        let has_refuge = ahead.wanted.holders(name) & !registers.live != 0;
        let is_doomed = (ahead.deadlines[slot] <= last_read) & (ahead.wanted.row()[slot] != name);
        damage[slot] += i16::from(is_needed) * if has_refuge | is_doomed { EARLY_RESCUE } else { COPY };
    }
    damage
}

/// Each first register below `starts` that puts the cell in one of `registers`, with that register.
#[inline]
fn placing(cell: &Cell, registers: u64, starts: usize) -> impl Iterator<Item = (Slot, Slot)> {
    let offset = usize::from(cell.offset);
    slots(registers >> offset & below(starts)).map(move |start| (start, start + offset))
}
