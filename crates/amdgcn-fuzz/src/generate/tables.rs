//! The instructions that programs are made of, in the language of [`template`](super::template).

use amdgcn_isa::Generation::{Gfx7, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};
use amdgcn_isa::{Features, Generation, Target};

use super::values::{DATA, FLOATS, INTEGERS, NARROW_FLOATS, SCALAR_FLOATS, SCALAR_INTEGERS};
use crate::program::Ty;

#[derive(Clone, Copy)]
pub enum Needs {
    Nothing,
    Since(Generation),
    Before(Generation),
    /// From the first on, and before the second.
    Between(Generation, Generation),
    Feature(Features),
}

impl Needs {
    pub fn is_met(self, target: Target) -> bool {
        match self {
            Self::Nothing => true,
            Self::Since(generation) => target.generation() >= generation,
            Self::Before(generation) => target.generation() < generation,
            Self::Between(first, end) => (first..end).contains(&target.generation()),
            Self::Feature(feature) => target.has_feature(feature),
        }
    }
}

use Needs::*;

/// How often it is chosen, what the chip must have, the choices for `T`, and the template.
pub type Row = (u32, Needs, &'static [Ty], &'static str);

const I32: &[Ty] = &["i32"];
const F32: &[Ty] = &["float"];
const F64: &[Ty] = &["double"];
const F16: &[Ty] = &["half"];
const DWORDS: &[Ty] = &["i32", "float"];
const VECTORS: &[Ty] = &[
    "<2 x half>",
    "<2 x i16>",
    "<2 x i32>",
    "<2 x float>",
    "<4 x float>",
    "<4 x i32>",
    "<4 x half>",
    "<4 x i8>",
];
const BUFFER_DATA: &[Ty] =
    &["i32", "float", "i16", "i8", "half", "<2 x i32>", "<3 x float>", "<4 x float>", "<2 x half>"];
const CHANNELS: &[Ty] = &["float", "<2 x float>", "<3 x float>", "<4 x float>"];

