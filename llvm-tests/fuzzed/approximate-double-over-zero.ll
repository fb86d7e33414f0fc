; An approximate division still gives an infinity for a zero divisor.
; RUN: amdgcn-lower verify -mcpu=gfx1200 -O0 --check-allocation --seed 1004204 --runs 2 %s

target triple = "amdgcn--amdpal"

define amdgpu_vs void @main(<4 x i32> inreg %buffer)  {
b0:
  %v126 = fdiv afn double 1.0, zeroinitializer
  call void @llvm.amdgcn.raw.buffer.store(double %v126, <4 x i32> %buffer, i32 zeroinitializer, i32 168960, i32 0)
  ret void
}
