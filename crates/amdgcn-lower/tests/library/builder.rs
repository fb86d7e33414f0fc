//! The second way in.

use amdgcn_lower::image::{Dim, ImageOp};
use amdgcn_lower::shader::{BinaryOp, Builder, Builtin, Shader, Stage, Type, UnaryOp, Value};
use amdgcn_lower::{Compiler, Target};

use crate::{faults, target};

fn compute(target: &Target) -> (Builder, [Value; 4]) {
    let mut b = Builder::new("main", Stage::Compute([64, 1, 1]), target);
    let buffer = [(); 4].map(|()| b.user_data(Type::U32));
    (b, buffer)
}

/// Stores a value, and gives the assembly.
fn stored(value: impl FnOnce(&mut Builder) -> Value) -> String {
    let (mut b, buffer) = compute(&target("gfx1030"));
    let (offset, value) = (b.u32(0), value(&mut b));
    b.store(buffer, offset, value);
    Compiler::default().compile(&b.finish(&[]).unwrap()).unwrap().assembly()
}

/// Sums the numbers below the lane's own, in a loop.
fn triangle(target: &Target) -> Shader {
    let (mut b, buffer) = compute(target);
    let (lane, zero, one) = (b.builtin(Builtin::LocalId(0)), b.u32(0), b.u32(1));
    let [count, sum, step] = [zero, zero, one].map(|initial| {
        let variable = b.variable(Type::U32);
        b.set(variable, initial);
        variable
    });
    let [test, body, end] = [(); 3].map(|()| b.block());
    b.jump(test);
    b.switch_to(test);
    let so_far = b.get(count);
    let goes_on = b.binary(BinaryOp::Lt, so_far, lane);
    b.branch(goes_on, body, end);
    b.switch_to(body);
    for (variable, addend) in [(sum, count), (count, step)] {
        let (old, more) = (b.get(variable), b.get(addend));
        let new = b.binary(BinaryOp::Add, old, more);
        b.set(variable, new);
    }
    b.jump(test);
    b.switch_to(end);
    let (total, two) = (b.get(sum), b.u32(2));
    let offset = b.binary(BinaryOp::Shl, lane, two);
    b.store(buffer, offset, total);
    b.finish(&[]).unwrap()
}

#[test]
fn threads_share_a_target_and_get_the_same_code() {
    let target = target("gfx1100");
    let code = || Compiler::default().compile(&triangle(&target)).unwrap().functions()[0].clone();
    let (theirs, ours) = std::thread::scope(|scope| (scope.spawn(code).join().unwrap(), code()));
    assert_eq!(theirs, ours);
}

#[test]
fn a_compiler_gives_the_same_code_each_time() {
    let (mut compiler, shaders) =
        (Compiler::default(), ["gfx900", "gfx1200", "gfx900"].map(|chip| triangle(&target(chip))));
    let objects = shaders.map(|shader| compiler.compile(&shader).unwrap().object());
    assert_eq!(objects[0], objects[2]);
}

#[test]
fn verify_tells_a_shader_from_another() {
    let (target, mut compiler) = (target("gfx1030"), Compiler::default());
    let (shader, empty) = (triangle(&target), compute(&target).0.finish(&[]).unwrap());
    shader.verify(&compiler.compile(&shader).unwrap()).unwrap();
    assert!(shader.verify(&compiler.compile(&empty).unwrap()).is_err());
    assert!(empty.verify(&compiler.compile(&shader).unwrap()).is_err());
}

#[test]
fn a_shader_that_writes_nothing_verifies() {
    for stage in [Stage::Pixel, Stage::Compute([1; 3]), Stage::Kernel([1; 3])] {
        let shader = Builder::new("main", stage, &target("gfx1030")).finish(&[]).unwrap();
        shader.verify(&Compiler::default().compile(&shader).unwrap()).unwrap();
    }
}

