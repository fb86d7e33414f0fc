//! The rules for floating-point operations. What they build inherits the operation's flags.

use amdgcn_ir::{Builder, Context, Error};

use super::rule::{Expansion, Operation};

pub(super) fn expand(
    _build: &mut Builder<'_>,
    _operation: &Operation<'_>,
    _cx: &Context<'_>,
) -> Result<Option<Expansion>, Error> {
    Ok(None)
}
