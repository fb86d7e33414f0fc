; Each chip refuses exactly the calls that it cannot run, even unused ones.
; RUN: for chip in gfx700 gfx803 gfx900 gfx90a gfx942 gfx1010 gfx1030 gfx1100 gfx1200; do \
; RUN:   echo $chip: $(amdgcn-lower -mcpu=$chip --emit=null %s 2>&1 | grep -o 'in function .*' | cut -d'`' -f2); done | \
; RUN:   FileCheck %s --match-full-lines

; CHECK: gfx700: a16 d16 ray
; CHECK: gfx803: a16 float_atomic ray
; CHECK: gfx900: float_atomic ray
; CHECK: gfx90a: tfe level_zero coarse float_atomic ray
; CHECK: gfx942: a16 d16 tfe lwe_load level_zero coarse float_atomic ray
; CHECK: gfx1010: ray
; CHECK: gfx1030:
; CHECK: gfx1100: coarse float_atomic
; CHECK: gfx1200: lwe_load coarse float_atomic

define amdgpu_ps void @a16(<8 x i32> inreg %image, i16 %x) {
  %r = call float @llvm.amdgcn.image.load.1d(i32 1, i16 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @d16(<8 x i32> inreg %image, i32 %x) {
  %r = call half @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @tfe(<8 x i32> inreg %image, i32 %x) {
  %r = call {float, i32} @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 1, i32 0)
  ret void
}

define amdgpu_ps void @lwe_load(<8 x i32> inreg %image, i32 %x) {
  %r = call {float, i32} @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 2, i32 0)
  ret void
}

define amdgpu_ps void @level_zero(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %r = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @coarse(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %r = call float @llvm.amdgcn.image.sample.cd.1d(i32 1, float %u, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @float_atomic(<8 x i32> inreg %image, float %data, i32 %x) {
  %r = call float @llvm.amdgcn.image.atomic.fmin.1d(float %data, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define amdgpu_ps void @ray(<4 x i32> inreg %tree, i32 %node, <3 x float> %v) {
  %r = call <4 x i32> @llvm.amdgcn.image.bvh.intersect.ray(i32 %node, float 1.0, <3 x float> %v, <3 x float> %v, <3 x float> %v, <4 x i32> %tree)
  ret void
}
