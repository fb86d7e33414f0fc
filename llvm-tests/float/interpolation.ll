; Before GFX11, halves are interpolated with rounding towards zero. The sum after that rounds to nearest.
; RUN: amdgcn-lower -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9
; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s --check-prefix=GFX10
; RUN: for cpu in gfx803 gfx810 gfx900 gfx1030; do amdgcn-lower verify -mcpu=$cpu %s || exit; done

; Without either switch the result is found wrong.
; RUN: for switch in 0xc 0x0; do amdgcn-lower -mcpu=gfx1030 %s | grep -v "s_round_mode $switch" \
; RUN:   | llvm-mc -triple=amdgcn -mcpu=gfx1030 -filetype=obj -o %t.o \
; RUN:   && not amdgcn-lower verify -mcpu=gfx1030 --against %t.o %s 2>&1 | FileCheck %s --check-prefix=WRONG || exit; done
; WRONG: mismatch

; GFX9: s_setreg_imm32_b32 hwreg({{.*}}, 2, 2), {{(0x)?}}3
; GFX9-NEXT: v_interp_p1ll_f16
; GFX9-NEXT: v_interp_p2_f16
; GFX9: s_setreg_imm32_b32 hwreg({{.*}}, 2, 2), {{(0x)?}}0
; GFX9-NEXT: v_add_f16

; GFX10: s_round_mode 0xc
; GFX10-NEXT: v_interp_p1ll_f16
; GFX10-NEXT: v_interp_p2_f16
; GFX10-NEXT: s_round_mode 0x0
; GFX10-NEXT: v_add_f16
define amdgpu_ps half @main(i32 inreg %primitive, float %i, float %j) {
  %first = call float @llvm.amdgcn.interp.p1.f16(float %i, i32 0, i32 3, i1 true, i32 %primitive)
  %value = call half @llvm.amdgcn.interp.p2.f16(float %first, float %j, i32 0, i32 3, i1 true, i32 %primitive)
  %sum = fadd half %value, 3.0
  ret half %sum
}
