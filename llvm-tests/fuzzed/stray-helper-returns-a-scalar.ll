; RUN: amdgcn-lower verify -mcpu=gfx601 -O2 --check-allocation --seed 689074 --runs 2 %s

; The first lane is a helper that has branched on an open value, and the scalar result may be its own.
target triple = "amdgcn--"

define amdgpu_ps {float, float, float, float, i32} @main(i32 inreg %first, <8 x i32> inreg %image, ptr addrspace(4) inreg %images, ptr addrspace(4) inreg %table, i32 inreg %mask, i32 inreg %v1, float inreg %v2, float inreg %v3, i32 %v7, float %v10)  {
b0:
  %v13 = load <8 x i32>, ptr addrspace(4) %table, !invariant.load !0
  %v14 = call i32 @llvm.amdgcn.image.atomic.and.2darraymsaa(i32 %v1, i32 %first, i32 1, i32 zeroinitializer, i32 %v7, <8 x i32> %v13, i32 0, i32 0)
  %v21 = and i32 %v14, 3
  br label %b1
b1:
  %v26 = icmp ult i32 %v7, %v21
  br i1 %v26, label %b2, label %b4
b2:
  br label %b1
b4:
  %v62 = call float @llvm.amdgcn.image.atomic.fmin.2d(float zeroinitializer, i32 %first, i32 %v14, <8 x i32> %image, i32 0, i32 0)
  %v64 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  %v67 = call <2 x float> @llvm.amdgcn.image.sample.c.b.cl.2darray(i32 6, float zeroinitializer, float zeroinitializer, float %v2, float %v10, float zeroinitializer, float zeroinitializer, <8 x i32> %v64, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  %v68 = extractelement <2 x float> %v67, i32 1
  %v73 = insertvalue {float, float, float, float, i32} zeroinitializer, float %v68, 3
  %v74 = insertvalue {float, float, float, float, i32} %v73, i32 %v7, 4
  ret {float, float, float, float, i32} %v74
}

!0 = !{}
