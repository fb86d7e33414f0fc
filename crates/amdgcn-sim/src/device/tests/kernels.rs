//! llc's kernels, started by their descriptors.

use std::path::Path;
use std::process::Command;

use amdgcn_isa::Target;

use super::dwords;
use crate::device::{Kernel, Memory, Options, Packet};
use crate::testing::object_from;

/// It has a recursive callee, a stack, a table of pointers to constants, a barrier, and reads its packet.
const SOURCE: &str = r#"
@five = addrspace(4) constant i32 5
@seven = addrspace(4) constant i32 7
@table = addrspace(4) constant [2 x ptr addrspace(4)] [ptr addrspace(4) @five, ptr addrspace(4) @seven]
@shared = internal addrspace(3) global i32 poison

define internal i32 @triangle(i32 %n) noinline {
  %slot = alloca i32, addrspace(5)
  store volatile i32 %n, ptr addrspace(5) %slot
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %last, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @triangle(i32 %less)
  %own = load volatile i32, ptr addrspace(5) %slot
  %sum = add i32 %rest, %own
  ret i32 %sum
last:
  ret i32 0
}

define amdgpu_kernel void @main(ptr addrspace(1) %out) {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %at_width = getelementptr i8, ptr addrspace(4) %packet, i64 12
  %width = load i32, ptr addrspace(4) %at_width
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  store i32 %group, ptr addrspace(3) @shared
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %same = load volatile i32, ptr addrspace(3) @shared
  %left = mul i32 %same, 24
  %column = add i32 %left, %x
  %is_odd = and i32 %x, 1
  %entry = getelementptr ptr addrspace(4), ptr addrspace(4) @table, i32 %is_odd
  %pointer = load ptr addrspace(4), ptr addrspace(4) %entry
  %factor = load i32, ptr addrspace(4) %pointer
  %sum = call i32 @triangle(i32 %y)
  %product = mul i32 %factor, %column
  %value = add i32 %product, %sum
  %row = mul i32 %y, %width
  %index = add i32 %row, %column
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %index
  store i32 %value, ptr addrspace(1) %place
  ret void
}
"#;

/// Links with the LLD that comes with Rust.
fn linked(object: &[u8]) -> Vec<u8> {
    let libraries = Command::new("rustc").args(["--print", "target-libdir"]).output().unwrap().stdout;
    let linker = Path::new(str::from_utf8(&libraries).unwrap().trim()).with_file_name("bin/rust-lld");
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("in"), object).unwrap();
    let arguments = ["-flavor", "gnu", "-shared", "--strip-all", "in", "-o", "out"];
    assert!(Command::new(linker).current_dir(&folder).args(arguments).status().unwrap().success());
    std::fs::read(folder.path().join("out")).unwrap()
}

#[test]
fn relocatable_and_linked_kernels_run_with_a_partial_last_group() {
    let (width, height) = (31, 4);
    let expected: Vec<u32> =
        (0..height).flat_map(|y| (0..width).map(move |x| (5 + x % 2 * 2) * x + y * (y + 1) / 2)).collect();
    for (chip, features) in
        [("gfx803", ""), ("gfx900", ""), ("gfx1030", "+wavefrontsize64"), ("gfx1100", ""), ("gfx1201", "")]
    {
        let flags = ["-mtriple=amdgcn-amd-amdhsa", &format!("-mcpu={chip}"), &format!("-mattr={features}")];
        let object = object_from("llc-22", &flags, SOURCE);
        for object in [linked(&object), object] {
            let mut memory = Memory::default();
            let kernel =
                Kernel::load(Target::from_name(chip).unwrap(), &object, "main", &mut memory).unwrap();
            let out = memory.allocate("out", (4 * width * height).into()).unwrap();
            let kernarg = memory.upload("the arguments", &out.to_le_bytes()).unwrap();
            let (grid, group_size, lds_bytes) = ([width, height, 1], [24, height, 1], kernel.lds_bytes());
            let packet = Packet { dimensions: 2, grid, group_size, kernarg, lds_bytes };
            kernel
                .dispatch(&memory, &packet, &Options::default())
                .unwrap_or_else(|error| panic!("{chip}: {error}"));
            assert_eq!(dwords(&memory, out, expected.len()), expected, "{chip}");
        }
    }
}
