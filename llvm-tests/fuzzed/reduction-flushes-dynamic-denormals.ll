; A reduction over the wave follows the dynamic denormal mode of the run.
; RUN: amdgcn-lower verify -mcpu=gfx10-1-generic -O2 --max-vgprs 18 --check-allocation --seed 1035805 --runs 2 %s

target triple = "amdgcn--"

define amdgpu_hs {<4 x float>, float, half, <2 x half>, <4 x float>, <4 x float>, <2 x half>, <2 x half>} @main(<4 x i32> inreg %buffer, ptr addrspace(4) inreg %images) "denormal-fp-math-f32"="dynamic,dynamic" {
b0:
  %v29 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  %v30 = call <3 x float> @llvm.amdgcn.image.getresinfo.2darraymsaa(i32 13, i32 zeroinitializer, <8 x i32> %v29, i32 0, i32 0)
  %v32 = extractelement <3 x float> %v30, i32 1
  %v50 = call float @llvm.amdgcn.wave.reduce.fmin(float %v32, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(float %v50, <4 x i32> %buffer, i32 zeroinitializer, i32 146432, i32 0)
  ret {<4 x float>, float, half, <2 x half>, <4 x float>, <4 x float>, <2 x half>, <2 x half>} zeroinitializer
}

!0 = !{}
