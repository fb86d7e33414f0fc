; Equal reads are shared as values are numbered, so reads that depend on them are shared too.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; CHECK-LABEL: dependent:
; CHECK-COUNT-2: image_load
; CHECK-NOT: image_load
define amdgpu_ps i32 @dependent(<8 x i32> inreg %image, i32 %x) {
  %a = call i32 @llvm.amdgcn.image.load.1d.i32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %b = call i32 @llvm.amdgcn.image.load.1d.i32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %a1 = add i32 %a, 1
  %b1 = add i32 %b, 1
  %c = call i32 @llvm.amdgcn.image.load.1d.i32.i32(i32 1, i32 %a1, <8 x i32> %image, i32 0, i32 0)
  %d = call i32 @llvm.amdgcn.image.load.1d.i32.i32(i32 1, i32 %b1, <8 x i32> %image, i32 0, i32 0)
  %sum = add i32 %c, %d
  ret i32 %sum
}

; CHECK-LABEL: store_between:
; CHECK: image_load
; CHECK: image_store
; CHECK: image_load
define amdgpu_ps float @store_between(<8 x i32> inreg %image, i32 %x) {
  %a = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d.f32.i32(float 2.0, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %sum = fadd float %a, %b
  ret float %sum
}
