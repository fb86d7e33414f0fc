; RUN: amdgcn-lower -mcpu=gfx803 %s | FileCheck %s --check-prefix=GFX8
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --check-prefix=GFX10
; RUN: amdgcn-lower -mcpu=gfx1200 %s | FileCheck %s --check-prefix=GFX12
; RUN: amdgcn-lower verify -mcpu=gfx900 %s

; Before GFX9 the two offsets of a swizzled access do not wrap, so only a sum that cannot is taken apart.
; GFX8-LABEL: swizzled:
; GFX8-DAG: buffer_load_dword {{.*}} offen{{$}}
; GFX8-DAG: buffer_load_dword {{.*}} offset:64
; GFX8-LABEL: cascade:
; GFX9-LABEL: swizzled:
; GFX9: buffer_load_dword {{.*}} offset:32
define amdgpu_gs float @swizzled(<4 x i32> inreg %ring, i32 %base) {
  %wrapping = add i32 %base, 32
  %a = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %ring, i32 %wrapping, i32 0, i32 8)
  %bounded = add nuw i32 %base, 64
  %b = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %ring, i32 %bounded, i32 0, i32 8)
  %sum = fadd float %a, %b
  ret float %sum
}

; An atomic cascades only if it returns nothing.
; GFX12-LABEL: cascade:
; GFX12: buffer_atomic_xor_b32 {{.*}} th:TH_ATOMIC_CASCADE_RT
; GFX12: buffer_atomic_or_b32 {{.*}} th:TH_ATOMIC_RETURN
define amdgpu_cs float @cascade(<4 x i32> inreg %buffer, i32 %bits) {
  %unused = call i32 @llvm.amdgcn.raw.buffer.atomic.xor.i32(i32 %bits, <4 x i32> %buffer, i32 0, i32 0, i32 20)
  %old = call i32 @llvm.amdgcn.raw.buffer.atomic.or.i32(i32 %bits, <4 x i32> %buffer, i32 4, i32 0, i32 20)
  %result = bitcast i32 %old to float
  ret float %result
}

; A chip that lacks the instruction gets a loop.
; GFX9-LABEL: lacking:
; GFX9: buffer_atomic_cmpswap
; GFX10-LABEL: lacking:
; GFX10: buffer_atomic_fmax
define amdgpu_cs float @lacking(<4 x i32> inreg %buffer, float %x) {
  %old = call float @llvm.amdgcn.raw.buffer.atomic.fmax.f32(float %x, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret float %old
}

; radeonsi may take this load for a scalar one and leave MEM_ORDERED off. The sample could then overtake it.
; GFX10-LABEL: unordered:
; GFX10: buffer_load_dword
; GFX10-NOT: vmcnt(1)
; GFX10: v_mul_f32
define amdgpu_ps float @unordered(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %table, i32 %offset, float %x) {
  %entry = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 %offset, i32 0)
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %scaled = fmul float %entry, 5.0
  %result = fsub float %scaled, %texel
  ret float %result
}
