; A private vector is one access from GFX9 on. From GFX11 on, a uniform address stays in its SGPR.

; RUN: amdgcn-lower -mcpu=gfx803 %s | FileCheck %s --check-prefix=GFX8
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s --check-prefix=BUFFER
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --check-prefix=BUFFER
; RUN: amdgcn-lower -mcpu=gfx1100 %s | FileCheck %s --check-prefix=GFX11
; RUN: for chip in gfx900 gfx1030 gfx1100 gfx1201; do amdgcn-lower verify -mcpu=$chip --runs 2 %s || exit; done

; GFX8-COUNT-4: buffer_store_dword v
; GFX8-COUNT-4: buffer_load_dword v
; BUFFER: buffer_store_dwordx4 {{.*}} offen
; BUFFER: buffer_load_dwordx4 {{.*}} offen
; GFX11: scratch_store_b128 off, v[{{.*}}], s{{[0-9]+}}
; GFX11: scratch_load_b128 v[{{.*}}], v{{[0-9]+}}, off
define amdgpu_ps <4 x float> @f(i32 inreg %uniform, i32 %varying, <4 x float> %value) {
  %rows = alloca [64 x <4 x float>], addrspace(5)
  %i = and i32 %uniform, 1
  %j = and i32 %varying, 1
  %to = getelementptr <4 x float>, ptr addrspace(5) %rows, i32 %i
  %from = getelementptr <4 x float>, ptr addrspace(5) %rows, i32 %j
  store <4 x float> %value, ptr addrspace(5) %to
  %row = load <4 x float>, ptr addrspace(5) %from
  ret <4 x float> %row
}
