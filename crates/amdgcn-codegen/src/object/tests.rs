//! Hand-made programs, with llvm-mc as the judge of the bytes.

use std::io::Write;
use std::process::{Command, Stdio};

use amdgcn_ir::{CallingConvention, Function, Module};
use amdgcn_isa::{Inst, Opcode, Operand, RegRange, Target};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection};

use super::{Code, CodeObject, mesa, pal};
use crate::abi::Abi;
use crate::info::FunctionInfo;
use crate::launch::ConfigRegister;
use crate::machine::{Block, Program, Usage};

fn code_object(chip: &str, blocks: Vec<Vec<Inst>>) -> CodeObject {
    let target = Target::from_name(chip).unwrap();
    let program =
        Program { blocks: blocks.into_iter().map(|insts| Block { insts }).collect(), ..Program::default() };
    CodeObject::new(&Module::default(), target, vec![Code::new(program, target).unwrap()]).unwrap()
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

fn assert_llvm_mc_agrees(ours: &CodeObject, chip: &str) {
    let mut llvm_mc = Command::new("llvm-mc-22")
        .args(["-filetype=obj", "-triple=amdgcn--", "-mcpu", chip])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    llvm_mc.stdin.take().unwrap().write_all(ours.assembly().as_bytes()).unwrap();
    let [ours, theirs] = [ours.object(), llvm_mc.wait_with_output().unwrap().stdout].map(|bytes| {
        let file = ElfFile64::<Endianness>::parse(bytes.as_slice()).unwrap();
        file.section_by_name(".text").unwrap().data().unwrap().to_vec()
    });
    assert!(ours == theirs, "the code differs");
}

/// The word that the branch at `word` leads to, through any `s_branch` there.
fn destination(words: &[u32], word: usize) -> usize {
    let next = (word + 1).wrapping_add_signed((words[word] as i16).into());
    if words[next] >> 16 == 0xbf82 { destination(words, next) } else { next }
}

#[test]
fn far_branches_arrive_in_both_directions() {
    let (head, tail) = (mov(Operand::Const(1)), mov(Operand::Const(2)));
    let object = code_object("gfx1010", vec![vec![head, branch(2)], filler(70_000), vec![tail, branch(0)]]);
    let words = object.functions()[0].words();
    assert_eq!(destination(words, 1), words.len() - 2);
    assert_eq!(destination(words, words.len() - 1), 0);
    assert_llvm_mc_agrees(&object, "gfx1010");
}

#[test]
fn gfx10_1_avoids_the_faulty_branch_distance() {
    for (chip, distance) in [("gfx1010", 0x40), ("gfx1030", 0x3f)] {
        let object = code_object(chip, vec![vec![branch(2)], filler(0x3f), filler(1)]);
        assert_eq!(object.functions()[0].words()[0] & 0xffff, distance);
        assert_llvm_mc_agrees(&object, chip);
    }
}

/// The expected values are llc's for a function with these needs.
#[test]
fn registers_are_those_of_llc() {
    let code = |chip, convention, os| {
        let mut abi = Abi { os, ..Abi::default() };
        abi.lds.bytes = 1100;
        let info = FunctionInfo::new(&Function::new("f", convention), abi);
        let usage = Usage { scratch_bytes: 84, ..Usage::default() };
        Code::new(
            Program { info, sgprs: 31, vgprs: 21, usage, ..Program::default() },
            Target::from_name(chip).unwrap(),
        )
        .unwrap()
    };
    let values =
        |registers: Vec<ConfigRegister>| registers.iter().map(|register| register.value).collect::<Vec<_>>();
    for (chip, [rsrc1, rsrc2], scratch) in [
        ("gfx600", [0x2f_00c5, 0x2_8001], 0x6000),
        ("gfx802", [0x2f_02c5, 0x1_8001], 0x6000),
        ("gfx90a", [0x2f_0102, 0x1_8001], 0x6000),
        ("gfx1030", [0xe02f_0002, 0x1_8001], 0x3000),
        ("gfx1200", [0xe00f_0002, 0x1_8001], 0xb000),
    ] {
        let code = code(chip, CallingConvention::Compute, amdgcn_ir::Os::Unknown);
        assert_eq!(values(mesa::registers(&code)), [rsrc1, rsrc2, scratch, 0, 0], "{chip}");
    }
    let pixel = code("gfx1100", CallingConvention::Pixel, amdgcn_ir::Os::Pal);
    assert_eq!(values(pal::registers(&pixel)), [0x22f_0002, 0x201, 0, 0, 0x8000]);
}
