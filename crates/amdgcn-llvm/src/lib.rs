//! Internal to amdgcn-lower: reads and rewrites LLVM IR.
