//! Internal to amdgcn-lower: the passes on the shader IR.
//!
//! No pass changes a result bit that the instruction's [`Flags`](amdgcn_ir::Flags) do not leave open, apart from
//! the payload of a NaN. Each takes and leaves reachable blocks in reverse postorder.

mod alignment;
mod canonical;
mod check_nesting;
mod combine;
mod cost;
mod dce;
mod dse;
mod fix_irreducible;
mod fold;
mod forward_loads;
mod gvn;
mod gvn_hoist;
mod images;
mod infer_address_spaces;
mod inline;
mod kernel_values;
mod known_float;
mod lcssa;
mod legalize;
mod licm;
mod no_clobber;
mod normalize_cfg;
mod pressure;
mod promote_allocas;
mod prune_branches;
mod relax_math;
mod simplify_cfg;
mod textures;
mod value_table;
mod vectorize;
mod waterfalls;
mod widen_loads;

pub use self::alignment::infer_alignment;
pub use self::check_nesting::check_nesting;
pub use self::combine::{combine, combine_legal};
pub use self::dce::eliminate_dead_code;
pub use self::dse::eliminate_dead_stores;
pub use self::fix_irreducible::fix_irreducible;
pub use self::forward_loads::forward_loads;
pub use self::gvn::number_values;
pub use self::gvn_hoist::hoist_common_code;
pub use self::images::rewrite_images;
pub use self::infer_address_spaces::infer_address_spaces;
pub use self::inline::inline_calls;
pub use self::kernel_values::fold_kernel_values;
pub use self::lcssa::lcssa;
pub use self::legalize::{expand_copies, legalize};
pub use self::licm::hoist_invariants;
pub use self::no_clobber::annotate_no_clobber;
pub use self::normalize_cfg::normalize_cfg;
pub use self::promote_allocas::promote_allocas;
pub use self::prune_branches::prune_branches;
pub use self::relax_math::relax_math;
pub use self::simplify_cfg::simplify_cfg;
pub use self::textures::lower_textures;
pub use self::vectorize::{pair_halves, vectorize};
pub use self::waterfalls::simplify_waterfalls;
pub use self::widen_loads::widen_loads;
