//! What every object holds: the functions, the variables that anything can reach, and the aliases.

use amdgcn_ir::{AddressSpace, Binding, Error, Global, Linkage, Module, Os, SymbolOffset};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::contents::{Body, Chunk, Contents, Item, Section, Symbol};
use super::padding::Padding;
use super::sections;
use crate::abi::{SCRATCH_RSRC_DWORD0, SCRATCH_RSRC_DWORD1};
use crate::info::symbol_name;

/// The hardware takes a function's address in units of this many bytes.
const FUNCTION_ALIGNMENT: u32 = 256;

/// `describe` gives the chunk in which a driver finds a function's settings.
pub fn items(
    module: &Module,
    contents: &Contents,
    describe: fn(&Code) -> Option<Chunk>,
) -> Result<Vec<Item>, Error> {
    let names = Names::new(module, contents);
    let is_kept = kept_variables(module, contents, &names);
    let (mut chunks, mut others) = (Vec::new(), Vec::new());
    for (index, code) in contents.functions.iter().enumerate() {
        let align = code.info.attributes.align.unwrap_or(1).max(FUNCTION_ALIGNMENT);
        let symbol = Some(Symbol { name: code.info.symbol().to_owned(), linkage: code.info.linkage });
        chunks.push(Chunk { section: sections::of_function(code), align, symbol, body: Body::Code(index) });
        chunks.extend(describe(code));
    }
    chunks.extend(end_padding(contents));
    let kept = || module.globals.iter().filter(|(id, _)| is_kept[id.index()]);
    for (id, global) in kept() {
        let symbol = Symbol { name: contents.variable_names[id.index()].clone(), linkage: global.linkage };
        match variable(global, symbol, contents.os, &names)? {
            Item::Chunk(chunk) => chunks.push(chunk),
            other => others.push(other),
        }
    }
    let named = contents.functions.iter().map(|code| &code.info.attributes.section);
    sections::reconcile(
        &mut chunks,
        named.chain(kept().map(|(_, it)| &it.section)).filter_map(Option::as_deref),
    )?;

    if relocated(contents).any(|id| id >= SCRATCH_RSRC_DWORD0) {
        let symbol = |id| Symbol { name: contents.name_of(id).to_owned(), linkage: Linkage::default() };
        others.extend([SCRATCH_RSRC_DWORD0, SCRATCH_RSRC_DWORD1].map(|id| Item::Undefined(symbol(id))));
    }
    let placed: FxHashSet<_> =
        chunks.iter().filter_map(|chunk| Some(chunk.symbol.as_ref()?.name.as_str())).collect();
    for alias in &module.aliases {
        // A callable function has no code of its own, and so its aliases have none.
        let Some(target) = names.resolve(&alias.target) else { continue };
        if !placed.contains(target.symbol.as_str()) {
            return Err(Error::new(format!(
                "the alias `{}` of a variable in LDS is not supported",
                alias.name
            )));
        }
        let symbol = Symbol { name: symbol_name(&alias.name).to_owned(), linkage: alias.linkage };
        others.push(Item::Alias { symbol, target });
    }
    Ok(chunks.into_iter().map(Item::Chunk).chain(others).collect())
}

/// Two names of the source can give one symbol, as `\01a` and `a` do, or a kernel `k` and a variable `k.kd`.
pub fn check_names(contents: &Contents) -> Result<(), Error> {
    let mut seen = FxHashSet::default();
    match contents
        .items
        .iter()
        .filter_map(Item::symbol)
        .find(|symbol| symbol.name.is_empty() || !seen.insert(&symbol.name))
    {
        Some(symbol) if symbol.name.is_empty() => {
            Err(Error::new("the name `\\01` leaves a symbol without one"))
        }
        Some(symbol) => Err(Error::new(format!("the symbol `{}` is defined twice", symbol.name))),
        None => Ok(()),
    }
}

/// From the source's names to the symbols.
struct Names<'a> {
    variables: FxHashMap<&'a str, usize>,
    functions: FxHashSet<&'a str>,
    variable_symbols: &'a [String],
}

impl<'a> Names<'a> {
    fn new(module: &'a Module, contents: &'a Contents) -> Self {
        Self {
            variables: module.globals.iter().map(|(id, global)| (global.name.as_str(), id.index())).collect(),
            functions: contents.functions.iter().map(|code| code.info.name.as_str()).collect(),
            variable_symbols: &contents.variable_names,
        }
    }

