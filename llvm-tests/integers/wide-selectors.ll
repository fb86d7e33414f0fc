; Wide integers as a shift amount that is constant only in part, as the selector of a switch, as an index and as arguments.
;
; RUN: amdgcn-lower verify -mcpu=gfx900 %s
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s

; The low five bits of the amount are constant, and the others are not.
; CHECK-LABEL: dword_by_index:
; CHECK: v_cndmask_b32
define amdgpu_ps float @dword_by_index(<4 x float> %vector, i32 %any) {
  %index = and i32 %any, 3
  %whole = bitcast <4 x float> %vector to i128
  %wide = zext i32 %index to i128
  %amount = shl i128 %wide, 5
  %shifted = lshr i128 %whole, %amount
  %dword = trunc i128 %shifted to i32
  %result = bitcast i32 %dword to float
  ret float %result
}

; CHECK-LABEL: cases:
; CHECK: 0x41200000
define amdgpu_ps float @cases(i32 %low, i32 %high) {
  %a = zext i32 %low to i200
  %b = sext i32 %high to i200
  %up = shl i200 %b, 160
  %selector = or i200 %a, %up
  switch i200 %selector, label %other [
    i200 0, label %zero
    i200 1461501637330902918203684832716283019655932542976, label %top
    i200 -1461501637330902918203684832716283019655932542976, label %top
  ]
zero:
  ret float 1.0
top:
  ret float 10.0
other:
  ret float 2.0
}

define amdgpu_ps float @index(ptr addrspace(1) inreg %table, i32 %at) {
  %wide = zext i32 %at to i128
  %pointer = getelementptr float, ptr addrspace(1) %table, i128 %wide
  %result = load float, ptr addrspace(1) %pointer
  ret float %result
}

; CHECK-LABEL: odd_arguments:
define amdgpu_ps i48 @odd_arguments(i3 inreg %small, i24 inreg %middle, i48 inreg %large) {
  %a = sext i3 %small to i48
  %b = zext i24 %middle to i48
  %product = mul i48 %a, %b
  %result = add i48 %product, %large
  ret i48 %result
}
