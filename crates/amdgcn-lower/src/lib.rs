//! Compiles shaders and their image operations to AMD GPU machine code.