#[rustfmt::skip]
pub const INTEGER: &[Row] = &[
    (12, Nothing, INTEGERS, "{add|add|sub|mul|and|or|xor} $T, ~T"),
    (2, Nothing, SCALAR_INTEGERS, "{add|sub|mul|shl} {nuw|nsw} $T, {1|2|4}"),
    (3, Nothing, SCALAR_INTEGERS, "and $T, W; {shl|lshr|ashr} $T, ^0"),
    (3, Nothing, SCALAR_INTEGERS, "{shl|lshr|ashr} $T, {W|#8|#8}"),
    (2, Nothing, &["i32", "i64"], "{shl|lshr|ashr} $T, {8|16|24|#32}; {and|or|add|xor} T ^0, {~T|255|65535}"),
    (1, Nothing, &["i64"], "{shl|lshr|ashr} $T, {32|#64}"),
    (1, Nothing, &["<2 x i16>", "<2 x i32>"], "and $T, splat (E W); {shl|lshr|ashr} $T, ^0"),
    (3, Nothing, I32, "{{add|mul|and|or|xor} $T, ~T|shl $T, #32}; {add|or|xor|and|sub} T ^0, ~T"),
    (1, Nothing, SCALAR_INTEGERS, "xor $T, {-1|~T}; {and|or|xor} T ^0, ~T"),
    (1, Nothing, I32, "xor $T, -1; and T ^0, ~T; and $T, ~T; or T ^1, ^2"),
    (1, Nothing, I32, "and $T, {255|65535|16777215}; {lshr|ashr} $T, {8|16}; mul T ^0, ^1; add T ^2, ~T"),
    (1, Nothing, I32, "i64: {zext|sext} $T to i64; i64: {zext|sext} $T to i64; +i64: mul i64 ^0, ^1; i64: {lshr i64 ^2, 32|add i64 ^2, ~i64}"),
    (1, Nothing, SCALAR_INTEGERS, "or $T, 1; {udiv|urem|sdiv|srem} $T, ^0"),
    (1, Nothing, SCALAR_INTEGERS, "{udiv|urem|sdiv|srem} $T, {2|3|7|10|16|-5|-8|100|127}"),
    (3, Nothing, INTEGERS, "call T @llvm.{smin|smax|umin|umax}($T, T ~T)"),
    (1, Nothing, INTEGERS, "call T @llvm.{smin|smax|umin|umax}($T, T ~T); call T @llvm.{smin|smax|umin|umax}(T ^0, T ~T)"),
    (2, Nothing, INTEGERS, "call T @llvm.{uadd|usub|sadd|ssub}.sat($T, T ~T)"),
    (2, Nothing, SCALAR_INTEGERS, "call T @llvm.{abs|ctlz|cttz}($T, i1 {false|false|true})"),
    (1, Nothing, &["i32", "i64", "i16"], "call T @llvm.{ctpop|bitreverse|bswap}($T)"),
    (1, Nothing, SCALAR_INTEGERS, "call T @llvm.{fshl|fshr}($T, $T, T ~T)"),
    (1, Nothing, SCALAR_INTEGERS, "{T, i1}: call {T, i1} @llvm.{uadd|usub|sadd|ssub|umul|smul}.with.overflow($T, T ~T); +extractvalue {T, i1} ^0, 0; i1: extractvalue {T, i1} ^0, 1"),
    (1, Nothing, I32, "call T @@{ubfe|sbfe}($T, T {#32|~T}, T {#32|~T})"),
    (1, Nothing, I32, "call T @@{alignbyte|lerp|sad.u8|msad.u8|sad.u16}($T, $T, T ~T)"),
    (1, Since(Gfx8), I32, "call T @@perm($T, $T, T {~T|84148480|201392902})"),
    (1, Nothing, I32, "i24: trunc $T to i24; i24: trunc $T to i24; i24: {add|mul|udiv|lshr|xor} i24 ^0, {^1|5}; {zext|sext} i24 ^2 to T"),
    (1, Nothing, &["i64"], "i48: trunc $T to i48; i48: {add|mul|ashr|shl} i48 ^0, {3|17}; {zext|sext} i48 ^1 to T"),
    (1, Nothing, &["<4 x i32>"], "i128: bitcast $T to i128; i128: {bitcast $T|zext $i64|sext $i64} to i128; i128: and i128 ^1, 127; i128: {{add|sub|mul|xor} i128 ^0, ^1|{shl|lshr|ashr} i128 ^0, {^2|#128}|call i128 @llvm.{{smin|umax|sadd.sat|usub.sat}(i128 ^0, |{fshl|fshr}(i128 ^0, i128 ^0, |{ctpop|bswap|bitreverse}(}i128 ^1)}; bitcast i128 ^3 to T"),
    (1, Nothing, &["i64"], "i72: sext $T to i72; i72: zext $T to i72; i72: mul i72 ^0, ^1; {i1: icmp {eq|ult|sge} i72 ^2, ^0|float: {sitofp|uitofp} i72 ^2 to float|i72: {udiv|srem} i72 ^2, {10|4294967297}; trunc i72 ^3 to T}"),
    (1, Nothing, &["i32", "i64"], "and $T, {255|65535|1048575|4294967295}; {lshr|ashr} $T, {12|W}; {udiv|urem|sdiv|srem} T {^0|^1}, {~T|7|641}"),
    (1, Nothing, &["<4 x i8>", "<4 x i32>"], "{{add|sub|mul|xor} $T, ~T|call T @llvm.{umin|smax}($T, $T)}"),
    (1, Nothing, &["<4 x i8>", "<4 x i32>", "<2 x i16>"], "E: call E @llvm.vector.reduce.{add|xor|smin|umax}($T)"),
    (1, Nothing, SCALAR_INTEGERS, "i32: call i32 @llvm.{scmp|ucmp}($T, T ~T)"),
    (1, Nothing, I32, "{call T @llvm.bswap($T)|xor $T, 5}; and T ^0, 252645135; shl T ^1, 4; lshr T ^0, 4; and T ^3, {252645135|252645135|252645134}; or T ^2, ^4; shl T ^5, 2; and T ^6, -858993460; and T ^5, -858993460; lshr T ^8, 2; or T ^9, ^7; and T ^10, 1431655765; shl T ^11, {1|1|1|2}; lshr T {^10|^10|^10|^5}, 1; and T ^13, 1431655765; or T ^12, ^14"),
    (1, Nothing, I32, "xor $T, 9; call T @llvm.fshr(T ^0, T ^0, T {16|16|8}); and T ^1, 16711935; shl T ^2, 8; lshr T ^1, 8; and T ^4, 16711935; or T ^3, ^5"),
    (1, Nothing, I32, "call T @@{sffbh($T)|mul.u24($T, $T)|mul.i24($T, $T)}"),
];

