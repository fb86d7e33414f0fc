; A sample that returns nothing has the bytes of one into v0. Here the descriptor cannot tell them apart either.

; RUN: amdgcn-lower verify -mcpu=gfx1200 %s | FileCheck %s

; CHECK: main: ok

define amdgpu_cs float @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %lod) {
  call void @llvm.amdgcn.image.sample.l.1d.nortn(i32 1, float %u, float %lod, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %texel = call float @llvm.amdgcn.image.sample.l.1d(i32 1, float %u, float %lod, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}
