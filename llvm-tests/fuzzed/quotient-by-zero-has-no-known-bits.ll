; A quotient by zero may be anything, so the mask of its low bit stays.
; RUN: amdgcn-lower verify -mcpu=gfx805 -O2 --max-sgprs 39 --check-allocation --seed 1042540 --runs 2 %s

target triple = "amdgcn--"

define amdgpu_ps {float, float, half, float, float, <4 x float>, float, i32} @main(<4 x i32> inreg %buffer, i32 inreg %v1)  {
b0:
  %v10 = icmp eq i32 zeroinitializer, %v1
  %v98 = udiv i32 zeroinitializer, %v1
  %v99 = sext i32 %v98 to i64
  %v100 = trunc i64 %v99 to i1
  %v107 = zext i1 %v100 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v107, <4 x i32> %buffer, i32 zeroinitializer, i32 149504, i32 0)
  br i1 %v10, label %b20, label %b19
b20:
  br label %b19
b19:
  ret {float, float, half, float, float, <4 x float>, float, i32} zeroinitializer
}
