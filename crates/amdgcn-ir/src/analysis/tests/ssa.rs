use std::collections::HashMap;

use super::dice::{check, path};
use crate::{Builder, Op, RegisterFile, Replacements, SsaUpdater, Type, Value, verify};

#[test]
fn each_read_finds_the_last_write_on_any_path() {
    check(5, |dice| {
        let (mut function, mut ssa) = (dice.graph(10).function(), SsaUpdater::default());
        let variables = [(); 3].map(|()| ssa.declare(Type::I32));
        // Each step sets a variable to a constant, or to another variable, whose value an instruction then reads.
        let mut steps = HashMap::<_, Vec<_>>::new();
        for block in function.blocks().rev() {
            for _ in 0..dice.below(4) {
                let (target, source) =
                    (dice.pick(&variables), (dice.below(2) == 1).then(|| dice.pick(&variables)));
                let value = match source {
                    Some(source) => ssa.read(&mut function, block, source),
                    None => function.constant(Type::I32, dice.bits()),
                };
                ssa.write(block, target, value);
                Builder::new(&mut function, block).value(
                    Op::Opaque(RegisterFile::Vector),
                    &[value],
                    Type::I32,
                );
                steps.entry(block).or_default().push((target, source));
            }
        }
        let mut replacements = Replacements::default();
        ssa.finish(&mut function, &mut replacements);
        replacements.apply(&mut function);
        assert_eq!(verify(&function), Ok(()));

        let (mut held, mut phis, mut has_read_phi) = (HashMap::new(), HashMap::new(), false);
        let evaluate =
            |phis: &HashMap<Value, _>, value| phis.get(&value).copied().unwrap_or(function.as_const(value));
        for (block, edge) in path(dice, &function) {
            let input = |&phi| (function.result(phi), evaluate(&phis, function.operands(phi)[edge]));
            phis.extend(function.phis(block).iter().map(input).collect::<Vec<_>>());
            for (&inst, &(target, source)) in
                function.insts(block).iter().zip(steps.get(&block).into_iter().flatten())
            {
                let read = function.operands(inst)[0];
                let found = evaluate(&phis, read);
                if let Some(source) = source {
                    assert_eq!(found, held.get(&source).copied().flatten(), "{inst} in {function}");
                    has_read_phi |= found.is_some() && phis.contains_key(&read);
                }
                held.insert(target, found);
            }
        }
        has_read_phi
    });
}
