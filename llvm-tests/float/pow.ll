; `pow` has C's special cases: negative bases, zeros, infinities, NaN and 1.
; RUN: for cpu in gfx600 gfx900 gfx1030 gfx1200; do amdgcn-lower verify -mcpu=$cpu %s || exit; done
; RUN: amdgcn-lower verify -mcpu=gfx1030 -O0 %s

; llc-22 takes the logarithm of a negative base.
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: not amdgcn-lower verify -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 --against %t.o %s 2>&1 | FileCheck %s
; CHECK: mismatch

@edges = internal addrspace(4) constant [16 x float] [
  float 0.0, float -0.0, float 1.0, float -1.0,
  float 2.0, float -2.0, float 3.0, float -3.0,
  float 0.5, float -0.5, float 0x7FF0000000000000, float 0xFFF0000000000000,
  float 0x7FF8000000000000, float 16777216.0, float -8388607.0, float 0xB740000000000000]

define amdgpu_cs <4 x float> @main(i32 %i, i32 %j) {
  %x.index = and i32 %i, 15
  %x.address = getelementptr float, ptr addrspace(4) @edges, i32 %x.index
  %x = load float, ptr addrspace(4) %x.address
  %y.index = and i32 %j, 15
  %y.address = getelementptr float, ptr addrspace(4) @edges, i32 %y.index
  %y = load float, ptr addrspace(4) %y.address
  %single = call float @llvm.pow.f32(float %x, float %y)
  %rough = call afn float @llvm.pow.f32(float %x, float %y)
  %x.half = fptrunc float %x to half
  %y.half = fptrunc float %y to half
  %narrow = call half @llvm.pow.f16(half %x.half, half %y.half)
  %half = fpext half %narrow to float
  %n = ashr i32 %j, 29
  %whole = call float @llvm.powi.f32.i32(float %x, i32 %n)
  %r0 = insertelement <4 x float> poison, float %single, i32 0
  %r1 = insertelement <4 x float> %r0, float %rough, i32 1
  %r2 = insertelement <4 x float> %r1, float %half, i32 2
  %r3 = insertelement <4 x float> %r2, float %whole, i32 3
  ret <4 x float> %r3
}
