; Every `atomicrmw` and `cmpxchg`, with lanes that meet at one address and in one dword.
;
; RUN: check() { sed "s/SPACE/$1/g; s/INT/$2/g; s/FLOAT/$3/g" %s > %t.ll && amdgcn-lower verify -mcpu=$4 --runs 3 %t.ll; }; \
; RUN:   check 1 i8 half gfx600 && check 1 i64 '<2 x float>' gfx900 && check 0 i32 float gfx803 && \
; RUN:   check 3 i16 '<2 x half>' gfx1200 && check 3 i32 float gfx700 && check 0 i64 '<4 x half>' gfx1030 && \
; RUN:   check 7 i32 float gfx1200 && check 7 i16 double gfx1010 && check 3 i64 double gfx90a

define amdgpu_cs void @integers(ptr addrspace(1) inreg %out, ptr addrspace(SPACE) inreg %base, i32 %index, INT %data) {
  %few = and i32 %index, 7
  %at = getelementptr INT, ptr addrspace(SPACE) %base, i32 %few
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %xchg.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 0
  %xchg = atomicrmw xchg ptr addrspace(SPACE) %xchg.at, INT %data monotonic
  %xchg.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 0, i32 %lane
  store INT %xchg, ptr addrspace(1) %xchg.out
  %add.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 1
  %add = atomicrmw add ptr addrspace(SPACE) %add.at, INT %data monotonic
  %add.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 1, i32 %lane
  store INT %add, ptr addrspace(1) %add.out
  %sub.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 2
  %sub = atomicrmw sub ptr addrspace(SPACE) %sub.at, INT %data monotonic
  %sub.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 2, i32 %lane
  store INT %sub, ptr addrspace(1) %sub.out
  %and.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 3
  %and = atomicrmw and ptr addrspace(SPACE) %and.at, INT %data monotonic
  %and.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 3, i32 %lane
  store INT %and, ptr addrspace(1) %and.out
  %nand.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 4
  %nand = atomicrmw nand ptr addrspace(SPACE) %nand.at, INT %data monotonic
  %nand.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 4, i32 %lane
  store INT %nand, ptr addrspace(1) %nand.out
  %or.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 5
  %or = atomicrmw or ptr addrspace(SPACE) %or.at, INT %data monotonic
  %or.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 5, i32 %lane
  store INT %or, ptr addrspace(1) %or.out
  %xor.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 6
  %xor = atomicrmw xor ptr addrspace(SPACE) %xor.at, INT %data monotonic
  %xor.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 6, i32 %lane
  store INT %xor, ptr addrspace(1) %xor.out
  %max.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 7
  %max = atomicrmw max ptr addrspace(SPACE) %max.at, INT %data monotonic
  %max.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 7, i32 %lane
  store INT %max, ptr addrspace(1) %max.out
  %min.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 8
  %min = atomicrmw min ptr addrspace(SPACE) %min.at, INT %data monotonic
  %min.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 8, i32 %lane
  store INT %min, ptr addrspace(1) %min.out
  %umax.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 9
  %umax = atomicrmw umax ptr addrspace(SPACE) %umax.at, INT %data monotonic
  %umax.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 9, i32 %lane
  store INT %umax, ptr addrspace(1) %umax.out
  %umin.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 10
  %umin = atomicrmw umin ptr addrspace(SPACE) %umin.at, INT %data monotonic
  %umin.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 10, i32 %lane
  store INT %umin, ptr addrspace(1) %umin.out
  %uinc_wrap.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 11
  %uinc_wrap = atomicrmw uinc_wrap ptr addrspace(SPACE) %uinc_wrap.at, INT %data monotonic
  %uinc_wrap.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 11, i32 %lane
  store INT %uinc_wrap, ptr addrspace(1) %uinc_wrap.out
  %udec_wrap.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 12
  %udec_wrap = atomicrmw udec_wrap ptr addrspace(SPACE) %udec_wrap.at, INT %data monotonic
  %udec_wrap.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 12, i32 %lane
  store INT %udec_wrap, ptr addrspace(1) %udec_wrap.out
  %usub_cond.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 13
  %usub_cond = atomicrmw usub_cond ptr addrspace(SPACE) %usub_cond.at, INT %data monotonic
  %usub_cond.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 13, i32 %lane
  store INT %usub_cond, ptr addrspace(1) %usub_cond.out
  %usub_sat.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 14
  %usub_sat = atomicrmw usub_sat ptr addrspace(SPACE) %usub_sat.at, INT %data monotonic
  %usub_sat.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 14, i32 %lane
  store INT %usub_sat, ptr addrspace(1) %usub_sat.out
  ret void
}

