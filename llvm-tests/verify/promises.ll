; Inputs keep what the source promises of them, so code that relies on it passes. Each function's twin promises
; nothing, and the same code fails for it.

; RUN: opt -passes=instcombine %s | llc -mtriple=amdgcn-- -mcpu=gfx1100 -filetype=obj -o %t.o
; RUN: amdgcn-lower verify -mcpu=gfx1100 %s --against %t.o
; RUN: sed -E 's/, !range ![0-9]| range\([^)]*\)| signext| zeroext| nofpclass\(nan\)//g' %s > %t.ll
; RUN: not amdgcn-lower verify -mcpu=gfx1100 %t.ll --against %t.o 2>&1 | FileCheck %s

; CHECK: mismatch in `loaded`
define amdgpu_vs float @loaded(ptr addrspace(1) %place) {
  %byte = load i32, ptr addrspace(1) %place, !range !0
  %kept = and i32 %byte, 255
  %result = bitcast i32 %kept to float
  ret float %result
}

; CHECK: mismatch in `wide`
define amdgpu_vs <2 x float> @wide(ptr addrspace(1) %place) {
  %small = load i64, ptr addrspace(1) %place, !range !1
  %kept = and i64 %small, 1023
  %result = bitcast i64 %kept to <2 x float>
  ret <2 x float> %result
}

; CHECK: mismatch in `signed`
define amdgpu_vs float @signed(i8 signext %byte) {
  %long = sext i8 %byte to i32
  %result = bitcast i32 %long to float
  ret float %result
}

; CHECK: mismatch in `unsigned`
define amdgpu_vs float @unsigned(i8 zeroext %byte) {
  %long = zext i8 %byte to i32
  %result = bitcast i32 %long to float
  ret float %result
}

; CHECK: mismatch in `number`
define amdgpu_vs float @number(float nofpclass(nan) %x) {
  %is_number = fcmp ord float %x, 0.0
  %result = select i1 %is_number, float 3.0, float 7.0
  ret float %result
}

; CHECK: mismatch in `bounded`
define amdgpu_vs float @bounded(i32 range(i32 0, 256) %byte) {
  %kept = and i32 %byte, 255
  %result = bitcast i32 %kept to float
  ret float %result
}

!0 = !{i32 0, i32 256}
!1 = !{i64 0, i64 1024}
