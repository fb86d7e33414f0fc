//! Where a function's variables lie in LDS (LLVM's `allocateLDSGlobal`).
//!
//! From address 0 on come what the front end has laid out itself (`"amdgpu-lds-size"` and `!absolute_symbol`),
//! the other variables by falling alignment, and the dynamic ones, which all share one address.

use std::cmp::Reverse;

use amdgcn_ir::{AddressSpace, Error, Function, Global, GlobalId, Location, Module, Os};
use amdgcn_isa::Target;
use serde::{Deserialize, Serialize};

use super::uses::Uses;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LdsLayout {
    /// The variables that we place, sorted, with their addresses.
    pub placed: Vec<(GlobalId, u32)>,
    /// The variables that Mesa's loader places.
    pub symbols: Vec<GlobalId>,
    /// The bytes to declare. Dynamic LDS starts here.
    pub bytes: u32,
    /// Whether the function uses LDS whose size the driver chooses.
    pub is_dynamic: bool,
}

struct Variable<'m> {
    id: GlobalId,
    global: &'m Global,
    location: Location,
}

impl LdsLayout {
    pub(super) fn new(
        function: &Function,
        uses: &Uses,
        module: &Module,
        target: Target,
    ) -> Result<Self, Error> {
        let variables =
            uses.globals.iter().map(|&(id, location)| Variable { id, global: &module.globals[id], location });
        let mut variables: Vec<_> = variables.filter(|it| it.global.space == AddressSpace::Lds).collect();
        let reserved = function.attributes.lds_size;
        // Mesa's loader places the LDS that shader parts share. It starts at 0, so it must place all or none.
        let is_shared = |it: &Variable<'_>| !it.global.linkage.is_local() && it.global.address.is_none();
        if matches!(module.os(), Os::Unknown | Os::Mesa) && reserved == 0 && variables.iter().all(is_shared) {
            return Ok(Self { symbols: variables.iter().map(|it| it.id).collect(), ..Self::default() });
        }
        if reserved > target.lds_size() {
            return Err(Error::new(too_much(target)));
        }
        variables
            .sort_by_key(|it| (it.global.address.is_none(), it.global.size == 0, Reverse(it.global.align)));
        let mut layout = Self { bytes: reserved, ..Self::default() };
        for variable in &variables {
            layout.place(variable, target).map_err(|cause| Error::at(variable.location, cause))?;
        }
        layout.placed.sort_unstable_by_key(|&(id, _)| id.index());
        Ok(layout)
    }

    fn place(&mut self, &Variable { id, global, .. }: &Variable<'_>, target: Target) -> Result<(), String> {
        let start =
            global.address.map_or(u64::from(self.bytes).next_multiple_of(global.align.into()), u64::from);
        let end = start + u64::from(global.size);
        if !start.is_multiple_of(global.align.into()) {
            return Err(format!("the address {start} of `{}` is no multiple of its alignment", global.name));
        } else if self.is_dynamic && global.size > 0 && global.address.is_none() {
            return Err(format!("`{}` needs an `!absolute_symbol`, since dynamic LDS has one", global.name));
        } else if end.max(start + 1) > target.lds_size().into() {
            return Err(too_much(target));
        }
        self.placed.push((id, start as u32));
        self.bytes = self.bytes.max(end as u32);
        self.is_dynamic |= global.size == 0;
        Ok(())
    }

    /// The address of a variable, unless the loader places it.
    pub fn address(&self, id: GlobalId) -> Option<u32> {
        let found = self.placed.binary_search_by_key(&id.index(), |&(id, _)| id.index());
        found.ok().map(|at| self.placed[at].1)
    }
}

fn too_much(target: Target) -> String {
    format!("more than {} bytes of LDS is not supported on {}", target.lds_size(), target.chip())
}
