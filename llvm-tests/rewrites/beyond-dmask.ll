; The lanes that a read's dmask leaves out are poison, so a store of them is trimmed at the first run.
; RUN: amdgcn-lower -mcpu=gfx803 --emit=llvm %s -o once.ll && FileCheck %s < once.ll
; RUN: amdgcn-lower -mcpu=gfx803 --emit=llvm once.ll | cmp - once.ll

; CHECK: call void @llvm.amdgcn.image.store.1d.v2f32{{.*}}, i32 3, i32 %y
define amdgpu_cs void @copy(<8 x i32> inreg %image, i32 %x, i32 %y) {
  %r = call <4 x float> @llvm.amdgcn.image.load.1d(i32 5, i32 %x, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(<4 x float> %r, i32 15, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret void
}
