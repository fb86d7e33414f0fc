//! The verdict on each name that LLVM 22 knows. `docs/verdicts.md` is made from these rows.

use amdgcn_isa::Generation::{Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Chip, Features};

use super::row::Row;
use super::row::Verdict::{self, Harmless, HarmlessAs, HarmlessIfTrue, Honoured, Refused};

/// Of a function, a parameter, a result or a call.
#[rustfmt::skip]
pub(super) const ATTRIBUTES: &[Row] = &[
    row(Honoured, "chooses the target", "target-cpu target-features"),
    row(Honoured, "sets a floating-point mode",
        "denormal-fp-math denormal-fp-math-f32 amdgpu-ieee amdgpu-dx10-clamp"),
    row(Honoured, "relaxes all floating-point operations",
        "no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math"),
    row(Honoured, "says how a value is passed",
        "inreg signext zeroext align byval byref sret amdgpu-hidden-argument"),
    row(Honoured, "is part of the agreement with the driver",
        "InitialPSInputAddr amdgpu-32bit-address-high-bits amdgpu-color-export amdgpu-depth-export
        amdgpu-flat-work-group-size amdgpu-git-ptr-high amdgpu-lds-size amdgpu-ps-wqm-outputs"),
    row(Honoured, "goes into a kernel's metadata",
        "amdgpu-implicitarg-num-bytes amdgpu-max-num-workgroups amdgpu-no-completion-action
        amdgpu-no-default-queue amdgpu-no-heap-ptr amdgpu-no-hostcall-ptr amdgpu-no-implicitarg-ptr
        amdgpu-no-multigrid-sync-arg amdgpu-no-queue-ptr device-fini device-init uniform-work-group-size
        noalias readnone readonly writeonly"),
    row(Honoured, "limits the registers", "amdgpu-num-sgpr amdgpu-num-vgpr amdgpu-waves-per-eu"),
    row(Honoured, "bounds the inputs that `verify` tries", "range"),
    row(Honoured, "a buffer or image read with `memory(none)` finds memory that does not change", "memory"),
    row(Honoured, "LLVM's reader turns it into metadata on each atomic", "amdgpu-unsafe-fp-atomics"),
    row(Harmless, "promises something that the code need not rely on",
        "allocalign allockind allocptr allocsize alloc-family alloc-variant-zeroed captures dead_on_return
        dead_on_unwind dereferenceable dereferenceable_or_null initializes mustprogress nocallback
        nocreateundeforpoison nodivergencesource noext nofpclass nofree nonnull norecurse noreturn nosync
        noundef nounwind returned speculatable willreturn writable"),
    row(Harmless, "allows a shortcut that need not be taken",
        "approx-func-fp-math less-precise-fpmad no-trapping-math unsafe-fp-math"),
    row(Harmless, "a function gets exactly the system values that it reads",
        "amdgpu-no-cluster-id-x amdgpu-no-cluster-id-y amdgpu-no-cluster-id-z amdgpu-no-dispatch-id
        amdgpu-no-dispatch-ptr amdgpu-no-flat-scratch-init amdgpu-no-lds-kernel-id amdgpu-no-workgroup-id-x
        amdgpu-no-workgroup-id-y amdgpu-no-workgroup-id-z amdgpu-no-workitem-id-x amdgpu-no-workitem-id-y
        amdgpu-no-workitem-id-z"),
    row(Harmless, "no AGPR is ever used", "amdgpu-agpr-alloc amdgpu-no-agpr"),
    row(Honoured, "bounds the accesses to GDS", "amdgpu-gds-size"),
    row(Harmless, "is checked by LLVM, and each intrinsic has its own rules here",
        "convergent elementtype immarg noduplicate"),
    row(Harmless, "forbids something that is never done",
        "nobuiltin noimplicitfloat no-builtins no-jump-tables noredzone nooutline null_pointer_is_valid"),
    row(Harmless, "steers optimisation, and changes no result",
        "alwaysinline builtin cold hot inlinehint jumptable minsize noinline nomerge nonlazybind optdebug
        optforfuzzing optnone optsize disable-tail-calls min-legal-vector-width tune-cpu
        amdgpu-expand-waitcnt-profiling amdgpu-expert-scheduling-mode amdgpu-max-memory-cluster-dwords
        amdgpu-memory-bound amdgpu-nsa-threshold amdgpu-post-ra-direction amdgpu-prealloc-sgpr-spill-vgprs
        amdgpu-promote-alloca-to-vector-max-regs amdgpu-promote-alloca-to-vector-vgpr-ratio
        amdgpu-sched-strategy amdgpu-sgpr-hazard-boundary-cull amdgpu-sgpr-hazard-mem-wait-cull
        amdgpu-sgpr-hazard-mem-wait-cull-threshold amdgpu-sgpr-hazard-wait amdgpu-unroll-threshold
        amdgpu-wave-limiter amdgpu-wave-priority-threshold"),
    row(Harmless, "concerns call frames, and there are none",
        "alignstack frame-pointer no-realign-stack no-stack-arg-probe stack-probe-size
        stack-protector-buffer-size stackrealign uwtable"),
    row(Harmless, "serves a pass that runs before the back end",
        "coro_elide_safe coro_only_destroy_when_complete disable_sanitizer_instrumentation noprofile
        nosanitize_bounds nosanitize_coverage profile-sample-accurate sanitize_alloc_token
        sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
        sanitize_realtime_blocking sanitize_thread sanitize_type skipprofile use-sample-profile"),
    row(Harmless, "has a meaning only on other targets",
        "allow_direct_access_in_hot_patch_function fn_ret_thunk_extern hybrid_patchable loader-replaceable
        marked_for_windows_hot_patching nocf_check speculative_load_hardening thunk vscale_range"),
    row(Harmless, "only asks for a warning, or concerns debug information",
        "dontcall-warn no-inline-line-tables warn-stack-size"),
    row(HarmlessAs(&["0"]), "VGPRs cannot be allocated while a wave runs", "amdgpu-dynamic-vgpr-block-size"),
    row(HarmlessAs(&["0,0,0"]), "no chip with image instructions has clusters", "amdgpu-cluster-dims"),
    row(Refused, "floating-point operations are folded and moved as if the modes were fixed", "strictfp"),
    row(Refused, "asks for instrumentation that is not made",
        "fentry-call function-instrument instrument-function-entry instrument-function-entry-inlined
        instrument-function-exit instrument-function-exit-inlined patchable-function
        patchable-function-entry patchable-function-prefix probe-stack safestack sanitize_address
        shadowcallstack split-stack ssp sspreq sspstrong xray-instruction-threshold"),
    row(Refused, "needs a calling convention that is not implemented",
        "inalloca naked nest preallocated presplitcoroutine returns_twice swiftasync swifterror swiftself
        trap-func-name"),
    row(Refused, "forbids calling the function", "dontcall-error"),
];

/// Of an instruction, a function or a variable.
#[rustfmt::skip]
pub(super) const METADATA: &[Row] = &[
    row(Honoured, "chooses how memory is accessed",
        "invariant.load nontemporal amdgpu.noclobber amdgpu.uniform"),
    row(Honoured, "chooses between an atomic instruction and a loop",
        "amdgpu.ignore.denormal.mode amdgpu.no.fine.grained.memory amdgpu.no.remote.memory noalias.addrspace"),
    row(Honoured, "allows a shorter division or square root", "fpmath"),
    row(Honoured, "fixes the address of a variable in LDS", "absolute_symbol"),
    row(Honoured, "bounds the inputs that `verify` tries", "range"),
    row(Honoured, "goes into a kernel's metadata",
        "kernel_arg_access_qual kernel_arg_base_type kernel_arg_name kernel_arg_type kernel_arg_type_qual
        reqd_work_group_size vec_type_hint work_group_size_hint"),
    row(Harmless, "promises something that the code need not rely on",
        "alias.scope align callback callee_type callees captures dereferenceable dereferenceable_or_null
        invariant.group kernel_arg_addr_space llvm.access.group llvm.mem.parallel_loop_access noalias nofree
        nonnull noundef structurizecfg.uniform tbaa tbaa.struct"),
    row(Harmless, "only weakens a fence or an atomic", "mmra"),
    row(Harmless, "steers optimisation, and changes no result",
        "amdgpu.last.use irr_loop llvm.loop make.implicit prof section_prefix unpredictable"),
    row(Harmless, "no debug information or remark is written", "DIAssignID annotation dbg srcloc"),
    row(Harmless, "serves a pass that runs before the back end",
        "alloc_token callsite coro.outside.frame llvm.preserve.access.index memprof nosanitize type
        vcall_visibility"),
    row(Harmless, "is read only by an intrinsic that is refused", "llvm.amdgcn.lds.kernel.id"),
    row(Refused, "asks for sections or data that are not written",
        "associated exclude func_sanitize implicit.ref kcfi_type pcsections"),
];

/// Of a module.
#[rustfmt::skip]
pub(super) const NAMED_METADATA: &[Row] = &[
    row(Honoured, "goes into the object's note",
        "amdgpu.pal.metadata amdgpu.pal.metadata.msgpack llvm.printf.fmts opencl.ocl.version"),
    row(Honoured, "has verdicts of its own", "llvm.module.flags"),
    row(Harmless, "only says where the module came from",
        "llvm.commandline llvm.dbg.cu llvm.ident opencl.spir.version"),
    row(Harmless, "promises something that the code need not rely on", "llvm.errno.tbaa"),
    row(Refused, "asks for sections or data that are not written",
        "llvm.dependent-libraries llvm.embedded.objects llvm.linker.options llvm.pseudo_probe_desc llvm.stats"),
];

/// A space in a name is written as `+`.
#[rustfmt::skip]
pub(super) const MODULE_FLAGS: &[Row] = &[
    row(Honoured, "chooses the version of the code object", "amdhsa_code_object_version"),
    row(Harmless, "all code is position-independent, and reaches any address",
        "Code+Model PIC+Level PIE+Level SemanticInterposition direct-access-external-data"),
    row(Harmless, "no debug information is written",
        "Debug+Info+Version Dwarf+Version DWARF64 debug-info-assignment-tracking"),
    row(Harmless, "concerns call frames, and there are none",
        "frame-pointer override-stack-alignment uwtable"),
    row(Harmless, "serves a pass that runs before the back end",
        "CG+Profile EnableSplitLTOUnit ProfileSummary ThinLTO UnifiedLTO Virtual+Function+Elim
        amdgpu_printf_kind nosanitize_address openmp openmp-device short_enum wchar_size"),
];

/// Of a call. Those of `llvm.assume` are promises, and are not looked up.
#[rustfmt::skip]
pub(super) const BUNDLES: &[Row] = &[
    row(Refused, "tokens for convergence are not implemented", "convergencectrl"),
    row(Refused, "needs a runtime or a calling convention that is not implemented",
        "align cfguardtarget clang.arc.attachedcall deactivation-symbol deopt funclet gc-live gc-transition
        kcfi preallocated ptrauth"),
];

/// The other things that a module, a function or a variable may say of itself.
#[rustfmt::skip]
pub(super) const PROPERTIES: &[Row] = &[
    row(Honoured, "shapes the symbol", "align alias linkage section visibility"),
    row(Harmless, "the layout is that of amdgcn whatever the module says, as in llc", "datalayout"),
    row(Harmless, "no section group is written, so a linker keeps both copies or reports the clash",
        "comdat"),
    row(Harmless, "matters only to `invoke` and its kin, which are refused", "personality"),
    row(Harmless, "allows the linker a shortcut that need not be taken",
        "dso_local local_unnamed_addr unnamed_addr"),
    row(Harmless, "has a meaning only on other targets", "code_model dllexport dllimport partition"),
    row(Refused, "needs a runtime that a GPU does not have", "gc ifunc thread_local"),
    row(Refused, "asks for sections or data that are not written", "prefix prologue variable-attributes"),
];

/// In `-mattr` or `"target-features"`. The value is the sign.
#[rustfmt::skip]
pub(super) const FEATURES: &[Row] = &[
    row(Honoured, "changes the code or the object",
        "wavefrontsize32 wavefrontsize64 cumode nsa-encoding enable-prt-strict-null xnack sramecc
        unaligned-access-mode DumpCode dumpcode"),
    row(Harmless, "steers optimisation, and changes no result",
        "assembler-permissive-wavesize enable-ds128 fast-denormal-f32 fast-fmaf flat-for-global
        full-rate-64-ops half-rate-64-ops load-store-opt promote-alloca real-true16 relaxed-buffer-oob-mode
        si-scheduler unsafe-ds-offset-folding"),
    row(Harmless, "scratch is reached in a way that the driver sets up in any case",
        "enable-flat-scratch max-private-element-size-4 max-private-element-size-8
        max-private-element-size-16"),
    row(Harmless, "the chip decides whether the setting exists",
        "sramecc-support xnack-support requires-cov6"),
    row(Harmless, "concerns instructions that are never used",
        "add-min-max-insts add-sub-u64-insts ashr-pk-insts bf16-cvt-insts bf16-pk-insts bf16-trans-insts
        bf8-cvt-scale-insts bitop3-insts block-vgpr-csr clusters cvt-fp8-vop1-bug cvt-pk-f16-f32-inst
        dot13-insts ds-src2-insts f16bf16-to-fp6bf6-cvt-scale-insts f32-to-f16bf16-cvt-sr-insts
        fma-mix-bf16-insts fp4-cvt-scale-insts fp6bf6-cvt-scale-insts fp8-cvt-scale-insts fp8-insts
        fp8e5m3-insts kernarg-preload lds-barrier-arrive-atomic lshl-add-u64-inst mad-u32-inst mai-insts
        mcast-load-insts mfma-inline-literal-bug min3-max3-pkf16 minimum3-maximum3-pkf16 packed-fp32-ops
        permlane16-swap permlane32-swap pk-add-min-max-insts prng-inst s-wakeup-barrier-inst
        safe-cu-prefetch safe-smem-prefetch scalar-atomics scalar-flat-scratch-insts scalar-stores
        setprio-inc-wg-inst tanh-insts tensor-cvt-lut-insts transpose-load-f4f6-insts vmem-pref-insts
        xf32-insts"),
    row(HarmlessAs(&["-"]), "no wait is put after each memory access", "precise-memory"),
    row(HarmlessAs(&["-"]), "the code relies on the caches that a workgroup shares", "tgsplit"),
    row(HarmlessAs(&["-"]), "no chip with image instructions is like this",
        "45-bit-num-records-buffer-resource addressablelocalmemorysize163840 addressablelocalmemorysize327680
        gfx1250-insts gfx940-insts gfx950-insts globally-addressable-scratch setreg-vgpr-msb-fixup wait-xcnt
        wavefrontsize16"),
    row(Refused, "the triple decides whether there is a trap handler", "trap-handler"),
    row(HarmlessAs(&["+"]), "the code uses what the chip has, and nothing else",
        "1024-addressable-vgprs 16-bit-insts 64-bit-literals a16 add-no-carry-insts
        agent-scope-fine-grained-remote-memory-atomics aperture-regs atomic-buffer-global-pk-add-f16-insts
        atomic-buffer-global-pk-add-f16-no-rtn-insts atomic-buffer-pk-add-bf16-inst atomic-csub-no-rtn-insts
        atomic-ds-pk-add-16-insts atomic-fadd-no-rtn-insts atomic-fadd-rtn-insts atomic-flat-pk-add-16-insts
        atomic-fmin-fmax-flat-f32 atomic-fmin-fmax-flat-f64 atomic-fmin-fmax-global-f32
        atomic-fmin-fmax-global-f64 atomic-global-pk-add-bf16-inst auto-waitcnt-before-barrier
        back-off-barrier bvh-dual-bvh-8-insts ci-insts cube-insts cvt-norm-insts cvt-pknorm-vop2-insts
        cvt-pknorm-vop3-insts dl-insts dot1-insts dot10-insts dot11-insts dot12-insts dot2-insts dot3-insts
        dot4-insts dot5-insts dot6-insts dot7-insts dot8-insts dot9-insts dpp dpp-64bit dpp-src1-sgpr dpp8
        emulated-system-scope-atomics extended-image-insts flat-address-space flat-atomic-fadd-f32-inst
        flat-buffer-global-fadd-f64-inst flat-global-insts flat-gvs-mode flat-inst-offsets
        flat-scratch-insts fma-mix-insts fmacf64-inst fmaf fp64 fp8-conversion-insts g16 gds
        get-wave-id-inst gfx10-3-insts gfx10-insts gfx10_a-encoding gfx10_b-encoding gfx11-insts gfx12-insts
        gfx7-gfx8-gfx9-insts gfx8-insts gfx9-insts gws ieee-minimum-maximum-insts image-insts
        int-clamp-insts inv-2pi-inline-imm lerp-inst mad-mac-f32-insts mad-mix-insts
        memory-atomic-fadd-f32-denormal-support mimg-r128 minimum3-maximum3-f16 minimum3-maximum3-f32 movrel
        no-data-dep-hazard partial-nsa-encoding pk-fmac-f16-inst pseudo-scalar-trans qsad-insts
        s-memrealtime s-memtime-inst sad-insts salu-float scalar-dwordx3-loads sdwa sdwa-mav sdwa-omod
        sdwa-out-mods-vopc sdwa-scalar sdwa-sdst shader-cycles-hi-lo-registers shader-cycles-register true16
        unaligned-buffer-access unaligned-ds-access unaligned-scratch-access vgpr-index-mode
        vmem-to-lds-load-insts vmem-write-vgpr-in-order vop3-literal vop3p vopd"),
    fact(|chip| chip.generation() == Gfx6, "southern-islands addressablelocalmemorysize32768"),
    fact(|chip| chip.generation() == Gfx7, "sea-islands"),
    fact(|chip| chip.generation() == Gfx8, "volcanic-islands"),
    fact(|chip| chip.generation() == Gfx9, "gfx9 r128-a16 negative-scratch-offset-bug"),
    fact(|chip| chip.generation() == Gfx10, "gfx10 max-hard-clause-length-63"),
    fact(|chip| chip.generation() == Gfx11, "gfx11"),
    fact(|chip| chip.generation() == Gfx12,
        "gfx12 architected-sgprs default-component-broadcast restricted-soffset
        waits-before-system-scope-stores"),
    fact(|chip| (Gfx6..=Gfx8).contains(&chip.generation()), "trig-reduced-range"),
    fact(|chip| (Gfx6..=Gfx11).contains(&chip.generation()), "default-component-zero"),
    fact(|chip| (Gfx7..=Gfx12).contains(&chip.generation()), "addressablelocalmemorysize65536"),
    fact(|chip| (Gfx8..=Gfx9).contains(&chip.generation()), "gcn3-encoding"),
    fact(|chip| (Gfx10..=Gfx12).contains(&chip.generation()), "no-sdst-cmpx vscnt"),
    fact(|chip| (Gfx11..=Gfx12).contains(&chip.generation()),
        "architected-flat-scratch d16-write-vgpr32 max-hard-clause-length-32"),
    fact(|chip| has(chip, Features::GFX90A), "gfx90a-insts vgpr-align2"),
    fact(|chip| has(chip, Features::GFX90A) || chip.generation() >= Gfx11, "packed-tid"),
    fact(|chip| has(chip, Features::LARGE_VGPR_FILE), "allocate1_5xvgprs"),
    fact(|chip| has(chip, Features::LDS_16_BANKS), "ldsbankcount16"),
    fact(|chip| !has(chip, Features::LDS_16_BANKS), "ldsbankcount32"),
    fact(|chip| has(chip, Features::UNPACKED_D16), "unpacked-d16-vmem"),
    fact(|chip| has(chip, Features::D16_STORE_BUG), "image-store-d16-bug"),
    fact(|chip| has(chip, Features::D16_GATHER4_BUG), "image-gather4-d16-bug"),
    fact(|chip| has(chip, Features::SGPR_INIT_BUG), "sgpr-init-bug"),
    fact(|chip| has(chip, Features::GFX10_1_BUGS),
        "flat-segment-offset-bug inst-fwd-prefetch-bug lds-branch-vmem-war-hazard lds-misaligned-bug
        negative-unaligned-scratch-offset-bug nsa-clause-bug nsa-to-vmem-bug offset-3f-bug
        smem-to-vector-write-hazard vcmpx-exec-war-hazard vmem-to-scalar-write-hazard"),
    fact(|chip| has(chip, Features::GFX10_1_BUGS) || chip.generation() >= Gfx11, "vcmpx-permlane-hazard"),
    fact(|chip| has(chip, Features::GFX11_0_BUGS),
        "mad-intra-fwd-bug msaa-load-dst-sel-bug priv-enabled-trap2-nop-bug valu-trans-use-hazard"),
    fact(|chip| has(chip, Features::USER_SGPR_INIT16_BUG), "user-sgpr-init16-bug"),
    fact(|chip| has(chip, Features::POINT_SAMPLE_ACCEL) && !chip.is_generic(), "point-sample-accel"),
    fact(|chip| has(chip, Features::EXPORT_PRIORITY), "required-export-priority"),
];

/// Of llc. A name that ends in `=` takes a value, which may be the next word.
#[rustfmt::skip]
pub(super) const FLAGS: &[Row] = &[
    row(Honoured, "is an option of this tool too",
        "O= amdhsa-code-object-version= filetype= mattr= mcpu= mtriple= o= print-after= run-pass= time-passes
        verify-machineinstrs"),
    row(HarmlessAs(&["amdgcn"]), "there is no other architecture", "march="),
    row(HarmlessAs(&["ir"]), "LLVM's machine IR is not read", "x="),
    row(HarmlessAs(&["ieee"]), "only a function's own attribute sets its mode", "denormal-fp-math="),
    row(Refused, "only a function's own attribute sets its mode", "denormal-fp-math-f32="),
    row(HarmlessAs(&["posix"]), "atomics stay atomic", "thread-model="),
    row(HarmlessAs(&["false", "0"]), "asks for sections or data that are not written",
        "addrsig basic-block-address-map call-graph-section crel data-sections emulated-tls
        force-dwarf-frame-section function-sections nozero-initialized-in-bss separate-named-sections
        split-machine-functions stack-size-section"),
    row(HarmlessAs(&["false", "0"]), "asks for instructions that are not made",
        "amdgpu-enable-hipstdpar amdgpu-snop-padding= amdgpu-waitcnt-forcezero amdgpu-waitcnt-load-forcezero
        enable-sign-dependent-rounding-fp-math trap-unreachable"),
    row(HarmlessAs(&["false", "0"]), "a warning never fails a compilation", "fatal-warnings"),
    row(Refused, "asks for another output",
        "basic-block-sections= pass-remarks-output= print-pipeline-passes split-dwarf-file=
        split-dwarf-output= trap-func="),
    row(Refused, "runs only a part of LLVM's pipeline, or more than it",
        "load= load-pass-plugin= passes= start-after= start-before= stop-after= stop-before="),
    row(Harmless, "all code is position-independent, and reaches any address",
        "code-model= relocation-model="),
    row(Harmless, "allows a shortcut that need not be taken",
        "amdgcn-skip-cache-invalidations enable-no-infs-fp-math enable-no-nans-fp-math
        enable-no-signed-zeros-fp-math enable-no-trapping-fp-math"),
    row(Harmless, "concerns calls, call frames or debug information, and there are none",
        "debug-entry-values debugger-tune= disable-tail-calls dwarf-directory dwarf-version= dwarf64
        emit-call-site-info emit-dwarf-unwind= enable-ipra exception-model= frame-pointer=
        stack-symbol-ordering stackrealign strict-dwarf tailcallopt"),
    row(Harmless, "has a meaning only on other targets", "float-abi= meabi= output-asm-variant= target-abi="),
    row(Harmless, "only makes llc print, time or check something",
        "amdgpu-dump-hsa-metadata amdgpu-print-max-reg-pressure-regusage-after-scheduler
        amdgpu-print-max-reg-pressure-regusage-before-scheduler amdgpu-print-rp-downward
        amdgpu-verify-hsa-metadata asm-show-inst asm-verbose color compile-twice debug-pass=
        debug-pass-manager disable-verify filter-print-funcs= info-output-file= no-deprecated-warn no-warn
        pass-remarks= pass-remarks-analysis= pass-remarks-filter= pass-remarks-format= pass-remarks-missed=
        preserve-as-comments print-after-all print-after-isel print-before= print-before-all print-changed
        print-isel-input print-module-scope save-stats show-mc-encoding stats stats-json time-compilations=
        time-trace time-trace-file= time-trace-granularity= verify-coalescing verify-dom-info verify-each
        verify-loop-info verify-machine-dom-info verify-misched verify-regalloc"),
    row(Harmless, "chooses or tunes LLVM's own passes",
        "align-loops= disable-block-placement disable-branch-fold disable-cgp disable-copyprop
        disable-early-ifcvt disable-early-taildup disable-lsr disable-machine-cse disable-machine-dce
        disable-machine-licm disable-machine-sink disable-peephole disable-post-ra
        disable-postra-machine-licm disable-postra-machine-sink disable-promote-alloca-to-lds
        disable-promote-alloca-to-vector disable-simplify-libcalls disable-ssc disable-tail-duplicate
        discard-value-names enable-misched enable-new-pm enable-post-misched enable-tail-merge fast-isel
        global-isel global-isel-abort= join-liveintervals mc-relax-all misched= misched-cluster
        misched-postra new-reg-bank-select optimize-regalloc post-RA-scheduler pre-RA-sched= regalloc=
        sgpr-regalloc= simplifycfg-sink-common stress-regalloc= structurizecfg-relaxed-uniform-regions
        structurizecfg-skip-uniform-regions vgpr-regalloc= wwm-regalloc="),
    row(Harmless, "tunes the passes of LLVM's AMDGPU back end",
        "amdgpu-any-address-space-out-arguments amdgpu-asan-instrument-lds
        amdgpu-assume-dynamic-stack-object-size= amdgpu-assume-external-call-stack-size=
        amdgpu-atomic-optimizer-strategy= amdgpu-attributor-enable amdgpu-barrier-signal-wait-latency=
        amdgpu-bypass-slow-div amdgpu-codegenprepare-break-large-phis
        amdgpu-codegenprepare-break-large-phis-threshold= amdgpu-codegenprepare-disable-fdiv-expansion
        amdgpu-codegenprepare-disable-idiv-expansion amdgpu-codegenprepare-expand-div64
        amdgpu-codegenprepare-force-break-large-phis amdgpu-codegenprepare-mul24
        amdgpu-codegenprepare-widen-constant-loads amdgpu-dce-in-ra
        amdgpu-disable-clustered-low-occupancy-reschedule amdgpu-disable-loop-alignment
        amdgpu-disable-unclustered-high-rp-reschedule amdgpu-dpp-combine amdgpu-early-ifcvt
        amdgpu-early-inline-all amdgpu-enable-delay-alu amdgpu-enable-image-intrinsic-optimizer
        amdgpu-enable-lower-exec-sync amdgpu-enable-lower-module-lds amdgpu-enable-merge-m0
        amdgpu-enable-pre-ra-optimizations amdgpu-enable-promote-kernel-arguments
        amdgpu-enable-remove-incompatible-functions amdgpu-enable-rewrite-partial-reg-uses
        amdgpu-enable-sw-lower-lds amdgpu-enable-uniform-intrinsic-combine amdgpu-enable-vopd
        amdgpu-expert-scheduling-mode amdgpu-function-calls amdgpu-hard-clause-length-limit=
        amdgpu-igrouplp-exact-solver amdgpu-igrouplp-exact-solver-cost-heur
        amdgpu-igrouplp-exact-solver-cutoff= amdgpu-igrouplp-exact-solver-max-branches=
        amdgpu-indirect-access-weight= amdgpu-indirect-call-specialization-threshold=
        amdgpu-inline-arg-alloca-cost= amdgpu-inline-arg-alloca-cutoff= amdgpu-inline-max-bb=
        amdgpu-internalize-symbols amdgpu-ir-lower-kernel-arguments amdgpu-kernarg-preload
        amdgpu-kernarg-preload-count= amdgpu-large-stride-threshold= amdgpu-large-stride-weight=
        amdgpu-late-codegenprepare-widen-constant-loads amdgpu-limit-wave-threshold=
        amdgpu-link-time-closed-world amdgpu-load-store-vectorizer amdgpu-long-branch-factor=
        amdgpu-loop-prefetch amdgpu-lower-global-ctor-dtor amdgpu-lower-module-lds-strategy=
        amdgpu-max-memory-clause= amdgpu-max-return-arg-num-regs= amdgpu-membound-threshold=
        amdgpu-memcpy-loop-unroll= amdgpu-mfma-padding-ratio= amdgpu-mfma-vgpr-form amdgpu-mode-register
        amdgpu-module-splitting-large-threshold= amdgpu-module-splitting-max-depth=
        amdgpu-module-splitting-merge-threshold= amdgpu-module-splitting-no-externalize-address-taken
        amdgpu-module-splitting-no-externalize-globals amdgpu-module-splitting-print-module-dotcfg=
        amdgpu-module-splitting-print-partition-summaries= amdgpu-nsa-threshold=
        amdgpu-num-vgprs-for-wwm-alloc= amdgpu-opt-exec-mask-pre-ra amdgpu-opt-vgpr-liverange
        amdgpu-prealloc-sgpr-spill-vgprs amdgpu-prelink amdgpu-promote-alloca-to-vector-limit=
        amdgpu-promote-alloca-to-vector-max-regs= amdgpu-promote-alloca-to-vector-vgpr-ratio=
        amdgpu-reassign-regs amdgpu-remove-redundant-endcf amdgpu-s-branch-bits= amdgpu-scalar-ir-passes
        amdgpu-scalarize-global-loads amdgpu-sched-strategy= amdgpu-schedule-metric-bias=
        amdgpu-schedule-relaxed-occupancy amdgpu-scheduler-pending-queue-limit= amdgpu-sdwa-peephole
        amdgpu-set-wave-priority amdgpu-set-wave-priority-valu-insts-threshold=
        amdgpu-sgpr-hazard-boundary-cull amdgpu-sgpr-hazard-mem-wait-cull
        amdgpu-sgpr-hazard-mem-wait-cull-threshold= amdgpu-sgpr-hazard-wait amdgpu-simplify-libcall
        amdgpu-spill-sgpr-to-vgpr amdgpu-spill-vgpr-to-agpr amdgpu-stress-function-calls
        amdgpu-super-align-lds-globals amdgpu-unroll-max-block-to-analyze= amdgpu-unroll-runtime-local
        amdgpu-unroll-threshold-if= amdgpu-unroll-threshold-local= amdgpu-unroll-threshold-private=
        amdgpu-use-aa-in-codegen amdgpu-use-amdgpu-trackers amdgpu-use-divergent-register-indexing
        amdgpu-use-native amdgpu-vgpr-index-mode amdgpupostlegalizercombiner-disable-rule=
        amdgpupostlegalizercombiner-only-enable-rule= amdgpuprelegalizercombiner-disable-rule=
        amdgpuprelegalizercombiner-only-enable-rule= amdgpuregbankcombiner-disable-rule=
        amdgpuregbankcombiner-only-enable-rule="),
];

const fn row(verdict: Verdict, reason: &'static str, names: &'static str) -> Row {
    Row { verdict, reason, names }
}

/// Features that a chip either has or lacks, and on which right code depends.
const fn fact(is_true: fn(Chip) -> bool, names: &'static str) -> Row {
    row(HarmlessIfTrue(is_true), "the chip alone decides encodings, registers and workarounds", names)
}

fn has(chip: Chip, features: Features) -> bool {
    chip.features().contains(features)
}
