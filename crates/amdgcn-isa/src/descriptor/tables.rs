//! The fields. A row lists each place of a field: the versions that have it there (103 is GFX10.3), its dword, its
//! first bit and its width.

use super::field::Field;
use crate::chip::{Chip, Features, Generation};

fn version(chip: Chip) -> u8 {
    let is_10_3 = chip.generation() == Generation::Gfx10 && chip.features().contains(Features::GFX10_3);
    10 * chip.generation().number() + if is_10_3 { 3 } else { 0 }
}

macro_rules! fields {
    ($(#[$doc:meta])* $kind:ident: $($field:ident $name:literal $([$on:pat] $dword:literal $shift:literal $bits:literal),+;)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind {
            $($field),*
        }

        impl $kind {
            /// Where it lies, if the chip has it.
            pub fn on(self, chip: Chip) -> Option<Field> {
                let (name, dword, shift, bits) = match (self, version(chip)) {
                    $($((Self::$field, $on) => ($name, $dword, $shift, $bits),)+)*
                    _ => return None,
                };
                Some(Field { name, first: 32 * dword + shift, bits })
            }

            /// The chip's fields, from bit 0 up.
            pub fn all_on(chip: Chip) -> Vec<Field> {
                let mut fields: Vec<_> = [$(Self::$field),*].into_iter().filter_map(|it| it.on(chip)).collect();
                fields.sort_by_key(|field| field.first);
                fields
            }
        }
    };
}

fields! {
    /// A field of the eight dwords of an image descriptor (`SQ_IMG_RSRC_WORDn`).
    ImageField:
    BaseAddress "BASE_ADDRESS" [60..] 0 0 40;
    MinLod "MIN_LOD" [60..110] 1 8 12, [110..120] 5 27 12, [120..] 5 26 13;
    DataFormat "DATA_FORMAT" [60..100] 1 20 6;
    NumFormat "NUM_FORMAT" [60..100] 1 26 4;
    Format "FORMAT" [100..110] 1 20 9, [110..120] 1 20 8, [120..] 1 17 8;
    Width "WIDTH" [60..100] 2 0 14, [100..120] 1 30 14, [120..] 1 30 16;
    Height "HEIGHT" [60..120] 2 14 14, [120..] 2 14 16;
    PerfMod "PERF_MOD" [60..100] 2 28 3, [100..] 5 20 3;
    ResourceLevel "RESOURCE_LEVEL" [100..110] 2 31 1;
    DstSelX "DST_SEL_X" [60..] 3 0 3;
    DstSelY "DST_SEL_Y" [60..] 3 3 3;
    DstSelZ "DST_SEL_Z" [60..] 3 6 3;
    DstSelW "DST_SEL_W" [60..] 3 9 3;
    BaseLevel "BASE_LEVEL" [60..120] 3 12 4, [120..] 1 25 5;
    LastLevel "LAST_LEVEL" [60..120] 3 16 4, [120..] 3 15 5;
    NoEdgeClamp "NO_EDGE_CLAMP" [120..] 3 12 1;
    TilingIndex "TILING_INDEX" [60..90] 3 20 5;
    Pow2Pad "POW2_PAD" [60..90] 3 25 1;
    SwMode "SW_MODE" [90..] 3 20 5;
    BcSwizzle "BC_SWIZZLE" [90..100] 4 29 3, [100..] 3 25 3;
    Type "TYPE" [60..] 3 28 4;
    Depth "DEPTH" [60..120] 4 0 13, [120..] 4 0 14;
    Pitch "PITCH" [60..90] 4 13 14, [90..100] 4 13 16;
    PitchMsb "PITCH_MSB" [103..120] 4 13 1, [120..] 4 14 2;
    BaseArray "BASE_ARRAY" [60..100] 5 0 13, [100..120] 4 16 13, [120..] 4 16 14;
    LastArray "LAST_ARRAY" [60..90] 5 13 13;
    ArrayPitch "ARRAY_PITCH" [90..100] 5 13 4, [100..120] 5 0 4;
    Uav3d "UAV3D" [120..] 5 4 1;
    MaxMip "MAX_MIP" [90..100] 5 28 4, [100..110] 5 4 4, [110..120] 1 16 4, [120..] 1 12 5;
    MinLodWarn "MIN_LOD_WARN" [60..100] 6 0 12, [100..120] 5 8 12, [120..] 5 5 13;
    CornerSamples "CORNER_SAMPLES" [100..] 5 23 1;
    PrtDefault "PRT_DEFAULT" [100..120] 5 26 1;
    BigPage "BIG_PAGE" [103..110] 5 31 1, [110..120] 1 15 1;
    LlcNoalloc "LLC_NOALLOC" [103..110] 6 8 2, [110..120] 1 13 2;
    Iterate256 "ITERATE_256" [100..120] 6 10 1;
    SamplePatternOffset "SAMPLE_PATTERN_OFFSET" [110..] 6 11 4;
    MaxUncompressedBlockSize "MAX_UNCOMPRESSED_BLOCK_SIZE" [100..120] 6 15 2, [120..] 6 15 1;
    MaxCompressedBlockSize "MAX_COMPRESSED_BLOCK_SIZE" [100..] 6 17 2;
    MetaPipeAligned "META_PIPE_ALIGNED" [90..100] 5 26 1, [100..120] 6 19 1;
    MetaRbAligned "META_RB_ALIGNED" [90..100] 5 27 1;
    WriteCompressEnable "WRITE_COMPRESS_ENABLE" [100..] 6 20 1;
    CompressionEn "COMPRESSION_EN" [80..] 6 21 1;
    AlphaIsOnMsb "ALPHA_IS_ON_MSB" [80..120] 6 22 1;
    ColorTransform "COLOR_TRANSFORM" [80..120] 6 23 1;
    MetaDataAddress "META_DATA_ADDRESS" [90..100] 5 17 8, [100..120] 6 24 40;
}

