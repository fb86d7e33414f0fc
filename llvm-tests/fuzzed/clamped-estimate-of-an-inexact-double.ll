; RUN: amdgcn-lower verify -mcpu=gfx1012 -O0 --max-sgprs 33 --check-allocation --seed 4027684 --runs 2 %s

; The ends of a range do not bound the last bit of an estimate.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(i32 %first, <8 x i32> %image, <4 x i32> %buffer, ptr addrspace(4) %images, ptr addrspace(4) %table, ptr addrspace(1) %global, i32 %near, i32 %mask, i32 %v1, float %v2, half %v3, float %v4, i32 %v5, float %v6)  {
b0:
  %v25 = fpext float %v6 to double
  %v26 = fmul double %v25, 1.1
  %v121 = call double @llvm.powi(double %v26, i32 12)
  %v127 = call double @llvm.amdgcn.rsq.clamp(double %v121)
  call void @llvm.amdgcn.raw.buffer.store(double %v127, <4 x i32> %buffer, i32 zeroinitializer, i32 150528, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(i32 1, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret void
}
