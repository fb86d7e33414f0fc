; GFX6's instructions are wrong for an infinity, which `frexp` returns as it is.
; RUN: amdgcn-lower verify -mcpu=gfx600 %s
; RUN: amdgcn-lower -mcpu=gfx600 %s | FileCheck %s --check-prefix=GFX6
; RUN: amdgcn-lower -mcpu=gfx700 %s | FileCheck %s --check-prefix=GFX7
; GFX6: v_cndmask_b32
; GFX7-NOT: v_cndmask_b32

@edges = internal addrspace(4) constant [4 x float] [
  float 0x7FF0000000000000, float 0xFFF0000000000000, float 0x7FF8000000000000, float -12.0]

define amdgpu_cs { float, half, <2 x float>, float } @main(i32 %i) {
  %x.index = and i32 %i, 3
  %x.address = getelementptr float, ptr addrspace(4) @edges, i32 %x.index
  %x = load float, ptr addrspace(4) %x.address
  %x.half = fptrunc float %x to half
  %x.double = fpext float %x to double
  %single = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %half = call { half, i32 } @llvm.frexp.f16.i32(half %x.half)
  %double = call { double, i32 } @llvm.frexp.f64.i32(double %x.double)
  %m0 = extractvalue { float, i32 } %single, 0
  %m1 = extractvalue { half, i32 } %half, 0
  %wide = extractvalue { double, i32 } %double, 0
  %m2 = bitcast double %wide to <2 x float>
  %exponent = extractvalue { float, i32 } %single, 1
  %m3 = bitcast i32 %exponent to float
  %r0 = insertvalue { float, half, <2 x float>, float } poison, float %m0, 0
  %r1 = insertvalue { float, half, <2 x float>, float } %r0, half %m1, 1
  %r2 = insertvalue { float, half, <2 x float>, float } %r1, <2 x float> %m2, 2
  %r3 = insertvalue { float, half, <2 x float>, float } %r2, float %m3, 3
  ret { float, half, <2 x float>, float } %r3
}
