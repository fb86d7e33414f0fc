//! Internal to amdgcn-lower: from shader IR to machine code.
