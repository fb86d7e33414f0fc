; A descriptor that differs between lanes gets one loop over its address, and one that only seems to gets none.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --implicit-check-not=v_readfirstlane --implicit-check-not=global_load
; RUN: for chip in gfx600 gfx900 gfx1030 gfx1200; do amdgcn-lower verify -mcpu=$chip --check-allocation %s || exit; done

; CHECK-LABEL: {{^}}side_by_side:
; CHECK: s_cbranch_execz
; CHECK-COUNT-2: v_readfirstlane
; CHECK: v_cmp_eq_u64
; CHECK: s_load_dwordx8 {{.*}}, [[ADDRESS:s\[[0-9:]+\]]], 0x0
; CHECK: s_load_dwordx4 {{.*}}, [[ADDRESS]], 0x20
; CHECK: image_sample
; CHECK: s_cbranch_execnz
define amdgpu_ps float @side_by_side(ptr addrspace(4) inreg %table, i32 %index, float %u) {
  %slot = and i32 %index, 3
  %image.at = getelementptr [48 x i8], ptr addrspace(4) %table, i32 %slot
  %sampler.at = getelementptr i8, ptr addrspace(4) %image.at, i32 32
  %image = load <8 x i32>, ptr addrspace(4) %image.at, align 16
  %sampler = load <4 x i32>, ptr addrspace(4) %sampler.at, align 16
  %texel = call float @llvm.amdgcn.image.sample.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}

; CHECK-LABEL: {{^}}buffer_load:
; CHECK: v_readfirstlane
; CHECK: s_load_dwordx4
; CHECK: buffer_load_dword
define amdgpu_cs float @buffer_load(ptr addrspace(6) inreg %table, i32 %index, i32 %offset) {
  %slot = and i32 %index, 3
  %buffer.at = getelementptr <4 x i32>, ptr addrspace(6) %table, i32 %slot
  %buffer = load <4 x i32>, ptr addrspace(6) %buffer.at, align 16
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret float %value
}

; A store compares the descriptor itself, so that lanes with equal ones keep their order.
; CHECK-LABEL: {{^}}buffer_store:
; CHECK: global_load_dwordx4
; CHECK-COUNT-4: v_readfirstlane
; CHECK: buffer_store_dword
define amdgpu_cs void @buffer_store(ptr addrspace(6) inreg %table, i32 %index, i32 %offset) {
  %slot = and i32 %index, 3
  %buffer.at = getelementptr <4 x i32>, ptr addrspace(6) %table, i32 %slot
  %buffer = load <4 x i32>, ptr addrspace(6) %buffer.at, align 16
  call void @llvm.amdgcn.raw.buffer.store(i32 %index, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret void
}

; The lanes that bring `undef` may as well take what the others have.
; CHECK-LABEL: {{^}}uniform_but_for_undef:
; CHECK-NOT: s_cbranch_execnz
; CHECK: buffer_load_dword
; CHECK-NOT: s_cbranch_execnz
define amdgpu_cs float @uniform_but_for_undef(ptr addrspace(4) inreg %table, i32 %index, ptr addrspace(3) %flag) {
entry:
  %is.kept = icmp ult i32 %index, 5
  br i1 %is.kept, label %kept, label %culled
kept:
  %loaded = load <4 x i32>, ptr addrspace(4) %table, align 16
  store i32 1, ptr addrspace(3) %flag
  br label %join
culled:
  store i32 0, ptr addrspace(3) %flag
  br label %join
join:
  %buffer = phi <4 x i32> [ %loaded, %kept ], [ undef, %culled ]
  br i1 %is.kept, label %read, label %end
read:
  %value = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 %index, i32 0, i32 0)
  br label %end
end:
  %result = phi float [ %value, %read ], [ 0.0, %join ]
  ret float %result
}

; The lanes that meet bring the same count, so the phi depends on the uniform branch alone.
; CHECK-LABEL: {{^}}same_from_each_lane:
; CHECK: s_load_dword
define amdgpu_cs float @same_from_each_lane(ptr addrspace(6) inreg %table, i32 inreg %count, i32 %x, ptr addrspace(3) %flag) {
entry:
  %is.small = icmp ult i32 %count, 4
  br i1 %is.small, label %small, label %large
small:
  store i32 0, ptr addrspace(3) %flag
  br label %join
large:
  %is.odd = trunc i32 %x to i1
  br i1 %is.odd, label %odd, label %join
odd:
  store i32 %x, ptr addrspace(3) %flag
  br label %join
join:
  %index = phi i32 [ 9, %small ], [ %count, %large ], [ %count, %odd ]
  %at = getelementptr float, ptr addrspace(6) %table, i32 %index
  %value = load float, ptr addrspace(6) %at
  ret float %value
}
