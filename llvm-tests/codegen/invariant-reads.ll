; RUN: amdgcn-lower -mcpu=gfx1100 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1100 %s

; A read that no store can change starts before the store. Any other stays behind it.
; CHECK: image_load
; CHECK: image_load
; CHECK: image_store
; CHECK: image_load
; CHECK: image_store
define amdgpu_cs void @f(<8 x i32> inreg %from, <8 x i32> inreg %to, i32 %x, i32 %y) {
  %a = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %from, i32 0, i32 0), !invariant.load !0
  %red = extractelement <4 x float> %a, i32 0
  call void @llvm.amdgcn.image.store.1d(float %red, i32 1, i32 %x, <8 x i32> %to, i32 0, i32 0)
  %b = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %y, <8 x i32> %from, i32 0, i32 0), !invariant.load !0
  %green = extractelement <4 x float> %b, i32 1
  %stored = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %y, <8 x i32> %to, i32 0, i32 0)
  %sum = fadd float %green, %stored
  call void @llvm.amdgcn.image.store.1d(float %sum, i32 1, i32 %y, <8 x i32> %to, i32 0, i32 0)
  ret void
}

!0 = !{}
