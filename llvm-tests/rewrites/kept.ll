; NOTE: generated checks
; --emit=llvm takes any function. It keeps names, attributes, metadata, bundles and debug locations, drops only
; promises that a merged call cannot keep, and leaves a call that the chip cannot run.
; RUN: amdgcn-lower -mcpu=gfx1100 --emit=llvm %s -o %t 2>&1 | grep 'so the call is left as it is'
; RUN: opt -passes=verify -disable-output %t
; RUN: amdgcn-lower -mcpu=gfx1100 --emit=llvm %s 2>/dev/null | sed -n '/^define/,/^}/p' | FileCheck %s

define amdgpu_kernel void @annotated(<8 x i32> %image, <4 x i32> %sampler, ptr addrspace(1) %out) convergent !dbg !3 {
  %token = call token @llvm.experimental.convergence.entry()
  %texel = tail call nsz nofpclass(nan) <4 x float> @llvm.amdgcn.image.sample.b.1d(i32 15, float 0.0, float 0.5, <8 x i32> noundef %image, <4 x i32> %sampler, i1 false, i32 0, i32 0) "tag"="kept" [ "convergencectrl"(token %token) ], !dbg !4, !note !5
  %ends = shufflevector <4 x float> %texel, <4 x float> poison, <2 x i32> <i32 3, i32 0>, !dbg !4
  store <2 x float> %ends, ptr addrspace(1) %out
  ret void
}

define float @promises(<8 x i32> %image, i32 %x) {
  %finite = call nnan ninf nsz nofpclass(nan) float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %any = call nsz float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %sum = fadd float %finite, %any
  ret float %sum
}

; A poison divisor would be undefined behaviour, even in a lane that is not used.
define i32 @divisor(<8 x i32> %image, i32 %x) {
  %texel = call <2 x i32> @llvm.amdgcn.image.load.1d(i32 3, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %quotient = udiv <2 x i32> splat (i32 9), %texel
  %first = extractelement <2 x i32> %quotient, i32 0
  ret i32 %first
}

define float @not_on_this_chip(<8 x i32> %image, <4 x i32> %sampler, float %u) {
  %texel = call <2 x float> @llvm.amdgcn.image.sample.cd.1d(i32 3, float %u, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %first = extractelement <2 x float> %texel, i32 0
  ret float %first
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "shader.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "annotated", unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, scope: !3)
!5 = !{!"kept"}

; CHECK: define amdgpu_kernel void @annotated(<8 x i32> %image, <4 x i32> %sampler, ptr addrspace(1) %out) #0 !dbg !3 {
; CHECK-NEXT:   %token = call token @llvm.experimental.convergence.entry()
; CHECK-NEXT:   %texel = tail call nsz nofpclass(nan) <2 x float> @llvm.amdgcn.image.sample.1d.v2f32.f32.v8i32.v4i32(i32 9, float 5.000000e-01, <8 x i32> noundef %image, <4 x i32> %sampler, i1 false, i32 0, i32 0) #4 [ "convergencectrl"(token %token) ], !dbg !4, !note !5
; CHECK-NEXT:   %ends = shufflevector <2 x float> %texel, <2 x float> poison, <2 x i32> <i32 1, i32 0>, !dbg !4
; CHECK-NEXT:   store <2 x float> %ends, ptr addrspace(1) %out, align 8
; CHECK-NEXT:   ret void
; CHECK-NEXT: }
; CHECK-NEXT: define float @promises(<8 x i32> %image, i32 %x) {
; CHECK-NEXT:   %finite = call nsz float @llvm.amdgcn.image.load.1d.f32.i32.v8i32(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
; CHECK-NEXT:   %sum = fadd float %finite, %finite
; CHECK-NEXT:   ret float %sum
; CHECK-NEXT: }
; CHECK-NEXT: define i32 @divisor(<8 x i32> %image, i32 %x) {
; CHECK-NEXT:   %texel = call <2 x i32> @llvm.amdgcn.image.load.1d.v2i32.i32.v8i32(i32 3, i32 %x, <8 x i32> %image, i32 0, i32 0)
; CHECK-NEXT:   %quotient = udiv <2 x i32> splat (i32 9), %texel
; CHECK-NEXT:   %first = extractelement <2 x i32> %quotient, i32 0
; CHECK-NEXT:   ret i32 %first
; CHECK-NEXT: }
; CHECK-NEXT: define float @not_on_this_chip(<8 x i32> %image, <4 x i32> %sampler, float %u) {
; CHECK-NEXT:   %texel = call <2 x float> @llvm.amdgcn.image.sample.cd.1d.v2f32.f32.f32.v8i32.v4i32(i32 3, float %u, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
; CHECK-NEXT:   %first = extractelement <2 x float> %texel, i32 0
; CHECK-NEXT:   ret float %first
; CHECK-NEXT: }
