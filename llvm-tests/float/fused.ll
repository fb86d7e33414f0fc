; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s
; RUN: amdgcn-lower verify -mcpu=gfx906 %s
; RUN: amdgcn-lower verify -mcpu=gfx1200 %s

; Without `contract`, an fma is made only where no input can tell.
; CHECK-LABEL: power_of_two:
; CHECK: v_fma_f32 v0, {{.*}}-1.0
define amdgpu_ps float @power_of_two(float %x) {
  %product = fmul float %x, 2.0
  %sum = fsub float %product, 1.0
  ret float %sum
}

; A product that overflows would come back into range, and a product with 3 is rounded.
; CHECK-LABEL: inexact:
; CHECK-NOT: v_fma
define amdgpu_ps float @inexact(float %x, float %y) {
  %twice = fmul float %x, 2.0
  %any = fadd float %twice, %y
  %large = fmul float %any, 4.0
  %huge = fadd float %large, 0xC7E0000000000000
  %thrice = fmul float %huge, 3.0
  %sum = fadd float %thrice, 1.0
  ret float %sum
}

; CHECK-LABEL: zero_or_one:
; CHECK: v_fma
define amdgpu_ps float @zero_or_one(float %x, float %y, float %z) {
  %is_less = fcmp olt float %z, %y
  %step = uitofp i1 %is_less to float
  %product = fmul float %x, %step
  %sum = fadd float %product, %y
  ret float %sum
}

; CHECK-LABEL: packed:
; CHECK: v_pk_fma_f16 v0, v0, v1, v2 neg_lo:[1,0,0] neg_hi:[1,0,0]
; CHECK-NEXT: v_pk_mul_f16
; CHECK-NEXT: v_pk_add_f16
define amdgpu_ps <2 x half> @packed(<2 x half> %a, <2 x half> %b, <2 x half> %c) {
  %product = fmul contract <2 x half> %a, %b
  %rest = fsub contract <2 x half> %c, %product
  %rounded = fmul <2 x half> %rest, %b
  %sum = fadd contract <2 x half> %rounded, %c
  ret <2 x half> %sum
}

; CHECK-LABEL: mixed:
; CHECK-NOT: v_cvt
; CHECK: v_fma_mix_f32 {{.*}} op_sel:[1,0,0] op_sel_hi:[1,0,0]
; CHECK-NOT: v_cvt
; CHECK: v_fma_mix_f32
define amdgpu_ps float @mixed(<2 x half> %pair, float %x, float %y) {
  %low = extractelement <2 x half> %pair, i32 0
  %high = extractelement <2 x half> %pair, i32 1
  %wide_low = fpext half %low to float
  %wide_high = fpext half %high to float
  %negated = fneg float %wide_high
  %fused = call float @llvm.fma.f32(float %negated, float %x, float %y)
  %size = call float @llvm.fabs.f32(float %wide_low)
  %product = fmul float %fused, %size
  ret float %product
}

; CHECK-LABEL: mixed_with_literal:
; CHECK-NOT: v_fma_mix
define amdgpu_ps float @mixed_with_literal(half %x) {
  %wide = fpext half %x to float
  %product = fmul float %wide, 3.0
  ret float %product
}