#[rustfmt::skip]
pub const FLOAT: &[Row] = &[
    (12, Nothing, FLOATS, "{fadd|fsub|fmul} F$T, ~T"),
    (3, Nothing, FLOATS, "fmul F$T, ~T; {fadd|fsub} F{T ^0, ~T|$T, ^0}"),
    (3, Nothing, FLOATS, "call FT @llvm.{fma|fma|fmuladd}($T, T ~T, T ~T)"),
    (4, Nothing, FLOATS, "{fneg $T|call T @llvm.fabs($T)}"),
    (3, Nothing, FLOATS, "call T @llvm.fabs($T); fneg T {^0|~T}; {fadd T ^1, ~T|fmul T ^1, ^0|select $i1, T ^1, T ~T|fneg T ^1}"),
    (3, Nothing, FLOATS, "call FT @llvm.{minnum|maxnum|minnum|maxnum|minimum|maximum|minimumnum|maximumnum|copysign}($T, T ~T)"),
    (2, Nothing, SCALAR_FLOATS, "{fadd|fmul} $T, ~T; call T @llvm.maxnum(T ^0, T {0.0|~T}); call T @llvm.{minnum|minnum|maxnum}(T ^1, T {1.0|~T})"),
    (1, Nothing, SCALAR_FLOATS, "{fadd|fmul} F$T, ~T; fmul FT ^0, {2.0|4.0|0.5}"),
    (2, Nothing, F32, "{fadd|fmul} $T, ~T; call T @@fmed3({T ^0, T 0.0, T 1.0|T 0.0, T 1.0, T ^0|$T, T ^0, T ~T})"),
    (1, Since(Gfx9), F16, "call T @@fmed3($T, T ~T, T ~T)"),
    (2, Nothing, FLOATS, "call FT @llvm.{floor|ceil|trunc|rint|round|canonicalize}($T)"),
    (2, Nothing, SCALAR_FLOATS, "fdiv F{T 1.0|$T|$T}, ~T"),
    (1, Nothing, SCALAR_FLOATS, "call FT @llvm.sqrt($T)"),
    (2, Nothing, NARROW_FLOATS, "call FT @llvm.{exp2|log2|exp|log|log10|exp10|sin|cos}($T)"),
    (1, Nothing, SCALAR_FLOATS, "{call T @llvm.ldexp($T, i32 ~i32)|frem $T, ~T|call T @llvm.powi($T, i32 {0|2|3|-1|-5|12})|i32: ashr $i32, 28; call T @llvm.powi($T, i32 ^0)}"),
    (1, Nothing, NARROW_FLOATS, "call T @llvm.rint($T); call FT @llvm.pow(T ~T, T {^0|~T|3.0})"),
    (1, Nothing, F32, "{fdiv {|arcp }{T 1.0|T -1.0|$T|$T}, ~T|call T @llvm.sqrt($T)}, !fpmath !1"),
    (1, Nothing, F64, "call T @@{{rcp|rsq|sqrt|rsq.clamp|frexp.mant}($T)|trig.preop($T, i32 {0|1|2|~i32})}"),
    (1, Since(Gfx7), &["float", "double"], "{T, i1}: call {T, i1} @@div.scale($T, T ~T, i1 {true|false}); +extractvalue {T, i1} ^0, 0; +i1: extractvalue {T, i1} ^0, 1; +call T @@div.fmas($T, T ~T, T ~T, i1 {^2|~i1}); call T @@div.fixup(T ^3, $T, T ~T)"),
    (2, Nothing, F32, "call T @@{rcp|rsq|sqrt|exp2|log|sin|cos|fract|frexp.mant}($T)"),
    (1, Since(Gfx8), F16, "call T @@{rcp|rsq|sqrt|sin|cos|fract|frexp.mant}($T)"),
    (1, Nothing, F32, "call T @@{cubeid|cubesc|cubetc|cubema}($T, $T, T ~T)"),
    (1, Feature(Features::GFX10_3), F32, "call T @@fma.legacy($T, T ~T, T ~T)"),
    (1, Nothing, SCALAR_FLOATS, "{T, i32}: call {T, i32} @llvm.frexp($T); +extractvalue {T, i32} ^0, 0; i32: extractvalue {T, i32} ^0, 1"),
    (1, Nothing, SCALAR_FLOATS, "call T @llvm.floor($T); {fsub $T, ^0|i32: fptosi T ^0 to i32}"),
    (1, Nothing, F32, "fadd $T, {0.0|0.0|-0.0}; i32: bitcast T ^0 to i32; i1: icmp sgt i32 ^1, -1; i32: select i1 ^2, i32 ^1, i32 -1; i32: call i32 @llvm.smin(i32 ^3, i32 1); sitofp i32 ^4 to T"),
    (1, Nothing, SCALAR_FLOATS, "call FT @llvm.sqrt($T); fdiv F{T 1.0|$T}, ^0"),
    (1, Nothing, SCALAR_FLOATS, "{fneg $T|call T @llvm.fabs($T)}; {fneg $T|call T @llvm.fabs($T)}; fmul T ^0, {^0|^1}"),
    (1, Nothing, F32, "select $i1, {T 1.0, T 0.0|T 0.0, T 1.0}; {fmul nnan nsz $T, ^0|fsub T 1.0, ^0|fmul T ^0, {3.0|-2.0}}"),
    (1, Nothing, F32, "call FT {@llvm.exp2|@llvm.log2|@llvm.exp|@llvm.log|@@rcp|@@rsq|@@sqrt|@@exp2|@@log}(T {3.0|0.75|-1.5|100.0|1.0|0.0})"),
    (1, Nothing, F32, "call T @@fmul.legacy($T, T ~T)"),
    (2, Nothing, F32, "fpext $half to T; fpext $half to T; +call T @llvm.{fma|fmuladd}(T ^0, T {^1|~T}, T {^1|~T}); half: fptrunc T ^2 to half"),
];

