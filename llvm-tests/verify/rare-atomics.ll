; Atomics that fail only on an input which the source does not bring about. The object is of a source with other promises.

; RUN: split-file %s %t
; RUN: check() { amdgcn-lower verify -mcpu=$1 %t/$2.ll && sed 's/; promises//' %t/$2.ll | amdgcn-lower -mcpu=$1 -filetype=obj - -o %t.o && \
; RUN:   not amdgcn-lower verify -mcpu=$1 %t/$2.ll --against %t.o 2>&1; }; \
; RUN: check gfx90a denormal | FileCheck %s --check-prefix=DENORMAL && \
; RUN: check gfx1100 private | FileCheck %s --check-prefix=PRIVATE

; DENORMAL: mismatch in `denormal`{{.*}} should be
; PRIVATE: drops this atomic in private memory

;--- denormal.ll
define amdgpu_cs void @denormal(ptr addrspace(1) %at, float %x) {
  %old = atomicrmw fadd ptr addrspace(1) %at, float %x monotonic, !amdgpu.no.fine.grained.memory !{} ; promises, !amdgpu.ignore.denormal.mode !{}
  ret void
}

;--- private.ll
define amdgpu_cs void @private(ptr %at, i64 %step) {
  %old = atomicrmw add ptr %at, i64 %step monotonic ; promises, !noalias.addrspace !{i32 5, i32 6}
  ret void
}
