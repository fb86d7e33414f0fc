; Only used channels are fetched, however the lanes travel. Both IRs get the same rewrites.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1030 --emit=llvm %s | amdgcn-lower -mcpu=gfx1030 -O0 | FileCheck %s
; RUN: for chip in gfx803 gfx1030 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit; \
; RUN:   amdgcn-lower -mcpu=$chip --emit=llvm %s -o once.ll && llc -mtriple=amdgcn-- -mcpu=$chip -filetype=obj once.ll && \
; RUN:   amdgcn-lower verify -mcpu=$chip %s --against once.o && amdgcn-lower -mcpu=$chip --emit=llvm once.ll | cmp - once.ll || exit; done

; CHECK-LABEL: sparse:
; CHECK: image_load {{.*}} dmask:0xa
define amdgpu_ps <2 x float> @sparse(<8 x i32> inreg %image, i32 %x) {
  %r = call <3 x float> @llvm.amdgcn.image.load.1d(i32 11, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %s = shufflevector <3 x float> %r, <3 x float> poison, <2 x i32> <i32 2, i32 1>
  ret <2 x float> %s
}

; CHECK-LABEL: pair_of_halves:
; CHECK: image_load {{.*}} dmask:0xc {{.*}}d16
define amdgpu_ps float @pair_of_halves(<8 x i32> inreg %image, i32 %x) {
  %r = call <4 x half> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %dwords = bitcast <4 x half> %r to <2 x float>
  %high = extractelement <2 x float> %dwords, i32 1
  ret float %high
}

; CHECK-LABEL: status_alone:
; CHECK: image_load {{.*}} dmask:0x2 {{.*}}tfe
define amdgpu_ps float @status_alone(<8 x i32> inreg %image, i32 %x) {
  %r = call {<3 x float>, i32} @llvm.amdgcn.image.load.1d(i32 14, i32 %x, <8 x i32> %image, i32 1, i32 0)
  %status = extractvalue {<3 x float>, i32} %r, 1
  %bits = bitcast i32 %status to float
  ret float %bits
}

; The other lanes only go round the loop.
; CHECK-LABEL: looped:
; CHECK: image_load {{.*}} dmask:0x4
define amdgpu_ps float @looped(<8 x i32> inreg %image, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi <4 x float> [zeroinitializer, %entry], [%chosen, %loop]
  %r = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %i, <8 x i32> %image, i32 0, i32 0)
  %more = fadd <4 x float> %sum, %r
  %is_mine = icmp ult i32 %i, %x
  %chosen = select i1 %is_mine, <4 x float> %more, <4 x float> %sum
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  %blue = extractelement <4 x float> %chosen, i32 2
  ret float %blue
}

; The second read is unused, so the first needs no green.
; CHECK-LABEL: chain:
; CHECK: image_load {{.*}} dmask:0x1
; CHECK-NOT: image_load
define amdgpu_ps float @chain(<8 x i32> inreg %image, i32 %x) {
  %r = call <2 x i32> @llvm.amdgcn.image.load.1d(i32 3, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %green = extractelement <2 x i32> %r, i32 1
  %unused = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %green, <8 x i32> %image, i32 0, i32 0)
  %red = extractelement <2 x i32> %r, i32 0
  %bits = bitcast i32 %red to float
  ret float %bits
}

; CHECK-LABEL: any_lane:
; CHECK: image_load {{.*}} dmask:0xf
define amdgpu_ps float @any_lane(<8 x i32> inreg %image, i32 %x) {
  %r = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %index = and i32 %x, 3
  %lane = extractelement <4 x float> %r, i32 %index
  ret float %lane
}

; CHECK-LABEL: volatile:
; CHECK: image_load {{.*}} dmask:0x3
define amdgpu_ps void @volatile(<8 x i32> inreg %image, i32 %x) {
  %r = call <2 x float> @llvm.amdgcn.image.load.1d(i32 3, i32 %x, <8 x i32> %image, i32 0, i32 -2147483648)
  ret void
}
