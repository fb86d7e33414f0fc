; RUN: amdgcn-lower verify -mcpu=gfx1100 -O2 --max-vgprs 12 --check-allocation --seed 305194 --runs 2 %s

; The sample is open, but the minimum that saturates it defines its high bits.
target triple = "amdgcn--"

define amdgpu_vs {half, <4 x float>, float} @main(<8 x i32> inreg %image, <4 x i32> inreg %buffer, i32 inreg %v1, float inreg %v2) {
b0:
  %v16 = call <2 x half> @llvm.amdgcn.image.sample.c.o.cube(i32 5, i32 %v1, float %v2, float %v2, float %v2, float 2.0, <8 x i32> %image, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  %v17 = extractelement <2 x half> %v16, i32 1
  %v46 = call i8 @llvm.fptoui.sat(half %v17)
  %v59 = insertelement <4 x i8> zeroinitializer, i8 %v46, i32 2
  %v87 = bitcast <4 x i8> %v59 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v87, <4 x i32> %buffer, i32 zeroinitializer, i32 133120, i32 0)
  ret {half, <4 x float>, float} zeroinitializer
}
