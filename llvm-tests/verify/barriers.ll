; The waves of a workgroup pass values through LDS and through global memory. Our code and llc's pass. llc's does
; not without a barrier or the wait before one, nor with an access on the wrong side of one.

; RUN: for chip in gfx803 gfx1030 gfx1100 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit 1; done
; RUN: check() { llc -mcpu=$1 %s -o - | sed "$2" | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=$1 -filetype=obj -o %t.o && amdgcn-lower verify -mcpu=$1 %s --against %t.o 2>&1; }; \
; RUN: check gfx900 '' && check gfx1030 '' && check gfx1200 '' && \
; RUN: (! check gfx900 '/s_barrier/d') | FileCheck %s --check-prefix=BARRIER && \
; RUN: (! check gfx1200 '/s_barrier_wait/d') | FileCheck %s --check-prefix=BARRIER && \
; RUN: (! check gfx1200 '/s_barrier_signal/d') | FileCheck %s --check-prefix=SIGNAL && \
; RUN: (! check gfx900 '/ds_write/,/s_barrier/{/s_waitcnt/d}') | FileCheck %s --check-prefix=LDS && \
; RUN: (! check gfx1030 '/s_waitcnt_vscnt/d') | FileCheck %s --check-prefix=STORE && \
; RUN: (! check gfx900 '/s_barrier/d; s/s_endpgm/s_barrier\ns_endpgm/') | FileCheck %s --check-prefix=LATE

; BARRIER: mismatch in `through_lds`{{.*}}: a barrier is missing
; SIGNAL: mismatch in `through_lds`{{.*}}: in wave {{[0-9]}}, the workgroup waits at this barrier, but a thread has not signalled it
; LDS: mismatch in `through_lds`{{.*}}: the wave signals the barrier before the wait for an access to LDS
; STORE: mismatch in `through_global_memory`{{.*}}: the wave signals the barrier before the wait for a store
; LATE: mismatch in `through_lds`{{.*}}: global memory at {{.*}} should be

target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [128 x i32] poison

define amdgpu_kernel void @through_lds(ptr addrspace(1) %out) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %id, ptr addrspace(3) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %partner = xor i32 %id, 64
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %partner
  %value = load i32, ptr addrspace(3) %other
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %place
  ret void
}

define amdgpu_kernel void @through_global_memory(ptr addrspace(1) %out) #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %id, ptr addrspace(1) %own
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %partner = xor i32 %id, 64
  %other = getelementptr i32, ptr addrspace(1) %out, i32 %partner
  %value = load i32, ptr addrspace(1) %other
  %place = getelementptr i32, ptr addrspace(1) %own, i32 128
  store i32 %value, ptr addrspace(1) %place
  ret void
}

; This fence lets llc leave out the wait.
define amdgpu_kernel void @partial_fence() #0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store volatile i32 %id, ptr addrspace(3) %own
  fence syncscope("workgroup-one-as") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="128,128" }
