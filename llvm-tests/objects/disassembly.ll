; `+DumpCode` lists each instruction with its words in a section, which RADV expects when it asks for it.
; RUN: sh %S/../same-object.sh amdgcn-mesa-mesa3d gfx1030 %s -mattr=+DumpCode
; RUN: llvm-objcopy --dump-section .AMDGPU.disasm=- out.o %t | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1030 %s | not grep AMDGPU.disasm

; CHECK: {{^}}main:
; CHECK: s_cbranch_scc{{.}} [[END:.LBB0_[0-9]+]] ; BF8{{.}}0002{{$}}
; CHECK-NEXT: global_store_dword v[0:1], v2, off ; DC708000 007D0200{{$}}
; CHECK-NEXT: [[END]]:
; CHECK-NEXT: s_endpgm ; BF810000{{$}}

define amdgpu_cs void @main(i32 inreg %skip, ptr addrspace(1) %out, i32 %x) {
  %stores = icmp eq i32 %skip, 0
  br i1 %stores, label %store, label %end
store:
  store i32 %x, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
