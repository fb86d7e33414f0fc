; Straight-line code that is mostly image calls gets its registers from the search.
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s --implicit-check-not=v_mov --implicit-check-not=v_swap
; RUN: for chip in gfx700 gfx900 gfx90a gfx1030 gfx1200; do amdgcn-lower verify --check-allocation -mcpu=$chip %s || exit; done

; CHECK-COUNT-2: {{v_mov|v_swap}}
define amdgpu_vs <2 x float> @results_form_addresses(<8 x i32> inreg %image, i32 %a, i32 %b, i32 %c) {
  %t0 = call i32 @llvm.amdgcn.image.load.2d(i32 1, i32 %c, i32 %b, <8 x i32> %image, i32 0, i32 0)
  %t1 = call i32 @llvm.amdgcn.image.load.2d(i32 1, i32 %a, i32 %b, <8 x i32> %image, i32 0, i32 0)
  %t2 = call i32 @llvm.amdgcn.image.load.2d(i32 1, i32 %b, i32 %c, <8 x i32> %image, i32 0, i32 0)
  %t3 = call i32 @llvm.amdgcn.image.load.2d(i32 1, i32 %t0, i32 %a, <8 x i32> %image, i32 0, i32 0)
  %t4 = call i32 @llvm.amdgcn.image.load.2d(i32 1, i32 %t2, i32 %t1, <8 x i32> %image, i32 0, i32 0)
  %low = insertelement <2 x i32> poison, i32 %t4, i32 0
  %both = insertelement <2 x i32> %low, i32 %t3, i32 1
  %result = bitcast <2 x i32> %both to <2 x float>
  ret <2 x float> %result
}
