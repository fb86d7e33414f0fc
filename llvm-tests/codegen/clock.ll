; A reading of the clock may read and write any memory, so no load is shared across it or moves across it.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s

; CHECK: global_load_dword
; CHECK: s_memtime
; CHECK: global_load_dword
; CHECK: s_memtime
define amdgpu_cs float @main(ptr addrspace(1) %data, ptr addrspace(1) %out) {
  %cold = load float, ptr addrspace(1) %data
  %start = call i64 @llvm.readcyclecounter()
  %warm = load float, ptr addrspace(1) %data
  %end = call i64 @llvm.readcyclecounter()
  %time = sub i64 %end, %start
  store i64 %time, ptr addrspace(1) %out
  %sum = fadd float %cold, %warm
  ret float %sum
}
