; The loops that stand for `frem` and `powi` end on any bits, so an undefined operand spoils only their result.
; RUN: amdgcn-lower verify -mcpu=gfx802 %s

define amdgpu_cs { float, float } @main(float %x) {
  %lost = call i32 @llvm.amdgcn.mov.dpp.i32(i32 poison, i32 1, i32 15, i32 15, i1 false)
  %wide = sitofp i32 %lost to double
  %rest = frem double %wide, 3.0
  %short = fptrunc double %rest to float
  %power = call float @llvm.powi.f32.i32(float %short, i32 %lost)
  %sum = fadd float %x, 1.0
  %first = insertvalue { float, float } poison, float %power, 0
  %both = insertvalue { float, float } %first, float %sum, 1
  ret { float, float } %both
}
