; Memory changes at each reading of the clock, so one load cannot stand for two. The object is of a source that shares them.

; RUN: amdgcn-lower verify -mcpu=gfx1030 %s
; RUN: sed 's/float %cold, %warm/float %cold, %cold/' %s | amdgcn-lower -mcpu=gfx1030 -filetype=obj - -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o 2>&1 | FileCheck %s

; CHECK: mismatch in `main`{{.*}} should be
define amdgpu_cs float @main(ptr addrspace(1) %data) {
  %cold = load float, ptr addrspace(1) %data
  %now = call i64 @llvm.readcyclecounter()
  %warm = load float, ptr addrspace(1) %data
  %sum = fadd float %cold, %warm
  ret float %sum
}
