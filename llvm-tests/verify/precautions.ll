; Precautions that llc does not always take. Code that lacks one gets a warning, which in our own code is an error.

; RUN: check() { amdgcn-lower -mcpu=$1 %s | sed "$2" | llvm-mc -triple=amdgcn-- -mcpu=$1 -filetype=obj -o %t.o && amdgcn-lower verify -mcpu=$1 %s --against %t.o 2>&1; }; \
; RUN: check gfx803 '' | FileCheck %s --check-prefix=RIGHT --implicit-check-not=warning && \
; RUN: check gfx1030 '' | FileCheck %s --check-prefix=RIGHT --implicit-check-not=warning && \
; RUN: check gfx1030 '/^overwrites:/,/global_store/{/s_waitcnt/d}; /global_store/a s_waitcnt lgkmcnt(0)' | FileCheck %s --check-prefix=SCALAR && \
; RUN: check gfx1030 '/s_waitcnt_vscnt/d' | FileCheck %s --check-prefix=PART && \
; RUN: check gfx803 '/v_add_u32.* 32, /d; s/offen$/offen offset:32/' | FileCheck %s --check-prefix=SWIZZLE

; RIGHT-COUNT-3: : ok
; SCALAR: warning: {{.*}} writes before the wait for a scalar load of the same address
; PART: warning: {{.*}} before the wait for the stores of the shader part before
; SWIZZLE: warning: {{.*}} wrap around, which they do not in a swizzled buffer

define amdgpu_cs inreg i32 @overwrites(ptr addrspace(1) inreg %slot) {
  %old = load i32, ptr addrspace(1) %slot
  store i32 7, ptr addrspace(1) %slot
  ret i32 %old
}

define amdgpu_hs void @second_part() {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_gs float @swizzled(<4 x i32> inreg %ring, i32 %base) {
  %offset = add i32 %base, 32
  %x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %ring, i32 %offset, i32 0, i32 8)
  ret float %x
}
