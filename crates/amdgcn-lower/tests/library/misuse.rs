//! Any sequence of the builder's steps gives a shader that compiles, or an error that blames the input.

use amdgcn_lower::image::{Atomic, Dim, ImageOp};
use amdgcn_lower::shader::{
    BinaryOp, Block, Builder, Builtin, Interpolation, Output, Stage, Type, UnaryOp, Value, Variable,
};
use amdgcn_lower::{Compiler, Options};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::target;

const TYPES: [Type; 8] =
    [Type::U32, Type::F32, Type::Bool, Type::I32, Type::U16, Type::I16, Type::U64, Type::F16];
const UNARY: [UnaryOp; 20] = {
    use UnaryOp::*;
    [
        Neg,
        Abs,
        Not,
        CountOnes,
        LeadingZeros,
        TrailingZeros,
        ReverseBits,
        Floor,
        Ceil,
        Trunc,
        Round,
        Fract,
        Sqrt,
        InverseSqrt,
        Exp2,
        Log2,
        Sin,
        Cos,
        DerivativeX,
        DerivativeY,
    ]
};
const BINARY: [BinaryOp; 19] = {
    use BinaryOp::*;
    [Add, Sub, Mul, Div, Rem, Min, Max, Pow, And, Or, Xor, Shl, Shr, Eq, Ne, Lt, Le, Gt, Ge]
};

struct Host {
    b: Builder,
    /// One of each of [`TYPES`] comes first.
    values: Vec<Value>,
    variables: Vec<Variable>,
    blocks: Vec<Block>,
}

impl Host {
    fn step(&mut self, kind: u8, [first, second, third]: [Index; 3]) {
        let (b, [int, float, condition]) = (&mut self.b, [0, 1, 2].map(|at| self.values[at]));
        let (x, ty) = (*first.get(&self.values), *second.get(&TYPES));
        let alike: Vec<_> = self.values.iter().copied().filter(|other| other.ty() == x.ty()).collect();
        let value = match kind {
            0 | 1 => b.unary(*second.get(&UNARY), x),
            2..=5 => b.binary(*second.get(&BINARY), x, *third.get(&alike)),
            6 | 7 => b.convert(x, ty),
            8 => b.bitcast(x, ty),
            9 => b.select(condition, x, *third.get(&alike)),
            10 => b.get(*second.get(&self.variables)),
            11 => return b.set(self.variables[TYPES.iter().position(|ty| *ty == x.ty()).unwrap()], x),
            12 | 13 => {
                let next = b.block();
                self.blocks.push(next);
                b.branch(condition, *second.get(&self.blocks), next);
                return b.switch_to(next);
            }
            14 => return b.switch_to(*second.get(&self.blocks)),
            15 => return b.discard(),
            16 => b.interpolate(
                second.index(34) as u8,
                0,
                *third.get(&[Interpolation::Flat, Interpolation::Linear]),
            ),
            17 => b.builtin(second.get(&[Builtin::Position, Builtin::LocalId, Builtin::WorkgroupId])(
                third.index(5) as u8,
            )),
            18 => b.image(&ImageOp::sample(Dim::D2, &[x, float]), [int; 8], Some([int; 4]), Type::F32)[0],
            _ => b.image(&ImageOp::atomic(Atomic::Add, Dim::D1, &[int], &[x]), [int; 8], None, Type::U32)[0],
        };
        // The store keeps the step alive.
        let dword = b.convert(value, Type::U32);
        b.store([int; 4], int, dword);
        self.values.push(value);
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_sequence_of_steps_panics(
        chip in select(&["gfx600", "gfx803", "gfx900", "gfx1030", "gfx1100", "gfx1200"][..]),
        stage in select(&[Stage::Pixel, Stage::Compute([8, 8, 1])][..]),
        optimize: bool,
        steps in prop::collection::vec((0..20u8, any::<[Index; 3]>()), 0..7),
    ) {
        let mut b = Builder::new("main", stage, &target(chip));
        let input = if stage == Stage::Pixel { b.builtin(Builtin::Position(0)) } else { b.user_data(Type::I32) };
        let (values, variables) = (TYPES.map(|ty| b.convert(input, ty)).into(), TYPES.map(|ty| b.variable(ty)).into());
        let mut host = Host { b, values, variables, blocks: Vec::new() };
        let start = host.b.block();
        host.b.jump(start);
        host.b.switch_to(start);
        host.blocks.push(start);
        steps.into_iter().for_each(|(kind, picks)| host.step(kind, picks));

        let outputs = [Output::Depth(host.values[1])];
        let mut options = Options::default();
        (options.optimize, options.check_allocation) = (optimize, true);
        let shader = host.b.finish(if stage == Stage::Pixel { &outputs } else { &[] });
        if let Err(error) = shader.and_then(|shader| Compiler::new(options).compile(&shader)) {
            prop_assert!(!error.to_string().contains("internal error"), "{error}");
        }
    }
}
