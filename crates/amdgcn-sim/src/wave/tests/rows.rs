//! The vector ALU's two ways to run an operation must agree.

use amdgcn_isa::Reg;
use proptest::prelude::*;

use super::{LAUNCH, assemble, finish, start};
use crate::math::{ModeBits, lanes};
use crate::wave::{Launch, Program};
use crate::world::Word;

/// Each leaves its result in `v4`, and a mask in `vcc_lo` or its bit in `v5`.
const OPERATIONS: &[&str] = &[
    "v_fma_f32 v4, -v0, abs(v1), v2",
    "v_add_f32 v4, s3, v1",
    "v_med3_f32 v4, v0, -abs(v1), 0.5",
    "v_rcp_f32 v4, v0",
    "v_cvt_i32_f32 v4, v0",
    "v_cvt_f32_f16 v4, v0",
    "v_cvt_f32_ubyte1 v4, v0",
    "v_fma_mix_f32 v4, v0, -v1, v2 op_sel:[1,0,0] op_sel_hi:[1,1,0]",
    "v_add_nc_u32_sdwa v4, sext(v0), v1 src0_sel:BYTE_1 src1_sel:WORD_1",
    "v_add_co_ci_u32 v4, vcc_lo, v0, v1, s13",
    "v_div_scale_f32 v4, vcc_lo, v0, v1, v0",
    "v_cndmask_b32 v4, -v0, v1, s13",
    "v_mad_i32_i24 v4, v0, v1, v2",
    "v_bfe_i32 v4, v0, v1, v2",
    "v_min_i32 v4, v0, v1",
    "v_mbcnt_lo_u32_b32 v4, v0, v1",
    "v_dot2_f32_f16 v4, v0, v1, v2 neg_hi:[1,0,0]",
    "v_cmp_nlt_f32 vcc_lo, v0, v1",
    "v_cmp_gt_i32 vcc_lo, v0, v1",
    "v_cmp_class_f32 vcc_lo, v0, v1",
];

fn programs() -> Vec<Program> {
    let complete =
        |operation| format!("s_mov_b32 vcc_lo, 0|{operation}|v_cndmask_b32 v5, 0, 1, vcc_lo|s_endpgm");
    assemble("gfx1030", OPERATIONS.iter().map(complete))
}

#[test]
fn a_whole_wave_gets_what_each_lane_gets_alone() {
    let dword = prop_oneof![any::<u32>(), any::<f32>().prop_map(f32::to_bits), 0..40u32];
    let (programs, sources) = (programs(), prop::collection::vec(prop::collection::vec(dword, 3), 32));
    proptest!(ProptestConfig::with_cases(8), |(sources in sources, exec: u32, denormals in 0..16u16)| {
        let run = |program, exec: u64| {
            let launch = Launch { exec, float_mode: ModeBits(0x100 | denormals << 4), ..LAUNCH };
            let mut wave = start(program, &launch);
            for (lane, dwords) in sources.iter().enumerate() {
                (0..).zip(dwords).for_each(|(index, &bits)| wave.write(Reg::vgpr(index), lane, Word::exact(bits)));
            }
            finish(&mut wave, program).unwrap();
            move |lane| [4, 5].map(|index| wave.read(Reg::vgpr(index), lane))
        };
        for (program, operation) in programs.iter().zip(OPERATIONS) {
            let together = run(program, exec.into());
            for lane in lanes(u32::MAX.into()) {
                let alone = run(program, u64::from(exec) & 1 << lane);
                prop_assert_eq!(together(lane), alone(lane), "{} in lane {}", operation, lane);
            }
        }
    });
}
