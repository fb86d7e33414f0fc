//! What instructions compute, in the cases that real shaders seldom reach.

use amdgcn_isa::{Inst, OpFlags, Opcode, Target, Unit};

use super::{LAUNCH, assemble, run};
use crate::wave::semantics::Semantics;
use crate::world::Word;

/// Each program must leave its value in lane 5 of `v0`.
fn check(machine: &str, cases: &[(&str, u32)]) {
    let programs = assemble(machine, cases.iter().map(|(code, _)| format!("{code} | s_endpgm")));
    for (&(code, expected), program) in cases.iter().zip(&programs) {
        let (wave, end) = run(program, &LAUNCH);
        end.unwrap_or_else(|stop| panic!("{machine}: {code}: {stop}"));
        assert_eq!(wave.read(amdgcn_isa::Reg::vgpr(0), 5), Word::exact(expected), "{machine}: {code}");
    }
}

#[test]
fn a_swap_by_exclusive_or_keeps_a_value_beside_an_undefined_register() {
    let swap = "v_xor_b32 v0, v0, v20 | v_xor_b32 v20, v0, v20 | v_xor_b32 v0, v0, v20 | s_endpgm";
    let (wave, _) = run(&assemble("gfx803", [swap.to_owned()])[0], &LAUNCH);
    let [first, second] = [0, 20].map(|index| wave.read(amdgcn_isa::Reg::vgpr(index), 5));
    assert_eq!((first.is_exact(), second), (false, Word::exact(5)));
}

#[test]
fn a_blend_of_masks_is_defined_where_both_sides_hold() {
    let blend = |between| {
        format!(
            "s_and_b32 s0, s20, s7 | {between} | s_andn2_b32 s1, s13, s20 | s_or_b32 s0, s0, s1 | s_endpgm"
        )
    };
    let programs = assemble("gfx1030", ["s_nop 0", "s_mov_b32 s20, s21"].map(blend));
    let [same, changed] =
        [0, 1].map(|index| run(&programs[index], &LAUNCH).0.read(amdgcn_isa::Reg::sgpr(0), 0));
    assert_eq!((same.unknown, same.bits & 0b101, changed.unknown), (0b1010, 0b101, 0b1111));
}

#[test]
fn pairs_of_singles() {
    let setup = "v_mov_b32 v2, 2.0 | v_mov_b32 v3, 4.0";
    check(
        "gfx90a",
        &[
            ("v_pk_mov_b32 v[0:1], v[2:3], v[4:5] op_sel:[1,0]", 0x305),
            ("v_pk_mov_b32 v[0:1], v[2:3], v[0:1] op_sel:[1,0] | v_mov_b32 v0, v1", 5),
            (&format!("{setup} | v_pk_mul_f32 v[0:1], v[2:3], v[2:3] op_sel:[0,1]"), 8f32.to_bits()),
            (
                &format!(
                    "{setup} | v_pk_add_f32 v[4:5], v[2:3], 1.0 op_sel_hi:[1,0] neg_hi:[1,0] | v_mov_b32 v0, v5"
                ),
                (-3f32).to_bits(),
            ),
        ],
    );
}

#[test]
fn a_minimum_is_the_same_in_every_rounding_mode() {
    check("gfx1030", &[("s_round_mode 3 | v_min_f32 v0, 2.0, v0", 5)]);
    check("gfx1030", &[("s_round_mode 12 | v_cvt_f64_f32 v[0:1], 2.0 | v_mov_b32 v0, v1", 0x4000_0000)]);
}

#[test]
fn scalar_arithmetic() {
    let cases = [
        ("s_add_u32 s0, -1, 3 | s_addc_u32 s0, s0, 4", 7),
        ("s_sub_u32 s0, 1, 2 | s_subb_u32 s0, 9, 1", 7),
        ("s_add_i32 s0, 0x7fffffff, 1 | s_cselect_b32 s0, 5, 6", 5),
        ("s_and_b32 s0, 1, 2 | s_cselect_b32 s0, 5, 6", 6),
        ("s_mov_b32 s1, 0xf0 | s_bfe_i32 s0, s1, 0x40004", u32::MAX),
        ("s_bfm_b32 s0, 3, 4", 0x70),
        ("s_flbit_i32_b32 s0, 1", 31),
        ("s_ff1_i32_b64 s0, 0", u32::MAX),
        ("s_lshl_b64 s[0:1], 3, 31 | s_mov_b32 s0, s1", 1),
        ("s_wqm_b32 s0, 0x102", 0xf0f),
        ("s_movk_i32 s0, 0x8000", 0xffff_8000),
        ("s_mov_b32 s0, 0x8000 | s_cmpk_eq_u32 s0, 0x8000 | s_cselect_b32 s0, 1, 2", 1),
        ("s_and_saveexec_b32 s0, 32", !8),
        ("s_mov_b32 m0, 3 | s_movrels_b32 s0, s4", 7),
        ("s_getpc_b64 s[0:1]", 0x1004),
    ];
    let moved = cases.map(|(code, value)| (format!("{code} | v_mov_b32 v0, s0"), value));
    check("gfx1030", &moved.each_ref().map(|(code, value)| (code.as_str(), *value)));
}

