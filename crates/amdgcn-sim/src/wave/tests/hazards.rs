//! Each hazard, with a remedy that is just enough.

use super::{LAUNCH, assemble, check_remedies, run};
use crate::wave::Hazard::{self, *};
use crate::wave::{Cause, End, Launch};

fn check(machine: &str, cases: &[(Hazard, &str)]) {
    check_remedies(
        machine,
        &cases.iter().map(|&(hazard, code)| (code, Cause::Hazard(hazard))).collect::<Vec<_>>(),
    );
}

#[test]
fn gfx6() {
    check(
        "gfx600",
        &[
            (WriteThenSmem, "v_readfirstlane_b32 s0, v0 | s_nop 2 | +s_nop 0 | s_load_dword s20, s[0:1], 0"),
            (
                InterpThenReadLane,
                "s_mov_b32 m0, 0 | v_interp_mov_f32 v0, p0, attr0.x | +s_nop 0 | v_readfirstlane_b32 s0, v0",
            ),
            (
                StaleVccz,
                "s_mov_b64 vcc, 0 | s_load_dword s20, s[0:1], 0 | s_waitcnt 0 | +s_mov_b64 vcc, vcc | s_cbranch_vccz 0",
            ),
        ],
    );
}

#[test]
fn gfx9() {
    check(
        "gfx900",
        &[
            (
                ValuWriteThenVmem,
                "v_readfirstlane_b32 s0, v0 | s_nop 3 | +s_nop 0 | image_load v20, v0, s[0:7] dmask:1",
            ),
            (
                ValuWriteThenLaneSelect,
                "v_readfirstlane_b32 s0, v0 | s_nop 2 | +s_nop 0 | v_readlane_b32 s1, v0, s0",
            ),
            (
                ValuWriteThenDivFmas,
                "v_cmp_eq_u32 vcc, v0, v1 | s_nop 2 | +s_nop 0 | v_div_fmas_f32 v0, v0, v1, v2",
            ),
            (ValuWriteThenDpp, "v_mov_b32 v1, 0 | s_nop 0 | +s_nop 0 | v_mov_b32_dpp v0, v1 row_shr:1"),
            (
                ValuWriteThenDpp,
                "v_cmpx_eq_u32 vcc, v0, v0 | s_nop 3 | +s_nop 0 | v_mov_b32_dpp v0, v1 row_shr:1",
            ),
            (M0WriteThenUse, "s_mov_b32 m0, 0 | +s_nop 0 | v_interp_mov_f32 v0, p0, attr0.x"),
            (
                SetregThenUse,
                "s_setreg_b32 hwreg(1, 4, 2), s3 | s_nop 0 | +s_nop 0 | s_getreg_b32 s0, hwreg(1)",
            ),
            (StoreDataOverwrite, "global_store_dwordx3 v0, v[4:6], s[0:1] | +s_nop 0 | v_mov_b32 v5, 0"),
            (VmemReplay, "global_load_dword v20, v0, s[0:1] | +s_nop 0 | global_load_dword v0, v1, s[0:1]"),
            (VmemReplay, "global_load_dword v20, v0, s[0:1] | +s_nop 0 | global_store_dword v0, v1, s[0:1]"),
            (SmemReplay, "s_load_dword s20, s[0:1], 0 | +s_nop 0 | s_load_dword s0, s[2:3], 0"),
        ],
    );
    check("gfx90a", &[(DotThenUse, "v_dot4_u32_u8 v0, v1, v2, v3 | s_nop 1 | +s_nop 0 | v_mov_b32 v1, v0")]);
}

#[test]
fn gfx10() {
    check(
        "gfx1010",
        &[
            (
                VmemThenScalarWrite,
                "image_load v20, v0, s[0:7] dmask:1 dim:1D | +s_waitcnt_depctr 0xffe3 | s_mov_b32 s3, 0",
            ),
            (VmemThenSaveexec, "ds_read_b32 v20, v0 | +v_mov_b32 v1, 0 | s_and_saveexec_b32 s20, s1"),
            (
                ExecReadThenValuWrite,
                "s_mov_b32 s20, exec_lo | +s_waitcnt_depctr 0xfffe | v_cmpx_eq_u32 v0, v0",
            ),
            (SmemThenValuWrite, "s_load_dword s20, s[0:1] | +s_mov_b32 null, 0 | v_readfirstlane_b32 s0, v0"),
            (
                LdsBranchVmem,
                "ds_read_b32 v20, v0 | s_branch 0 | +s_waitcnt_vscnt null, 0 | flat_load_dword v21, v[0:1]",
            ),
            (
                LdsBranchVmemPastFlat,
                "global_load_dword v20, v0, s[0:1] | s_branch 0 | flat_load_dword v21, v[0:1] | +s_waitcnt_vscnt null, 0 | ds_read_b32 v22, v0",
            ),
            (
                LdsBranchVmem,
                "ds_read_b32 v20, v0 | s_branch 0 | +s_waitcnt_vscnt null, 0 | global_load_dword v21, v0, s[0:1]",
            ),
            (
                NsaAfterWritelane,
                "v_writelane_b32 v0, 0, 0 | +s_nop 0 | image_load v20, [v3, v1], s[0:7] dmask:1 dim:2D",
            ),
            (
                CmpxThenPermlane,
                "v_cmpx_eq_u32 v0, v0 | v_nop | +v_mov_b32 v1, v1 | v_permlane16_b32 v0, v1, 0, 0",
            ),
            (
                FloatAtomicThenModeChange,
                "global_atomic_fmin v0, v1, s[0:1] | s_nop 1 | +s_nop 0 | s_denorm_mode 0",
            ),
        ],
    );
    check(
        "gfx1030",
        &[
            (
                NsaAfterExecWrite,
                "s_mov_b32 exec_lo, 1 | +s_nop 0 | image_sample_d v20, [v5, v4, v3, v2, v1, v0], s[0:7], s[8:11] dmask:1 dim:2D",
            ),
            (
                BrokenClause,
                "s_clause 1 | s_load_dword s20, s[0:1] | +s_load_dword s21, s[0:1] | v_mov_b32 v0, 0",
            ),
        ],
    );
}

