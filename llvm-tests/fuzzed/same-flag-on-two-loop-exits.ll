; RUN: amdgcn-lower verify -mcpu=gfx702 -O0 --check-allocation --seed 85436 --runs 2 %s

; The flag of a uniform phi must not be made inside the divergent loop and read after it.
target triple = "amdgcn--amdpal"

define amdgpu_ps {<2 x half>, half, half, float, float, float, float, float} @main(i32 inreg %first, <4 x i32> inreg %buffer, i32 %v4, float %v5, float %v7)  {
b0:
  %v20 = icmp ule i32 %first, %first
  br label %b4
b3:
  switch i32 %v4, label %b6 [ i32 0, label %b4 i32 1, label %b5 ]
b4:
  br label %b3
b5:
  switch i32 zeroinitializer, label %b6 [ i32 0, label %b3 i32 1, label %b4 ]
b6:
  %v55 = phi i1 [ %v20, %b3 ], [ %v20, %b5 ]
  %v56 = phi float [ %v7, %b3 ], [ %v5, %b5 ]
  %v57 = zext i1 %v55 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v57, <4 x i32> %buffer, i32 zeroinitializer, i32 139264, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(float %v56, <4 x i32> %buffer, i32 zeroinitializer, i32 140288, i32 0)
  ret {<2 x half>, half, half, float, float, float, float, float} zeroinitializer
}
