; RUN: amdgcn-lower -mcpu=gfx1100 %s | FileCheck %s
; RUN: amdgcn-lower -mcpu=gfx1100 -mattr=+unaligned-access-mode %s | FileCheck %s --check-prefix=UNALIGNED
; RUN: for flags in -O2 -O0 -mattr=+unaligned-access-mode; do amdgcn-lower verify -mcpu=gfx1100 $flags %s || exit 1; done

@shared = internal addrspace(3) global [64 x i32] poison

; The descriptor of a fat pointer comes first, and a choice between two offsets leaves it scalar.
; CHECK-LABEL: fat:
; CHECK-NOT: readfirstlane
; CHECK: buffer_load_b128 {{.*}} s[0:3]
; CHECK: buffer_store_b128 {{.*}} s[0:3]
define amdgpu_cs void @fat(ptr addrspace(7) inreg %base, i32 %index, i1 %skips) {
  %row = getelementptr <8 x float>, ptr addrspace(7) %base, i32 %index
  %next = getelementptr <8 x float>, ptr addrspace(7) %row, i32 1
  %from = select i1 %skips, ptr addrspace(7) %next, ptr addrspace(7) %row
  %data = load <6 x float>, ptr addrspace(7) %from, align 4
  %to = getelementptr i8, ptr addrspace(7) %row, i32 65536
  store <6 x float> %data, ptr addrspace(7) %to, align 4
  ret void
}

; CHECK-LABEL: strided:
; CHECK: buffer_load_b32 {{.*}} idxen
define amdgpu_cs float @strided(ptr addrspace(9) inreg %element) {
  %field = getelementptr float, ptr addrspace(9) %element, i32 2
  %data = load float, ptr addrspace(9) %field
  ret float %data
}

; A loop over flat pointers into LDS needs none.
; CHECK-LABEL: inferred:
; CHECK-NOT: {{flat_|shared_base}}
; CHECK: ds_store_b32
; CHECK-NOT: {{flat_|shared_base}}
; CHECK: s_endpgm
define amdgpu_cs void @inferred(i32 inreg %value) {
entry:
  %first = addrspacecast ptr addrspace(3) @shared to ptr
  %end = getelementptr inbounds i32, ptr %first, i64 8
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 %value, ptr %at
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %is_done = icmp eq ptr %next, %end
  br i1 %is_done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: mixed:
; CHECK: flat_store_b32
define amdgpu_cs float @mixed(ptr addrspace(1) %global, i1 %is_local) {
  %a = addrspacecast ptr addrspace(3) @shared to ptr
  %b = addrspacecast ptr addrspace(1) %global to ptr
  %at = select i1 %is_local, ptr %a, ptr %b
  store i32 1, ptr %at
  %is_shared = call i1 @llvm.amdgcn.is.shared(ptr %at)
  %result = uitofp i1 %is_shared to float
  ret float %result
}

; Null is all ones in LDS.
define amdgpu_cs void @null(ptr addrspace(1) %out, i1 %is_null) {
  %local = select i1 %is_null, ptr addrspace(3) inttoptr (i32 -1 to ptr addrspace(3)), ptr addrspace(3) inttoptr (i32 64 to ptr addrspace(3))
  %flat = addrspacecast ptr addrspace(3) %local to ptr
  store ptr %flat, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs float @lanes(ptr addrspace(1) inreg %base, <2 x i16> %indices) {
  %pointers = getelementptr { i32, float }, ptr addrspace(1) %base, <2 x i16> %indices, i32 1
  %flat = addrspacecast <2 x ptr addrspace(1)> %pointers to <2 x ptr>
  %second = extractelement <2 x ptr> %flat, i32 1
  %data = load float, ptr %second
  ret float %data
}

; CHECK-LABEL: unaligned:
; CHECK-COUNT-4: global_load_u16
; UNALIGNED-LABEL: unaligned:
; UNALIGNED: global_load_b64
define amdgpu_cs <2 x float> @unaligned(ptr addrspace(1) %at) {
  %data = load <2 x float>, ptr addrspace(1) %at, align 2
  ret <2 x float> %data
}
