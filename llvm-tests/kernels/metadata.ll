; The kernarg segment and the launch attributes are llc's, the text gives the same object, and it links.
; RUN: for chip in gfx600 gfx700 gfx802 gfx810 gfx908 gfx90a gfx1010 gfx1030 gfx1100 gfx1201 gfx11-generic; do \
; RUN:   sh %S/../same-object.sh amdgcn-amd-amdhsa $chip %s > /dev/null && ld.lld -shared out.o -o out.so && \
; RUN:   llc -mcpu=$chip -filetype=obj %s -o llc.o && \
; RUN:   diff <(llvm-readelf --notes out.o | sed '1,/AMDGPU Metadata:/d; /[sv]gpr_count/d') \
; RUN:        <(llvm-readelf --notes llc.o | sed '1,/AMDGPU Metadata:/d; /[sv]gpr_count/d') || exit 1; \
; RUN: done
; RUN: sed 's/i32 600/i32 500/' %s > five.ll
; RUN: sh %S/../same-object.sh amdgcn-amd-amdhsa gfx906 five.ll -mattr=+sramecc,-xnack | FileCheck %s
; RUN: grep 'amdhsa.target: "amdgcn-amd-amdhsa--gfx906:sramecc+:xnack-"' out.s
; RUN: not amdgcn-lower -mcpu=gfx11-generic five.ll 2>&1 | grep 'needs code object version 6'
; RUN: grep -v '^!llvm.module.flags' %s | amdgcn-lower -mcpu=gfx900 -amdhsa-code-object-version=5 | grep 'object_version 5'
; RUN: amdgcn-lower -mcpu=gfx900 -amdhsa-code-object-version=5 %s | grep 'object_version 6'

; CHECK: ABI Version: 3
; CHECK-DAG: g F .text {{.*}} .protected opencl
; CHECK-DAG: g O .rodata 0000000000000040 opencl.kd
; CHECK-DAG: R_AMDGPU_GOTPCREL32_LO counter
; CHECK-DAG: R_AMDGPU_REL64 opencl+0x10

target triple = "amdgcn-amd-amdhsa"

@counter = addrspace(1) global i32 0
@tile = internal addrspace(3) global [6 x i32] poison, align 4
@rest = external addrspace(3) global [0 x i64], align 16

define amdgpu_kernel void @opencl(ptr addrspace(4) %in, ptr addrspace(4) %how, ptr addrspace(1) noalias writeonly %y,
    ptr addrspace(3) align 8 %local, ptr addrspace(4) noalias readonly %table, ptr addrspace(1) %pipe, ptr addrspace(1) %queue) #0
    !kernel_arg_type !2 !kernel_arg_base_type !2 !kernel_arg_access_qual !3 !kernel_arg_type_qual !4
    !reqd_work_group_size !5 !work_group_size_hint !5 !vec_type_hint !6 {
  store i32 1, ptr addrspace(1) @counter
  ret void
}

define weak hidden amdgpu_kernel void @values(i8 %n, <3 x half> %inf, i1 %flag, { i8, i64 } %pair, <3 x i32> %"1", ptr %flat,
    ptr addrspace(4) byref([5 x i16]) align 32 %array, i16 %last) "amdgpu-no-implicitarg-ptr" "device-init" {
  ret void
}

define amdgpu_kernel void @shared(i32 %x) {
  store volatile i32 %x, ptr addrspace(3) @rest
  store volatile i32 %x, ptr addrspace(3) @tile
  ret void
}

define amdgpu_kernel void @true() "amdgpu-no-implicitarg-ptr" {
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="64,64" "amdgpu-max-num-workgroups"="16,4,4294967295" "amdgpu-no-heap-ptr"
  "amdgpu-no-hostcall-ptr" "amdgpu-no-queue-ptr" "uniform-work-group-size"="true" }

!llvm.module.flags = !{!0}
!opencl.ocl.version = !{!1}
!llvm.printf.fmts = !{!7}
!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 2, i32 0}
!2 = !{!"image2d_array_depth_t", !"sampler_t", !"float*", !"long*", !"struct S*", !"int", !"queue_t"}
!3 = !{!"read_only", !"none", !"none", !"none", !"none", !"write_only", !"none"}
!4 = !{!"", !"", !"restrict volatile", !"", !"restrict const", !"pipe", !""}
!5 = !{i32 8, i32 8, i32 1}
!6 = !{<4 x i16> poison, i32 0}
!7 = !{!"1:1:4:%d; done\5Cn"}