/// Constants fold, so the stored bits show which operation each type selects.
#[test]
fn the_type_decides_what_an_operation_means() {
    use {BinaryOp::*, Type::*};
    let minus = |number: u32| u64::from(number.wrapping_neg());
    let cases = [
        (Div, I32, minus(7000), 7, "0xfffffc18"),
        (Div, U32, minus(7000), 7, "0x249245"),
        (Rem, I32, minus(7100), 1000, "0xffffff9c"),
        (Shr, I32, minus(4096), 36, "0xffffff00"),
        (Shr, U32, minus(4096), 4, "0xfffff00"),
        (Min, I32, minus(4096), 100, "0xfffff000"),
        (Min, U32, minus(4096), 100, "0x64"),
        (Shl, U16, 0x101, 17, "0x202"),
    ];
    for (op, ty, left, right, expected) in cases {
        let assembly = stored(|b| {
            let (left, right) = (b.constant(ty, left), b.constant(ty, right));
            let result = b.binary(op, left, right);
            b.convert(result, U32)
        });
        assert!(assembly.contains(expected), "{op:?} of {ty:?}: {assembly}");
    }
}

#[test]
fn a_variable_keeps_the_value_of_the_path_that_was_taken() {
    for (condition, expected) in [(0, "0x1111"), (1, "0x2222")] {
        let assembly = stored(|b| {
            let (variable, [then, end]) = (b.variable(Type::U32), [(); 2].map(|()| b.block()));
            let (before, inside, condition) =
                (b.u32(0x1111), b.u32(0x2222), b.constant(Type::Bool, condition));
            b.set(variable, before);
            b.branch(condition, then, end);
            b.switch_to(then);
            b.set(variable, inside);
            b.jump(end);
            b.switch_to(end);
            b.get(variable)
        });
        assert!(assembly.contains(expected), "{assembly}");
    }
}

#[test]
fn every_wrong_step_is_reported_with_its_location() {
    let (mut b, _) = compute(&target("gfx803"));
    let (float, int, foreign) = (b.f32(1.0), b.u32(1), compute(&target("gfx803")).0.u32(1));
    let steps: [&dyn Fn(&mut Builder) -> Value; 6] = [
        &|b| b.binary(BinaryOp::Add, float, int),
        &|b| b.unary(UnaryOp::Sqrt, int),
        &|b| b.unary(UnaryOp::Not, foreign),
        &|b| b.builtin(Builtin::FrontFacing),
        &|b| b.image(&ImageOp::load(Dim::D1, &[float]), [int; 8], None, Type::F32)[0],
        &|b| b.image(&ImageOp::sample(Dim::D1, &[float]), [int; 8], None, Type::F32)[0],
    ];
    for (location, step) in (10..).zip(steps) {
        b.set_location(location);
        step(&mut b);
    }
    let expected = [
        "`binary`: the second operand must be F32, not U32",
        "`unary`: Sqrt does not take U32",
        "`unary`: the value belongs to another builder",
        "`builtin`: a compute shader has no FrontFacing",
        "`image`: `x` must be U32, not F32",
        "`image`: `image_sample` needs a sampler",
    ];
    let expected: Vec<_> = (10..).map(Some).zip(expected.map(String::from)).collect();
    assert_eq!(faults(b.finish(&[]).unwrap_err()), expected);
}

#[test]
fn a_value_cannot_leave_a_branch_but_in_a_variable() {
    let (mut b, buffer) = compute(&target("gfx1030"));
    let ([then, end], lane) = ([(); 2].map(|()| b.block()), b.builtin(Builtin::LocalId(0)));
    let is_late = b.convert(lane, Type::Bool);
    b.branch(is_late, then, end);
    b.switch_to(then);
    let inside = b.unary(UnaryOp::Not, lane);
    b.jump(end);
    b.switch_to(end);
    b.set_location(7);
    b.store(buffer, lane, inside);
    let (location, message) = faults(b.finish(&[]).unwrap_err()).remove(0);
    assert!(location == Some(7) && message.contains("may not have run"), "{message}");
}

#[test]
fn the_report_has_the_builders_locations() {
    let (mut b, buffer) = compute(&target("gfx1030"));
    let x = b.builtin(Builtin::LocalId(0));
    b.set_location(42);
    for channel in [0, 2] {
        let texel = b.image(&ImageOp::load(Dim::D1, &[x]), [buffer[0]; 8], None, Type::U32);
        b.store(buffer, x, texel[channel]);
    }
    let json = Compiler::default().compile(&b.finish(&[]).unwrap()).unwrap().report().json();
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    let calls = report["functions"][0]["calls"].as_array().unwrap().iter();
    let found: Vec<_> =
        calls.map(|call| (call["location"].as_u64(), call["instructions"][0]["dmask"].as_u64())).collect();
    assert_eq!(found, [(Some(42), Some(1)), (Some(42), Some(4))]);
}
