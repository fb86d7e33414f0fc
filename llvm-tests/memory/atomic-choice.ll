; Which atomics become an instruction, and which a compare-and-swap loop.
;
; RUN: amdgcn-lower -mcpu=gfx90a %s | FileCheck %s --check-prefixes=ALL,OLD,CDNA
; RUN: amdgcn-lower -mcpu=gfx1100 %s | FileCheck %s --check-prefixes=ALL,OLD,RDNA,GFX11
; RUN: amdgcn-lower -mcpu=gfx1200 %s | FileCheck %s --check-prefixes=ALL,RDNA,GFX12
; RUN: for chip in gfx700 gfx90a gfx1100 gfx1200; do amdgcn-lower verify -mcpu=$chip --runs 4 %s || exit 1; done

; PCIe carries a sum.
; ALL-LABEL: {{^}}system_add:
; ALL: _atomic_add
define amdgpu_cs void @system_add(ptr addrspace(1) %at, i32 %data, ptr addrspace(1) %out) {
  %old = atomicrmw add ptr addrspace(1) %at, i32 %data monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; But no other arithmetic.
; ALL-LABEL: {{^}}system_max:
; ALL: _atomic_cmpswap
define amdgpu_cs void @system_max(ptr addrspace(1) %at, i32 %data, ptr addrspace(1) %out) {
  %old = atomicrmw umax ptr addrspace(1) %at, i32 %data monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; Only GFX12 keeps a narrower scope off the bus.
; ALL-LABEL: {{^}}agent_xor:
; OLD: _atomic_cmpswap
; GFX12: _atomic_xor
define amdgpu_cs void @agent_xor(ptr addrspace(1) %at, i32 %data, ptr addrspace(1) %out) {
  %old = atomicrmw xor ptr addrspace(1) %at, i32 %data syncscope("agent") monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; Either promise is enough for integers.
; ALL-LABEL: {{^}}local_xor:
; ALL: _atomic_xor
define amdgpu_cs void @local_xor(ptr addrspace(1) %at, i32 %data, ptr addrspace(1) %out) {
  %old = atomicrmw xor ptr addrspace(1) %at, i32 %data monotonic, !amdgpu.no.remote.memory !0
  store i32 %old, ptr addrspace(1) %out
  ret void
}

; ALL-LABEL: {{^}}coarse_sub:
; ALL: _atomic_sub
define amdgpu_cs void @coarse_sub(ptr addrspace(1) %at, i64 %data, ptr addrspace(1) %out) {
  %old = atomicrmw sub ptr addrspace(1) %at, i64 %data monotonic, !amdgpu.no.fine.grained.memory !0
  store i64 %old, ptr addrspace(1) %out
  ret void
}

; Floats fail on fine-grained memory before GFX12.
; ALL-LABEL: {{^}}local_fadd:
; OLD: _atomic_cmpswap
; GFX12: _atomic_add_f32
define amdgpu_cs void @local_fadd(ptr addrspace(1) %at, float %data, ptr addrspace(1) %out) {
  %old = atomicrmw fadd ptr addrspace(1) %at, float %data monotonic, !amdgpu.no.remote.memory !0
  store float %old, ptr addrspace(1) %out
  ret void
}

; gfx90a flushes denormals.
; ALL-LABEL: {{^}}coarse_fadd:
; CDNA: _atomic_cmpswap
; RDNA: _atomic_add_f32
define amdgpu_cs void @coarse_fadd(ptr addrspace(1) %at, float %data, ptr addrspace(1) %out) {
  %old = atomicrmw fadd ptr addrspace(1) %at, float %data monotonic, !amdgpu.no.fine.grained.memory !0
  store float %old, ptr addrspace(1) %out
  ret void
}

; ALL-LABEL: {{^}}flushing_fadd:
; ALL: _atomic_add_f32
define amdgpu_cs void @flushing_fadd(ptr addrspace(1) %at, float %data, ptr addrspace(1) %out) {
  %old = atomicrmw fadd ptr addrspace(1) %at, float %data monotonic, !amdgpu.no.fine.grained.memory !0, !amdgpu.ignore.denormal.mode !0
  store float %old, ptr addrspace(1) %out
  ret void
}

; ALL-LABEL: {{^}}halves:
; CDNA: _atomic_pk_add_f16
; GFX11: _atomic_cmpswap
; GFX12: _atomic_pk_add_f16
define amdgpu_cs void @halves(ptr addrspace(1) %at, <2 x half> %data, ptr addrspace(1) %out) {
  %old = atomicrmw fadd ptr addrspace(1) %at, <2 x half> %data monotonic, !amdgpu.no.fine.grained.memory !0
  store <2 x half> %old, ptr addrspace(1) %out
  ret void
}

; ALL-LABEL: {{^}}doubles:
; CDNA: _atomic_min_f64
; RDNA: _atomic_cmpswap
define amdgpu_cs void @doubles(ptr addrspace(1) %at, double %data, ptr addrspace(1) %out) {
  %old = atomicrmw fmin ptr addrspace(1) %at, double %data monotonic, !amdgpu.no.fine.grained.memory !0
  store double %old, ptr addrspace(1) %out
  ret void
}

; A flat atomic of 64 bits is dropped in private memory.
; ALL-LABEL: {{^}}flat:
; ALL: src_private_base
define amdgpu_cs void @flat(ptr %at, i64 %data, ptr addrspace(1) %out) {
  %old = atomicrmw add ptr %at, i64 %data syncscope("agent") monotonic
  store i64 %old, ptr addrspace(1) %out
  ret void
}

; ALL-LABEL: {{^}}flat_but_not_private:
; ALL-NOT: src_private_base
; ALL: flat_atomic_add
define amdgpu_cs void @flat_but_not_private(ptr %at, i64 %data, ptr addrspace(1) %out) {
  %old = atomicrmw add ptr %at, i64 %data syncscope("agent") monotonic, !noalias.addrspace !1
  store i64 %old, ptr addrspace(1) %out
  ret void
}

; A narrow `or` needs no loop.
; ALL-LABEL: {{^}}byte:
; ALL: ds_or_rtn_b32
define amdgpu_cs void @byte(ptr addrspace(3) %at, i8 %data, ptr addrspace(1) %out) {
  %old = atomicrmw or ptr addrspace(3) %at, i8 %data syncscope("agent") monotonic
  store i8 %old, ptr addrspace(1) %out
  ret void
}

!0 = !{}
!1 = !{i32 5, i32 6}
