//! Each hazard, with a remedy that is just enough.

use super::{LAUNCH, assemble, check_remedies, finish, run, start, without_and_with_remedy};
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
            (
                SmrdReadSgprDef,
                "v_readfirstlane_b32 s0, v0 | s_nop 2 | +s_nop 0 | s_load_dword s20, s[0:1], 0",
            ),
            (
                VintrpReadLane,
                "s_mov_b32 m0, 0 | v_interp_mov_f32 v0, p0, attr0.x | +s_nop 0 | v_readfirstlane_b32 s0, v0",
            ),
            (
                ReadVcczBug,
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
                VmemReadSgprValuDef,
                "v_readfirstlane_b32 s0, v0 | s_nop 3 | +s_nop 0 | image_load v20, v0, s[0:7] dmask:1",
            ),
            (RwLane, "v_readfirstlane_b32 s0, v0 | s_nop 2 | +s_nop 0 | v_readlane_b32 s1, v0, s0"),
            (DivFmas, "v_cmp_eq_u32 vcc, v0, v1 | s_nop 2 | +s_nop 0 | v_div_fmas_f32 v0, v0, v1, v2"),
            (DppRead, "v_mov_b32 v1, 0 | s_nop 0 | +s_nop 0 | v_mov_b32_dpp v0, v1 row_shr:1"),
            (DppRead, "v_cmpx_eq_u32 vcc, v0, v0 | s_nop 3 | +s_nop 0 | v_mov_b32_dpp v0, v1 row_shr:1"),
            (ReadM0, "s_mov_b32 m0, 0 | +s_nop 0 | v_interp_mov_f32 v0, p0, attr0.x"),
            (CounterReadM0, "s_mov_b32 m0, 0 | +s_nop 0 | ds_consume v1 | s_waitcnt 0"),
            (SetReg, "s_setreg_b32 hwreg(1, 4, 2), s3 | s_nop 0 | +s_nop 0 | s_getreg_b32 s0, hwreg(1)"),
            (Store12Dword, "global_store_dwordx3 v0, v[4:6], s[0:1] | +s_nop 0 | v_mov_b32 v5, 0"),
            (
                VmemSoftClause,
                "global_load_dword v20, v0, s[0:1] | +s_nop 0 | global_load_dword v0, v1, s[0:1]",
            ),
            (
                VmemSoftClause,
                "global_load_dword v20, v0, s[0:1] | +s_nop 0 | global_store_dword v0, v1, s[0:1]",
            ),
            (
                GsDoneBeforeStores,
                "buffer_store_dword v0, off, s[0:3], 0 | +s_waitcnt vmcnt(0) | s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)",
            ),
            (SmemSoftClause, "s_load_dword s20, s[0:1], 0 | +s_nop 0 | s_load_dword s0, s[2:3], 0"),
        ],
    );
    check("gfx90a", &[(DotWrite, "v_dot4_u32_u8 v0, v1, v2, v3 | s_nop 1 | +s_nop 0 | v_mov_b32 v1, v0")]);
}

