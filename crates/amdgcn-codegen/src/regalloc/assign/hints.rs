//! Coalescing: chooses among free registers so that later copies vanish. No choice here can make code wrong.
//!
//! Values that phis and ties connect form a *web*, which has an *affinity* for one register (Braun, Mallon
//! and Hack, "Preference-Guided Register Assignment", 2010; ACO's affinities). The values of a source
//! tuple form a *group*. When its first member is defined, the whole group is given a register range,
//! and the other members *reserve* their registers for their live intervals. Unrelated values keep out
//! of reserved registers while they have a choice.

use amdgcn_isa::Opcode;
use petgraph::unionfind::UnionFind;
use smallvec::SmallVec;

use super::reg_map::{AvailableCopies, RegMap};
use super::reg_set::RegSet;
use crate::liveness::{Constraints, LiveInterval, Liveness, Position};
use crate::mir::{Function, Inst, Op, Operand, RegFile, Value, Values};
use crate::regalloc::pool::{PhysReg, RegPool};

/// How many ranges are scored for one result before the best so far is taken.
const SEARCH_WIDTH: usize = 32;

/// How many reservations on a register are compared; those further ahead rarely matter yet.
const RESERVATION_HORIZON: usize = 6;

#[derive(Clone, Copy)]
struct Group {
    members: Operand,
    alignment: usize,
    used_at: Position,
    is_planned: bool,
}

/// What is known of one value. `affinity` and `group` are kept at the root of its web.
#[derive(Clone, Copy, Default)]
struct Hint {
    affinity: Option<u8>,
    /// The first group that needs the web, and the place within it.
    group: Option<(u32, u8)>,
    /// The member of the web that is defined next.
    next_member: Option<Value>,
    /// The address before this one in an NSA instruction, which is shorter if they are neighbours.
    follows: Option<Value>,
    /// The last instruction that needs the value in a certain register.
    last_placed: Position,
    /// For a web, where its first member is defined.
    first_def: Option<Position>,
}

#[derive(Clone, Copy)]
struct Reservation {
    web: u32,
    interval: LiveInterval,
}

/// What the allocator knows at the instruction being placed.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub values: &'a Values,
    pub liveness: &'a Liveness,
    pub reg_map: &'a RegMap,
    pub available: &'a AvailableCopies,
    pub position: Position,
    /// The registers in which the result would allow a dual issue.
    pub paired: Option<RegSet>,
    /// Registers from here up would raise the function's register count.
    pub soft_limit: PhysReg,
}

pub struct Hints {
    webs: Vec<u32>,
    hints: Vec<Hint>,
    groups: Vec<Group>,
    /// As [`Hint::last_placed`], for the constants.
    constants_last_placed: Vec<Position>,
    /// For each register, the earliest reservation last.
    reservations: Vec<SmallVec<[Reservation; 2]>>,
    /// The registers that have any.
    reserved: RegSet,
}

impl Hints {
    pub fn new(function: &Function, pool: &RegPool, liveness: &mut Liveness) -> Self {
        let count = function.values.count(pool.file);
        let mut hints = Self {
            webs: (0..count as u32).collect(),
            hints: vec![Hint::default(); count],
            groups: Vec::new(),
            constants_last_placed: Vec::new(),
            reservations: Vec::new(),
            reserved: RegSet::default(),
        };
        let mut connected = Vec::new();
        for (id, block) in function.blocks.iter().enumerate() {
            for phi in &block.phis {
                let Some(def) = phi.value_in(pool.file) else { continue };
                for (_, operand) in &phi.incoming {
                    // An operand that outlives the phi's definition cannot share its register.
                    let shares = |value: &Value| {
                        let (interval, start) = (liveness.interval(*value), liveness.interval(def).start);
                        !value.is_placeholder() && (interval.end <= start || interval.start >= start)
                    };
                    connected
                        .extend(function.values.of(operand).iter().copied().filter(shares).map(|v| (v, def)));
                }
            }
            for (inst, position) in block.insts.iter().zip(liveness.enter(id) + 1..) {
                if liveness.constraints(position) != Constraints::Ranges {
                    continue;
                }
                hints.note_constraints(inst, position, &function.values, pool, liveness, &mut connected);
            }
        }

        hints.coalesce(&connected, liveness);
        hints
    }

