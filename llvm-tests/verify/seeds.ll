; The files in `fuzzed/` that name a seed show their faults only on the inputs of that seed. This pins those inputs.
; Whoever changes them must find each of those files a new seed, with its fix taken out.

; RUN: sed 's/^  ret .*/  ret float 0x36A0000000000000/' %s | amdgcn-lower -mcpu=gfx900 -filetype=obj - -o %t.o
; RUN: for seed in 0 1 2 3 4 5 6 7; do ! amdgcn-lower verify -mcpu=gfx900 --seed $seed %s --against %t.o 2>&1; done \
; RUN:   | FileCheck %s

define amdgpu_vs float @main(i32 %count, float %x, half %h, ptr addrspace(1) %place) {
  %loaded = load float, ptr addrspace(1) %place
  %wide = fpext half %h to float
  %x_bits = bitcast float %x to i32
  %is_large = fcmp ogt float %x, %wide
  %sum = fadd float %loaded, 1.0
  %sum_bits = bitcast float %sum to i32
  %first = add i32 %x_bits, %count
  %second = select i1 %is_large, i32 1, i32 2
  %third = add i32 %first, %second
  %all = add i32 %third, %sum_bits
  %result = bitcast i32 %all to float
  ret float %result
}

; CHECK: lane 1, seed 0: result 0 should be 0x7e727a29
; CHECK: lane 0, seed 1: result 0 should be 0x7f7396da
; CHECK: lane 3, seed 2: result 0 should be 0xfd9c539f
; CHECK: lane 0, seed 3: result 0 should be 0x7ef97ef4
; CHECK: lane 0, seed 4: result 0 should be 0x7c32637b
; CHECK: lane 42, seed 5: result 0 should be 0x7ea47a7f
; CHECK: lane 32, seed 6: result 0 should be 0xfd3e970f
; CHECK: lane 0, seed 7: result 0 should be 0x8348929d