#[rustfmt::skip]
pub const CONVERSION: &[Row] = &[
    (3, Nothing, SCALAR_INTEGERS, "{float: {sitofp|uitofp} $T to float|half: {sitofp|uitofp} $T to half}"),
    (3, Nothing, SCALAR_INTEGERS, "{fptosi|fptoui} {$float|$half} to T"),
    (1, Nothing, SCALAR_INTEGERS, "call T @llvm.{fptosi|fptoui}.sat({$float|$half})"),
    (2, Nothing, F64, "{fpext {$half|$float} to T|float: fptrunc $T to float|half: fptrunc $T to half|bitcast $i64 to T|i64: bitcast $T to i64}"),
    (1, Nothing, SCALAR_INTEGERS, "{double: {sitofp|uitofp} $T to double|{fptosi|fptoui} $double to T}"),
    (2, Nothing, F32, "{fpext $half to T|half: fptrunc $T to half}"),
    (1, Nothing, &["<2 x float>"], "{fpext $<2 x half> to T|<2 x half>: fptrunc $T to <2 x half>}"),
    (3, Nothing, &["i32", "i64"], "{zext|sext} {$i16|$i8|$i1} to T"),
    (1, Nothing, &["i16"], "{zext|sext} {$i8|$i1} to T"),
    (1, Nothing, I32, "{i64: {zext|sext} $T to i64|trunc $i64 to T}"),
    (2, Nothing, &["i16", "i8", "i1"], "trunc {$i32|$i64} to T"),
    (1, Nothing, SCALAR_FLOATS, "{sitofp|uitofp} $i1 to T"),
    (4, Nothing, &["i32", "float", "<2 x half>", "<2 x i16>", "<4 x i8>"], "bitcast {$i32|$float|$<2 x half>|$<2 x i16>|$<4 x i8>} to T"),
    (1, Nothing, &["i64", "<2 x i32>", "<2 x float>", "<4 x half>"], "bitcast {$i64|$<2 x i32>|$<4 x half>} to T"),
    (1, Nothing, &["i16", "half"], "bitcast {$i16|$half} to T"),
    (1, Nothing, F32, "<2 x half>: call <2 x half> @@cvt.pkrtz($T, T ~T)"),
    (1, Nothing, &["<2 x i16>"], "call T @@cvt.{pknorm.{i|u}16($float, $float)|pk.{i|u}16($i32, $i32)}"),
    (1, Nothing, I32, "call T @@frexp.exp($float)"),
    (4, Nothing, VECTORS, "E: extractelement $T, i32 #2"),
    (2, Nothing, VECTORS, "insertelement $T, E ~E, i32 #2"),
    (1, Nothing, VECTORS, "i32: and $i32, 1; {E: extractelement $T|insertelement $T, $E}, i32 ^0"),
    (1, Nothing, &["<4 x float>", "<4 x i32>", "<4 x half>", "<4 x i8>"], "shufflevector $T, T ~T, <4 x i32> <i32 #8, i32 #8, i32 #8, i32 #8>"),
    (1, Nothing, &["<4 x float>", "<4 x i32>"], "<8 x E>: shufflevector $T, $T, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>; i32: and $i32, 7; <8 x E>: insertelement <8 x E> ^0, $E, i32 {^1|3}; i32: and $i32, 7; E: extractelement <8 x E> ^2, i32 ^3"),
    (1, Nothing, &["<2 x half>", "<2 x i16>"], "shufflevector $T, T ~T, <2 x i32> <i32 #4, i32 #4>"),
];

#[rustfmt::skip]
pub const CONDITION: &[Row] = &[
    (4, Nothing, SCALAR_INTEGERS, "i1: icmp {eq|ne|ugt|uge|ult|ule|sgt|sge|slt|sle} $T, ~T"),
    (2, Nothing, I32, "and $T, {1|2|3|4|6}; i1: icmp {eq|ne} T ^0, 0"),
    (4, Nothing, SCALAR_FLOATS, "i1: fcmp F{oeq|ogt|oge|olt|olt|ole|one|ord|uno|ueq|ugt|uge|ult|ule|une} $T, ~T"),
    (1, Nothing, SCALAR_FLOATS, "i1: call i1 @llvm.is.fpclass($T, i32 #1024)"),
    (3, Nothing, &["i1"], "{{and|or|xor} $T, ~T|xor $T, true|select $T, $T, T {true|false|~T}|icmp {eq|ne} $T, ~T}"),
];

#[rustfmt::skip]
pub const SELECT: &[Row] = &[
    (4, Nothing, DATA, "select $i1, T ~T, T ~T"),
    (1, Nothing, I32, "float: fneg $float; bitcast float ^0 to T; bitcast $float to T; select $i1, T ^1, T {^2|0|-1|1065353216}"),
    (1, Nothing, SCALAR_FLOATS, "fadd $T, ~T; fmul $T, ~T; +i1: fcmp F{olt|oge|one} T ^0, ^1; i1: fcmp {uge|ult|ueq} T ^0, ^1"),
    (1, Nothing, DATA, "freeze $T"),
    (1, Nothing, &["<2 x half>", "<2 x float>"], "<2 x i1>: fcmp {olt|une|oge} $T, ~T; select <2 x i1> ^0, $T, T ~T"),
    (1, Nothing, &["<4 x i32>", "<4 x i8>"], "<4 x i1>: icmp {ult|sgt|eq} $T, ~T; {sext <4 x i1> ^0 to T|select <4 x i1> ^0, $T, $T}"),
    (1, Nothing, SCALAR_FLOATS, "+fadd $T, ~T; +fmul $T, ~T; i1: fcmp F{olt|ogt|ule|uge} T ^0, ^1; select Fi1 ^2, {T ^0, T ^1|T ^1, T ^0}"),
    (1, Nothing, I32, "i1: icmp {slt|ugt|eq} $T, ~T; select i1 ^0, T {0|1|-1|~T}, T {0|1|~T}"),
];