#[test]
fn gfx11() {
    check(
        "gfx1100/64",
        &[
            (TranscendentalUse, "v_rcp_f32 v0, v1 | +s_waitcnt_depctr 0xfff | v_mov_b32 v1, v0"),
            (
                PartialForwarding,
                "v_mov_b32 v1, 0 | s_mov_b64 exec, 1 | v_mov_b32 v2, 0 | +s_waitcnt_depctr 0xfff | v_add_f32 v0, v1, v2",
            ),
            (
                MaskWrite,
                "v_cndmask_b32_e64 v0, 0, 1, s[0:1] | s_mov_b64 s[0:1], 0 | +s_waitcnt_depctr 0xfffe | s_mov_b32 s2, s0",
            ),
            (
                MaskWrite,
                "v_cndmask_b32 v0, v0, v1, vcc | v_cmp_eq_u32 vcc, v0, v0 | +s_waitcnt_depctr 0xfffd | s_mov_b32 s2, vcc_lo",
            ),
            (
                MaskWrite,
                "v_cndmask_b32_e64 v0, 0, 1, s[0:1] | v_mov_b32 v1, 1234 | v_readfirstlane_b32 s0, v1 | +s_waitcnt_depctr 0xf1ff | v_mov_b32 v0, s0",
            ),
            (
                MaskRewrite,
                "v_cndmask_b32_e64 v0, 0, 1, s[0:1] | s_mov_b32 s0, 0 | s_waitcnt_depctr 0xfffe | s_mov_b32 s0, 1 | +s_waitcnt_depctr 0xfffe | s_mov_b32 s2, s0",
            ),
            (
                ValuThenParameterLoad,
                "v_mov_b32 v1, v0 | +s_waitcnt_depctr 0xfff | lds_param_load v0, attr0.x wait_vdst:15",
            ),
            (
                VmemThenParameterLoad,
                "ds_store_b32 v0, v1 | +s_waitcnt_depctr 0xffe3 | lds_param_load v0, attr0.x wait_vdst:0",
            ),
            (DeallocWithoutNop, "+s_nop 0 | s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"),
        ],
    );
    check("gfx1150", &[(ExportPriority, "exp mrt0 v0, v0, v0, v0 done | +s_setprio 0")]);
}

#[test]
fn gfx12() {
    check(
        "gfx1200",
        &[
            (ValuReadSgpr, "v_mov_b32 v0, s1 | s_mov_b32 s0, 1 | +s_wait_alu 0xfffe | v_mov_b32 v0, s0"),
            (
                ValuReadSgpr,
                "v_mov_b32 v0, s0 | v_readfirstlane_b32 s0, v1 | +s_wait_alu 0xf1ff | v_mov_b32 v0, s0",
            ),
        ],
    );
}

#[test]
fn hazards_of_single_instructions_and_clauses() {
    let cases = [
        ("gfx1010", LongNsa, "image_sample_d v20, [v5, v4, v3, v2, v1, v0], s[0:7], s[8:11] dmask:1 dim:2D"),
        ("gfx1010", NsaInClause, "s_clause 1 | image_load v20, [v3, v1], s[0:7] dmask:1 dim:2D"),
        ("gfx1010", BranchOffset, "s_branch 0x3f"),
        ("gfx1030", DlcOnWrite, "image_store v1, v0, s[0:7] dmask:1 dim:1D dlc"),
        ("gfx1100", OverlappingResult, "v_mad_u64_u32 v[0:1], null, v1, v2, 0"),
        (
            "gfx1200",
            MixedClause,
            "s_clause 1 | image_load v20, v0, s[0:7] dmask:1 dim:1D | image_sample_lz v21, v0, s[0:7], s[8:11] dmask:1 dim:1D",
        ),
    ];
    for (machine, hazard, code) in cases {
        let stop = run(&assemble(machine, [code.to_owned()])[0], &LAUNCH).1.unwrap_err();
        assert_eq!(stop.cause, Cause::Hazard(hazard), "{machine}: {code}");
    }
}

#[test]
fn a_precaution_that_llvm_skips_is_only_a_warning_in_its_code() {
    let code = "v_readfirstlane_b32 s0, v0 | image_load v20, v0, s[0:7] dmask:1 | s_endpgm";
    let foreign = |chip| run(&assemble(chip, [code.to_owned()])[0], &Launch { own_code: false, ..LAUNCH });
    let (wave, end) = foreign("gfx700");
    assert_eq!((end, &wave.warnings()[0].cause), (Ok(End::Program), &Cause::Hazard(ValuWriteThenVmem)));
    assert!(foreign("gfx803").1.unwrap_err().is_fault());
}
