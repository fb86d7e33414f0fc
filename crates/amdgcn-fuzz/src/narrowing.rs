//! The properties of dmask narrowing, on the two IRs that really host it: the shader IR and LLVM's.
//!
//! A case is one image call with any dmask, of which any results are used, on any chip. That each used result keeps
//! its channel, and the status word its meaning, is for `verify` to say.

use amdgcn_driver::{Goal, Options, Request, Unit};
use amdgcn_image::{AtomicOp, BaseOp, Dmask, ImageDesc, Intrinsic};
use amdgcn_ir::{CallRecord, Context, Function, Op};
use amdgcn_isa::{Chip, Target};
use amdgcn_llvm::Source;
use amdgcn_sim::Settings;
use fastrand::Rng;
use rayon::prelude::*;

const CASES: u64 = 400;

#[derive(Clone, Copy, Debug)]
struct Case {
    chip: Chip,
    desc: ImageDesc,
    /// A bit for each result: the lanes, then the status word.
    used: u32,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let families: [fn(BaseOp) -> bool; 6] = [
            |base| matches!(base, BaseOp::Sample(form) if !form.no_return),
            |base| matches!(base, BaseOp::Sample(form) if !form.no_return),
            |base| matches!(base, BaseOp::Load { .. }),
            |base| matches!(base, BaseOp::Load { .. }),
            |base| matches!(base, BaseOp::ResInfo | BaseOp::GetLod),
            |base| base.is_gather() || base == BaseOp::Atomic(AtomicOp::Add),
        ];
        let family = families[rng.usize(..families.len())];
        let intrinsics: Vec<_> = Intrinsic::all().filter(|intrinsic| family(intrinsic.base())).collect();
        let chips: Vec<_> = Chip::all().filter(|chip| chip.has_images()).collect();
        loop {
            let (intrinsic, chip) =
                (intrinsics[rng.usize(..intrinsics.len())], chips[rng.usize(..chips.len())]);
            let mut desc = ImageDesc::new(intrinsic.base(), intrinsic.dim());
            if !desc.base.is_atomic() {
                desc.dmask =
                    Dmask::new(if desc.base.is_gather() { 1 << rng.u32(..4) } else { rng.u32(1..16) });
                [desc.d16, desc.tfe, desc.lwe, desc.cache.volatile] =
                    [4, 3, 8, 16].map(|odds| rng.u8(..odds) == 0);
            }
            // LLVM's signatures give the queries no way to return a status word.
            let has_no_call = desc.has_status() && matches!(desc.base, BaseOp::ResInfo | BaseOp::GetLod);
            if !has_no_call && desc.validate(Target::new(chip)).is_ok() {
                return Self { chip, desc, used: rng.u32(..1 << desc.result_count()) };
            }
        }
    }

    fn text(self) -> String {
        let Self { desc, used, .. } = self;
        let lanes = desc.result_lanes();
        let lane = if desc.base.is_atomic() { "i32" } else { ["float", "half"][usize::from(desc.d16)] };
        let data = if lanes == 1 { lane.to_owned() } else { format!("<{lanes} x {lane}>") };
        let result = if desc.has_status() { format!("{{{data}, i32}}") } else { data.clone() };
        let part = |(index, part)| {
            format!("{} %a{index}", ["i16", "i32", "half", "float"][desc.part_type(part) as usize])
        };
        let address = desc.address_parts().into_iter().enumerate().map(part).collect::<Vec<_>>().join(", ");
        let first = if desc.base.is_atomic() { 7 } else { desc.dmask.bits() };
        let sampler = if desc.base.has_sampler() { "<4 x i32> %sampler, i1 false, " } else { "" };
        let (status, policy) =
            (u8::from(desc.tfe) | u8::from(desc.lwe) << 1, u32::from(desc.cache.volatile) << 31);
        let intrinsic = Intrinsic::new(desc.base, desc.dim).unwrap();
        let mut lines = vec![format!(
            "%all = call {result} @{intrinsic}(i32 {first}, {address}, <8 x i32> %image, {sampler}i32 {status}, i32 {policy})"
        )];
        let texel = if desc.has_status() { "%texel" } else { "%all" };
        if desc.has_status() && used & ((1 << lanes) - 1) != 0 {
            lines.push(format!("%texel = extractvalue {result} %all, 0"));
        }
        let mut returned = "zeroinitializer".to_owned();
        for index in (0..desc.result_count()).filter(|index| used >> index & 1 == 1) {
            let (ty, source) = match lanes {
                _ if index == lanes => ("i32", format!("extractvalue {result} %all, 1")),
                1 => (lane, format!("bitcast {lane} {texel} to {lane}")),
                _ => (lane, format!("extractelement {data} {texel}, i32 {index}")),
            };
            lines.push(format!("%r{index} = {source}"));
            lines.push(format!(
                "%f{index} = {} {ty} %r{index} to float",
                if ty == "half" { "fpext" } else { "bitcast" }
            ));
            lines.push(format!(
                "%v{index} = insertelement <5 x float> {returned}, float %f{index}, i32 {index}"
            ));
            returned = format!("%v{index}");
        }
        format!(
            "define amdgpu_ps <5 x float> @main(<8 x i32> inreg %image, <4 x i32> inreg %sampler, {address}) {{\n  \
            {}\n  ret <5 x float> {returned}\n}}\n",
            lines.join("\n  ")
        )
    }

    fn request(self) -> Request {
        Request { chip: Some(self.chip), ..Request::default() }
    }

    fn read(self, text: &[u8]) -> Unit {
        amdgcn_driver::llvm::read(&Source::new(text), &self.request())
            .unwrap_or_else(|error| panic!("{self:?}: {error}"))
    }

    /// The mask is minimal, a status word is never fetched alone, and other kinds of operation are left as they are.
    fn check_mask(self, after: Option<ImageDesc>) {
        let Self { desc, used, .. } = self;
        let counts_lanes = !desc.base.is_gather() && !desc.base.is_atomic();
        if counts_lanes && !desc.has_side_effects() {
            let lanes = (used & ((1 << desc.result_lanes()) - 1)).count_ones().max(1);
            assert_eq!(
                after.map(|it| u32::from(it.dmask.count())),
                (used != 0).then_some(lanes),
                "{}",
                self.text()
            );
        } else {
            let stays = used != 0 || desc.has_side_effects();
            assert_eq!(after.map(|it| it.dmask), stays.then_some(desc.dmask), "{}", self.text());
        }
    }

    /// Code can be made of `compiled`, so a legal variant exists, and it gives the results of `original`.
    fn check_meaning(self, original: &Unit, compiled: Unit, optimize: bool) {
        let mut options = Options::default();
        options.optimize = optimize;
        let code =
            compiled.compile(&options, Goal::Code, 1).unwrap_or_else(|error| panic!("{self:?}: {error}"));
        let verified =
            original.verify(&code.code_object.object(), &Settings { runs: 2, ..Settings::default() }, 1);
        verified.unwrap_or_else(|error| panic!("{self:?}: {error}\n{}", self.text()));
    }
}

