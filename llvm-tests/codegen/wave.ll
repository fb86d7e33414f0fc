; Operations on the wave, and arithmetic that Mesa reaches by intrinsics or by one instruction of assembly.
; llc's code for them passes too, which checks what the simulator takes each instruction to mean.

; RUN: amdgcn-lower -mcpu=gfx1200 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1200 %s
; RUN: amdgcn-lower verify -O0 -mcpu=gfx1200 -mattr=+wavefrontsize64 %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx1200 -filetype=obj %s -o %t.o && amdgcn-lower verify -mcpu=gfx1200 %s --against %t.o

; CHECK-LABEL: wave_id:
; CHECK: s_bfe_u32 s{{[0-9]+}}, ttmp8, 0x50019
define amdgpu_cs void @wave_id(ptr addrspace(1) %out) {
  %r = call i32 @llvm.amdgcn.wave.id()
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: sum:
; CHECK: s_ctz_i32_b32
; CHECK: v_readlane_b32
; CHECK: s_cbranch_scc
define amdgpu_cs void @sum(ptr addrspace(1) %out, i32 %x) {
  %r = call i32 @llvm.amdgcn.wave.reduce.add(i32 %x, i32 0)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: least:
; CHECK: v_readlane_b32
; CHECK: v_readlane_b32
define amdgpu_cs void @least(ptr addrspace(1) %out, i64 %x) {
  %r = call i64 @llvm.amdgcn.wave.reduce.min(i64 %x, i32 0)
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: most:
; CHECK: v_readlane_b32
define amdgpu_cs void @most(ptr addrspace(1) %out, float %x) {
  %r = call float @llvm.amdgcn.wave.reduce.fmax(float %x, i32 0)
  store float %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: shuffle:
; CHECK: ds_bpermute_b32
define amdgpu_cs void @shuffle(ptr addrspace(1) %out, i32 %x, i32 %lane) {
  %r = call i32 @llvm.amdgcn.wave.shuffle(i32 %x, i32 %lane)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: quads:
; CHECK: s_quadmask_b64
define amdgpu_cs void @quads(ptr addrspace(1) %out, i64 inreg %x) {
  %r = call i64 @llvm.amdgcn.s.quadmask(i64 %x)
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: rows:
; CHECK: v_permlanex16_var_b32
define amdgpu_cs void @rows(ptr addrspace(1) %out, i32 %old, i32 %x, i32 %lane) {
  %r = call i32 @llvm.amdgcn.permlanex16.var(i32 %old, i32 %x, i32 %lane, i1 false, i1 false)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: differences:
; CHECK: v_mqsad_u32_u8
define amdgpu_cs void @differences(ptr addrspace(1) %out, i64 %bytes, i32 %reference, <4 x i32> %sums) {
  %r = call <4 x i32> @llvm.amdgcn.mqsad.u32.u8(i64 %bytes, i32 %reference, <4 x i32> %sums)
  store <4 x i32> %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: halves:
; CHECK: v_dot2_f16_f16
define amdgpu_cs void @halves(ptr addrspace(1) %out, <2 x half> %a, <2 x half> %b, half %c) {
  %r = call half @llvm.amdgcn.fdot2.f16.f16(<2 x half> %a, <2 x half> %b, half %c)
  store half %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: bfloats:
; CHECK: v_dot2_bf16_bf16
define amdgpu_cs void @bfloats(ptr addrspace(1) %out, <2 x bfloat> %a, <2 x bfloat> %b, bfloat %c) {
  %r = call bfloat @llvm.amdgcn.fdot2.bf16.bf16(<2 x bfloat> %a, <2 x bfloat> %b, bfloat %c)
  store bfloat %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: bfloats_into_float:
; CHECK: v_dot2_f32_bf16
define amdgpu_cs void @bfloats_into_float(ptr addrspace(1) %out, <2 x bfloat> %a, <2 x bfloat> %b, float %c) {
  %r = call float @llvm.amdgcn.fdot2.f32.bf16(<2 x bfloat> %a, <2 x bfloat> %b, float %c, i1 false)
  store float %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: bytes:
; CHECK: v_dot4_f32_fp8_bf8
define amdgpu_cs void @bytes(ptr addrspace(1) %out, i32 %a, i32 %b, float %c) {
  %r = call float @llvm.amdgcn.dot4.f32.fp8.bf8(i32 %a, i32 %b, float %c)
  store float %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: nibbles:
; CHECK: v_dot8_i32_iu4
define amdgpu_cs void @nibbles(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.sudot8(i1 false, i32 %a, i1 true, i32 %b, i32 %c, i1 true)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: normalised:
; CHECK: v_cvt_pk_norm_u16_f16
define amdgpu_cs void @normalised(ptr addrspace(1) %out, half %a, half %b) {
  %r = call i32 asm "v_cvt_pk_norm_u16_f16 $0, $1, $2", "=v,v,v"(half %a, half %b)
  store i32 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: control:
; CHECK: s_barrier_signal -1
; CHECK-NEXT: s_nop 3
; CHECK-NEXT: s_barrier_wait
; CHECK: s_sendmsg_rtn_b64 {{.*}}, 0x83
; CHECK: s_wait_kmcnt 0x0
define amdgpu_cs void @control(ptr addrspace(1) %out, ptr addrspace(1) %other) {
  call void @llvm.amdgcn.s.barrier.signal(i32 -1)
  call void @llvm.amdgcn.s.nop(i16 3)
  call void @llvm.amdgcn.s.barrier.wait(i16 -1)
  %time = call i64 @llvm.amdgcn.s.sendmsg.rtn.i64(i32 131)
  store i64 %time, ptr addrspace(1) %out
  store i32 1, ptr addrspace(1) %other
  ret void
}
