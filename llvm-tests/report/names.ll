; A name stays text in every output: it cannot start a tag, a line or an escape sequence.
; RUN: amdgcn-lower -mcpu=gfx1100 --emit=svg %s | FileCheck %s --check-prefix=SVG --implicit-check-not='<script'
; RUN: amdgcn-lower -mcpu=gfx1100 --emit=json %s | FileCheck %s --check-prefix=JSON
; RUN: amdgcn-lower -mcpu=gfx1100 --emit=report %s | FileCheck %s --check-prefix=REPORT
; RUN: amdgcn-lower -mcpu=gfx1100 %s | llvm-mc -triple=amdgcn-- -mcpu=gfx1100 -filetype=obj | llvm-objdump -d - | \
; RUN:   FileCheck %s --check-prefix=CODE --implicit-check-not='{{^.s_trap}}'

; SVG: >&lt;script&gt;&amp;\"\ns_trap 1\n\u{1b}</text>
; SVG: live VGPRs, peak
; SVG: class='address'
; JSON: "name": "<script>&\"\ns_trap 1\n\u001b",
; REPORT: <script>&\"\ns_trap 1\n\u{1b}: gfx1100
; CODE: image_load
define amdgpu_ps float @"<script>&\22\0As_trap 1\0A\1B"(<8 x i32> inreg %image, i32 %x) {
  %r = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}
