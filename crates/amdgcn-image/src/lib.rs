//! Internal to amdgcn-lower: the typed image operation and its rewrites.
