//! Control flow: branches, switches, loops and irreducible cycles, with jumps out of any of them.

use super::generator::{Generator, Label};
use super::tables::{CONDITION, CONVERSION, FLOAT, INTEGER, SELECT};
use super::values::{DATA, Value, constant, pick};
use crate::program::{Block, Exit, Phi, Ty};

const MOST_DEPTH: usize = 4;

impl Generator {
    pub(super) fn block(&mut self) -> &mut Block {
        self.program.blocks.last_mut().expect("the entry block exists")
    }

    pub(super) fn label(&mut self) -> usize {
        self.labels.push(Label::default());
        self.labels.len() - 1
    }

    fn leave(&mut self, exit: Exit) {
        self.sink_unused(4);
        let from = self.block().label;
        for &target in exit.targets() {
            self.labels[target].edges.push((from, self.scope.clone()));
        }
        self.block().exit = exit;
    }

    /// Starts a block. What all its predecessors have in scope dominates it.
    fn enter(&mut self, label: usize) {
        let edges = std::mem::take(&mut self.labels[label].edges);
        let (_, first) = &edges[0];
        let shared = |(_, scope): &(usize, Vec<Value>)| {
            scope.iter().zip(first).take_while(|(a, b)| a.name == b.name).count()
        };
        self.scope = first[..edges.iter().map(shared).min().unwrap_or(0)].to_vec();
        self.program.blocks.push(Block { label, ..Block::default() });
        for _ in 0..if edges.len() > 1 { self.rng.usize(..5) } else { 0 } {
            let (_, scope) = &edges[self.rng.usize(..edges.len())];
            let ty = scope[scope.len() - 1 - self.rng.usize(..scope.len().min(3))].ty;
            self.add_phi(ty, &edges);
        }
    }

    fn add_phi(&mut self, ty: Ty, edges: &[(usize, Vec<Value>)]) {
        (self.wants_uniform, self.reads_only_uniform) = (self.one_in(4), true);
        let (name, incoming) = (self.fresh_name(), self.incoming(ty, edges));
        self.block().phis.push(Phi { name: name.clone(), ty, incoming });
        self.offer(name, ty);
    }

    fn incoming(&mut self, ty: Ty, edges: &[(usize, Vec<Value>)]) -> Vec<(usize, String)> {
        let value = |(from, scope): &(usize, Vec<Value>)| {
            let found = if self.one_in(6) { None } else { self.choose_from(scope, ty) };
            (
                *from,
                found.unwrap_or_else(|| {
                    if self.one_in(if ty == "i32" { 4 } else { 20 }) {
                        // Poison would spread to bits that `verify` holds llc's code to.
                        "undef".into()
                    } else {
                        constant(&mut self.rng, ty)
                    }
                }),
            )
        };
        edges.iter().map(value).collect()
    }

    fn condition(&mut self) -> String {
        self.wants_uniform = self.one_in(3);
        if !self.one_in(4) {
            self.row_of(CONDITION);
            return self.scope[self.scope.len() - 1].name.clone();
        }
        self.variable("i1")
    }

    /// Emits about `size` statements.
    pub(super) fn region(&mut self, size: usize) {
        let mut left = size;
        while left > 0 {
            let inner = self.rng.usize(..=left.min(12));
            let nests = self.exits.len() < 2 * MOST_DEPTH && self.rng.u32(..100) < self.branchiness;
            match if nests { self.rng.u8(..11) } else { u8::MAX } {
                ..4 => self.branch(inner),
                4..7 => self.repeat(inner),
                7 => self.switch(inner),
                8..10 => self.escape(),
                10 => self.tangle(inner),
                _ => self.statement(),
            }
            left = left.saturating_sub(if nests { inner + 1 } else { 1 });
        }
    }

    /// An arm, from which jumps may go to any of `exits`.
    fn arm(&mut self, label: usize, size: usize, exits: &[usize]) {
        self.enter(label);
        self.exits.extend(exits);
        self.region(size);
        self.exits.truncate(self.exits.len() - exits.len());
    }

    fn branch(&mut self, size: usize) {
        let (then, join, condition) = (self.label(), self.label(), self.condition());
        let otherwise = if self.rng.bool() { self.label() } else { join };
        let targets = if self.one_in(4) { [otherwise, then] } else { [then, otherwise] };
        self.leave(Exit::Branch(condition, targets));
        self.arm(then, size.div_ceil(2), &[join, otherwise]);
        self.leave(Exit::Jump(join));
        if otherwise != join {
            self.arm(otherwise, size / 2, &[join]);
            self.leave(Exit::Jump(join));
        }
        self.enter(join);
    }

    fn switch(&mut self, size: usize) {
        self.wants_uniform = self.one_in(3);
        let value = self.expand("i32", "and $T, 3");
        let labels: Vec<usize> = (0..self.rng.usize(3..6)).map(|_| self.label()).collect();
        self.leave(Exit::Switch(value, labels.clone()));
        let join = labels[labels.len() - 1];
        for pair in labels.windows(2) {
            self.arm(pair[0], size / labels.len(), &[join]);
            let next = if self.one_in(4) { pair[1] } else { join };
            self.leave(Exit::Jump(next));
        }
        self.enter(join);
    }

