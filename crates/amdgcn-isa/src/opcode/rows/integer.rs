//! The vector ALU's integer, move and cross-lane opcodes.

macro_rules! integer_rows {
    ($($rows:tt)*) => {
        float_rows! {
            $($rows)*
            Valu (=) [SIDE_EFFECTS] {
                VNop "v_nop" [0x180 0x180 0x140 0x140 0x180 0x180 0x180];
            }
            Valu (B32 = B32) [] {
                VMovB32 "v_mov_b32" [0x181 0x181 0x141 0x141 0x181 0x181 0x181];
                VNotB32 "v_not_b32" [0x1b7 0x1b7 0x16b 0x16b 0x1b7 0x1b7 0x1b7];
                VBfrevB32 "v_bfrev_b32" [0x1b8 0x1b8 0x16c 0x16c 0x1b8 0x1b8 0x1b8];
                VFfbhU32 "v_ffbh_u32" [0x1b9 0x1b9 0x16d 0x16d 0x1b9 0x1b9 0x1b9], Gfx11 "v_clz_i32_u32";
                VFfblB32 "v_ffbl_b32" [0x1ba 0x1ba 0x16e 0x16e 0x1ba 0x1ba 0x1ba], Gfx11 "v_ctz_i32_b32";
                VFfbhI32 "v_ffbh_i32" [0x1bb 0x1bb 0x16f 0x16f 0x1bb 0x1bb 0x1bb], Gfx11 "v_cls_i32";
            }
            Valu (B32 = B32) [READS_M0] {
                VMovrelsB32 "v_movrels_b32" [0x1c3 0x1c3 0x177 _ 0x1c3 0x1c3 0x1c3];
                VMovreldB32 "v_movreld_b32" [0x1c2 0x1c2 0x176 _ 0x1c2 0x1c2 0x1c2];
            }
            Valu (B32 B32 = B32 B32) [SHORT_ONLY TIED] {
                VSwapB32 "v_swap_b32" [_ _ _ 0x191 0x1e5 0x1e5 0x1e5];
            }
            Valu (B16 B16 = B16 B16) [SHORT_ONLY TIED] {
                VSwapB16 "v_swap_b16" [_ _ _ _ _ 0x1e6 _];
            }
            Valu (B32 = F32 F32 Mask) [] {
                VCndmaskB32 "v_cndmask_b32" [0x100 0x100 0x100 0x100 0x101 0x101 0x101];
            }
            Valu (B16 = B16 B16 Mask) [] {
                VCndmaskB16 "v_cndmask_b16" [_ _ _ _ _ 0x25d 0x25d];
            }
            Valu (Scalar = B32) [SHORT_ONLY CROSS_LANE] {
                VReadfirstlaneB32 "v_readfirstlane_b32" [0x182 0x182 0x142 0x142 0x182 0x182 0x182];
            }
            Valu (Scalar = B32 Scalar) [CROSS_LANE] {
                VReadlaneB32 "v_readlane_b32" [0x101 0x101 0x289 0x289 0x360 0x360 0x360];
            }
            Valu (B32 = Scalar Scalar B32) [CROSS_LANE TIED] {
                VWritelaneB32 "v_writelane_b32" [0x102 0x102 0x28a 0x28a 0x361 0x361 0x361];
            }
            Valu (B32 = B32 Scalar Scalar B32) [CROSS_LANE TIED] {
                VPermlane16B32 "v_permlane16_b32" [_ _ _ _ 0x377 0x25b 0x25b];
                VPermlanex16B32 "v_permlanex16_b32" [_ _ _ _ 0x378 0x25c 0x25c];
            }
            Valu (B32 = B32 B32 B32) [CROSS_LANE TIED] {
                VPermlane16VarB32 "v_permlane16_var_b32" [_ _ _ _ _ _ 0x30f];
                VPermlanex16VarB32 "v_permlanex16_var_b32" [_ _ _ _ _ _ 0x310];
            }
            Valu (B32 = B32) [SHORT_ONLY CROSS_LANE] {
                VPermlane64B32 "v_permlane64_b32" [_ _ _ _ _ 0x1e7 0x1e7];
            }
            Valu (B32 = B32 B32) [COMMUTES INT_CLAMP] {
                VAddU32 "v_add_u32" [_ _ _ 0x134 0x125 0x125 0x125], Gfx10 "v_add_nc_u32";
                VAddI32 "v_add_i32" [_ _ _ 0x29c 0x37f 0x326 0x326], Gfx10 "v_add_nc_i32";
                VMulI32I24 "v_mul_i32_i24" [0x109 0x109 0x106 0x106 0x109 0x109 0x109];
                VMulU32U24 "v_mul_u32_u24" [0x10b 0x10b 0x108 0x108 0x10b 0x10b 0x10b];
            }
            Valu (B32 = B32 B32) [INT_CLAMP] {
                VSubU32 "v_sub_u32" [_ _ _ 0x135 0x126 0x126 0x126], Gfx10 "v_sub_nc_u32";
                VSubrevU32 "v_subrev_u32" [_ _ _ 0x136 0x127 0x127 0x127], Gfx10 "v_subrev_nc_u32";
                VSubI32 "v_sub_i32" [_ _ _ 0x29d 0x376 0x325 0x325], Gfx10 "v_sub_nc_i32";
            }
            Valu (B32 Mask = B32 B32) [COMMUTES INT_CLAMP] {
                VAddCoU32 "v_add_i32" [0x125 0x125 0x119 0x119 0x30f 0x300 0x300],
                    Gfx8 "v_add_u32", Gfx9 "v_add_co_u32";
            }
            Valu (B32 Mask = B32 B32) [INT_CLAMP] {
                VSubCoU32 "v_sub_i32" [0x126 0x126 0x11a 0x11a 0x310 0x301 0x301],
                    Gfx8 "v_sub_u32", Gfx9 "v_sub_co_u32";
                VSubrevCoU32 "v_subrev_i32" [0x127 0x127 0x11b 0x11b 0x319 0x302 0x302],
                    Gfx8 "v_subrev_u32", Gfx9 "v_subrev_co_u32";
            }
            Valu (B32 Mask = B32 B32 Mask) [COMMUTES INT_CLAMP] {
                VAddcCoU32 "v_addc_u32" [0x128 0x128 0x11c 0x11c 0x128 0x120 0x120],
                    Gfx9 "v_addc_co_u32", Gfx10 "v_add_co_ci_u32";
            }
            Valu (B32 Mask = B32 B32 Mask) [INT_CLAMP] {
                VSubbCoU32 "v_subb_u32" [0x129 0x129 0x11d 0x11d 0x129 0x121 0x121],
                    Gfx9 "v_subb_co_u32", Gfx10 "v_sub_co_ci_u32";
                VSubbrevCoU32 "v_subbrev_u32" [0x12a 0x12a 0x11e 0x11e 0x12a 0x122 0x122],
                    Gfx9 "v_subbrev_co_u32", Gfx10 "v_subrev_co_ci_u32";
            }
            Valu (B32 = B32 B32) [COMMUTES] {
                VAndB32 "v_and_b32" [0x11b 0x11b 0x113 0x113 0x11b 0x11b 0x11b];
                VOrB32 "v_or_b32" [0x11c 0x11c 0x114 0x114 0x11c 0x11c 0x11c];
                VXorB32 "v_xor_b32" [0x11d 0x11d 0x115 0x115 0x11d 0x11d 0x11d];
                VXnorB32 "v_xnor_b32" [_ _ _ 0x13d 0x11e 0x11e 0x11e] if FMAC_F32;
                VMinI32 "v_min_i32" [0x111 0x111 0x10c 0x10c 0x111 0x111 0x111];
                VMaxI32 "v_max_i32" [0x112 0x112 0x10d 0x10d 0x112 0x112 0x112];
                VMinU32 "v_min_u32" [0x113 0x113 0x10e 0x10e 0x113 0x113 0x113];
                VMaxU32 "v_max_u32" [0x114 0x114 0x10f 0x10f 0x114 0x114 0x114];
                VMulHiI32I24 "v_mul_hi_i32_i24" [0x10a 0x10a 0x107 0x107 0x10a 0x10a 0x10a];
                VMulHiU32U24 "v_mul_hi_u32_u24" [0x10c 0x10c 0x109 0x109 0x10c 0x10c 0x10c];
                VMulLoU32 "v_mul_lo_u32" [0x169 0x169 0x285 0x285 0x169 0x32c 0x32c];
                VMulHiU32 "v_mul_hi_u32" [0x16a 0x16a 0x286 0x286 0x16a 0x32d 0x32d];
                VMulHiI32 "v_mul_hi_i32" [0x16c 0x16c 0x287 0x287 0x16c 0x32e 0x32e];
            }
            Valu (B32 = B32 B32) [] {
                VLshlrevB32 "v_lshlrev_b32" [0x11a 0x11a 0x112 0x112 0x11a 0x118 0x118];
                VLshrrevB32 "v_lshrrev_b32" [0x116 0x116 0x110 0x110 0x116 0x119 0x119];
                VAshrrevI32 "v_ashrrev_i32" [0x118 0x118 0x111 0x111 0x118 0x11a 0x11a];
                VLshlB32 "v_lshl_b32" [0x119 0x119 _ _ _ _ _];
                VLshrB32 "v_lshr_b32" [0x115 0x115 _ _ _ _ _];
                VAshrI32 "v_ashr_i32" [0x117 0x117 _ _ _ _ _];
                VBfmB32 "v_bfm_b32" [0x11e 0x11e 0x293 0x293 0x363 0x31d 0x31d];
                VBcntU32B32 "v_bcnt_u32_b32" [0x122 0x122 0x28b 0x28b 0x364 0x31e 0x31e];
                VMbcntLoU32B32 "v_mbcnt_lo_u32_b32" [0x123 0x123 0x28c 0x28c 0x365 0x31f 0x31f];
                VMbcntHiU32B32 "v_mbcnt_hi_u32_b32" [0x124 0x124 0x28d 0x28d 0x366 0x320 0x320];
                VCvtPkU16U32 "v_cvt_pk_u16_u32" [0x130 0x130 0x297 0x297 0x36a 0x323 0x323];
                VCvtPkI16I32 "v_cvt_pk_i16_i32" [0x131 0x131 0x298 0x298 0x36b 0x324 0x324];
            }
            Valu (B32 = B32 B32 B32) [COMMUTES INT_CLAMP] {
                VMadI32I24 "v_mad_i32_i24" [0x142 0x142 0x1c2 0x1c2 0x142 0x20a 0x20a];
                VMadU32U24 "v_mad_u32_u24" [0x143 0x143 0x1c3 0x1c3 0x143 0x20b 0x20b];
                VSadU8 "v_sad_u8" [0x15a 0x15a 0x1d9 0x1d9 0x15a 0x222 0x222];
                VSadHiU8 "v_sad_hi_u8" [0x15b 0x15b 0x1da 0x1da 0x15b 0x223 0x223];
                VSadU16 "v_sad_u16" [0x15c 0x15c 0x1db 0x1db 0x15c 0x224 0x224];
                VSadU32 "v_sad_u32" [0x15d 0x15d 0x1dc 0x1dc 0x15d 0x225 0x225];
            }
            Valu (B32 = B32 B32 B32) [INT_CLAMP] {
                VMsadU8 "v_msad_u8" [0x171 0x171 0x1e4 0x1e4 0x171 0x239 0x239];
            }
            Valu (B128 = B64 B32 B128) [INT_CLAMP] {
                VMqsadU32U8 "v_mqsad_u32_u8" [_ 0x175 0x1e7 0x1e7 0x175 0x23d 0x23d];
            }
            Valu (B32 = B32 B32 B32) [COMMUTES] {
                VMin3I32 "v_min3_i32" [0x152 0x152 0x1d1 0x1d1 0x152 0x21a 0x21a];
                VMin3U32 "v_min3_u32" [0x153 0x153 0x1d2 0x1d2 0x153 0x21b 0x21b];
                VMax3I32 "v_max3_i32" [0x155 0x155 0x1d4 0x1d4 0x155 0x21d 0x21d];
                VMax3U32 "v_max3_u32" [0x156 0x156 0x1d5 0x1d5 0x156 0x21e 0x21e];
                VMed3I32 "v_med3_i32" [0x158 0x158 0x1d7 0x1d7 0x158 0x220 0x220];
                VMed3U32 "v_med3_u32" [0x159 0x159 0x1d8 0x1d8 0x159 0x221 0x221];
                VMaxminI32 "v_maxmin_i32" [_ _ _ _ _ 0x264 0x264];
                VMaxminU32 "v_maxmin_u32" [_ _ _ _ _ 0x262 0x262];
                VMinmaxI32 "v_minmax_i32" [_ _ _ _ _ 0x265 0x265];
                VMinmaxU32 "v_minmax_u32" [_ _ _ _ _ 0x263 0x263];
                VAdd3U32 "v_add3_u32" [_ _ _ 0x1ff 0x36d 0x255 0x255];
                VOr3B32 "v_or3_b32" [_ _ _ 0x202 0x372 0x258 0x258];
                VXor3B32 "v_xor3_b32" [_ _ _ _ 0x178 0x240 0x240];
                VAndOrB32 "v_and_or_b32" [_ _ _ 0x201 0x371 0x257 0x257];
                VXadU32 "v_xad_u32" [_ _ _ 0x1f3 0x345 0x245 0x245];
                VAddLshlU32 "v_add_lshl_u32" [_ _ _ 0x1fe 0x347 0x247 0x247];
                VLerpU8 "v_lerp_u8" [0x14d 0x14d 0x1cd 0x1cd 0x14d 0x215 0x215];
            }
            Valu (B32 = B32 B32 B32) [] {
                VBfeU32 "v_bfe_u32" [0x148 0x148 0x1c8 0x1c8 0x148 0x210 0x210];
                VBfeI32 "v_bfe_i32" [0x149 0x149 0x1c9 0x1c9 0x149 0x211 0x211];
                VBfiB32 "v_bfi_b32" [0x14a 0x14a 0x1ca 0x1ca 0x14a 0x212 0x212];
                VPermB32 "v_perm_b32" [_ _ 0x1ed 0x1ed 0x344 0x244 0x244];
                VLshlAddU32 "v_lshl_add_u32" [_ _ _ 0x1fd 0x346 0x246 0x246];
                VLshlOrB32 "v_lshl_or_b32" [_ _ _ 0x200 0x36f 0x256 0x256];
            }
            Valu (B32 = B32 B32 B32) [TRUE16_SRC2] {
                VAlignbitB32 "v_alignbit_b32" [0x14e 0x14e 0x1ce 0x1ce 0x14e 0x216 0x216];
                VAlignbyteB32 "v_alignbyte_b32" [0x14f 0x14f 0x1cf 0x1cf 0x14f 0x217 0x217];
            }
            Valu (B64 Mask = B32 B32 B64) [COMMUTES INT_CLAMP] {
                VMadU64U32 "v_mad_u64_u32" [_ 0x176 0x1e8 0x1e8 0x176 0x2fe 0x2fe], Gfx12 "v_mad_co_u64_u32";
            }
            Valu (B64 Mask = B32 B32 I64) [COMMUTES INT_CLAMP] {
                VMadI64I32 "v_mad_i64_i32" [_ 0x177 0x1e9 0x1e9 0x177 0x2ff 0x2ff], Gfx12 "v_mad_co_i64_i32";
            }
            Valu (B64 = B32 B64) [] {
                VLshlrevB64 "v_lshlrev_b64" [_ _ 0x28f 0x28f 0x2ff 0x33c 0x11f];
                VLshrrevB64 "v_lshrrev_b64" [_ _ 0x290 0x290 0x300 0x33d 0x33d];
            }
            Valu (B64 = B32 I64) [] {
                VAshrrevI64 "v_ashrrev_i64" [_ _ 0x291 0x291 0x301 0x33e 0x33e];
            }
            Valu (B64 = B64 B32) [] {
                VLshlB64 "v_lshl_b64" [0x161 0x161 _ _ _ _ _];
                VLshrB64 "v_lshr_b64" [0x162 0x162 _ _ _ _ _];
            }
            Valu (B64 = I64 B32) [] {
                VAshrI64 "v_ashr_i64" [0x163 0x163 _ _ _ _ _];
            }
            Valu (B16 = B16) [] {
                VMovB16 "v_mov_b16" [_ _ _ _ _ 0x19c _];
                VNotB16 "v_not_b16" [_ _ _ _ _ 0x1e9 0x1e9];
            }
            Valu (B32 = B16) [] {
                VCvtI32I16 "v_cvt_i32_i16" [_ _ _ _ _ 0x1ea 0x1ea];
                VCvtU32U16 "v_cvt_u32_u16" [_ _ _ _ _ 0x1eb 0x1eb];
            }
            Valu (B16 = B32) [] {
                VSatPkU8I16 "v_sat_pk_u8_i16" [_ _ _ 0x18f 0x1e2 0x1e2 0x1e2];
            }
            Valu (B16 = B16 B16) [COMMUTES INT_CLAMP] {
                VAddU16 "v_add_u16" [_ _ 0x126 0x126 0x303 0x303 0x303], Gfx10 "v_add_nc_u16";
                VAddI16 "v_add_i16" [_ _ _ 0x29e 0x30d 0x30d 0x30d], Gfx10 "v_add_nc_i16";
            }
            Valu (B16 = B16 B16) [INT_CLAMP] {
                VSubU16 "v_sub_u16" [_ _ 0x127 0x127 0x304 0x304 0x304], Gfx10 "v_sub_nc_u16";
                VSubrevU16 "v_subrev_u16" [_ _ 0x128 0x128 _ _ _];
                VSubI16 "v_sub_i16" [_ _ _ 0x29f 0x30e 0x30e 0x30e], Gfx10 "v_sub_nc_i16";
            }
            Valu (B16 = B16 B16) [COMMUTES] {
                VMulLoU16 "v_mul_lo_u16" [_ _ 0x129 0x129 0x305 0x305 0x305];
                VMinI16 "v_min_i16" [_ _ 0x132 0x132 0x30c 0x30c 0x30c];
                VMaxI16 "v_max_i16" [_ _ 0x130 0x130 0x30a 0x30a 0x30a];
                VMinU16 "v_min_u16" [_ _ 0x131 0x131 0x30b 0x30b 0x30b];
                VMaxU16 "v_max_u16" [_ _ 0x12f 0x12f 0x309 0x309 0x309];
                VAndB16 "v_and_b16" [_ _ _ _ _ 0x362 0x362];
                VOrB16 "v_or_b16" [_ _ _ _ _ 0x363 0x363];
                VXorB16 "v_xor_b16" [_ _ _ _ _ 0x364 0x364];
            }
            Valu (B16 = B16 B16) [] {
                VLshlrevB16 "v_lshlrev_b16" [_ _ 0x12a 0x12a 0x314 0x338 0x338];
                VLshrrevB16 "v_lshrrev_b16" [_ _ 0x12b 0x12b 0x307 0x339 0x339];
                VAshrrevI16 "v_ashrrev_i16" [_ _ 0x12c 0x12c 0x308 0x33a 0x33a];
            }
            Valu (B16 = B16 B16 B16) [COMMUTES INT_CLAMP] {
                VMadU16 "v_mad_u16" [_ _ 0x1eb 0x204 0x340 0x241 0x241];
                VMadI16 "v_mad_i16" [_ _ 0x1ec 0x205 0x35e 0x253 0x253];
                VMadLegacyU16 "v_mad_legacy_u16" [_ _ _ 0x1eb _ _ _];
                VMadLegacyI16 "v_mad_legacy_i16" [_ _ _ 0x1ec _ _ _];
            }
            Valu (B16 = B16 B16 B16) [COMMUTES] {
                VMin3I16 "v_min3_i16" [_ _ _ 0x1f5 0x352 0x24a 0x24a];
                VMin3U16 "v_min3_u16" [_ _ _ 0x1f6 0x353 0x24b 0x24b];
                VMax3I16 "v_max3_i16" [_ _ _ 0x1f8 0x355 0x24d 0x24d];
                VMax3U16 "v_max3_u16" [_ _ _ 0x1f9 0x356 0x24e 0x24e];
                VMed3I16 "v_med3_i16" [_ _ _ 0x1fb 0x358 0x250 0x250];
                VMed3U16 "v_med3_u16" [_ _ _ 0x1fc 0x359 0x251 0x251];
            }
            Valu (B32 = B16 B16 B32) [COMMUTES INT_CLAMP] {
                VMadU32U16 "v_mad_u32_u16" [_ _ _ 0x1f1 0x373 0x259 0x259];
                VMadI32I16 "v_mad_i32_i16" [_ _ _ 0x1f2 0x375 0x25a 0x25a];
            }
            Vop3p (PkB16 = PkB16 PkB16) [PACKED COMMUTES INT_CLAMP] {
                VPkAddU16 "v_pk_add_u16" [_ _ _ 0xa 0xa 0xa 0xa];
                VPkAddI16 "v_pk_add_i16" [_ _ _ 2 2 2 2];
                VPkMulLoU16 "v_pk_mul_lo_u16" [_ _ _ 1 1 1 1];
                VPkMinI16 "v_pk_min_i16" [_ _ _ 8 8 8 8];
                VPkMaxI16 "v_pk_max_i16" [_ _ _ 7 7 7 7];
                VPkMinU16 "v_pk_min_u16" [_ _ _ 0xd 0xd 0xd 0xd];
                VPkMaxU16 "v_pk_max_u16" [_ _ _ 0xc 0xc 0xc 0xc];
            }
            Vop3p (PkB16 = PkB16 PkB16) [PACKED INT_CLAMP] {
                VPkSubU16 "v_pk_sub_u16" [_ _ _ 0xb 0xb 0xb 0xb];
                VPkSubI16 "v_pk_sub_i16" [_ _ _ 3 3 3 3];
                VPkLshlrevB16 "v_pk_lshlrev_b16" [_ _ _ 4 4 4 4];
                VPkLshrrevB16 "v_pk_lshrrev_b16" [_ _ _ 5 5 5 5];
                VPkAshrrevI16 "v_pk_ashrrev_i16" [_ _ _ 6 6 6 6];
            }
            Vop3p (PkB16 = PkB16 PkB16 PkB16) [PACKED COMMUTES INT_CLAMP] {
                VPkMadU16 "v_pk_mad_u16" [_ _ _ 9 9 9 9];
                VPkMadI16 "v_pk_mad_i16" [_ _ _ 0 0 0 0];
            }
            Vop3p (B32 = PkB16 PkB16 B32) [PACKED COMMUTES INT_CLAMP] {
                VDot2I32I16 "v_dot2_i32_i16" [_ _ _ 0x26 0x14 _ _] if DOT;
                VDot2U32U16 "v_dot2_u32_u16" [_ _ _ 0x27 0x15 _ _] if DOT;
            }
            Vop3p (B32 = B32 B32 B32) [PACKED COMMUTES INT_CLAMP] {
                VDot4I32I8 "v_dot4_i32_i8" [_ _ _ 0x28 0x16 _ _] if DOT;
                VDot4U32U8 "v_dot4_u32_u8" [_ _ _ 0x29 0x17 0x17 0x17] if DOT;
                VDot8I32I4 "v_dot8_i32_i4" [_ _ _ 0x2a 0x18 _ _] if DOT;
                VDot8U32U4 "v_dot8_u32_u4" [_ _ _ 0x2b 0x19 0x19 0x19] if DOT;
            }
            Vop3p (B32 = B32 B32 B32) [PACKED INT_CLAMP SIGN_SELECT] {
                VDot4I32Iu8 "v_dot4_i32_iu8" [_ _ _ _ _ 0x16 0x16];
                VDot8I32Iu4 "v_dot8_i32_iu4" [_ _ _ _ _ 0x18 0x18];
            }
            Valu (B32 = B32 B32 B32) [COMMUTES TIED SHORT_ONLY] {
                VDot4cI32I8 "v_dot4c_i32_i8" [_ _ _ 0x139 0x10d _ _] if DOT_ACCUMULATE;
            }
        }
    };
}
