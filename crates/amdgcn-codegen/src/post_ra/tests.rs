//! Small programs, and the exact code that each must become.

use amdgcn_isa::Opcode::*;
use amdgcn_isa::{
    Access, Attribute, BufferMods, CmpType, Cond, Inst, LdsDirMods, MemOp, Mods, Opcode, Operand, RegRange,
    Target, ValuMods, encode,
};

use crate::machine::{Block, Program};

fn v(index: u16) -> RegRange {
    RegRange::vgprs(index, 1)
}

fn s(index: u16) -> RegRange {
    RegRange::sgprs(index, 1)
}

fn op(op: Opcode, def: RegRange, srcs: &[RegRange]) -> Inst {
    Inst::new(op, &[def], &srcs.iter().map(|&src| src.into()).collect::<Vec<_>>())
}

fn load(result: u16, address: u16) -> Inst {
    let srcs = [RegRange::sgprs(0, 4).into(), v(address).into(), Operand::Const(0)];
    Inst::new(Buffer(MemOp::Load(Access::B32)), &[v(result)], &srcs)
        .with_mods(Mods::Buffer(BufferMods { offen: true, ..Default::default() }))
}

fn scalar_load(result: u16) -> Inst {
    op(SLoad(Access::B32), s(result), &[RegRange::sgprs(8, 2)])
}

fn branch(op: Opcode, block: u32) -> Inst {
    Inst::new(op, &[], &[Operand::Label(block)])
}

fn end() -> Inst {
    Inst::new(SEndpgm, &[], &[])
}

/// The finished code, with only the mnemonic of any instruction that is no wait or hint.
fn finished(chip: &str, optimize: bool, blocks: &[&[Inst]]) -> String {
    finished_for(Target::from_name(chip).unwrap(), optimize, blocks)
}

