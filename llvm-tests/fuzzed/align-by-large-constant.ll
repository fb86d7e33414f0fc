; RUN: amdgcn-lower verify -mcpu=gfx1100 -O0 %s

; From GFX11 on the amount is an operand of 16 bits.
define amdgpu_vs float @main(i32 %a, i32 %b) {
  %r = call i32 @llvm.amdgcn.alignbyte(i32 %a, i32 %b, i32 -262143)
  %f = bitcast i32 %r to float
  ret float %f
}
