; Samples level 0 of a texture and scales the green channel.
define amdgpu_ps float @tint(<8 x i32> inreg %texture, <4 x i32> inreg %sampler, float %u, float %v, float %gain) {
  %texel = call <4 x float> @llvm.amdgcn.image.sample.l.2d(i32 15, float %u, float %v, float 0.0,
      <8 x i32> %texture, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %green = extractelement <4 x float> %texel, i32 1
  %tinted = fmul float %green, %gain
  ret float %tinted
}
