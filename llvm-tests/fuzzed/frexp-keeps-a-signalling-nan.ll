; GFX6 passes a signalling NaN through frexp as it is, which LLVM allows.
; RUN: amdgcn-lower verify -mcpu=gfx602 -O2 --check-allocation --seed 1009765 --runs 2 %s

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(<8 x i32> %image, <4 x i32> %buffer, ptr addrspace(1) %global, i32 %near, i32 %mask, i32 %v1, float %v2, float %v3, i16 %v4, i16 %v5, float %v6, i32 %v7, float %v8, float %v9, ptr addrspace(1) %far)  {
b0:
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %own = shl i32 %low, 4
  %v23 = getelementptr i8, ptr addrspace(1) %far, i32 %own
  %v24 = load <2 x i32>, ptr addrspace(1) %v23, align 4
  %v32 = bitcast <2 x i32> %v24 to double
  %v33 = call {double, i32} @llvm.frexp(double %v32)
  %v34 = extractvalue {double, i32} %v33, 0
  call void @llvm.amdgcn.raw.buffer.store(double %v34, <4 x i32> %buffer, i32 %own, i32 139264, i32 0)
  ret void
}
