; RUN: amdgcn-lower verify -mcpu=gfx90a %s

; This chip has no export instruction to end with.
define amdgpu_ps float @main(float %x) {
  %keep = fcmp ogt float %x, 0.5
  call void @llvm.amdgcn.kill(i1 %keep)
  ret float %x
}
