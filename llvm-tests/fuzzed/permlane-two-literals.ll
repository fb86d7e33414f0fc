; RUN: amdgcn-lower verify -mcpu=gfx1030 %s
; RUN: amdgcn-lower verify -mcpu=gfx1200 %s

; An instruction has room for one literal.
define amdgpu_vs float @main(float %old, float %x) {
  %r = call float @llvm.amdgcn.permlanex16(float %old, float %x, i32 929152084, i32 1137832900, i1 false, i1 false)
  ret float %r
}
