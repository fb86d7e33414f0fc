; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: for chip in gfx700 gfx900 gfx1100; do amdgcn-lower verify -mcpu=$chip %s || exit 1; done

; Neighbours share one address, which takes one instruction.
; CHECK-LABEL: neighbours:
; CHECK: v_mad_i64_i32
; CHECK-NOT: v_{{add|mad}}
; CHECK-DAG: global_load_dword {{.*}} offset:-32
; CHECK-DAG: global_load_dword {{.*}} offset:64
define amdgpu_cs float @neighbours(ptr addrspace(1) inreg %row, i32 %x) {
  %left = add nsw i32 %x, -8
  %right = add nsw i32 %x, 16
  %a.at = getelementptr float, ptr addrspace(1) %row, i32 %left
  %b.at = getelementptr float, ptr addrspace(1) %row, i32 %right
  %a = load float, ptr addrspace(1) %a.at
  %b = load float, ptr addrspace(1) %b.at
  %result = fmul float %a, %b
  ret float %result
}

; A sum that may wrap stays inside its extension.
; CHECK-LABEL: wrapping:
; CHECK: v_add_nc_u32
; CHECK: global_load_dword {{.*}} off{{$}}
define amdgpu_cs float @wrapping(ptr addrspace(1) inreg %row, i32 %x) {
  %right = add i32 %x, 16
  %at = getelementptr float, ptr addrspace(1) %row, i32 %right
  %result = load float, ptr addrspace(1) %at
  ret float %result
}

; Only the load that no store precedes may use the scalar cache.
; CHECK-LABEL: clobbered:
; CHECK: s_load_dword
; CHECK: global_store_dword
; CHECK: global_load_dword
define amdgpu_cs void @clobbered(ptr addrspace(1) inreg %in, ptr addrspace(1) %out) {
  %first = load float, ptr addrspace(1) %in
  store float %first, ptr addrspace(1) %out
  %next = getelementptr float, ptr addrspace(1) %in, i32 1
  %second = load float, ptr addrspace(1) %next
  store float %second, ptr addrspace(1) %in
  ret void
}
