; An object holds the code that llvm-mc makes of the assembly, and a symbol for each function.
; RUN: for chip in tahiti fiji gfx900 gfx1030 gfx11-generic gfx1200; do \
; RUN:   amdgcn-lower -mcpu=$chip -filetype=obj %s -o ours.o && \
; RUN:   amdgcn-lower -mcpu=$chip %s | llvm-mc -triple=amdgcn-- -mcpu=$chip -filetype=obj -o theirs.o && \
; RUN:   cmp <(llvm-objdump -s -j .text ours.o | tail -n +3) <(llvm-objdump -s -j .text theirs.o | tail -n +3) || exit; done
; RUN: llvm-nm ours.o | FileCheck %s

; CHECK: 0000000000000000 T first
define amdgpu_ps <4 x float> @first(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %v) {
  %r = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float %v, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret <4 x float> %r
}

; CHECK: 0000000000000100 T second
define amdgpu_cs void @second(<8 x i32> inreg %image, i32 %x, float %red) {
  call void @llvm.amdgcn.image.store.1d(float %red, i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}
