; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

@tile = addrspace(3) global [256 x float] poison, align 16

; The constant in the index becomes the instruction's offset.
; CHECK-LABEL: lds_offset:
; CHECK: ds_write_b32 [[ADDRESS:v[0-9]+]], v{{[0-9]+}} offset:40
; CHECK: ds_write_b32 [[ADDRESS]], v{{[0-9]+}} offset:80
define amdgpu_cs void @lds_offset(i32 %id) {
  %index = and i32 %id, 63
  %near = add i32 %index, 10
  %far = add i32 %index, 20
  %first = getelementptr float, ptr addrspace(3) @tile, i32 %near
  %second = getelementptr float, ptr addrspace(3) @tile, i32 %far
  store volatile float 1.0, ptr addrspace(3) %first
  store volatile float 2.0, ptr addrspace(3) %second
  ret void
}

; CHECK-LABEL: neighbours:
; CHECK: s_buffer_load_dwordx4 {{.*}}, 0x10
; CHECK-NOT: s_buffer_load
define amdgpu_ps float @neighbours(<4 x i32> inreg %uniforms) {
  %c = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %uniforms, i32 28, i32 0)
  %a = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %uniforms, i32 16, i32 0)
  %b = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %uniforms, i32 20, i32 0)
  %product = fmul float %a, %b
  %result = fsub float %product, %c
  ret float %result
}
