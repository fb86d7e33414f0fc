; An external LDS variable is a global symbol in the assembly too: Mesa takes the size from it.
; RUN: sh %S/../same-object.sh amdgcn-mesa-mesa3d gfx1030 %s
; RUN: amdgcn-lower -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 %s | grep 'globl.*shared'

@shared = external addrspace(3) global [256 x i8], align 65536

define amdgpu_cs void @main(i32 %value) {
  store i32 %value, ptr addrspace(3) @shared
  ret void
}
