//! The third way in: a host's own LLVM module.

use amdgcn_lower::Compiler;
use amdgcn_lower::inkwell::context::Context;
use amdgcn_lower::inkwell::memory_buffer::MemoryBuffer;
use amdgcn_lower::inkwell::module::Module;

use crate::{faults, target};

const GREEN: &str = "
    define amdgpu_ps float @green(<8 x i32> inreg %image, i32 %x) {
      %texel = call <4 x float> @llvm.amdgcn.image.load.1d(i32 15, i32 %x, <8 x i32> %image, i32 0, i32 0)
      %green = extractelement <4 x float> %texel, i32 1
      ret float %green
    }";

fn parse<'c>(context: &'c Context, text: &str) -> Module<'c> {
    let buffer = MemoryBuffer::create_from_memory_range_copy(format!("{text}\0").as_bytes(), "");
    context.create_module_from_ir(buffer).unwrap()
}

#[test]
fn a_module_gives_the_code_of_its_text_and_stays_as_it_is() {
    let (context, target) = (Context::create(), target("gfx1030"));
    let module = parse(&context, GREEN);
    let before = module.to_string();
    let binary = Compiler::default().compile_module(&module, &target).unwrap();
    assert!(binary.assembly().contains("image_load v0, v0, s[0:7] dmask:0x2"), "{}", binary.assembly());
    assert_eq!(binary.object(), Compiler::default().compile_ir(GREEN.as_bytes(), &target).unwrap().object());
    assert_eq!(module.to_string(), before);
}

#[test]
fn a_module_that_llvm_finds_invalid_is_an_error() {
    let context = Context::create();
    let module = parse(&context, GREEN);
    context.append_basic_block(module.get_function("green").unwrap(), "unfinished");
    let error = Compiler::default().compile_module(&module, &target("gfx1030")).unwrap_err();
    assert!(faults(error)[0].1.contains("terminator"));
}
