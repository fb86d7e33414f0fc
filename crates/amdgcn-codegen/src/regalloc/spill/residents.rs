//! The values that are in registers at one point: the set W of Braun and Hack.

use super::next_use::Time;
use crate::mir::Value;

#[derive(Clone, Copy)]
pub struct Resident {
    pub value: Value,
    pub name: Value,
    /// Kept from one eviction to the next, until the value is read.
    pub next_use: Option<Time>,
}

pub struct Residents {
    members: Vec<Resident>,
    /// By value. An entry counts only if that member agrees, so none is ever cleared.
    places: Vec<u32>,
}

impl Residents {
    pub fn new(values: usize) -> Self {
        Self { members: Vec::new(), places: vec![0; values] }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Resident> {
        self.members.iter_mut()
    }

    pub fn get(&mut self, value: Value) -> Option<&mut Resident> {
        self.members.get_mut(self.places[value.index()] as usize).filter(|member| member.value == value)
    }

    pub fn insert(&mut self, value: Value, name: Value) {
        self.places[value.index()] = self.members.len() as u32;
        self.members.push(Resident { value, name, next_use: None });
    }

    pub fn remove(&mut self, value: Value) {
        if self.get(value).is_some() {
            let place = self.places[value.index()];
            self.members.swap_remove(place as usize);
            if let Some(moved) = self.members.get(place as usize) {
                self.places[moved.value.index()] = place;
            }
        }
    }

    /// Empties the set.
    pub fn take(&mut self) -> ExitSet {
        let mut names: Vec<_> = self.members.drain(..).map(|member| (member.value, member.name)).collect();
        names.sort_unstable();
        ExitSet(names)
    }
}

/// The values in registers at the end of a block, sorted and with their names.
#[derive(Default)]
pub struct ExitSet(Vec<(Value, Value)>);

impl ExitSet {
    pub fn name(&self, value: Value) -> Option<Value> {
        self.0.binary_search_by_key(&value, |&(value, _)| value).ok().map(|index| self.0[index].1)
    }

    pub fn insert(&mut self, value: Value, name: Value) {
        self.0.insert(self.0.partition_point(|&(other, _)| other < value), (value, name));
    }

    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        self.0.iter().map(|&(value, _)| value)
    }
}
