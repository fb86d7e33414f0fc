; Lanes that meet in memory are compared only where something orders them.

; RUN: amdgcn-lower verify -mcpu=gfx900 --runs 1 --seed 4 %s | FileCheck %s

@shared = internal addrspace(3) global [64 x float] poison

; All 64 lanes' stores and results, and those of the search's runs: one lane in each of its two laps, and nine more
; in the second.
; CHECK: ordered: ok, 4 runs, 1 of 1 blocks, 150 values compared
define amdgpu_vs float @ordered(float %x) {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %neighbour = xor i32 %lane, 1
  %own = getelementptr float, ptr addrspace(3) @shared, i32 %lane
  %other = getelementptr float, ptr addrspace(3) @shared, i32 %neighbour
  store float %x, ptr addrspace(3) %own
  call void @llvm.amdgcn.wave.barrier()
  %r = load float, ptr addrspace(3) %other
  ret float %r
}

; Only the stores: a compiler may move the load above them.
; CHECK: racing: ok, 4 runs, 1 of 1 blocks, 78 values compared
define amdgpu_vs float @racing(float %x) {
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %neighbour = xor i32 %lane, 1
  %own = getelementptr float, ptr addrspace(3) @shared, i32 %lane
  %other = getelementptr float, ptr addrspace(3) @shared, i32 %neighbour
  store float %x, ptr addrspace(3) %own
  %r = load float, ptr addrspace(3) %other
  ret float %r
}
