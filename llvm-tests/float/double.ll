; Arithmetic on doubles at the edges of their range, on every generation.
; RUN: for cpu in gfx600 gfx700 gfx803 gfx90a gfx1030 gfx1100 gfx1200; do amdgcn-lower verify -mcpu=$cpu %s || exit; done
; RUN: sed 's/"ieee,ieee"/"dynamic,dynamic"/' %s > %t.ll && amdgcn-lower verify -mcpu=gfx900 %t.ll
; RUN: for cpu in gfx900 gfx1100; do amdgcn-lower -mcpu=$cpu %s | llvm-mc -triple=amdgcn -mcpu=$cpu -o /dev/null || exit; done

; llc's code checks our model of the instructions.
; RUN: llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: amdgcn-lower verify -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1030 --against %t.o %s

; RUN: amdgcn-lower -mcpu=gfx1030 %s | FileCheck %s
; RUN: sed s/llvm.sqrt/llvm.log/ %s | not amdgcn-lower -mcpu=gfx1030 - 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: `llvm.log` of a `double` is not supported

@edges = internal addrspace(4) constant [16 x double] [
  double 0.0, double -0.0, double 3.0, double -2.5,
  double -0.25, double 0x7FF0000000000000, double 0x7FF8000000000000, double 0x0000000000000003,
  double 0x000FFFFFFFFFFFFF, double 0x0018000000000001, double 0x3FF0020000000001, double 0x3FFFFFFFFFFFFFFF,
  double 0x400FFFFFFFFFFFFF, double 0xC32FFFFFFFFFFFFF, double 0x5A0921FB54442D18, double 0x7FEFFFFFFFFFFFFF]

; CHECK-LABEL: exact:
; CHECK: v_div_scale_f64 {{v\[[0-9:]+\]}}, vcc_lo,
; CHECK: v_div_fmas_f64
define amdgpu_cs <8 x float> @exact(i32 %i, i32 %j) "denormal-fp-math"="ieee,ieee" {
  %x.index = and i32 %i, 15
  %x.address = getelementptr double, ptr addrspace(4) @edges, i32 %x.index
  %x = load double, ptr addrspace(4) %x.address
  %y.index = and i32 %j, 15
  %y.address = getelementptr double, ptr addrspace(4) @edges, i32 %y.index
  %y = load double, ptr addrspace(4) %y.address
  %quotient = fdiv double %x, %y
  %rest = frem double %x, %y
  %root = call double @llvm.sqrt.f64(double %x)
  %narrow = fptrunc double %y to half
  %half = fpext half %narrow to double
  %r0 = insertelement <4 x double> poison, double %quotient, i32 0
  %r1 = insertelement <4 x double> %r0, double %rest, i32 1
  %r2 = insertelement <4 x double> %r1, double %root, i32 2
  %r3 = insertelement <4 x double> %r2, double %half, i32 3
  %bits = bitcast <4 x double> %r3 to <8 x float>
  ret <8 x float> %bits
}

define amdgpu_cs <10 x float> @whole(i32 %i) {
  %x.index = and i32 %i, 15
  %x.address = getelementptr double, ptr addrspace(4) @edges, i32 %x.index
  %x = load double, ptr addrspace(4) %x.address
  %trunc = call double @llvm.trunc.f64(double %x)
  %floor = call double @llvm.floor.f64(double %x)
  %ceil = call double @llvm.ceil.f64(double %x)
  %rint = call double @llvm.rint.f64(double %x)
  %round = call double @llvm.round.f64(double %x)
  %r0 = insertelement <5 x double> poison, double %trunc, i32 0
  %r1 = insertelement <5 x double> %r0, double %floor, i32 1
  %r2 = insertelement <5 x double> %r1, double %ceil, i32 2
  %r3 = insertelement <5 x double> %r2, double %rint, i32 3
  %r4 = insertelement <5 x double> %r3, double %round, i32 4
  %bits = bitcast <5 x double> %r4 to <10 x float>
  ret <10 x float> %bits
}

; A literal is the high dword, signs are modifiers, and a double returns in SGPRs.
; CHECK-LABEL: operands:
; CHECK: v_fma_f64 {{.*}}, {{-?}}|v[0:1]|
; CHECK-SAME: 0x40240000
; CHECK: v_readfirstlane_b32
define amdgpu_cs double @operands(double inreg %u) {
  %x = fadd double %u, 1.0
  %size = call double @llvm.fabs.f64(double %x)
  %product = fmul contract double %size, %u
  %rest = fsub contract double 10.0, %product
  ret double %rest
}
