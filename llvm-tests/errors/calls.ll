; Every malformed call is reported, with its line, its function and a way out, and nothing is written.
; RUN: not amdgcn-lower -mcpu=gfx1030 %s -o %t 2>&1 | FileCheck %s
; RUN: test ! -e %t

define amdgpu_ps void @shapes(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %short, i32 %x, float %u, half %h) {
  ; CHECK: error: {{.*}}bias
  ; CHECK-NEXT: calls.ll:[[#@LINE+3]]:3
  ; CHECK: in function `shapes`
  ; CHECK: help:
  %a = call float @llvm.amdgcn.image.sample.b.1d(i32 1, float %u, half %h, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %b = call i16 @llvm.amdgcn.image.atomic.add.1d(i16 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %c = call i32 @llvm.amdgcn.image.atomic.add.1d(i32 1, i32 %x, <8 x i32> %image, i32 1, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %d = call <2 x float> @llvm.amdgcn.image.load.1d(i32 7, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %e = call <4 x float> @llvm.amdgcn.image.gather4.2d(i32 3, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %f = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <4 x i32> %short, i32 0, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  call void @llvm.amdgcn.image.store.1d(float %u, i32 3, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %g = call {float, i32} @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %i = call {float, i32} @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 4, i32 0)
  ; CHECK: calls.ll:[[#@LINE+1]]:3
  %j = call float @llvm.amdgcn.image.sample.1d(i32 1, double 1.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

declare <4 x float> @llvm.amdgcn.image.sample.v4f32.v2f32.v8i32(<2 x float>, <8 x i32>, <4 x i32>, i32, i1, i1, i1, i1, i1)

define amdgpu_ps void @retired(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <2 x float> %uv) {
  ; CHECK: error: {{.*}} names no dimension
  ; CHECK: in function `retired`
  ; CHECK: help: call `llvm.amdgcn.image.sample.2d`
  %a = call <4 x float> @llvm.amdgcn.image.sample.v4f32.v2f32.v8i32(<2 x float> %uv, <8 x i32> %image, <4 x i32> %sampler, i32 15, i1 0, i1 0, i1 0, i1 0, i1 0)
  ret void
}