/// `%own` is 16 bytes for each lane, so that lanes seldom meet in memory.
#[rustfmt::skip]
pub const MEMORY: &[Row] = &[
    (3, Nothing, DATA, "i32: add i32 %own, {0|0|1024|4096|-4096|1048576}; ptr addrspace(1): getelementptr i8, ptr addrspace(1) {%global|%global|%far}, i32 ^0; {load {|||volatile }T,|void: store {|||volatile }$T,} ptr addrspace(1) ^1, align 4"),
    (1, Nothing, DATA, "i64: zext i32 %own to i64; ptr addrspace(1): getelementptr inbounds i8, ptr addrspace(1) %global, i64 ^0; ptr addrspace(1): getelementptr inbounds i8, ptr addrspace(1) ^1, i64 {1024|2048|4096|-2048}; {load T,|void: store $T,} ptr addrspace(1) ^2, align {1|2|4|16}"),
    (2, Nothing, DATA, "i32: and $i32, {0|12|60}; i32: add i32 ^0, {0|4|8|64|1020|4096|2000000|-16}; ptr addrspace(4): getelementptr i8, ptr addrspace(4) %table, i32 ^1; load T, ptr addrspace(4) ^2, align 4{|, !invariant.load !0}"),
    (2, Nothing, DATA, "ptr addrspace(4): getelementptr inbounds i32, ptr addrspace(4) %table, i32 {#12|#12|#300}; load T, ptr addrspace(4) ^0, align 4"),
    (1, Nothing, DATA, "i32: and $i32, 7; ptr addrspace(6): inttoptr i32 %near to ptr addrspace(6); ptr addrspace(6): getelementptr inbounds i32, ptr addrspace(6) ^1, i32 {^0|#40}; load T, ptr addrspace(6) ^2, align 4"),
    (1, Nothing, DWORDS, "i32: and $i32, 7; ptr addrspace(4): getelementptr i32, ptr addrspace(4) @constants, i32 ^0; load T, ptr addrspace(4) ^1"),
    (4, Nothing, DATA, "i32: add i32 %own, {0|0|1024|2048}; ptr addrspace(3): getelementptr i8, ptr addrspace(3) @lds, i32 ^0; {load T,|void: store $T,} ptr addrspace(3) ^1, align {4|8|16}"),
    (1, Nothing, DWORDS, "ptr addrspace(3): getelementptr inbounds i8, ptr addrspace(3) @lds, i32 %own; ptr addrspace(3): getelementptr inbounds T, ptr addrspace(3) ^0, i32 {1|2|3|256|512}; {+load T, ptr addrspace(3) ^0; load T,|void: store $T, ptr addrspace(3) ^0; void: store $T,} ptr addrspace(3) ^1"),
    (3, Nothing, DATA, "i32: and $i32, 3; ptr addrspace(5): getelementptr i32, ptr addrspace(5) %stack, i32 {^0|#4}; {load T,|void: store $T,} ptr addrspace(5) ^1, align 4"),
    (1, Since(Gfx7), DATA, "ptr: addrspacecast ptr addrspace(1) %global to ptr; ptr: getelementptr i8, ptr ^0, i32 %own; {load T,|void: store $T,} ptr ^1, align 4"),
    (1, Since(Gfx9), DWORDS, "ptr: addrspacecast ptr addrspace(1) %global to ptr; ptr: addrspacecast ptr addrspace(3) @lds to ptr; ptr: select $i1, ptr ^0, ptr ^1; ptr: getelementptr i8, ptr ^2, i32 %own; {load T,|void: store $T,} ptr ^3, align 4"),
    (1, Nothing, &["i32", "i32", "i64"], "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 {%own|8192}; atomicrmw {add|sub|and|or|xor|min|max|umin|umax|xchg|uinc_wrap|udec_wrap} ptr addrspace(1) ^0, $T syncscope(\"agent\") {monotonic|acq_rel}"),
    (1, Nothing, &["i32", "i32", "i64"], "ptr addrspace(3): getelementptr i8, ptr addrspace(3) @lds, i32 {%own|3072}; atomicrmw {add|sub|and|or|xor|min|max|umin|umax|xchg} ptr addrspace(3) ^0, $T syncscope(\"workgroup\") {monotonic|seq_cst}"),
    (1, Nothing, &["i32", "i64"], "ptr addrspace(3): getelementptr i8, ptr addrspace(3) @lds, i32 %own; {T, i1}: cmpxchg ptr addrspace(3) ^0, $T, $T monotonic monotonic; extractvalue {T, i1} ^1, 0"),
    (1, Nothing, &["i32", "i64"], "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 %own; {T, i1}: cmpxchg ptr addrspace(1) ^0, $T, $T monotonic monotonic; i1: extractvalue {T, i1} ^1, 1"),
    (1, Nothing, DWORDS, "ptr addrspace(3): getelementptr i8, ptr addrspace(3) @more, i32 %own; void: store $T, ptr addrspace(3) ^0; void: fence syncscope(\"workgroup\") acq_rel; i32: xor i32 %own, {0|16}; ptr addrspace(3): getelementptr i8, ptr addrspace(3) @more, i32 ^3; load T, ptr addrspace(3) ^4"),
    (1, Nothing, &["i32", "i16", "i8", "<4 x i32>"], "i32: and $i32, {0|3}; ptr addrspace(5): getelementptr inbounds T, ptr addrspace(5) %heap, i32 ^0; ptr addrspace(5): getelementptr inbounds i8, ptr addrspace(5) ^1, i32 {0|2048|4080|4096|8192}; void: store {|volatile }$T, ptr addrspace(5) ^2; load {|volatile }T, ptr addrspace(5) ^2"),
    (1, Since(Gfx11), DWORDS, "ptr: addrspacecast ptr addrspace(5) %stack to ptr; ptr: getelementptr T, ptr ^0, i32 #8; {load T,|void: store $T,} ptr ^1"),
    (1, Nothing, I32, "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 %own; void: call void @llvm.{memcpy(ptr addrspace(5) align 4 %stack, ptr addrspace(1) align 4 ^0|memcpy(ptr addrspace(1) align 4 ^0, ptr addrspace(5) align 4 %stack|memset(ptr addrspace(1) align 4 ^0, $i8}, i32 {7|12|16}, i1 false)"),
    (1, Nothing, &["i32", "i64", "float"], "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 %own; {load atomic T, ptr addrspace(1) ^0 syncscope(\"agent\") acquire|void: store atomic $T, ptr addrspace(1) ^0 syncscope(\"agent\") release}, align 8"),
    (1, Nothing, F32, "ptr addrspace(3): getelementptr i8, ptr addrspace(3) @lds, i32 %own; atomicrmw {fadd|fmin|fmax} ptr addrspace(3) ^0, $T monotonic"),
    (2, Nothing, SCALAR_INTEGERS, "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 {%own|%own|8192}; ptr addrspace(1): getelementptr T, ptr addrspace(1) ^0, i32 #2; atomicrmw {add|sub|and|nand|or|xor|min|umax|xchg|uinc_wrap|udec_wrap|usub_cond|usub_sat} ptr addrspace(1) ^1, $T {|syncscope(\"agent\") }monotonic{||, !amdgpu.no.remote.memory !0|, !amdgpu.no.fine.grained.memory !0}"),
    (1, Nothing, &["float", "float", "half", "<2 x half>", "<2 x float>"], "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 %own; atomicrmw {fadd|fadd|fsub|fmin|fmax|fmaximum} ptr addrspace(1) ^0, $T {|syncscope(\"agent\") }monotonic{|, !amdgpu.no.remote.memory !0|, !amdgpu.no.fine.grained.memory !0}{|, !amdgpu.ignore.denormal.mode !0}"),
    (1, Nothing, SCALAR_INTEGERS, "ptr addrspace(3): getelementptr i8, ptr addrspace(3) @lds, i32 %own; void: store <2 x i32> zeroinitializer, ptr addrspace(3) ^0; atomicrmw {sub|nand|or|max|usub_cond|usub_sat} ptr addrspace(3) ^0, $T monotonic"),
    (1, Nothing, &["i8", "i16"], "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 %own; ptr addrspace(1): getelementptr T, ptr addrspace(1) ^0, i32 #4; void: store $T, ptr addrspace(1) ^1; {T, i1}: cmpxchg ptr addrspace(1) ^1, $T, $T monotonic monotonic; +extractvalue {T, i1} ^3, 0; i1: extractvalue {T, i1} ^3, 1"),
    (1, Nothing, I32, "ptr addrspace(1): getelementptr i8, ptr addrspace(1) %global, i32 %own; ptr addrspace(1): getelementptr i8, ptr addrspace(1) ^0, i32 {1|3|1024}; and $T, 7; void: call void @llvm.{memmove(ptr addrspace(1) ^0, ptr addrspace(1) ^1|memmove(ptr addrspace(1) ^1, ptr addrspace(1) ^0|memcpy(ptr addrspace(5) %stack, ptr addrspace(1) ^0|memset(ptr addrspace(1) ^0, $i8}, T ^2, i1 false)"),
    (1, Nothing, DATA, "i128: bitcast <4 x i32> %buffer to i128; ptr addrspace(8): inttoptr i128 ^0 to ptr addrspace(8); ptr addrspace(7): addrspacecast ptr addrspace(8) ^1 to ptr addrspace(7); ptr addrspace(7): getelementptr i8, ptr addrspace(7) ^2, i32 %own; {load T,|void: store $T,} ptr addrspace(7) ^3, align {1|4|4}"),
    (1, Nothing, I32, "void: fence syncscope(\"{workgroup|agent}\") {acquire|release|acq_rel}"),
];

