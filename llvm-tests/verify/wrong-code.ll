; llc's code passes. Each edit of it makes a fault of another kind, which must be named.

; RUN: llc -mcpu=gfx1030 %s -o - | grep -v amd_amdgpu_isa > %t.s
; RUN: check() { sed "$1" %t.s | llvm-mc -triple=amdgcn-- -mcpu=gfx1030 -filetype=obj -o %t.o && amdgcn-lower verify -mcpu=gfx1030 %s --against %t.o 2>&1; }; \
; RUN: check '' | FileCheck %s --check-prefix=RIGHT && \
; RUN: (! check 's/v_add_f32/v_sub_f32/') | FileCheck %s --check-prefix=VALUE && \
; RUN: (! check 's/dmask:0x2/dmask:0x4/') | FileCheck %s --check-prefix=VALUE && \
; RUN: (! check '/s_waitcnt vmcnt/d') | FileCheck %s --check-prefix=WAIT && \
; RUN: (! check '/s_wqm/d') | FileCheck %s --check-prefix=DERIVATIVE && \
; RUN: (! check '/s_and_b32 exec_lo/d') | FileCheck %s --check-prefix=HELPER && \
; RUN: (! check '/buffer_store/d') | FileCheck %s --check-prefix=MISSING && \
; RUN: (! check '/buffer_store/{p;s/$/ offset:2048/}') | FileCheck %s --check-prefix=STRAY && \
; RUN: (! check 's/s_endpgm//') | FileCheck %s --check-prefix=END && \
; RUN: (! check 's/s_endpgm/s_branch -1/') | FileCheck %s --check-prefix=ENDLESS && \
; RUN: (! check 's/s_endpgm/v_mullit_f32 v0, 0, 0, 0/') | FileCheck %s --check-prefix=UNKNOWN

; RIGHT: main: ok, {{[0-9]+}} runs, 1 of 1 blocks
; VALUE: mismatch in `main`, lane {{[0-9]+}}, seed 0: buffer {{.*}} should be {{.*}} by `buffer_store_dword
; WAIT: mismatch in `main`, seed 0: v{{[0-9]+}} is read before the wait for its load
; DERIVATIVE: takes a derivative from lane {{[0-9]+}}, which did not compute the coordinate, at {{.*}}image_sample
; HELPER: helper lane {{[0-9]+}} writes memory
; MISSING: which no instruction wrote
; STRAY: which the IR leaves alone
; END: the wave runs past the end of the code
; ENDLESS: could not check `main`, seed 0: the wave did not end
; UNKNOWN: could not check `main`, seed 0: unknown instruction

target triple = "amdgcn--"

define amdgpu_ps void @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, <4 x i32> inreg %buffer, float %x) {
  %s = fadd float %x, 0.25
  %texel = call float @llvm.amdgcn.image.sample.1d(i32 2, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %offset = shl i32 %lane, 2
  call void @llvm.amdgcn.raw.buffer.store(float %texel, <4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  ret void
}