#[test]
fn gfx10() {
    check(
        "gfx1010",
        &[
            (
                VmemToScalarWrite,
                "image_load v20, v0, s[0:7] dmask:1 dim:1D | +s_waitcnt_depctr 0xffe3 | s_mov_b32 s3, 0",
            ),
            (VmemToSaveexec, "ds_read_b32 v20, v0 | +v_mov_b32 v1, 0 | s_and_saveexec_b32 s20, s1"),
            (VcmpxExecWar, "s_mov_b32 s20, exec_lo | +s_waitcnt_depctr 0xfffe | v_cmpx_eq_u32 v0, v0"),
            (SmemToVectorWrite, "s_load_dword s20, s[0:1] | +s_mov_b32 null, 0 | v_readfirstlane_b32 s0, v0"),
            (
                LdsBranchVmemWar,
                "ds_read_b32 v20, v0 | s_branch 0 | +s_waitcnt_vscnt null, 0 | flat_load_dword v21, v[0:1]",
            ),
            (
                LdsBranchVmemWarPastFlat,
                "global_load_dword v20, v0, s[0:1] | s_branch 0 | flat_load_dword v21, v[0:1] | +s_waitcnt_vscnt null, 0 | ds_read_b32 v22, v0",
            ),
            (
                LdsBranchVmemWar,
                "ds_read_b32 v20, v0 | s_branch 0 | +s_waitcnt_vscnt null, 0 | global_load_dword v21, v0, s[0:1]",
            ),
            (
                NsaCannotFollowWritelane,
                "v_writelane_b32 v0, 0, 0 | +s_nop 0 | image_load v20, [v3, v1], s[0:7] dmask:1 dim:2D",
            ),
            (
                VcmpxPermlane,
                "v_cmpx_eq_u32 v0, v0 | v_nop | +v_mov_b32 v1, v1 | v_permlane16_b32 v0, v1, 0, 0",
            ),
            (
                FpAtomicToDenormMode,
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
            (ValuTransUse, "v_rcp_f32 v0, v1 | +s_waitcnt_depctr 0xfff | v_mov_b32 v1, v0"),
            (
                ValuPartialForwarding,
                "v_mov_b32 v1, 0 | s_mov_b64 exec, 1 | v_mov_b32 v2, 0 | +s_waitcnt_depctr 0xfff | v_add_f32 v0, v1, v2",
            ),
            (
                ValuMaskWrite,
                "v_cndmask_b32_e64 v0, 0, 1, s[0:1] | s_mov_b64 s[0:1], 0 | +s_waitcnt_depctr 0xfffe | s_mov_b32 s2, s0",
            ),
            (
                ValuMaskWrite,
                "v_cndmask_b32 v0, v0, v1, vcc | v_cmp_eq_u32 vcc, v0, v0 | +s_waitcnt_depctr 0xfffd | s_mov_b32 s2, vcc_lo",
            ),
            (
                ValuMaskWrite,
                "v_cndmask_b32_e64 v0, 0, 1, s[0:1] | v_mov_b32 v1, 1234 | v_readfirstlane_b32 s0, v1 | +s_waitcnt_depctr 0xf1ff | v_mov_b32 v0, s0",
            ),
            (
                ValuMaskRewrite,
                "v_cndmask_b32_e64 v0, 0, 1, s[0:1] | s_mov_b32 s0, 0 | s_waitcnt_depctr 0xfffe | s_mov_b32 s0, 1 | +s_waitcnt_depctr 0xfffe | s_mov_b32 s2, s0",
            ),
            (
                LdsDirectValu,
                "v_mov_b32 v1, v0 | +s_waitcnt_depctr 0xfff | lds_param_load v0, attr0.x wait_vdst:15",
            ),
            (
                LdsDirectVmem,
                "ds_store_b32 v0, v1 | +s_waitcnt_depctr 0xffe3 | lds_param_load v0, attr0.x wait_vdst:0",
            ),
            (NopBeforeDeallocVgprs, "+s_nop 0 | s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"),
        ],
    );
    check("gfx1150", &[(RequiredExportPriority, "exp mrt0 v0, v0, v0, v0 done | +s_setprio 0")]);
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
        (
            "gfx1010",
            NsaMaxSize5,
            "image_sample_d v20, [v5, v4, v3, v2, v1, v0], s[0:7], s[8:11] dmask:1 dim:2D",
        ),
        ("gfx1010", NsaClauseBug, "s_clause 1 | image_load v20, [v3, v1], s[0:7] dmask:1 dim:2D"),
        ("gfx1010", Offset3fBug, "s_branch 0x3f"),
        ("gfx1030", DlcOnWrite, "image_store v1, v0, s[0:7] dmask:1 dim:1D dlc"),
        ("gfx1100", VopdInterlock, "v_dual_mul_f32 v8, v0, v1 :: v_dual_add_f32 v9, v2, v4"),
        ("gfx1151", VopdInterlock, "v_dual_mul_f32 v8, s0, v1 :: v_dual_add_f32 v9, v2, v3"),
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
fn a_part_leaves_nothing_open_for_the_next() {
    let open = Cause::HazardAcrossParts;
    let cases = [
        ("gfx900", Cause::ReturnWhilePending("an LDS access"), "ds_write_b32 v0, v1 | +s_waitcnt lgkmcnt(0)"),
        ("gfx1030", Cause::ReturnWhilePending("a message"), "s_sendmsg 9 | +s_waitcnt lgkmcnt(0)"),
        ("gfx900", open(VmemReadSgprValuDef), "v_readfirstlane_b32 s0, v0 | s_nop 3 | +s_nop 0"),
        (
            "gfx1010",
            open(LdsBranchVmemWar),
            "ds_write_b32 v0, v1 | s_waitcnt 0 | v_readfirstlane_b32 s0, v0 | +s_waitcnt_vscnt null, 0",
        ),
        ("gfx1100", open(LdsDirectValu), "v_mov_b32 v0, 0 | +s_waitcnt_depctr 0xfff"),
        ("gfx1100", open(LdsDirectVmem), "global_store_b32 v0, v1, s[0:1] | +s_waitcnt_depctr 0xffe3"),
        (
            "gfx1100/64",
            open(ValuMaskWrite),
            "v_cndmask_b32_e64 v0, 0, 1, s[0:1] | s_waitcnt_depctr 0xfff | +v_cmp_eq_u32_e64 null, s2, s2",
        ),
        // These count on what the part before may have done.
        ("gfx900", open(DppRead), "s_nop 0 | +s_nop 0 | v_mov_b32_dpp v0, v1 row_shr:1"),
        ("gfx1200", open(ValuReadSgpr), "s_mov_b32 s0, 1 | +s_wait_alu 0xfffe | s_cmp_eq_u32 s0, 1"),
    ];
    for (machine, cause, code) in cases {
        let outcomes = assemble(machine, without_and_with_remedy(code)).into_iter().map(|program| {
            let mut wave = start(&program, &LAUNCH);
            wave.follow_part(false);
            finish(&mut wave, &program).map_err(|stop| stop.cause)
        });
        assert_eq!(outcomes.collect::<Vec<_>>(), [Err(cause), Ok(End::Return)], "{machine}: {code}");
    }
}

#[test]
fn a_precaution_that_llvm_skips_is_only_a_warning_in_its_code() {
    let code = "v_readfirstlane_b32 s0, v0 | image_load v20, v0, s[0:7] dmask:1 | s_endpgm";
    let foreign = |chip| run(&assemble(chip, [code.to_owned()])[0], &Launch { own_code: false, ..LAUNCH });
    let (wave, end) = foreign("gfx700");
    assert_eq!((end, &wave.warnings()[0].cause), (Ok(End::Program), &Cause::Hazard(VmemReadSgprValuDef)));
    assert!(foreign("gfx803").1.unwrap_err().is_fault());
}

#[test]
fn llvm_leaves_no_gap_between_m0_and_a_counter() {
    let code = "s_mov_b32 m0, 0 | ds_append v1 | s_endpgm".to_owned();
    let (wave, end) = run(&assemble("gfx900", [code])[0], &Launch { own_code: false, ..LAUNCH });
    assert_eq!((end, &wave.warnings()[0].cause), (Ok(End::Program), &Cause::Hazard(CounterReadM0)));
}
