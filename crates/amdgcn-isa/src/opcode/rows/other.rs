//! Program control, cache control, LDS, interpolation and export opcodes.

macro_rules! other_rows {
    ($($rows:tt)*) => {
        define_opcodes! {
            $($rows)*
            Sopp (=) [BRANCH] {
                SBranch "s_branch" [2 2 2 2 2 0x20 0x20];
            }
            Sopp (=) [BRANCH READS_SCC] {
                SCbranchScc0 "s_cbranch_scc0" [4 4 4 4 4 0x21 0x21];
                SCbranchScc1 "s_cbranch_scc1" [5 5 5 5 5 0x22 0x22];
            }
            Sopp (=) [BRANCH READS_VCC] {
                SCbranchVccz "s_cbranch_vccz" [6 6 6 6 6 0x23 0x23];
                SCbranchVccnz "s_cbranch_vccnz" [7 7 7 7 7 0x24 0x24];
            }
            Sopp (=) [BRANCH READS_EXEC] {
                SCbranchExecz "s_cbranch_execz" [8 8 8 8 8 0x25 0x25];
                SCbranchExecnz "s_cbranch_execnz" [9 9 9 9 9 0x26 0x26];
            }
            Sop1 (B64 =) [] {
                SGetpcB64 "s_getpc_b64" [0x1f 0x1f 0x1c 0x1c 0x1f 0x47 0x47];
            }
            Sop1 (= B64) [SIDE_EFFECTS] {
                SSetpcB64 "s_setpc_b64" [0x20 0x20 0x1d 0x1d 0x20 0x48 0x48];
            }
            Sop1 (B64 = B64) [SIDE_EFFECTS] {
                SSwappcB64 "s_swappc_b64" [0x21 0x21 0x1e 0x1e 0x21 0x49 0x49];
            }
            Sopp (=) [SIDE_EFFECTS NO_IMM] {
                SEndpgm "s_endpgm" [1 1 1 1 1 0x30 0x30];
                SCodeEnd "s_code_end" [_ _ _ _ 0x1f 0x1f 0x1f];
                SBarrier "s_barrier" [0xa 0xa 0xa 0xa 0xa 0x3d _];
                SIcacheInv "s_icache_inv" [0x13 0x13 0x13 0x13 0x13 0x3c 0x3c];
                SWaitIdle "s_wait_idle" [_ _ _ _ 0x22 0xa 0xa];
                SSetGprIdxOff "s_set_gpr_idx_off" [_ _ 0x1c 0x1c _ _ _];
            }
            Sopp (=) [SIDE_EFFECTS] {
                SNop "s_nop" [0 0 0 0 0 0 0];
                SSleep "s_sleep" [0xe 0xe 0xe 0xe 0xe 3 3];
                SSetprio "s_setprio" [0xf 0xf 0xf 0xf 0xf 0x35 0x35];
                SSethalt "s_sethalt" [0xd 0xd 0xd 0xd 0xd 2 2];
                STrap "s_trap" [0x12 0x12 0x12 0x12 0x12 0x10 0x10];
                SClause "s_clause" [_ _ _ _ 0x21 5 5];
                SDelayAlu "s_delay_alu" [_ _ _ _ _ 7 7];
                SInstPrefetch "s_inst_prefetch" [_ _ _ _ 0x20 4 _], Gfx11 "s_set_inst_prefetch_distance";
                SRoundMode "s_round_mode" [_ _ _ _ 0x24 0x11 0x11];
                SDenormMode "s_denorm_mode" [_ _ _ _ 0x25 0x12 0x12];
                SBarrierWait "s_barrier_wait" [_ _ _ _ _ _ 0x14];
                SWaitEvent "s_wait_event" [_ _ _ _ _ 0xb 0xb];
                SWaitAlu "s_waitcnt_depctr" [_ _ _ _ 0x23 8 8], Gfx12 "s_wait_alu";
            }
            Sopp (=) [SIDE_EFFECTS WAIT] {
                SWaitcnt "s_waitcnt" [0xc 0xc 0xc 0xc 0xc 9 _];
                SWaitLoadcnt "s_wait_loadcnt" [_ _ _ _ _ _ 0x40];
                SWaitStorecnt "s_wait_storecnt" [_ _ _ _ _ _ 0x41];
                SWaitSamplecnt "s_wait_samplecnt" [_ _ _ _ _ _ 0x42];
                SWaitBvhcnt "s_wait_bvhcnt" [_ _ _ _ _ _ 0x43];
                SWaitExpcnt "s_wait_expcnt" [_ _ _ _ _ _ 0x44];
                SWaitDscnt "s_wait_dscnt" [_ _ _ _ _ _ 0x46];
                SWaitKmcnt "s_wait_kmcnt" [_ _ _ _ _ _ 0x47];
                SWaitLoadcntDscnt "s_wait_loadcnt_dscnt" [_ _ _ _ _ _ 0x48];
                SWaitStorecntDscnt "s_wait_storecnt_dscnt" [_ _ _ _ _ _ 0x49];
            }
            Sopk (=) [SIDE_EFFECTS WAIT] {
                SWaitcntVscnt "s_waitcnt_vscnt" [_ _ _ _ 0x17 0x18 _];
                SWaitcntVmcnt "s_waitcnt_vmcnt" [_ _ _ _ 0x18 0x19 _];
                SWaitcntExpcnt "s_waitcnt_expcnt" [_ _ _ _ 0x19 0x1a _];
                SWaitcntLgkmcnt "s_waitcnt_lgkmcnt" [_ _ _ _ 0x1a 0x1b _];
            }
            Sopp (=) [SIDE_EFFECTS READS_M0] {
                SSendmsg "s_sendmsg" [0x10 0x10 0x10 0x10 0x10 0x36 0x36];
                SSendmsghalt "s_sendmsghalt" [0x11 0x11 0x11 0x11 0x11 0x37 0x37];
            }
            Sop1 (= B32) [SIDE_EFFECTS] {
                SBarrierSignal "s_barrier_signal" [_ _ _ _ _ _ 0x4e];
            }
            Sop1 (B32 =) [SIDE_EFFECTS] {
                SSendmsgRtnB32 "s_sendmsg_rtn_b32" [_ _ _ _ _ 0x4c 0x4c];
            }
            Sop1 (B64 =) [SIDE_EFFECTS] {
                SSendmsgRtnB64 "s_sendmsg_rtn_b64" [_ _ _ _ _ 0x4d 0x4d];
            }
            Sopk (B32 =) [SIDE_EFFECTS] {
                SGetregB32 "s_getreg_b32" [0x12 0x12 0x11 0x11 0x12 0x11 0x11];
            }
            Sopk (= B32) [SIDE_EFFECTS] {
                SSetregB32 "s_setreg_b32" [0x13 0x13 0x12 0x12 0x13 0x12 0x12];
                SSetregImm32B32 "s_setreg_imm32_b32" [0x15 0x15 0x14 0x14 0x15 0x13 0x13];
            }
            Sopc (= B32 B32) [SIDE_EFFECTS] {
                SSetGprIdxOn "s_set_gpr_idx_on" [_ _ 0x11 0x11 _ _ _];
            }
            Smem (B64 =) [SIDE_EFFECTS] {
                SMemtime "s_memtime" [0x1e 0x1e 0x24 0x24 0x24 _ _];
                SMemrealtime "s_memrealtime" [_ _ 0x25 0x25 0x25 _ _];
            }
            Smem (=) [SIDE_EFFECTS] {
                SDcacheInv "s_dcache_inv" [0x1f 0x1f 0x20 0x20 0x20 0x21 0x21];
                SGl1Inv "s_gl1_inv" [_ _ _ _ 0x1f 0x20 _];
            }
            Mubuf (=) [SIDE_EFFECTS] {
                BufferWbinvl1 "buffer_wbinvl1" [0x71 0x71 0x3e 0x3e _ _ _];
                BufferWbinvl1Vol "buffer_wbinvl1_vol" [_ 0x70 0x3f 0x3f _ _ _];
                BufferWbl2 "buffer_wbl2" [_ _ _ 0x28 _ _ _] if GFX90A;
                BufferInvl2 "buffer_invl2" [_ _ _ 0x29 _ _ _] if GFX90A;
                BufferGl0Inv "buffer_gl0_inv" [_ _ _ _ 0x71 0x2b _];
                BufferGl1Inv "buffer_gl1_inv" [_ _ _ _ 0x72 0x2c _];
            }
            Global (=) [SIDE_EFFECTS] {
                GlobalInv "global_inv" [_ _ _ _ _ _ 0x2b];
                GlobalWb "global_wb" [_ _ _ _ _ _ 0x2c];
                GlobalWbinv "global_wbinv" [_ _ _ _ _ _ 0x4f];
            }
            Ds (B32 = B32) [] {
                DsSwizzleB32 "ds_swizzle_b32" [0x35 0x35 0x3d 0x3d 0x35 0x35 0x35];
            }
            Ds (B32 = B32 B32) [] {
                DsPermuteB32 "ds_permute_b32" [_ _ 0x3e 0x3e 0xb2 0xb2 0xb2];
                DsBpermuteB32 "ds_bpermute_b32" [_ _ 0x3f 0x3f 0xb3 0xb3 0xb3];
            }
            Ds (B64 = B32) [LOADS] {
                DsRead2B32 "ds_read2_b32" [0x37 0x37 0x37 0x37 0x37 0x37 0x37], Gfx11 "ds_load_2addr_b32";
                DsRead2st64B32 "ds_read2st64_b32" [0x38 0x38 0x38 0x38 0x38 0x38 0x38],
                    Gfx11 "ds_load_2addr_stride64_b32";
            }
            Ds (B128 = B32) [LOADS] {
                DsRead2B64 "ds_read2_b64" [0x77 0x77 0x77 0x77 0x77 0x77 0x77], Gfx11 "ds_load_2addr_b64";
                DsRead2st64B64 "ds_read2st64_b64" [0x78 0x78 0x78 0x78 0x78 0x78 0x78],
                    Gfx11 "ds_load_2addr_stride64_b64";
            }
            Ds (= B32 B32 B32) [STORES] {
                DsWrite2B32 "ds_write2_b32" [0xe 0xe 0xe 0xe 0xe 0xe 0xe], Gfx11 "ds_store_2addr_b32";
                DsWrite2st64B32 "ds_write2st64_b32" [0xf 0xf 0xf 0xf 0xf 0xf 0xf],
                    Gfx11 "ds_store_2addr_stride64_b32";
            }
            Ds (= B32 B64 B64) [STORES] {
                DsWrite2B64 "ds_write2_b64" [0x4e 0x4e 0x4e 0x4e 0x4e 0x4e 0x4e], Gfx11 "ds_store_2addr_b64";
                DsWrite2st64B64 "ds_write2st64_b64" [0x4f 0x4f 0x4f 0x4f 0x4f 0x4f 0x4f],
                    Gfx11 "ds_store_2addr_stride64_b64";
            }
            Ds (B32 =) [LOADS STORES READS_M0] {
                DsAppend "ds_append" [0x3e 0x3e 0xbe 0xbe 0x3e 0x3e 0x3e];
                DsConsume "ds_consume" [0x3d 0x3d 0xbd 0xbd 0x3d 0x3d 0x3d];
            }
            Ds (B32 = B32) [LOADS STORES READS_M0] {
                DsOrderedCount "ds_ordered_count" [0x3f 0x3f 0xbf 0xbf 0x3f 0x3f _];
            }
            Ds (B64 = B32) [LOADS STORES] {
                DsAddGsRegRtn "ds_add_gs_reg_rtn" [_ _ _ _ _ 0x7a _];
                DsSubGsRegRtn "ds_sub_gs_reg_rtn" [_ _ _ _ _ 0x7b _];
            }
            Vintrp (F32 = F32) [READS_M0] {
                VInterpP1F32 "v_interp_p1_f32" [0 0 0 0 0 _ _];
            }
            Vintrp (F32 = F32 F32) [READS_M0 TIED] {
                VInterpP2F32 "v_interp_p2_f32" [1 1 1 1 1 _ _];
            }
            Vintrp (F32 = B32) [READS_M0] {
                VInterpMovF32 "v_interp_mov_f32" [2 2 2 2 2 _ _];
            }
            InterpF16 (F32 = F32) [READS_M0] {
                VInterpP1llF16 "v_interp_p1ll_f16" [_ _ 0x274 0x274 0x342 _ _];
            }
            InterpF16 (F32 = F32 F16) [READS_M0] {
                VInterpP1lvF16 "v_interp_p1lv_f16" [_ _ 0x275 0x275 0x343 _ _];
            }
            InterpF16 (F16 = F32 F32) [READS_M0] {
                VInterpP2F16 "v_interp_p2_f16" [_ _ 0x276 0x277 0x35a _ _];
                VInterpP2LegacyF16 "v_interp_p2_legacy_f16" [_ _ _ 0x276 _ _ _];
            }
            LdsDir (B32 =) [READS_M0] {
                LdsParamLoad "lds_param_load" [_ _ _ _ _ 0 0], Gfx12 "ds_param_load";
                LdsDirectLoad "lds_direct_load" [_ _ _ _ _ 1 1], Gfx12 "ds_direct_load";
            }
            Vinterp (F32 = F32 F32 F32) [] {
                VInterpP10F32 "v_interp_p10_f32" [_ _ _ _ _ 0 0];
                VInterpP2F32Inreg "v_interp_p2_f32" [_ _ _ _ _ 1 1];
            }
            Vinterp (F32 = F16 F32 F16) [] {
                VInterpP10F16F32 "v_interp_p10_f16_f32" [_ _ _ _ _ 2 2];
                VInterpP10RtzF16F32 "v_interp_p10_rtz_f16_f32" [_ _ _ _ _ 4 4];
            }
            Vinterp (F16 = F16 F32 F32) [] {
                VInterpP2F16F32 "v_interp_p2_f16_f32" [_ _ _ _ _ 3 3];
                VInterpP2RtzF16F32 "v_interp_p2_rtz_f16_f32" [_ _ _ _ _ 5 5];
            }
            Export (=) [SIDE_EFFECTS] {
                Exp "exp" [0 0 0 0 0 0 0], Gfx12 "export";
            }
            Vopd (=) [] {
                VDual "v_dual" [_ _ _ _ _ 0 0];
            }
            Image (=) [] {
                Image "image" [0 0 0 0 0 0 0];
            }
        }
    };
}
