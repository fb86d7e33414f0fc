; Exec masks for branches, loops and kills.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: for flags in "-mcpu=gfx700" "-mcpu=gfx900 -O0" "-mcpu=gfx1030" "-mcpu=gfx1200 -mattr=+wavefrontsize64"; do \
; RUN:   amdgcn-lower verify $flags %s || exit; done

; One saved mask serves the other side and the join.
; CHECK-LABEL: diamond:
; CHECK: s_and{{(n1)?}}_saveexec_b32 [[ALL:s[0-9]+]], [[SIDE:.*]]
; CHECK: s_and{{(n2)?}}_b32 exec_lo, [[ALL]], [[SIDE]]
; CHECK: s_mov_b32 exec_lo, [[ALL]]
define amdgpu_cs void @diamond(<4 x i32> inreg %buffer, i32 %i) {
  %bit = and i32 %i, 1
  %odd = icmp ne i32 %bit, 0
  br i1 %odd, label %then, label %else
then:
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 1, <4 x i32> %buffer, i32 %i, i32 0, i32 0)
  br label %join
else:
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 2, <4 x i32> %buffer, i32 %i, i32 64, i32 0)
  br label %join
join:
  call void @llvm.amdgcn.raw.buffer.store.i32(i32 3, <4 x i32> %buffer, i32 %i, i32 128, i32 0)
  ret void
}

; The counter stays scalar, but each lane leaves with the value of its own last iteration.
; CHECK-LABEL: divergent_exit:
; CHECK: [[LOOP:.LBB[0-9_]+]]:
; CHECK: s_add_i32
; CHECK: s_cbranch_execnz [[LOOP]]
define amdgpu_vs float @divergent_exit(i32 %x) {
entry:
  %limit = and i32 %x, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %limit
  br i1 %again, label %loop, label %done
done:
  %r = uitofp i32 %next to float
  ret float %r
}

; Two exits, and a lane mask that leaves by both.
define amdgpu_vs float @two_exits(i32 %x, i32 inreg %u) {
entry:
  %limit = and i32 %x, 7
  %most = and i32 %u, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = icmp eq i32 %i, %limit
  %small = icmp ult i32 %limit, 3
  br i1 %found, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %most
  br i1 %again, label %loop, label %done
done:
  %flag = phi i1 [ %small, %loop ], [ true, %latch ]
  %r = select i1 %flag, float 1.0, float 2.0
  ret float %r
}

; A wave whose pixels are all killed still makes its last export.
; CHECK-LABEL: all_killed:
; CHECK: s_cbranch_execz [[EXIT:.LBB[0-9_]+]]
; CHECK: exp mrt0 {{.*}} done vm
; CHECK: [[EXIT]]:
; CHECK: exp null off, off, off, off done vm
; CHECK-NEXT: s_endpgm
define amdgpu_ps void @all_killed(float %x) {
  %stays = fcmp ogt float %x, 0.5
  call void @llvm.amdgcn.kill(i1 %stays)
  call void @llvm.amdgcn.exp.f32(i32 0, i32 15, float %x, float %x, float %x, float %x, i1 true, i1 true)
  ret void
}

; The helper lanes have their coordinates already.
; CHECK-LABEL: no_helpers_needed:
; CHECK-NOT: s_wqm
; CHECK: image_sample
define amdgpu_ps float @no_helpers_needed(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %r = call float @llvm.amdgcn.image.sample.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %r
}
