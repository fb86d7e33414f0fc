//! The library starts no thread and no process unless it is asked to.
//!
//! Both are counted for the whole process, so this test has one to itself.

#![cfg(target_os = "linux")]

use std::process::Command;
use std::{fs, thread};

use amdgcn_lower::run::Device;
use amdgcn_lower::shader::{Builder, Builtin, Stage, Type};
use amdgcn_lower::{Compiler, Error, Target};

/// The number of threads that `work` starts, and whether it runs a process.
fn started_by(work: impl FnOnce()) -> (u64, bool) {
    // Ids are handed out in turn, so they count threads that have ended too.
    let next_id = || {
        let id = format!("{:?}", thread::spawn(|| {}).thread().id());
        id.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<u64>().unwrap()
    };
    let page_faults_of_children = || {
        let status = fs::read_to_string("/proc/self/stat").unwrap();
        status.rsplit_once(") ").unwrap().1.split(' ').nth(8).unwrap().to_owned()
    };
    let (id, faults) = (next_id(), page_faults_of_children());
    work();
    (next_id() - id - 1, page_faults_of_children() != faults)
}

fn use_the_library() -> Result<(), Error> {
    let (target, mut compiler) = (Target::new("gfx1100")?, Compiler::default());
    let mut b = Builder::new("main", Stage::Compute([64, 1, 1]), &target);
    let buffer = [(); 4].map(|()| b.user_data(Type::U32));
    let (group, offset) = (b.builtin(Builtin::WorkgroupId(0)), b.u32(0));
    b.store(buffer, offset, group);
    let shader = b.finish(&[])?;
    let binary = compiler.compile(&shader)?;
    shader.verify(&binary)?;
    let mut device = Device::new(&target);
    let output = device.buffer(&[0; 4])?;
    device.dispatch(&binary.functions()[0], &output.descriptor(), [64, 1, 1])?;
    #[cfg(feature = "llvm22")]
    {
        let ir =
            b"define amdgpu_ps float @a() { ret float 1.0 }\n define amdgpu_vs float @b() { ret float 2.0 }";
        compiler.compile_ir(ir, &target)?.object();
        compiler.rewrite_ir(ir, &target)?;
    }
    Ok(())
}

#[test]
fn the_library_works_on_the_callers_thread() {
    assert_eq!(started_by(|| use_the_library().unwrap()), (0, false));
    assert_eq!(started_by(|| thread::spawn(|| {}).join().unwrap()), (1, false));
    assert_eq!(started_by(|| _ = Command::new("true").status().unwrap()), (0, true));
}
