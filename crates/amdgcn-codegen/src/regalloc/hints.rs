//! Chooses among free registers so that later copies vanish. No choice here can make code wrong.
//!
//! Values that phis and ties connect form a *web*, which wishes for one register. A source tuple is
//! a *group*: when its first member is defined, the whole group is given a window, and the other
//! members *claim* their registers for the time that they will be live. Unrelated values keep out
//! of claimed registers while they have a choice.

use amdgcn_isa::Opcode;
use smallvec::SmallVec;

use super::bank::{Bank, Slot};
use super::liveness::{Demand, Liveness, Position, Span};
use super::slots::{Homes, Leftovers, SlotSet};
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
    /// The last instruction that needs the value in a certain register.
    last_placed: Position,
    /// For a web, where its first member is defined.
    born: Option<Position>,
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
    pub leftovers: &'a Leftovers,
    pub position: Position,
    /// Registers from here up would raise the function's register count.
    pub bound: Slot,
}

pub struct Hints {
    webs: Vec<u32>,
    hints: Vec<Hint>,
    groups: Vec<Group>,
    /// As [`Hint::last_placed`], for the constants.
    constants_last_placed: Vec<Position>,
    /// For each register, the earliest claim last.
    claims: Vec<SmallVec<[Claim; 2]>>,
    /// The registers that have any.
    claimed: SlotSet,
}

