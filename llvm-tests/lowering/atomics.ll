; An atomic returns exactly when its result is used, whatever its cache policy says.
; RUN: amdgcn-lower -mcpu=gfx900 %s | perl -p %S/../tuple-sizes.pl | FileCheck %s -DRETURN=glc
; RUN: amdgcn-lower -mcpu=gfx1200 %s | perl -p %S/../tuple-sizes.pl | FileCheck %s -DRETURN=th:TH_ATOMIC_RETURN
; RUN: for chip in gfx600 gfx90a gfx1100 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit; done

; CHECK-LABEL: unused:
; CHECK: image_atomic_and
; CHECK-NOT: [[RETURN]]
define amdgpu_ps void @unused(<8 x i32> inreg %image, i32 %data, i32 %x) {
  %r = call i32 @llvm.amdgcn.image.atomic.and.1d(i32 %data, i32 %x, <8 x i32> %image, i32 0, i32 1)
  ret void
}

; CHECK-LABEL: wide_swap:
; CHECK: image_atomic_cmpswap v<4>, {{.*}} dmask:0xf {{.*}}[[RETURN]]
define amdgpu_ps <2 x float> @wide_swap(<8 x i32> inreg %image, i64 %new, i64 %old, i32 %x) {
  %r = call i64 @llvm.amdgcn.image.atomic.cmpswap.1d(i64 %new, i64 %old, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %bits = bitcast i64 %r to <2 x float>
  ret <2 x float> %bits
}
