; RUN: amdgcn-lower verify -mcpu=gfx803 -O2 --max-sgprs 23 --check-allocation --seed 602649 --runs 2 %s

; Which denormal is compared is open, but any is flushed to zero.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs {float, float, <4 x float>, float, <4 x float>} @main(<8 x i32> inreg %image, <4 x i32> inreg %buffer, i32 inreg %near, i32 inreg %mask, i32 inreg %v1, float inreg %v2, i32 %v3, float %v4, <2 x half> %v5) "denormal-fp-math"="preserve-sign,preserve-sign" {
b0:
  %v53 = call {<4 x float>, i32} @llvm.amdgcn.image.sample.b.cl.o.3d(i32 15, i32 16, float zeroinitializer, float zeroinitializer, float zeroinitializer, float zeroinitializer, float 0x36B8000000000000, <8 x i32> %image, <4 x i32> zeroinitializer, i1 false, i32 1, i32 7)
  %v54 = extractvalue {<4 x float>, i32} %v53, 1
  %v90 = icmp eq i32 %v54, zeroinitializer
  %v91 = select i1 %v90, <2 x half> zeroinitializer, <2 x half> splat (half 0.5)
  %v133 = fcmp une <2 x half> %v91, %v5
  %v134 = select <2 x i1> %v133, <2 x half> zeroinitializer, <2 x half> %v5
  %v169 = fcmp olt <2 x half> %v134, splat (half 0.0)
  %v170 = select <2 x i1> %v169, <2 x half> %v91, <2 x half> %v5
  call void @llvm.amdgcn.raw.buffer.store(<2 x half> %v170, <4 x i32> %buffer, i32 %v3, i32 149504, i32 0)
  ret {float, float, <4 x float>, float, <4 x float>} zeroinitializer
}
