use std::collections::HashMap;

use super::dice::{Dice, Lists, check};
use crate::analysis::{CfgInfo, Reconvergence, Uniformity};
use crate::{BinaryOp, Block, Builder, Function, IntPredicate, Op, Terminator, Type, Value};

/// Sums, phis and branches over a uniform parameter, a divergent one and constants.
fn program(dice: &mut Dice) -> Function {
    let mut function = dice.reducible_graph(10).function();
    let cfg = CfgInfo::new(&function).unwrap();
    let params = [true, false].map(|inreg| (function.add_param(Type::I32, 1, inreg).at(0), Function::ENTRY));
    let mut values: Vec<(Value, Block)> = params.to_vec();
    values.extend((1..4).map(|bits| (function.constant(Type::I32, bits), Function::ENTRY)));
    let pick = |dice: &mut Dice, values: &[(Value, Block)], block| {
        let in_scope: Vec<_> =
            values.iter().filter(|value| cfg.dominators().dominates(value.1, block)).collect();
        dice.pick(&in_scope).0
    };
    for block in function.blocks() {
        if function.preds(block).len() > 1 {
            let phi = function.add_phi(block, Type::I32);
            values.push((function.result(phi), block));
        }
        let mut build = Builder::new(&mut function, block);
        let [a, b, tested] = [(); 3].map(|()| pick(dice, &values, block));
        values.push((build.binary(BinaryOp::Add, a, b), block));
        let (bits, zero) = (build.binary_const(BinaryOp::And, tested, 3), build.i32(0));
        let condition = build.icmp(dice.pick(&[IntPredicate::Eq, IntPredicate::Ne]), bits, zero);
        function.terminator_operands_mut(block).fill(condition);
    }
    for block in function.blocks() {
        for (phi, pred) in function
            .phis(block)
            .to_vec()
            .into_iter()
            .flat_map(|phi| cfg.preds(block).iter().map(move |&pred| (phi, pred)))
        {
            function.set_phi_input(phi, pred, pick(dice, &values, pred));
        }
    }
    function
}

/// What one lane computes. Lanes run a block together if they are in the same iteration of each loop around it.
fn run_lane(function: &Function, cfg: &CfgInfo, lane: u64) -> HashMap<(Value, Vec<u32>), u64> {
    let mut values: HashMap<_, _> =
        function.params.iter().map(|param| param.values[0]).zip([6, lane]).collect();
    let (mut iterations, mut seen) = (HashMap::new(), HashMap::new());
    let (mut from, mut block) = (Function::ENTRY, Function::ENTRY);
    for _ in 0..60 {
        let count =
            if from != Function::ENTRY && cfg.is_back_edge(from, block) { iterations[&block] + 1 } else { 0 };
        iterations.insert(block, count);
        let read =
            |values: &HashMap<Value, u64>, value| function.as_const(value).unwrap_or_else(|| values[&value]);
        for inst in function.phis_and_insts(block) {
            let operand = |index: usize| read(&values, function.operands(inst)[index]);
            let result = match function.op(inst) {
                Op::Phi => operand(function.pred_index(block, from).unwrap()),
                Op::Binary(BinaryOp::Add) => operand(0).wrapping_add(operand(1)),
                Op::Binary(_) => operand(0) & operand(1),
                op => u64::from((operand(0) == operand(1)) == (op == Op::ICmp(IntPredicate::Eq))),
            };
            values.insert(function.result(inst), result);
            seen.insert(
                (function.result(inst), cfg.loops_around(block).map(|header| iterations[&header]).collect()),
                result,
            );
        }
        let next = match *function.terminator(block) {
            Terminator::Jump(target) => target,
            Terminator::Branch { condition, targets } => targets[usize::from(values[&condition] == 0)],
            _ => break,
        };
        (from, block) = (block, next);
    }
    seen
}

#[test]
fn lanes_that_run_together_agree_on_a_uniform_value() {
    check(8, |dice| {
        let function = program(dice);
        let cfg = CfgInfo::new(&function).unwrap();
        let uniformity = Uniformity::new(&function, &cfg).unwrap();
        let mut agreed = HashMap::new();
        let (mut has_uniform_phi, mut has_disagreed) = (false, false);
        for ((value, iterations), bits) in (0..4).flat_map(|lane| run_lane(&function, &cfg, lane)) {
            let agrees = *agreed.entry((value, iterations)).or_insert(bits) == bits;
            assert!(agrees || uniformity.is_divergent(value), "{value} in {function}");
            has_uniform_phi |=
                function.def_op(value).unwrap().0 == Op::Phi && !uniformity.is_divergent(value);
            has_disagreed |= !agrees;
        }
        has_uniform_phi && has_disagreed
    });
}

/// The divergent joins and the divergent loops.
fn sweep(succs: &[&[u32]], divergent: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let cfg = CfgInfo::new(&Lists(succs.iter().map(|succs| succs.to_vec()).collect())).unwrap();
    let sweep = Reconvergence::of_branches(&cfg, |block| divergent.contains(&block)).unwrap();
    let blocks = || 0..succs.len() as u32;
    (
        blocks().filter(|&block| sweep.is_divergent_join(block)).collect(),
        blocks().filter(|&block| sweep.is_divergent_loop(block)).collect(),
    )
}

#[test]
fn a_uniform_diamond_stays_uniform_inside_a_divergent_branch() {
    let succs: &[&[u32]] = &[&[1, 5], &[2, 3], &[4], &[4], &[5], &[]];
    assert_eq!(sweep(succs, &[0]), (vec![5], vec![]));
    assert_eq!(sweep(succs, &[1]), (vec![4], vec![]));
}

#[test]
fn a_uniform_break_under_a_divergent_branch_makes_the_loop_divergent() {
    let succs: &[&[u32]] = &[&[1], &[2, 3], &[3, 4], &[1], &[]];
    assert_eq!(sweep(succs, &[1]), (vec![3, 4], vec![1]));
    assert_eq!(sweep(succs, &[]), (vec![], vec![]));
}

#[test]
fn a_branch_that_closes_within_the_loop_leaves_it_uniform() {
    assert_eq!(sweep(&[&[1], &[2, 3], &[3], &[1, 4], &[]], &[1]), (vec![3], vec![]));
}