#[rustfmt::skip]
pub const BUFFER: &[Row] = &[
    (3, Nothing, BUFFER_DATA, "i32: add i32 %own, {0|0|1024|4096|70000}; {call T @@raw.buffer.load(|void: call void @@raw.buffer.store($T, }<4 x i32> %buffer, i32 ^0, i32 {0|0|1024}, i32 {0|0|1|2})"),
    (1, Nothing, BUFFER_DATA, "i32: and $i32, 28; {call T @@struct.buffer.load(|void: call void @@struct.buffer.store($T, }<4 x i32> %buffer, i32 {%lane|%lane|0}, i32 {^0|0|16}, i32 {0|0|^0}, i32 0)"),
    (1, Nothing, CHANNELS, "{call T @@struct.buffer.load.format(|void: call void @@struct.buffer.store.format($T, }<4 x i32> %buffer, i32 %lane, i32 {0|16}, i32 0, i32 0)"),
    (1, Since(Gfx8), &["half", "<2 x half>", "<4 x half>"], "{call T @@struct.buffer.load.format(|void: call void @@struct.buffer.store.format($T, }<4 x i32> %buffer, i32 %lane, i32 0, i32 0, i32 0)"),
    (1, Nothing, CHANNELS, "{call T @@raw.tbuffer.load(|void: call void @@raw.tbuffer.store($T, }<4 x i32> %buffer, i32 %own, i32 0, i32 {22|63}, i32 0)"),
    (3, Nothing, &["i32", "float", "float", "<2 x i32>", "<4 x float>"], "<4 x i32>: load <4 x i32>, ptr addrspace(4) %table, !invariant.load !0; i32: and $i32, 60; i32: add i32 ^1, {4|8|5000}; +call T @@s.buffer.load(<4 x i32> ^0, i32 {0|4|8|16|^1|^2}, i32 0); call T @@s.buffer.load(<4 x i32> ^0, i32 {4|8|12|20|2048|2000000|^2}, i32 0)"),
    (1, Nothing, DWORDS, "i32: and $i32, 1; ptr addrspace(4): getelementptr <4 x i32>, ptr addrspace(4) %table, i32 ^0; <4 x i32>: load <4 x i32>, ptr addrspace(4) ^1; {call T @@raw.buffer.load(|void: call void @@raw.buffer.store($T, }<4 x i32> ^2, i32 %own, i32 8192, i32 0)"),
    (2, Nothing, BUFFER_DATA, "<4 x i32>: load <4 x i32>, ptr addrspace(4) %table, !invariant.load !0; i32: and $i32, {60|60|62}; call T @@raw.buffer.load(<4 x i32> ^0, i32 {0|8|^1|^1}, i32 {0|0|0|16}, i32 0){ memory(none)|, !invariant.load !0}"),
    (1, Nothing, BUFFER_DATA, "i128: bitcast <4 x i32> %buffer to i128; ptr addrspace(8): inttoptr i128 ^0 to ptr addrspace(8); {call T @@raw.ptr.buffer.load(|void: call void @@raw.ptr.buffer.store($T, }ptr addrspace(8) ^1, i32 %own, i32 0, i32 0)"),
    (1, Nothing, CHANNELS, "{T, i32}: call {T, i32} @@struct.buffer.load.format(<4 x i32> %buffer, i32 %lane, i32 0, i32 0, i32 0); +extractvalue {T, i32} ^0, 0; i32: extractvalue {T, i32} ^0, 1"),
    (1, Nothing, &["i32", "i32", "i64"], "call T @@raw.buffer.atomic.{{add|sub|and|or|xor|smin|umax|swap|inc|dec}($T|cmpswap($T, $T}, <4 x i32> %buffer, i32 {%own|16384}, i32 0, i32 0)"),
];

