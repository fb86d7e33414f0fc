//! Hand-made programs, with llvm-mc as the judge of the bytes.

use std::io::Write;
use std::process::{Command, Stdio};

use amdgcn_ir::{AddressSpace, CallingConvention};
use amdgcn_isa::{Opcode, Operand, RegRange, Reloc, SymbolRef};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection};

use super::*;
use crate::info::FunctionInfo;
use crate::machine::{Block, Interface};
use amdgcn_ir::Function;

fn image(chip: &str, os: Os, blocks: Vec<Vec<Inst>>) -> Image {
    let target = Target::from_name(chip).unwrap();
    let program =
        Program { blocks: blocks.into_iter().map(|insts| Block { insts }).collect(), ..Program::default() };
    let code = |name| {
        Code::new(
            Program {
                info: FunctionInfo::of(&Function::new(name, CallingConvention::Pixel)),
                ..program.clone()
            },
            target,
        )
        .unwrap()
    };
    Image { target, os, globals: EntityMap::default(), functions: vec![code("main"), code("odd \"name\"\\")] }
}

fn branch(label: u32) -> Inst {
    Inst::new(Opcode::SCbranchScc0, &[], &[Operand::Label(label)])
}

fn mov(source: Operand) -> Inst {
    Inst::new(Opcode::SMovB32, &[RegRange::sgprs(0, 1)], &[source])
}

fn filler(dwords: usize) -> Vec<Inst> {
    vec![mov(Operand::Const(0)); dwords]
}

fn assert_llvm_mc_agrees(image: &Image, triple: &str, sections: &[&str]) {
    let mut llvm_mc = Command::new("llvm-mc-22")
        .args(["-filetype=obj", "-triple", triple, "-mcpu", image.target.chip().name()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    llvm_mc.stdin.take().unwrap().write_all(image.assembly().as_bytes()).unwrap();
    let objects = [image.object(), llvm_mc.wait_with_output().unwrap().stdout];
    let [ours, theirs] =
        objects.each_ref().map(|bytes| ElfFile64::<Endianness>::parse(bytes.as_slice()).unwrap());
    assert_eq!(ours.flags(), theirs.flags());
    for name in sections {
        let [ours, theirs] = [&ours, &theirs].map(|file| file.section_by_name(name).unwrap());
        assert!(ours.data() == theirs.data(), "{name} differs");
        let [ours, theirs] = [ours, theirs]
            .map(|it| it.relocations().map(|(at, it)| (at, it.flags(), it.addend())).collect::<Vec<_>>());
        assert_eq!(ours, theirs);
    }
}

/// The word that the branch at `word` leads to, through any `s_branch` there.
fn destination(words: &[u32], word: usize) -> usize {
    let next = (word + 1).wrapping_add_signed((words[word] as i16).into());
    if words[next] >> 16 == 0xbf82 { destination(words, next) } else { next }
}

#[test]
fn far_branches_arrive_in_both_directions() {
    let (head, tail) = (mov(Operand::Const(1)), mov(Operand::Const(2)));
    let image =
        image("gfx1010", Os::Unknown, vec![vec![head, branch(2)], filler(70_000), vec![tail, branch(0)]]);
    let words = image.functions[0].words();
    assert_eq!(destination(words, 1), words.len() - 2);
    assert_eq!(destination(words, words.len() - 1), 0);
    assert_llvm_mc_agrees(&image, "amdgcn--", &[".text"]);
}

#[test]
fn gfx10_1_avoids_the_faulty_branch_distance() {
    for (chip, distance) in [("gfx1010", 0x40), ("gfx1030", 0x3f)] {
        let image = image(chip, Os::Unknown, vec![vec![branch(2)], filler(0x3f), filler(1)]);
        assert_eq!(image.functions[0].words()[0] & 0xffff, distance);
        assert_llvm_mc_agrees(&image, "amdgcn--", &[".text"]);
    }
}

#[test]
fn symbols_are_relocated_as_llvm_mc_does_for_each_driver() {
    let reference = |id, reloc| mov(Operand::Symbol(SymbolRef { id, reloc, addend: 4 }));
    let insts = vec![
        reference(0, Reloc::Abs32Lo),
        reference(1, Reloc::Rel32Hi),
        reference(2, Reloc::Abs32Lo),
        reference(SCRATCH_RSRC_DWORD1, Reloc::Abs32Lo),
    ];
    for (triple, chip, settings) in [
        ("amdgcn-mesa-mesa3d", "gfx906", ".AMDGPU.config"),
        ("amdgcn--amdpal", "gfx1100", ".note"),
        ("amdgcn-amd-amdhsa", "gfx90a", ".AMDGPU.config"),
        ("amdgcn-amd-amdhsa", "gfx10-1-generic", ".AMDGPU.config"),
    ] {
        let mut image = image(chip, Os::of_triple(triple), vec![insts.clone()]);
        for (name, space, linkage) in [
            (
                "shown",
                AddressSpace::Constant,
                Linkage { visibility: amdgcn_ir::Visibility::Hidden, ..Linkage::default() },
            ),
            (
                "local",
                AddressSpace::Constant,
                Linkage { binding: amdgcn_ir::Binding::Internal, ..Linkage::default() },
            ),
            ("shared", AddressSpace::Lds, Linkage::default()),
        ] {
            let data = (space != AddressSpace::Lds).then(|| vec![1, 2, 3]);
            image.globals.push(Global { data, linkage, ..Global::new(name, space, 3, 8) });
        }
        assert_llvm_mc_agrees(&image, triple, &[".text", ".rodata", settings]);
    }
}

/// The expected values are llc's for a function with these needs.
#[test]
fn settings_are_those_of_llc() {
    let interface = Interface { scratch_bytes: 84, lds_bytes: 1100, ..Interface::default() };
    let program = Program { sgprs: 31, vgprs: 21, interface, ..Program::default() };
    let resources = |chip, convention| {
        Resources::new(
            &Program { info: FunctionInfo::of(&Function::new("f", convention)), ..program.clone() },
            Target::from_name(chip).unwrap(),
        )
    };
    let values = |settings: &[Setting]| settings.iter().map(|setting| setting.value).collect::<Vec<_>>();
    for (chip, compute, scratch) in [
        ("gfx600", [0x2f_00c5, 0x2_8001], 0x6000),
        ("gfx802", [0x2f_02c5, 0x1_8001], 0x6000),
        ("gfx90a", [0x2f_0102, 0x1_8001], 0x6000),
        ("gfx1030", [0xe02f_0002, 0x1_8001], 0x3000),
        ("gfx1200", [0xe00f_0002, 0x1_8381], 0xb000),
    ] {
        let resources = resources(chip, CallingConvention::Compute);
        assert_eq!(values(&resources.config(Os::Unknown)), [compute[0], compute[1], scratch, 0, 0], "{chip}");
    }
    assert_eq!(
        values(&resources("gfx1100", CallingConvention::Pixel).pal_registers()),
        [0x22f_0002, 0x201, 0, 0, 0x8000]
    );
}
