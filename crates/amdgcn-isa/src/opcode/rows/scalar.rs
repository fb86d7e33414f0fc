//! The scalar ALU's opcodes.

macro_rules! scalar_rows {
    ($($rows:tt)*) => {
        integer_rows! {
            $($rows)*
            Sop2 (B32 = B32 B32) [WRITES_SCC COMMUTES] {
                SAddU32 "s_add_u32" [0 0 0 0 0 0 0], Gfx12 "s_add_co_u32";
                SAddI32 "s_add_i32" [2 2 2 2 2 2 2], Gfx12 "s_add_co_i32";
                SMinI32 "s_min_i32" [6 6 6 6 6 0x12 0x12];
                SMinU32 "s_min_u32" [7 7 7 7 7 0x13 0x13];
                SMaxI32 "s_max_i32" [8 8 8 8 8 0x14 0x14];
                SMaxU32 "s_max_u32" [9 9 9 9 9 0x15 0x15];
                SAndB32 "s_and_b32" [0xe 0xe 0xc 0xc 0xe 0x16 0x16];
                SOrB32 "s_or_b32" [0x10 0x10 0xe 0xe 0x10 0x18 0x18];
                SXorB32 "s_xor_b32" [0x12 0x12 0x10 0x10 0x12 0x1a 0x1a];
                SNandB32 "s_nand_b32" [0x18 0x18 0x16 0x16 0x18 0x1c 0x1c];
                SNorB32 "s_nor_b32" [0x1a 0x1a 0x18 0x18 0x1a 0x1e 0x1e];
                SXnorB32 "s_xnor_b32" [0x1c 0x1c 0x1a 0x1a 0x1c 0x20 0x20];
                SAbsdiffI32 "s_absdiff_i32" [0x2c 0x2c 0x2a 0x2a 0x2c 6 6];
            }
            Sop2 (B32 = B32 B32) [WRITES_SCC] {
                SSubU32 "s_sub_u32" [1 1 1 1 1 1 1], Gfx12 "s_sub_co_u32";
                SSubI32 "s_sub_i32" [3 3 3 3 3 3 3], Gfx12 "s_sub_co_i32";
                SAndn2B32 "s_andn2_b32" [0x14 0x14 0x12 0x12 0x14 0x22 0x22], Gfx11 "s_and_not1_b32";
                SOrn2B32 "s_orn2_b32" [0x16 0x16 0x14 0x14 0x16 0x24 0x24], Gfx11 "s_or_not1_b32";
                SLshlB32 "s_lshl_b32" [0x1e 0x1e 0x1c 0x1c 0x1e 8 8];
                SLshrB32 "s_lshr_b32" [0x20 0x20 0x1e 0x1e 0x20 0xa 0xa];
                SAshrI32 "s_ashr_i32" [0x22 0x22 0x20 0x20 0x22 0xc 0xc];
                SBfeU32 "s_bfe_u32" [0x27 0x27 0x25 0x25 0x27 0x26 0x26];
                SBfeI32 "s_bfe_i32" [0x28 0x28 0x26 0x26 0x28 0x27 0x27];
                SLshl1AddU32 "s_lshl1_add_u32" [_ _ _ 0x2e 0x2e 0xe 0xe];
                SLshl2AddU32 "s_lshl2_add_u32" [_ _ _ 0x2f 0x2f 0xf 0xf];
                SLshl3AddU32 "s_lshl3_add_u32" [_ _ _ 0x30 0x30 0x10 0x10];
                SLshl4AddU32 "s_lshl4_add_u32" [_ _ _ 0x31 0x31 0x11 0x11];
            }
            Sop2 (B32 = B32 B32) [READS_SCC WRITES_SCC] {
                SAddcU32 "s_addc_u32" [4 4 4 4 4 4 4], Gfx12 "s_add_co_ci_u32";
                SSubbU32 "s_subb_u32" [5 5 5 5 5 5 5], Gfx12 "s_sub_co_ci_u32";
            }
            Sop2 (B32 = B32 B32) [READS_SCC] {
                SCselectB32 "s_cselect_b32" [0xa 0xa 0xa 0xa 0xa 0x30 0x30];
            }
            Sop2 (B64 = B64 B64) [READS_SCC] {
                SCselectB64 "s_cselect_b64" [0xb 0xb 0xb 0xb 0xb 0x31 0x31];
            }
            Sop2 (B32 = B32 B32) [COMMUTES] {
                SMulI32 "s_mul_i32" [0x26 0x26 0x24 0x24 0x26 0x2c 0x2c];
                SMulHiU32 "s_mul_hi_u32" [_ _ _ 0x2c 0x35 0x2d 0x2d];
                SMulHiI32 "s_mul_hi_i32" [_ _ _ 0x2d 0x36 0x2e 0x2e];
            }
            Sop2 (B32 = B32 B32) [] {
                SBfmB32 "s_bfm_b32" [0x24 0x24 0x22 0x22 0x24 0x2a 0x2a];
                SPackLlB32B16 "s_pack_ll_b32_b16" [_ _ _ 0x32 0x32 0x32 0x32];
                SPackLhB32B16 "s_pack_lh_b32_b16" [_ _ _ 0x33 0x33 0x33 0x33];
                SPackHhB32B16 "s_pack_hh_b32_b16" [_ _ _ 0x34 0x34 0x34 0x34];
                SPackHlB32B16 "s_pack_hl_b32_b16" [_ _ _ _ _ 0x35 0x35];
            }
            Sop2 (B64 = B64 B64) [WRITES_SCC COMMUTES] {
                SAndB64 "s_and_b64" [0xf 0xf 0xd 0xd 0xf 0x17 0x17];
                SOrB64 "s_or_b64" [0x11 0x11 0xf 0xf 0x11 0x19 0x19];
                SXorB64 "s_xor_b64" [0x13 0x13 0x11 0x11 0x13 0x1b 0x1b];
                SNandB64 "s_nand_b64" [0x19 0x19 0x17 0x17 0x19 0x1d 0x1d];
                SNorB64 "s_nor_b64" [0x1b 0x1b 0x19 0x19 0x1b 0x1f 0x1f];
                SXnorB64 "s_xnor_b64" [0x1d 0x1d 0x1b 0x1b 0x1d 0x21 0x21];
            }
            Sop2 (B64 = B64 B64) [WRITES_SCC] {
                SAndn2B64 "s_andn2_b64" [0x15 0x15 0x13 0x13 0x15 0x23 0x23], Gfx11 "s_and_not1_b64";
                SOrn2B64 "s_orn2_b64" [0x17 0x17 0x15 0x15 0x17 0x25 0x25], Gfx11 "s_or_not1_b64";
            }
            Sop2 (B64 = B64 B32) [WRITES_SCC] {
                SLshlB64 "s_lshl_b64" [0x1f 0x1f 0x1d 0x1d 0x1f 9 9];
                SLshrB64 "s_lshr_b64" [0x21 0x21 0x1f 0x1f 0x21 0xb 0xb];
                SBfeU64 "s_bfe_u64" [0x29 0x29 0x27 0x27 0x29 0x28 0x28];
            }
            Sop2 (B64 = I64 B32) [WRITES_SCC] {
                SAshrI64 "s_ashr_i64" [0x23 0x23 0x21 0x21 0x23 0xd 0xd];
                SBfeI64 "s_bfe_i64" [0x2a 0x2a 0x28 0x28 0x2a 0x29 0x29];
            }
            Sop2 (B64 = B32 B32) [] {
                SBfmB64 "s_bfm_b64" [0x25 0x25 0x23 0x23 0x25 0x2b 0x2b];
            }
            Sop2 (B64 = B64 B64) [COMMUTES] {
                SAddU64 "s_add_nc_u64" [_ _ _ _ _ _ 0x53];
                SMulU64 "s_mul_u64" [_ _ _ _ _ _ 0x55];
            }
            Sop2 (B64 = B64 B64) [] {
                SSubU64 "s_sub_nc_u64" [_ _ _ _ _ _ 0x54];
            }
            Sop1 (B32 = B32) [] {
                SMovB32 "s_mov_b32" [3 3 0 0 3 0 0];
                SBrevB32 "s_brev_b32" [0xb 0xb 8 8 0xb 4 4];
                SFf0I32B32 "s_ff0_i32_b32" [0x11 0x11 0xe 0xe 0x11 _ _];
                SFf1I32B32 "s_ff1_i32_b32" [0x13 0x13 0x10 0x10 0x13 8 8], Gfx11 "s_ctz_i32_b32";
                SFlbitI32B32 "s_flbit_i32_b32" [0x15 0x15 0x12 0x12 0x15 0xa 0xa], Gfx11 "s_clz_i32_u32";
                SFlbitI32 "s_flbit_i32" [0x17 0x17 0x14 0x14 0x17 0xc 0xc], Gfx11 "s_cls_i32";
                SSextI32I8 "s_sext_i32_i8" [0x19 0x19 0x16 0x16 0x19 0xe 0xe];
                SSextI32I16 "s_sext_i32_i16" [0x1a 0x1a 0x17 0x17 0x1a 0xf 0xf];
            }
            Sop1 (B64 = B64) [] {
                SMovB64 "s_mov_b64" [4 4 1 1 4 1 1];
                SBrevB64 "s_brev_b64" [0xc 0xc 9 9 0xc 5 5];
            }
            Sop1 (B32 = B64) [] {
                SFf0I32B64 "s_ff0_i32_b64" [0x12 0x12 0xf 0xf 0x12 _ _];
                SFf1I32B64 "s_ff1_i32_b64" [0x14 0x14 0x11 0x11 0x14 9 9], Gfx11 "s_ctz_i32_b64";
                SFlbitI32B64 "s_flbit_i32_b64" [0x16 0x16 0x13 0x13 0x16 0xb 0xb], Gfx11 "s_clz_i32_u64";
                SFlbitI32I64 "s_flbit_i32_i64" [0x18 0x18 0x15 0x15 0x18 0xd 0xd], Gfx11 "s_cls_i32_i64";
            }
            Sop1 (B64 = B32) [] {
                SBitreplicateB64B32 "s_bitreplicate_b64_b32" [_ _ _ 0x37 0x3b 0x14 0x14];
            }
            Sop1 (B32 = B32) [WRITES_SCC] {
                SNotB32 "s_not_b32" [7 7 4 4 7 0x1e 0x1e];
                SWqmB32 "s_wqm_b32" [9 9 6 6 9 0x1c 0x1c];
                SQuadmaskB32 "s_quadmask_b32" [0x2c 0x2c 0x28 0x28 0x2c 0x1a 0x1a];
                SBcnt0I32B32 "s_bcnt0_i32_b32" [0xd 0xd 0xa 0xa 0xd 0x16 0x16];
                SBcnt1I32B32 "s_bcnt1_i32_b32" [0xf 0xf 0xc 0xc 0xf 0x18 0x18];
                SAbsI32 "s_abs_i32" [0x34 0x34 0x30 0x30 0x34 0x15 0x15];
            }
            Sop1 (B64 = B64) [WRITES_SCC] {
                SNotB64 "s_not_b64" [8 8 5 5 8 0x1f 0x1f];
                SWqmB64 "s_wqm_b64" [0xa 0xa 7 7 0xa 0x1d 0x1d];
                SQuadmaskB64 "s_quadmask_b64" [0x2d 0x2d 0x29 0x29 0x2d 0x1b 0x1b];
            }
            Sop1 (B32 = B64) [WRITES_SCC] {
                SBcnt0I32B64 "s_bcnt0_i32_b64" [0xe 0xe 0xb 0xb 0xe 0x17 0x17];
                SBcnt1I32B64 "s_bcnt1_i32_b64" [0x10 0x10 0xd 0xd 0x10 0x19 0x19];
            }
            Sop1 (B32 = B32 B32) [READS_SCC TIED] {
                SCmovB32 "s_cmov_b32" [5 5 2 2 5 2 2];
            }
            Sop1 (B64 = B64 B64) [READS_SCC TIED] {
                SCmovB64 "s_cmov_b64" [6 6 3 3 6 3 3];
            }
            Sop1 (B32 = B32 B32) [TIED] {
                SBitset0B32 "s_bitset0_b32" [0x1b 0x1b 0x18 0x18 0x1b 0x10 0x10];
                SBitset1B32 "s_bitset1_b32" [0x1d 0x1d 0x1a 0x1a 0x1d 0x12 0x12];
            }
            Sop1 (B64 = B32 B64) [TIED] {
                SBitset0B64 "s_bitset0_b64" [0x1c 0x1c 0x19 0x19 0x1c 0x11 0x11];
                SBitset1B64 "s_bitset1_b64" [0x1e 0x1e 0x1b 0x1b 0x1e 0x13 0x13];
            }
            Sop1 (B32 = B32) [READS_M0] {
                SMovrelsB32 "s_movrels_b32" [0x2e 0x2e 0x2a 0x2a 0x2e 0x40 0x40];
                SMovreldB32 "s_movreld_b32" [0x30 0x30 0x2c 0x2c 0x30 0x42 0x42];
            }
            Sop1 (B64 = B64) [READS_M0] {
                SMovrelsB64 "s_movrels_b64" [0x2f 0x2f 0x2b 0x2b 0x2f 0x41 0x41];
                SMovreldB64 "s_movreld_b64" [0x31 0x31 0x2d 0x2d 0x31 0x43 0x43];
            }
            Sop1 (B32 = B32) [WRITES_SCC READS_EXEC WRITES_EXEC] {
                SAndSaveexecB32 "s_and_saveexec_b32" [_ _ _ _ 0x3c 0x20 0x20];
                SOrSaveexecB32 "s_or_saveexec_b32" [_ _ _ _ 0x3d 0x22 0x22];
                SXorSaveexecB32 "s_xor_saveexec_b32" [_ _ _ _ 0x3e 0x24 0x24];
                SAndn1SaveexecB32 "s_andn1_saveexec_b32" [_ _ _ _ 0x44 0x2c 0x2c],
                    Gfx11 "s_and_not0_saveexec_b32";
                SAndn2SaveexecB32 "s_andn2_saveexec_b32" [_ _ _ _ 0x3f 0x30 0x30],
                    Gfx11 "s_and_not1_saveexec_b32";
                SOrn1SaveexecB32 "s_orn1_saveexec_b32" [_ _ _ _ 0x45 0x2e 0x2e],
                    Gfx11 "s_or_not0_saveexec_b32";
                SOrn2SaveexecB32 "s_orn2_saveexec_b32" [_ _ _ _ 0x40 0x32 0x32],
                    Gfx11 "s_or_not1_saveexec_b32";
                SAndn1WrexecB32 "s_andn1_wrexec_b32" [_ _ _ _ 0x46 0x34 0x34], Gfx11 "s_and_not0_wrexec_b32";
                SAndn2WrexecB32 "s_andn2_wrexec_b32" [_ _ _ _ 0x47 0x36 0x36], Gfx11 "s_and_not1_wrexec_b32";
            }
            Sop1 (B64 = B64) [WRITES_SCC READS_EXEC WRITES_EXEC] {
                SAndSaveexecB64 "s_and_saveexec_b64" [0x24 0x24 0x20 0x20 0x24 0x21 0x21];
                SOrSaveexecB64 "s_or_saveexec_b64" [0x25 0x25 0x21 0x21 0x25 0x23 0x23];
                SXorSaveexecB64 "s_xor_saveexec_b64" [0x26 0x26 0x22 0x22 0x26 0x25 0x25];
                SAndn1SaveexecB64 "s_andn1_saveexec_b64" [_ _ _ 0x33 0x37 0x2d 0x2d],
                    Gfx11 "s_and_not0_saveexec_b64";
                SAndn2SaveexecB64 "s_andn2_saveexec_b64" [0x27 0x27 0x23 0x23 0x27 0x31 0x31],
                    Gfx11 "s_and_not1_saveexec_b64";
                SOrn1SaveexecB64 "s_orn1_saveexec_b64" [_ _ _ 0x34 0x38 0x2f 0x2f],
                    Gfx11 "s_or_not0_saveexec_b64";
                SOrn2SaveexecB64 "s_orn2_saveexec_b64" [0x28 0x28 0x24 0x24 0x28 0x33 0x33],
                    Gfx11 "s_or_not1_saveexec_b64";
                SAndn1WrexecB64 "s_andn1_wrexec_b64" [_ _ _ 0x35 0x39 0x35 0x35],
                    Gfx11 "s_and_not0_wrexec_b64";
                SAndn2WrexecB64 "s_andn2_wrexec_b64" [_ _ _ 0x36 0x3a 0x37 0x37],
                    Gfx11 "s_and_not1_wrexec_b64";
            }
            Sopc (= B32 B32) [WRITES_SCC] {
                SBitcmp0B32 "s_bitcmp0_b32" [0xc 0xc 0xc 0xc 0xc 0xc 0xc];
                SBitcmp1B32 "s_bitcmp1_b32" [0xd 0xd 0xd 0xd 0xd 0xd 0xd];
            }
            Sopc (= B64 B32) [WRITES_SCC] {
                SBitcmp0B64 "s_bitcmp0_b64" [0xe 0xe 0xe 0xe 0xe 0xe 0xe];
                SBitcmp1B64 "s_bitcmp1_b64" [0xf 0xf 0xf 0xf 0xf 0xf 0xf];
            }
            Sopk (B32 =) [] {
                SMovkI32 "s_movk_i32" [0 0 0 0 0 0 0];
            }
            Sopk (B32 = B32) [READS_SCC TIED] {
                SCmovkI32 "s_cmovk_i32" [2 2 1 1 2 2 2];
            }
            Sopk (B32 = B32) [WRITES_SCC TIED] {
                SAddkI32 "s_addk_i32" [0xf 0xf 0xe 0xe 0xf 0xf 0xf], Gfx12 "s_addk_co_i32";
            }
            Sopk (B32 = B32) [TIED] {
                SMulkI32 "s_mulk_i32" [0x10 0x10 0xf 0xf 0x10 0x10 0x10];
            }
            Sop2 (F32 = F32 F32) [COMMUTES] {
                SAddF32 "s_add_f32" [_ _ _ _ _ 0x40 0x40] if SALU_FLOAT;
                SMulF32 "s_mul_f32" [_ _ _ _ _ 0x44 0x44] if SALU_FLOAT;
                SMinF32 "s_min_f32" [_ _ _ _ _ 0x42 0x42] if SALU_FLOAT, Gfx12 "s_min_num_f32";
                SMaxF32 "s_max_f32" [_ _ _ _ _ 0x43 0x43] if SALU_FLOAT, Gfx12 "s_max_num_f32";
                SMinimumF32 "s_minimum_f32" [_ _ _ _ _ _ 0x4f];
                SMaximumF32 "s_maximum_f32" [_ _ _ _ _ _ 0x50];
            }
            Sop2 (F32 = F32 F32) [] {
                SSubF32 "s_sub_f32" [_ _ _ _ _ 0x41 0x41] if SALU_FLOAT;
            }
            Sop2 (F32 = F32 F32 F32) [COMMUTES TIED] {
                SFmacF32 "s_fmac_f32" [_ _ _ _ _ 0x47 0x47] if SALU_FLOAT;
            }
            Sop2 (F32 = F32 F32 F32) [COMMUTES LITERAL_2] {
                SFmaakF32 "s_fmaak_f32" [_ _ _ _ _ 0x45 0x45] if SALU_FLOAT;
            }
            Sop2 (F32 = F32 F32 F32) [LITERAL_1] {
                SFmamkF32 "s_fmamk_f32" [_ _ _ _ _ 0x46 0x46] if SALU_FLOAT;
            }
            Sop2 (PkF16 = F32 F32) [] {
                SCvtPkrtzF16F32 "s_cvt_pk_rtz_f16_f32" [_ _ _ _ _ 0x48 0x48] if SALU_FLOAT;
            }
            Sop2 (F16 = F16 F16) [COMMUTES] {
                SAddF16 "s_add_f16" [_ _ _ _ _ 0x49 0x49] if SALU_FLOAT;
                SMulF16 "s_mul_f16" [_ _ _ _ _ 0x4d 0x4d] if SALU_FLOAT;
                SMinF16 "s_min_f16" [_ _ _ _ _ 0x4b 0x4b] if SALU_FLOAT, Gfx12 "s_min_num_f16";
                SMaxF16 "s_max_f16" [_ _ _ _ _ 0x4c 0x4c] if SALU_FLOAT, Gfx12 "s_max_num_f16";
                SMinimumF16 "s_minimum_f16" [_ _ _ _ _ _ 0x51];
                SMaximumF16 "s_maximum_f16" [_ _ _ _ _ _ 0x52];
            }
            Sop2 (F16 = F16 F16) [] {
                SSubF16 "s_sub_f16" [_ _ _ _ _ 0x4a 0x4a] if SALU_FLOAT;
            }
            Sop2 (F16 = F16 F16 F16) [COMMUTES TIED] {
                SFmacF16 "s_fmac_f16" [_ _ _ _ _ 0x4e 0x4e] if SALU_FLOAT;
            }
            Sop1 (F32 = F32) [] {
                SCeilF32 "s_ceil_f32" [_ _ _ _ _ 0x60 0x60] if SALU_FLOAT;
                SFloorF32 "s_floor_f32" [_ _ _ _ _ 0x61 0x61] if SALU_FLOAT;
                STruncF32 "s_trunc_f32" [_ _ _ _ _ 0x62 0x62] if SALU_FLOAT;
                SRndneF32 "s_rndne_f32" [_ _ _ _ _ 0x63 0x63] if SALU_FLOAT;
            }
            Sop1 (F16 = F16) [] {
                SCeilF16 "s_ceil_f16" [_ _ _ _ _ 0x6b 0x6b] if SALU_FLOAT;
                SFloorF16 "s_floor_f16" [_ _ _ _ _ 0x6c 0x6c] if SALU_FLOAT;
                STruncF16 "s_trunc_f16" [_ _ _ _ _ 0x6d 0x6d] if SALU_FLOAT;
                SRndneF16 "s_rndne_f16" [_ _ _ _ _ 0x6e 0x6e] if SALU_FLOAT;
            }
            Sop1 (F32 = B32) [] {
                SCvtF32I32 "s_cvt_f32_i32" [_ _ _ _ _ 0x64 0x64] if SALU_FLOAT;
                SCvtF32U32 "s_cvt_f32_u32" [_ _ _ _ _ 0x65 0x65] if SALU_FLOAT;
                SCvtF32F16 "s_cvt_f32_f16" [_ _ _ _ _ 0x69 0x69] if SALU_FLOAT;
                SCvtHiF32F16 "s_cvt_hi_f32_f16" [_ _ _ _ _ 0x6a 0x6a] if SALU_FLOAT;
            }
            Sop1 (B32 = F32) [] {
                SCvtI32F32 "s_cvt_i32_f32" [_ _ _ _ _ 0x66 0x66] if SALU_FLOAT;
                SCvtU32F32 "s_cvt_u32_f32" [_ _ _ _ _ 0x67 0x67] if SALU_FLOAT;
            }
            Sop1 (F16 = F32) [] {
                SCvtF16F32 "s_cvt_f16_f32" [_ _ _ _ _ 0x68 0x68] if SALU_FLOAT;
            }
        }
    };
}