fn operation(function: &Function) -> Option<ImageDesc> {
    let desc = |inst| if let Op::Image(desc) = function.op(inst) { Some(desc) } else { None };
    let all: Vec<ImageDesc> = function.all_insts().filter_map(desc).collect();
    assert!(all.len() <= 1, "{function}");
    all.first().copied()
}

fn only_function(unit: &Unit) -> (&Function, Target) {
    unit.functions().next().unwrap()
}

#[test]
fn the_properties_hold_on_the_shader_ir() {
    (0..CASES).into_par_iter().map(Case::new).for_each(|case| {
        let unit = case.read(case.text().as_bytes());
        let (mut function, target) = (only_function(&unit).0.clone(), only_function(&unit).1);
        let [once, twice] = [(); 2].map(|()| {
            let calls = CallRecord::all_of(&function);
            amdgcn_opt::rewrite_images(
                &mut function,
                &mut Context::new(unit.module(), target, Options::default(), calls),
            );
            operation(&function)
        });
        case.check_mask(once);
        assert_eq!(once, twice, "{case:?}");
        case.check_meaning(&unit, unit.clone(), true);
    });
}

#[test]
fn the_properties_hold_on_llvms_ir() {
    (CASES..2 * CASES).into_par_iter().map(Case::new).for_each(|case| {
        let rewritten = |text: &[u8]| {
            let outcome =
                amdgcn_driver::llvm::rewrite_source(&Source::new(text), &case.request(), &Options::default());
            outcome.unwrap_or_else(|error| panic!("{case:?}: {error}")).0
        };
        let once = rewritten(case.text().as_bytes());
        let [narrowed, twice] = [&once, &rewritten(&once)].map(|text| case.read(text));
        case.check_mask(operation(only_function(&narrowed).0));
        assert_eq!(operation(only_function(&twice).0), operation(only_function(&narrowed).0), "{case:?}");
        // Without optimisation, the code is that of the calls as LLVM's IR now has them.
        case.check_meaning(&case.read(case.text().as_bytes()), narrowed, false);
    });
}
