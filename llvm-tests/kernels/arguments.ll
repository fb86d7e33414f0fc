; Arguments of every width and alignment come from their bytes of the kernarg segment, in few loads.
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: for chip in gfx600 gfx803 gfx90a gfx1100 gfx1201; do amdgcn-lower verify -mcpu=$chip %s || exit 1; done

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: scalars:
; CHECK: s_load_dwordx8 s[{{.*}}], s[4:5], {{0x0|null}}
; CHECK-NOT: s_load
; CHECK: s_endpgm
define amdgpu_kernel void @scalars(ptr addrspace(1) %out, i8 %byte, i1 %flag, i16 %short, half %h, i64 %long, <3 x i8> %bytes) {
  %all = insertvalue { i64, i16, half, <3 x i8>, i8 } poison, i64 %long, 0
  %all1 = insertvalue { i64, i16, half, <3 x i8>, i8 } %all, i16 %short, 1
  %all2 = insertvalue { i64, i16, half, <3 x i8>, i8 } %all1, half %h, 2
  %all3 = insertvalue { i64, i16, half, <3 x i8>, i8 } %all2, <3 x i8> %bytes, 3
  %chosen = select i1 %flag, i8 %byte, i8 9
  %all4 = insertvalue { i64, i16, half, <3 x i8>, i8 } %all3, i8 %chosen, 4
  store { i64, i16, half, <3 x i8>, i8 } %all4, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @packed(<{ i8, i64, i16, i16, float }> %value, ptr addrspace(1) %out) {
  %long = extractvalue <{ i8, i64, i16, i16, float }> %value, 1
  %short = extractvalue <{ i8, i64, i16, i16, float }> %value, 3
  %float = extractvalue <{ i8, i64, i16, i16, float }> %value, 4
  %all = insertvalue { i64, float, i16 } poison, i64 %long, 0
  %all1 = insertvalue { i64, float, i16 } %all, float %float, 1
  %all2 = insertvalue { i64, float, i16 } %all1, i16 %short, 2
  store { i64, float, i16 } %all2, ptr addrspace(1) %out
  ret void
}

; The last argument lies beyond the reach of an offset on GFX6.
define amdgpu_kernel void @by_reference(i32 %unused, ptr addrspace(4) byref([300 x i32]) align 16 %table, ptr addrspace(1) %out) {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr i32, ptr addrspace(4) %table, i32 %lane
  %value = load i32, ptr addrspace(4) %entry
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %value, ptr addrspace(1) %own
  ret void
}
