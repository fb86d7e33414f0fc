; RUN: amdgcn-lower verify -mcpu=gfx10-1-generic -O2 --check-allocation --seed 450528 --runs 2 %s

; Only some lanes have written to the image, and one sample serves them all.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_hs {<4 x float>, <2 x half>} @main(i32 inreg %first, <4 x i32> inreg %buffer, ptr addrspace(4) inreg %images, ptr addrspace(4) inreg %table, ptr addrspace(1) inreg %global, i32 inreg %near, i32 inreg %mask, i32 inreg %v1, float inreg %v2, half inreg %v3, float inreg %v4, i32 inreg %v5, i16 inreg %v6, i32 %v7) {
b0:
  %v21 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 %v7, i32 0
  %v22 = load <8 x i32>, ptr addrspace(4) %v21, !invariant.load !0
  call void @llvm.amdgcn.image.store.mip.1d(<4 x float> zeroinitializer, i32 15, i16 %v6, i16 zeroinitializer, <8 x i32> %v22, i32 0, i32 0)
  %v33 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  %v36 = call {<2 x half>, i32} @llvm.amdgcn.image.sample.cd.o.1d(i32 3, i32 zeroinitializer, half %v3, half %v3, float zeroinitializer, <8 x i32> %v33, <4 x i32> zeroinitializer, i1 true, i32 3, i32 6)
  %v38 = extractvalue {<2 x half>, i32} %v36, 0
  %v39 = extractelement <2 x half> %v38, i32 0
  %v55 = fcmp ogt half %v3, %v39
  %v81 = zext i1 %v55 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v81, <4 x i32> %buffer, i32 zeroinitializer, i32 138240, i32 0)
  ret {<4 x float>, <2 x half>} zeroinitializer
}

!0 = !{}
