; RUN: amdgcn-lower -mcpu=gfx1030 --run-pass=fold-kernel-values %s | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: function "column"
; CHECK: [[SEGMENT:%[0-9]+]]: i64 = system{{.*}}kernarg_segment
; CHECK-NEXT: [[HIDDEN:%[0-9]+]]: i64 = add {{.*}}[[SEGMENT]], {{.*}}16
; CHECK-NEXT: load{{.*}} [[HIDDEN]]
; CHECK-NEXT: workitem_id{{.}}1
; CHECK-NOT: workitem_id
define amdgpu_kernel void @column(ptr addrspace(1) %out, i32 %unused) !reqd_work_group_size !0 {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %blocks = load i32, ptr addrspace(4) %hidden
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [64 x i32], ptr addrspace(1) %out, i32 %x, i32 %y
  store i32 %blocks, ptr addrspace(1) %own
  ret void
}

!0 = !{i32 1, i32 64, i32 1}
