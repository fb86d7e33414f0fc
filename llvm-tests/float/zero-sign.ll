; An output modifier loses the sign of a zero. Without `nsz`, it serves only where no reader could tell.

; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; CHECK-LABEL: hidden:
; CHECK: v_sub_f32_e64 {{.*}} div:2
define amdgpu_ps float @hidden(float %a, float %b) #0 {
  %difference = fsub float %a, %b
  %half = fmul float %difference, 0.5
  %scaled = fmul float %half, %b
  %sum = fadd float %scaled, 3.0
  %is_less = fcmp olt float %half, %a
  %result = select i1 %is_less, float %sum, float %a
  ret float %result
}

; CHECK-LABEL: shown:
; CHECK-NOT: div:2
; CHECK: v_mul_f32_e32 {{.*}} 0.5
define amdgpu_ps float @shown(float %a, float %b) #0 {
  %difference = fsub float %a, %b
  %half = fmul float %difference, 0.5
  %inverse = call float @llvm.amdgcn.rcp.f32(float %half)
  %sum = fadd float %inverse, 3.0
  ret float %sum
}

; A negation that no user takes as a modifier goes into the product.
; CHECK-LABEL: negated:
; CHECK: v_mul_f32_e64 v0, -v0, v1
; CHECK-NOT: v_xor
define amdgpu_ps float @negated(float %a, float %b) #0 {
  %product = fmul float %a, %b
  %negated = fneg float %product
  ret float %negated
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
