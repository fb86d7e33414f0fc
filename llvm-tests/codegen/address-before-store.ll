; An address is put together before the store that precedes its sample, so whole-quad mode need not pause.
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1200 %s | FileCheck %s
; RUN: for chip in gfx700 gfx900 gfx1030 gfx1200; do amdgcn-lower verify --check-allocation -mcpu=$chip %s || exit; done

; CHECK-LABEL: independent:
; CHECK: s_wqm
; CHECK-NOT: saveexec
; CHECK: s_and_b{{32|64}} {{exec.*}}
; CHECK-NOT: exec
; CHECK: image_store
; CHECK-NOT: {{exec|v_mov|v_mul}}
; CHECK: image_sample
define amdgpu_ps float @independent(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v, i32 %x) {
  %scaled = fmul float %u, 3.0
  %r = call float @llvm.amdgcn.image.sample.1d(i32 1, float %scaled, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(float %r, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %other = fmul float %v, 5.0
  %s = call float @llvm.amdgcn.image.sample.2d(i32 1, float %other, float 0.375, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %s
}

; A read that must follow the store gives the coordinate, so the helper lanes come back for it.
; CHECK-LABEL: dependent:
; CHECK: s_and_saveexec
; CHECK: image_store
; CHECK: s_mov_b{{32|64}} exec
; CHECK: image_load
; CHECK: image_sample
define amdgpu_ps float @dependent(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, i32 %x) {
  %scaled = fmul float %u, 3.0
  %r = call float @llvm.amdgcn.image.sample.1d(i32 1, float %scaled, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(float %r, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %read = call float @llvm.amdgcn.image.load.1d(i32 2, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %s = call float @llvm.amdgcn.image.sample.1d(i32 1, float %read, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %s
}
