; One tuple before GFX10; then NSA, whose last slot is a tuple from GFX11 on.
; RUN: amdgcn-lower -mcpu=gfx900 -O0 %s | FileCheck %s --check-prefixes=ALL,TUPLE
; RUN: amdgcn-lower -mcpu=gfx1030 -mattr=-nsa-encoding -O0 %s | FileCheck %s --check-prefixes=ALL,TUPLE
; RUN: amdgcn-lower -mcpu=gfx1030 -O0 %s | FileCheck %s --check-prefixes=ALL,NSA,GFX10
; RUN: amdgcn-lower -mcpu=gfx1100 -O0 %s | FileCheck %s --check-prefixes=ALL,NSA,GFX11
; RUN: for chip in gfx900 gfx1010 gfx1030 gfx1100 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit; done

; A register can fill several slots, so nothing is copied.
; ALL-LABEL: repeated:
; NSA-NOT: v_mov
; NSA: image_sample_l v{{[0-9]+}}, [v1, v0, v1],
; TUPLE: image_sample_l v{{[0-9]+}}, v[{{[0-9]+:[0-9]+}}],
define amdgpu_ps float @repeated(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %a, float %b) {
  %r = call float @llvm.amdgcn.image.sample.l.2d(i32 1, float %b, float %a, float %b, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}

; ALL-LABEL: long:
; GFX10: image_sample_d v{{[0-9]+}}, [v1, v0, v1, v0, v2, v3],
; GFX11: image_sample_d v{{[0-9]+}}, [v1, v0, v1, v0, v[2:3]],
define amdgpu_ps float @long(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %a, float %b, float %u, float %v) {
  %r = call float @llvm.amdgcn.image.sample.d.2d(i32 1, float %b, float %a, float %b, float %a, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}

; Each direction of the derivatives starts a new dword.
; RUN: amdgcn-lower -mcpu=gfx1030 -O0 --emit=report %s | FileCheck %s --check-prefix=HALVES
; HALVES: IMAGE_SAMPLE_C_D_G16 3d, dmask 0x1, address [zcompare dx/dh|dy/dh dz/dh|- dx/dv|dy/dv dz/dv|- x|y z|-]
define amdgpu_ps float @halves(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %z, half %d, half %c) {
  %r = call float @llvm.amdgcn.image.sample.c.d.3d(i32 1, float %z, half %d, half %c, half %d, half %c, half %d, half %c, half %c, half %d, half %c, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}
