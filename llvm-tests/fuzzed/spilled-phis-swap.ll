; RUN: amdgcn-lower verify -mcpu=gfx90c -O2 --max-vgprs 9 --check-allocation --seed 105006 --runs 2 %s

; Two phis that live in memory and trade values must not share slots.

target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps {float, <4 x float>, i32} @main(i32 inreg %first, <4 x i32> inreg %buffer, i32 %v5)  {
b0:
  br label %b1
b1:
  %v20 = phi <4 x float> [ splat (float -0.5), %b0 ], [ %v21, %b1 ]
  %v21 = phi <4 x float> [ splat (float 1.0), %b0 ], [ %v20, %b1 ]
  call void @llvm.amdgcn.raw.buffer.store(<4 x float> %v21, <4 x i32> %buffer, i32 %first, i32 134144, i32 0)
  %v25 = icmp ult i32 %first, %v5
  br i1 %v25, label %b1, label %b4
b4:
  ret {float, <4 x float>, i32} zeroinitializer
}
