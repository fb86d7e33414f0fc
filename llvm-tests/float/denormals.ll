; Division, square roots, logarithms and exponentials are right in every denormal mode, also under `afn`.
; RUN: for mode in ieee,ieee preserve-sign,preserve-sign preserve-sign,ieee ieee,preserve-sign dynamic,dynamic; do \
; RUN:   sed "s/MODE/$mode/" %s > %t.ll && for cpu in gfx600 gfx900 gfx1100; do amdgcn-lower verify -mcpu=$cpu %t.ll || exit; done; done

; Code that counts on denormals being kept is found wrong where the mode is dynamic.
; RUN: sed s/MODE/ieee,ieee/ %s | amdgcn-lower -mcpu=gfx1030 -filetype=obj -o %t.o -
; RUN: sed s/MODE/dynamic,dynamic/ %s > %t.ll
; RUN: not amdgcn-lower verify -mcpu=gfx1030 --against %t.o %t.ll 2>&1 | FileCheck %s
; CHECK: mismatch

; Denormals, numbers whose residuals are denormal, and pairs whose quotient is just off a tie between denormals.
@edges = internal addrspace(4) constant [16 x i32] [
  i32 1, i32 1024, i32 8388607, i32 8388608,
  i32 12582913, i32 20971520, i32 202519639, i32 226492415,
  i32 1065353217, i32 1073741823, i32 1077936128, i32 1082130431,
  i32 1258291201, i32 2122317825, i32 2139095039, i32 -1023279104]

define amdgpu_cs <8 x float> @main(i32 %i, i32 %j) "denormal-fp-math-f32"="MODE" {
  %x.index = and i32 %i, 15
  %x.address = getelementptr i32, ptr addrspace(4) @edges, i32 %x.index
  %x = load float, ptr addrspace(4) %x.address
  %y.index = and i32 %j, 15
  %y.address = getelementptr i32, ptr addrspace(4) @edges, i32 %y.index
  %y = load float, ptr addrspace(4) %y.address
  %quotient = fdiv float %x, %y
  %short = fdiv float %x, %y, !fpmath !0
  %inverse = fdiv float 1.0, %y, !fpmath !0
  %rest = frem float %y, %x
  %root = call float @llvm.sqrt.f32(float %x)
  %log = call afn float @llvm.log.f32(float %x)
  %log2 = call afn float @llvm.log2.f32(float %y)
  %exp2 = call afn float @llvm.exp2.f32(float %x)
  %r0 = insertelement <8 x float> poison, float %quotient, i32 0
  %r1 = insertelement <8 x float> %r0, float %short, i32 1
  %r2 = insertelement <8 x float> %r1, float %inverse, i32 2
  %r3 = insertelement <8 x float> %r2, float %rest, i32 3
  %r4 = insertelement <8 x float> %r3, float %root, i32 4
  %r5 = insertelement <8 x float> %r4, float %log, i32 5
  %r6 = insertelement <8 x float> %r5, float %log2, i32 6
  %r7 = insertelement <8 x float> %r6, float %exp2, i32 7
  ret <8 x float> %r7
}

; Dividends near 2^-103, which `v_div_scale` leaves as they are.
define amdgpu_cs float @small(i32 %i, float %y) "denormal-fp-math-f32"="MODE" {
  %hash = mul i32 %i, -1640531535
  %fraction = lshr i32 %hash, 9
  %bits = or i32 %fraction, 201326592
  %x = bitcast i32 %bits to float
  %quotient = fdiv float %x, %y
  ret float %quotient
}

!0 = !{float 2.5}
