; RUN: amdgcn-lower verify -mcpu=gfx700 -O2 --check-allocation --seed 4016360 --runs 2 %s

; One operand is flushed and the constant is not, so the smaller denormal may win.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(i32 %first, <4 x i32> %buffer, i16 %v4, i32 %v6, float %v7) "denormal-fp-math"="preserve-sign,preserve-sign" {
b0:
  %v43 = insertelement <2 x i32> poison, i32 %first, i32 0
  %v44 = insertelement <2 x i32> %v43, i32 %first, i32 1
  %v45 = bitcast <2 x i32> %v44 to double
  %v46 = call double @llvm.maxnum(double 0x0000000000000040, double %v45)
  %v47 = fcmp oge float %v7, -2.0
  call void @llvm.amdgcn.raw.buffer.store(double %v46, <4 x i32> %buffer, i32 zeroinitializer, i32 143360, i32 0)
  %v97 = zext i1 %v47 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v97, <4 x i32> %buffer, i32 zeroinitializer, i32 151552, i32 0)
  ret void
}
