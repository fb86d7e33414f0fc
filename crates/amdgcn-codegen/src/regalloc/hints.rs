//! Chooses among free registers so that later copies vanish. No choice here can make code wrong.
//!
//! Values that phis and ties connect form a *web*, which wishes for one register. A source tuple is
//! a *group*: when its first member is defined, the whole group is given a window, and the other
//! members *claim* their registers for the time that they will be live. Unrelated values keep out
//! of claimed registers while they have a choice.

use amdgcn_isa::Opcode;
use smallvec::SmallVec;

use super::bank::{Bank, Slot};
use super::liveness::{Liveness, Position, Span};
use super::slots::{Homes, SlotSet};
use crate::cfg::find_root;
use crate::mir::{File, Function, Inst, Op, Operand, Value, Values};

/// How many windows are scored for one result before the best so far is taken.
const SEARCH_WIDTH: usize = 32;

/// How many claims on a register are compared; those further ahead rarely matter yet.
const CLAIM_HORIZON: usize = 6;

#[derive(Clone, Copy)]
struct Group {
    members: Operand,
    alignment: usize,
    used_at: Position,
    is_planned: bool,
}

/// What is known of one value. `wish` and `group` are kept at the root of its web.
#[derive(Clone, Copy, Default)]
struct Hint {
    wish: Option<u8>,
    /// The first group that needs the web, and the place within it.
    group: Option<(u32, u8)>,
    /// The member of the web that is defined next.
    heir: Option<Value>,
    /// The address before this one in an NSA instruction, which is shorter if they are neighbours.
    follows: Option<Value>,
}

#[derive(Clone, Copy)]
struct Claim {
    web: u32,
    span: Span,
}

/// What the allocator knows at the instruction being placed.
#[derive(Clone, Copy)]
pub struct Now<'a> {
    pub values: &'a Values,
    pub liveness: &'a Liveness,
    pub homes: &'a Homes,
    pub position: Position,
    /// Registers from here up would raise the function's register count.
    pub bound: Slot,
}

pub struct Hints {
    webs: Vec<u32>,
    hints: Vec<Hint>,
    groups: Vec<Group>,
    /// For each register, the earliest claim last.
    claims: Vec<SmallVec<[Claim; 2]>>,
}

impl Hints {
    pub fn new(function: &Function, bank: &Bank, liveness: &mut Liveness) -> Self {
        let count = function.values.count(bank.file);
        let mut hints = Self {
            webs: (0..count as u32).collect(),
            hints: vec![Hint::default(); count],
            groups: Vec::new(),
            claims: vec![SmallVec::new(); bank.size],
        };
        let mut connected = Vec::new();
        for (id, block) in function.blocks.iter().enumerate() {
            for phi in &block.phis {
                let Some(def) = phi.value_in(bank.file) else { continue };
                for (_, operand) in &phi.incoming {
                    // An operand that outlives the phi's definition cannot share its register.
                    let shares = |value: &Value| {
                        let (span, start) = (liveness.span(*value), liveness.span(def).start);
                        !value.is_undef() && (span.end <= start || span.start >= start)
                    };
                    connected
                        .extend(function.values.of(operand).iter().copied().filter(shares).map(|v| (v, def)));
                }
            }
            for (inst, position) in block.insts.iter().zip(liveness.enter(id) + 1..) {
                hints.note_constraints(inst, position, &function.values, bank, liveness, &mut connected);
            }
        }
        liveness.rewind();
        hints.weave(&connected, liveness);
        hints
    }

