; The array is too large for selects. It leaves scratch memory once the counter that indexes it is a constant.
; RUN: amdgcn-lower -mcpu=gfx1100 %s | FileCheck %s --implicit-check-not=scratch_ --implicit-check-not=branch
; RUN: amdgcn-lower -mcpu=gfx1100 --disable-pass=unroll-array-loops %s | grep scratch_store
; RUN: amdgcn-lower verify -mcpu=gfx1100 --check-allocation %s

; CHECK: ScratchSize: 0
define amdgpu_cs float @powers(float %x) {
entry:
  %powers = alloca [20 x float], addrspace(5)
  br label %fill
fill:
  %n = phi i32 [ 0, %entry ], [ %next, %fill ]
  %power = phi float [ %x, %entry ], [ %higher, %fill ]
  %at = getelementptr float, ptr addrspace(5) %powers, i32 %n
  store float %power, ptr addrspace(5) %at
  %higher = fmul float %power, %x
  %next = add i32 %n, 1
  %goes.on = icmp ult i32 %next, 20
  br i1 %goes.on, label %fill, label %end
end:
  %seventh.at = getelementptr float, ptr addrspace(5) %powers, i32 6
  %seventh = load float, ptr addrspace(5) %seventh.at
  ret float %seventh
}
