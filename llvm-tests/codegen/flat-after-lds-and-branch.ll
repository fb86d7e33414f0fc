; On GFX10.1 a flat access counts as vector memory when only a branch parts it from an LDS access.
; RUN: amdgcn-lower -mcpu=gfx1010 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1010 %s

; CHECK: ds_write_b32
; CHECK: s_cbranch
; CHECK: s_waitcnt_vscnt null, 0
; CHECK-NEXT: flat_store_dword
@lds = internal addrspace(3) global i32 poison

define amdgpu_cs void @main(ptr %flat, i32 inreg %value) {
entry:
  store volatile i32 %value, ptr addrspace(3) @lds
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %write, label %end
write:
  store i32 %value, ptr %flat
  br label %end
end:
  ret void
}
