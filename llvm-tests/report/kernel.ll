; A function that cannot be compiled still gets all that is known before allocation.
; RUN: not amdgcn-lower -mcpu=gfx1100 %s 2>&1 | FileCheck %s --check-prefix=ERROR
; RUN: amdgcn-lower -mcpu=gfx1100 --emit=report %s 2>%t | FileCheck %s
; RUN: grep '^warning: .*, so the report has no registers' %t

; ERROR: error: {{.*}}kernel
; CHECK: kernel: gfx1100, wave32; not compiled:
; CHECK: call 0, line [[#@LINE+8]]: llvm.amdgcn.image.sample.l.2d
; CHECK: rewrite narrow-dmask: {{.*}}; saves 3 data dwords
; CHECK-NEXT: missed lod-zero: a negative LOD differs from zero
; CHECK-NEXT: missed a16: `y` is not widened from 16 bits
; CHECK: variant IMAGE_SAMPLE_L_V1_V3_nsa_gfx11
; CHECK-NOT: code
define amdgpu_kernel void @kernel(<8 x i32> %image, <4 x i32> %sampler, half %h, float %v, ptr addrspace(1) %out) {
  %u = fpext half %h to float
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.2d(i32 15, float %u, float %v, float -1.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %red = extractelement <4 x float> %texel, i32 0
  store float %red, ptr addrspace(1) %out
  ret void
}
