; A result takes the register that a live source has only just been moved to, which must still get that source.
; RUN: amdgcn-lower verify -mcpu=gfx900 --check-allocation %s
; RUN: amdgcn-lower verify -mcpu=gfx900 --check-allocation -O0 %s

define amdgpu_vs <4 x float> @result_over_source(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %a0, float %a1, float %a2, float %a3) {
  %s0 = call float @llvm.amdgcn.image.sample.l.2d(i32 1, float %a3, float %a0, float %a1, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %s1 = call float @llvm.amdgcn.image.sample.l.2d(i32 1, float %a0, float %a3, float %a1, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %s2 = call float @llvm.amdgcn.image.sample.l.2d(i32 1, float %a0, float %s1, float %a1, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %r0 = insertelement <4 x float> poison, float %a3, i32 0
  %r1 = insertelement <4 x float> %r0, float %s2, i32 1
  %r2 = insertelement <4 x float> %r1, float %s0, i32 2
  %r3 = insertelement <4 x float> %r2, float %s1, i32 3
  ret <4 x float> %r3
}
