; Unless `%mode` is 12,345, the condition comes from a difference that cancels, and is undefined. The search finds the way around.

; RUN: amdgcn-lower verify -mcpu=gfx1030 %s | FileCheck %s

; CHECK: main: ok, {{.*}} 3 of 3 blocks
define amdgpu_vs float @main(float %x, float %y, i32 %mode) {
  %power = call float @llvm.exp.f32(float %x)
  %noise = fsub float %power, %power
  %shifted = sub i32 %mode, 12000
  %is_plain = icmp eq i32 %shifted, 345
  %chosen = select i1 %is_plain, float %y, float %noise
  %is_large = fcmp ogt float %chosen, 0.5
  br i1 %is_large, label %large, label %small
large:
  ret float %y
small:
  ret float %x
}
