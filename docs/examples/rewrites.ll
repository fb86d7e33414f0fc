; A function for each rewrite of docs/rewrites.md.

define amdgpu_ps float @delete(<8 x i32> inreg %image, i32 %x, float %result) {
  %unused = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret float %result
}

define amdgpu_ps float @narrow_dmask(<8 x i32> inreg %image, i32 %x) {
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %blue = extractelement <4 x float> %texel, i32 2
  ret float %blue
}

define amdgpu_ps void @trim_store(<8 x i32> inreg %image, i32 %x, float %red) {
  %texel = insertelement <4 x float> poison, float %red, i32 0
  call void @llvm.amdgcn.image.store.1d(<4 x float> %texel, i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define amdgpu_ps float @lod_zero(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %red = call float @llvm.amdgcn.image.sample.l.1d(i32 1, float %u, float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %red
}

define amdgpu_ps float @drop_mip(<8 x i32> inreg %image, i32 %x) {
  %red = call float @llvm.amdgcn.image.load.mip.1d(i32 1, i32 %x, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret float %red
}

define amdgpu_ps float @drop_bias_and_offset(<8 x i32> inreg %image, <4 x i32> inreg %sampler, float %u) {
  %red = call float @llvm.amdgcn.image.sample.b.o.1d(i32 1, i32 0, float -0.0, float %u, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %red
}

define amdgpu_ps float @drop_slice(<8 x i32> inreg %image, i32 %x) {
  %texel = call float @llvm.amdgcn.image.load.1darray(i32 1, i32 %x, i32 0, <8 x i32> %image, i32 0, i32 0)
  ret float %texel
}

define amdgpu_ps float @a16(<8 x i32> inreg %image, <2 x i16> %narrow) {
  %wide = zext <2 x i16> %narrow to <2 x i32>
  %x = extractelement <2 x i32> %wide, i32 0
  %y = extractelement <2 x i32> %wide, i32 1
  %red = call float @llvm.amdgcn.image.load.2d(i32 1, i32 %x, i32 %y, <8 x i32> %image, i32 0, i32 0)
  ret float %red
}

define amdgpu_ps float @g16(<8 x i32> inreg %image, <4 x i32> inreg %sampler, half %step, float %u, float %v) {
  %d = fpext half %step to float
  %red = call float @llvm.amdgcn.image.sample.d.2d(i32 1, float %d, float 0.0, float 0.0, float %d, float %u, float %v, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %red
}

define amdgpu_ps <4 x half> @d16_result(<8 x i32> inreg %image, i32 %x) {
  %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %halves = fptrunc <4 x float> %texel to <4 x half>
  ret <4 x half> %halves
}

define amdgpu_ps void @d16_store(<8 x i32> inreg %image, i32 %x, <4 x half> %halves) {
  %texel = fpext <4 x half> %halves to <4 x float>
  call void @llvm.amdgcn.image.store.1d(<4 x float> %texel, i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
  ret void
}

define amdgpu_ps float @merge(<8 x i32> inreg %image, i32 %x) {
  %red = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %alpha = call float @llvm.amdgcn.image.load.1d(i32 8, i32 %x, <8 x i32> %image, i32 0, i32 0)
  %product = fmul float %red, %alpha
  ret float %product
}

define amdgpu_ps float @msaa_load(<8 x i32> inreg %image, i32 %x, i32 %y) {
  %first = call float @llvm.amdgcn.image.load.2dmsaa(i32 1, i32 %x, i32 %y, i32 0, <8 x i32> %image, i32 0, i32 0)
  %third = call float @llvm.amdgcn.image.load.2dmsaa(i32 1, i32 %x, i32 %y, i32 2, <8 x i32> %image, i32 0, i32 0)
  %sum = fadd float %first, %third
  ret float %sum
}
