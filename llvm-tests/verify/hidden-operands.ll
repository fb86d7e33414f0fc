; The search finds inputs on which an operand reaches the result. Here random inputs would hide the sum behind a
; test for equality, a narrow window, and a maximum that it nearly always loses.

; RUN: amdgcn-lower -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o
; RUN: sed 's/fadd float %a/fsub float %a/' %s | amdgcn-lower -mcpu=gfx1030 -filetype=obj - -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o 2>&1 | FileCheck %s
; CHECK: mismatch in `main`

define amdgpu_vs float @main(i32 inreg %mode, float %a, float %b, float %depth) {
  %sum = fadd float %a, %b
  %floored = call float @llvm.maxnum.f32(float %sum, float 5000.0)
  %shifted = call float @llvm.fma.f32(float %depth, float 3.0, float -700.0)
  %distance = call float @llvm.fabs.f32(float %shifted)
  %is_near = fcmp olt float %distance, 0.125
  %near = select i1 %is_near, float %floored, float 0.0
  %field = lshr i32 %mode, 7
  %biased = add i32 %field, -12345
  %is_on = icmp eq i32 %biased, 0
  %result = select i1 %is_on, float %near, float 1.0
  ret float %result
}
