//! Looks up all the attributes, metadata and the like of a module in the table of [verdicts].
//!
//! The walk reads what is honoured. This finds what must be refused, and the names that look misspelt.

use std::sync::LazyLock;

use amdgcn_ir::Location;
use amdgcn_ir::verdicts::{self, Subject};
use inkwell::attributes::Attribute;
use llvm_sys::prelude::LLVMAttributeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;
use crate::ffi::{AttributeKey, BasicBlock, Mod, Opcode, Val};

/// The C interface gives the number of a keyword, but not the keyword of a number.
static KEYWORDS: LazyLock<FxHashMap<u32, &str>> = LazyLock::new(|| {
    Subject::Attribute.entries().map(|(name, _)| (Attribute::get_named_enum_kind_id(name), name)).collect()
});

/// Printing anything takes time in proportion to the module's symbols, so many are printed all at once.
const PRINTED_ONE_BY_ONE: usize = 16;

/// The state of the look-ups in one module.
pub(crate) struct Screen<'m> {
    module: Mod<'m>,
    /// The kinds of metadata that are in the table.
    kinds: FxHashMap<u32, &'static str>,
    /// The other kinds that were met.
    unknown_kinds: FxHashSet<u32>,
    /// The attributes that need no second look. LLVM keeps one copy of each, and most calls have the same few.
    accepted: FxHashSet<LLVMAttributeRef>,
    /// Where the names that are being looked up stand.
    function: Option<String>,
    location: Option<Location>,
    refusals: Vec<Error>,
    warnings: Vec<Error>,
    warned: FxHashSet<String>,
}

impl<'m> Screen<'m> {
    pub fn new(module: Mod<'m>) -> Self {
        Self {
            module,
            kinds: Subject::Metadata.entries().map(|(name, _)| (module.metadata_kind(name), name)).collect(),
            unknown_kinds: FxHashSet::default(),
            accepted: FxHashSet::default(),
            function: None,
            location: None,
            refusals: Vec::new(),
            warnings: Vec::new(),
            warned: FxHashSet::default(),
        }
    }

    /// What is refused in a function that has a body.
    pub fn function(&mut self, function: Val<'m>) -> Vec<Error> {
        (self.function, self.location) = (Some(function.name().into_owned()), None);
        function.function_attributes().for_each(|attribute| self.attribute(attribute));
        self.metadata(function, function.global_metadata_kinds());
        if function.has_collector() {
            self.look_up(Subject::Property, "gc", "");
        }
        for (inst, position) in function.blocks().flat_map(BasicBlock::instructions).zip(0..) {
            self.location = Some(Location(position));
            if inst.has_metadata() {
                self.metadata(inst, inst.instruction_metadata_kinds());
            }
            if inst.opcode() == Opcode::LLVMCall {
                self.call(inst);
            }
        }
        std::mem::take(&mut self.refusals)
    }

    /// What is refused outside the functions, and the warnings about the whole module.
    pub fn finish(mut self) -> (Vec<Error>, Vec<Error>) {
        (self.function, self.location) = (None, None);
        for name in self.module.metadata_names() {
            self.look_up(Subject::NamedMetadata, &name, "");
        }
        for name in self.module.flag_names() {
            self.look_up(Subject::ModuleFlag, &name.replace(' ', "+"), "");
        }
        let variables: Vec<_> = self.module.variables().collect();
        variables.iter().for_each(|&variable| self.metadata(variable, variable.global_metadata_kinds()));
        self.variable_attributes(&variables);
        if self.unknown_kinds.len() > PRINTED_ONE_BY_ONE {
            self.metadata_in(&self.module.text());
        }
        (self.refusals, self.warnings)
    }

    fn call(&mut self, call: Val<'m>) {
        call.call_attributes().for_each(|attribute| self.attribute(attribute));
        if call.bundle_count() > 0 && call.callee().name() != "llvm.assume" {
            for tag in call.bundle_tags() {
                // Unlike metadata, a bundle must not be dropped.
                if Subject::Bundle.find(&tag).is_none() {
                    self.refuse(format!("the operand bundle `{}` is unknown", tag.escape_debug()));
                } else {
                    self.look_up(Subject::Bundle, &tag, "");
                }
            }
        }
    }

    fn attribute(&mut self, attribute: Attribute) {
        if self.accepted.contains(&attribute.as_mut_ptr()) {
            return;
        }
        let refusals = self.refusals.len();
        match AttributeKey::of(&attribute) {
            AttributeKey::Keyword(number) => match KEYWORDS.get(&number) {
                Some(name) => self.look_up(Subject::Attribute, name, ""),
                None => self.refuse("an attribute is newer than this compiler".to_owned()),
            },
            AttributeKey::Quoted(key, value) => self.look_up(Subject::Attribute, &key, &value),
        }
        if self.refusals.len() == refusals {
            self.accepted.insert(attribute.as_mut_ptr());
        }
    }

    /// The C interface does not give the name of a kind either, so the text of its first owner must.
    fn metadata(&mut self, owner: Val<'m>, kinds: Vec<u32>) {
        for kind in kinds {
            if let Some(name) = self.kinds.get(&kind) {
                self.look_up(Subject::Metadata, name, "");
            } else if self.unknown_kinds.insert(kind) && self.unknown_kinds.len() <= PRINTED_ONE_BY_ONE {
                self.metadata_in(&owner.to_string());
            }
        }
    }

    fn metadata_in(&mut self, text: &str) {
        for name in text.split(' ').filter_map(|word| word.strip_prefix('!')) {
            if Subject::Metadata.find(name).is_none() {
                self.warn(Subject::Metadata, name);
            }
        }
    }

    /// Nor does it give the attributes of a variable. They choose its section, and end its line with `#N`.
    fn variable_attributes(&mut self, variables: &[Val<'m>]) {
        let text = if variables.len() <= PRINTED_ONE_BY_ONE {
            variables.iter().map(|variable| format!("{variable}\n")).collect()
        } else {
            self.module.text()
        };
        let has_group =
            |line: &str| line.rsplit_once(" #").is_some_and(|(_, end)| end.parse::<u32>().is_ok());
        if text.lines().any(|line| line.starts_with('@') && has_group(line)) {
            self.look_up(Subject::Property, "variable-attributes", "");
        }
    }

    fn look_up(&mut self, subject: Subject, name: &str, value: &str) {
        match subject.find(name) {
            Some((_, row)) if row.refuses(value, None) => self.refuse(subject.refusal(name, row)),
            Some(_) => {}
            None => self.warn(subject, name),
        }
    }

    fn refuse(&mut self, cause: String) {
        self.refusals.push(self.here(Error::new(cause, verdicts::HELP)));
    }

    fn warn(&mut self, subject: Subject, name: &str) {
        if let Some(cause) = subject.warning(name).filter(|cause| self.warned.insert(cause.clone())) {
            let help = subject.did_you_mean(name).unwrap_or_else(|| "LLVM 22 does not know it either".into());
            self.warnings.push(self.here(Error::new(cause, help)));
        }
    }

    fn here(&self, error: Error) -> Error {
        Error { function: self.function.clone(), location: self.location, ..error }
    }
}
