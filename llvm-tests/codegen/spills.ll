; A loop that rotates more values than there are registers: each phi reads the slot that another writes.
; RUN: for chip in gfx600 gfx900 gfx1030 gfx1100 gfx1200; do for triple in amdgcn-- amdgcn-mesa-mesa3d; do \
; RUN:   amdgcn-lower verify -mcpu=$chip -mtriple=$triple --max-vgprs=4 --max-sgprs=8 --check-allocation %s || exit; done; done
; RUN: amdgcn-lower -mcpu=gfx1100 --max-vgprs=4 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1100 %s | FileCheck %s --check-prefix=ROOMY

; CHECK: scratch_store_b32
; CHECK: scratch_load_b32
; ROOMY-NOT: scratch_
; ROOMY: ScratchSize: 0
define amdgpu_vs float @rotate(i32 %x, i32 inreg %u) {
entry:
  %a0 = mul i32 %x, 3
  %b0 = mul i32 %x, 5
  %c0 = mul i32 %x, 7
  %d0 = mul i32 %x, 11
  %e0 = mul i32 %x, 13
  %f0 = mul i32 %x, 17
  %limit = and i32 %x, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ %a0, %entry ], [ %b, %loop ]
  %b = phi i32 [ %b0, %entry ], [ %c, %loop ]
  %c = phi i32 [ %c0, %entry ], [ %d, %loop ]
  %d = phi i32 [ %d0, %entry ], [ %e, %loop ]
  %e = phi i32 [ %e0, %entry ], [ %f, %loop ]
  %f = phi i32 [ %f0, %entry ], [ %mixed, %loop ]
  %mixed = xor i32 %a, %u
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %limit
  br i1 %again, label %loop, label %done
done:
  %ab = sub i32 %a, %b
  %cd = mul i32 %c, %d
  %ef = xor i32 %e, %f
  %abcd = add i32 %ab, %cd
  %all = mul i32 %abcd, %ef
  %r = bitcast i32 %all to float
  ret float %r
}
