; RUN: amdgcn-lower verify -mcpu=gfx1103 -O2 --check-allocation --seed 62572 --runs 2 %s

; The ends of a range say nothing of the last bit of an estimate within it.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(i32 %first, <8 x i32> %image, <4 x i32> %buffer, ptr addrspace(4) %images, ptr addrspace(4) %table, ptr addrspace(1) %global, i32 %near, i32 %mask, i32 %v1, float %v2, float %v3, i32 %v4, float %v5)  {
b0:
  %v42 = fpext float %v5 to double
  %v43 = fmul double %v42, 1.1
  %v44 = call double @llvm.powi(double %v43, i32 -5)
  %v58 = call double @llvm.amdgcn.rsq(double %v44)
  call void @llvm.amdgcn.raw.buffer.store(double %v58, <4 x i32> %buffer, i32 zeroinitializer, i32 136192, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(double %v43, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret void
}
