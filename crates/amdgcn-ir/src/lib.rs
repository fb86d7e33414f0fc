//! Internal to amdgcn-lower: the shader IR.