#[test]
fn vector_arithmetic_and_modifiers() {
    check(
        "gfx1030",
        &[
            ("v_sub_nc_u32_e64 v0, 1, v1 clamp", 0),
            ("v_add_co_u32 v0, vcc_lo, -1, v1 | v_add_co_ci_u32 v0, vcc_lo, 0, v2, vcc_lo", 0x206),
            ("v_mul_i32_i24 v0, 0xffffff, v0", -5i32 as u32),
            ("v_mad_u64_u32 v[20:21], s20, -1, 4, 4 | v_mov_b32 v0, v21", 4),
            ("v_alignbit_b32 v0, 1, 0, 28", 16),
            ("v_perm_b32 v0, v1, v2, 0x0d0c0501", 0xff00_0102),
            ("v_mbcnt_lo_u32_b32 v0, exec_lo, 0", 4),
            ("v_add_f32_e64 v0, -abs(2.0), 0.5", (-1.5f32).to_bits()),
            ("v_add_f32_e64 v0, 2.0, 0.5 clamp", 1f32.to_bits()),
            ("v_add_f32_e64 v0, 2.0, 0.5 mul:2", 2.5f32.to_bits()),
            ("s_denorm_mode 0 | v_add_f32_e64 v0, 2.0, 0.5 mul:2", 5f32.to_bits()),
            ("v_mul_f32 v0, 1.0, v0", 5),
            ("s_denorm_mode 12 | v_mul_f32 v0, 1.0, v0", 0),
            ("v_cvt_u32_f32 v0, -1.0", 0),
            ("v_cvt_pkrtz_f16_f32_e64 v0, 0x477fff00, 1.0", 0x3c00_7bff),
            ("v_pk_add_u16 v0, v1, v2 op_sel:[1,0] op_sel_hi:[0,0]", 0x030a_0205),
            (
                "v_mov_b32 v1, 0x40003c00 | v_fma_mix_f32 v0, v1, 2.0, v1 op_sel:[1,0,0] op_sel_hi:[1,0,1]",
                5f32.to_bits(),
            ),
            (
                "v_or_b32_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1 src1_sel:BYTE_1",
                0x3_0005,
            ),
            ("s_mov_b32 m0, 2 | v_movrels_b32 v0, v1", 0x305),
        ],
    );
}

#[test]
fn a_half_result_keeps_the_other_half_from_gfx10_on() {
    let code = "v_mov_b32 v0, -1 | v_add_f16_e64 v0, 1.0, 1.0";
    check("gfx900", &[(code, 0x4000)]);
    check("gfx1030", &[(code, 0xffff_4000)]);
}

#[test]
fn lanes_exchange_values() {
    check(
        "gfx1100",
        &[
            ("v_mov_b32_dpp v0, v1 quad_perm:[3,2,1,0]", 0x106),
            ("v_mov_b32_dpp v0, v1 row_shr:1", 0x104),
            ("v_mov_b32_dpp v0, v1 row_shr:2", 5),
            ("v_mov_b32_dpp v0, v1 row_shr:2 bound_ctrl:1", 0),
            ("v_mov_b32_dpp v0, v1 row_shr:2 fi:1", 0x103),
            ("v_mov_b32_dpp v0, v1 row_mirror bank_mask:0xd", 5),
            ("v_mov_b32_dpp v0, v1 dpp8:[0,0,0,0,0,7,0,0]", 0x107),
            ("v_permlanex16_b32 v0, v1, 0x900000, 0", 0x119),
            ("v_readlane_b32 s0, v2, 3 | v_writelane_b32 v0, s0, 5", 0x203),
            ("ds_swizzle_b32 v0, v1 offset:swizzle(SWAP,4) | s_waitcnt 0", 0x101),
            ("v_mov_b32 v2, 36 | ds_bpermute_b32 v0, v2, v1 | s_waitcnt 0", 0x109),
            ("v_dual_mov_b32 v1, v2 :: v_dual_mov_b32 v0, v1", 0x105),
        ],
    );
}

#[test]
fn memory_holds_what_was_stored() {
    check(
        "gfx1030",
        &[
            (
                "v_lshlrev_b32 v4, 4, v0 | ds_write2_b32 v4, v1, v2 offset1:2 | ds_read_b32 v0, v4 offset:8 | s_waitcnt 0",
                0x205,
            ),
            (
                "v_mov_b32 v1, 0x80 | global_store_byte v0, v1, s[0:1] | global_load_sbyte v0, v0, s[0:1] | s_waitcnt 0",
                !0x7f,
            ),
            (
                "scratch_store_dword off, v1, s4 | scratch_load_short_d16_hi v0, off, s4 | s_waitcnt 0",
                0x0105_0005,
            ),
            (
                "v_mov_b32 v0, 1 | buffer_store_dword v0, off, s[0:3], 0 | buffer_atomic_add v0, off, s[0:3], 0 glc | s_waitcnt 0",
                5,
            ),
            (
                "image_store v[4:5], v[0:1], s[0:7] dmask:0x6 dim:2D | image_load v0, v[0:1], s[0:7] dmask:0x4 dim:2D | s_waitcnt 0",
                0x505,
            ),
        ],
    );
}

#[test]
fn every_arithmetic_instruction_has_a_meaning() {
    use Opcode::*;
    let target = Target::from_name("gfx1030").unwrap();
    let computes = |op: &Opcode| {
        let inst = Inst::new(*op, &[], &[]);
        matches!(inst.unit(), Unit::Salu | Unit::Valu)
            && !op.info().has(OpFlags::SIDE_EFFECTS)
            && *op != VDual
            && op.info().defs != [amdgcn_isa::OperandType::PkF32]
    };
    let missing = Opcode::all().filter(computes).filter(|&op| Semantics::of(op).is_none());
    let is_special = |name: &String| {
        ["lane", "interp", "movrel", "swap", "pc_", "reg_", "mqsad"].iter().any(|it| name.contains(it))
    };
    let missing: Vec<_> = missing.map(|op| op.name(target)).filter(|name| !is_special(name)).collect();
    assert_eq!(missing, [""; 0]);
}
