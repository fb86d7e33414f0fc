; Mesa's waterfall loops go, or else lose their flags. A sampler beside its image needs no loop of its own.

; RUN: amdgcn-lower -mcpu=gfx1030 --run-pass=simplify-waterfalls %s | FileCheck %s --implicit-check-not=opaque
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --check-prefix=CODE --implicit-check-not=v_readfirstlane
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; CHECK-LABEL: "beside"
; CHECK-NOT: read_first_lane
; CODE-LABEL: beside:
; CODE: v_readfirstlane
define amdgpu_cs float @beside(i32 %image, i32 %other, float %u) {
entry:
  %sampler = add i32 %image, 32
  br label %outer
outer:
  %image.copy = call i32 asm sideeffect "; 1", "=v,0"(i32 %image)
  %image.first = call i32 @llvm.amdgcn.readfirstlane(i32 %image.copy)
  %has.image = icmp eq i32 %image, %image.first
  br i1 %has.image, label %inner, label %outer.latch
inner:
  %sampler.copy = call i32 asm sideeffect "; 2", "=v,0"(i32 %sampler)
  %sampler.first = call i32 @llvm.amdgcn.readfirstlane(i32 %sampler.copy)
  %has.sampler = icmp eq i32 %sampler, %sampler.first
  br i1 %has.sampler, label %body, label %inner.latch
body:
  %image.at = inttoptr i32 %image.first to ptr addrspace(6)
  %sampler.at = inttoptr i32 %sampler.first to ptr addrspace(6)
  %t = load <8 x i32>, ptr addrspace(6) %image.at, align 4
  %s = load <4 x i32>, ptr addrspace(6) %sampler.at, align 4
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %t, <4 x i32> %s, i1 false, i32 0, i32 0)
  br label %inner.latch
inner.latch:
  %inner.result = phi float [ undef, %inner ], [ %texel, %body ]
  %inner.done = phi i32 [ 0, %inner ], [ -1, %body ]
  %inner.flag = call i32 asm sideeffect "; 3", "=v,0"(i32 %inner.done)
  %inner.leaves = icmp ne i32 %inner.flag, 0
  br i1 %inner.leaves, label %outer.latch, label %inner
outer.latch:
  %result = phi float [ undef, %outer ], [ %inner.result, %inner.latch ]
  %done = phi i32 [ 0, %outer ], [ -1, %inner.latch ]
  %flag = call i32 asm sideeffect "; 4", "=v,0"(i32 %done)
  %repeats = icmp eq i32 %flag, 0
  br i1 %repeats, label %outer, label %end
end:
  ret float %result
}

; Arithmetic on a descriptor keeps the outer loop.
; CHECK-LABEL: "changed"
; CHECK: [[FIRST:%[0-9]+]]: i32 = lane.read_first_lane
; CHECK: [[MATCHES:%[0-9]+]]: i1 = icmp.eq
; CHECK: add [[FIRST]], 32
; CHECK: branch [[MATCHES]]
; CODE-LABEL: changed:
; CODE: v_readfirstlane
define amdgpu_cs float @changed(i32 %image, i32 %other, float %u) {
entry:
  %sampler = add i32 %image, 32
  br label %outer
outer:
  %image.copy = call i32 asm sideeffect "; 1", "=v,0"(i32 %image)
  %image.first = call i32 @llvm.amdgcn.readfirstlane(i32 %image.copy)
  %has.image = icmp eq i32 %image, %image.first
  br i1 %has.image, label %inner, label %outer.latch
inner:
  %sampler.copy = call i32 asm sideeffect "; 2", "=v,0"(i32 %sampler)
  %sampler.first = call i32 @llvm.amdgcn.readfirstlane(i32 %sampler.copy)
  %has.sampler = icmp eq i32 %sampler, %sampler.first
  br i1 %has.sampler, label %body, label %inner.latch
body:
  %image.at = inttoptr i32 %image.first to ptr addrspace(6)
  %sampler.at = inttoptr i32 %sampler.first to ptr addrspace(6)
  %t = load <8 x i32>, ptr addrspace(6) %image.at, align 4
  %s = load <4 x i32>, ptr addrspace(6) %sampler.at, align 4
  %t.changed = and <8 x i32> %t, splat (i32 -2)
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %t.changed, <4 x i32> %s, i1 false, i32 0, i32 0)
  br label %inner.latch
inner.latch:
  %inner.result = phi float [ undef, %inner ], [ %texel, %body ]
  %inner.done = phi i32 [ 0, %inner ], [ -1, %body ]
  %inner.flag = call i32 asm sideeffect "; 3", "=v,0"(i32 %inner.done)
  %inner.leaves = icmp ne i32 %inner.flag, 0
  br i1 %inner.leaves, label %outer.latch, label %inner
outer.latch:
  %result = phi float [ undef, %outer ], [ %inner.result, %inner.latch ]
  %done = phi i32 [ 0, %outer ], [ -1, %inner.latch ]
  %flag = call i32 asm sideeffect "; 4", "=v,0"(i32 %done)
  %repeats = icmp eq i32 %flag, 0
  br i1 %repeats, label %outer, label %end
end:
  ret float %result
}

; CHECK-LABEL: "apart"
; CHECK-NOT: read_first_lane
; CODE-LABEL: apart:
; CODE-COUNT-2: v_readfirstlane
define amdgpu_cs float @apart(i32 %image, i32 %other, float %u) {
entry:
  %sampler = add i32 %other, 32
  br label %outer
outer:
  %image.copy = call i32 asm sideeffect "; 1", "=v,0"(i32 %image)
  %image.first = call i32 @llvm.amdgcn.readfirstlane(i32 %image.copy)
  %has.image = icmp eq i32 %image, %image.first
  br i1 %has.image, label %inner, label %outer.latch
inner:
  %sampler.copy = call i32 asm sideeffect "; 2", "=v,0"(i32 %sampler)
  %sampler.first = call i32 @llvm.amdgcn.readfirstlane(i32 %sampler.copy)
  %has.sampler = icmp eq i32 %sampler, %sampler.first
  br i1 %has.sampler, label %body, label %inner.latch
body:
  %image.at = inttoptr i32 %image.first to ptr addrspace(6)
  %sampler.at = inttoptr i32 %sampler.first to ptr addrspace(6)
  %t = load <8 x i32>, ptr addrspace(6) %image.at, align 4
  %s = load <4 x i32>, ptr addrspace(6) %sampler.at, align 4
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %t, <4 x i32> %s, i1 false, i32 0, i32 0)
  br label %inner.latch
inner.latch:
  %inner.result = phi float [ undef, %inner ], [ %texel, %body ]
  %inner.done = phi i32 [ 0, %inner ], [ -1, %body ]
  %inner.flag = call i32 asm sideeffect "; 3", "=v,0"(i32 %inner.done)
  %inner.leaves = icmp ne i32 %inner.flag, 0
  br i1 %inner.leaves, label %outer.latch, label %inner
outer.latch:
  %result = phi float [ undef, %outer ], [ %inner.result, %inner.latch ]
  %done = phi i32 [ 0, %outer ], [ -1, %inner.latch ]
  %flag = call i32 asm sideeffect "; 4", "=v,0"(i32 %done)
  %repeats = icmp eq i32 %flag, 0
  br i1 %repeats, label %outer, label %end
end:
  ret float %result
}