    fn note_constraints(
        &mut self,
        inst: &Inst,
        position: Position,
        values: &Values,
        bank: &Bank,
        liveness: &Liveness,
        connected: &mut Vec<(Value, Value)>,
    ) {
        for (index, operand) in inst.srcs.iter().enumerate().filter(|(_, operand)| bank.holds(operand)) {
            let members =
                values.of(operand).iter().copied().enumerate().filter(|(_, value)| !value.is_undef());
            if inst.op == Op::Return {
                members.for_each(|(slot, value)| self.promise(value, slot, liveness.span(value)));
            } else if operand.width() > 1 {
                let (group, mut is_new) = (self.groups.len() as u32, false);
                for (place, value) in members {
                    let known = &mut self.hints[value.index()].group;
                    // A waterfall compares pairs of the descriptor that it then uses.
                    known.take_if(|(group, _)| {
                        bank.file == File::Sgpr
                            && self
                                .groups
                                .get(*group as usize)
                                .is_some_and(|group| group.members.width() < operand.width())
                    });
                    is_new |= known.is_none();
                    known.get_or_insert((group, place as u8));
                }
                if is_new {
                    let alignment = bank.alignment(inst, *operand);
                    self.groups.push(Group {
                        members: *operand,
                        alignment,
                        used_at: position,
                        is_planned: false,
                    });
                }
            } else if inst.op == Op::Machine(Opcode::Image)
                && let (4.., Operand::Value(value)) = (index, *operand)
                && let Operand::Value(before) = inst.srcs[index - 1]
                && bank.holds(&inst.srcs[index - 1])
            {
                self.hints[value.index()].follows.get_or_insert(before);
            }
        }
        let ties = inst.ties().map(|(def, src)| (&inst.defs[def], &inst.srcs[src]));
        for (def, src) in ties.filter(|(def, _)| bank.holds(def)) {
            let pairs = values.of(src).iter().copied().zip(values.of(def).iter().copied());
            connected.extend(pairs.filter(|&(old, _)| !old.is_undef() && liveness.dies_at(old, position)));
        }
    }

