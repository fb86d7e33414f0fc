; Every call is inlined, at -O0 too, and only the shader gets code.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --implicit-check-not=unused --implicit-check-not=scratch_ --implicit-check-not=buffer_
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s
; RUN: amdgcn-lower verify -mcpu=gfx900 -O0 %s
; RUN: amdgcn-lower -mcpu=gfx1030 --emit=ir %s -o %t.sir
; RUN: diff <(amdgcn-lower -mcpu=gfx1030 %s) <(amdgcn-lower -mcpu=gfx1030 %t.sir -o -)

; CHECK-LABEL: main:
; CHECK-DAG: image_sample_lz
; CHECK-DAG: image_sample_l

; Each copy of an image call has its own rewrites and instruction, under the line that it was written on.
; RUN: amdgcn-lower -mcpu=gfx1030 --emit=json %s | FileCheck %s --check-prefix=REPORT --implicit-check-not=unused

define internal float @fetch(<8 x i32> %image, <4 x i32> %sampler, float %u, float %lod) {
  %scaled = fmul float %u, 0.5
  %texel = call float @llvm.amdgcn.image.sample.l.1d.f32.f32(i32 1, float %scaled, float %lod, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
; REPORT: "location": 1,
; REPORT-NEXT: "line": [[@LINE-2]],
; REPORT: "assembly": "image_sample_lz
; REPORT: "location": 1,
; REPORT-NEXT: "line": [[@LINE-5]],
; REPORT: "assembly": "image_sample_l {{v}}
  ret float %texel
}

; The caller must not see what this writes to its argument.
define void @swap(ptr addrspace(5) sret([2 x float]) %result, ptr addrspace(5) byval([2 x float]) %pair) {
  %second = getelementptr float, ptr addrspace(5) %pair, i32 1
  %a = load float, ptr addrspace(5) %pair
  %b = load float, ptr addrspace(5) %second
  store float %b, ptr addrspace(5) %pair
  store float %a, ptr addrspace(5) %second
  %both = load [2 x float], ptr addrspace(5) %pair
  store [2 x float] %both, ptr addrspace(5) %result
  ret void
}

@other_name = alias void (ptr addrspace(5), ptr addrspace(5)), ptr @swap

; Nothing reads a function that no shader calls.
define void @unused(ptr %target) {
  call void %target()
  ret void
}

define amdgpu_ps <2 x float> @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, float %lod) {
  %pair = alloca [2 x float], addrspace(5)
  %swapped = alloca [2 x float], addrspace(5)
  %sharp = call float @fetch(<8 x i32> %image, <4 x i32> %sampler, float %u, float 0.0)
  %soft = call float @fetch(<8 x i32> %image, <4 x i32> %sampler, float %u, float %lod)
  %second = getelementptr float, ptr addrspace(5) %pair, i32 1
  store float %sharp, ptr addrspace(5) %pair
  store float %soft, ptr addrspace(5) %second
  call void @other_name(ptr addrspace(5) sret([2 x float]) %swapped, ptr addrspace(5) byval([2 x float]) %pair)
  %kept = load float, ptr addrspace(5) %pair
  %moved = load float, ptr addrspace(5) %swapped
  %low = insertelement <2 x float> poison, float %kept, i32 0
  %both = insertelement <2 x float> %low, float %moved, i32 1
  ret <2 x float> %both
}