impl Hints {
    pub fn new(function: &Function, bank: &Bank, liveness: &mut Liveness) -> Self {
        let count = function.values.count(bank.file);
        let mut hints = Self {
            webs: (0..count as u32).collect(),
            hints: vec![Hint::default(); count],
            groups: Vec::new(),
            constants_last_placed: Vec::new(),
            claims: Vec::new(),
            claimed: SlotSet::default(),
        };
        let mut connected = Vec::new();
        for (id, block) in function.blocks.iter().enumerate() {
            for phi in &block.phis {
                let Some(def) = phi.value_in(bank.file) else { continue };
                for (_, operand) in &phi.incoming {
                    // An operand that outlives the phi's definition cannot share its register.
                    let shares = |value: &Value| {
                        let (span, start) = (liveness.span(*value), liveness.span(def).start);
                        !value.is_placeholder() && (span.end <= start || span.start >= start)
                    };
                    connected
                        .extend(function.values.of(operand).iter().copied().filter(shares).map(|v| (v, def)));
                }
            }
            for (inst, position) in block.insts.iter().zip(liveness.enter(id) + 1..) {
                if liveness.demands[position as usize] != Demand::Constrained {
                    continue;
                }
                hints.note_constraints(inst, position, &function.values, bank, liveness, &mut connected);
            }
        }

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
            if bank.is_constrained(inst, index) {
                values.of(operand).iter().for_each(|&value| self.note_placed(value, position));
            }
            let members =
                values.of(operand).iter().copied().enumerate().filter(|(_, value)| !value.is_placeholder());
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
            connected
                .extend(pairs.filter(|&(old, _)| !old.is_placeholder() && liveness.dies_at(old, position)));
        }
    }

    fn note_placed(&mut self, value: Value, position: Position) {
        let Some(number) = value.constant_number() else {
            return self.hints[value.index()].last_placed = position;
        };
        if self.constants_last_placed.len() <= number {
            self.constants_last_placed.resize(number + 1, 0);
        }
        self.constants_last_placed[number] = position;
    }

    /// Whether a second copy of the value may yet be of use.
    pub fn is_needed_after(&self, value: Value, position: Position) -> bool {
        match value.constant_number() {
            Some(number) => self.constants_last_placed[number] > position,
            None => self.hints[value.index()].last_placed > position,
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
        let mut members = Vec::new();
        let mut is_listed = vec![false; if connected.is_empty() { 0 } else { self.webs.len() }];
        for value in connected.iter().flat_map(|&(a, b)| [a, b]) {
            if !std::mem::replace(&mut is_listed[value.index()], true) {
                let web = find_root(&mut self.webs, value.index() as u32);
                self.webs[value.index()] = web;
                members.push((liveness.span(value).start, value));
            }
        }
        members.sort_unstable();
        let mut latest = vec![None::<Value>; is_listed.len()];
        for (start, value) in members {
            let web = self.web(value);
            match latest[web].replace(value) {
                Some(before) => self.hints[before.index()].heir = Some(value),
                None => self.hints[web].born = Some(start),
            }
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
        if self.claims.len() <= slot {
            self.claims.resize(slot + 1, SmallVec::new());
        }
        self.claimed.insert(slot);
        let claims = &mut self.claims[slot];
        let index = claims.partition_point(|claim| claim.span.start > span.start);
        claims.insert(index, Claim { web: web as u32, span });
    }

    /// Whether another web expects to be in `slot` during `span`.
    #[inline]
    pub fn is_claimed(&self, slot: Slot, value: Value, span: Span) -> bool {
        self.claimed.contains(slot) && {
            let web = self.webs[value.index()];
            let mut soon = self.claims[slot].iter().rev().take(CLAIM_HORIZON);
            soon.any(|claim| claim.web != web && claim.span.overlaps(span))
        }
    }

    /// Records that a result was put in `slot`.
    #[inline]
    pub fn settle(&mut self, value: Value, slot: Slot, liveness: &Liveness) {
        let now = liveness.span(value).start;
        self.drop_claims(slot, now);
        if let Some(wished) = self.wish(value) {
            self.drop_claims(wished, now);
        }
        if let Some(heir) = self.hints[value.index()].heir {
            self.promise(heir, slot, liveness.span(heir));
        }
    }

    #[inline]
    fn drop_claims(&mut self, slot: Slot, now: Position) {
        if self.claimed.contains(slot) {
            let claims = &mut self.claims[slot];
            claims
                .truncate(claims.iter().rposition(|claim| claim.span.start > now).map_or(0, |last| last + 1));
            if claims.is_empty() {
                self.claimed.remove(slot);
            }
        }
    }

    /// Picks the first register for the results `defs` from `starts`, the windows that are free.
    #[inline]
    pub fn choose(
        &mut self,
        defs: &[Value],
        starts: SlotSet,
        favourite: Option<Slot>,
        now: Now,
    ) -> Option<Slot> {
        let is_free = |slot: &Slot| starts.contains(*slot);
        let mut unplanned = None;
        for (index, &def) in defs.iter().enumerate() {
            let hint = &self.hints[self.web(def)];
            if let Some(slot) = hint.wish.and_then(|wish| Slot::from(wish).checked_sub(index)).filter(is_free)
            {
                return Some(slot);
            }
            let group = hint.group.filter(|&(group, _)| !self.groups[group as usize].is_planned);
            unplanned = unplanned
                .or(group.map(|(group, place)| (group as usize, index as isize - isize::from(place))));
        }
        if let Some((group, offset)) = unplanned {
            return self.choose_with_group(defs, starts, (group, offset), now);
        }
        let beside = self.hints[defs[0].index()].follows.and_then(|before| Some(now.homes.of(before)? + 1));
        let is_clear = |slot: &Slot| self.trespasses(defs, *slot, now) == 0;
        let preferred =
            beside.filter(is_free).filter(is_clear).or(favourite.filter(is_free).filter(is_clear));
        let search = |starts: SlotSet| starts.take(SEARCH_WIDTH).find(is_clear);
        preferred
            .or_else(|| search(starts & !now.leftovers.slots()))
            .or_else(|| search(starts))
            .or_else(|| { starts }.next())
    }

    /// Also settles the window of `group`, which starts `offset` after the results.
    fn choose_with_group(
        &mut self,
        defs: &[Value],
        starts: SlotSet,
        (group, offset): (usize, isize),
        now: Now,
    ) -> Option<Slot> {
        let mut best = (usize::MAX, { starts }.next()?);
        let mut consider = |slot: Slot| {
            let (obstacles, copies) = self.misfits(group, slot as isize + offset, defs, slot, now);
            let obstacles = obstacles + self.trespasses(defs, slot, now);
            best = best.min((obstacles + copies, slot));
            obstacles
        };
        // Where a member is in its place already, and then the first window with nothing in the way.
        for (place, &member) in now.values.of(&self.groups[group].members).iter().enumerate() {
            let slots = now.homes.of(member).into_iter().chain(now.leftovers.of(member));
            let anchored = slots.filter_map(|slot| slot.checked_add_signed(-offset - place as isize));
            anchored.filter(|&slot| starts.contains(slot)).for_each(|slot| _ = consider(slot));
        }
        starts.take(SEARCH_WIDTH).any(|slot| consider(slot) == 0);
        self.plan(group, best.1 as isize + offset, now);
        Some(best.1)
    }

    #[inline]
    fn trespasses(&self, defs: &[Value], first: Slot, now: Now) -> usize {
        defs.iter()
            .zip(first..)
            .filter(|&(&def, slot)| self.is_claimed(slot, def, now.liveness.span(def)))
            .count()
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
        if span.start >= now.position && !member.is_placeholder() {
            let born = self.hints[self.web(member)].born.filter(|&born| born >= now.position);
            Span { start: born.unwrap_or(span.start), ..span }
        } else {
            Span { start: used_at - 1, end: used_at }
        }
    }

    /// With the group at `first` and `defs` at `defs_first`: how many of its registers something else
    /// needs, and how many members that exist by now would have to be copied.
    fn misfits(
        &self,
        group: usize,
        first: isize,
        defs: &[Value],
        defs_first: Slot,
        now: Now,
    ) -> (usize, usize) {
        let members = now.values.of(&self.groups[group].members);
        let Some(first) = self.window(group, first, now) else { return (1, members.len()) };
        let (mut obstacles, mut copies) = (0, 0);
        for (&member, slot) in members.iter().zip(first..) {
            let result = slot.checked_sub(defs_first).and_then(|index| defs.get(index).copied());
            let occupant = result.or(now.homes.owner(slot));
            if occupant.or(now.leftovers.at(slot)).is_some_and(|content| {
                content == member || !member.is_placeholder() && self.web(content) == self.web(member)
            }) {
                continue;
            }
            let stay = self.stay(group, member, now);
            let is_taken = occupant.is_some_and(|occupant| {
                now.liveness.span(occupant).end > stay.start && !members.contains(&occupant)
            });
            obstacles += usize::from(is_taken || self.is_claimed(slot, member, stay));
            copies += usize::from(!member.is_undef() && now.liveness.span(member).start <= now.position);
        }
        (obstacles, copies)
    }

    fn plan(&mut self, group: usize, first: isize, now: Now) {
        let Some(first) = self.window(group, first, now) else { return };
        self.groups[group].is_planned = true;
        let members = self.groups[group].members;
        for (&member, slot) in now.values.of(&members).iter().zip(first..) {
            let stay = self.stay(group, member, now);
            if stay.start < now.position || now.homes.of(member) == Some(slot) {
                continue;
            }
            let web = self.web(member);
            self.claim(web, slot, stay);
            if !member.is_placeholder()
                && self.hints[web].group.is_some_and(|(first, _)| first as usize == group)
                && now.homes.of(member).is_none()
            {
                self.hints[web].wish.get_or_insert(slot as u8);
            }
        }
    }
}
