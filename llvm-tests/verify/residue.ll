; A math library adds the rounding error of a step back in. Under contraction that error has no known digit, but the
; sum has, and keeps them when its dwords are taken apart to set its sign.

; RUN: amdgcn-lower verify -mcpu=gfx1100 --relaxed-math %s
; RUN: sed 's/fsub double 1.0/fadd double 1.0/' %s | amdgcn-lower -mcpu=gfx1100 --relaxed-math -filetype=obj - -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1100 --relaxed-math %s --against %t.o 2>&1 | FileCheck %s
; CHECK: mismatch in `main`

define amdgpu_vs float @main(i32 %i) {
  %low = and i32 %i, 14
  %odd = or i32 %low, 1
  %x = uitofp i32 %odd to double
  %part = fdiv double 0.25, %x
  %high = fsub double 1.0, %part
  %back = fsub double 1.0, %high
  %error = fsub double %back, %part
  %whole = fadd double %high, %error
  %dwords = bitcast double %whole to <2 x i32>
  %top = extractelement <2 x i32> %dwords, i64 1
  %flipped = xor i32 %top, -2147483648
  %joined = insertelement <2 x i32> %dwords, i32 %flipped, i64 1
  %negated = bitcast <2 x i32> %joined to double
  %result = fptrunc double %negated to float
  ret float %result
}
