; Every operation on integers, at widths that fill a limb or a type of the IR, and at others. `verify` holds
; the legaliser's limbs against the interpreter's unbounded numbers.
;
; RUN: for width in 1 3 8 16 24 32 33 64 100 128; do sed "s/iW/i$width/g" %s > %t.ll; \
; RUN:   amdgcn-lower verify -mcpu=gfx1100 --runs 2 %t.ll || exit 1; done
; RUN: for width in 8 16 32 64; do sed "s/iW/i$width/g" %s > %t.ll; \
; RUN:   amdgcn-lower verify -mcpu=gfx600 --runs 2 -O0 %t.ll || exit 1; done
; RUN: sed s/iW/i288/g %s > %t.ll && amdgcn-lower verify -mcpu=gfx1030 --runs 1 %t.ll

define amdgpu_cs void @arithmetic(ptr addrspace(1) %out, <10 x i32> %x, <10 x i32> %y) {
  %x.bits = bitcast <10 x i32> %x to i320
  %y.bits = bitcast <10 x i32> %y to i320
  %a = trunc i320 %x.bits to iW
  %b = trunc i320 %y.bits to iW
  %r0 = add iW %a, %b
  %r1 = sub iW %a, %b
  %r2 = mul iW %a, %b
  %r3 = xor iW %a, %b
  %r4 = call iW @llvm.smin(iW %a, iW %b)
  %r5 = call iW @llvm.umax(iW %a, iW %b)
  %r6 = call iW @llvm.uadd.sat(iW %a, iW %b)
  %r7 = call iW @llvm.usub.sat(iW %a, iW %b)
  %r8 = call iW @llvm.sadd.sat(iW %a, iW %b)
  %r9 = call iW @llvm.ssub.sat(iW %a, iW %b)
  %p0 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 0
  store iW %r0, ptr addrspace(1) %p0, align 4
  %p1 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 1
  store iW %r1, ptr addrspace(1) %p1, align 4
  %p2 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 2
  store iW %r2, ptr addrspace(1) %p2, align 4
  %p3 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 3
  store iW %r3, ptr addrspace(1) %p3, align 4
  %p4 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 4
  store iW %r4, ptr addrspace(1) %p4, align 4
  %p5 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 5
  store iW %r5, ptr addrspace(1) %p5, align 4
  %p6 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 6
  store iW %r6, ptr addrspace(1) %p6, align 4
  %p7 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 7
  store iW %r7, ptr addrspace(1) %p7, align 4
  %p8 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 8
  store iW %r8, ptr addrspace(1) %p8, align 4
  %p9 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 9
  store iW %r9, ptr addrspace(1) %p9, align 4
  ret void
}

define amdgpu_cs void @division(ptr addrspace(1) %out, <10 x i32> %x, <10 x i32> %y) {
  %x.bits = bitcast <10 x i32> %x to i320
  %y.bits = bitcast <10 x i32> %y to i320
  %a = trunc i320 %x.bits to iW
  %b = trunc i320 %y.bits to iW
  %r0 = udiv iW %a, %b
  %r1 = srem iW %a, %b
  %r2 = sdiv iW %a, %b
  %r3 = udiv iW %a, -1
  %seven = trunc i320 7 to iW
  %r4 = urem iW %a, %seven
  %r5 = sdiv iW %a, %seven
  %p0 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 0
  store iW %r0, ptr addrspace(1) %p0, align 4
  %p1 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 1
  store iW %r1, ptr addrspace(1) %p1, align 4
  %p2 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 2
  store iW %r2, ptr addrspace(1) %p2, align 4
  %p3 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 3
  store iW %r3, ptr addrspace(1) %p3, align 4
  %p4 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 4
  store iW %r4, ptr addrspace(1) %p4, align 4
  %p5 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 5
  store iW %r5, ptr addrspace(1) %p5, align 4
  ret void
}

define amdgpu_cs void @shifts(ptr addrspace(1) %out, <10 x i32> %x, <10 x i32> %y) {
  %x.bits = bitcast <10 x i32> %x to i320
  %y.bits = bitcast <10 x i32> %y to i320
  %a = trunc i320 %x.bits to iW
  %b = trunc i320 %y.bits to iW
  %width = call iW @llvm.ctpop(iW -1)
  %n = urem iW %b, %width
  %r0 = shl iW %a, %n
  %r1 = lshr iW %a, %n
  %r2 = ashr iW %a, %n
  %r3 = call iW @llvm.fshl(iW %a, iW %b, iW %b)
  %r4 = call iW @llvm.fshr(iW %a, iW %b, iW %b)
  %p0 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 0
  store iW %r0, ptr addrspace(1) %p0, align 4
  %p1 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 1
  store iW %r1, ptr addrspace(1) %p1, align 4
  %p2 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 2
  store iW %r2, ptr addrspace(1) %p2, align 4
  %p3 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 3
  store iW %r3, ptr addrspace(1) %p3, align 4
  %p4 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 4
  store iW %r4, ptr addrspace(1) %p4, align 4
  ret void
}

