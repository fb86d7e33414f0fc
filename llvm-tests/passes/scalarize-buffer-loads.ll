; Only a plain load of aligned dwords that are the same for all lanes, and never change, goes to the scalar unit.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; CHECK-LABEL: {{^}}no_memory:
; CHECK: {{^.}}s_buffer_load_dword
define amdgpu_cs float @no_memory(<4 x i32> inreg %buffer, i32 inreg %n) {
  %offset = shl i32 %n, 4
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0) memory(none)
  ret float %value
}

; CHECK-LABEL: {{^}}invariant:
; CHECK: {{^.}}s_buffer_load_dword
define amdgpu_cs float @invariant(<4 x i32> inreg %buffer, i32 inreg %n) {
  %offset = shl i32 %n, 4
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0), !invariant.load !{}
  ret float %value
}

; CHECK-LABEL: {{^}}may_change:
; CHECK: {{^.}}buffer_load_dword
define amdgpu_cs float @may_change(<4 x i32> inreg %buffer, i32 inreg %n) {
  %offset = shl i32 %n, 4
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret float %value
}

; CHECK-LABEL: {{^}}unaligned:
; CHECK: {{^.}}buffer_load_dword
define amdgpu_cs float @unaligned(<4 x i32> inreg %buffer, i32 inreg %n) {
  %offset = shl i32 %n, 1
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0) memory(none)
  ret float %value
}

; CHECK-LABEL: {{^}}swizzled:
; CHECK: {{^.}}buffer_load_dword
define amdgpu_cs float @swizzled(<4 x i32> inreg %buffer, i32 inreg %n) {
  %offset = shl i32 %n, 4
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 8) memory(none)
  ret float %value
}

; CHECK-LABEL: {{^}}divergent:
; CHECK: {{^.}}buffer_load_dword
define amdgpu_cs float @divergent(<4 x i32> inreg %buffer, i32 %n) {
  %offset = shl i32 %n, 4
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0) memory(none)
  ret float %value
}
