//! Checks where the code keeps its LDS variables.
//!
//! The object does not say, so each variable's address is inferred: it is one at which the machine has left all
//! that the reference wrote to the variable. The variables must fit such addresses without overlapping, and within
//! the LDS that the object declares.

use std::ops::Range;

use crate::interp::{LdsLayout, LdsVariable};
use crate::world::{Address, Memory, Space, Word};

/// How many addresses the search for a layout may try. Past that, it finds no fault.
const ATTEMPTS: u32 = 10_000;
/// A variable without a size reaches as far as any other could lie.
const DYNAMIC_BYTES: u64 = 1 << 16;

/// A variable, and the addresses that it may have.
struct Candidates<'a> {
    variable: &'a LdsVariable,
    bases: Vec<u64>,
}

/// The first fault. `declared` is the LDS that the object asks for, if it says.
pub fn fault(
    layout: &LdsLayout,
    declared: Option<u64>,
    reference: &Memory,
    machine: &Memory,
) -> Option<String> {
    if let Some(declared) = declared.filter(|&declared| declared < layout.reserved) {
        return Some(format!(
            "the object declares {declared} bytes of LDS, but the source lays out {}",
            layout.reserved
        ));
    }
    if layout.variables.is_empty() {
        return None;
    }
    let (expected, actual) = (lds_writes(reference), lds_writes(machine));
    let mut all = Vec::new();
    for variable in &layout.variables {
        let Some(mut bases) = bases(variable, &expected, &actual, machine) else { continue };
        let name = &variable.name;
        if bases.is_empty() {
            return Some(format!(
                "LDS does not hold what the IR stores to `{name}`, as if another variable overlapped it"
            ));
        }
        if let Some(declared) = declared.filter(|_| variable.is_declared && variable.size > 0) {
            bases.retain(|base| base + variable.size <= declared);
            if bases.is_empty() {
                return Some(format!(
                    "`{name}` lies beyond the {declared} bytes of LDS that the object declares"
                ));
            }
        }
        all.push(Candidates { variable, bases });
    }
    all.sort_by_key(|candidates| candidates.bases.len());
    let (mut taken, mut attempts) = (vec![(0..layout.reserved, false)], ATTEMPTS);
    (!fit(&all, &mut taken, &mut attempts)).then(|| {
        let names: Vec<_> = all.iter().map(|it| format!("`{}`", it.variable.name)).collect();
        format!("LDS variables overlap each other, or what the source lays out itself: {}", names.join(", "))
    })
}

/// The dwords that [`fault`] finds in the machine's LDS, and that no comparison by address can.
pub fn compared(layout: &LdsLayout, reference: &Memory) -> usize {
    let is_found = |&(at, word): &(u64, Word)| {
        word.unknown != u32::MAX && layout.variables.iter().any(|it| it.align >= 4 && it.extent.contains(&at))
    };
    if layout.has_choice { lds_writes(reference).into_iter().filter(is_found).count() } else { 0 }
}

/// Sorted by address.
fn lds_writes(memory: &Memory) -> Vec<(u64, Word)> {
    let in_lds = memory.writes().filter(|(address, _)| address.space == Space::Lds);
    let mut writes: Vec<_> = in_lds.map(|(address, written)| (address.offset, written.word)).collect();
    writes.sort_unstable_by_key(|&(offset, _)| offset);
    writes
}

/// `None` if the run says nothing of where the variable lies.
fn bases(
    variable: &LdsVariable,
    expected: &[(u64, Word)],
    actual: &[(u64, Word)],
    machine: &Memory,
) -> Option<Vec<u64>> {
    let inside =
        expected.iter().filter(|(at, word)| variable.extent.contains(at) && word.unknown != u32::MAX);
    let stored: Vec<_> = inside.map(|&(at, word)| (at - variable.extent.start, word)).collect();
    // Memory is kept in dwords, which a variable of less alignment may straddle in another way.
    let (&(first, _), &last) = (stored.first().filter(|_| variable.align >= 4)?, stored.last()?);
    let holds = |base: u64, &(offset, word): &(u64, Word)| {
        let address = Address::new(Space::Lds, base + offset);
        machine.written(address).is_some() && word.admits(machine.load(address))
    };
    let is_aligned = |base: &u64| base.is_multiple_of(variable.align);
    let possible = actual.iter().filter_map(|&(at, _)| at.checked_sub(first)).filter(is_aligned);
    Some(possible.filter(|&base| holds(base, &last) && stored.iter().all(|it| holds(base, it))).collect())
}

/// Whether each variable has an address clear of the `taken` ranges. Only dynamic variables may share theirs.
fn fit(all: &[Candidates<'_>], taken: &mut Vec<(Range<u64>, bool)>, attempts: &mut u32) -> bool {
    let Some((Candidates { variable, bases }, rest)) = all.split_first() else { return true };
    let is_dynamic = variable.size == 0;
    bases.iter().any(|&base| {
        *attempts = attempts.saturating_sub(1);
        let own = base..base + if is_dynamic { DYNAMIC_BYTES } else { variable.size };
        let collides = |(other, shares): &(Range<u64>, bool)| {
            own.start < other.end && other.start < own.end && !(is_dynamic && *shares)
        };
        if *attempts == 0 || taken.iter().any(collides) {
            return *attempts == 0;
        }
        taken.push((own, is_dynamic));
        let fits = fit(rest, taken, attempts);
        taken.pop();
        fits
    })
}
