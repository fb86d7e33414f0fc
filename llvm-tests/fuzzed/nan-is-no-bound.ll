; RUN: amdgcn-lower verify -mcpu=gfx805 -O2 --max-vgprs 13 --check-allocation --seed 4005994 --runs 2 %s

; A minimum with a NaN gives its other operand, so the two are no median.
target triple = "amdgcn--"

define amdgpu_vs void @main(<4 x i32> inreg %buffer, float inreg %v2)  {
b0:
  %v45 = call float @llvm.maxnum(float %v2, float 0.0)
  %v46 = call float @llvm.minnum(float %v45, float 0x7FF8000000000000)
  %v47 = insertelement <4 x float> poison, float %v46, i32 0
  call void @llvm.amdgcn.raw.buffer.store(<4 x float> %v47, <4 x i32> %buffer, i32 zeroinitializer, i32 142336, i32 0)
  ret void
}
