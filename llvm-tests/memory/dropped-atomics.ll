; `verify` knows the atomics that the hardware drops. The object is of the same source with other promises.
;
; RUN: sed 's/; promises//' %s > %t.ll
; RUN: amdgcn-lower -mcpu=gfx1100 -filetype=obj %t.ll -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1100 %s --against %t.o 2>&1 | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1100 %s
; RUN: sed '/@stack/,/^}/d' %s > %t.gfx9.ll
; RUN: sed 's/; promises//' %t.gfx9.ll | amdgcn-lower -mcpu=gfx90a -filetype=obj - -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx90a %t.gfx9.ll --against %t.o 2>&1 | FileCheck %s --check-prefix=FLUSH

; CHECK: drops this atomic in remote memory
define amdgpu_cs void @bus(ptr addrspace(1) %at, i32 %bits) {
  %old = atomicrmw or ptr addrspace(1) %at, i32 %bits monotonic ; promises, !amdgpu.no.remote.memory !0
  ret void
}

; CHECK: drops this atomic in fine-grained memory
define amdgpu_cs void @coherent(ptr addrspace(1) %at, float %x) {
  %old = atomicrmw fmin ptr addrspace(1) %at, float %x monotonic, !amdgpu.no.remote.memory !0 ; promises, !amdgpu.no.fine.grained.memory !0
  ret void
}

; CHECK: drops this atomic in private memory
define amdgpu_cs void @stack(ptr %other, i32 %choice, i64 %step) {
  %slot = alloca i64, addrspace(5)
  store i64 0, ptr addrspace(5) %slot
  %flat = addrspacecast ptr addrspace(5) %slot to ptr
  %is_local = icmp ult i32 %choice, 3
  %at = select i1 %is_local, ptr %flat, ptr %other
  %old = atomicrmw add ptr %at, i64 %step monotonic ; promises, !noalias.addrspace !1
  ret void
}

; FLUSH: should be {{.*}}, but is 0x00000000
define amdgpu_cs void @denormal(ptr addrspace(1) %at) {
  store volatile float 0.0, ptr addrspace(1) %at
  %old = atomicrmw fadd ptr addrspace(1) %at, float 0x36A0000000000000 monotonic, !amdgpu.no.fine.grained.memory !0 ; promises, !amdgpu.ignore.denormal.mode !0
  ret void
}

!0 = !{}
!1 = !{i32 5, i32 6}
