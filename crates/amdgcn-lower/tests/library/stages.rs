//! The exports of each stage on each generation, and the refusals that the hardware's limits ask for.

use amdgcn_lower::Compiler;
use amdgcn_lower::shader::{
    Argument, AtomicOp, Builder, Builtin, ExportFormat, Interpolation, Memory, Output, Stage, Type, Value,
};

use crate::{faults, target};

/// The exports, messages, ring stores and waits for stores of a shader that verifies, without their registers.
fn exports(chip: &str, stage: Stage, outputs: impl Fn(Value, Value) -> Vec<Output>) -> Vec<String> {
    let mut b = Builder::new("main", stage, &target(chip));
    let integer = b.builtin(if stage == Stage::Vertex { Builtin::InstanceIndex } else { Builtin::Layer });
    let float = b.convert(integer, Type::F32);
    let shader = b.finish(&outputs(float, integer)).unwrap();
    let binary = Compiler::default().compile(&shader).unwrap();
    shader.verify(&binary).unwrap_or_else(|error| panic!("{chip}: {error}"));
    let starts = ["exp", "s_sendmsg 0x9", "buffer_store", "s_waitcnt_vscnt"];
    let word = |word: &str| match word.trim_end_matches(',') {
        "export" => "exp".to_owned(),
        register
            if register.starts_with("s[")
                || register.starts_with(['v', 's'])
                    && register[1..].starts_with(|c: char| c.is_ascii_digit() || c == '[') =>
        {
            register[..1].to_owned()
        }
        other => other.to_owned(),
    };
    let assembly = binary.assembly();
    let lines =
        assembly.lines().map(str::trim).filter(|line| starts.iter().any(|start| line.starts_with(start)));
    lines.map(|line| line.split(' ').map(word).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn a_vertex_leaves_by_exports_and_from_gfx11_with_its_primitive() {
    let outputs = |x, n| {
        vec![
            Output::Parameter(1, [x; 4]),
            Output::Position([x; 4]),
            Output::Viewport(n),
            Output::ClipDistance(5, x),
        ]
    };
    let legacy = |first, viewport| [first, viewport, "exp pos2 off v off off done", "exp param1 v v v v"];
    let (position, beside_layer) = ("exp pos0 v v v v", "exp pos1 off off v off");
    assert_eq!(exports("gfx803", Stage::Vertex, outputs), legacy(position, "exp pos1 off off off v"));
    assert_eq!(exports("gfx1010", Stage::Vertex, outputs), legacy("exp pos0 v v v v vm", beside_layer));
    assert_eq!(exports("gfx1030", Stage::Vertex, outputs), legacy(position, beside_layer));

    let start = ["s_sendmsg 0x9", "exp prim v off off off done"];
    let end = [position, beside_layer, "exp pos2 off v off off done"];
    let gfx11 = ["buffer_store_b128 v v s s idxen offset:16", "s_waitcnt_vscnt null 0x0"];
    assert_eq!(exports("gfx1100", Stage::Vertex, outputs), [&start[..], &gfx11, &end].concat());
    let gfx12 = ["buffer_store_b128 v v s s idxen offset:16 scope:SCOPE_DEV"];
    assert_eq!(exports("gfx1200", Stage::Vertex, outputs), [&start[..], &gfx12, &end].concat());
}

#[test]
fn colours_follow_the_depth_at_consecutive_targets() {
    let outputs = |x, n| {
        vec![
            Output::ColorAs(5, ExportFormat::Ar32, [x; 4]),
            Output::ColorAs(2, ExportFormat::Fp16, [x; 4]),
            Output::Stencil(n),
        ]
    };
    let (stencil, compressed) = ("exp mrtz off v off off", "exp mrt0 v v v v compr");
    assert_eq!(
        exports("gfx600", Stage::Pixel, outputs),
        ["exp mrtz v v off off", compressed, "exp mrt1 v off off v done vm"]
    );
    assert_eq!(
        exports("gfx1030", Stage::Pixel, outputs),
        [stencil, compressed, "exp mrt1 v v off off done vm"]
    );
    assert_eq!(
        exports("gfx1100", Stage::Pixel, outputs),
        [stencil, "exp mrt0 v v off off", "exp mrt1 v v off off done"]
    );
}

#[test]
fn dual_source_blending_has_its_own_targets_from_gfx11() {
    let outputs = |x, n| vec![Output::DualSource(ExportFormat::Abgr32, [[x; 4], [n; 4]])];
    assert_eq!(exports("gfx1030", Stage::Pixel, outputs), ["exp mrt0 v v v v", "exp mrt1 v v v v done vm"]);
    assert_eq!(
        exports("gfx1100", Stage::Pixel, outputs),
        ["exp dual_src_blend0 v v v v", "exp dual_src_blend1 v v v v done"]
    );
}

#[test]
fn a_misuse_names_its_step_and_its_cause() {
    type Misuse = fn(&mut Builder, Value);
    let (compute, pixel) = (Stage::Compute([64, 1, 1]), Stage::Pixel);
    let cases: [(Stage, Misuse, &str); 15] = [
        (compute, |b, x| _ = b.mul(x, 0.5), "`mul`: the second operand must be U32, not 0.5"),
        (compute, |b, _| _ = b.literal(Type::U8, 256), "`literal`: the number must be U8, not 256"),
        (
            compute,
            |b, _| _ = [b.lds(60_000), b.lds(6_000)],
            "`lds`: the arrays take 66000 bytes of LDS, and there are only 65536",
        ),
        (
            compute,
            |b, _| _ = b.private(400_000_000),
            "`private`: the arrays take 400000000 bytes of private memory, and there are only 65536",
        ),
        (compute, |b, x| b.write(Memory::uniform_buffer([x; 4]), 0, x), "`write`: the memory is read-only"),
        (
            compute,
            |b, x| _ = b.atomic(AtomicOp::Add, Memory::buffer([x; 4]), 2, x),
            "`atomic`: the offset 2 is no multiple of 4",
        ),
        (
            compute,
            |b, x| _ = b.read(Type::U32, Memory::global(x), 0),
            "`read`: the address must be U64, not U32",
        ),
        (compute, |b, x| b.for_range(x, 9, 0, |_, _| ()), "`for_range`: the step must be positive"),
        (
            compute,
            |b, _| _ = b.argument("n", Argument::Buffer),
            "`argument`: a compute shader has no arguments",
        ),
        (
            compute,
            |b, _| _ = b.user_descriptor::<16>(),
            "`user_descriptor`: the user data takes 17 SGPRs, but the hardware loads only 16 for it",
        ),
        (pixel, |b, _| b.barrier(), "`barrier`: a pixel shader has no workgroup to wait for"),
        (
            pixel,
            |b, _| _ = [Interpolation::Flat, Interpolation::Linear].map(|mode| b.interpolate(3, 0, mode)),
            "`interpolate`: attribute 3 is read both flat and interpolated",
        ),
        (Stage::Vertex, |_, _| (), "`finish`: a vertex shader needs a position"),
        (compute, |b, _| endless(b), "`finish`: a loop has no way out, and would hang the GPU"),
        (
            compute,
            barrier_in_a_loop_with_two_entries,
            "`barrier`: it needs other lanes, but its loop or one inside that has several entries",
        ),
    ];
    for (stage, misuse, expected) in cases {
        let mut b = Builder::new("main", stage, &target("gfx1030"));
        let x = b.user_data(Type::U32);
        b.set_location(7);
        misuse(&mut b, x);
        assert_eq!(faults(b.finish(&[]).unwrap_err()), [(Some(7), expected.to_owned())]);
    }
}

/// The barrier after the loop is sound.
fn barrier_in_a_loop_with_two_entries(b: &mut Builder, x: Value) {
    let ([first, second, after], condition) = ([(); 3].map(|()| b.block()), b.eq(x, 0));
    b.branch(condition, first, second);
    b.switch_to(first);
    b.barrier();
    b.jump(second);
    b.switch_to(second);
    b.branch(condition, after, first);
    b.switch_to(after);
    b.set_location(8);
    b.barrier();
}

fn endless(b: &mut Builder) {
    let [body, after] = [(); 2].map(|()| b.block());
    b.jump(body);
    b.switch_to(body);
    b.jump(body);
    b.switch_to(after);
}

#[test]
fn a_stage_needs_a_chip_and_a_driver_that_have_it() {
    let refusal =
        |stage, target| faults(Builder::new("main", stage, &target).finish(&[]).unwrap_err()).remove(0).1;
    let with_triple = |triple| target("gfx1030").with_triple(triple).unwrap();
    assert_eq!(refusal(Stage::Pixel, target("gfx90a")), "`new`: gfx90a cannot run a pixel shader");
    assert!(
        refusal(Stage::Pixel, with_triple("amdgcn-amd-amdhsa")).ends_with("cannot launch a pixel shader")
    );
    assert!(
        refusal(Stage::Kernel([1; 3]), with_triple("amdgcn--amdpal")).ends_with("cannot launch a kernel")
    );
}
