; A release waits for earlier stores, and an acquire drops the caches that the scope spans.
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --check-prefix=GFX10
; RUN: amdgcn-lower -mcpu=gfx1200 %s | FileCheck %s --check-prefix=GFX12

; GFX9: global_store_dword
; GFX9-NEXT: s_waitcnt vmcnt(0)
; GFX9-NEXT: global_atomic_add {{.*}} glc
; GFX9-NEXT: s_waitcnt vmcnt(0)
; GFX9-NEXT: buffer_wbinvl1_vol

; GFX10: global_store_dword
; GFX10-NEXT: s_waitcnt_vscnt null, 0x0
; GFX10-NEXT: global_atomic_add {{.*}} glc
; GFX10-NEXT: s_waitcnt vmcnt(0)
; GFX10-NEXT: buffer_gl1_inv
; GFX10: buffer_gl0_inv

; GFX12: global_store_b32
; GFX12-NEXT: s_wait_storecnt 0x0
; GFX12-NEXT: global_atomic_add_u32 {{.*}} th:TH_ATOMIC_RETURN scope:SCOPE_DEV
; GFX12-NEXT: s_wait_loadcnt 0x0
; GFX12-NEXT: global_inv scope:SCOPE_DEV
define amdgpu_cs float @publish(ptr addrspace(1) %data, ptr addrspace(1) %count, i32 %x) {
  store i32 %x, ptr addrspace(1) %data
  %old = atomicrmw add ptr addrspace(1) %count, i32 %x syncscope("agent") acq_rel
  %r = bitcast i32 %old to float
  ret float %r
}
