//! The section that each function and variable goes in (LLVM's `TargetLoweringObjectFileELF`).

use amdgcn_ir::{AddressSpace, Error, Global, Os};
use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_WRITE, SHT_NOBITS, SHT_NOTE};
use rustc_hash::FxHashMap;

use super::code::Code;
use super::contents::{Body, Chunk, Section};

/// With a section of relocations for each, their numbers still fit 16 bits.
const MAX_SECTIONS: usize = 32_000;

/// The sections that the writers make, and those whose names would give them a meaning that we lack.
const RESERVED: [&str; 14] = [
    ".AMDGPU.config",
    ".AMDGPU.disasm",
    ".symtab",
    ".strtab",
    ".shstrtab",
    ".rel",
    ".rela",
    ".tdata",
    ".tbss",
    ".init",
    ".fini",
    ".init_array",
    ".fini_array",
    ".preinit_array",
];

pub fn of_function(code: &Code) -> Section {
    code.info.attributes.section.as_deref().map_or(Section::TEXT, |name| named(name, &Section::TEXT))
}

pub fn of_variable(global: &Global, bytes: &[u8], os: Os) -> Section {
    // Neither the code nor the host can write such a variable, whatever the source calls it.
    let is_out_of_reach = global.space == AddressSpace::Constant && global.linkage.is_local();
    let natural = match os {
        _ if !global.is_constant && !is_out_of_reach => Section::DATA,
        // Mesa's loader refuses a writable section, and relocates any other.
        Os::Hsa | Os::Pal if !global.pointers.is_empty() => Section::RELRO,
        _ => Section::RODATA,
    };
    match &global.section {
        Some(name) => named(name, &natural),
        None if natural == Section::DATA && is_zero(bytes, &global.pointers) => Section::BSS,
        None => natural,
    }
}

fn is_zero<T>(bytes: &[u8], pointers: &[T]) -> bool {
    pointers.is_empty() && bytes.iter().all(|&byte| byte == 0)
}

/// Whether `name` is `family`, or starts with it and a dot.
fn is_in(family: &str, name: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// A section that the source names, for something that would go in `natural`. Some names imply flags.
fn named(name: &str, natural: &Section) -> Section {
    let family = [Section::TEXT, Section::RODATA, Section::DATA, Section::BSS]
        .into_iter()
        .find(|it| is_in(&it.name, name));
    let (kind, flags) = match family {
        Some(family) => (family.kind, family.flags | natural.flags),
        None if name.starts_with(".AMDGPU.comment.") => (natural.kind, natural.flags & SHF_EXECINSTR),
        None if name.starts_with(".note") => (SHT_NOTE, natural.flags),
        None => (natural.kind, natural.flags),
    };
    Section { name: name.to_owned().into(), kind, flags }
}

/// Gives the chunks of each section the flags that all of them need. `named` are the source's section names.
pub fn reconcile<'a>(chunks: &mut [Chunk], mut named: impl Iterator<Item = &'a str>) -> Result<(), Error> {
    let is_reserved = |name: &&str| *name == ".note" || RESERVED.iter().any(|family| is_in(family, name));
    if let Some(name) = named.find(is_reserved) {
        return Err(Error::new(format!("the section `{name}` is reserved")));
    }
    let mut flags = FxHashMap::<String, u32>::default();
    for Chunk { section, .. } in chunks.iter() {
        *flags.entry(section.name.to_string()).or_default() |= section.flags;
    }
    if flags.len() > MAX_SECTIONS {
        return Err(Error::new(format!("the module has more than {MAX_SECTIONS} sections")));
    }
    for chunk in chunks {
        chunk.section.flags = flags[&*chunk.section.name];
        if !suits(chunk) {
            let (name, section) =
                (chunk.symbol.as_ref().map_or("", |symbol| &symbol.name), &chunk.section.name);
            return Err(Error::new(format!(
                "`{name}` cannot lie in the section `{section}`, which is for another kind of contents"
            )));
        }
    }
    Ok(())
}

fn suits(Chunk { section, body, .. }: &Chunk) -> bool {
    let has_sound_flags = !section.has(SHF_EXECINSTR) || section.has(SHF_ALLOC) && !section.has(SHF_WRITE);
    has_sound_flags
        && (section.name != Section::RODATA.name || *section == Section::RODATA)
        && (section.kind != SHT_NOBITS
            || matches!(body, Body::Data { bytes, pointers } if is_zero(bytes, pointers)))
}