define amdgpu_cs void @floats(ptr addrspace(1) inreg %out, ptr addrspace(SPACE) inreg %base, i32 %index, FLOAT %data) {
  %few = and i32 %index, 7
  %at = getelementptr FLOAT, ptr addrspace(SPACE) %base, i32 %few
  %lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %fadd.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 0
  %fadd = atomicrmw fadd ptr addrspace(SPACE) %fadd.at, FLOAT %data monotonic
  %fadd.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 0, i32 %lane
  store FLOAT %fadd, ptr addrspace(1) %fadd.out
  %fsub.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 1
  %fsub = atomicrmw fsub ptr addrspace(SPACE) %fsub.at, FLOAT %data monotonic
  %fsub.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 1, i32 %lane
  store FLOAT %fsub, ptr addrspace(1) %fsub.out
  %fmin.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 2
  %fmin = atomicrmw fmin ptr addrspace(SPACE) %fmin.at, FLOAT %data monotonic
  %fmin.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 2, i32 %lane
  store FLOAT %fmin, ptr addrspace(1) %fmin.out
  %fmax.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 3
  %fmax = atomicrmw fmax ptr addrspace(SPACE) %fmax.at, FLOAT %data monotonic
  %fmax.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 3, i32 %lane
  store FLOAT %fmax, ptr addrspace(1) %fmax.out
  %fminimum.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 4
  %fminimum = atomicrmw fminimum ptr addrspace(SPACE) %fminimum.at, FLOAT %data monotonic
  %fminimum.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 4, i32 %lane
  store FLOAT %fminimum, ptr addrspace(1) %fminimum.out
  %fmaximum.at = getelementptr [64 x i8], ptr addrspace(SPACE) %at, i32 5
  %fmaximum = atomicrmw fmaximum ptr addrspace(SPACE) %fmaximum.at, FLOAT %data monotonic
  %fmaximum.out = getelementptr [64 x i64], ptr addrspace(1) %out, i32 5, i32 %lane
  store FLOAT %fmaximum, ptr addrspace(1) %fmaximum.out
  ret void
}

define amdgpu_cs void @compare(ptr addrspace(1) %out, ptr addrspace(SPACE) %at, INT %data, i1 %hits) {
  %seen = load atomic INT, ptr addrspace(SPACE) %at monotonic, align 8
  %guess = select i1 %hits, INT %seen, INT %data
  %result = cmpxchg ptr addrspace(SPACE) %at, INT %guess, INT %data seq_cst monotonic, align 8
  store { INT, i1 } %result, ptr addrspace(1) %out
  ret void
}

define amdgpu_cs void @private(ptr addrspace(1) %out, INT %start, INT %data) {
  %slot = alloca INT, addrspace(5)
  store INT %start, ptr addrspace(5) %slot
  %old = atomicrmw nand ptr addrspace(5) %slot, INT %data seq_cst
  %new = load INT, ptr addrspace(5) %slot
  %both = xor INT %old, %new
  store INT %both, ptr addrspace(1) %out
  ret void
}

; The loop runs while the helper lanes are on for the sample.
define amdgpu_ps float @helpers(<8 x i32> inreg %image, <4 x i32> inreg %sampler, ptr addrspace(1) inreg %at, float %x, INT %data) {
  %old = atomicrmw nand ptr addrspace(1) %at, INT %data monotonic
  %texel = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 1, float %x, <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  ret float %texel
}
