; Each edit breaks something that leaves no trace in a stored value, and must be named.

; RUN: amdgcn-lower -mcpu=gfx900 %s > %t.s
; RUN: check() { sed "$1" %t.s | llvm-mc -triple=amdgcn-- -mcpu=gfx900 -filetype=obj -o %t.o && amdgcn-lower verify -mcpu=gfx900 %s --against %t.o 2>&1; }; \
; RUN: check '' && \
; RUN: (! check 's/ vm$//') | FileCheck %s --check-prefix=VM && \
; RUN: (! check '/s_waitcnt vmcnt(0) expcnt(0)/d') | FileCheck %s --check-prefix=WAIT && \
; RUN: (! check '/s_sendmsg 0x22/d') | FileCheck %s --check-prefix=MESSAGE && \
; RUN: (! check '/^ring:/,/s_endpgm/{/s_waitcnt/d}') | FileCheck %s --check-prefix=DONE && \
; RUN: (! check '/^hands_over:/,/^.Lfunc/{/s_waitcnt/d}') | FileCheck %s --check-prefix=LDS && \
; RUN: (! check '/s_wqm/d') | FileCheck %s --check-prefix=HELPERS && \
; RUN: (! check '/global_store/i s_memtime s[2:3]\ns_waitcnt 0') | FileCheck %s --check-prefix=CLOCK

; VM: mismatch in `kills`{{.*}}vm
; WAIT: the wait for expcnt(0) that the source asks for is missing
; MESSAGE: message 0x22 is never sent
; DONE: GS_DONE is sent while a store to the ring may be outstanding
; LDS: returns before the wait for an LDS access
; HELPERS: mismatch in `prolog`, lane
; CLOCK: has moved across a reading of the clock

define amdgpu_ps void @kills(float %x) {
  %is_kept = fcmp ogt float %x, 0.25
  call void @llvm.amdgcn.kill(i1 %is_kept)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}

define amdgpu_hs void @waits() {
  call void @llvm.amdgcn.s.waitcnt(i32 0)
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_gs void @ring(<4 x i32> inreg %ring, i32 inreg %wave, float %x) {
  call void @llvm.amdgcn.raw.buffer.store(float %x, <4 x i32> %ring, i32 0, i32 0, i32 0)
  call void @llvm.amdgcn.s.sendmsg(i32 34, i32 %wave)
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 %wave)
  ret void
}

define amdgpu_hs float @hands_over(float %x, ptr addrspace(3) %slot) {
  store float %x, ptr addrspace(3) %slot
  ret float %x
}

define amdgpu_ps float @prolog(float %x) "amdgpu-ps-wqm-outputs" {
  %twice = fadd float %x, %x
  ret float %twice
}

define amdgpu_cs void @timed(ptr addrspace(1) %p) {
  %start = call i64 @llvm.readcyclecounter()
  store i32 1, ptr addrspace(1) %p
  %end = call i64 @llvm.readcyclecounter()
  ret void
}
