//! The list that `-mattr=help` prints.

use amdgcn_ir::verdicts::Subject;

/// A line for each target feature, with its verdict. Those that are honoured come first.
pub fn table() -> String {
    let width = Subject::Feature.entries().map(|(name, _)| name.len()).max().unwrap_or(0);
    Subject::Feature
        .entries()
        .map(|(name, row)| format!("{name:width$}  {}: {}\n", row.verdict, row.reason))
        .collect()
}
