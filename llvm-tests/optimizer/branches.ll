; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; Both arms load the descriptor, so it is loaded once, before them.
; CHECK-LABEL: both_arms:
; CHECK: s_load_dwordx8
; CHECK: s_cbranch
; CHECK-NOT: s_load
define amdgpu_ps float @both_arms(ptr addrspace(4) inreg %table, i32 %x, i32 %y) {
  %less = icmp ult i32 %x, %y
  br i1 %less, label %then, label %else
then:
  %first = load <8 x i32>, ptr addrspace(4) %table, align 32
  %a = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %x, <8 x i32> %first, i32 0, i32 0)
  br label %join
else:
  %second = load <8 x i32>, ptr addrspace(4) %table, align 32
  %b = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 %y, <8 x i32> %second, i32 0, i32 0)
  br label %join
join:
  %texel = phi float [ %a, %then ], [ %b, %else ]
  ret float %texel
}

; Some waves run neither load, and the pointer may be bad for them.
; CHECK-LABEL: guarded_loads:
; CHECK-NOT: s_load
; CHECK: s_cbranch
; CHECK: s_load_dword
; CHECK: s_cbranch
; CHECK: s_load_dword
define amdgpu_ps float @guarded_loads(ptr addrspace(4) inreg %table, i32 inreg %flags) {
entry:
  %low = icmp ult i32 %flags, 4
  br i1 %low, label %first, label %middle
first:
  %a = load float, ptr addrspace(4) %table
  br label %middle
middle:
  %x = phi float [ %a, %first ], [ 1.0, %entry ]
  %odd = trunc i32 %flags to i1
  br i1 %odd, label %second, label %end
second:
  %b = load float, ptr addrspace(4) %table
  %sum = fadd float %x, %b
  br label %end
end:
  %result = phi float [ %sum, %second ], [ %x, %middle ]
  ret float %result
}

; CHECK-LABEL: cheap_arm:
; CHECK-NOT: saveexec
; CHECK: v_cndmask_b32
define amdgpu_ps float @cheap_arm(float %x, float %y) {
entry:
  %less = fcmp olt float %x, %y
  br i1 %less, label %then, label %join
then:
  %product = fmul float %x, %y
  br label %join
join:
  %result = phi float [ %product, %then ], [ %x, %entry ]
  ret float %result
}

; CHECK-LABEL: discard:
; CHECK-NOT: saveexec
; CHECK: exp mrt0
define amdgpu_ps void @discard(float %alpha) {
  %clear = fcmp olt float %alpha, 0.5
  br i1 %clear, label %kill, label %keep
kill:
  call void @llvm.amdgcn.kill(i1 false)
  br label %keep
keep:
  call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %alpha, float poison, float poison, float poison, i1 true, i1 true)
  ret void
}
