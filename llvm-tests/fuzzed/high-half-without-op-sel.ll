; RUN: amdgcn-lower verify -mcpu=gfx1200 -O0 --max-vgprs 24 --max-sgprs 42 --check-allocation --seed 108477 --runs 2 %s

; GFX12 has no op_sel on a 16-bit product.

target triple = "amdgcn-mesa-mesa3d"

define amdgpu_gs void @main(<8 x i32> inreg %image, <4 x i32> inreg %buffer)  {
b0:
  %v20 = call <4 x half> @llvm.amdgcn.image.load.2darraymsaa(i32 15, i16 zeroinitializer, i16 zeroinitializer, i16 zeroinitializer, i16 zeroinitializer, <8 x i32> %image, i32 0, i32 5)
  %v22 = extractelement <4 x half> %v20, i32 1
  %v23 = insertelement <2 x half> poison, half %v22, i32 0
  %v25 = bitcast <2 x half> %v23 to <2 x i16>
  %v30 = mul <2 x i16> %v25, zeroinitializer
  call void @llvm.amdgcn.raw.buffer.store(<2 x i16> %v30, <4 x i32> %buffer, i32 zeroinitializer, i32 135168, i32 0)
  ret void
}
