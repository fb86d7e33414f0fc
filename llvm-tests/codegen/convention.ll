; Arguments and results are where llc has them, so its object passes for the same IR as ours does.
; RUN: for chip in gfx600 gfx803 gfx1030 gfx1200; do \
; RUN:   amdgcn-lower verify -mcpu=$chip %s && llc -mtriple=amdgcn-- -mcpu=$chip -filetype=obj %s -o %t.o && \
; RUN:   amdgcn-lower verify -mcpu=$chip %s --against %t.o || exit; done
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx900 -mtriple=amdgcn-mesa-mesa3d %s | FileCheck %s --check-prefix=MESA

define amdgpu_vs { i32, float, <2 x i16>, i64, <2 x half> } @every_kind(<2 x i16> inreg %a, i64 inreg %b, <3 x half> %c, i8 %d, i1 %e, i32 inreg %f) {
  %byte = zext i8 %d to i32
  %chosen = select i1 %e, i32 %byte, i32 7
  %float = bitcast i32 %chosen to float
  %halves = shufflevector <3 x half> %c, <3 x half> poison, <2 x i32> <i32 2, i32 1>
  %r0 = insertvalue { i32, float, <2 x i16>, i64, <2 x half> } poison, i32 %f, 0
  %r1 = insertvalue { i32, float, <2 x i16>, i64, <2 x half> } %r0, float %float, 1
  %r2 = insertvalue { i32, float, <2 x i16>, i64, <2 x half> } %r1, <2 x i16> %a, 2
  %r3 = insertvalue { i32, float, <2 x i16>, i64, <2 x half> } %r2, i64 %b, 3
  %r4 = insertvalue { i32, float, <2 x i16>, i64, <2 x half> } %r3, <2 x half> %halves, 4
  ret { i32, float, <2 x i16>, i64, <2 x half> } %r4
}

; CHECK-LABEL: unused_input:
; CHECK-NEXT: return to shader part
; CHECK: 0x286d0, 0x2 ; SPI_PS_INPUT_ADDR
define amdgpu_ps float @unused_input(<2 x float> %sample, <2 x float> %center) {
  %i = extractelement <2 x float> %center, i32 0
  ret float %i
}

; CHECK-LABEL: unused_input_kept:
; CHECK-NEXT: v_mov_b32_e32 v0, v2
define amdgpu_ps float @unused_input_kept(<2 x float> %sample, <2 x float> %center) "InitialPSInputAddr"="1" {
  %i = extractelement <2 x float> %center, i32 0
  ret float %i
}

; CHECK-LABEL: first_sgpr:
; CHECK-NEXT: v_mov_b32_e32 v0, s0
; MESA-LABEL: first_sgpr:
; MESA-NEXT: v_mov_b32_e32 v0, s2
define amdgpu_vs float @first_sgpr(float inreg %x) {
  ret float %x
}
