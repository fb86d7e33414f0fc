; RUN: amdgcn-lower verify -mcpu=gfx1100 -mattr=+wavefrontsize64 %s

; A uniform value is there in the inactive lanes too.
define amdgpu_vs float @main(float inreg %x) {
  %r = call float @llvm.amdgcn.permlane64(float %x)
  ret float %r
}
