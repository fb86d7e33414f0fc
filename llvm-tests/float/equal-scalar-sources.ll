; Two constants share their low dword, so one of them is copied. Both of its readings must name one copy, as the
; constant bus has room for no more.
; RUN: amdgcn-lower verify -mcpu=gfx600 -O0 %s

define amdgpu_cs <2 x float> @main(<2 x float> %x) {
  %early = fcmp ord <2 x double> <double 3.25, double -0.0>, <double 3.25, double -0.0>
  %late = fcmp ord <2 x double> <double 3.25, double -0.0>, <double 3.25, double -0.0>
  %both = and <2 x i1> %early, %late
  %result = select <2 x i1> %both, <2 x float> %x, <2 x float> zeroinitializer
  ret <2 x float> %result
}
