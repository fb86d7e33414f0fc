; Which lanes an image instruction runs in, and with whose descriptor.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: for chip in gfx700 gfx900 gfx1030 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit; done

; CHECK-LABEL: divergent_descriptor:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: v_readfirstlane_b32
; CHECK: image_load
; CHECK: s_cbranch_exec{{n?z}} [[LOOP]]
define amdgpu_ps float @divergent_descriptor(<8 x i32> %image, i32 %x) {
  %r = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

; Helper lanes compute the coordinate, but do not store.
; CHECK-LABEL: helpers:
; CHECK: s_wqm_b32 exec_lo
; CHECK: v_mul_f32
; CHECK: s_and_b32 exec_lo
; CHECK: image_store
define amdgpu_ps void @helpers(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, i32 %x) {
  %scaled = fmul float %u, 3.0
  %r = call float @llvm.amdgcn.image.sample.1d(i32 1, float %scaled, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(float %r, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}
