; Has every kind of instruction and of name that a digest takes.
target datalayout = "A5"
target triple = "amdgcn--"
@lds = external addrspace(3) global [64 x i32], align 4
@table = addrspace(4) constant [4 x i8] c"%;\22}"

define amdgpu_ps { float, i32 } @first(<8 x i32> inreg %image, <4 x i32> inreg, float %x, i32 %n, ptr addrspace(1) %2) {
  %slot = alloca i32, addrspace(5)
  %4 = fmul float %x, %x ; a comment
  %5 = fmul float %4, %x
  %texel = tail call <4 x float> @llvm.amdgcn.image.sample.lz.1d(i32 15, float %5, <8 x i32> %image, <4 x i32> %0, i1 false, i32 0, i32 0)
  %idle = tail call <4 x float> @llvm.amdgcn.image.sample.lz.1d(i32 15, float %4, <8 x i32> %image, <4 x i32> %0, i1 false, i32 0, i32 0)
  %pair = shufflevector <4 x float> %texel, <4 x float> poison, <2 x i32> <i32 1, i32 0>
  %lane = extractelement <2 x float> %pair, i32 %n
  %less = fcmp nnan olt float %lane, 1.0
  br i1 %less, label %loop, label %9

loop:                                   ; preds = %3, %next
  %i = phi i32 [ 0, %3 ], [ %i.next, %next ], [ %i.next, %next ]
  %sum = phi nsz float [ %lane, %3 ], [ %more, %next ], [ %more, %next ]
  %at = getelementptr inbounds [64 x i32], ptr addrspace(3) @lds, i32 0, i32 %i
  %old = atomicrmw add ptr addrspace(3) %at, i32 %n syncscope("workgroup") monotonic
  %both = cmpxchg ptr addrspace(1) %2, i32 %old, i32 %i monotonic monotonic
  %swapped = extractvalue { i32, i1 } %both, 1
  br i1 %swapped, label %next, label %exit, !llvm.loop !0
next: %i.next = add nuw i32 %i, 1
  %more = fdiv float %sum, %4, !fpmath !1
  store i32 %i.next, ptr addrspace(5) %slot
  switch i32 %old, label %exit [
    i32 1, label %loop
    i32 2, label %loop ; again
  ]

9:
  fence syncscope("agent") release
  %byte = load i8, ptr addrspace(4) @table
  %wide = zext i8 %byte to i32
  %kept = call i32 asm "; 1", "=v,0"(i32 %wide)
  br label %10
  br label %exit

exit:
  %f = phi float [ %sum, %loop ], [ %more, %next ], [ 2.0, %10 ]
  %k = phi i32 [ %i, %loop ], [ %old, %next ], [ %kept, %10 ]
  %stored = load i32, ptr addrspace(5) %slot
  %chosen = select i1 %less, i32 %k, i32 %stored
  %half = insertvalue { float, i32 } poison, float %f, 0
  %all = insertvalue { float, i32 } %half, i32 %chosen, 1
  ret { float, i32 } %all
}

define amdgpu_ps float @second(float %x, float %y) #0 {
entry:
  %0 = fmul float %y, %x
  %1 = call float @llvm.fma.f32(float %0, float 2.0, float %y) #2
  call void @llvm.amdgcn.kill(i1 true)
  ret float %1
}

define amdgpu_vs float @third(float %a) {
  %1 = fmul float %a, %a
  %2 = fdiv float %1, %a, !fpmath !2
  %3 = call float @llvm.sqrt.f32(float %2) #1, !fpmath !1
  ret float %3
}

declare float @llvm.fma.f32(float, float, float) #1
declare void @llvm.amdgcn.kill(i1)
declare float @llvm.unused(float) #3
attributes #0 = { "no-nans-fp-math"="true" }
attributes #1 = { nounwind memory(none) }
attributes #2 = { nounwind }
attributes #3 = { cold }
!0 = distinct !{!0}
!1 = !{float 2.5}
!2 = !{float 0.5}
