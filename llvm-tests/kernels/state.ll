; A kernel asks for the registers that it reads, and finds its ids, pointers and stack on each generation.
; RUN: for chip in gfx700 gfx803 gfx900 gfx90a gfx1030 gfx1100 gfx1201; do \
; RUN:   sh %S/../same-object.sh amdgcn-amd-amdhsa $chip %s > /dev/null && cp out.s $chip.s && \
; RUN:   amdgcn-lower verify -mcpu=$chip %s && amdgcn-lower verify -mcpu=$chip -O0 %s || exit 1; \
; RUN: done
; RUN: FileCheck %s --check-prefixes=CHECK,GFX8 < gfx803.s
; RUN: FileCheck %s --check-prefixes=CHECK,GFX9 < gfx900.s
; RUN: FileCheck %s --check-prefixes=CHECK,GFX10 < gfx1030.s
; RUN: FileCheck %s --check-prefixes=CHECK,GFX11 < gfx1100.s

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: .amdhsa_kernel everything
; GFX9: .amdhsa_user_sgpr_count 12
; GFX11: .amdhsa_user_sgpr_count 14
; CHECK: .amdhsa_user_sgpr_dispatch_ptr 1
; CHECK-NEXT: .amdhsa_user_sgpr_queue_ptr 1
; CHECK: .amdhsa_system_sgpr_workgroup_id_x 0
; CHECK-NEXT: .amdhsa_system_sgpr_workgroup_id_y 1
; CHECK-NEXT: .amdhsa_system_sgpr_workgroup_id_z 1
; CHECK-NEXT: .amdhsa_system_vgpr_workitem_id 2
; CHECK: .amdhsa_ieee_mode 1
define amdgpu_kernel void @everything(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %group.y = call i32 @llvm.amdgcn.workgroup.id.y()
  %group.z = call i32 @llvm.amdgcn.workgroup.id.z()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %grid.at = getelementptr i8, ptr addrspace(4) %packet, i64 12
  %grid = load i32, ptr addrspace(4) %grid.at
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %blocks = load i32, ptr addrspace(4) %hidden
  %queue = call ptr addrspace(4) @llvm.amdgcn.queue.ptr()
  %type = load i32, ptr addrspace(4) %queue
  %id = call i64 @llvm.amdgcn.dispatch.id()
  %id.low = trunc i64 %id to i32
  %v0 = insertelement <6 x i32> poison, i32 %group.y, i32 0
  %v1 = insertelement <6 x i32> %v0, i32 %group.z, i32 1
  %v2 = insertelement <6 x i32> %v1, i32 %grid, i32 2
  %v3 = insertelement <6 x i32> %v2, i32 %blocks, i32 3
  %v4 = insertelement <6 x i32> %v3, i32 %type, i32 4
  %v5 = insertelement <6 x i32> %v4, i32 %id.low, i32 5
  %own = getelementptr [1024 x [1024 x <6 x i32>]], ptr addrspace(1) %out, i32 %z, i32 %y, i32 %x
  store <6 x i32> %v5, ptr addrspace(1) %own, align 4
  ret void
}

; CHECK-LABEL: .amdhsa_kernel one_row
; CHECK: .amdhsa_system_vgpr_workitem_id 0
define amdgpu_kernel void @one_row(ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %y, ptr addrspace(1) %own
  ret void
}

; CHECK-LABEL: flat_stack:
; GFX8: s_mov_b32 flat_scratch_lo, s7
; GFX8-NEXT: s_lshr_b32 flat_scratch_hi, s{{[0-9]+}}, 8
; GFX9: s_add_u32 flat_scratch_lo, s6, s8
; GFX9-NEXT: s_addc_u32 flat_scratch_hi, s7, 0
; GFX10: s_setreg_b32 hwreg(20, 0, 32)
; GFX10: s_setreg_b32 hwreg(21, 0, 32)
; CHECK: flat_store
; GFX8: .amdhsa_user_sgpr_flat_scratch_init 1
; GFX11: .amdhsa_enable_private_segment 1
@tile = internal addrspace(3) global [1024 x i32] poison
define amdgpu_kernel void @flat_stack(ptr addrspace(1) %out) "amdgpu-no-implicitarg-ptr" !reqd_work_group_size !0 {
  %local = alloca i32, addrspace(5)
  store volatile i32 1, ptr addrspace(5) %local
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %shared = getelementptr i32, ptr addrspace(3) @tile, i32 %x
  %is_odd = trunc i32 %x to i1
  %flat.local = addrspacecast ptr addrspace(5) %local to ptr
  %flat.shared = addrspacecast ptr addrspace(3) %shared to ptr
  %either = select i1 %is_odd, ptr %flat.local, ptr %flat.shared
  store i32 %x, ptr %either
  %value = load volatile i32, ptr addrspace(5) %local
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Only a wave with a lane that fails the check may trap.
; CHECK-LABEL: checked:
; CHECK: s_cbranch_exec
; GFX8: s_mov_b64 s[0:1], s[
; CHECK: s_trap 2
define amdgpu_kernel void @checked(ptr addrspace(1) %out, i32 %length) !reqd_work_group_size !0 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %is_inside = icmp ult i32 %x, %length
  br i1 %is_inside, label %store, label %panic
store:
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 %x, ptr addrspace(1) %own
  ret void
panic:
  call void @llvm.trap()
  unreachable
}

!0 = !{i32 64, i32 1, i32 1}
