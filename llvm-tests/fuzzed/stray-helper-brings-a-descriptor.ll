; RUN: amdgcn-lower verify -mcpu=gfx1010 -O2 --check-allocation --seed 4462293 --runs 2 %s

; A helper has branched on the open result of an atomic, and its sampler may be the first in the waterfall loop.
target triple = "amdgcn--"

define internal i32 @climb(i32 %start, i32 %count) {
entry:
  %trips = and i32 %count, 3
  br label %head
head:
  %i = phi i32 [ %next, %body ], [ 0, %entry ]
  %x = phi i32 [ %y, %body ], [ %start, %entry ]
  %more = icmp ult i32 %i, %trips
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  %y = mul i32 %x, 77
  %negative = icmp slt i32 %y, 0
  br i1 %negative, label %early, label %head
early:
  ret i32 %i
done:
  ret i32 %x
}

define amdgpu_ps {<4 x float>} @main(i32 inreg %first, <4 x i32> inreg %buffer, ptr addrspace(4) inreg %images, ptr addrspace(4) inreg %table, ptr addrspace(1) inreg %global, i32 inreg %near, i32 inreg %mask, i32 inreg %v1, float inreg %v2, i16 inreg %v3, i32 inreg %v4, i32 %v5, float %v6, i32 %v7)  {
b0:
  %v10 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  %v11 = call i32 @llvm.amdgcn.image.atomic.add.3d(i32 54292, i32 %v7, i32 %v1, i32 %v1, <8 x i32> %v10, i32 0, i32 0)
  %v34 = call i32 @climb(i32 %v11, i32 %v7)
  %v66 = load <8 x i32>, ptr addrspace(4) %images, !invariant.load !0
  %v67 = and i32 %v34, 1
  %v68 = getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 %v67, i32 8
  %v69 = load <4 x i32>, ptr addrspace(4) %v68, !invariant.load !0
  %v70 = call <2 x float> @llvm.amdgcn.image.sample.c.l.2darray(i32 6, float 1.0, float %v6, float 1.0, float zeroinitializer, float zeroinitializer, <8 x i32> %v66, <4 x i32> %v69, i1 false, i32 0, i32 0)
  %v71 = extractelement <2 x float> %v70, i32 0
  br label %b6
b6:
  %v105 = icmp ult i32 %first, 1
  br i1 %v105, label %b6, label %b8
b8:
  %v122 = call i32 @llvm.amdgcn.strict.wqm(i32 zeroinitializer)
  call void @llvm.amdgcn.raw.buffer.store(float %v71, <4 x i32> %buffer, i32 zeroinitializer, i32 141312, i32 0)
  call void @llvm.amdgcn.raw.buffer.store(i32 %v122, <4 x i32> %buffer, i32 zeroinitializer, i32 160768, i32 0)
  ret {<4 x float>} zeroinitializer
}

!0 = !{}
