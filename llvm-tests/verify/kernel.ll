; A kernel starts with the registers that its descriptor asks for. Its arguments get past the check of bounds.

; RUN: for chip in gfx803 gfx900 gfx1030 gfx1100 gfx1201; do \
; RUN:   amdgcn-lower verify -mcpu=$chip %s | FileCheck %s --check-prefix=RIGHT && \
; RUN:   llc -mcpu=$chip -filetype=obj %s -o %t.o && \
; RUN:   amdgcn-lower verify -mcpu=$chip %s --against %t.o | FileCheck %s --check-prefix=RIGHT || exit; done
; RIGHT: scale: ok, {{[0-9]+}} runs, 3 of 3 blocks

; RUN: amdgcn-lower -mcpu=gfx1030 %s -o %t.s
; RUN: check() { sed "$1" %t.s | llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj -o %t.o && \
; RUN:   ! amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o > %t.out 2>&1 && FileCheck %s --check-prefix=$2 < %t.out; }; \
; RUN:   check 's/sgpr_workgroup_id_y 1/sgpr_workgroup_id_y 0/' WRONG && \
; RUN:   check 's/vgpr_workitem_id 1/vgpr_workitem_id 0/' WRONG && \
; RUN:   check 's/amdhsa_kernarg_size .*/amdhsa_kernarg_size 8/' SMALL
; WRONG: mismatch in `scale`
; SMALL: kernarg segment is too small

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @scale(ptr addrspace(1) %pixels, i8 %level, i32 %first_row, float %factor) {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %place = getelementptr i8, ptr addrspace(4) %hidden, i64 14
  %short = load i16, ptr addrspace(4) %place, align 2
  %height = zext i16 %short to i32
  %group = call i32 @llvm.amdgcn.workgroup.id.y()
  %item = call i32 @llvm.amdgcn.workitem.id.y()
  %base = mul i32 %group, %height
  %row = add i32 %base, %item
  %far = add i32 %first_row, 5000
  %is_inside = icmp eq i32 %row, %far
  br i1 %is_inside, label %work, label %end
work:
  %column = call i32 @llvm.amdgcn.workitem.id.x()
  %pixel = getelementptr float, ptr addrspace(1) %pixels, i32 %column
  %bias = uitofp i8 %level to float
  %scaled = fmul float %bias, %factor
  store float %scaled, ptr addrspace(1) %pixel
  br label %end
end:
  ret void
}
