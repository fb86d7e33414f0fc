; RUN: amdgcn-lower verify -mcpu=gfx700 -O2 --check-allocation --seed 494869 --runs 2 %s

; The half is open. As a NaN it would not keep its sign on the way through an f32.
target triple = "amdgcn--"

define amdgpu_vs {float, <4 x float>, float, half, <4 x float>, i32} @main(<8 x i32> inreg %image) {
b0:
  %v11 = call float @llvm.amdgcn.image.sample.c.o.1darray(i32 1, i32 -1219304406, float 0.0, float 0xBFC4BC7E00000000, float zeroinitializer, <8 x i32> %image, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  %v15 = fptrunc float %v11 to half
  %v16 = call half @llvm.fabs(half %v15)
  %v46 = insertvalue {float, <4 x float>, float, half, <4 x float>, i32} zeroinitializer, half %v16, 3
  ret {float, <4 x float>, float, half, <4 x float>, i32} %v46
}
