; A half that is widened and narrowed again may come back as the signalling NaN that it was.
; RUN: amdgcn-lower verify -mcpu=gfx1032 %s

define amdgpu_cs void @main(ptr addrspace(1) %out, i16 %payload) {
  %low = and i16 %payload, 511
  %bits = or i16 %low, 31745
  %nan = bitcast i16 %bits to half
  %wide = fpext half %nan to float
  %narrow = fptrunc float %wide to half
  store half %narrow, ptr addrspace(1) %out
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i16 %low, ptr addrspace(1) %next
  ret void
}
