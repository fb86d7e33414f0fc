; The data registers follow the dmask, d16 and the status word, whatever the IR's types are.
; RUN: amdgcn-lower -mcpu=gfx803 -O0 %s 2>/dev/null | perl -p %S/../tuple-sizes.pl | FileCheck %s --check-prefixes=ALL,UNPACKED
; RUN: amdgcn-lower -mcpu=gfx1030 -O0 %s 2>%t | perl -p %S/../tuple-sizes.pl | FileCheck %s --check-prefixes=ALL,PACKED
; RUN: FileCheck %s --check-prefix=WARNING < %t
; RUN: for chip in gfx803 gfx810 gfx900 gfx1030 gfx1200; do amdgcn-lower verify -mcpu=$chip %s || exit; done

; ALL-LABEL: three_halves:
; UNPACKED: image_load v<3>, {{.*}} dmask:0x7 {{.*}}d16
; PACKED: image_load v<2>, {{.*}} dmask:0x7 {{.*}}d16
define amdgpu_ps <3 x half> @three_halves(<8 x i32> inreg %image, i32 %x) {
  %r = call <3 x half> @llvm.amdgcn.image.load.1d(i32 7, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret <3 x half> %r
}

; ALL-LABEL: gather_with_status:
; PACKED: image_gather4_lz v<3>, {{.*}} tfe d16
define amdgpu_ps <4 x half> @gather_with_status(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u, ptr addrspace(1) inreg %out) {
  %r = call {<4 x half>, i32} @llvm.amdgcn.image.gather4.lz.2d(i32 2, float %u, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 1, i32 0)
  %status = extractvalue {<4 x half>, i32} %r, 1
  store i32 %status, ptr addrspace(1) %out
  %texels = extractvalue {<4 x half>, i32} %r, 0
  ret <4 x half> %texels
}

; The hardware writes the status word even if the IR has no place for it.
; ALL-LABEL: status_without_struct:
; ALL: image_load v<2>, {{.*}} tfe
define amdgpu_ps float @status_without_struct(<8 x i32> inreg %image, i32 %x) {
  %r = call float @llvm.amdgcn.image.load.1d(i32 4, i32 %x, <8 x i32> %image, i32 1, i32 0)
  ret float %r
}

; ALL-LABEL: spare_data:
; ALL: image_store v<2>, {{.*}} dmask:0x6
define amdgpu_ps void @spare_data(<8 x i32> inreg %image, <4 x float> %data, i32 %x) {
  call void @llvm.amdgcn.image.store.1d(<4 x float> %data, i32 6, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

; ALL-LABEL: high_dmask_bits:
; ALL: image_load v{{[0-9]+}}, {{.*}} dmask:0x2
; WARNING: warning: dmask has four bits, so 0x32 means 0x2
define amdgpu_ps float @high_dmask_bits(<8 x i32> inreg %image, i32 %x) {
  %r = call float @llvm.amdgcn.image.load.1d(i32 50, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

; ALL-LABEL: no_channel:
; ALL-NOT: image_
define amdgpu_ps <2 x float> @no_channel(<8 x i32> inreg %image, i32 %x) {
  %r = call float @llvm.amdgcn.image.load.1d(i32 0, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %pair = insertelement <2 x float> zeroinitializer, float %r, i32 0
  ret <2 x float> %pair
}
