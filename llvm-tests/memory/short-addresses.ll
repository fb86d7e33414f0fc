; From GFX9 on, scalar loads from 32-bit addresses share one base, if a single instruction makes it.

; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx803 %s | FileCheck %s --check-prefix=PAIRS
; RUN: sed s/0xffff8000/0x5000/ %s | amdgcn-lower -mcpu=gfx1030 | FileCheck %s --check-prefix=PAIRS
; RUN: for chip in gfx900 gfx1030 gfx1201; do amdgcn-lower verify -mcpu=$chip --runs 2 %s || exit; done

; CHECK: s_bfm_b64 [[BASE:s\[.*\]]], 17, 47
; CHECK-NOT: s_mov
; CHECK-DAG: s_load_dword s{{[0-9]+}}, [[BASE]], s0{{$}}
; CHECK-DAG: s_load_dword s{{[0-9]+}}, [[BASE]], s1 offset:0x20
; PAIRS-NOT: s_bfm_b64
; PAIRS: s_load_dword s{{[0-9]+}}, s[{{.*}}], 0x20
define amdgpu_ps float @f(ptr addrspace(6) inreg %a, ptr addrspace(6) inreg %b) "amdgpu-32bit-address-high-bits"="0xffff8000" {
  %field = getelementptr inbounds i8, ptr addrspace(6) %b, i32 32
  %x = load float, ptr addrspace(6) %a
  %y = load float, ptr addrspace(6) %field
  %sum = fadd float %x, %y
  ret float %sum
}
