//! Random chips, operations and programs. Each operation is one that its chip can run.

use amdgcn_image::rewrite::{Rules, Usage};
use amdgcn_image::{BaseOp, CachePolicy, Dim, Dmask, ImageDesc, Intrinsic, Scalar};
use amdgcn_isa::{Chip, Target};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::program::{Program, Value};

pub fn target() -> impl Strategy<Value = Target> + Clone {
    select(Chip::all().filter(|chip| chip.has_images()).map(Target::new).collect::<Vec<_>>())
}

/// The fields of an operation, before a chip has its say.
#[derive(Clone, Copy, Debug)]
pub struct Wish {
    pub dmask: u8,
    pub d16: bool,
    pub tfe: bool,
    pub lwe: bool,
    pub a16: bool,
    pub volatile: bool,
}

impl Wish {
    pub const PLAIN: Self =
        Self { dmask: 0xf, d16: false, tfe: false, lwe: false, a16: false, volatile: false };

    /// The operation with as many of the fields as the chip allows; `None` if it lacks the operation.
    pub fn grant(self, base: BaseOp, dim: Dim, target: Target) -> Option<ImageDesc> {
        let steps: [&dyn Fn(ImageDesc) -> ImageDesc; 6] = [
            &|desc| {
                if base.is_bvh() { desc } else { ImageDesc { dmask: Dmask::new(self.dmask.into()), ..desc } }
            },
            &|desc| ImageDesc { d16: self.d16, ..desc },
            &|desc| ImageDesc { tfe: self.tfe && !desc.dmask.is_empty(), ..desc },
            &|desc| ImageDesc { lwe: self.lwe && !desc.dmask.is_empty(), ..desc },
            &|desc| ImageDesc { a16: self.a16, g16: self.a16 && base.takes_derivatives(), ..desc },
            &|desc| ImageDesc { cache: CachePolicy { bits: 0, volatile: self.volatile }, ..desc },
        ];
        let legal = |desc: ImageDesc| desc.validate(target).is_ok().then_some(desc);
        Some(
            steps
                .iter()
                .fold(legal(ImageDesc::new(base, dim))?, |desc, step| legal(step(desc)).unwrap_or(desc)),
        )
    }
}

pub fn wish() -> impl Strategy<Value = Wish> {
    let sometimes = || prop::bool::weighted(0.25);
    (0..16u8, sometimes(), sometimes(), prop::bool::weighted(0.1), sometimes(), prop::bool::weighted(0.05))
        .prop_map(|(dmask, d16, tfe, lwe, a16, volatile)| Wish { dmask, d16, tfe, lwe, a16, volatile })
}

/// Any intrinsic. Most are samples, so the other families get a share of their own.
pub fn intrinsic() -> impl Strategy<Value = Intrinsic> + Clone {
    let family = |wanted: fn(&Intrinsic) -> bool| select(Intrinsic::all().filter(wanted).collect::<Vec<_>>());
    prop_oneof![
        family(|_| true),
        family(|it| matches!(it.base(), BaseOp::Load { .. } | BaseOp::ResInfo | BaseOp::GetLod)),
        family(|it| it.base() == BaseOp::LOAD && it.dim().is_msaa()),
        family(|it| it.base().is_store()),
        family(|it| !it.base().has_sampler()),
    ]
}

/// Picks an operand of type `ty`. `narrow` favours those that are exact in 16 bits.
fn operand(ty: Scalar, narrow: bool, pick: Index) -> Value {
    use Value::*;
    let float = |value: f32| Constant(value.to_bits());
    let choices: &[Value] = match (ty, narrow) {
        (Scalar::F32, true) => &[FpExt(0), FpExt(1), float(0.0), float(-0.0), float(-2.5)],
        (Scalar::I32, true) => &[ZExt(0), SExt(1), Constant(0), Constant(1), Constant(2), Constant(5)],
        (Scalar::F32, false) => &[Input(0), FpExt(0), ZExt(0), Undefined, float(0.1), float(1e9), float(0.0)],
        (Scalar::I32, false) => {
            &[Input(0), FpExt(0), ZExt(0), Undefined, Constant(1 << 16), Constant(1 << 31), Constant(0)]
        }
        (Scalar::F16, _) => &[Input(0), Input(1), Constant(0), Constant(0x8000), Constant(0x3c00)],
        (Scalar::I16, _) => &[Input(0), Constant(0), Constant(1), Constant(3), Constant(0x8000)],
    };
    *pick.get(choices)
}

/// One operation of a program. Its address repeats the program's but for one operand, so that merges are common.
#[derive(Clone, Debug)]
struct Step {
    is_other_intrinsic: bool,
    own_wish: Option<Wish>,
    last_operand: Option<Index>,
    data: [Index; 4],
    usage: Option<[Usage; 5]>,
}

fn usage() -> impl Strategy<Value = [Usage; 5]> {
    let among = |kinds: &'static [Usage]| prop::array::uniform5(select(kinds));
    prop_oneof![among(&[Usage::Unused, Usage::AsHalf]), among(&[Usage::Unused, Usage::AsHalf, Usage::Whole])]
}

fn step() -> impl Strategy<Value = Step> {
    use prop::option::weighted;
    (
        prop::bool::weighted(0.2),
        weighted(0.4, wish()),
        weighted(0.6, any::<Index>()),
        any::<[Index; 4]>(),
        weighted(0.4, usage()),
    )
        .prop_map(|(is_other_intrinsic, own_wish, last_operand, data, usage)| Step {
            is_other_intrinsic,
            own_wish,
            last_operand,
            data,
            usage,
        })
}

pub fn program() -> impl Strategy<Value = Program> {
    let shared = (wish(), usage(), any::<[Index; 12]>(), prop::bool::weighted(0.7));
    let rules = (target(), any::<bool>()).prop_map(|(target, demote_d16)| Rules { target, demote_d16 });
    (rules, [intrinsic(), intrinsic()], shared, prop::collection::vec(step(), 1..8)).prop_map(
        |(rules, intrinsics, (wish, usage, mut picks, narrow), steps)| {
            let mut program = Program::new(rules);
            for step in steps {
                let intrinsic = intrinsics[usize::from(step.is_other_intrinsic)];
                let Some(desc) =
                    step.own_wish.unwrap_or(wish).grant(intrinsic.base(), intrinsic.dim(), rules.target)
                else {
                    continue;
                };
                let last = desc.address_range().len() - 1;
                picks[last] = step.last_operand.unwrap_or(picks[last]);
                let data_type = if desc.d16 { Scalar::F16 } else { Scalar::F32 };
                let data = desc.data_range().map(|lane| operand(data_type, narrow, step.data[lane]));
                let address = desc
                    .address_parts()
                    .into_iter()
                    .zip(picks)
                    .map(|(part, pick)| operand(desc.part_type(part), narrow, pick));
                // Only a float can be rounded to a half.
                let is_float = |result| !desc.d16 && result < desc.result_lanes();
                let fit = |(result, usage)| {
                    if usage == Usage::AsHalf && !is_float(result) { Usage::Whole } else { usage }
                };
                let usage: Vec<_> = step.usage.unwrap_or(usage).into_iter().enumerate().map(fit).collect();
                program.push(desc, &data.chain(address).collect::<Vec<_>>(), &usage);
            }
            program
        },
    )
}
