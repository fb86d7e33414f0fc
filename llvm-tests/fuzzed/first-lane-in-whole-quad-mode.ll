; RUN: amdgcn-lower verify -mcpu=gfx1012 -O2 --max-vgprs 17 --max-sgprs 37 --check-allocation --seed 761433 --runs 2 %s

; The first lane is a helper, although only a scalar reaches the call that asks for helpers.
target triple = "amdgcn--"

define amdgpu_ps void @main(<4 x i32> inreg %buffer, i32 %v5)  {
b0:
  %v53 = call i32 @llvm.amdgcn.readfirstlane(i32 %v5)
  %v60 = call i32 @llvm.amdgcn.wqm(i32 %v53)
  call void @llvm.amdgcn.raw.buffer.store(i32 %v60, <4 x i32> %buffer, i32 zeroinitializer, i32 153600, i32 0)
  ret void
}
