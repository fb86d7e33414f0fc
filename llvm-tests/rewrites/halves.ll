; 16-bit operands where they are exact, and 16-bit data only with --demote-d16.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --check-prefixes=ALL,G16,SMALL,EXACT
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s --check-prefixes=ALL,GFX9,SMALL,EXACT
; RUN: amdgcn-lower -mcpu=gfx1200 --demote-d16 %s | FileCheck %s --check-prefixes=ALL,G16,LARGE,D16
; RUN: amdgcn-lower -mcpu=gfx1200 --demote-d16 --emit=llvm %s | amdgcn-lower -mcpu=gfx1200 -O0 | \
; RUN:   FileCheck %s --check-prefixes=ALL,G16,LARGE,D16
; RUN: for chip in gfx900 gfx1030 gfx1200; do amdgcn-lower verify -mcpu=$chip --demote-d16 %s || exit; \
; RUN:   amdgcn-lower -mcpu=$chip --demote-d16 --emit=llvm %s -o once.ll && llc -mtriple=amdgcn-- -mcpu=$chip -filetype=obj once.ll && \
; RUN:   amdgcn-lower verify -mcpu=$chip %s --against once.o && amdgcn-lower -mcpu=$chip --demote-d16 --emit=llvm once.ll | cmp - once.ll || exit; done

; ALL-LABEL: signed:
; SMALL: image_load {{.*}} a16
; LARGE: image_load
; LARGE-NOT: a16
define amdgpu_ps float @signed(<8 x i32> inreg %image, i16 %a) {
  %x = sext i16 %a to i32
  %r = call float @llvm.amdgcn.image.load.2d(i32 1, i32 %x, i32 7, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

; ALL-LABEL: inexact:
; ALL: image_sample_lz
; ALL-NOT: a16
define amdgpu_ps float @inexact(<8 x i32> inreg %image, <4 x i32> inreg %sampler, half %h) {
  %u = fpext half %h to float
  %r = call float @llvm.amdgcn.image.sample.lz.2d(i32 1, float %u, float 2049.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}

; GFX9 has one bit for the coordinates and the derivatives.
; ALL-LABEL: wide_derivatives:
; G16: image_sample_d v{{.*}} a16
; GFX9: image_sample_d
; GFX9-NOT: a16
define amdgpu_ps float @wide_derivatives(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %d, <2 x half> %h) {
  %uv = fpext <2 x half> %h to <2 x float>
  %u = extractelement <2 x float> %uv, i32 0
  %v = extractelement <2 x float> %uv, i32 1
  %r = call float @llvm.amdgcn.image.sample.d.2d(i32 1, float %d, float %d, float %d, float %d, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}

; ALL-LABEL: bias:
; ALL: image_sample_c_b {{.*}} a16
define amdgpu_ps float @bias(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %z, half %h) {
  %u = fpext half %h to float
  %r = call float @llvm.amdgcn.image.sample.c.b.2d(i32 1, float -0.5, float %z, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}

; ALL-LABEL: rounded:
; D16: image_load {{.*}} dmask:0xa {{.*}}tfe d16
; D16-NOT: v_cvt_f16_f32
; EXACT: image_load
; EXACT-NOT: d16
; EXACT: v_cvt_f16_f32
define amdgpu_ps {half, half, float} @rounded(<8 x i32> inreg %image, i32 %x) {
entry:
  %r = call {<4 x float>, i32} @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %texel = extractvalue {<4 x float>, i32} %r, 0
  %green = extractelement <4 x float> %texel, i32 1
  %g = fptrunc float %green to half
  %halves = fptrunc <4 x float> %texel to <4 x half>
  %a = extractelement <4 x half> %halves, i32 3
  %status = extractvalue {<4 x float>, i32} %r, 1
  %bits = bitcast i32 %status to float
  %0 = insertvalue {half, half, float} poison, half %g, 0
  %1 = insertvalue {half, half, float} %0, half %a, 1
  %2 = insertvalue {half, half, float} %1, float %bits, 2
  ret {half, half, float} %2
}

; ALL-LABEL: widened_store:
; D16: image_store v{{[0-9]+}}, {{.*}} d16
; EXACT: image_store v[
define amdgpu_ps void @widened_store(<8 x i32> inreg %image, i32 %x, half %h) {
  %red = fpext half %h to float
  %texel = insertelement <2 x float> <float poison, float 1.0>, float %red, i32 0
  call void @llvm.amdgcn.image.store.1d(<2 x float> %texel, i32 3, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}
