//! Random programs through the spiller and the assignment, and faults that the checker must find.

mod programs;

use amdgcn_ir::{Context, Module, Options};
use amdgcn_isa::{self as isa, RegRange, Target};
use proptest::prelude::*;

use super::assign::assign_in_place;
use super::check::{check_assignment, check_spilling};
use super::pool::RegPool;
use super::{assign_sgprs, assign_vgprs, spill_sgprs, spill_vgprs};
use crate::mir::verify::verify;
use crate::mir::{Function, Inst, Op, Operand, RegFile};

fn context<'m>(module: &'m Module, chip: &str, limit: u16) -> Context<'m> {
    let mut options = Options::default();
    (options.check_allocation, options.max_vgprs, options.max_sgprs) = (true, Some(limit), Some(limit));
    Context::new(module, Target::from_name(chip).unwrap(), options, Vec::new())
}

fn spill(function: &mut Function, file: RegFile, cx: &Context<'_>) {
    if file == RegFile::Sgpr { spill_sgprs(function, cx) } else { spill_vgprs(function, cx) }.unwrap();
    verify(function).unwrap();
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.insts)
}

fn files() -> impl Strategy<Value = (RegFile, &'static str)> {
    // gfx90a aligns its VGPR tuples.
    prop::sample::select(
        &[(RegFile::Vgpr, "gfx1030"), (RegFile::Vgpr, "gfx90a"), (RegFile::Sgpr, "gfx1030")][..],
    )
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(500) })]

    /// The passes run the checker themselves.
    #[test]
    fn any_program_fits_a_tiny_file((file, chip) in files(), limit in 1..32u16, variables in 1..48usize,
                                    choices in prop::collection::vec(any::<u8>(), 0..600)) {
        let module = Module::default();
        let (cx, mut function) = (context(&module, chip, limit), programs::generate(file, variables, &choices));
        verify(&function).unwrap();
        spill(&mut function, file, &cx);
        match if file == RegFile::Sgpr { assign_sgprs(&mut function, &cx) } else { assign_vgprs(&mut function, &cx) } {
            Ok(()) => prop_assert!(function.sgprs.max(function.vgprs) <= limit),
            Err(error) => prop_assert!(!error.is_internal && limit < programs::WIDEST, "{error}"),
        }
    }

    #[test]
    fn what_fits_is_not_spilled((file, chip) in files(), variables in 1..20usize,
                                choices in prop::collection::vec(any::<u8>(), 0..300)) {
        let module = Module::default();
        let mut function = programs::generate(file, variables, &choices);
        // A loop keeps the variables of its entry alive beside its own, and loops nest four deep.
        spill(&mut function, file, &context(&module, chip, 5 * variables as u16 + programs::WIDEST));
        prop_assert!(insts(&function).all(|inst| inst.spill_slot().is_none()));
    }
}

/// A function with loops and branches that spills a good deal in 12 VGPRs. No variable of it is undefined,
/// which would make any content right.
fn sample() -> Function {
    let noise = (0..900u32).map(|index| (index.wrapping_mul(0x9e37_79b9) >> 19) as u8);
    let choices: Vec<u8> = noise.filter(|choice| choice % 16 != 7 && choice % 11 != 7).collect();
    programs::generate(RegFile::Vgpr, 24, &choices)
}

/// Plants a fault at each instruction that `plant` takes, one at a time. The check must find them all.
fn assert_all_found(
    right: &Function,
    plant: impl Fn(&mut Vec<Inst>, usize) -> bool,
    check: impl Fn(&Function) -> Result<(), String>,
) {
    check(right).unwrap();
    let mut planted = 0;
    for (id, block) in right.blocks.iter().enumerate() {
        for index in 0..block.insts.len() {
            let mut insts = block.insts.clone();
            if plant(&mut insts, index) {
                let mut wrong = right.clone();
                wrong.blocks[id].insts = insts;
                assert!(check(&wrong).is_err(), "the fault at instruction {index} of bb{id} was missed");
                planted += 1;
            }
        }
    }
    assert!(planted > 0, "there is no place for this fault");
}

/// Writes a constant that the sample never has.
fn clobber(def: Operand) -> Inst {
    Inst::new(Op::Move, &[def], &[Operand::constant(0xdead)])
}

#[test]
fn the_checker_finds_faults_of_spilling() {
    let (module, before) = (Module::default(), sample());
    let mut after = before.clone();
    spill(&mut after, RegFile::Vgpr, &context(&module, "gfx1030", 12));
    let check = |function: &Function| check_spilling(&before, function, RegFile::Vgpr);
    // A fault in any other reload can be harmless: it may feed a slot that holds the value already.
    let is_read_next = |insts: &[Inst], index: usize| {
        insts[index].op == Op::Reload
            && insts[index + 1].opcode().is_some()
            && insts[index + 1].srcs.contains(&insts[index].defs[0])
    };
    let lose =
        |insts: &mut Vec<Inst>, index| is_read_next(insts, index).then(|| insts.remove(index)).is_some();
    let misread = |insts: &mut Vec<Inst>, index| {
        is_read_next(insts, index).then(|| insts[index].srcs[0] = Operand::constant(9999)).is_some()
    };
    let overwrite_slot = |insts: &mut Vec<Inst>, index| {
        let overwrites = is_read_next(insts, index);
        if overwrites {
            let (value, slot) = (insts[index].defs[0], insts[index].srcs[0]);
            insts.splice(index..index, [clobber(value), Inst::new(Op::Spill, &[], &[value, slot])]);
        }
        overwrites
    };
    assert_all_found(&after, lose, check);
    assert_all_found(&after, misread, check);
    assert_all_found(&after, overwrite_slot, check);
    after.blocks[0].insts.retain(|inst| inst.op != Op::Spill);
    assert!(check(&after).is_err());
}

#[test]
fn the_checker_finds_faults_of_assignment() {
    let (module, before) = (Module::default(), sample());
    let cx = context(&module, "gfx1030", 128);
    let (pool, mut after) = (RegPool::new(&before, RegFile::Vgpr, &cx), before.clone());
    let unused = assign_in_place(&mut after, pool, &cx).unwrap() as u16;
    let check = |function: &Function| check_assignment(&before, function, &pool);
    let is_arithmetic = |inst: &Inst| inst.opcode() == Some(isa::Opcode::VXorB32);
    let misread = |insts: &mut Vec<Inst>, index: usize| {
        is_arithmetic(&insts[index])
            .then(|| insts[index].srcs[0] = RegRange::vgprs(unused, 1).into())
            .is_some()
    };
    let overwrite = |insts: &mut Vec<Inst>, index: usize| {
        is_arithmetic(&insts[index]).then(|| insts.insert(index, clobber(insts[index].srcs[1]))).is_some()
    };
    let untie = |insts: &mut Vec<Inst>, index: usize| {
        let Inst { tied: [Some(_), ..], defs, .. } = &mut insts[index] else { return false };
        let Operand::Fixed(isa::Operand::Reg(range)) = defs[0] else { return false };
        defs[0] = RegRange::vgprs(unused, range.count).into();
        true
    };
    assert_all_found(&after, misread, check);
    assert_all_found(&after, overwrite, check);
    assert_all_found(&after, untie, check);
    after.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| inst.op != Op::Move));
    assert!(check(&after).is_err());
}
