; RUN: amdgcn-lower verify -mcpu=gfx900 %s
; RUN: amdgcn-lower verify -mcpu=gfx1030 %s

; A descriptor that only the live lanes loaded must not be used in the helper lanes.
define amdgpu_ps {float, float} @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(4) inreg %samplers, i32 %n, float %x) {
  %index = and i32 %n, 3
  %place = getelementptr <4 x i32>, ptr addrspace(4) %samplers, i32 %index
  %own = load <4 x i32>, ptr addrspace(4) %place, !invariant.load !{}
  %a = call float @llvm.amdgcn.image.sample.d.1d(i32 1, float %x, float %x, float %x, <8 x i32> %image, <4 x i32> %own, i1 false, i32 0, i32 0)
  call void @llvm.amdgcn.image.store.1d(float %x, i32 1, i32 %n, <8 x i32> %image, i32 0, i32 0)
  %b = call float @llvm.amdgcn.image.sample.1d(i32 1, float 0.5, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  %first = insertvalue {float, float} poison, float %a, 0
  %both = insertvalue {float, float} %first, float %b, 1
  ret {float, float} %both
}
