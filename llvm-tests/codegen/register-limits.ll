; A limit on registers is never exceeded, not by whole-wave values nor by the lanes of spilled SGPRs.
; RUN: amdgcn-lower -mcpu=gfx1030 --max-vgprs=8 --max-sgprs=16 %s | FileCheck %s
; RUN: for chip in gfx803 gfx90a gfx1030 gfx1200; do \
; RUN:   amdgcn-lower verify -mcpu=$chip --max-vgprs=10 --max-sgprs=16 --check-allocation %s || exit; done
; RUN: sed 's/^attributes #0 = {/& "amdgpu-num-vgpr"="8" "amdgpu-num-sgpr"="16"/' %s | amdgcn-lower -mcpu=gfx1030 | FileCheck %s

; CHECK: v_writelane_b32
; CHECK: TotalNumSgprs: {{1[0-8]$}}
; CHECK: NumVgprs: {{[5-8]$}}

; What cannot be spilled is an error that names the limit.
; RUN: not amdgcn-lower -mcpu=gfx1030 --max-sgprs=4 %s 2>&1 | FileCheck %s --check-prefix=ARGUMENTS
; RUN: not amdgcn-lower -mcpu=gfx1030 --max-vgprs=3 %s 2>&1 | FileCheck %s --check-prefix=OPERANDS
; RUN: not amdgcn-lower -mcpu=gfx1030 --max-vgprs=4 %s 2>&1 | FileCheck %s --check-prefix=WAVE
; ARGUMENTS: the arguments need more than the 4 SGPRs that --max-sgprs allows
; OPERANDS: the operands of one buffer_load_dwordx4 need more than the 3 VGPRs that --max-vgprs allows
; WAVE: the whole-wave values, beside the ordinary ones, need more than the 4 VGPRs that --max-vgprs allows

; The number of waves is only a hint.
; RUN: sed 's/^attributes #0 = {/& "amdgpu-waves-per-eu"="10"/' %s | amdgcn-lower verify -mcpu=gfx900
define amdgpu_vs float @main(<4 x i32> inreg %buffer, <4 x i32> inreg %constants, i32 %offset) #0 {
  %first = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> %buffer, i32 %offset, i32 0, i32 0)
  %second = call <4 x i32> @llvm.amdgcn.raw.buffer.load.v4i32(<4 x i32> %buffer, i32 %offset, i32 16, i32 0)
  %scales = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %constants, i32 0, i32 0)
  %biases = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %constants, i32 64, i32 0)
  %all = call i32 @llvm.amdgcn.set.inactive.i32(i32 %offset, i32 0)
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %all, i32 273, i32 15, i32 15, i1 false)
  %pair = xor i32 %all, %left
  %scan = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %pair)
  %both = shufflevector <4 x i32> %first, <4 x i32> %second, <8 x i32> <i32 0, i32 4, i32 1, i32 5, i32 2, i32 6, i32 3, i32 7>
  %scaled = mul <8 x i32> %both, %scales
  %biased = xor <8 x i32> %scaled, %biases
  %again = mul <8 x i32> %biased, %scales
  %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %again)
  %total = sub i32 %sum, %scan
  %result = bitcast i32 %total to float
  ret float %result
}

attributes #0 = { nounwind }
