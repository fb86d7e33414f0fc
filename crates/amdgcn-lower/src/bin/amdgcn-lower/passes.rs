//! The passes on the command line.

use amdgcn_driver::{PassInfo, find_pass, passes};

/// One pass, or all of them.
#[derive(Clone)]
pub struct Selection(pub Vec<PassInfo>);

pub fn table() -> String {
    let passes = passes();
    let width = passes.iter().map(|pass| pass.name.len()).max().unwrap_or(0);
    let line = |PassInfo { name, is_optional, input }| {
        format!("{name:width$}  {}  {input}\n", if is_optional { "optional" } else { "required" })
    };
    passes.into_iter().map(line).collect()
}

pub fn any_pass(name: &str) -> Result<PassInfo, String> {
    find_pass(name).ok_or_else(|| "there is no such pass; `amdgcn-lower passes` lists them".into())
}

pub fn optional_pass(name: &str) -> Result<PassInfo, String> {
    let is_required =
        || "the code would be wrong without it; `amdgcn-lower passes` says which are optional".into();
    Some(any_pass(name)?).filter(|pass| pass.is_optional).ok_or_else(is_required)
}

pub fn passes_or_all(name: &str) -> Result<Selection, String> {
    Ok(Selection(if name == "all" { passes() } else { vec![any_pass(name)?] }))
}
