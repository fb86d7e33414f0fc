; RUN: amdgcn-lower verify -mcpu=gfx1152 -O2 --max-vgprs 15 --max-sgprs 24 --check-allocation --seed 545799 --runs 2 %s

; Helper lanes have not written to the image, and the sample of one may serve all lanes.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %first, <4 x i32> inreg %buffer, ptr addrspace(4) inreg %images, ptr addrspace(1) inreg %global, i32 inreg %near, i32 inreg %mask, i32 inreg %v1, float inreg %v2) {
b0:
  br label %b1
b1:
  %v36 = phi i32 [ 0, %b0 ], [ %first, %b8 ]
  %v39 = call i32 @llvm.amdgcn.wqm(i32 zeroinitializer)
  br label %b5
b5:
  %v47 = phi i32 [ 0, %b1 ], [ %first, %b6 ]
  %v51 = phi half [ poison, %b1 ], [ %v64, %b6 ]
  %v53 = icmp ult i32 %v47, %mask
  call void @llvm.amdgcn.raw.buffer.store(half %v51, <4 x i32> %buffer, i32 zeroinitializer, i32 140288, i32 0)
  br i1 %v53, label %b6, label %b8
b6:
  %v59 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 0, i32 4
  %v60 = load <8 x i32>, ptr addrspace(4) %v59, !invariant.load !0
  %v63 = call <4 x half> @llvm.amdgcn.image.sample.lz.o.1darray(i32 15, i32 %v36, float %v2, float zeroinitializer, <8 x i32> %v60, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  %v64 = extractelement <4 x half> %v63, i32 1
  %v70 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 0, i32 4
  %v71 = load <8 x i32>, ptr addrspace(4) %v70, !invariant.load !0
  %v72 = call i32 @llvm.amdgcn.image.atomic.xor.1darray(i32 %v1, i32 zeroinitializer, i32 %v1, <8 x i32> %v71, i32 0, i32 2)
  call void @llvm.amdgcn.raw.buffer.store(i32 %v39, <4 x i32> %buffer, i32 zeroinitializer, i32 144384, i32 0)
  br label %b5
b8:
  %v76 = icmp ult i32 %v36, %first
  br i1 %v76, label %b1, label %b4
b4:
  ret void
}

!0 = !{}
