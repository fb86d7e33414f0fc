//! A short cut through LLVM's parser and verifier, which would otherwise take half of the time.
//!
//! Most instructions of a shader repeat an earlier one, of this shader or another, in all but the names of values
//! and blocks: they have its *form*, such as `= fmul float %, %`. The digest of a text has one *model* of each new
//! form in place of the function bodies, and leaves out the declarations that are neither new nor needed. LLVM
//! reads and verifies the digest, and so judges all syntax, types, constants and attributes. What is left for us is
//! to connect the names and to check those connections.
//!
//! Every step answers `None` to what it does not know to be sound, and never says why. LLVM then reads the
//! text itself, so a digest changes neither what is accepted nor any message.

mod catalogue;
mod form;
mod line;
mod link;
mod mention;
mod models;
mod names;
mod scan;
mod scope;
#[cfg(test)]
mod tests;
mod write;

use inkwell::context::Context;
use tracing::span::EnteredSpan;

use self::catalogue::Catalogue;
use self::link::Model;
use self::scan::Scan;
use self::write::Digest;
use crate::ffi::Mod;
use crate::walk::walk_bodies;
use crate::{Source, Walked};

/// How much text, counting what LLVM has read, a reader keeps before it starts afresh.
const KEPT_BYTES: usize = 4 << 20;

/// What even an empty module counts as. Freeing a context is quadratic in its modules.
const MODULE_BYTES: usize = 2048;

/// Keeps what LLVM has accepted of earlier texts, which makes the next one quicker to read. No result depends on it.
#[derive(Default)]
pub struct Reader(Option<Memory>);

struct Memory {
    catalogue: Catalogue,
    llvm: Accepted,
    digest_bytes: usize,
}

type Models<'c> = Vec<Model<'c>>;

self_cell::self_cell! {
    /// The context owns the modules of all digests.
    struct Accepted {
        owner: Context,
        #[not_covariant]
        dependent: Models,
    }
}

// SAFETY: a reader owns its context and every handle into it, and LLVM ties no context to a thread.
#[allow(unsafe_code, reason = "the handles are raw pointers")]
unsafe impl Send for Reader {}
// SAFETY: a shared reference gives no access to them.
#[allow(unsafe_code, reason = "the handles are raw pointers")]
unsafe impl Sync for Reader {}

impl std::fmt::Debug for Reader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}

impl Reader {
    /// The quick way, for a text in which nothing is wrong or unusual.
    pub(crate) fn read(&mut self, text: &[u8]) -> Option<Walked> {
        let has_room = |memory: &Memory| memory.catalogue.bytes() + memory.digest_bytes < KEPT_BYTES;
        let reading = tracing::debug_span!("read").entered();
        let memory = self.0.take().filter(has_room).unwrap_or_else(Memory::new);
        let scan = Scan::of(text, &mut self.0.insert(memory).catalogue)?;
        // A failure from here on would leave it believing in what LLVM has not accepted.
        let mut memory = self.0.take()?;
        let walked = memory.read(scan, reading)?;
        self.0 = Some(memory);
        Some(walked)
    }
}

impl Memory {
    fn new() -> Self {
        let llvm = Accepted::new(Context::create(), |_| Vec::new());
        Self { catalogue: Catalogue::default(), llvm, digest_bytes: 0 }
    }

    fn read(&mut self, scan: Scan<'_>, reading: EnteredSpan) -> Option<Walked> {
        let digest = Digest::of(scan, &mut self.catalogue)?;
        self.digest_bytes += digest.text.len() + MODULE_BYTES;
        self.llvm.with_dependent_mut(|context, models| {
            let module = Mod::leak(Source::new(&digest.text).parse_unverified(context).ok()?);
            module.verify().ok()?;
            let bodies = digest.link(module, &self.catalogue.forms, models)?;
            drop(reading);
            let walked = tracing::debug_span!("walk").in_scope(|| walk_bodies(module, &bodies));
            // The verifier has further rules for what we do not support, and its errors come first.
            walked.functions.iter().all(|function| function.index.is_some()).then_some(walked)
        })
    }
}
