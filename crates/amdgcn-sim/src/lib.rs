//! Internal to amdgcn-lower: shader IR interpreter and wave simulator.
