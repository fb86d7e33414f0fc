//! The vector ALU's opcodes for halves and f32s.

macro_rules! float_rows {
    ($($rows:tt)*) => {
        double_rows! {
            $($rows)*
            Valu (F32 = F32 F32) [COMMUTES] {
                VAddF32 "v_add_f32" [0x103 0x103 0x101 0x101 0x103 0x103 0x103];
                VMulF32 "v_mul_f32" [0x108 0x108 0x105 0x105 0x108 0x108 0x108];
                VMinF32 "v_min_f32" [0x10f 0x10f 0x10a 0x10a 0x10f 0x10f 0x115], Gfx12 "v_min_num_f32";
                VMaxF32 "v_max_f32" [0x110 0x110 0x10b 0x10b 0x110 0x110 0x116], Gfx12 "v_max_num_f32";
                VMinimumF32 "v_minimum_f32" [_ _ _ _ _ _ 0x365];
                VMaximumF32 "v_maximum_f32" [_ _ _ _ _ _ 0x366];
                VMulLegacyF32 "v_mul_legacy_f32" [0x107 0x107 0x104 0x104 0x107 0x107 0x107],
                    Gfx11 "v_mul_dx9_zero_f32";
            }
            Valu (F32 = F32 F32) [] {
                VSubF32 "v_sub_f32" [0x104 0x104 0x102 0x102 0x104 0x104 0x104];
                VSubrevF32 "v_subrev_f32" [0x105 0x105 0x103 0x103 0x105 0x105 0x105];
                VMinLegacyF32 "v_min_legacy_f32" [0x10d 0x10d _ _ _ _ _];
                VMaxLegacyF32 "v_max_legacy_f32" [0x10e 0x10e _ _ _ _ _];
            }
            Valu (F32 = F32 F32 F32) [COMMUTES] {
                VFmaF32 "v_fma_f32" [0x14b 0x14b 0x1cb 0x1cb 0x14b 0x213 0x213];
                VMadF32 "v_mad_f32" [0x141 0x141 0x1c1 0x1c1 0x141 _ _] if MAD_F32;
                VMadLegacyF32 "v_mad_legacy_f32" [0x140 0x140 0x1c0 0x1c0 0x140 _ _] if MAD_F32;
                VFmaLegacyF32 "v_fma_legacy_f32" [_ _ _ _ 0x140 0x209 0x209] if GFX10_3,
                    Gfx11 "v_fma_dx9_zero_f32";
                VMin3F32 "v_min3_f32" [0x151 0x151 0x1d0 0x1d0 0x151 0x219 0x229], Gfx12 "v_min3_num_f32";
                VMax3F32 "v_max3_f32" [0x154 0x154 0x1d3 0x1d3 0x154 0x21c 0x22a], Gfx12 "v_max3_num_f32";
                VMed3F32 "v_med3_f32" [0x157 0x157 0x1d6 0x1d6 0x157 0x21f 0x231], Gfx12 "v_med3_num_f32";
                VMinmaxF32 "v_minmax_f32" [_ _ _ _ _ 0x25f 0x268], Gfx12 "v_minmax_num_f32";
                VMaxminF32 "v_maxmin_f32" [_ _ _ _ _ 0x25e 0x269], Gfx12 "v_maxmin_num_f32";
                VMinimum3F32 "v_minimum3_f32" [_ _ _ _ _ _ 0x22d];
                VMaximum3F32 "v_maximum3_f32" [_ _ _ _ _ _ 0x22e];
                VMinimummaximumF32 "v_minimummaximum_f32" [_ _ _ _ _ _ 0x26c];
                VMaximumminimumF32 "v_maximumminimum_f32" [_ _ _ _ _ _ 0x26d];
            }
            Valu (F32 = F32 F32 F32) [COMMUTES TIED] {
                VMacF32 "v_mac_f32" [0x11f 0x11f 0x116 0x116 0x11f _ _] if MAD_F32;
                VFmacF32 "v_fmac_f32" [_ _ _ 0x13b 0x12b 0x12b 0x12b] if FMAC_F32;
                VMacLegacyF32 "v_mac_legacy_f32" [0x106 0x106 _ _ 0x106 _ _] if MAD_F32;
                VFmacLegacyF32 "v_fmac_legacy_f32" [_ _ _ _ 0x106 0x106 _] if GFX10_3,
                    Gfx11 "v_fmac_dx9_zero_f32";
            }
            Valu (F32 = F32 F32 F32) [COMMUTES SHORT_ONLY LITERAL_2] {
                VMadakF32 "v_madak_f32" [0x121 0x121 0x118 0x118 0x121 _ _] if MAD_F32;
                VFmaakF32 "v_fmaak_f32" [_ _ _ _ 0x12d 0x12d 0x12d];
            }
            Valu (F32 = F32 F32 F32) [SHORT_ONLY LITERAL_1] {
                VMadmkF32 "v_madmk_f32" [0x120 0x120 0x117 0x117 0x120 _ _] if MAD_F32;
                VFmamkF32 "v_fmamk_f32" [_ _ _ _ 0x12c 0x12c 0x12c];
            }
            Valu (F32 = F32 F32 F32) [] {
                VDivFixupF32 "v_div_fixup_f32" [0x15f 0x15f 0x1de 0x1de 0x15f 0x227 0x227];
                VCubeidF32 "v_cubeid_f32" [0x144 0x144 0x1c4 0x1c4 0x144 0x20c 0x20c];
                VCubescF32 "v_cubesc_f32" [0x145 0x145 0x1c5 0x1c5 0x145 0x20d 0x20d];
                VCubetcF32 "v_cubetc_f32" [0x146 0x146 0x1c6 0x1c6 0x146 0x20e 0x20e];
                VCubemaF32 "v_cubema_f32" [0x147 0x147 0x1c7 0x1c7 0x147 0x20f 0x20f];
            }
            Valu (F32 = F32) [] {
                VFractF32 "v_fract_f32" [0x1a0 0x1a0 0x15b 0x15b 0x1a0 0x1a0 0x1a0];
                VTruncF32 "v_trunc_f32" [0x1a1 0x1a1 0x15c 0x15c 0x1a1 0x1a1 0x1a1];
                VCeilF32 "v_ceil_f32" [0x1a2 0x1a2 0x15d 0x15d 0x1a2 0x1a2 0x1a2];
                VRndneF32 "v_rndne_f32" [0x1a3 0x1a3 0x15e 0x15e 0x1a3 0x1a3 0x1a3];
                VFloorF32 "v_floor_f32" [0x1a4 0x1a4 0x15f 0x15f 0x1a4 0x1a4 0x1a4];
                VFrexpMantF32 "v_frexp_mant_f32" [0x1c0 0x1c0 0x174 0x174 0x1c0 0x1c0 0x1c0];
            }
            Valu (F32 = F32) [TRANSCENDENTAL] {
                VExpF32 "v_exp_f32" [0x1a5 0x1a5 0x160 0x160 0x1a5 0x1a5 0x1a5];
                VLogF32 "v_log_f32" [0x1a7 0x1a7 0x161 0x161 0x1a7 0x1a7 0x1a7];
                VRcpF32 "v_rcp_f32" [0x1aa 0x1aa 0x162 0x162 0x1aa 0x1aa 0x1aa];
                VRsqF32 "v_rsq_f32" [0x1ae 0x1ae 0x164 0x164 0x1ae 0x1ae 0x1ae];
                VSqrtF32 "v_sqrt_f32" [0x1b3 0x1b3 0x167 0x167 0x1b3 0x1b3 0x1b3];
                VSinF32 "v_sin_f32" [0x1b5 0x1b5 0x169 0x169 0x1b5 0x1b5 0x1b5];
                VCosF32 "v_cos_f32" [0x1b6 0x1b6 0x16a 0x16a 0x1b6 0x1b6 0x1b6];
                VRcpIflagF32 "v_rcp_iflag_f32" [0x1ab 0x1ab 0x163 0x163 0x1ab 0x1ab 0x1ab];
                VRcpLegacyF32 "v_rcp_legacy_f32" [0x1a9 0x1a9 _ _ _ _ _];
                VRsqLegacyF32 "v_rsq_legacy_f32" [0x1ad 0x1ad _ _ _ _ _];
                VRsqClampF32 "v_rsq_clamp_f32" [0x1ac 0x1ac _ _ _ _ _];
                VLogClampF32 "v_log_clamp_f32" [0x1a6 0x1a6 _ _ _ _ _];
            }
            Valu (Scalar = F32) [TRANSCENDENTAL] {
                VSExpF32 "v_s_exp_f32" [_ _ _ _ _ _ 0x280];
                VSLogF32 "v_s_log_f32" [_ _ _ _ _ _ 0x282];
                VSRcpF32 "v_s_rcp_f32" [_ _ _ _ _ _ 0x284];
                VSRsqF32 "v_s_rsq_f32" [_ _ _ _ _ _ 0x286];
                VSSqrtF32 "v_s_sqrt_f32" [_ _ _ _ _ _ 0x288];
            }
            Valu (F32 = F32 B32) [] {
                VLdexpF32 "v_ldexp_f32" [0x12b 0x12b 0x288 0x288 0x362 0x31c 0x31c];
            }
            Valu (B32 = F32) [] {
                VCvtI32F32 "v_cvt_i32_f32" [0x188 0x188 0x148 0x148 0x188 0x188 0x188];
                VCvtU32F32 "v_cvt_u32_f32" [0x187 0x187 0x147 0x147 0x187 0x187 0x187];
                VFrexpExpI32F32 "v_frexp_exp_i32_f32" [0x1bf 0x1bf 0x173 0x173 0x1bf 0x1bf 0x1bf];
                VCvtRpiI32F32 "v_cvt_rpi_i32_f32" [0x18c 0x18c 0x14c 0x14c 0x18c 0x18c 0x18c],
                    Gfx11 "v_cvt_nearest_i32_f32";
                VCvtFlrI32F32 "v_cvt_flr_i32_f32" [0x18d 0x18d 0x14d 0x14d 0x18d 0x18d 0x18d],
                    Gfx11 "v_cvt_floor_i32_f32";
            }
            Valu (F32 = B32) [] {
                VCvtF32I32 "v_cvt_f32_i32" [0x185 0x185 0x145 0x145 0x185 0x185 0x185];
                VCvtF32U32 "v_cvt_f32_u32" [0x186 0x186 0x146 0x146 0x186 0x186 0x186];
                VCvtF32Ubyte0 "v_cvt_f32_ubyte0" [0x191 0x191 0x151 0x151 0x191 0x191 0x191];
                VCvtF32Ubyte1 "v_cvt_f32_ubyte1" [0x192 0x192 0x152 0x152 0x192 0x192 0x192];
                VCvtF32Ubyte2 "v_cvt_f32_ubyte2" [0x193 0x193 0x153 0x153 0x193 0x193 0x193];
                VCvtF32Ubyte3 "v_cvt_f32_ubyte3" [0x194 0x194 0x154 0x154 0x194 0x194 0x194];
                VCvtOffF32I4 "v_cvt_off_f32_i4" [0x18e 0x18e 0x14e 0x14e 0x18e 0x18e 0x18e];
            }
            Valu (Mask = F32 B32) [] {
                VCmpClassF32 "v_cmp_class_f32" [0x88 0x88 0x10 0x10 0x88 0x7e 0x7e];
            }
            Valu (Mask = F32 B32) [WRITES_EXEC] {
                VCmpxClassF32 "v_cmpx_class_f32" [0x98 0x98 0x11 0x11 0x98 0xfe 0xfe];
            }
            Valu (PkB16 = F32 F32) [] {
                VCvtPknormI16F32 "v_cvt_pknorm_i16_f32" [0x12d 0x12d 0x294 0x294 0x368 0x321 0x321],
                    Gfx11 "v_cvt_pk_norm_i16_f32";
                VCvtPknormU16F32 "v_cvt_pknorm_u16_f32" [0x12e 0x12e 0x295 0x295 0x369 0x322 0x322],
                    Gfx11 "v_cvt_pk_norm_u16_f32";
                VCvtPkI16F32 "v_cvt_pk_i16_f32" [_ _ _ _ _ 0x306 0x306];
                VCvtPkU16F32 "v_cvt_pk_u16_f32" [_ _ _ _ _ 0x307 0x307];
            }
            Valu (F32 Mask = F32 F32 F32) [] {
                VDivScaleF32 "v_div_scale_f32" [0x16d 0x16d 0x1e0 0x1e0 0x16d 0x2fc 0x2fc];
            }
            Valu (F32 = F32 F32 F32 Mask) [] {
                VDivFmasF32 "v_div_fmas_f32" [0x16f 0x16f 0x1e2 0x1e2 0x16f 0x237 0x237];
            }
            Valu (B32 = F32 B32 B32) [] {
                VCvtPkU8F32 "v_cvt_pk_u8_f32" [0x15e 0x15e 0x1dd 0x1dd 0x15e 0x226 0x226];
            }
            Valu (F16 = F32) [] {
                VCvtF16F32 "v_cvt_f16_f32" [0x18a 0x18a 0x14a 0x14a 0x18a 0x18a 0x18a];
            }
            Valu (F32 = F16) [] {
                VCvtF32F16 "v_cvt_f32_f16" [0x18b 0x18b 0x14b 0x14b 0x18b 0x18b 0x18b];
            }
            Valu (PkF16 = F32 F32) [] {
                VCvtPkrtzF16F32 "v_cvt_pkrtz_f16_f32" [0x12f 0x12f 0x296 0x296 0x12f 0x12f 0x12f],
                    Gfx11 "v_cvt_pk_rtz_f16_f32";
            }
            Valu (F16 = F16 F16) [COMMUTES] {
                VAddF16 "v_add_f16" [_ _ 0x11f 0x11f 0x132 0x132 0x132];
                VMulF16 "v_mul_f16" [_ _ 0x122 0x122 0x135 0x135 0x135];
                VMinF16 "v_min_f16" [_ _ 0x12e 0x12e 0x13a 0x13a 0x130], Gfx12 "v_min_num_f16";
                VMaxF16 "v_max_f16" [_ _ 0x12d 0x12d 0x139 0x139 0x131], Gfx12 "v_max_num_f16";
                VMinimumF16 "v_minimum_f16" [_ _ _ _ _ _ 0x367];
                VMaximumF16 "v_maximum_f16" [_ _ _ _ _ _ 0x368];
            }
            Valu (F16 = F16 F16) [] {
                VSubF16 "v_sub_f16" [_ _ 0x120 0x120 0x133 0x133 0x133];
                VSubrevF16 "v_subrev_f16" [_ _ 0x121 0x121 0x134 0x134 0x134];
            }
            Valu (F16 = F16 F16 F16) [COMMUTES] {
                VFmaF16 "v_fma_f16" [_ _ 0x1ee 0x206 0x34b 0x248 0x248];
                VMadF16 "v_mad_f16" [_ _ 0x1ea 0x203 _ _ _];
                VMadLegacyF16 "v_mad_legacy_f16" [_ _ _ 0x1ea _ _ _];
                VFmaLegacyF16 "v_fma_legacy_f16" [_ _ _ 0x1ee _ _ _];
                VMin3F16 "v_min3_f16" [_ _ _ 0x1f4 0x351 0x249 0x22b], Gfx12 "v_min3_num_f16";
                VMax3F16 "v_max3_f16" [_ _ _ 0x1f7 0x354 0x24c 0x22c], Gfx12 "v_max3_num_f16";
                VMed3F16 "v_med3_f16" [_ _ _ 0x1fa 0x357 0x24f 0x232], Gfx12 "v_med3_num_f16";
                VMinmaxF16 "v_minmax_f16" [_ _ _ _ _ 0x261 0x26a], Gfx12 "v_minmax_num_f16";
                VMaxminF16 "v_maxmin_f16" [_ _ _ _ _ 0x260 0x26b], Gfx12 "v_maxmin_num_f16";
                VMinimum3F16 "v_minimum3_f16" [_ _ _ _ _ _ 0x22f];
                VMaximum3F16 "v_maximum3_f16" [_ _ _ _ _ _ 0x230];
                VMinimummaximumF16 "v_minimummaximum_f16" [_ _ _ _ _ _ 0x26e];
                VMaximumminimumF16 "v_maximumminimum_f16" [_ _ _ _ _ _ 0x26f];
            }
            Valu (F16 = F16 F16 F16) [COMMUTES TIED] {
                VMacF16 "v_mac_f16" [_ _ 0x123 0x123 _ _ _];
                VFmacF16 "v_fmac_f16" [_ _ _ _ 0x136 0x136 0x136];
            }
            Valu (F16 = F16 F16 F16) [COMMUTES SHORT_ONLY LITERAL_2] {
                VMadakF16 "v_madak_f16" [_ _ 0x125 0x125 _ _ _];
                VFmaakF16 "v_fmaak_f16" [_ _ _ _ 0x138 0x138 0x138];
            }
            Valu (F16 = F16 F16 F16) [SHORT_ONLY LITERAL_1] {
                VMadmkF16 "v_madmk_f16" [_ _ 0x124 0x124 _ _ _];
                VFmamkF16 "v_fmamk_f16" [_ _ _ _ 0x137 0x137 0x137];
            }
            Valu (F16 = F16 F16 F16) [] {
                VDivFixupF16 "v_div_fixup_f16" [_ _ 0x1ef 0x207 0x35f 0x254 0x254];
                VDivFixupLegacyF16 "v_div_fixup_legacy_f16" [_ _ _ 0x1ef _ _ _];
            }
            Valu (F16 = F16) [] {
                VFractF16 "v_fract_f16" [_ _ 0x188 0x188 0x1df 0x1df 0x1df];
                VTruncF16 "v_trunc_f16" [_ _ 0x186 0x186 0x1dd 0x1dd 0x1dd];
                VCeilF16 "v_ceil_f16" [_ _ 0x185 0x185 0x1dc 0x1dc 0x1dc];
                VRndneF16 "v_rndne_f16" [_ _ 0x187 0x187 0x1de 0x1de 0x1de];
                VFloorF16 "v_floor_f16" [_ _ 0x184 0x184 0x1db 0x1db 0x1db];
                VFrexpMantF16 "v_frexp_mant_f16" [_ _ 0x182 0x182 0x1d9 0x1d9 0x1d9];
            }
            Valu (F16 = F16) [TRANSCENDENTAL] {
                VExpF16 "v_exp_f16" [_ _ 0x181 0x181 0x1d8 0x1d8 0x1d8];
                VLogF16 "v_log_f16" [_ _ 0x180 0x180 0x1d7 0x1d7 0x1d7];
                VRcpF16 "v_rcp_f16" [_ _ 0x17d 0x17d 0x1d4 0x1d4 0x1d4];
                VRsqF16 "v_rsq_f16" [_ _ 0x17f 0x17f 0x1d6 0x1d6 0x1d6];
                VSqrtF16 "v_sqrt_f16" [_ _ 0x17e 0x17e 0x1d5 0x1d5 0x1d5];
                VSinF16 "v_sin_f16" [_ _ 0x189 0x189 0x1e0 0x1e0 0x1e0];
                VCosF16 "v_cos_f16" [_ _ 0x18a 0x18a 0x1e1 0x1e1 0x1e1];
            }
            Valu (Scalar = F16) [TRANSCENDENTAL] {
                VSExpF16 "v_s_exp_f16" [_ _ _ _ _ _ 0x281];
                VSLogF16 "v_s_log_f16" [_ _ _ _ _ _ 0x283];
                VSRcpF16 "v_s_rcp_f16" [_ _ _ _ _ _ 0x285];
                VSRsqF16 "v_s_rsq_f16" [_ _ _ _ _ _ 0x287];
                VSSqrtF16 "v_s_sqrt_f16" [_ _ _ _ _ _ 0x289];
            }
            Valu (F16 = F16 B16) [] {
                VLdexpF16 "v_ldexp_f16" [_ _ 0x133 0x133 0x13b 0x13b 0x13b];
            }
            Valu (B16 = F16) [] {
                VCvtI16F16 "v_cvt_i16_f16" [_ _ 0x17c 0x17c 0x1d3 0x1d3 0x1d3];
                VCvtU16F16 "v_cvt_u16_f16" [_ _ 0x17b 0x17b 0x1d2 0x1d2 0x1d2];
                VFrexpExpI16F16 "v_frexp_exp_i16_f16" [_ _ 0x183 0x183 0x1da 0x1da 0x1da];
                VCvtNormI16F16 "v_cvt_norm_i16_f16" [_ _ _ 0x18d 0x1e3 0x1e3 0x1e3];
                VCvtNormU16F16 "v_cvt_norm_u16_f16" [_ _ _ 0x18e 0x1e4 0x1e4 0x1e4];
            }
            Valu (F16 = B16) [] {
                VCvtF16I16 "v_cvt_f16_i16" [_ _ 0x17a 0x17a 0x1d1 0x1d1 0x1d1];
                VCvtF16U16 "v_cvt_f16_u16" [_ _ 0x179 0x179 0x1d0 0x1d0 0x1d0];
            }
            Valu (Mask = F16 B16) [] {
                VCmpClassF16 "v_cmp_class_f16" [_ _ 0x14 0x14 0x8f 0x7d 0x7d];
            }
            Valu (Mask = F16 B16) [WRITES_EXEC] {
                VCmpxClassF16 "v_cmpx_class_f16" [_ _ 0x15 0x15 0x9f 0xfd 0xfd];
            }
            Valu (PkB16 = F16 F16) [] {
                VCvtPknormI16F16 "v_cvt_pknorm_i16_f16" [_ _ _ 0x299 0x312 0x312 0x312],
                    Gfx11 "v_cvt_pk_norm_i16_f16";
                VCvtPknormU16F16 "v_cvt_pknorm_u16_f16" [_ _ _ 0x29a 0x313 0x313 0x313],
                    Gfx11 "v_cvt_pk_norm_u16_f16";
                VPackB32F16 "v_pack_b32_f16" [_ _ _ 0x2a0 0x311 0x311 0x311];
            }
            Vop3p (PkF16 = PkF16 PkF16) [PACKED COMMUTES] {
                VPkAddF16 "v_pk_add_f16" [_ _ _ 0xf 0xf 0xf 0xf];
                VPkMulF16 "v_pk_mul_f16" [_ _ _ 0x10 0x10 0x10 0x10];
                VPkMinF16 "v_pk_min_f16" [_ _ _ 0x11 0x11 0x11 0x1b], Gfx12 "v_pk_min_num_f16";
                VPkMaxF16 "v_pk_max_f16" [_ _ _ 0x12 0x12 0x12 0x1c], Gfx12 "v_pk_max_num_f16";
                VPkMinimumF16 "v_pk_minimum_f16" [_ _ _ _ _ _ 0x1d];
                VPkMaximumF16 "v_pk_maximum_f16" [_ _ _ _ _ _ 0x1e];
            }
            Vop3p (PkF16 = PkF16 PkF16 PkF16) [PACKED COMMUTES] {
                VPkFmaF16 "v_pk_fma_f16" [_ _ _ 0xe 0xe 0xe 0xe];
            }
            Vop3p (PkF32 = PkF32 PkF32) [PACKED COMMUTES] {
                VPkMulF32 "v_pk_mul_f32" [_ _ _ 0x31 _ _ _] if GFX90A;
                VPkAddF32 "v_pk_add_f32" [_ _ _ 0x32 _ _ _] if GFX90A;
            }
            Vop3p (PkF32 = PkF32 PkF32 PkF32) [PACKED COMMUTES] {
                VPkFmaF32 "v_pk_fma_f32" [_ _ _ 0x30 _ _ _] if GFX90A;
            }
            Vop3p (PkF32 = PkF32 PkF32) [PACKED] {
                VPkMovB32 "v_pk_mov_b32" [_ _ _ 0x33 _ _ _] if GFX90A;
            }
            Valu (PkF16 = PkF16 PkF16 PkF16) [COMMUTES TIED SHORT_ONLY] {
                VPkFmacF16 "v_pk_fmac_f16" [_ _ _ _ 0x13c 0x13c 0x13c];
            }
            Vop3p (F32 = Mix Mix Mix) [COMMUTES] {
                VFmaMixF32 "v_fma_mix_f32" [_ _ _ 0x20 0x20 0x20 0x20] if FMA_MIX;
                VMadMixF32 "v_mad_mix_f32" [_ _ _ 0x20 _ _ _] if MAD_MIX;
            }
            Vop3p (F16 = Mix Mix Mix) [COMMUTES] {
                VFmaMixloF16 "v_fma_mixlo_f16" [_ _ _ 0x21 0x21 0x21 0x21] if FMA_MIX;
                VFmaMixhiF16 "v_fma_mixhi_f16" [_ _ _ 0x22 0x22 0x22 0x22] if FMA_MIX;
                VMadMixloF16 "v_mad_mixlo_f16" [_ _ _ 0x21 _ _ _] if MAD_MIX;
                VMadMixhiF16 "v_mad_mixhi_f16" [_ _ _ 0x22 _ _ _] if MAD_MIX;
            }
            Vop3p (F32 = PkF16 PkF16 F32) [PACKED COMMUTES] {
                VDot2F32F16 "v_dot2_f32_f16" [_ _ _ 0x23 0x13 0x13 0x13] if DOT;
            }
            Valu (F32 = PkF16 PkF16 F32) [COMMUTES TIED SHORT_ONLY] {
                VDot2cF32F16 "v_dot2c_f32_f16" [_ _ _ 0x137 0x102 0x102 _] if DOT_ACCUMULATE,
                    Gfx11 "v_dot2acc_f32_f16";
            }
            Valu (F16 = PkF16 PkF16 F16) [COMMUTES] {
                VDot2F16F16 "v_dot2_f16_f16" [_ _ _ _ _ 0x266 0x266];
            }
            Valu (B16 = PkB16 PkB16 B16) [COMMUTES] {
                VDot2Bf16Bf16 "v_dot2_bf16_bf16" [_ _ _ _ _ 0x267 0x267];
            }
            Vop3p (F32 = PkB16 PkB16 F32) [PACKED COMMUTES] {
                VDot2F32Bf16 "v_dot2_f32_bf16" [_ _ _ _ _ 0x1a 0x1a];
            }
            Vop3p (F32 = B32 B32 F32) [PACKED] {
                VDot4F32Fp8Bf8 "v_dot4_f32_fp8_bf8" [_ _ _ _ _ _ 0x24];
                VDot4F32Bf8Fp8 "v_dot4_f32_bf8_fp8" [_ _ _ _ _ _ 0x25];
                VDot4F32Fp8Fp8 "v_dot4_f32_fp8_fp8" [_ _ _ _ _ _ 0x26];
                VDot4F32Bf8Bf8 "v_dot4_f32_bf8_bf8" [_ _ _ _ _ _ 0x27];
            }
        }
    };
}
