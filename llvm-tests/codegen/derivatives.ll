; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx803 %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 -mattr=+wavefrontsize64 %s
; RUN: amdgcn-lower verify -mcpu=gfx1200 %s

; In whole quads the old value is dead, and the read is an operand of the difference.
; CHECK-LABEL: whole:
; CHECK-NOT: v_mov_b32_e32
; CHECK: v_mov_b32_dpp [[FIRST:v[0-9]+]], v0 quad_perm:[0,0,0,0]
; CHECK-NEXT: v_sub_f32_dpp {{v[0-9]+}}, v0, [[FIRST]] quad_perm:
; CHECK-NEXT: v_sub{{(rev)?}}_f32_dpp {{v[0-9]+}}, v0, [[FIRST]] quad_perm:
define amdgpu_ps float @whole(float %x) {
  %first = call float @llvm.amdgcn.update.dpp.f32(float %x, float %x, i32 0, i32 15, i32 15, i1 false)
  %right = call float @llvm.amdgcn.update.dpp.f32(float %x, float %x, i32 85, i32 15, i32 15, i1 false)
  %below = call float @llvm.amdgcn.update.dpp.f32(float %x, float %x, i32 170, i32 15, i32 15, i1 false)
  %dx = fsub float %right, %first
  %dy = fsub float %first, %below
  %wide_dx = call float @llvm.amdgcn.wqm.f32(float %dx)
  %wide_dy = call float @llvm.amdgcn.wqm.f32(float %dy)
  %sum = fadd float %wide_dx, %wide_dy
  ret float %sum
}

; Behind a branch a neighbour may be off, and the old value shows.
; CHECK-LABEL: divergent:
; CHECK-NOT: v_sub_f32_dpp
; CHECK-NOT: bound_ctrl
define amdgpu_ps float @divergent(float %x, float %y) {
entry:
  %is_less = fcmp olt float %x, %y
  br i1 %is_less, label %then, label %end
then:
  %right = call float @llvm.amdgcn.update.dpp.f32(float %y, float %x, i32 85, i32 15, i32 15, i1 false)
  %dx = fsub float %right, %x
  %wide = call float @llvm.amdgcn.wqm.f32(float %dx)
  br label %end
end:
  %result = phi float [ %wide, %then ], [ 0.0, %entry ]
  ret float %result
}
