; RUN: amdgcn-lower verify -mcpu=gfx12-generic -O2 --max-vgprs 25 --check-allocation --seed 795174 --runs 2 %s

; Which of the two conditions is chosen is open, but both hold.
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_cs void @main(i32 inreg %first, <8 x i32> inreg %image, <4 x i32> inreg %buffer, ptr addrspace(4) inreg %images, ptr addrspace(4) inreg %table, ptr addrspace(1) inreg %global, i32 inreg %v1, half inreg %v3, float %v8)  {
b0:
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %own = shl i32 %low, 4
  %v45 = fcmp nsz ueq half %v3, %v3
  %v58 = call <3 x half> @llvm.amdgcn.image.sample.b.2d(i32 13, float zeroinitializer, float 0xC007E21880000000, float %v8, <8 x i32> %image, <4 x i32> zeroinitializer, i1 false, i32 0, i32 0)
  %v61 = extractelement <3 x half> %v58, i32 2
  %v89 = cmpxchg ptr addrspace(1) %global, i32 %v1, i32 zeroinitializer monotonic monotonic
  %v90 = extractvalue {i32, i1} %v89, 1
  %v124 = fcmp ult half %v61, 0xHAF26
  %v162 = select i1 %v124, i1 %v45, i1 %v90
  %v202 = zext i1 %v162 to i32
  call void @llvm.amdgcn.raw.buffer.store(i32 %v202, <4 x i32> %buffer, i32 %own, i32 158720, i32 0)
  ret void
}
