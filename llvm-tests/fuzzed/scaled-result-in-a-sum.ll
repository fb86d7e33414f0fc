; RUN: amdgcn-lower verify -mcpu=gfx700 -O0 %s
; RUN: amdgcn-lower verify -mcpu=gfx900 %s
; RUN: amdgcn-lower verify -mcpu=gfx1100 %s

; A product that has become the output modifier of a sum cannot also go into a multiply-add.
define amdgpu_vs float @main(float %a, float %b, float %c) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %sum = fadd float %a, %b
  %mean = fmul nsz contract float %sum, 0.5
  %r = fadd contract float %mean, %c
  ret float %r
}
