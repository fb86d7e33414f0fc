; Linkage, visibility, sections, alignment, aliases and initial values reach the object.
; RUN: sh %S/../same-object.sh amdgcn-mesa-mesa3d gfx900 %s | FileCheck %s --check-prefixes=CHECK,MESA --implicit-check-not=unused --implicit-check-not=foreign
; RUN: sh %S/../same-object.sh amdgcn--amdpal gfx1100 %s | FileCheck %s --check-prefixes=CHECK,PAL --implicit-check-not=unused --implicit-check-not=foreign
; RUN: sh %S/../same-object.sh amdgcn-- gfx1030 %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 -O0 %s
; RUN: amdgcn-lower verify -mcpu=gfx900 -mtriple=amdgcn-mesa-mesa3d %s

; CHECK-DAG: section .bss NOBITS size 000040 WA align 16
; CHECK-DAG: section .data PROGBITS size 000004 WA align 4
; CHECK-DAG: section .tables PROGBITS size 000024 WA align 8
; CHECK-DAG: section .fast PROGBITS size {{.*}} AX align 4096
; CHECK-DAG: section .AMDGPU.comment.origin PROGBITS size 000002 - align 1
; PAL-DAG: section .data.rel.ro PROGBITS size 000010 WA

; CHECK-DAG: symbol  w F .fast {{.*}} .protected main
; CHECK-DAG: symbol  g F .fast {{.*}} second_name
; CHECK-DAG: symbol 8 w O .bss 0000000000000040 .hidden third_word
; CHECK-DAG: symbol  g O .bss 0000000000000040 zeros
; CHECK-DAG: symbol  g O .data 0000000000000004 raw.name
; CHECK-DAG: symbol 4 O *COM* 0000000000000004 tentative
; CHECK-DAG: symbol  w *UND* 0000000000000000 optional
; CHECK-DAG: symbol  *UND* 0000000000000000 copied
; CHECK-DAG: w O .rodata 0000000000000004 instance
; CHECK-DAG: l O .rodata 0000000000000001 pinned
; CHECK-DAG: g O .rodata 0000000000000001 odd "name"
; MESA-DAG: g O .rodata 0000000000000010 links

; CHECK-DAG: R_AMDGPU_ABS64 .rodata
; CHECK-DAG: R_AMDGPU_ABS64 zeros
; CHECK-DAG: .tables: 0000 feffffff ffffffff ffffffff ffffffff
; CHECK-DAG: .tables: 0010 01000000 00000000 03000000 00000000
; CHECK-DAG: .tables: 0020 b5030000

$instance = comdat any

@zeros = addrspace(1) global [16 x i32] zeroinitializer
@"\01raw.name" = addrspace(1) global i32 7
@tentative = common addrspace(1) global i32 0
@optional = extern_weak addrspace(1) global i32
@copied = available_externally addrspace(1) global i32 3
@instance = addrspace(1) constant i32 5, comdat
@unused = internal addrspace(4) constant i32 1
@pinned = internal addrspace(4) constant i8 2
@"odd \22name\22" = addrspace(4) constant i8 9
@text = private addrspace(4) constant [5 x i8] c"abcde"
@links = addrspace(4) constant [2 x ptr addrspace(1)] [
  ptr addrspace(1) addrspacecast (ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @text, i32 1) to ptr addrspace(1)),
  ptr addrspace(1) getelementptr ([16 x i32], ptr addrspace(1) @zeros, i32 0, i32 3)]
@wide = addrspace(1) constant [2 x i128] [i128 -2, i128 55340232221128654849], section ".tables", align 8
@nibbles = addrspace(1) global <8 x i4> <i4 5, i4 11, i4 3, i4 0, i4 0, i4 0, i4 0, i4 0>, section ".tables"
@origin = internal addrspace(4) constant [2 x i8] c"me", section ".AMDGPU.comment.origin"
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(4) @pinned to ptr)], section "llvm.metadata"

@second_name = alias void (), ptr @main
@third_word = weak_odr hidden alias i32, getelementptr (i32, ptr addrspace(1) @zeros, i32 2)

define weak protected amdgpu_cs void @main(ptr addrspace(1) inreg %out, i32 inreg %choice) section ".fast" align 4096 {
  %index = and i32 %choice, 1
  %link = getelementptr ptr addrspace(1), ptr addrspace(4) @links, i32 %index
  %target = load ptr addrspace(1), ptr addrspace(4) %link
  %byte = load i8, ptr addrspace(1) %target
  store i8 %byte, ptr addrspace(1) %out
  store i32 %choice, ptr addrspace(1) @third_word
  %old = load i32, ptr addrspace(1) @tentative
  store i32 %old, ptr addrspace(1) @optional
  store i32 %choice, ptr addrspace(1) @copied
  ret void
}

define available_externally amdgpu_ps float @foreign(float %x) {
  ret float %x
}
