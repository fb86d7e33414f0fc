; RUN: amdgcn-lower verify -mcpu=gfx1200 -O0 --max-vgprs 16 --check-allocation --seed 4082378 --runs 2 %s

; The loop compares both elements at once, and one is undefined.
target triple = "amdgcn--amdpal"

define internal float @fetch(<8 x i32> %image, i32 %x) {
  %texel = call float @llvm.amdgcn.image.load.2d.f32.i32(i32 2, i32 %x, i32 1, <8 x i32> %image, i32 0, i32 0)
  ret float %texel
}

define amdgpu_cs void @main(i32 inreg %first, <8 x i32> inreg %image, <4 x i32> inreg %buffer, ptr addrspace(1) inreg %global)  {
b0:
  br label %b1
b1:
  %v10 = phi <4 x i32> [ splat (i32 4), %b0 ], [ %v10, %b1 ]
  %v11 = phi i8 [ undef, %b0 ], [ %v11, %b1 ]
  br i1 zeroinitializer, label %b1, label %b4
b4:
  call void @llvm.memset(ptr addrspace(1) %global, i8 %v11, i32 %first, i1 false)
  %v127 = call float @fetch(<8 x i32> %image, i32 zeroinitializer)
  call void @llvm.amdgcn.raw.buffer.store(float %v127, <4 x i32> %buffer, i32 zeroinitializer, i32 173056, i32 0)
  %v175 = atomicrmw fadd ptr addrspace(1) %global, <2 x float> zeroinitializer monotonic
  ret void
}
