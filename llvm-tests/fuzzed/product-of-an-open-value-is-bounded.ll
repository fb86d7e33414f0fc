; RUN: amdgcn-lower verify -mcpu=gfx902 -O2 --check-allocation --seed 327038 --runs 2 %s

; The status is open, but three times it still fits 48 bits.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_cs void @main(<8 x i32> inreg %image, <4 x i32> inreg %buffer) {
b0:
  %v25 = call {<4 x float>, i32} @llvm.amdgcn.image.sample.b.1d(i32 15, float zeroinitializer, float zeroinitializer, <8 x i32> %image, <4 x i32> zeroinitializer, i1 true, i32 1, i32 0)
  %v26 = extractvalue {<4 x float>, i32} %v25, 1
  %v44 = zext i32 %v26 to i64
  %v45 = trunc i64 %v44 to i48
  %v46 = mul i48 %v45, 3
  %v47 = zext i48 %v46 to i64
  %v76 = bitcast i64 %v47 to <2 x i32>
  call void @llvm.amdgcn.raw.buffer.store(<2 x i32> %v76, <4 x i32> %buffer, i32 zeroinitializer, i32 136192, i32 0)
  ret void
}
