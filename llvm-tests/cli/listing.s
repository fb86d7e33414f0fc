; asm gives llvm-mc's bytes, and disasm takes them back in any spelling.
; RUN: llvm-mc -triple=amdgcn -mcpu=gfx1100 -show-encoding %s > encoded
; RUN: amdgcn-lower asm -mcpu=gfx1100 %s | diff - <(grep -o 'encoding: .*' encoded | sed 's/encoding: //; s/0x//g' | tr -d '[],')
; RUN: amdgcn-lower asm -mcpu=gfx1100 %s | amdgcn-lower disasm -mcpu=gfx1100 | diff - <(grep ^image %s)
; RUN: amdgcn-lower disasm -mcpu=gfx1100 encoded | diff - <(grep ^image %s)
; RUN: llvm-mc -triple=amdgcn -mcpu=gfx1100 -filetype=obj %s | llvm-objdump -d - | grep image_ > dumped
; RUN: amdgcn-lower disasm -mcpu=gfx1100 dumped | diff - <(grep ^image %s)
; RUN: sed 's/.*: //' dumped | amdgcn-lower disasm -mcpu=gfx1100 | diff - <(grep ^image %s)
; RUN: sed 's/.*: / /; s/ / 0x/g' dumped | amdgcn-lower disasm -mcpu=gfx1100 | diff - <(grep ^image %s)
; RUN: amdgcn-lower asm -mcpu=gfx1100 %s | sed 's/......../& /g' | amdgcn-lower disasm -mcpu=gfx1100 | diff - <(grep ^image %s)
; RUN: tr '\n' '\r' < %s | amdgcn-lower asm -mcpu=gfx1100 | cmp - <(amdgcn-lower asm -mcpu=gfx1100 %s)
; RUN: not amdgcn-lower asm -mcpu=gfx900 %s 2>&1 >%t | FileCheck %s && test ! -s %t

; CHECK: listing.s:[[#@LINE+1]]:
image_sample_l v[0:1], [v4, v2, v9], s[0:7], s[8:11] dmask:0x5 dim:SQ_RSRC_IMG_2D
; CHECK: listing.s:[[#@LINE+1]]:
image_store v3, v0, s[4:11] dmask:0x3 dim:SQ_RSRC_IMG_2D unorm glc a16 d16
