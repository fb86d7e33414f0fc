; A guarded read starts with the read that decides its branch, where that is safe and saves a wait.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1030 --emit=report %s | FileCheck %s --check-prefix=REPORT --implicit-check-not=start-early
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; REPORT: rewrite start-early: the read starts with the one that decides its branch

; CHECK-LABEL: {{^}}same_image:
; CHECK: image_sample
; CHECK-NOT: {{branch|s_waitcnt}}
; CHECK: image_sample
define amdgpu_cs float @same_image(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %first = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %is.lit = fcmp ogt float %first, 0.5
  br i1 %is.lit, label %lit, label %end
lit:
  %shifted = fadd float %v, 1.0
  %second = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %shifted, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %first, %entry ], [ %second, %lit ]
  ret float %result
}

; The descriptor may be invalid where the branch is not taken.
; CHECK-LABEL: {{^}}other_image:
; CHECK: image_sample
; CHECK: s_cbranch
; CHECK: image_sample
define amdgpu_cs float @other_image(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %first = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %is.lit = fcmp ogt float %first, 0.5
  br i1 %is.lit, label %lit, label %end
lit:
  %shifted = fadd float %v, 1.0
  %second = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %shifted, <8 x i32> %other, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %first, %entry ], [ %second, %lit ]
  ret float %result
}

; CHECK-LABEL: {{^}}decided_at_once:
; CHECK: image_sample
; CHECK: s_cbranch
; CHECK: image_sample
define amdgpu_cs float @decided_at_once(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %first = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %is.lit = fcmp ogt float %v, 0.5
  br i1 %is.lit, label %lit, label %end
lit:
  %shifted = fadd float %v, 1.0
  %second = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %shifted, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %first, %entry ], [ %second, %lit ]
  ret float %result
}

; CHECK-LABEL: {{^}}with_derivatives:
; CHECK: image_sample
; CHECK: s_cbranch
; CHECK: image_sample
define amdgpu_cs float @with_derivatives(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %first = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %is.lit = fcmp ogt float %first, 0.5
  br i1 %is.lit, label %lit, label %end
lit:
  %shifted = fadd float %v, 1.0
  %second = call float @llvm.amdgcn.image.sample.1d(i32 1, float %shifted, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %first, %entry ], [ %second, %lit ]
  ret float %result
}

; CHECK-LABEL: {{^}}dependent_address:
; CHECK: image_sample
; CHECK: s_cbranch
; CHECK: image_sample
define amdgpu_cs float @dependent_address(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %first = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %is.lit = fcmp ogt float %first, 0.5
  br i1 %is.lit, label %lit, label %end
lit:
  %shifted = fadd float %first, 1.0
  %second = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %shifted, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %first, %entry ], [ %second, %lit ]
  ret float %result
}

; CHECK-LABEL: {{^}}after_a_store:
; CHECK: image_sample
; CHECK: s_cbranch
; CHECK: image_sample
define amdgpu_cs float @after_a_store(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %u, float %v) {
entry:
  %first = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %is.lit = fcmp ogt float %first, 0.5
  br i1 %is.lit, label %lit, label %end
lit:
  call void @llvm.amdgcn.image.store.1d(float %u, i32 1, i32 0, <8 x i32> %image, i32 0, i32 0)
  %shifted = fadd float %v, 1.0
  %second = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %shifted, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %first, %entry ], [ %second, %lit ]
  ret float %result
}
