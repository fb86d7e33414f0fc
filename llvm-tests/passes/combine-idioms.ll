; Sequences that front ends spell out, and that the hardware has a shorter way to.
; RUN: amdgcn-lower -mcpu=gfx1030 --relaxed-math %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s && amdgcn-lower verify -mcpu=gfx1030 --relaxed-math %s

; CHECK-LABEL: {{^}}radical_inverse:
; CHECK-NEXT: v_bfrev_b32_e32 v0, v0
; CHECK-NEXT: v_cvt_f32_u32
define amdgpu_ps float @radical_inverse(i32 %n) {
  %high = shl i32 %n, 16
  %low = lshr i32 %n, 16
  %a = or i32 %high, %low
  %a.even = and i32 %a, u0x55555555
  %a.odd = and i32 %a, u0xaaaaaaaa
  %a.up = shl i32 %a.even, 1
  %a.down = lshr i32 %a.odd, 1
  %b = or i32 %a.up, %a.down
  %b.even = and i32 %b, u0x33333333
  %b.odd = and i32 %b, u0xcccccccc
  %b.up = shl i32 %b.even, 2
  %b.down = lshr i32 %b.odd, 2
  %c = or i32 %b.up, %b.down
  %c.even = and i32 %c, u0x0f0f0f0f
  %c.odd = and i32 %c, u0xf0f0f0f0
  %c.up = shl i32 %c.even, 4
  %c.down = lshr i32 %c.odd, 4
  %d = or i32 %c.up, %c.down
  %d.even = and i32 %d, u0x00ff00ff
  %d.odd = and i32 %d, u0xff00ff00
  %d.up = shl i32 %d.even, 8
  %d.down = lshr i32 %d.odd, 8
  %reversed = or i32 %d.up, %d.down
  %real = uitofp i32 %reversed to float
  ret float %real
}

; The sign of -0 is 0, whatever the float rules are.
; CHECK-LABEL: {{^}}sign:
; CHECK-NEXT: v_mul_legacy_f32_e32 v0, 0x7f800000, v0
; CHECK-NEXT: v_med3_f32 v0, -1.0, v0, 1.0
define amdgpu_ps float @sign(float %x) {
  %positive.zero = fadd float %x, 0.0
  %bits = bitcast float %positive.zero to i32
  %is.above = icmp sgt i32 %bits, -1
  %at.least = select i1 %is.above, i32 %bits, i32 -1
  %is.below = icmp sle i32 %at.least, 1
  %bounded = select i1 %is.below, i32 %at.least, i32 1
  %sign = sitofp i32 %bounded to float
  ret float %sign
}

; CHECK-LABEL: {{^}}over_root:
; CHECK-NEXT: v_rsq_f32_e32 v1, v1
; CHECK-NEXT: v_mul_f32
define amdgpu_ps float @over_root(float %x, float %y) {
  %root = call float @llvm.sqrt.f32(float %y)
  %quotient = fdiv float %x, %root
  ret float %quotient
}

; CHECK-LABEL: {{^}}constant_weight:
; CHECK-NEXT: v_mul_f32_e32 v0, 0x3ebc5ab2, v0
define amdgpu_ps float @constant_weight(float %x) {
  %weight = call float @llvm.exp.f32(float -1.0)
  %weighted = fmul float %x, %weight
  ret float %weighted
}

; CHECK-LABEL: {{^}}floats_as_integers:
; CHECK-NEXT: v_cmp_lt_f32
; CHECK-NEXT: v_cndmask_b32_e64 v0, v1, -v0,
define amdgpu_ps float @floats_as_integers(float %x, float %y) {
  %is.less = fcmp olt float %x, %y
  %negated = fneg float %x
  %a = bitcast float %negated to i32
  %b = bitcast float %y to i32
  %bits = select i1 %is.less, i32 %a, i32 %b
  %chosen = bitcast i32 %bits to float
  ret float %chosen
}

; CHECK-LABEL: {{^}}opposite_comparisons:
; CHECK: v_cmp
; CHECK-NOT: v_cmp
; CHECK: .Lfunc_end
define amdgpu_ps <2 x float> @opposite_comparisons(float %x, float %y) {
  %is.less = fcmp olt float %x, %y
  %is.not.less = fcmp uge float %x, %y
  %a = select i1 %is.less, float %x, float 2.0
  %b = select i1 %is.not.less, float %y, float 4.0
  %first = insertelement <2 x float> poison, float %a, i32 0
  %both = insertelement <2 x float> %first, float %b, i32 1
  ret <2 x float> %both
}

; CHECK-LABEL: {{^}}offset_in_clear_bits:
; CHECK: buffer_load_dword v0, v0, s[0:3], 0 offen offset:24
define amdgpu_ps float @offset_in_clear_bits(<4 x i32> inreg %buffer, i32 %n) {
  %row = shl i32 %n, 6
  %offset = or i32 %row, 24
  %field = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0)
  ret float %field
}
