; Loads start before the first wait, but never above a store that they may read.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; CHECK-LABEL: together:
; CHECK: image_load
; CHECK-NEXT: image_load
; CHECK-NEXT: s_waitcnt vmcnt(1)
define amdgpu_vs float @together(<8 x i32> inreg %image, i32 %x) {
  %a = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %square = fmul float %a, %a
  %beside = add i32 %x, 1
  %b = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %beside, <8 x i32> %image, i32 0, i32 0)
  %r = fadd float %square, %b
  ret float %r
}

; CHECK-LABEL: apart:
; CHECK: image_load
; CHECK: image_store
; CHECK: image_load
define amdgpu_vs float @apart(<8 x i32> inreg %image, i32 %x, i32 %y) {
  %a = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(float %a, i32 1, i32 %y, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.1d(i32 2, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret float %b
}

; A load that needs no argument still comes after the arguments have their registers.
define amdgpu_vs float @needs_nothing(float %x) {
  %a = call float @llvm.amdgcn.image.load.1d(i32 1, i32 0, <8 x i32> zeroinitializer, i32 0, i32 0)
  %r = fadd float %a, %x
  ret float %r
}
