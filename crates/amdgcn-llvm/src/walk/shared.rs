//! The state of the walk through a module.

use amdgcn_ir::{CalleeId, EntityMap, GlobalId, MemoryFlags};
use rustc_hash::FxHashMap;

use super::callee::Callee;
use super::promise_kinds::PromiseKinds;
use super::type_info::TypeInfo;
use crate::ffi::{Layout, Mod, Ty, Val};
use crate::screen::Screen;

/// What the functions of a module share: each type, callee and global is examined once.
pub(super) struct Shared<'m> {
    pub module: Mod<'m>,
    pub screen: Screen<'m>,
    pub layout: Layout,
    pub kinds: Kinds,
    pub type_infos: FxHashMap<Ty<'m>, TypeInfo>,
    pub callees: FxHashMap<Val<'m>, Callee>,
    /// The functions that some call has named, and the way back.
    pub callables: EntityMap<CalleeId, Val<'m>>,
    pub callable_ids: FxHashMap<Val<'m>, CalleeId>,
    pub globals: FxHashMap<Val<'m>, GlobalId>,
    /// The variables that still lack their initial values.
    pub uninitialized: Vec<Val<'m>>,
    pub output: amdgcn_ir::Module,
}

/// LLVM's numbers for the metadata and the attributes that we read.
pub(super) struct Kinds {
    pub fpmath: u32,
    pub invariant_load: u32,
    pub memory_hints: [(u32, MemoryFlags); 6],
    pub memory: u32,
    pub other_spaces: u32,
    pub relaxations: u32,
    pub uniform: u32,
    pub inreg: u32,
    pub align: u32,
    pub sign_extend: u32,
    pub zero_extend: u32,
    pub in_memory: [u32; 3],
    pub by_reference: u32,
    pub by_value: u32,
    pub no_alias: u32,
    pub read_only: [u32; 2],
    pub write_only: u32,
    pub promises: PromiseKinds,
}

impl<'m> Shared<'m> {
    pub fn new(module: Mod<'m>) -> Self {
        let attribute = inkwell::attributes::Attribute::get_named_enum_kind_id;
        let kinds = Kinds {
            fpmath: module.metadata_kind("fpmath"),
            invariant_load: module.metadata_kind("invariant.load"),
            memory_hints: [
                ("invariant.load", MemoryFlags::INVARIANT),
                ("amdgpu.noclobber", MemoryFlags::NO_CLOBBER),
                ("nontemporal", MemoryFlags::NON_TEMPORAL),
                ("amdgpu.no.remote.memory", MemoryFlags::NOT_REMOTE),
                ("amdgpu.no.fine.grained.memory", MemoryFlags::NOT_FINE_GRAINED),
                ("amdgpu.ignore.denormal.mode", MemoryFlags::IGNORE_DENORMAL_MODE),
            ]
            .map(|(name, flag)| (module.metadata_kind(name), flag)),
            memory: attribute("memory"),
            other_spaces: module.metadata_kind("noalias.addrspace"),
            relaxations: module.metadata_kind("mmra"),
            uniform: module.metadata_kind("amdgpu.uniform"),
            inreg: attribute("inreg"),
            align: attribute("align"),
            sign_extend: attribute("signext"),
            zero_extend: attribute("zeroext"),
            in_memory: ["byval", "byref", "sret"].map(attribute),
            by_reference: attribute("byref"),
            by_value: attribute("byval"),
            no_alias: attribute("noalias"),
            read_only: ["readonly", "readnone"].map(attribute),
            write_only: attribute("writeonly"),
            promises: PromiseKinds::new(module),
        };
        Self {
            module,
            screen: Screen::new(module),
            layout: Layout::amdgcn(),
            kinds,
            type_infos: FxHashMap::default(),
            callees: FxHashMap::default(),
            callables: EntityMap::default(),
            callable_ids: FxHashMap::default(),
            globals: FxHashMap::default(),
            uninitialized: Vec::new(),
            output: amdgcn_ir::Module { triple: module.triple(), ..Default::default() },
        }
    }
}