fields! {
    /// A field of the four dwords of a sampler descriptor (`SQ_IMG_SAMP_WORDn`).
    SamplerField:
    ClampX "CLAMP_X" [60..] 0 0 3;
    ClampY "CLAMP_Y" [60..] 0 3 3;
    ClampZ "CLAMP_Z" [60..] 0 6 3;
    MaxAnisoRatio "MAX_ANISO_RATIO" [60..] 0 9 3;
    DepthCompareFunc "DEPTH_COMPARE_FUNC" [60..] 0 12 3;
    ForceUnnormalized "FORCE_UNNORMALIZED" [60..] 0 15 1;
    AnisoThreshold "ANISO_THRESHOLD" [60..] 0 16 3;
    McCoordTrunc "MC_COORD_TRUNC" [60..] 0 19 1;
    ForceDegamma "FORCE_DEGAMMA" [60..] 0 20 1;
    AnisoBias "ANISO_BIAS" [60..] 0 21 6;
    TruncCoord "TRUNC_COORD" [60..] 0 27 1;
    DisableCubeWrap "DISABLE_CUBE_WRAP" [60..] 0 28 1;
    FilterMode "FILTER_MODE" [60..] 0 29 2;
    CompatMode "COMPAT_MODE" [80..100] 0 31 1;
    SkipDegamma "SKIP_DEGAMMA" [90..100] 3 12 1, [100..] 0 31 1;
    MinLod "MIN_LOD" [60..120] 1 0 12, [120..] 1 0 13;
    MaxLod "MAX_LOD" [60..120] 1 12 12, [120..] 1 13 13;
    PerfMip "PERF_MIP" [60..120] 1 24 4, [120..] 2 30 4;
    PerfZ "PERF_Z" [60..] 1 28 4;
    LodBias "LOD_BIAS" [60..] 2 0 14;
    LodBiasSec "LOD_BIAS_SEC" [60..] 2 14 6;
    XyMagFilter "XY_MAG_FILTER" [60..] 2 20 2;
    XyMinFilter "XY_MIN_FILTER" [60..] 2 22 2;
    ZFilter "Z_FILTER" [60..] 2 24 2;
    MipFilter "MIP_FILTER" [60..] 2 26 2;
    MipPointPreclamp "MIP_POINT_PRECLAMP" [60..110] 2 28 1;
    DisableLsbCeil "DISABLE_LSB_CEIL" [60..90] 2 29 1;
    FilterPrecFix "FILTER_PREC_FIX" [60..100] 2 30 1;
    AnisoOverride "ANISO_OVERRIDE" [80..100] 2 31 1, [100..] 2 29 1;
    BorderColorPtr "BORDER_COLOR_PTR" [60..110] 3 0 12, [110..] 3 18 12;
    BorderColorType "BORDER_COLOR_TYPE" [60..] 3 30 2;
}

fields! {
    /// A field of the four dwords of a buffer descriptor (`SQ_BUF_RSRC_WORDn`).
    BufferField:
    BaseAddress "BASE_ADDRESS" [60..] 0 0 48;
    Stride "STRIDE" [60..] 1 16 14;
    CacheSwizzle "CACHE_SWIZZLE" [60..110] 1 30 1;
    SwizzleEnable "SWIZZLE_ENABLE" [60..110] 1 31 1, [110..] 1 30 2;
    NumRecords "NUM_RECORDS" [60..] 2 0 32;
    DstSelX "DST_SEL_X" [60..] 3 0 3;
    DstSelY "DST_SEL_Y" [60..] 3 3 3;
    DstSelZ "DST_SEL_Z" [60..] 3 6 3;
    DstSelW "DST_SEL_W" [60..] 3 9 3;
    NumFormat "NUM_FORMAT" [60..100] 3 12 3;
    DataFormat "DATA_FORMAT" [60..100] 3 15 4;
    Format "FORMAT" [100..110] 3 12 7, [110..] 3 12 6;
    StrideScale "STRIDE_SCALE" [120..] 3 18 2;
    ElementSize "ELEMENT_SIZE" [60..90] 3 19 2;
    IndexStride "INDEX_STRIDE" [60..] 3 21 2;
    AddTidEnable "ADD_TID_ENABLE" [60..] 3 23 1;
    ResourceLevel "RESOURCE_LEVEL" [100..110] 3 24 1;
    WriteCompressEnable "WRITE_COMPRESS_ENABLE" [120..] 3 24 1;
    CompressionEn "COMPRESSION_EN" [120..] 3 25 1;
    LlcNoalloc "LLC_NOALLOC" [103..120] 3 26 2;
    OobSelect "OOB_SELECT" [100..] 3 28 2;
    Type "TYPE" [60..] 3 30 2;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_fields_overlap() {
        for chip in Chip::all() {
            for fields in [ImageField::all_on(chip), SamplerField::all_on(chip), BufferField::all_on(chip)] {
                for pair in fields.windows(2) {
                    assert!(pair[0].first + pair[0].bits <= pair[1].first, "{chip}: {pair:?}");
                }
            }
        }
    }
}
