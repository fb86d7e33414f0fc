; llc keeps this array in LDS, where the source writes nothing.

; RUN: llc -mcpu=gfx1030 -disable-promote-alloca-to-vector %s -o - | FileCheck %s
; RUN: llc -mcpu=gfx1030 -disable-promote-alloca-to-vector -filetype=obj %s -o %t.o
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o

target triple = "amdgcn-amd-amdhsa"

; CHECK: ds_write
define amdgpu_kernel void @main(ptr addrspace(1) %out, i32 %n, i32 %value) "amdgpu-flat-work-group-size"="1,64" {
  %array = alloca [4 x i32], addrspace(5)
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(5) %array, align 4
  %index = and i32 %n, 3
  %element = getelementptr inbounds i32, ptr addrspace(5) %array, i32 %index
  store i32 %value, ptr addrspace(5) %element
  %first = load i32, ptr addrspace(5) %array
  store i32 %first, ptr addrspace(1) %out
  ret void
}
