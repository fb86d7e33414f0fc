; A short loop of reads becomes straight code, and a long one makes four trips at a time, wherever its test stands.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1030 --emit=report %s | FileCheck %s --check-prefix=REPORT
; RUN: amdgcn-lower verify -mcpu=gfx1030 --check-allocation %s

; REPORT: rewrite unroll: the reads of several trips of a loop overlap{{$}}
; REPORT: rewrite unroll with call 0:

; CHECK-LABEL: {{^}}three_trips:
; CHECK-COUNT-3: image_sample
; CHECK-NOT: image_sample
define amdgpu_cs float @three_trips(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, i32 inreg %count, float %start) {
entry:
  br label %header
header:
  %n = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %more, %body ]
  %u = phi float [ %start, %entry ], [ %sum, %body ]
  %goes.on = icmp ult i32 %n, 3
  br i1 %goes.on, label %body, label %end
body:
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %more = fadd float %sum, %texel
  %next = add i32 %n, 1
  br label %header
end:
  ret float %sum
}

; CHECK-LABEL: {{^}}tested_last:
; CHECK-COUNT-3: image_sample
; CHECK-NOT: image_sample
define amdgpu_cs float @tested_last(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, i32 inreg %count, float %start) {
entry:
  br label %header
header:
  %n = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %more, %body ]
  %u = phi float [ %start, %entry ], [ %sum, %body ]
  %goes.on = icmp ult i32 %n, 2
  br label %body
body:
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %more = fadd float %sum, %texel
  %next = add i32 %n, 1
  br i1 %goes.on, label %header, label %end
end:
  ret float %more
}

; CHECK-LABEL: {{^}}odd_trips:
; CHECK-COUNT-4: image_sample
; CHECK-NOT: image_sample
define amdgpu_cs float @odd_trips(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, i32 inreg %count, float %start) {
entry:
  br label %header
header:
  %n = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %more, %body ]
  %u = phi float [ %start, %entry ], [ %sum, %body ]
  %goes.on = icmp ult i32 %n, 41
  br i1 %goes.on, label %body, label %end
body:
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %more = fadd float %sum, %texel
  %next = add i32 %n, 1
  br label %header
end:
  ret float %sum
}

; CHECK-LABEL: {{^}}odd_trips_tested_last:
; CHECK-COUNT-4: image_sample
; CHECK-NOT: image_sample
define amdgpu_cs float @odd_trips_tested_last(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, i32 inreg %count, float %start) {
entry:
  br label %header
header:
  %n = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %more, %body ]
  %u = phi float [ %start, %entry ], [ %sum, %body ]
  %goes.on = icmp ult i32 %n, 41
  br label %body
body:
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %more = fadd float %sum, %texel
  %next = add i32 %n, 1
  br i1 %goes.on, label %header, label %end
end:
  ret float %more
}

; CHECK-LABEL: {{^}}unknown_trips:
; CHECK-COUNT-1: image_sample
; CHECK-NOT: image_sample
define amdgpu_cs float @unknown_trips(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, i32 inreg %count, float %start) {
entry:
  br label %header
header:
  %n = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %more, %body ]
  %u = phi float [ %start, %entry ], [ %sum, %body ]
  %goes.on = icmp ult i32 %n, %count
  br i1 %goes.on, label %body, label %end
body:
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %more = fadd float %sum, %texel
  %next = add i32 %n, 1
  br label %header
end:
  ret float %sum
}

; The store would keep the reads apart.
; CHECK-LABEL: {{^}}with_a_store:
; CHECK-COUNT-1: image_sample
; CHECK-NOT: image_sample
define amdgpu_cs float @with_a_store(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, i32 inreg %count, float %start) {
entry:
  br label %header
header:
  %n = phi i32 [ 0, %entry ], [ %next, %body ]
  %sum = phi float [ 0.0, %entry ], [ %more, %body ]
  %u = phi float [ %start, %entry ], [ %sum, %body ]
  %goes.on = icmp ult i32 %n, 3
  br i1 %goes.on, label %body, label %end
body:
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(float %u, i32 1, i32 0, <8 x i32> %image, i32 0, i32 0)
  %more = fadd float %sum, %texel
  %next = add i32 %n, 1
  br label %header
end:
  ret float %sum
}

; CHECK-LABEL: {{^}}nest_with_float_counters:
; CHECK-NOT: branch
; CHECK-COUNT-9: image_sample
; CHECK-NOT: {{image_sample|branch}}
define amdgpu_cs float @nest_with_float_counters(<8 x i32> inreg %image, <8 x i32> inreg %other, <4 x i32> inreg %sampler, float %centre) {
entry:
  br label %rows
rows:
  %y = phi float [ -4.0, %entry ], [ %next.y, %row.done ]
  %before = phi float [ 0.0, %entry ], [ %more, %row.done ]
  br label %columns
columns:
  %x = phi float [ -1.0, %rows ], [ %next.x, %columns ]
  %sum = phi float [ %before, %rows ], [ %more, %columns ]
  %step = fadd float %x, %y
  %u = fadd float %centre, %step
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %more = fadd float %sum, %texel
  %next.x = fadd float %x, 1.0
  %in.row = fcmp ole float %next.x, 1.0
  br i1 %in.row, label %columns, label %row.done
row.done:
  %next.y = fadd float %y, 4.0
  %in.square = fcmp ole float %next.y, 4.0
  br i1 %in.square, label %rows, label %end
end:
  ret float %more
}