    /// A loop of at most four trips, tested at its top or at its bottom.
    fn repeat(&mut self, size: usize) {
        self.wants_uniform = self.rng.bool();
        let trips = self.expand("i32", "and {$T|$T|T #4}, 3");
        let [header, body, latch, exit] = [(); 4].map(|()| self.label());
        self.leave(Exit::Jump(header));
        let (entry, position) = (self.labels[header].edges.clone(), self.program.blocks.len());
        self.enter(header);
        let counter = self.fresh_name();
        self.block().phis.push(Phi {
            name: counter.clone(),
            ty: "i32",
            incoming: vec![(entry[0].0, "0".into())],
        });
        self.scope.push(Value { name: counter.clone(), ty: "i32", is_uniform: true });
        for _ in 0..self.rng.usize(..5) {
            let ty = if self.one_in(6) { "i1" } else { pick(&mut self.rng, DATA) };
            self.add_phi(ty, &entry);
        }
        let next = self.emit("i32", format!("add i32 {counter}, 1"));
        let test = |this: &mut Self| this.emit("i1", format!("icmp ult i32 {counter}, {trips}"));
        let is_tested_first = self.rng.bool();
        let start = if is_tested_first { Exit::Branch(test(self), [body, exit]) } else { Exit::Jump(body) };
        self.leave(start);
        self.arm(
            body,
            size,
            &[exit, if is_tested_first && self.has_several_latches { header } else { latch }],
        );
        self.leave(Exit::Jump(latch));
        self.enter(latch);
        let end = if is_tested_first { Exit::Jump(header) } else { Exit::Branch(test(self), [header, exit]) };
        self.leave(end);
        let back = std::mem::take(&mut self.labels[header].edges);
        self.program.blocks[position].phis[0]
            .incoming
            .extend(back.iter().map(|&(from, _)| (from, next.clone())));
        self.add_inputs(position, &back);
        self.enter(exit);
    }

    /// A cycle that can be entered at each of its parts, which run at most four times in all.
    ///
    /// Which lanes run together in it is up to the compiler, so it holds only what a lane does by itself.
    fn tangle(&mut self, size: usize) {
        let mix =
            std::mem::replace(&mut self.mix, vec![(3, INTEGER), (3, FLOAT), (1, CONVERSION), (1, SELECT)]);
        self.wants_uniform = self.one_in(3);
        let [start, trips] = [(); 2].map(|()| self.expand("i32", "and $T, 3"));
        let parts: Vec<usize> = (0..self.rng.usize(2..5)).map(|_| self.label()).collect();
        let exit = self.label();
        self.leave(Exit::Switch(start, parts.clone()));
        let (mut positions, mut counters) = (Vec::new(), Vec::new());
        for (index, &part) in parts.iter().enumerate() {
            let later_edges = self.labels[part].edges.split_off(1);
            let entry = self.labels[part].edges.clone();
            positions.push(self.program.blocks.len());
            self.enter(part);
            self.labels[part].edges = later_edges;
            let counter = self.fresh_name();
            let incoming = vec![(entry[0].0, "0".into())];
            self.block().phis.push(Phi { name: counter.clone(), ty: "i32", incoming });
            for _ in 0..self.rng.usize(..4) {
                let ty = if self.one_in(6) { "i1" } else { pick(&mut self.rng, DATA) };
                self.add_phi(ty, &entry);
            }
            self.exits.push(exit);
            self.region(size / parts.len());
            self.exits.pop();
            let next = self.emit("i32", format!("add i32 {counter}, 1"));
            let goes_on = self.emit("i1", format!("icmp ult i32 {counter}, {trips}"));
            let side = self.expand("i32", "and $T, 1");
            let way = self.emit("i32", format!("select i1 {goes_on}, i32 {side}, i32 2"));
            let onward = |steps: usize| parts[(index + steps) % parts.len()];
            let other = onward(self.rng.usize(2..=parts.len()));
            self.leave(Exit::Switch(way, vec![exit, onward(1), other]));
            counters.push((self.block().label, next));
        }
        for (&part, position) in parts.iter().zip(positions) {
            let edges = std::mem::take(&mut self.labels[part].edges);
            let counted = counters.iter().filter(|(from, _)| edges.iter().any(|edge| edge.0 == *from));
            self.program.blocks[position].phis[0].incoming.extend(counted.cloned());
            self.add_inputs(position, &edges);
        }
        self.mix = mix;
        self.enter(exit);
    }

    /// Gives the phis after a block's counter their values on edges that were made after the block.
    fn add_inputs(&mut self, position: usize, edges: &[(usize, Vec<Value>)]) {
        for index in 1..self.program.blocks[position].phis.len() {
            let incoming = self.incoming(self.program.blocks[position].phis[index].ty, edges);
            self.program.blocks[position].phis[index].incoming.extend(incoming);
        }
    }

    /// A `break`, a `continue`, a jump forward or an early return, perhaps after some work.
    fn escape(&mut self) {
        let (stay, condition) = (self.label(), self.condition());
        let target = self.exits.get(self.rng.usize(..=self.exits.len())).copied();
        let away = target.filter(|_| self.rng.bool()).unwrap_or_else(|| self.label());
        self.leave(Exit::Branch(condition, [away, stay]));
        if target != Some(away) {
            self.enter(away);
            self.statement();
            match target {
                Some(target) => self.leave(Exit::Jump(target)),
                None if self.may_return_early() => self.finish(),
                None => self.leave(Exit::Jump(stay)),
            }
        }
        self.enter(stay);
    }
}
