; PAL's table, which the first argument points at, must not cover the constants.
; RUN: amdgcn-lower verify -mcpu=gfx803 -O2 --check-allocation --seed 440705 --runs 2 %s

target triple = "amdgcn--amdpal"

@constants = hidden addrspace(4) constant [8 x i32] [i32 -686326696, i32 61, i32 536870912, i32 20799, i32 1, i32 1024, i32 16777215, i32 4]

define amdgpu_cs void @main(i32 inreg %first, <4 x i32> inreg %buffer)  {
b0:
  %v17 = getelementptr i32, ptr addrspace(4) @constants, i32 zeroinitializer
  %v18 = load i32, ptr addrspace(4) %v17
  br label %b1
b1:
  %v20 = phi i32 [ 0, %b0 ], [ %first, %b2 ]
  %v23 = icmp ult i32 %v20, %first
  br i1 %v23, label %b2, label %b4
b2:
  call void @llvm.amdgcn.raw.buffer.store(i32 %v18, <4 x i32> %buffer, i32 zeroinitializer, i32 133120, i32 0)
  br label %b1
b4:
  ret void
}
