//! Variables, branches and loops.

use amdgcn_lower::shader::{Builder, Type, Value};

use super::host::{Host, INTEGERS, TYPES};

const DEEPEST: u32 = 3;

pub fn variable(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let which = host.below(TYPES.len());
    let (variable, value) = (host.variables[which], host.value(b, TYPES[which]));
    let old = b.get(variable);
    b.set(variable, value);
    host.log.push_str("variable");
    vec![old]
}

/// Takes a few steps whose values end with them, and gives one of the type `ty`.
fn nested(host: &mut Host, b: &mut Builder, counter: Option<Value>, ty: Type) -> Value {
    let outer = host.values.len();
    host.values.extend(counter);
    host.depth += 1;
    host.log.push('{');
    for _ in 0..if host.depth < DEEPEST { host.below(4) } else { 0 } {
        host.step(b);
    }
    let result = host.value(b, ty);
    host.log.push('}');
    host.depth -= 1;
    host.lost.extend(host.values.drain(outer..));
    result
}

pub fn structured(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let (condition, ty) = (condition(host, b), host.pick(&TYPES));
    match host.pick(&["if_then", "if_else", "for_range"]) {
        "if_then" => b.if_then(condition, |b| _ = nested(host, b, None, ty)),
        "if_else" => {
            let host = std::cell::RefCell::new(host);
            let arm = |b: &mut Builder| [nested(&mut host.borrow_mut(), b, None, ty)];
            return b.if_else(condition, arm, arm).into();
        }
        _ => {
            let (counter, end) = (host.ty(&INTEGERS), host.value(b, Type::U32));
            let (start, end) = (b.constant(counter, 0), b.and(end, 3));
            let end = b.convert(end, counter);
            b.for_range(start, end, host.number(2).wrapping_add(1), |b, index| {
                _ = nested(host, b, Some(index), ty)
            });
        }
    }
    Vec::new()
}

/// A loop of blocks, which each lane leaves after a few rounds, or else at its start. It may have two entries.
pub fn branch(host: &mut Host, b: &mut Builder) -> Vec<Value> {
    let ([first, second, after], rounds) = ([(); 3].map(|()| b.block()), b.variable(Type::U32));
    let (enters, other) = (condition(host, b), host.draw(&[second, after]));
    host.log.push_str(if other == second { "irreducible " } else { "loop " });
    b.branch(enters, first, other);
    b.switch_to(first);
    nested(host, b, None, Type::U32);
    if !host.errs() {
        b.jump(second);
    }
    b.switch_to(if host.errs() { first } else { second });
    let before = b.get(rounds);
    let done = b.add(before, 1);
    b.set(rounds, done);
    let limit = b.and(host.lane, 3);
    let repeats = b.lt(done, limit);
    b.branch(repeats, first, if host.errs() { second } else { after });
    b.switch_to(after);
    vec![b.get(rounds)]
}

fn condition(host: &mut Host, b: &mut Builder) -> Value {
    let x = host.value(b, Type::U32);
    let bit = b.and(x, host.pick(&[1, 4]));
    if host.errs() { bit } else { b.eq(bit, 0) }
}