#[rustfmt::skip]
pub const CROSS_LANE: &[Row] = &[
    (3, Nothing, &["i32", "i32", "float", "i64", "half", "<2 x float>"], "call T @@readfirstlane($T)"),
    (1, Nothing, DWORDS, "i32: call i32 @@readfirstlane(i32 %lane); call T @@{readlane($T, i32 {^0|31})|writelane(T zeroinitializer, i32 {^0|#32}, $T)}"),
    (3, Nothing, &["i64"], "call T @@ballot($i1)"),
    (1, Nothing, &["i64"], "call T @@{icmp($i32, $i32, i32 {32|33|36|40})|fcmp($float, $float, i32 {1|4|14})}"),
    (1, Before(Gfx10), &["i64"], "call T @@readfirstlane($T); i1: call i1 @@inverse.ballot(T ^0)"),
    (1, Nothing, I32, "call T @@mbcnt.{lo|hi}($T, T ~T)"),
    (1, Nothing, I32, "call T @@ds.swizzle($T, i32 {32853|32795|1055|2079|#32768})"),
    (1, Since(Gfx8), I32, "shl $T, 2; call T @@ds.{bpermute|bpermute|permute}(T ^0, $T)"),
    (2, Since(Gfx8), DWORDS, "call T @@update.dpp(T ~T, $T, i32 {#256|#256|257|273|276|289|320|321}, i32 {15|15|#16}, i32 {15|15|#16}, i1 {true|false})"),
    (1, Since(Gfx8), I32, "call T @@update.dpp(T {0|poison}, $T, i32 {#256|273}, i32 15, i32 15, i1 true); {add|and|sub} T ^0, ~T"),
    (1, Since(Gfx10), I32, "call T @@mov.dpp8($T, i32 #16777216)"),
    (1, Since(Gfx10), I32, "call T @@{permlane16|permlanex16}($T, $T, i32 #2000000000, i32 #2000000000, i1 false, i1 {true|false})"),
    (1, Since(Gfx11), I32, "call T @@permlane64($T)"),
    (1, Since(Gfx12), I32, "call T @@{permlane16|permlanex16}.var($T, $T, $T, i1 false, i1 {true|false})"),
    (1, Nothing, &["i32", "i64"], "call T @@wave.reduce.{add|sub|and|or|xor|min|max|umin|umax}($T, i32 0)"),
    (1, Nothing, F32, "call T @@wave.reduce.{fmin|fmax}($T, i32 0)"),
    (1, Nothing, DWORDS, "i32: xor i32 %lane, #128; call T @@wave.shuffle($T, i32 ^0)"),
    (1, Nothing, &["i32", "i64"], "call T @@readfirstlane($T); call T @@s.{quadmask|wqm}(T ^0)"),
    (1, Since(Gfx9), I32, "call T @@readfirstlane($T); i64: call i64 @@s.bitreplicate(T ^0)"),
    (2, Since(Gfx8), I32, "call T asm sideeffect \"\", \"=v,0\"($T); call T @@set.inactive(T ^0, T {0|-1|7}); call T @@update.dpp(T 0, T ^1, i32 {273|177|321}, i32 15, i32 15, i1 false); {add|xor} T ^1, ^2; call T @@readlane(T ^3, i32 #32); call T @@strict.wwm(T {^3|^4})"),
    (1, Nothing, I32, "call T asm sideeffect \"\", \"=v,0\"($T)"),
];

