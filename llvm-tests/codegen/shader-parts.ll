; What a driver that joins shader parts end to end relies on. `verify` holds the code to each rule as well.

; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: for chip in gfx700 gfx900 gfx1010 gfx1030; do amdgcn-lower verify -mcpu=$chip %s || exit; done
; RUN: amdgcn-lower verify -mcpu=gfx1100 -mattr=+wavefrontsize64 %s
; RUN: amdgcn-lower verify -O0 -mcpu=gfx1100 %s

; CHECK-LABEL: hands_over:
; CHECK: ds_write_b32
; CHECK: s_waitcnt lgkmcnt(0)
define amdgpu_hs float @hands_over(ptr addrspace(3) %slot, float %x, float %y) {
  %is_less = fcmp olt float %x, %y
  %least = select i1 %is_less, float %x, float 1.0
  store float %least, ptr addrspace(3) %slot
  ret float %least
}

; CHECK-LABEL: takes_over:
; CHECK: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
; CHECK-NEXT: s_barrier
define amdgpu_hs float @takes_over(ptr addrspace(3) %slot) {
  call void @llvm.amdgcn.s.waitcnt(i32 0)
  call void @llvm.amdgcn.s.barrier()
  %x = load float, ptr addrspace(3) %slot
  ret float %x
}

; The moves into the returned registers need the helper lanes too.
; CHECK-LABEL: prolog:
; CHECK: s_wqm_b32 exec_lo
; CHECK: v_add_f32
; CHECK: s_and_b32 exec_lo
; CHECK-NOT: v_
define amdgpu_ps <3 x float> @prolog(float %a, float %b, float %c) "amdgpu-ps-wqm-outputs" {
  %sum = fadd float %a, %b
  %first = insertelement <3 x float> poison, float %c, i32 0
  %second = insertelement <3 x float> %first, float %a, i32 1
  %all = insertelement <3 x float> %second, float %sum, i32 2
  ret <3 x float> %all
}

; CHECK-LABEL: timed:
; CHECK: s_memtime
; CHECK: image_sample_lz
; CHECK: s_memtime
; CHECK: global_load_dword
define amdgpu_cs <2 x float> @timed(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, ptr addrspace(1) %p) {
  %start = call i64 @llvm.readcyclecounter()
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %end = call i64 @llvm.readcyclecounter()
  %later = load float, ptr addrspace(1) %p
  %first = insertelement <2 x float> poison, float %texel, i32 0
  %both = insertelement <2 x float> %first, float %later, i32 1
  ret <2 x float> %both
}
