//! The load and store vectoriser: merges neighbouring loads, and neighbouring stores, of a block into wider ones.
//!
//! A merged load stands where the first of its parts stood, and a merged store where the last did. The
//! counterparts are LLVM's `LoadStoreVectorizer` and Mesa's `nir_opt_load_store_vectorize`.

mod access;
mod constants;
mod dwords;
mod editor;
mod epochs;
mod halves;

pub use self::dwords::vectorize;
pub use self::halves::pair_halves;
