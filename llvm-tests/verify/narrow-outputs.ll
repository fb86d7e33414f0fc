; A factor that is one ULP off hardly ever changes a half. It shows in the f32 that the half is rounded from.

; RUN: amdgcn-lower verify -mcpu=gfx1030 %s
; RUN: amdgcn-lower -mcpu=gfx1030 %s | sed s/0x3e99999a/0x3e99999b/ | llvm-mc -triple=amdgcn-- -mcpu=gfx1030 -filetype=obj -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o 2>&1 | FileCheck %s

; CHECK: half 0 of pair 0 of export 0 should be rounded from
define amdgpu_ps void @main(float %x) {
  %red = fmul float %x, 0x3FD3333340000000
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %red, float 1.0)
  call void @llvm.amdgcn.exp.compr.v2f16(i32 0, i32 3, <2 x half> %pair, <2 x half> poison, i1 true, i1 true)
  ret void
}
