; RUN: amdgcn-lower verify -mcpu=gfx1201 -O2 --check-allocation --seed 4246314 --runs 2 %s

; A round of the waterfall loop has only helper lanes. Its sample has the bytes of one that returns nothing.
target triple = "amdgcn--"

define amdgpu_ps {float, <2 x half>, half} @main(ptr addrspace(4) inreg %images, float inreg %v2, float %v7, i32 %v9)  {
b0:
  %v22 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  call void @llvm.amdgcn.image.sample.c.d.o.1darray.nortn(i32 15, i32 zeroinitializer, float 1.0, float %v2, float 1.0, float %v7, float zeroinitializer, <8 x i32> %v22, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  %v99 = inttoptr i32 zeroinitializer to ptr addrspace(6)
  %v100 = load <8 x i32>, ptr addrspace(6) %v99, align 4
  %v101 = inttoptr i32 %v9 to ptr addrspace(6)
  %v102 = load <4 x i32>, ptr addrspace(6) %v101, align 4
  %v103 = call float @llvm.amdgcn.image.sample.lz.2d(i32 1, float zeroinitializer, float zeroinitializer, <8 x i32> %v100, <4 x i32> %v102, i1 false, i32 0, i32 0)
  %v109 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  %v112 = call <4 x float> @llvm.amdgcn.image.getlod.3d(i32 15, float %v103, float zeroinitializer, float zeroinitializer, <8 x i32> %v109, <4 x i32> zeroinitializer, i1 false, i32 0, i32 1)
  %v113 = extractelement <4 x float> %v112, i32 1
  %v120 = insertvalue {float, <2 x half>, half} poison, float %v113, 0
  ret {float, <2 x half>, half} %v120
}

!0 = !{}
