; radeonsi expects the scalar unit to make this load, and so leaves MEM_ORDERED off. The sample may then finish first.

; RUN: split-file %s %t
; RUN: check() { sed s/COUNT/$1/ %t/code.s | llvm-mc -triple=amdgcn-- -mcpu=gfx1030 -filetype=obj -o %t.o && amdgcn-lower verify -mcpu=gfx1030 %t/source.ll --against %t.o 2>&1; }; \
; RUN: check 0 && (! check 1) | FileCheck %s

; CHECK: v1 is read before the wait for its load

;--- source.ll
define amdgpu_vs float @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %table, float %x) {
  %entry = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %table, i32 0, i32 0)
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %scaled = fmul float %entry, 4.0
  %result = fsub float %scaled, %texel
  ret float %result
}

;--- code.s
.globl main
.type main,@function
main:
  buffer_load_dword v1, off, s[12:15], 0
  image_sample_lz v0, v0, s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_1D
  s_waitcnt vmcnt(COUNT)
  v_mul_f32 v1, 4.0, v1
  s_waitcnt vmcnt(0)
  v_sub_f32 v0, v1, v0
.size main, .-main
