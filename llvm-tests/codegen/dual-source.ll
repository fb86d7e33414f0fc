; A dual-source export reads its quad's other lanes, so its operands are computed there too.
; RUN: amdgcn-lower -mcpu=gfx1100 --check-allocation %s | FileCheck %s

; CHECK: s_wqm_b32 exec_lo
; CHECK: v_{{(dual_)?}}mul_f32
; CHECK: s_and_b32 exec_lo
; CHECK: exp dual_src_blend0
define amdgpu_ps void @blend(float %x) {
  %y = fmul float %x, 3.0
  call void @llvm.amdgcn.exp.f32(i32 21, i32 3, float %y, float 1.0, float poison, float poison, i1 true, i1 false)
  ret void
}

; A sample is not among them, so its descriptor may differ between lanes.
; CHECK-LABEL: bindless:
; CHECK: v_readfirstlane_b32
; CHECK: image_sample
; CHECK: exp dual_src_blend0
define amdgpu_ps void @bindless(<8 x i32> %image, <4 x i32> inreg %sampler, float %x) {
  %y = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.exp.f32(i32 21, i32 3, float %y, float 1.0, float poison, float poison, i1 true, i1 false)
  ret void
}
