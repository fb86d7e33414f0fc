; RUN: amdgcn-lower verify -mcpu=gfx1030 %s | FileCheck %s

; A pointer that is compared with null is sometimes null, so the list ends.
; CHECK: sum: ok
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @sum(ptr addrspace(1) %head, ptr addrspace(1) %out) {
entry:
  br label %node
node:
  %at = phi ptr addrspace(1) [ %head, %entry ], [ %next, %node ]
  %total = phi i32 [ 0, %entry ], [ %more, %node ]
  %field = getelementptr i8, ptr addrspace(1) %at, i64 8
  %value = load i32, ptr addrspace(1) %field
  %more = add i32 %total, %value
  %next = load ptr addrspace(1), ptr addrspace(1) %at
  %is_last = icmp eq ptr addrspace(1) %next, null
  br i1 %is_last, label %end, label %node
end:
  store i32 %more, ptr addrspace(1) %out
  ret void
}
