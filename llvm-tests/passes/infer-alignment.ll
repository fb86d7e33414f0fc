; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1030 --disable-pass=infer-alignment %s | FileCheck %s --check-prefix=OFF
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; The variable and the stride of a row give the stores 16 bytes of alignment, where the source states 4.
; CHECK-LABEL: rows:
; CHECK: ds_write_b128
; OFF-NOT: ds_write_b128
@tile = addrspace(3) global [64 x [4 x i32]] poison, align 16

define amdgpu_cs void @rows(i32 %lane, i32 %a, i32 %b) {
  %row = and i32 %lane, 63
  %p0 = getelementptr [4 x i32], ptr addrspace(3) @tile, i32 %row
  %p1 = getelementptr i32, ptr addrspace(3) %p0, i32 1
  %p2 = getelementptr i32, ptr addrspace(3) %p0, i32 2
  %p3 = getelementptr i32, ptr addrspace(3) %p0, i32 3
  store i32 %row, ptr addrspace(3) %p0, align 4
  store i32 1, ptr addrspace(3) %p1, align 4
  store i32 2, ptr addrspace(3) %p2, align 4
  store i32 3, ptr addrspace(3) %p3, align 4
  ret void
}

; With a stride of 12 bytes it stays at 4.
; CHECK-LABEL: odd_rows:
; CHECK-NOT: ds_read_b{{64|96|128}}
; CHECK: ds_read2_b32
define amdgpu_ps float @odd_rows(i32 %lane) {
  %row = and i32 %lane, 63
  %p0 = getelementptr [3 x float], ptr addrspace(3) @tile, i32 %row
  %p1 = getelementptr float, ptr addrspace(3) %p0, i32 1
  %a = load float, ptr addrspace(3) %p0, align 4
  %b = load float, ptr addrspace(3) %p1, align 4
  %sum = fadd float %a, %b
  ret float %sum
}
