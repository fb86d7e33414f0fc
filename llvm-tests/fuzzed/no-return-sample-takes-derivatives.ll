; RUN: amdgcn-lower verify -mcpu=gfx1150 -O2 --check-allocation --seed 967 --runs 2 %s

; The copies that put the address together must run in the helper lanes.

target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 %v5, float %v6) "target-features"="+wavefrontsize64,-nsa-encoding,-enable-prt-strict-null" {
b0:
  call void @llvm.amdgcn.image.sample.c.o.2d.nortn(i32 15, i32 %v5, float %v6, float %v6, float zeroinitializer, <8 x i32> zeroinitializer, <4 x i32> zeroinitializer, i1 true, i32 0, i32 0)
  ret void
}
