; Each level of the float rules allows more than the one before it, in a callee too, and `verify` follows the option.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --check-prefixes=SPLIT,PRECISE
; RUN: amdgcn-lower -mcpu=gfx1030 -fp-contract=on %s | FileCheck %s --check-prefixes=SPLIT,PRECISE
; RUN: amdgcn-lower -mcpu=gfx1030 -fp-contract=fast %s | FileCheck %s --check-prefixes=FUSED,PRECISE
; RUN: amdgcn-lower -mcpu=gfx1030 --relaxed-math %s | FileCheck %s --check-prefix=RELAXED
; RUN: amdgcn-lower -mcpu=gfx1030 -fp-contract=off %s 2>%t; test $? = 2
; RUN: for rules in -fp-contract=fast --relaxed-math; do amdgcn-lower -mcpu=gfx1030 $rules --emit=obj %s -o loose.o && \
; RUN:   amdgcn-lower verify -mcpu=gfx1030 $rules %s --against loose.o && \
; RUN:   not amdgcn-lower verify -mcpu=gfx1030 %s --against loose.o 2>&1 | grep mismatch || exit; done
; RUN: not amdgcn-lower verify -mcpu=gfx1030 -fp-contract=fast %s --against loose.o 2>&1 | grep mismatch
; RUN: llc -mtriple=amdgcn-- -mcpu=gfx1030 -fp-contract=fast -amdgpu-function-calls=false -filetype=obj %s -o llc.o
; RUN: amdgcn-lower verify -mcpu=gfx1030 -fp-contract=fast %s --against llc.o

define internal float @product(float %a, float %b) {
  %product = fmul float %a, %b
  ret float %product
}

; SPLIT: v_mul_f32
; SPLIT: v_add_f32
; FUSED: v_fma{{c?}}_f32
; FUSED-NEXT: v_mul_f32_e32 v0, 0.5,
; RELAXED: v_fma_f32 v0, v0, v1, v2 div:2
define amdgpu_ps float @halved_sum(float %a, float %b, float %c) #0 {
  %product = call float @product(float %a, float %b)
  %sum = fadd float %product, %c
  %half = fmul float %sum, 0.5
  ret float %half
}

; PRECISE-LABEL: {{^}}root_of_quotient:
; PRECISE: v_div_fixup_f32
; PRECISE: v_cmp_class_f32
; RELAXED-LABEL: {{^}}root_of_quotient:
; RELAXED: v_rcp_f32
; RELAXED-NEXT: v_mul_f32
; RELAXED-NEXT: v_sqrt_f32
; RELAXED-NOT: v_
define amdgpu_ps float @root_of_quotient(float %a, float %b) #0 {
  %quotient = fdiv float %a, %b
  %root = call float @llvm.sqrt.f32(float %quotient)
  ret float %root
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
