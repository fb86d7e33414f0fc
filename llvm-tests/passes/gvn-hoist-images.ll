; A sample that both sides of a branch make moves before it, unless one side writes first.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1030 --emit=report %s | FileCheck %s --check-prefix=REPORT --implicit-check-not=hoist-common
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; REPORT-COUNT-2: rewrite hoist-common with call {{[01]}}: both sides of a branch make the read

; CHECK-LABEL: {{^}}on_both_sides:
; CHECK: image_sample
; CHECK-NOT: {{image_sample|branch}}
define amdgpu_ps float @on_both_sides(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %is.left = fcmp ogt float %v, 0.5
  br i1 %is.left, label %left, label %right
left:
  %a = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %doubled = fmul float %a, 2.0
  br label %end
right:
  %b = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %doubled, %left ], [ %b, %right ]
  ret float %result
}

; CHECK-LABEL: {{^}}after_a_store:
; CHECK-COUNT-2: image_sample
define amdgpu_ps float @after_a_store(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %is.left = fcmp ogt float %v, 0.5
  br i1 %is.left, label %left, label %right
left:
  %a = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %doubled = fmul float %a, 2.0
  br label %end
right:
  call void @llvm.amdgcn.image.store.1d(float %u, i32 1, i32 0, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %doubled, %left ], [ %b, %right ]
  ret float %result
}
