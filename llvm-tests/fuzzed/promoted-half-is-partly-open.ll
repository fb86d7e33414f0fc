; RUN: amdgcn-lower verify -mcpu=gfx702 -O2 --check-allocation --seed 1435419 --runs 2 %s

; The index is open, so only the bits on which both halves agree are known. A conversion keeps none of them.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs {<4 x float>, <2 x half>, float, <2 x half>, half} @main(ptr addrspace(4) inreg %images, i32 inreg %v1, <2 x half> %v8, half %v9)  {
b0:
  %v32 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  %v35 = call <4 x float> @llvm.amdgcn.image.sample.b.o.2darray(i32 15, i32 %v1, float zeroinitializer, float zeroinitializer, float zeroinitializer, float zeroinitializer, <8 x i32> %v32, <4 x i32> zeroinitializer, i1 false, i32 0, i32 5)
  %v37 = extractelement <4 x float> %v35, i32 0
  %v77 = call i32 @llvm.amdgcn.frexp.exp(float %v37)
  %v93 = insertelement <2 x half> %v8, half %v9, i32 %v77
  %v145 = insertvalue {<4 x float>, <2 x half>, float, <2 x half>, half} zeroinitializer, <2 x half> %v93, 3
  ret {<4 x float>, <2 x half>, float, <2 x half>, half} %v145
}

!0 = !{}
