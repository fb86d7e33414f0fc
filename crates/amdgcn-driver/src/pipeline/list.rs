//! The pipeline: every pass from the shader IR to the bytes, in the order in which they run.
//!
//! `-O0` skips the optional ones. Each pass's own module says what it does and how.

use amdgcn_codegen::{dead_code, exec, hoist_m0, isel, object, pair_lds, peephole, post_ra, regalloc, sched};
use amdgcn_opt as opt;

use super::pass::{Pipeline, pass};

#[rustfmt::skip]
pub(super) const PIPELINE: Pipeline = Pipeline {
    // The shader IR.
    shader: &[
        pass!(required "inline", opt::inline_calls),
        pass!(required "relax-math", opt::relax_math),
        pass!(required "lower-textures", opt::lower_textures),
        pass!(required "prune-branches", opt::prune_branches),
        pass!(required "fix-irreducible", opt::fix_irreducible),
        pass!(required "check-nesting", opt::check_nesting),
        pass!(optional "infer-address-spaces", opt::infer_address_spaces),
        pass!(optional "expand-copies", opt::expand_copies),
        pass!(optional "fold-kernel-values", opt::fold_kernel_values),
        pass!(optional "promote-allocas", opt::promote_allocas),
        pass!(optional "unroll-array-loops", opt::unroll_array_loops),
        pass!(optional "combine", opt::combine),
        pass!(optional "late-infer-address-spaces", opt::infer_address_spaces),
        pass!(optional "late-promote-allocas", opt::promote_allocas),
        pass!(optional "gvn", opt::number_values),
        pass!(optional "forward-loads", opt::forward_loads),
        pass!(optional "dse", opt::eliminate_dead_stores),
        pass!(optional "dce", opt::eliminate_dead_code),
        pass!(optional "gvn-hoist", opt::hoist_common_code),
        pass!(optional "simplify-cfg", opt::simplify_cfg),
        pass!(optional "simplify-waterfalls", opt::simplify_waterfalls),
        pass!(optional "unroll-loops", opt::unroll_loops),
        pass!(required "legalize", opt::legalize),
        pass!(optional "late-combine", opt::combine_legal),
        pass!(optional "late-gvn", opt::number_values),
        pass!(optional "late-dce", opt::eliminate_dead_code),
        pass!(optional "late-gvn-hoist", opt::hoist_common_code),
        pass!(optional "start-reads-early", opt::start_reads_early),
        pass!(optional "late-simplify-cfg", opt::simplify_cfg),
        pass!(optional "rewrite-images", opt::rewrite_images),
        pass!(required "normalize-cfg", opt::normalize_cfg),
        pass!(optional "licm", opt::hoist_invariants),
        pass!(optional "annotate-no-clobber", opt::annotate_no_clobber),
        pass!(optional "scalarize-buffer-loads", opt::scalarize_buffer_loads),
        pass!(optional "widen-loads", opt::widen_loads),
        pass!(optional "infer-alignment", opt::infer_alignment),
        pass!(optional "pair-halves", opt::pair_halves),
        pass!(optional "vectorize", opt::vectorize),
        pass!(optional "final-dce", opt::eliminate_dead_code),
        pass!(optional "sink", opt::sink),
        pass!(required "lcssa", opt::lcssa),
    ],
    select: pass!(required "isel", isel::select),
    // The machine IR, over virtual registers.
    machine: &[
        pass!(required "machine-dce", dead_code::eliminate_dead_code),
        pass!(optional "peephole", peephole::peephole),
        pass!(optional "pair-lds", pair_lds::pair_lds),
        pass!(optional "hoist-m0", hoist_m0::hoist_m0),
        pass!(optional "schedule", sched::schedule),
    ],
    // The machine IR, whose register files become physical one by one.
    allocation: &[
        pass!(required "reserve-vgprs", regalloc::reserve_vgprs),
        pass!(required "spill-vgprs", regalloc::spill_vgprs),
        pass!(required "assign-vgprs", regalloc::assign_vgprs),
        pass!(required "lower-vgpr-spills", regalloc::lower_vgpr_spills),
        pass!(optional "bypass-empty-blocks", exec::bypass_empty_blocks),
        pass!(optional "stay-in-wqm", exec::stay_in_wqm),
        pass!(required "insert-exec-mask", exec::insert_exec_mask),
        pass!(required "assign-wwm-vgprs", regalloc::assign_wwm_vgprs),
        pass!(required "lower-wwm", exec::lower_wwm),
        pass!(required "assign-vcc", regalloc::assign_vcc),
        pass!(required "spill-sgprs", regalloc::spill_sgprs),
        pass!(required "assign-sgprs", regalloc::assign_sgprs),
        pass!(required "lower-sgpr-spills", regalloc::lower_sgpr_spills),
    ],
    lower: pass!(required "lower-to-hw", post_ra::lower::lower_to_hw),
    // Machine code.
    physical: &[
        pass!(optional "remove-dead-salu", post_ra::remove_dead_salu),
        pass!(required "shrink", post_ra::shrink),
        pass!(optional "form-vopd", post_ra::form_vopd),
        pass!(required "switch-rounding", post_ra::switch_rounding),
        pass!(required "insert-waitcnt", post_ra::insert_waitcnt),
        pass!(required "set-export-priority", post_ra::set_export_priority),
        pass!(required "pad-shift64", post_ra::pad_shift64),
        pass!(required "mitigate-hazards", post_ra::mitigate_hazards),
        pass!(optional "form-clauses", post_ra::form_clauses),
        pass!(optional "insert-delay-alu", post_ra::insert_delay_alu),
    ],
    encode: pass!(required "encode", object::encode),
};
