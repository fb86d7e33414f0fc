; A fast-math flag leaves only that undefined which a compiler could change. So nearly all of these results are compared.

; RUN: amdgcn-lower verify -mcpu=gfx1030 --relaxed-math %s | FileCheck %s
; RUN: llc -mtriple=amdgcn-- -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: amdgcn-lower verify -mcpu=gfx1030 --relaxed-math %s --against %t.o

; CHECK-COUNT-4: ok, {{.*}}, {{[12][0-9][0-9]}} values compared

; No sum takes this product, and no root comes before the reciprocal.
define amdgpu_vs float @lone_product(float %x, float %y) {
  %inverse = call float @llvm.amdgcn.rcp.f32(float %y)
  %product = fmul contract float %x, %inverse
  %bits = bitcast float %product to i32
  %hash = udiv i32 %bits, 7
  %is_odd = trunc i32 %hash to i1
  %result = select i1 %is_odd, float 1.0, float 2.0
  ret float %result
}

; This sum cannot be reordered, so it stays a whole number.
define amdgpu_vs float @lone_sum(i32 %n) {
  %odd = or i32 %n, 1
  %whole = uitofp i32 %odd to float
  %sum = fadd reassoc float %whole, 1.0
  %result = call float @llvm.floor.f32(float %sum)
  ret float %result
}

; The last bits of a float do not change its sign.
define amdgpu_vs float @sign(float %x) {
  %power = call float @llvm.exp.f32(float %x)
  %bits = bitcast float %power to i32
  %low = call i32 @llvm.smax.i32(i32 %bits, i32 -1)
  %sign = call i32 @llvm.smin.i32(i32 %low, i32 1)
  %result = sitofp i32 %sign to float
  ret float %result
}

; Nor do they often change its whole part.
define amdgpu_vs float @bin(float %x) {
  %power = call float @llvm.exp.f32(float %x)
  %bin = call i8 @llvm.fptoui.sat.i8.f32(float %power)
  %result = uitofp i8 %bin to float
  ret float %result
}
