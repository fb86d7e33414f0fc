; radeonsi expects the scalar unit to make this load, and so leaves MEM_ORDERED off. The sample may then finish first.

; RUN: amdgcn-lower verify -mcpu=gfx1030 %s
; RUN: amdgcn-lower -mcpu=gfx1030 %s | sed '/buffer_load/,$s/vmcnt(0)/vmcnt(1)/; /v_mul_f32/a s_waitcnt vmcnt(0)' > %t.s
; RUN: llvm-mc -triple=amdgcn-- -mcpu=gfx1030 -filetype=obj %t.s -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o 2>&1 | FileCheck %s

; CHECK: is read before the wait for its load
define amdgpu_ps float @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %table, float inreg %u, float %x) {
  %place = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %offset = bitcast float %place to i32
  %entry = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 %offset, i32 0)
  %s = fadd float %place, %x
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %scaled = fmul float %entry, 5.0
  %result = fsub float %scaled, %texel
  ret float %result
}
