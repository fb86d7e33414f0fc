; RUN: amdgcn-lower verify -mcpu=gfx600 --runs 32 %s
; RUN: amdgcn-lower verify -mcpu=gfx900 --runs 32 %s
; RUN: amdgcn-lower verify -mcpu=gfx1100 --runs 32 %s

; The quotient has more bits than a float, and a zero keeps the sign of the dividend.
define amdgpu_vs {float, half} @main(float %a, float %b, half %c, half %d) {
  %single = frem float %a, %b
  %half = frem half %c, %d
  %first = insertvalue {float, half} poison, float %single, 0
  %both = insertvalue {float, half} %first, half %half, 1
  ret {float, half} %both
}
