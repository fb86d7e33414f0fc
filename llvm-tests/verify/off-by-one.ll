; The search finds the one input in many that shows a constant which is off by one.

; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; The shift drops the error unless it carries.
; RUN: sed 's/%x, 2048/%x, 2049/' %s | amdgcn-lower -mcpu=gfx1030 -filetype=obj - -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o 2>&1 | FileCheck %s --check-prefix=CARRY
; CARRY: mismatch in `carry`

; The comparison shows it only at the bound itself.
; RUN: sed 's/%n, 70000/%n, 69999/' %s | amdgcn-lower -mcpu=gfx1030 -filetype=obj - -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o 2>&1 | FileCheck %s --check-prefix=BOUND
; BOUND: mismatch in `bound`

define amdgpu_vs float @carry(i32 inreg %a, i32 inreg %b) {
  %x = add i32 %a, %b
  %rounded = add i32 %x, 2048
  %whole = lshr i32 %rounded, 12
  %result = uitofp i32 %whole to float
  ret float %result
}

define amdgpu_vs float @bound(i32 inreg %a, i32 inreg %b) {
  %n = add i32 %a, %b
  %is_above = icmp sgt i32 %n, 70000
  %result = select i1 %is_above, float 2.0, float 4.0
  ret float %result
}
