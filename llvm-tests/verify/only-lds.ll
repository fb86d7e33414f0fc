; A function that writes nothing but LDS variables, whose places the compiler chooses, is still compared.
; RUN: amdgcn-lower verify -mcpu=gfx1100 %s | grep -E 'ok, .* [1-9][0-9]* values compared'

@first = internal addrspace(3) global [4 x i32] poison, align 4
@second = internal addrspace(3) global [8 x i32] poison, align 4

define amdgpu_cs void @main(i32 inreg %a, i32 inreg %b) {
  store volatile i32 %a, ptr addrspace(3) @first
  store volatile i32 %b, ptr addrspace(3) @second
  ret void
}
