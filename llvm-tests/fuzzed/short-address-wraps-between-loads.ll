; RUN: amdgcn-lower verify -mcpu=gfx600 -O2 --max-vgprs 12 --check-allocation --seed 4053122 --runs 2 %s

; The first address wraps around and the second does not, so one load cannot serve both.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_cs void @main(i32 inreg %first, <4 x i32> inreg %buffer, i32 inreg %near, float inreg %v2)  {
b0:
  call void @llvm.amdgcn.raw.buffer.store(float zeroinitializer, <4 x i32> %buffer, i32 zeroinitializer, i32 137216, i32 0)
  %v87 = mul i32 zeroinitializer, 96
  %v88 = add i32 %v87, %near
  %v89 = and i32 %v88, -4
  %v90 = add i32 %v89, -16
  %v91 = inttoptr i32 %v89 to ptr addrspace(6)
  %v92 = load <8 x i32>, ptr addrspace(6) %v91, align 4
  %v93 = inttoptr i32 %v90 to ptr addrspace(6)
  %v94 = load <4 x i32>, ptr addrspace(6) %v93, align 4
  %v95 = call float @llvm.amdgcn.image.sample.lz.2d(i32 1, float %v2, float %v2, <8 x i32> %v92, <4 x i32> %v94, i1 false, i32 0, i32 0)
  %v102 = add i32 zeroinitializer, %near
  %v103 = and i32 %v102, -4
  %v104 = add i32 %v103, 32
  br label %b7
b7:
  %v108 = inttoptr i32 zeroinitializer to ptr addrspace(6)
  %v109 = load <8 x i32>, ptr addrspace(6) %v108, align 4
  %v110 = inttoptr i32 %v104 to ptr addrspace(6)
  %v111 = load <4 x i32>, ptr addrspace(6) %v110, align 4
  %v112 = call float @llvm.amdgcn.image.sample.lz.2d(i32 1, float %v95, float %v95, <8 x i32> %v109, <4 x i32> %v111, i1 false, i32 0, i32 0)
  %v116 = icmp ne i32 %first, 0
  br i1 %v116, label %b10, label %b7
b10:
  call void @llvm.amdgcn.raw.buffer.store(float %v112, <4 x i32> %buffer, i32 zeroinitializer, i32 140288, i32 0)
  ret void
}
