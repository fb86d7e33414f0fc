; -O0 selects the image instructions that llc does: an unused read stays only before a write.
; RUN: amdgcn-lower -O0 -mcpu=gfx1030 %s | FileCheck %s
; RUN: llc -O0 -mtriple=amdgcn -mcpu=gfx1030 %s -o - | FileCheck %s

; CHECK: image_load {{.*}} dmask:0x1
; CHECK: image_store
; CHECK-NOT: image_load
define amdgpu_ps void @main(<8 x i32> inreg %image, i32 %x) {
  %before = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d.f32.i32(float 2.0, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %after = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 2, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

; A size query is the same after a write.
; CHECK-LABEL: repeated:
; CHECK: image_get_resinfo
; CHECK-NOT: image_get_resinfo
define amdgpu_ps float @repeated(<8 x i32> inreg %image, i32 %x) {
  %first = call float @llvm.amdgcn.image.getresinfo.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d.f32.i32(float %first, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %again = call float @llvm.amdgcn.image.getresinfo.1d.f32.i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %again
}
