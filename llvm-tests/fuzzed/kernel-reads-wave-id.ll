; A kernel finds the number of its wave where a shader does.
; RUN: amdgcn-lower verify -mcpu=gfx1200 -O2 --max-sgprs 36 --check-allocation --seed 1000471 --runs 2 %s

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @main(<4 x i32> %buffer)  {
b0:
  %v30 = call i32 @llvm.amdgcn.wave.id()
  call void @llvm.amdgcn.raw.buffer.store(i32 %v30, <4 x i32> %buffer, i32 zeroinitializer, i32 138240, i32 0)
  ret void
}