define amdgpu_cs void @bits(ptr addrspace(1) %out, <10 x i32> %x, <10 x i32> %y) {
  %x.bits = bitcast <10 x i32> %x to i320
  %y.bits = bitcast <10 x i32> %y to i320
  %a = trunc i320 %x.bits to iW
  %b = trunc i320 %y.bits to iW
  %r0 = call iW @llvm.ctpop(iW %a)
  %r1 = call iW @llvm.bitreverse(iW %a)
  %r2 = call iW @llvm.ctlz(iW %a, i1 false)
  %r3 = call iW @llvm.cttz(iW %a, i1 false)
  %r4 = call iW @llvm.abs(iW %a, i1 false)
  %r5 = sext iW %a to i320
  %p0 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 0
  store iW %r0, ptr addrspace(1) %p0, align 4
  %p1 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 1
  store iW %r1, ptr addrspace(1) %p1, align 4
  %p2 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 2
  store iW %r2, ptr addrspace(1) %p2, align 4
  %p3 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 3
  store iW %r3, ptr addrspace(1) %p3, align 4
  %p4 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 4
  store iW %r4, ptr addrspace(1) %p4, align 4
  %p5 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 5
  store i320 %r5, ptr addrspace(1) %p5, align 4
  ret void
}

define amdgpu_cs void @comparisons(ptr addrspace(1) %out, <10 x i32> %x, <10 x i32> %y) {
  %x.bits = bitcast <10 x i32> %x to i320
  %y.bits = bitcast <10 x i32> %y to i320
  %a = trunc i320 %x.bits to iW
  %b = trunc i320 %y.bits to iW
  %r0 = icmp eq iW %a, %b
  %r1 = icmp ult iW %a, %b
  %r2 = icmp sge iW %a, %b
  %r3 = call i8 @llvm.scmp(iW %a, iW %b)
  %r4 = call { iW, i1 } @llvm.uadd.with.overflow(iW %a, iW %b)
  %r5 = call { iW, i1 } @llvm.sadd.with.overflow(iW %a, iW %b)
  %r6 = call { iW, i1 } @llvm.usub.with.overflow(iW %a, iW %b)
  %r7 = call { iW, i1 } @llvm.ssub.with.overflow(iW %a, iW %b)
  %r8 = call { iW, i1 } @llvm.umul.with.overflow(iW %a, iW %b)
  %r9 = call { iW, i1 } @llvm.smul.with.overflow(iW %a, iW %b)
  %p0 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 0
  store i1 %r0, ptr addrspace(1) %p0, align 4
  %p1 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 1
  store i1 %r1, ptr addrspace(1) %p1, align 4
  %p2 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 2
  store i1 %r2, ptr addrspace(1) %p2, align 4
  %p3 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 3
  store i8 %r3, ptr addrspace(1) %p3, align 4
  %p4 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 4
  store { iW, i1 } %r4, ptr addrspace(1) %p4, align 4
  %p5 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 5
  store { iW, i1 } %r5, ptr addrspace(1) %p5, align 4
  %p6 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 6
  store { iW, i1 } %r6, ptr addrspace(1) %p6, align 4
  %p7 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 7
  store { iW, i1 } %r7, ptr addrspace(1) %p7, align 4
  %p8 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 8
  store { iW, i1 } %r8, ptr addrspace(1) %p8, align 4
  %p9 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 9
  store { iW, i1 } %r9, ptr addrspace(1) %p9, align 4
  ret void
}

define amdgpu_cs void @conversions(ptr addrspace(1) %out, <10 x i32> %x, <10 x i32> %y, float %f, half %h, double %d) {
  %x.bits = bitcast <10 x i32> %x to i320
  %y.bits = bitcast <10 x i32> %y to i320
  %a = trunc i320 %x.bits to iW
  %b = trunc i320 %y.bits to iW
  %r0 = sitofp iW %a to float
  %r1 = uitofp iW %a to float
  %r2 = sitofp iW %b to half
  %float = sitofp iW %b to float
  %less = fmul float %float, 0.75
  %more = fmul float %float, 3.0
  %r3 = fptosi float %less to iW
  %r4 = call iW @llvm.fptosi.sat(float %more)
  %r5 = call iW @llvm.fptosi.sat(float %f)
  %r6 = call iW @llvm.fptosi.sat(half %h)
  %r7 = call iW @llvm.fptoui.sat(float %more)
  %r8 = call iW @llvm.fptoui.sat(float %f)
  %r9 = call iW @llvm.fptoui.sat(half %h)
  %p0 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 0
  store float %r0, ptr addrspace(1) %p0, align 4
  %p1 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 1
  store float %r1, ptr addrspace(1) %p1, align 4
  %p2 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 2
  store half %r2, ptr addrspace(1) %p2, align 4
  %p3 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 3
  store iW %r3, ptr addrspace(1) %p3, align 4
  %p4 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 4
  store iW %r4, ptr addrspace(1) %p4, align 4
  %p5 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 5
  store iW %r5, ptr addrspace(1) %p5, align 4
  %p6 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 6
  store iW %r6, ptr addrspace(1) %p6, align 4
  %p7 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 7
  store iW %r7, ptr addrspace(1) %p7, align 4
  %p8 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 8
  store iW %r8, ptr addrspace(1) %p8, align 4
  %p9 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 9
  store iW %r9, ptr addrspace(1) %p9, align 4
  %double = sitofp iW %a to double
  %from.double = call iW @llvm.fptosi.sat(double %d)
  %smaller = fmul double %double, 0.625
  %round.trip = fptosi double %smaller to iW
  %q0 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 20
  store double %double, ptr addrspace(1) %q0, align 4
  %q1 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 21
  store iW %from.double, ptr addrspace(1) %q1, align 4
  %q2 = getelementptr [64 x i8], ptr addrspace(1) %out, i32 22
  store iW %round.trip, ptr addrspace(1) %q2, align 4
  ret void
}
