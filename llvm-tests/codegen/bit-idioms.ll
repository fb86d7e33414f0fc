; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx700 %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; CHECK-LABEL: select_bits:
; CHECK-NEXT: v_bfi_b32 v0, v2, v1, v0
define amdgpu_ps float @select_bits(i32 %a, i32 %b, i32 %mask) {
  %difference = xor i32 %b, %a
  %masked = and i32 %mask, %difference
  %bits = xor i32 %a, %masked
  %result = bitcast i32 %bits to float
  ret float %result
}

; CHECK-LABEL: test_a_flag:
; CHECK: s_bitcmp{{[01]}}_b32 s0, 5
define amdgpu_ps i32 @test_a_flag(i32 inreg %flags, i32 inreg %a, i32 inreg %b) {
  %bit = and i32 %flags, 32
  %is_clear = icmp eq i32 %bit, 0
  %result = select i1 %is_clear, i32 %a, i32 %b
  ret i32 %result
}
