; The lanes of an atomic keep their order where two addresses hold the same descriptor.
; RUN: amdgcn-lower verify -mcpu=gfx1102 -O2 --check-allocation --seed 67994 --runs 2 %s

target triple = "amdgcn--amdpal"

define amdgpu_gs {float, float, float} @main(i32 inreg %first, <8 x i32> inreg %image, <4 x i32> inreg %buffer, ptr addrspace(4) inreg %images, ptr addrspace(4) inreg %table, ptr addrspace(1) inreg %global, i32 inreg %near, i32 inreg %mask, i32 inreg %v1, float inreg %v2, i32 %v3, float %v4, <2 x float> %v5, <2 x float> %v6, <2 x float> %v7, ptr addrspace(1) %far)  {
b0:
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %own = shl i32 %lane, 4
  %v10 = select i1 zeroinitializer, float %v2, float %v4
  %v12 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 0, i32 3
  %v13 = load <8 x i32>, ptr addrspace(4) %v12, !invariant.load !0
  %v14 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 0, i32 8
  %v15 = load <4 x i32>, ptr addrspace(4) %v14, !invariant.load !0
  %v16 = call <4 x float> @llvm.amdgcn.image.getlod.cube(i32 15, half -2.0, half zeroinitializer, half zeroinitializer, <8 x i32> %v13, <4 x i32> %v15, i1 false, i32 0, i32 0)
  %v17 = fcmp ule float %v2, %v10
  call void @llvm.amdgcn.raw.buffer.store(<4 x float> %v16, <4 x i32> %buffer, i32 %own, i32 132096, i32 0)
  br i1 %v17, label %b1, label %b2
b1:
  %v24 = and i32 %v1, 1
  %v25 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 %v24, i32 5
  %v26 = load <8 x i32>, ptr addrspace(4) %v25, !invariant.load !0
  %v27 = call i32 @llvm.amdgcn.image.atomic.inc.2darray(i32 %v3, i32 %lane, i32 %v3, i32 %v3, <8 x i32> %v26, i32 0, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(i32 %v1, <4 x i32> %buffer, i32 %own, i32 133120, i32 0)
  br label %b2
b2:
  %v30 = phi i1 [ false, %b0 ], [ true, %b1 ]
  %v32 = trunc i32 %v1 to i16
  %v33 = and i32 %v3, 3
  %v34 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 %v33, i32 3
  %v35 = load <8 x i32>, ptr addrspace(4) %v34, !invariant.load !0
  %v36 = call i32 @llvm.amdgcn.image.atomic.inc.cube(i32 %v3, i16 %v32, i16 %v32, i16 %v32, <8 x i32> %v35, i32 0, i32 0)
  switch i32 %near, label %b13 [ i32 0, label %b14 i32 1, label %b15 ]
b13:
  br label %b15
b14:
  br label %b15
b15:
  %v180 = select i1 %v30, <4 x i32> <i32 -73553804, i32 134217727, i32 1, i32 1>, <4 x i32> zeroinitializer
  call void @llvm.amdgcn.raw.buffer.store(<4 x i32> %v180, <4 x i32> %buffer, i32 %own, i32 158720, i32 0)
  ret {float, float, float} zeroinitializer
}

!0 = !{}
