; RUN: amdgcn-lower verify -mcpu=gfx1033 -O2 -fp-contract=fast --check-allocation --seed 4097635 --runs 2 %s

; The product is inexact, though its residual underflows.
target triple = "amdgcn--"

define amdgpu_ps void @main(<4 x i32> inreg %buffer)  {
b0:
  %v23 = bitcast <2 x i32> splat (i32 2097151) to double
  %v24 = fmul double 0.5, %v23
  %v25 = fsub double %v23, %v24
  call void @llvm.amdgcn.raw.buffer.store(double %v25, <4 x i32> %buffer, i32 zeroinitializer, i32 139264, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(i32 1, <4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret void
}