#[rustfmt::skip]
pub const PIXEL: &[Row] = &[
    (2, Nothing, &["i1"], "or $T, ~T; void: call void @@{kill|wqm.demote}(T {^0|^0|~T})"),
    (2, Before(Gfx11), F32, "call T @@interp.p1($T, i32 1, i32 2, i32 %mask); call T @@interp.p2(T ^0, $T, i32 #4, i32 #32, i32 %mask)"),
    (1, Nothing, &["i1"], "call T @@ps.live()"),
    (1, Since(Gfx11), F32, "call T @@lds.param.load(i32 #4, i32 #32, i32 %mask); call T @@interp.inreg.p10.f16(T ^0, $T, T ^0, i1 {true|false}); half: call half @@interp.inreg.p2.f16(T ^0, $T, T ^1, i1 {true|false})"),
    (1, Between(Gfx8, Gfx11), F32, "call T @@interp.p1.f16($T, i32 #4, i32 #32, i1 {true|false}, i32 %mask); half: call half @@interp.p2.f16(T ^0, $T, i32 #4, i32 #32, i1 {true|false}, i32 %mask)"),
    (1, Before(Gfx11), F32, "call T @@interp.mov(i32 #3, i32 #4, i32 #32, i32 {%mask|%near})"),
    (1, Nothing, I32, "call T @@wqm($T)"),
    (2, Since(Gfx11), F32, "call T @@lds.param.load(i32 #4, i32 #32, i32 %mask); call T @@interp.inreg.p10(T ^0, $T, T ^0); call T @@interp.inreg.p2(T ^0, $T, T ^1)"),
    (2, Since(Gfx8), F32, "call T @@update.dpp(T poison, $T, i32 {0|160|68}, i32 15, i32 15, i1 true); call T @@update.dpp(T poison, $T, i32 {85|245|238}, i32 15, i32 15, i1 true); fsub T ^1, ^0; call T @@wqm(T ^2)"),
    (1, Nothing, I32, "call T @@ds.swizzle($T, i32 {32768|32853|32938}); call T @@{wqm|wqm|softwqm}(T ^0)"),
    (1, Nothing, I32, "xor T %lane, #64; call T @@ds.swizzle(T ^0, i32 {32768|32853}); call T @@strict.wqm(T ^1)"),
    (1, Nothing, &["i1"], "call T @@{live.mask()|wqm.vote($T)}"),
];

#[rustfmt::skip]
pub const COMPUTE: &[Row] = &[
    (2, Before(Gfx12), I32, "void: fence syncscope(\"workgroup\") release; void: call void @@s.barrier(); void: fence syncscope(\"workgroup\") acquire"),
    (1, Nothing, I32, "void: call void @@{wave.barrier()|s.nop(i16 #8)}"),
    (1, Since(Gfx12), I32, "void: call void @@s.barrier.signal(i32 -1); void: call void @@s.barrier.wait(i16 -1); call T @@wave.id()"),
    (1, Since(Gfx7), &["<4 x i32>"], "call T @@mqsad.u32.u8($i64, $i32, $T)"),
    (1, Since(Gfx9), I32, "call T asm \"v_cvt_pknorm_{i|u}16_f16 \\240, \\241, \\242\", \"=v,v,v\"($half, $half)"),
    (1, Since(Gfx11), I32, "call T @@sudot{4|8}(i1 true, $T, i1 {true|false}, $T, T ~T, i1 {true|false})"),
    (1, Since(Gfx11), F16, "call T @@fdot2.f16.f16($<2 x half>, $<2 x half>, T ~T)"),
    (1, Since(Gfx11), F32, "<2 x bfloat>: bitcast $i32 to <2 x bfloat>; call T @@fdot2.f32.bf16(<2 x bfloat> ^0, <2 x bfloat> ^0, T ~T, i1 false)"),
    (1, Since(Gfx12), F32, "call T @@dot4.f32.{fp8|bf8}.{fp8|bf8}($i32, $i32, T ~T)"),
    (1, Nothing, I32, "call T @@ds.{append|consume}(ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @lds, i32 3072), i1 false)"),
    (1, Between(Gfx10, Gfx12), I32, "ptr addrspace(2): inttoptr i32 %own to ptr addrspace(2); atomicrmw {add|umax|xchg} ptr addrspace(2) ^0, $T monotonic"),
    (1, Between(Gfx10, Gfx12), I32, "call T @@ds.ordered.{add|swap}(ptr addrspace(2) null, $T, i32 0, i32 0, i1 false, i32 {16777216|33554435}, i1 {true|false}, i1 false)"),
    (1, Between(Gfx11, Gfx12), &["i32", "i64"], "call T @@ds.{add|sub}.gs.reg.rtn($i32, i32 {0|8|32})"),
    (1, Feature(Features::DOT), I32, "call T @@{udot4|udot8|sdot4|sdot8}($T, $T, T ~T, i1 {true|false})"),
    (1, Feature(Features::DOT), F32, "call T @@fdot2($<2 x half>, $<2 x half>, T ~T, i1 {true|false})"),
    (1, Since(Gfx12), I32, "call T @@workgroup.id.{x|y|z}()"),
];
