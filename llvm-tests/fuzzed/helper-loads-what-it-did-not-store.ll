; RUN: amdgcn-lower verify -mcpu=gfx1030 %s
; RUN: amdgcn-lower verify -O0 -mcpu=gfx1030 %s

; A helper lane stores nothing. So it may load the value that it would have stored, or what memory holds.
define amdgpu_ps float @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) inreg %slots, float %x) {
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %slot = getelementptr float, ptr addrspace(1) %slots, i32 %lane
  store float %x, ptr addrspace(1) %slot
  %s = load float, ptr addrspace(1) %slot
  %texel = call float @llvm.amdgcn.image.sample.1d(i32 1, float %s, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}
