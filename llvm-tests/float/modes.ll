; `amdgpu-ieee` and `amdgpu-dx10-clamp` decide where `omod` and `clamp` may be used, and what is quieted.
; RUN: sed 's/MODES//' %s > %t.plain.ll
; RUN: sed 's/MODES/"amdgpu-ieee"="true" "amdgpu-dx10-clamp"="false"/' %s > %t.strict.ll
; RUN: amdgcn-lower -mcpu=gfx1030 %t.plain.ll | FileCheck %s --check-prefix=PLAIN
; RUN: amdgcn-lower -mcpu=gfx1030 %t.strict.ll | FileCheck %s --check-prefix=STRICT --implicit-check-not=clamp --implicit-check-not=mul:2
; RUN: for cpu in gfx700 gfx803 gfx1030 gfx1200; do amdgcn-lower verify -mcpu=$cpu %t.strict.ll || exit; done

; GFX12 has neither mode.
; RUN: amdgcn-lower -mcpu=gfx1200 %t.strict.ll | FileCheck %s --check-prefix=PLAIN

; The code for the one mode is found wrong in the other.
; RUN: amdgcn-lower -mcpu=gfx1030 -filetype=obj %t.plain.ll -o %t.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 --against %t.o %t.strict.ll 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG-COUNT-3: mismatch

; A signalling NaN, a quiet one, 0.25 and -3.
@edges = internal addrspace(4) constant [4 x i32] [
  i32 2141192192, i32 2143289344, i32 1048576000, i32 -1069547520]

; PLAIN-LABEL: scale:
; PLAIN: v_add_f32_e64 {{.*}} mul:2
define amdgpu_vs float @scale(float %x, float %y) #0 {
  %sum = fadd float %x, %y
  %twice = fmul nsz float %sum, 2.0
  ret float %twice
}

; PLAIN-LABEL: saturate:
; PLAIN: v_add_f32_e64 {{.*}} clamp
; STRICT-LABEL: saturate:
; STRICT: v_med3_f32
define amdgpu_vs float @saturate(i32 %i, float %y) #0 {
  %x.index = and i32 %i, 3
  %x.address = getelementptr i32, ptr addrspace(4) @edges, i32 %x.index
  %x = load float, ptr addrspace(4) %x.address
  %sum = fadd float %x, %y
  %raised = call float @llvm.maxnum.f32(float %sum, float 0.0)
  %bounded = call float @llvm.minnum.f32(float %raised, float 1.0)
  ret float %bounded
}

; A sum is quiet already.
; PLAIN-LABEL: least:
; PLAIN-NOT: v_mul_f32
; STRICT-LABEL: least:
; STRICT: v_mul_f32_e32 {{v[0-9]+}}, 1.0,
; STRICT-NOT: v_mul_f32
; STRICT: v_min_f32
define amdgpu_vs float @least(i32 %i, float %y) #0 {
  %x.index = and i32 %i, 3
  %x.address = getelementptr i32, ptr addrspace(4) @edges, i32 %x.index
  %x = load float, ptr addrspace(4) %x.address
  %sum = fadd float %y, %y
  %least = call float @llvm.minimumnum.f32(float %x, float %sum)
  ret float %least
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" MODES }
