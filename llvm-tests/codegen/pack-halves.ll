; v_pack_b32_f16 joins two halves only in a float mode in which it keeps every bit. GFX12 has none.
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1200 %s | FileCheck %s --check-prefix=GFX12 --implicit-check-not=v_pack
; RUN: for chip in gfx900 gfx1030 gfx1100 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit; done

; Two calls with one address share the join.
; CHECK-LABEL: keeps_denormals:
; CHECK: v_pack_b32_f16
; CHECK-NOT: {{v_pack|v_perm}}
define amdgpu_ps float @keeps_denormals(<8 x i32> inreg %a, <8 x i32> inreg %b, i16 %x, i16 %y) {
  %r = call float @llvm.amdgcn.image.load.2d(i32 1, i16 %x, i16 %y, <8 x i32> %a, i32 0, i32 0)
  %s = call float @llvm.amdgcn.image.load.2d(i32 1, i16 %x, i16 %y, <8 x i32> %b, i32 0, i32 0)
  %sum = fadd float %r, %s
  ret float %sum
}

; CHECK-LABEL: constant_half:
; CHECK: v_pack_b32_f16 v{{[0-9]+}}, v0, 1.0
; GFX12-LABEL: constant_half:
; GFX12: v_mad_u32_u16 v{{[0-9]+}}, 1, v0, 0x3c000000
define amdgpu_ps float @constant_half(<8 x i32> inreg %image, i16 %x) {
  %r = call float @llvm.amdgcn.image.load.2d(i32 1, i16 %x, i16 15360, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

; A small coordinate looks like a denormal.
; CHECK-LABEL: flushes_denormals:
; CHECK-NOT: v_pack
; CHECK: v_perm_b32
define amdgpu_ps float @flushes_denormals(<8 x i32> inreg %image, i16 %x, i16 %y) "denormal-fp-math"="preserve-sign" {
  %r = call float @llvm.amdgcn.image.load.2d(i32 1, i16 %x, i16 %y, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

; A large one looks like a signalling NaN.
; CHECK-LABEL: quiets_nans:
; CHECK-NOT: v_pack
; CHECK: v_perm_b32
define amdgpu_cs float @quiets_nans(<8 x i32> inreg %image, i16 %x, i16 %y) "amdgpu-ieee"="true" {
  %r = call float @llvm.amdgcn.image.load.2d(i32 1, i16 %x, i16 %y, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}
