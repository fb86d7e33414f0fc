; RUN: amdgcn-lower verify -mcpu=gfx803 %s
; RUN: amdgcn-lower verify -mcpu=gfx1100 %s

; The copy that carries a value out of a loop must spare the lanes that have left.
define amdgpu_ps float @main(i32 %n) {
entry:
  %trips = and i32 %n, 3
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %trips
  br i1 %again, label %loop, label %exit
exit:
  %r = call i32 @llvm.amdgcn.strict.wqm(i32 %i)
  %f = bitcast i32 %r to float
  ret float %f
}
