; GDS, its ordered counters, and the other counters that a wave updates once.

; RUN: split-file %s %t
; RUN: amdgcn-lower -mcpu=gfx1030 %t/gds.ll | FileCheck %t/gds.ll
; RUN: amdgcn-lower -mcpu=gfx1100 %t/streamout.ll | FileCheck %t/streamout.ll
; RUN: amdgcn-lower -mcpu=gfx1200 %t/ordered.ll | FileCheck %t/ordered.ll
; RUN: amdgcn-lower verify -mcpu=gfx1010 %t/gds.ll && amdgcn-lower verify -mcpu=gfx1100 %t/gds.ll
; RUN: amdgcn-lower verify -mcpu=gfx1100 %t/streamout.ll && amdgcn-lower verify -mcpu=gfx1200 %t/ordered.ll
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -filetype=obj %t/streamout.ll -o %t.o
; RUN: amdgcn-lower verify -mcpu=gfx1100 %t/streamout.ll --against %t.o
; RUN: not amdgcn-lower -mcpu=gfx1200 %t/gds.ll 2>&1 | FileCheck %s --check-prefix=GFX12
; RUN: not amdgcn-lower -mcpu=gfx900 %t/gds.ll 2>&1 | FileCheck %s --check-prefix=GFX9

; GFX12: error: GDS is not supported on gfx1200
; GFX9: error: an ordered count of 1 dwords is not supported on gfx900

;--- gds.ll
; CHECK: s_movk_i32 m0, 0x100
; CHECK: ds_add_u32 {{.*}} offset:8 gds
; CHECK: s_mov_b32 m0, s0
; CHECK: s_waitcnt {{.*}}lgkmcnt(0)
; CHECK: ds_ordered_count {{.*}} offset:3844 gds
; CHECK: ds_append
define amdgpu_gs float @main(i32 inreg %turn, i32 %x) "amdgpu-gds-size"="256" {
  %old = atomicrmw add ptr addrspace(2) inttoptr (i32 8 to ptr addrspace(2)), i32 %x syncscope("workgroup-one-as") monotonic
  %m0 = inttoptr i32 %turn to ptr addrspace(2)
  %count = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %m0, i32 %x, i32 0, i32 0, i1 false, i32 16777217, i1 true, i1 true)
  %slot = call i32 @llvm.amdgcn.ds.append(ptr addrspace(3) inttoptr (i32 64 to ptr addrspace(3)), i1 false)
  %sum = add i32 %count, %slot
  %result = bitcast i32 %sum to float
  ret float %result
}

;--- streamout.ll
; CHECK: ds_ordered_count {{.*}} gds
; CHECK: s_waitcnt {{.*}}lgkmcnt(0)
; CHECK: ds_add_gs_reg_rtn v[{{.*}}], v0 offset:4 gds
; CHECK: ds_sub_gs_reg_rtn v[{{.*}}], v0 offset:32 gds
; CHECK: ds_ordered_count {{.*}} offset:768 gds
define amdgpu_gs float @main(ptr addrspace(2) inreg %turn, i32 %x) {
  %lock = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %turn, i32 0, i32 0, i32 0, i1 false, i32 16777216, i1 false, i1 false)
  %old = call i32 @llvm.amdgcn.ds.add.gs.reg.rtn.i32(i32 %x, i32 4)
  %wide = call i64 @llvm.amdgcn.ds.sub.gs.reg.rtn.i64(i32 %x, i32 32)
  %unlock = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) %turn, i32 0, i32 0, i32 0, i1 false, i32 16777216, i1 true, i1 true)
  %result = bitcast i32 %old to float
  ret float %result
}

;--- ordered.ll
; CHECK: global_atomic_ordered_add_b64 {{.*}} th:TH_ATOMIC_RETURN
define amdgpu_gs void @main(ptr addrspace(1) %counter, i64 %turn_and_count) {
  %old = call i64 @llvm.amdgcn.global.atomic.ordered.add.b64(ptr addrspace(1) %counter, i64 %turn_and_count)
  ret void
}
