//! Makes a failing program smaller, one step at a time, for as long as it goes on failing.

use std::collections::{HashMap, HashSet};

use crate::program::{Exit, Program};

/// A way to make a program simpler. It may make it invalid, and then it fails otherwise and is dropped.
enum Step {
    /// Replaces a value with another; its instruction goes.
    Replace(String, String),
    /// Removes the instruction with this text, which has no result.
    Remove(String),
    /// Makes the block with this label always go to that one.
    Jump(usize, usize),
    RemoveParam(String),
    RemoveAttribute(String),
}

pub fn shrink(mut program: Program, still_fails: impl Fn(&Program) -> bool) -> Program {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        let mut text = program.to_string();
        for step in steps(&mut program) {
            let mut smaller = program.clone();
            apply(&mut smaller, &step);
            tidy(&mut smaller);
            let smaller_text = smaller.to_string();
            if size(&smaller_text) < size(&text) && still_fails(&smaller) {
                (program, text, has_changed) = (smaller, smaller_text, true);
            }
        }
    }
    program
}

fn size(text: &str) -> (usize, usize, usize) {
    (text.lines().count(), text.matches("%b").count(), text.len())
}

/// The names of the values in some text.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let end =
        |rest: &str| rest[1..].find(|it: char| !it.is_ascii_alphanumeric()).map_or(rest.len(), |at| at + 1);
    text.match_indices('%').map(move |(at, _)| &text[at..at + end(&text[at..])])
}

fn steps(program: &mut Program) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut types: HashMap<&str, &str> =
        program.params.iter().map(|param| (&*param.name, param.ty)).collect();
    for block in &program.blocks {
        let phis = block
            .phis
            .iter()
            .map(|phi| (&phi.name, phi.ty, phi.incoming.iter().map(|it| &*it.1).collect::<Vec<_>>()));
        let insts = block.insts.iter().map(|inst| (&inst.name, &*inst.ty, names(&inst.text).collect()));
        for (name, ty, operands) in phis.chain(insts).filter(|(name, ..)| !name.is_empty()) {
            // Before GFX10 a descriptor serves one dimension, so no other can stand for it.
            if ty == "<8 x i32>" {
                continue;
            }
            types.insert(name, ty);
            let params = program.params.iter().rev().map(|param| &*param.name);
            let alike = operands.into_iter().chain(params).filter(|other| types.get(other) == Some(&ty));
            // A null pointer would make unrelated accesses meet.
            let zero = (!ty.starts_with("ptr")).then_some("zeroinitializer");
            steps.extend(alike.chain(zero).map(|other| Step::Replace(name.clone(), other.into())));
        }
        steps.extend(block.insts.iter().map(|inst| Step::Remove(inst.text.clone())));
    }
    for block in program.blocks.iter().rev().filter(|block| block.exit.targets().len() > 1) {
        steps.extend(block.exit.targets().iter().map(|&target| Step::Jump(block.label, target)));
    }
    steps.reverse();
    steps.extend(program.params.iter().map(|param| Step::RemoveParam(param.name.clone())));
    steps.extend(program.attributes.iter().cloned().map(Step::RemoveAttribute));
    steps
}

fn apply(program: &mut Program, step: &Step) {
    let used = used_names(program);
    match step {
        Step::Replace(name, other) => replace(program, name, other),
        Step::Remove(text) => {
            for block in &mut program.blocks {
                block.insts.retain(|inst| inst.text != *text || used.contains(&inst.name));
            }
        }
        Step::Jump(from, to) => {
            let block = program
                .blocks
                .iter_mut()
                .find(|block| block.label == *from && block.exit.targets().contains(to));
            block.into_iter().for_each(|block| block.exit = Exit::Jump(*to));
        }
        Step::RemoveParam(name) => program.params.retain(|param| param.name != *name || used.contains(name)),
        Step::RemoveAttribute(text) => program.attributes.retain(|other| other != text),
    }
}

fn used_names(program: &mut Program) -> HashSet<String> {
    program.uses().flat_map(|text| names(text).map(str::to_owned).collect::<Vec<_>>()).collect()
}

fn replace(program: &mut Program, name: &str, other: &str) {
    for text in program.uses() {
        let is_whole = |&(at, _): &(usize, &str)| names(&text[at..]).next() == Some(name);
        let places: Vec<usize> = text.rmatch_indices(name).filter(is_whole).map(|(at, _)| at).collect();
        places.into_iter().for_each(|at| text.replace_range(at..at + name.len(), other));
    }
}

/// Removes unreachable blocks and unused values, and joins blocks that only follow each other.
fn tidy(program: &mut Program) {
    let (mut edges, mut pending) = (HashSet::new(), vec![0]);
    while let Some(label) = pending.pop() {
        let targets =
            program.blocks.iter().filter(|block| block.label == label).flat_map(|block| block.exit.targets());
        pending.extend(targets.filter(|&&target| edges.insert((label, target))));
    }
    let preds = |label: usize| edges.iter().filter(|edge| edge.1 == label).count();
    program.blocks.retain(|block| block.label == 0 || preds(block.label) > 0);
    for block in &mut program.blocks {
        let label = block.label;
        block
            .phis
            .iter_mut()
            .for_each(|phi| phi.incoming.retain(|&(from, _)| edges.contains(&(from, label))));
    }
    for index in (1..program.blocks.len()).rev() {
        let label = program.blocks[index].label;
        let only_pred = program.blocks[..index]
            .iter()
            .position(|block| matches!(block.exit, Exit::Jump(to) if to == label));
        if let Some(pred) = only_pred.filter(|_| preds(label) == 1) {
            join(program, pred, index);
        }
    }
    let mut count = usize::MAX;
    loop {
        let used = used_names(program);
        if std::mem::replace(&mut count, used.len()) == used.len() {
            break;
        }
        for block in &mut program.blocks {
            block.phis.retain(|phi| used.contains(&phi.name));
            block.insts.retain(|inst| {
                inst.name.is_empty() || inst.text.contains("atomic") || used.contains(&inst.name)
            });
        }
    }
}

fn join(program: &mut Program, first: usize, second: usize) {
    while let Some(phi) = program.blocks[second].phis.pop() {
        replace(program, &phi.name, &phi.incoming[0].1);
    }
    let (second, label) = (program.blocks.remove(second), program.blocks[first].label);
    program.blocks[first].insts.extend(second.insts);
    program.blocks[first].exit = second.exit;
    let incoming =
        program.blocks.iter_mut().flat_map(|block| &mut block.phis).flat_map(|phi| &mut phi.incoming);
    incoming.filter(|(from, _)| *from == second.label).for_each(|(from, _)| *from = label);
}