    /// Joins the webs, and chains the members of each in the order of their definitions.
    fn weave(&mut self, connected: &[(Value, Value)], liveness: &Liveness) {
        for &(a, b) in connected {
            let [a, b] = [a, b].map(|value| find_root(&mut self.webs, value.index() as u32) as usize);
            self.webs[b] = a as u32;
            self.hints[a].wish = self.hints[a].wish.or(self.hints[b].wish);
            self.hints[a].group = self.hints[a].group.into_iter().chain(self.hints[b].group).min();
        }
        let mut members: Vec<(u32, Position, Value)> = Vec::with_capacity(2 * connected.len());
        for value in connected.iter().flat_map(|&(a, b)| [a, b]) {
            let web = find_root(&mut self.webs, value.index() as u32);
            self.webs[value.index()] = web;
            members.push((web, liveness.span(value).start, value));
        }
        members.sort_unstable();
        members.dedup();
        for pair in members.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            self.hints[pair[0].2.index()].heir = Some(pair[1].2);
        }
    }

    fn web(&self, value: Value) -> usize {
        self.webs[value.index()] as usize
    }

    /// The register that the value's web has or is promised.
    pub fn wish(&self, value: Value) -> Option<Slot> {
        self.hints[self.web(value)].wish.map(Slot::from)
    }

    /// Whether the instruction at `position` is the first to need the value in a tuple.
    pub fn is_first_grouped_at(&self, value: Value, position: Position) -> bool {
        self.hints[self.web(value)]
            .group
            .is_none_or(|(group, _)| self.groups[group as usize].used_at >= position)
    }

    /// Whether some instruction needs the value in a tuple.
    pub fn is_grouped(&self, value: Value) -> bool {
        self.hints[self.web(value)].group.is_some()
    }

    fn promise(&mut self, value: Value, slot: Slot, span: Span) {
        let web = self.web(value);
        self.hints[web].wish = Some(slot as u8);
        self.claim(web, slot, span);
    }

    fn claim(&mut self, web: usize, slot: Slot, span: Span) {
        let claims = &mut self.claims[slot];
        let index = claims.partition_point(|claim| claim.span.start > span.start);
        claims.insert(index, Claim { web: web as u32, span });
    }

    /// Whether another web expects to be in `slot` during `span`.
    pub fn is_claimed(&self, slot: Slot, value: Value, span: Span) -> bool {
        let web = self.webs[value.index()];
        let soon = self.claims[slot].iter().rev().take(CLAIM_HORIZON);
        soon.into_iter().any(|claim| claim.web != web && claim.span.overlaps(span))
    }

    /// Records that a result was put in `slot`.
    pub fn settle(&mut self, value: Value, slot: Slot, liveness: &Liveness) {
        let now = liveness.span(value).start;
        for slot in [Some(slot), self.wish(value)].into_iter().flatten() {
            let claims = &mut self.claims[slot];
            while claims.last().is_some_and(|claim| claim.span.start <= now) {
                claims.pop();
            }
        }
        if let Some(heir) = self.hints[value.index()].heir {
            self.promise(heir, slot, liveness.span(heir));
        }
    }

    /// Picks the first register for the results `defs` from `starts`, the windows that are free.
    pub fn choose(
        &mut self,
        defs: &[Value],
        starts: SlotSet,
        favourite: Option<Slot>,
        now: Now,
    ) -> Option<Slot> {
        let free = |slot: &Slot| starts.contains(*slot);
        let mut wished = defs.iter().enumerate().filter_map(|(i, &def)| self.wish(def)?.checked_sub(i));
        if let Some(slot) = wished.find(free) {
            return Some(slot);
        }
        let unplanned = defs.iter().enumerate().find_map(|(index, &def)| {
            let (group, place) = self.hints[self.web(def)].group?;
            let offset = index as isize - isize::from(place);
            (!self.groups[group as usize].is_planned).then_some((group as usize, offset))
        });
        let beside = self.hints[defs[0].index()].follows.and_then(|before| Some(now.homes.of(before)? + 1));
        let anchored =
            unplanned.and_then(|(group, offset)| self.anchor(group, now)?.checked_add_signed(-offset));
        let preferred = [anchored, beside, favourite].into_iter().flatten().filter(free);
        let mut best: Option<(usize, Slot)> = None;
        for slot in preferred.chain(starts.take(SEARCH_WIDTH)) {
            let copies = self.trespasses(defs, slot, now)
                + unplanned.map_or(0, |(group, offset)| {
                    self.misfits(group, slot as isize + offset, defs, slot, now)
                });
            if best.is_none_or(|(fewest, _)| copies < fewest) {
                best = Some((copies, slot));
            }
            if copies == 0 {
                break;
            }
        }
        let (_, slot) = best?;
        if let Some((group, offset)) = unplanned {
            self.plan(group, slot as isize + offset, now);
        }
        Some(slot)
    }

    fn trespasses(&self, defs: &[Value], first: Slot, now: Now) -> usize {
        defs.iter()
            .zip(first..)
            .filter(|&(&def, slot)| self.is_claimed(slot, def, now.liveness.span(def)))
            .count()
    }

    /// Where the group would start if a member that has a register, or is promised one, stayed.
    fn anchor(&self, group: usize, now: Now) -> Option<Slot> {
        let members = now.values.of(&self.groups[group].members).iter().enumerate();
        members.into_iter().find_map(|(place, &member)| now.homes.of(member)?.checked_sub(place))
    }

    /// The first register of the group, if it may start at `first`.
    fn window(&self, group: usize, first: isize, now: Now) -> Option<Slot> {
        let Group { members, alignment, .. } = self.groups[group];
        usize::try_from(first)
            .ok()
            .filter(|first| first % alignment == 0 && first + members.width() <= now.bound)
    }

    /// The time for which a member needs its register in the group's window.
    fn stay(&self, group: usize, member: Value, now: Now) -> Span {
        let (span, used_at) = (now.liveness.span(member), self.groups[group].used_at);
        if span.start >= now.position { span } else { Span { start: used_at - 1, end: used_at } }
    }

    /// The copies that the group would need at `first`, with `defs` put at `defs_first`.
    fn misfits(&self, group: usize, first: isize, defs: &[Value], defs_first: Slot, now: Now) -> usize {
        let members = now.values.of(&self.groups[group].members);
        let Some(first) = self.window(group, first, now) else { return members.len() };
        let cost = |(&member, slot): (&Value, Slot)| {
            let result = slot.checked_sub(defs_first).and_then(|index| defs.get(index).copied());
            let occupant = result.or(now.homes.owner(slot));
            if member.is_undef() || occupant.is_some_and(|occupant| self.web(occupant) == self.web(member)) {
                return 0;
            }
            let stay = self.stay(group, member, now);
            let is_taken = occupant.is_some_and(|occupant| now.liveness.span(occupant).end > stay.start);
            usize::from(is_taken || self.is_claimed(slot, member, stay))
        };
        members.iter().zip(first..).map(cost).sum()
    }

    fn plan(&mut self, group: usize, first: isize, now: Now) {
        let Some(first) = self.window(group, first, now) else { return };
        self.groups[group].is_planned = true;
        let members = self.groups[group].members;
        for (&member, slot) in now.values.of(&members).iter().zip(first..) {
            let stay = self.stay(group, member, now);
            if stay.start <= now.position || member.is_undef() || now.homes.of(member) == Some(slot) {
                continue;
            }
            let web = self.web(member);
            self.claim(web, slot, stay);
            if self.hints[web].group.is_some_and(|(first, _)| first as usize == group)
                && now.homes.of(member).is_none()
            {
                self.hints[web].wish.get_or_insert(slot as u8);
            }
        }
    }
}
