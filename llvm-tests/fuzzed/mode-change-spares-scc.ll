; RUN: amdgcn-lower verify -mcpu=gfx1035 -O2 --check-allocation --seed 10254 --runs 2 %s

; Whole-quad mode must not end between an instruction that sets SCC and one that reads it.

target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(<4 x i32> inreg %buffer, i32 inreg %v1)  {
b0:
  %v36 = call i32 @llvm.amdgcn.ds.swizzle(i32 zeroinitializer, i32 32768)
  %v37 = call i32 @llvm.amdgcn.strict.wqm(i32 %v36)
  %v46 = zext i32 %v1 to i64
  %v47 = uitofp i64 %v46 to half
  %v49 = fcmp one half %v47, %v47
  call void @llvm.amdgcn.raw.buffer.store(i16 zeroinitializer, <4 x i32> %buffer, i32 zeroinitializer, i32 132096, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(i32 %v37, <4 x i32> %buffer, i32 zeroinitializer, i32 141312, i32 0)
  %v58 = zext i1 %v49 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v58, <4 x i32> %buffer, i32 zeroinitializer, i32 147456, i32 0)
  ret void
}
