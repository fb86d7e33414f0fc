; `memcpy`, `memmove` and `memset` of every size, between all kinds of memory.
;
; RUN: for flags in -mcpu=gfx600 '-mcpu=gfx1100 -O0' '-mcpu=gfx1030 -mattr=+unaligned-access-mode'; do \
; RUN:   amdgcn-lower verify $flags %s || exit 1; done

define amdgpu_cs void @copy(ptr addrspace(1) %to, ptr addrspace(4) %from, i64 %any) {
  %bytes = and i64 %any, 63
  call void @llvm.memcpy(ptr addrspace(1) align 2 %to, ptr addrspace(4) %from, i64 %bytes, i1 false)
  ret void
}

define amdgpu_cs void @move(ptr addrspace(1) %base, i32 %a, i32 %b) {
  %to.offset = and i32 %a, 7
  %from.offset = and i32 %b, 7
  %bytes = urem i32 %a, 50
  %to = getelementptr i8, ptr addrspace(1) %base, i32 %to.offset
  %from = getelementptr i8, ptr addrspace(1) %base, i32 %from.offset
  call void @llvm.memmove(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 %bytes, i1 false)
  ret void
}

define amdgpu_cs void @move_constant(ptr addrspace(1) inreg %base) {
  %ahead = getelementptr i8, ptr addrspace(1) %base, i32 4
  call void @llvm.memmove(ptr addrspace(1) align 4 %ahead, ptr addrspace(1) align 4 %base, i32 99, i1 false)
  ret void
}

define amdgpu_cs void @through_the_stack(ptr addrspace(1) inreg %to, i32 inreg %fill, i32 inreg %any) {
  %slot = alloca [1100 x i8], align 4, addrspace(5)
  %byte = trunc i32 %fill to i8
  %bytes = and i32 %any, 31
  call void @llvm.memset(ptr addrspace(5) align 4 %slot, i8 %byte, i32 1100, i1 false)
  call void @llvm.memset(ptr addrspace(5) %slot, i8 7, i32 %bytes, i1 false)
  call void @llvm.memcpy(ptr addrspace(1) align 4 %to, ptr addrspace(5) align 4 %slot, i32 1099, i1 false)
  ret void
}

define amdgpu_cs void @from_a_buffer(ptr addrspace(3) inreg %to, ptr addrspace(7) inreg %from, i32 inreg %any) {
  %bytes = and i32 %any, 63
  call void @llvm.memcpy(ptr addrspace(3) align 4 %to, ptr addrspace(7) align 4 %from, i32 %bytes, i1 false)
  ret void
}
