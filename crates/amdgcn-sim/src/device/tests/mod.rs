//! Whole dispatches and rectangles, of code that LLVM's tools have made.

mod compute;
mod kernels;
mod pixels;

use amdgcn_isa::Target;

use super::{Code, Memory};
use crate::loader::Object;
use crate::testing::object_from;

/// 64 VGPRs or more, 64 SGPRs, and denormals kept.
const RSRC1: u32 = 0xf << 16 | 7 << 6 | 15;

/// Assembles instructions with `|` between them.
fn assemble(chip: &str, code: &str, memory: &mut Memory) -> Code {
    let source = format!(".type main,@function\nmain:\n{}\n.size main,.-main\n", code.replace('|', "\n"));
    let object = object_from("llvm-mc-22", &["-triple=amdgcn--", &format!("-mcpu={chip}")], &source);
    let object = Object::parse(&object).unwrap();
    Code::link(&object, object.function("main").unwrap(), Target::from_name(chip).unwrap(), memory).unwrap()
}

fn dwords(memory: &Memory, address: u64, count: usize) -> Vec<u32> {
    let mut bytes = vec![0; 4 * count];
    memory.read(address, &mut bytes).unwrap();
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}
