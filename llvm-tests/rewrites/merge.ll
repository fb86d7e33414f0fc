; Reads of one texel share an instruction, and stores leave out what the chip fills in.
; RUN: amdgcn-lower -mcpu=gfx1100 %s | FileCheck %s --check-prefixes=ALL,GFX11
; RUN: amdgcn-lower -mcpu=gfx1200 %s | FileCheck %s --check-prefixes=ALL,GFX12
; RUN: amdgcn-lower -mcpu=gfx1200 --emit=llvm %s | amdgcn-lower -mcpu=gfx1200 -O0 | FileCheck %s --check-prefixes=ALL,GFX12
; RUN: for chip in gfx700 gfx1100 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit; \
; RUN:   amdgcn-lower -mcpu=$chip --emit=llvm %s -o once.ll && llc -mtriple=amdgcn-- -mcpu=$chip -filetype=obj once.ll && \
; RUN:   amdgcn-lower verify -mcpu=$chip %s --against once.o && amdgcn-lower -mcpu=$chip --emit=llvm once.ll | cmp - once.ll || exit; done

; ALL-LABEL: overlapping:
; ALL: image_load {{.*}} dmask:0xe
; ALL-NOT: image_load
define amdgpu_ps <4 x float> @overlapping(<8 x i32> inreg %image, i32 %x) {
  %a = call <2 x float> @llvm.amdgcn.image.load.1d(i32 12, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %b = call <2 x i32> @llvm.amdgcn.image.load.mip.1d(i32 6, i32 %x, i32 0, <8 x i32> %image, i32 0, i32 0)
  %c = bitcast <2 x i32> %b to <2 x float>
  %r = shufflevector <2 x float> %a, <2 x float> %c, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  ret <4 x float> %r
}

; ALL-LABEL: across_a_store:
; ALL: image_load
; ALL: image_store
; ALL: image_load
define amdgpu_ps float @across_a_store(<8 x i32> inreg %image, i32 %x) {
  %a = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(float %a, i32 2, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.load.1d(i32 2, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %b
}

; GFX11 cannot trust image_msaa_load. Sample 4 is in the next group of four.
; ALL-LABEL: samples:
; GFX11-NOT: image_msaa_load
; GFX12-DAG: image_msaa_load {{.*}} dmask:0x2
; GFX12-DAG: image_msaa_load {{.*}} dmask:0x8
; GFX12-DAG: image_load {{.*}} dmask:0xa
define amdgpu_ps <2 x float> @samples(<8 x i32> inreg %image, i32 %x, i32 %y) {
  %a = call <2 x float> @llvm.amdgcn.image.load.2dmsaa(i32 10, i32 %x, i32 %y, i32 3, <8 x i32> %image, i32 0, i32 0)
  %b = call <2 x float> @llvm.amdgcn.image.load.2dmsaa(i32 10, i32 %x, i32 %y, i32 1, <8 x i32> %image, i32 0, i32 0)
  %c = call <2 x float> @llvm.amdgcn.image.load.2dmsaa(i32 10, i32 %x, i32 %y, i32 4, <8 x i32> %image, i32 0, i32 0)
  %d = call <2 x float> @llvm.amdgcn.image.load.2dmsaa(i32 10, i32 %x, i32 %y, i32 0, <8 x i32> %image, i32 0, i32 0)
  %ab = fsub <2 x float> %a, %b
  %cd = fsub <2 x float> %c, %d
  %r = fmul <2 x float> %ab, %cd
  ret <2 x float> %r
}

; ALL-LABEL: zeros:
; GFX11: image_store {{.*}} dmask:0x1
; GFX12: image_store {{.*}} dmask:0x7
; ALL: image_store {{.*}} dmask:0xd
define amdgpu_ps void @zeros(<8 x i32> inreg %image, i32 %x, float %red) {
  %texel = insertelement <3 x float> zeroinitializer, float %red, i32 0
  call void @llvm.amdgcn.image.store.1d(<3 x float> %texel, i32 7, i32 %x, <8 x i32> %image, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(<3 x float> %texel, i32 13, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret void
}

; ALL-LABEL: grey:
; GFX11: image_store {{.*}} dmask:0xf
; GFX12: image_store {{.*}} dmask:0x1
define amdgpu_ps void @grey(<8 x i32> inreg %image, i32 %x, <2 x float> %v) {
  %texel = shufflevector <2 x float> %v, <2 x float> poison, <4 x i32> <i32 1, i32 1, i32 1, i32 1>
  call void @llvm.amdgcn.image.store.1d(<4 x float> %texel, i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}
