; Two LDS accesses with one base become one instruction, unless something orders them.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: for chip in gfx600 gfx803 gfx90a gfx1030 gfx1200; do amdgcn-lower verify --check-allocation -mcpu=$chip %s || exit; done

@tile = internal addrspace(3) global [2048 x i32] poison, align 16

; CHECK-LABEL: pairs:
; CHECK: ds_write2st64_b32 {{.*}} offset1:16
; CHECK: ds_write2_b64 {{.*}} offset0:3 offset1:1
; CHECK: ds_read2_b32 {{.*}} offset0:7 offset1:2
define amdgpu_cs i32 @pairs(i32 %a, i32 %b, i64 %c, i64 %d) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %both = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lane)
  %index = and i32 %both, 63
  %own = getelementptr inbounds [8 x i32], ptr addrspace(3) @tile, i32 %index
  %far = getelementptr inbounds i8, ptr addrspace(3) %own, i32 4096
  %at8 = getelementptr inbounds i8, ptr addrspace(3) %own, i32 8
  %at24 = getelementptr inbounds i8, ptr addrspace(3) %own, i32 24
  %at28 = getelementptr inbounds i8, ptr addrspace(3) %own, i32 28
  store i32 %a, ptr addrspace(3) %own
  store i32 %b, ptr addrspace(3) %far
  store i64 %c, ptr addrspace(3) %at24, align 8
  store i64 %d, ptr addrspace(3) %at8, align 8
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(3) %at28
  %y = load i32, ptr addrspace(3) %at8
  %difference = sub i32 %x, %y
  ret i32 %difference
}

; CHECK-LABEL: ordered:
; CHECK-NOT: {{ds_read2|ds_write2}}
define amdgpu_cs i32 @ordered(i32 %a, i32 %b) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %both = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %lane)
  %index = and i32 %both, 63
  %own = getelementptr inbounds [8 x i32], ptr addrspace(3) @tile, i32 %index
  %at8 = getelementptr inbounds i8, ptr addrspace(3) %own, i32 8
  %at16 = getelementptr inbounds i8, ptr addrspace(3) %own, i32 16
  store volatile i32 %a, ptr addrspace(3) %own
  store i32 %b, ptr addrspace(3) %at8
  %x = load i32, ptr addrspace(3) %own
  store i32 %x, ptr addrspace(3) %at16
  %y = load i32, ptr addrspace(3) %at16
  %difference = sub i32 %b, %y
  ret i32 %difference
}
