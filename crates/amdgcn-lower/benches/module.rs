//! Prints the CPU seconds from modules in memory to the bytes of their objects, as a driver spends them.
//! `cargo xtask bench` runs it beside llc. The arguments are a chip and `.ll` files.

use std::error::Error;
use std::hint::black_box;
use std::time::Duration;

use amdgcn_lower::inkwell::context::Context;
use amdgcn_lower::inkwell::memory_buffer::MemoryBuffer;
use amdgcn_lower::{Compiler, Target};
use rustix::time::{ClockId, clock_gettime};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(chip) = arguments.next() else { return Ok(()) };
    let (target, mut compiler, mut total) = (Target::new(&chip)?, Compiler::default(), Duration::ZERO);
    let cpu_time = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime));
    for path in arguments {
        let context = Context::create();
        let module = context.create_module_from_ir(MemoryBuffer::create_from_file(path.as_ref())?)?;
        let start = cpu_time()?;
        black_box(compiler.compile_module(&module, &target)?.object());
        total += cpu_time()? - start;
    }
    println!("{}", total.as_secs_f64());
    Ok(())
}
