; RUN: amdgcn-lower verify -mcpu=gfx1036 -O0 --max-vgprs 9 --check-allocation --seed 4009824 --runs 2 %s

; The pack is a multiply-add by 1, which spreads no undefined bit.
target triple = "amdgcn--"

define amdgpu_cs void @main(i32 inreg %first, <4 x i32> inreg %buffer, i32 %v3)  {
b0:
  %v7 = call i32 @llvm.amdgcn.ds.ordered.add(ptr addrspace(2) null, i32 %v3, i32 0, i32 0, i1 false, i32 16777216, i1 false, i1 false)
  %v25 = icmp ult i32 %v7, %v7
  %v26 = select i1 %v25, i32 zeroinitializer, i32 %first
  %v31 = trunc i32 %v26 to i16
  %v32 = insertelement <2 x i16> poison, i16 %v31, i32 0
  %v33 = insertelement <2 x i16> %v32, i16 3287, i32 1
  call void @llvm.amdgcn.raw.buffer.store(<2 x i16> %v33, <4 x i32> %buffer, i32 zeroinitializer, i32 145408, i32 0)
  ret void
}
