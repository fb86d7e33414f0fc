//! Finds or makes the operands of a statement among the values in scope.

use super::generator::Generator;
use super::values::{DATA, Value, constant, lanes_of};
use crate::program::{Inst, Ty, VOID};

impl Generator {
    pub(super) fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    pub(super) fn fresh_name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    /// Appends an instruction whose result only the caller may use.
    pub(super) fn emit(&mut self, ty: &str, text: String) -> String {
        let name = if ty == VOID { String::new() } else { self.fresh_name() };
        self.block().insts.push(Inst { name: name.clone(), ty: ty.to_owned(), text });
        name
    }

    /// Lets later instructions use a value.
    pub(super) fn offer(&mut self, name: String, ty: &str) {
        if let Some(&ty) = DATA.iter().chain(&["i1"]).find(|&&known| known == ty) {
            self.scope.push(Value { name, ty, is_uniform: self.reads_only_uniform });
        }
    }

    /// A value from `scope`, more often a recent one.
    pub(super) fn choose_from(&mut self, scope: &[Value], ty: Ty) -> Option<String> {
        let fits = |value: &&Value| value.ty == ty && (value.is_uniform || !self.wants_uniform);
        let count = scope.iter().filter(fits).count();
        let range = if !self.is_chain && self.rng.bool() { count.min(3) } else { count };
        let value = scope.iter().rev().filter(fits).nth(self.rng.usize(..range.max(1)))?;
        self.reads_only_uniform &= value.is_uniform;
        self.used.insert(value.name.clone());
        Some(value.name.clone())
    }

    /// A value that is not a constant.
    pub(super) fn variable(&mut self, ty: Ty) -> String {
        let scope = std::mem::take(&mut self.scope);
        let found = self.choose_from(&scope, ty);
        self.scope = scope;
        found.unwrap_or_else(|| {
            let name = self.make(ty);
            self.offer(name.clone(), ty);
            name
        })
    }

    pub(super) fn operand(&mut self, ty: Ty) -> String {
        if self.one_in(if ty == "i1" || self.is_chain { 30 } else { 5 }) {
            constant(&mut self.rng, ty)
        } else {
            self.variable(ty)
        }
    }

    /// Makes a value of a type from the `i32` and `float` that are always there.
    fn make(&mut self, ty: Ty) -> String {
        match lanes_of(ty) {
            (1, "i1") => self.expand("i1", "icmp {eq|ne|ult|slt|sgt} $i32, ~i32"),
            (1, "half") => self.expand(ty, "fptrunc $float to half"),
            (1, "double") => self
                .expand(ty, "{fpext $float to T|fpext $float to T; fmul T ^0, 1.1|bitcast $<2 x i32> to T}"),
            (1, "i64") => self.expand(ty, "{zext|sext} $i32 to i64"),
            (1, _) => self.expand(ty, "trunc $i32 to T"),
            (count, lane) => (0..count).fold("poison".into(), |vector, index| {
                let value = self.operand(lane);
                self.emit(ty, format!("insertelement {ty} {vector}, {lane} {value}, i32 {index}"))
            }),
        }
    }
}