    fn note_constraints(
        &mut self,
        inst: &Inst,
        position: Position,
        values: &Values,
        pool: &RegPool,
        liveness: &Liveness,
        connected: &mut Vec<(Value, Value)>,
    ) {
        for (index, operand) in inst.srcs.iter().enumerate().filter(|(_, operand)| pool.holds(operand)) {
            if pool.is_constrained(inst, index) {
                values.of(operand).iter().for_each(|&value| self.note_placed(value, position));
            }
            let members =
                values.of(operand).iter().copied().enumerate().filter(|(_, value)| !value.is_placeholder());
            if inst.op == Op::Return {
                members.for_each(|(reg, value)| self.set_affinity(value, reg, liveness.interval(value)));
            } else if operand.width() > 1 {
                let (group, mut is_new) = (self.groups.len() as u32, false);
                for (place, value) in members {
                    let known = &mut self.hints[value.index()].group;
                    // A waterfall compares pairs of the descriptor that it then uses.
                    known.take_if(|(group, _)| {
                        pool.file == RegFile::Sgpr
                            && self
                                .groups
                                .get(*group as usize)
                                .is_some_and(|group| group.members.width() < operand.width())
                    });
                    is_new |= known.is_none();
                    known.get_or_insert((group, place as u8));
                }
                if is_new {
                    let alignment = pool.alignment(inst, *operand);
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
                && pool.holds(&inst.srcs[index - 1])
            {
                self.hints[value.index()].follows.get_or_insert(before);
            }
        }
        let ties = inst.ties().map(|(def, src)| (&inst.defs[def], &inst.srcs[src]));
        for (def, src) in ties.filter(|(def, _)| pool.holds(def)) {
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
    fn coalesce(&mut self, connected: &[(Value, Value)], liveness: &Liveness) {
        if connected.is_empty() {
            return;
        }
        let mut webs = UnionFind::new(self.webs.len());
        for &(a, b) in connected {
            let [a, b] = [a, b].map(|value| webs.find_mut(value.index() as u32));
            let [first, second] = [a, b].map(|web| self.hints[web as usize]);
            webs.union(a, b);
            let joined = &mut self.hints[webs.find_mut(a) as usize];
            joined.affinity = first.affinity.or(second.affinity);
            joined.group = first.group.into_iter().chain(second.group).min();
        }
        self.webs = webs.into_labeling();
        let members = connected.iter().flat_map(|&(a, b)| [a, b]);
        let mut members: Vec<_> = members.map(|value| (liveness.interval(value).start, value)).collect();
        members.sort_unstable();
        members.dedup();
        let mut latest = vec![None::<Value>; self.webs.len()];
        for (start, value) in members {
            let web = self.web(value);
            match latest[web].replace(value) {
                Some(before) => self.hints[before.index()].next_member = Some(value),
                None => self.hints[web].first_def = Some(start),
            }
        }
    }

    fn web(&self, value: Value) -> usize {
        self.webs[value.index()] as usize
    }

    /// The register that the value's web has or is meant to get.
    pub fn affinity(&self, value: Value) -> Option<PhysReg> {
        self.hints[self.web(value)].affinity.map(PhysReg::from)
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

    fn set_affinity(&mut self, value: Value, reg: PhysReg, interval: LiveInterval) {
        let web = self.web(value);
        self.hints[web].affinity = Some(reg as u8);
        self.reserve(web, reg, interval);
    }

    fn reserve(&mut self, web: usize, reg: PhysReg, interval: LiveInterval) {
        if self.reservations.len() <= reg {
            self.reservations.resize(reg + 1, SmallVec::new());
        }
        self.reserved.insert(reg);
        let reservations = &mut self.reservations[reg];
        let index = reservations.partition_point(|reservation| reservation.interval.start > interval.start);
        reservations.insert(index, Reservation { web: web as u32, interval });
    }

    /// Whether another web expects to be in `reg` during `interval`.
    #[inline]
    pub fn is_reserved(&self, reg: PhysReg, value: Value, interval: LiveInterval) -> bool {
        self.reserved.contains(reg) && {
            let web = self.webs[value.index()];
            let mut soon = self.reservations[reg].iter().rev().take(RESERVATION_HORIZON);
            soon.any(|reservation| reservation.web != web && reservation.interval.overlaps(interval))
        }
    }

    /// Records that a result was put in `reg`.
    #[inline]
    pub fn note_assigned(&mut self, value: Value, reg: PhysReg, liveness: &Liveness) {
        let now = liveness.interval(value).start;
        self.drop_reservations(reg, now);
        if let Some(affinity) = self.affinity(value) {
            self.drop_reservations(affinity, now);
        }
        if let Some(next_member) = self.hints[value.index()].next_member {
            self.set_affinity(next_member, reg, liveness.interval(next_member));
        }
    }

    #[inline]
    fn drop_reservations(&mut self, reg: PhysReg, now: Position) {
        if self.reserved.contains(reg) {
            let reservations = &mut self.reservations[reg];
            reservations.truncate(
                reservations
                    .iter()
                    .rposition(|reservation| reservation.interval.start > now)
                    .map_or(0, |last| last + 1),
            );
            if reservations.is_empty() {
                self.reserved.remove(reg);
            }
        }
    }

    /// Picks the first register for the results `defs` from `starts`, the ranges that are free.
    #[inline]
    pub fn choose(
        &mut self,
        defs: &[Value],
        starts: RegSet,
        preferred: Option<PhysReg>,
        now: Cursor,
    ) -> Option<PhysReg> {
        let is_free = |reg: &PhysReg| starts.contains(*reg);
        let mut unplanned = None;
        for (index, &def) in defs.iter().enumerate() {
            let hint = &self.hints[self.web(def)];
            if let Some(reg) =
                hint.affinity.and_then(|affinity| PhysReg::from(affinity).checked_sub(index)).filter(is_free)
            {
                return Some(reg);
            }
            let group = hint.group.filter(|&(group, _)| !self.groups[group as usize].is_planned);
            unplanned = unplanned
                .or(group.map(|(group, place)| (group as usize, index as isize - isize::from(place))));
        }
        if let Some((group, offset)) = unplanned {
            return self.choose_with_group(defs, starts, (group, offset), now);
        }
        let beside = self.hints[defs[0].index()].follows.and_then(|before| Some(now.reg_map.of(before)? + 1));
        let is_clear = |reg: &PhysReg| self.conflicts(defs, *reg, now) == 0;
        let first_choice =
            beside.filter(is_free).filter(is_clear).or(preferred.filter(is_free).filter(is_clear));
        let search = |starts: RegSet| starts.take(SEARCH_WIDTH).find(is_clear);
        first_choice
            .or_else(|| search(starts & now.paired? & !now.available.regs()))
            .or_else(|| search(starts & !now.available.regs()))
            .or_else(|| search(starts))
            .or_else(|| { starts }.next())
    }

    /// Also decides the range of `group`, which starts `offset` after the results.
    fn choose_with_group(
        &mut self,
        defs: &[Value],
        starts: RegSet,
        (group, offset): (usize, isize),
        now: Cursor,
    ) -> Option<PhysReg> {
        let mut best = (usize::MAX, { starts }.next()?);
        let mut consider = |reg: PhysReg| {
            let (obstacles, copies) = self.range_cost(group, reg as isize + offset, defs, reg, now);
            let obstacles = obstacles + self.conflicts(defs, reg, now);
            best = best.min((obstacles + copies, reg));
            obstacles
        };
        // Where a member is in its place already, and then the first range with nothing in the way.
        for (place, &member) in now.values.of(&self.groups[group].members).iter().enumerate() {
            let regs = now.reg_map.of(member).into_iter().chain(now.available.of(member));
            let anchored = regs.filter_map(|reg| reg.checked_add_signed(-offset - place as isize));
            anchored.filter(|&reg| starts.contains(reg)).for_each(|reg| _ = consider(reg));
        }
        starts.take(SEARCH_WIDTH).any(|reg| consider(reg) == 0);
        self.plan(group, best.1 as isize + offset, now);
        Some(best.1)
    }

    /// How many of `defs` would take a register that is reserved for another web.
    #[inline]
    fn conflicts(&self, defs: &[Value], first: PhysReg, now: Cursor) -> usize {
        defs.iter()
            .zip(first..)
            .filter(|&(&def, reg)| self.is_reserved(reg, def, now.liveness.interval(def)))
            .count()
    }

    /// The first register of the group, if it may start at `first`.
    fn range(&self, group: usize, first: isize, now: Cursor) -> Option<PhysReg> {
        let Group { members, alignment, .. } = self.groups[group];
        usize::try_from(first)
            .ok()
            .filter(|first| first % alignment == 0 && first + members.width() <= now.soft_limit)
    }

    /// The time for which a member needs its register in the group's range.
    fn residence(&self, group: usize, member: Value, now: Cursor) -> LiveInterval {
        let (interval, used_at) = (now.liveness.interval(member), self.groups[group].used_at);
        if interval.start >= now.position && !member.is_placeholder() {
            let first_def =
                self.hints[self.web(member)].first_def.filter(|&first_def| first_def >= now.position);
            LiveInterval { start: first_def.unwrap_or(interval.start), ..interval }
        } else {
            LiveInterval { start: used_at - 1, end: used_at }
        }
    }

    /// With the group at `first` and `defs` at `defs_first`: how many of its registers something else
    /// needs, and how many members that exist by now would have to be copied.
    fn range_cost(
        &self,
        group: usize,
        first: isize,
        defs: &[Value],
        defs_first: PhysReg,
        now: Cursor,
    ) -> (usize, usize) {
        let members = now.values.of(&self.groups[group].members);
        let Some(first) = self.range(group, first, now) else { return (1, members.len()) };
        let (mut obstacles, mut copies) = (0, 0);
        for (&member, reg) in members.iter().zip(first..) {
            let result = reg.checked_sub(defs_first).and_then(|index| defs.get(index).copied());
            let occupant = result.or(now.reg_map.owner(reg));
            if occupant.or(now.available.at(reg)).is_some_and(|content| {
                content == member || !member.is_placeholder() && self.web(content) == self.web(member)
            }) {
                continue;
            }
            let residence = self.residence(group, member, now);
            let is_taken = occupant.is_some_and(|occupant| {
                now.liveness.interval(occupant).end > residence.start && !members.contains(&occupant)
            });
            obstacles += usize::from(is_taken || self.is_reserved(reg, member, residence));
            copies += usize::from(!member.is_undef() && now.liveness.interval(member).start <= now.position);
        }
        (obstacles, copies)
    }

    /// Reserves the range at `first` for the members that are not in it yet.
    fn plan(&mut self, group: usize, first: isize, now: Cursor) {
        let Some(first) = self.range(group, first, now) else { return };
        self.groups[group].is_planned = true;
        let members = self.groups[group].members;
        for (&member, reg) in now.values.of(&members).iter().zip(first..) {
            let residence = self.residence(group, member, now);
            if residence.start < now.position || now.reg_map.of(member) == Some(reg) {
                continue;
            }
            let web = self.web(member);
            self.reserve(web, reg, residence);
            if !member.is_placeholder()
                && self.hints[web].group.is_some_and(|(first, _)| first as usize == group)
                && now.reg_map.of(member).is_none()
            {
                self.hints[web].affinity.get_or_insert(reg as u8);
            }
        }
    }
}
