//! Waits, helper lanes, undefined values and the limits of a run.

use amdgcn_isa::Reg;

use super::{LAUNCH, assemble, check_remedies, run};
use crate::wave::Cause::{self, *};

const V20: Reg = Reg::vgpr(20);
const S20: Reg = Reg::sgpr(20);

#[test]
fn results_need_their_wait() {
    check_remedies(
        "gfx1030",
        &[
            ("global_load_dword v20, v0, s[0:1] | +s_waitcnt vmcnt(0) | v_mov_b32 v0, v20", ReadBeforeWait(V20)),
            ("ds_read_b32 v20, v0 | s_waitcnt vmcnt(0) | +s_waitcnt lgkmcnt(0) | v_mov_b32 v20, 0", OverwriteBeforeWait(V20)),
            ("ds_read_b32 v20, v0 | +ds_read_b32 v21, v0 | s_waitcnt lgkmcnt(1) | v_mov_b32 v0, v20", ReadBeforeWait(V20)),
            (
                "s_load_dword s20, s[0:1] | s_load_dword s21, s[0:1] | s_waitcnt lgkmcnt(1) | +s_waitcnt lgkmcnt(0)
                | s_mov_b32 s0, s20",
                ReadBeforeWait(S20),
            ),
            (
                "global_load_dword v20, v0, s[0:1] | global_store_dword v0, v1, s[0:1] | s_waitcnt vmcnt(1)
                | +s_waitcnt vmcnt(0) | v_mov_b32 v0, v20",
                ReadBeforeWait(V20),
            ),
            (
                "image_sample_lz v20, v0, s[0:7], s[8:11] dmask:1 dim:1D | image_sample_lz v20, v1, s[0:7], s[8:11] dmask:1 dim:1D
                | +s_waitcnt vmcnt(0) | image_load v20, v0, s[0:7] dmask:1 dim:1D",
                OverwriteBeforeWait(V20),
            ),
            ("exp mrt0 v20, off, off, off | +s_waitcnt expcnt(0) | v_mov_b32 v20, 0", OverwriteOfStoreData(V20)),
        ],
    );
}

#[test]
fn counters_differ_between_generations() {
    let store = "buffer_store_dword v20, off, s[0:3], 0 | +s_waitcnt expcnt(0) | v_mov_b32 v20, 0";
    check_remedies("gfx600", &[(store, OverwriteOfStoreData(V20))]);
    check_remedies(
        "gfx1200",
        &[
            (
                "image_sample_lz v20, v0, s[0:7], s[8:11] dmask:1 dim:1D | s_wait_loadcnt 0 | +s_wait_samplecnt 0
                | v_mov_b32 v0, v20",
                ReadBeforeWait(V20),
            ),
            ("global_load_b32 v20, v0, s[0:1] | +s_wait_loadcnt 0 | global_load_b32 v20, v1, s[0:1]", OverwriteBeforeWait(V20)),
        ],
    );
}

#[test]
fn helper_lanes_compute_and_never_store() {
    check_remedies(
        "gfx1030",
        &[
            (
                "+s_wqm_b32 exec_lo, exec_lo | v_mov_b32 v20, v1 | image_sample v0, v20, s[0:7], s[8:11] dmask:1 dim:1D",
                MissingDerivative { lane: 0, neighbour: 3 },
            ),
            (
                "+s_wqm_b32 exec_lo, exec_lo | v_mov_b32 v2, v1 | image_sample v0, v2, s[0:7], s[8:11] dmask:1 dim:1D",
                MissingDerivative { lane: 0, neighbour: 3 },
            ),
            (
                "s_mov_b32 s20, exec_lo | s_wqm_b32 exec_lo, exec_lo | +s_mov_b32 exec_lo, s20
                | image_store v1, v0, s[0:7] dmask:1 dim:1D",
                HelperWrite { lane: 3 },
            ),
        ],
    );
}

#[test]
fn undefined_values_steer_nothing() {
    let undefined = |what, lane| Undefined { what, lane };
    check_remedies(
        "gfx1030",
        &[
            (
                "+s_mov_b32 s20, 0 | s_cmp_eq_u32 s20, 0 | s_cbranch_scc1 0",
                undefined("the condition of a branch", None),
            ),
            ("+s_mov_b32 s20, 0 | s_and_b32 exec_lo, exec_lo, s20", undefined("exec", Some(0))),
            ("+v_mov_b32 v20, 0 | ds_write_b32 v20, v0", undefined("the address of a store", Some(0))),
        ],
    );
    check_remedies("gfx803", &[("+s_mov_b32 m0, -1 | ds_read_b32 v0, v0", LdsLimit { lane: 0 })]);
}

#[test]
fn a_run_that_cannot_go_on_says_why() {
    let cases: [(&str, Cause, bool); 6] = [
        ("v_mov_b32 v32, 0", Undeclared(Reg::vgpr(32)), true),
        ("s_mov_b64 vcc, 0 | s_mov_b32 s62, 0", Undeclared(Reg::sgpr(62)), true),
        ("s_branch 1 | s_mov_b32 s0, 0x12345", WildJump, true),
        ("s_load_dword s20, s[0:1], 0", ReturnBeforeWait(S20), true),
        ("s_branch -1", StepBudget(LAUNCH.step_budget), false),
        ("s_swappc_b64 s[0:1], s[2:3]", Unsupported("calls of code that is not loaded"), false),
    ];
    let programs =
        assemble("gfx900", cases.iter().map(|case| case.0.to_owned()).chain([".long -1".to_owned()]));
    let stops: Vec<_> = programs.iter().map(|program| run(program, &LAUNCH).1.unwrap_err()).collect();
    for ((code, cause, is_fault), stop) in cases.iter().zip(&stops) {
        assert_eq!((&stop.cause, stop.is_fault()), (cause, *is_fault), "{code}");
    }
    assert!(matches!(&stops[cases.len()], stop if matches!(stop.cause, Unknown(_)) && !stop.is_fault()));
}
