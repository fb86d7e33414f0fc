; RUN: amdgcn-lower verify -mcpu=gfx1153 -O2 --max-vgprs 20 --check-allocation --seed 35065 --runs 2 %s

; Two lanes write one texel through equal descriptors at two addresses. The higher lane wins.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps {float} @main(i32 inreg %first, ptr addrspace(4) inreg %images, ptr addrspace(4) inreg %table, ptr addrspace(1) inreg %global, i32 inreg %near, i32 inreg %mask, i32 inreg %v1, float inreg %v2, i32 inreg %v3, i32 %v4, float %v5, float %v7, i16 %v8)  {
b0:
  %v11 = insertelement <4 x float> zeroinitializer, float %v7, i32 1
  %v15 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 %v4, i32 0
  %v16 = load <8 x i32>, ptr addrspace(4) %v15, !invariant.load !0
  call void @llvm.amdgcn.image.store.1d(<4 x float> %v11, i32 15, i16 %v8, <8 x i32> %v16, i32 0, i32 7)
  %v39 = fcmp nnan ninf nsz oeq float %v2, %v5
  br i1 %v39, label %b3, label %b5
b3:
  br label %b4
b5:
  br label %b4
b4:
  ret {float} zeroinitializer
}

!0 = !{}
