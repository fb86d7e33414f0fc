; A fused product stays finite where the rounded one overflows, so the difference is an infinity and no NaN.
; RUN: amdgcn-lower verify -mcpu=gfx1151 %s

define amdgpu_vs <2 x float> @main(i32 %low) {
  %bits = insertelement <2 x i32> <i32 0, i32 2130706432>, i32 %low, i32 0
  %huge = bitcast <2 x i32> %bits to double
  %square = fmul contract double %huge, %huge
  %rest = fsub contract double %square, %square
  %halves = bitcast double %rest to <2 x float>
  %seen = bitcast i32 %low to float
  %result = insertelement <2 x float> %halves, float %seen, i32 0
  ret <2 x float> %result
}
