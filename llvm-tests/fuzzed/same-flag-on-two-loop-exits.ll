; RUN: amdgcn-lower verify -mcpu=gfx802 -O0 --max-vgprs 25 --check-allocation --seed 14657 --runs 2 %s

; The flag of a uniform phi was made inside the divergent loop, and read after it.
target triple = "amdgcn--"

define amdgpu_gs {float, float, float, <4 x float>, half, <4 x float>} @main(<4 x i32> inreg %buffer, i32 inreg %v1, i32 %v3, float %v4)  {
b0:
  %v9 = icmp slt i32 %v1, 1048575
  switch i32 %v3, label %b1 [ i32 0, label %b2 i32 1, label %b3 ]
b1:
  %v14 = phi i32 [ 0, %b0 ], [ %v14, %b1 ], [ zeroinitializer, %b3 ]
  switch i32 zeroinitializer, label %b4 [ i32 0, label %b2 i32 1, label %b1 ]
b2:
  br label %b3
b3:
  switch i32 zeroinitializer, label %b4 [ i32 0, label %b1 i32 1, label %b3 ]
b4:
  %v34 = phi float [ 0.0, %b1 ], [ %v4, %b3 ]
  %v36 = phi i1 [ %v9, %b1 ], [ %v9, %b3 ]
  %v41 = insertelement <4 x float> zeroinitializer, float %v34, i32 1
  %v46 = insertvalue {float, float, float, <4 x float>, half, <4 x float>} zeroinitializer, <4 x float> %v41, 5
  %v49 = zext i1 %v36 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v49, <4 x i32> %buffer, i32 zeroinitializer, i32 137216, i32 0)
  ret {float, float, float, <4 x float>, half, <4 x float>} %v46
}