fn finished_for(target: Target, optimize: bool, blocks: &[&[Inst]]) -> String {
    let blocks = blocks.iter().map(|insts| Block { insts: insts.to_vec() }).collect();
    let mut program = Program { blocks, ..Program::default() };
    let cx = amdgcn_ir::Context {
        module: &Default::default(),
        target,
        options: Default::default(),
        calls: vec![],
    };
    let passes = [
        (true, super::shrink as fn(&mut Program, &amdgcn_ir::Context<'_>)),
        (optimize, super::form_vopd),
        (true, super::insert_waitcnt),
        (true, super::mitigate_hazards),
        (optimize, super::form_clauses),
        (optimize, super::insert_delay_alu),
    ];
    passes.iter().filter(|(runs, _)| *runs).for_each(|(_, pass)| pass(&mut program, &cx));
    let line = |inst: &Inst| {
        encode(inst, target, &mut Vec::new()).unwrap();
        let text = inst.display(target).to_string();
        let is_whole =
            matches!(inst.mods, Mods::Imm(_) | Mods::Vinterp { .. } | Mods::LdsDir(_) | Mods::Dual { .. });
        if is_whole { text } else { text.split(' ').next().unwrap().to_owned() }
    };
    program.blocks.iter().flat_map(|block| &block.insts).map(line).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_wait_leaves_later_loads_outstanding() {
    let code = [load(1, 0), load(2, 0), op(VNotB32, v(3), &[v(1)])];
    assert_eq!(
        finished("gfx803", false, &[&code]),
        "buffer_load_dword; buffer_load_dword; s_waitcnt vmcnt(1); v_not_b32_e32; s_waitcnt vmcnt(0)"
    );
}

#[test]
fn scalar_loads_are_awaited_together() {
    let code = [scalar_load(0), scalar_load(1), op(SNotB32, s(2), &[s(0)]), op(SNotB32, s(2), &[s(1)])];
    assert_eq!(
        finished("gfx1200", false, &[&code]),
        "s_load_b32; s_load_b32; s_wait_kmcnt 0x0; s_not_b32; s_not_b32"
    );
}

#[test]
fn a_load_is_awaited_round_the_back_edge() {
    let body = [op(VNotB32, v(3), &[v(1)]), load(1, 0), load(2, 0), branch(SCbranchScc0, 0)];
    assert_eq!(
        finished("gfx1030", false, &[&body, &[end()]]),
        "s_waitcnt vmcnt(1); v_not_b32_e32; buffer_load_dword; buffer_load_dword; s_cbranch_scc0; s_endpgm"
    );
}

#[test]
fn a_skipped_load_does_not_loosen_the_wait() {
    let blocks: [&[Inst]; 3] =
        [&[load(1, 0), branch(SCbranchScc0, 2)], &[load(2, 0)], &[op(VNotB32, v(3), &[v(1)]), end()]];
    assert!(finished("gfx1030", false, &blocks).contains("s_waitcnt vmcnt(0); v_not"));
}

#[test]
fn a_fence_waits_only_for_what_is_outstanding() {
    let fence = Inst::new(SWaitcnt, &[], &[]).with_mods(Mods::SoftWait(0));
    assert_eq!(
        finished("gfx1030", false, &[&[fence.clone(), load(1, 0), fence, end()]]),
        "buffer_load_dword; s_waitcnt vmcnt(0); s_endpgm"
    );
}

#[test]
fn an_export_holds_its_data() {
    let code =
        [Inst::new(Exp, &[], &[v(0).into()]), op(VNotB32, v(1), &[v(0)]), op(VNotB32, v(0), &[v(1)]), end()];
    assert_eq!(
        finished("gfx900", false, &[&code]),
        "exp; v_not_b32_e32; s_waitcnt expcnt(0); v_not_b32_e32; s_endpgm"
    );
}

#[test]
fn interpolation_waits_in_its_own_field() {
    let parameter = |result| {
        op(LdsParamLoad, v(result), &[]).with_mods(Mods::LdsDir(LdsDirMods::new(Attribute::default())))
    };
    let interpolate = op(VInterpP10F32, v(4), &[v(2), v(0), v(2)])
        .with_mods(Mods::Vinterp { valu: ValuMods::NONE, wait_exp: 7 });
    assert_eq!(
        finished(
            "gfx1100",
            false,
            &[&[op(VNotB32, v(5), &[v(3)]), parameter(2), parameter(3), interpolate, end()]]
        ),
        "v_not_b32_e32; lds_param_load v2, attr0.x wait_vdst:15; lds_param_load v3, attr0.x wait_vdst:0; \
         v_interp_p10_f32 v4, v2, v0, v2 wait_exp:1; s_endpgm"
    );
}

#[test]
fn a_descriptor_from_the_valu_needs_five_states_on_the_shortest_path() {
    let first = [op(VReadfirstlaneB32, s(0), &[v(0)]), branch(SCbranchScc0, 2)];
    assert_eq!(
        finished("gfx803", false, &[&first, &[op(SNotB32, s(9), &[s(9)])], &[load(1, 0), end()]]),
        "v_readfirstlane_b32; s_cbranch_scc0; s_not_b32; s_nop 3; buffer_load_dword; s_endpgm"
    );
}

#[test]
fn a_replayed_run_keeps_its_sources() {
    let code = [load(1, 0), load(0, 2), end()];
    assert_eq!(
        finished("gfx900", false, &[&code]),
        "buffer_load_dword; s_nop 0; buffer_load_dword; s_endpgm"
    );
    assert_eq!(
        finished("gfx1030", true, &[&code]),
        "s_clause 0x1; buffer_load_dword; buffer_load_dword; s_endpgm"
    );
}

#[test]
fn each_generation_gets_its_own_drain() {
    let descriptor = [load(1, 0), op(SNotB32, s(0), &[s(0)]), op(VNotB32, v(2), &[s(0)]), end()];
    assert!(finished("gfx1010", false, &[&descriptor]).contains("depctr_vm_vsrc(0); s_not"));
    assert!(!finished("gfx1030", false, &[&descriptor]).contains("depctr"));
    let transcendental = [op(VRcpF32, v(1), &[v(0)]), op(VNotB32, v(2), &[v(1)]), end()];
    assert!(finished("gfx1100", false, &[&transcendental]).contains("depctr_va_vdst(0); v_not"));
    assert!(!finished("gfx1150", false, &[&transcendental]).contains("depctr"));
    let rewritten =
        [op(VNotB32, v(0), &[s(0)]), op(SNotB32, s(1), &[s(2)]), op(VNotB32, v(0), &[s(1)]), end()];
    assert!(finished("gfx1200", false, &[&rewritten]).contains("s_wait_alu depctr_sa_sdst(0); v_not"));
}

#[test]
fn the_salu_waits_for_a_lane_mask_that_the_valu_has_overwritten() {
    let (target, vcc) = (Target::from_name("gfx1100").unwrap(), super::regs::VCC);
    for compared in [v(1), s(0)] {
        let code = [
            op(VCndmaskB32, v(0), &[v(0), v(1), vcc]),
            op(VCmp(Cond::Eq, CmpType::U32), vcc, &[compared, v(0)]),
            op(SNotB64, RegRange::sgprs(2, 2), &[vcc]),
            op(VNotB32, v(0), &[s(2)]),
            end(),
        ];
        assert_eq!(
            finished_for(target.with_feature("wavefrontsize64", true).unwrap(), false, &[&code]),
            "v_cndmask_b32_e32; v_cmp_eq_u32_e32; s_waitcnt_depctr depctr_va_vcc(0); s_not_b64; v_not_b32_e32; s_endpgm"
        );
    }
}

#[test]
fn a_scalar_load_spoils_vccz_on_the_oldest_chips() {
    let compare = op(VCmp(Cond::Eq, CmpType::U32), super::regs::VCC, &[v(0), v(1)]);
    assert_eq!(
        finished("gfx700", false, &[&[scalar_load(0), compare, branch(SCbranchVccz, 1)], &[end()]]),
        "s_load_dword; v_cmp_eq_u32_e32; s_waitcnt lgkmcnt(0); s_mov_b64; s_cbranch_vccz; s_endpgm"
    );
}

#[test]
fn encodings_shrink() {
    let code = [
        op(VSubF32, v(0), &[v(1), s(0)]),
        op(VFmaF32, v(0), &[v(1), s(0), v(0)]),
        Inst::new(VFmaF32, &[v(0)], &[Operand::Const(0x4049_0fdb), v(1).into(), v(2).into()]),
        Inst::new(VMovB32, &[v(0)], &[Operand::Const(1 << 31)]),
        Inst::new(SCmp(Cond::Lt, CmpType::U32), &[], &[Operand::Const(40_000), s(0).into()]),
    ];
    assert_eq!(
        finished("gfx1030", false, &[&code]),
        "v_subrev_f32_e32; v_fmac_f32_e32; v_fmamk_f32; v_bfrev_b32_e32; s_cmpk_gt_u32 s0, 0x9c40"
    );
}

#[test]
fn independent_instructions_issue_together() {
    let code =
        [op(VMulF32, v(8), &[v(0), v(1)]), op(VNotB32, v(7), &[v(8)]), op(VAddF32, v(9), &[v(4), v(5)])];
    assert_eq!(
        finished("gfx1100", true, &[&code]),
        "v_dual_mul_f32 v8, v0, v1 :: v_dual_add_f32 v9, v5, v4; s_delay_alu instid0(VALU_DEP_1); v_not_b32_e32"
    );
}
