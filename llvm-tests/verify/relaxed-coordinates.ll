; A fused coordinate may be an ULP off and still gets its texel. A wrong one does not pass as undefined.
; RUN: amdgcn-lower verify -mcpu=gfx1030 --relaxed-math %s && amdgcn-lower verify -mcpu=gfx900 --relaxed-math %s
; RUN: sed 's/0x3FD3333340000000/0x3FD3340000000000/' %s | amdgcn-lower -mcpu=gfx1030 --relaxed-math --emit=obj -o wrong.o
; RUN: not amdgcn-lower verify -mcpu=gfx1030 --relaxed-math %s --against wrong.o 2>&1 | grep mismatch

define amdgpu_ps float @scaled(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %x) {
  %fraction = call float @llvm.amdgcn.fract.f32(float %x)
  %positive = call float @llvm.maxnum.f32(float %fraction, float 0.375)
  %product = fmul float %positive, 0x3FD3333340000000
  %u = fadd float %product, 0.0625
  %texel = call float @llvm.amdgcn.image.sample.lz.1d(i32 1, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}