    /// `None` for a function that has no code here.
    fn resolve(&self, address: &SymbolOffset) -> Option<SymbolOffset> {
        let name = address.symbol.as_str();
        let symbol = match self.variables.get(name) {
            Some(&index) => &self.variable_symbols[index],
            None => symbol_name(self.functions.get(name)?),
        };
        Some(SymbolOffset { symbol: symbol.to_owned(), offset: address.offset })
    }
}

/// The symbol ids that the code names.
fn relocated(contents: &Contents) -> impl Iterator<Item = u16> {
    contents.functions.iter().flat_map(|code| &code.layout.symbols).map(|(_, symbol)| symbol.id)
}

/// For each variable, whether the object needs its symbol.
fn kept_variables(module: &Module, contents: &Contents, names: &Names<'_>) -> Vec<bool> {
    let globals: Vec<&Global> = module.globals.iter().map(|(_, global)| global).collect();
    let layouts = || contents.functions.iter().map(|code| &code.info.abi.lds);
    let placed: FxHashSet<_> = layouts().flat_map(|lds| &lds.placed).map(|(id, _)| id.index()).collect();
    let is_root = |&index: &usize| match globals[index] {
        // Only Mesa's loader knows symbols in LDS.
        Global { space: AddressSpace::Lds, linkage, address, .. } => {
            let is_shared = matches!(contents.os, Os::Unknown | Os::Mesa) && !linkage.is_local();
            is_shared && globals[index].is_retained && address.is_none() && !placed.contains(&index)
        }
        global => global.is_retained && global.data.is_some(),
    };
    let variable = |address: &SymbolOffset| names.variables.get(address.symbol.as_str()).copied();
    let mut work: Vec<usize> = (0..globals.len()).filter(is_root).collect();
    work.extend(relocated(contents).filter(|&id| id < SCRATCH_RSRC_DWORD0).map(usize::from));
    work.extend(layouts().flat_map(|lds| &lds.symbols).map(|id| id.index()));
    work.extend(module.aliases.iter().filter_map(|alias| variable(&alias.target)));
    let mut is_kept = vec![false; globals.len()];
    while let Some(index) = work.pop() {
        if !std::mem::replace(&mut is_kept[index], true) {
            work.extend(globals[index].pointers.iter().filter_map(|(_, address)| variable(address)));
        }
    }
    is_kept
}

fn variable(global: &Global, symbol: Symbol, os: Os, names: &Names<'_>) -> Result<Item, Error> {
    let Global { size, align, .. } = *global;
    let bytes = match &global.data {
        _ if global.space == AddressSpace::Lds => {
            return Ok(Item::Unplaced { symbol, size, align, is_lds: true });
        }
        _ if global.linkage.binding == Binding::Common => {
            return Ok(Item::Unplaced { symbol, size, align, is_lds: false });
        }
        Some(bytes) => bytes.clone(),
        None => return Ok(Item::Undefined(symbol)),
    };
    let resolve = |(at, address): &(u32, SymbolOffset)| {
        let cause = || {
            format!(
                "`{}` holds the address of `{}`, a function that gets no code of its own",
                global.name, address.symbol
            )
        };
        Ok((*at, names.resolve(address).ok_or_else(|| Error::new(cause()))?))
    };
    let pointers = global.pointers.iter().map(resolve).collect::<Result<_, Error>>()?;
    let section = sections::of_variable(global, &bytes, os);
    Ok(Item::Chunk(Chunk { section, align, symbol: Some(symbol), body: Body::Data { bytes, pointers } }))
}

/// What keeps the instruction prefetcher from running off the end of each section. Mesa's loader adds its own.
fn end_padding(contents: &Contents) -> Vec<Chunk> {
    let padding = Padding::of(contents.target).filter(|_| !matches!(contents.os, Os::Unknown | Os::Mesa));
    let Some(Padding { word, cache_line, bytes }) = padding else { return Vec::new() };
    let mut sections: Vec<Section> = contents.functions.iter().map(sections::of_function).collect();
    sections.sort_by(|a, b| a.name.cmp(&b.name));
    sections.dedup();
    sections
        .into_iter()
        .map(|section| Chunk::new(section, cache_line, Body::Padding { word, bytes }))
        .collect()
}
