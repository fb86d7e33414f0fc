//! Random valid programs. Each draws its own mix of instructions, so that rare ones meet often.

mod bindless;
mod calls;
mod control;
mod generator;
mod image;
mod kernel;
mod sampling;
mod scope;
mod tables;
mod template;
mod values;

use std::collections::HashSet;

use amdgcn_isa::{Features, Generation, Target};
use fastrand::Rng;

use self::generator::{Generator, Label};
use self::tables::Row;
use self::values::{Value, bits_of, constant, pick};
use crate::program::{Block, Exit, Param, Program, Ty, VOID};

/// The arguments that templates name.
const NAMED_PARAMS: [(&str, Ty); 7] = [
    ("%image", "<8 x i32>"),
    ("%buffer", "<4 x i32>"),
    ("%images", "ptr addrspace(4)"),
    ("%table", "ptr addrspace(4)"),
    ("%global", "ptr addrspace(1)"),
    ("%near", "i32"),
    ("%mask", "i32"),
];
const SHADER_TRIPLES: &[&str] = &["amdgcn--", "amdgcn--", "amdgcn-mesa-mesa3d", "amdgcn--amdpal"];
const KERNEL: &str = "amdgpu_kernel";
const CONVENTIONS: &[&str] = &[
    "amdgpu_ps",
    "amdgpu_ps",
    "amdgpu_ps",
    "amdgpu_cs",
    KERNEL,
    KERNEL,
    "amdgpu_vs",
    "amdgpu_gs",
    "amdgpu_hs",
];
const PARAM_TYPES: &[Ty] =
    &["i32", "i32", "float", "float", "half", "i16", "i64", "<2 x float>", "<2 x half>"];

const RESULT_TYPES: &[Ty] = &["float", "float", "float", "half", "<2 x half>", "<4 x float>"];

/// `features` is the function's `"target-features"`, which `target` has already.
pub fn program(mut rng: Rng, target: Target, features: &str) -> Program {
    let convention = pick(&mut rng, CONVENTIONS);
    let is_compute = matches!(convention, "amdgpu_cs" | KERNEL);
    let is_chain = !is_compute && rng.u8(..4) == 0;
    let returns = is_chain || !is_compute && rng.bool();
    let result_types = if is_chain { &RESULT_TYPES[..1] } else { RESULT_TYPES };
    let mut returned: Vec<Ty> = (0..if returns { rng.usize(if is_chain { 3..7 } else { 1..9 }) } else { 0 })
        .map(|_| pick(&mut rng, result_types))
        .collect();
    returned.extend((returns && rng.u8(..4) == 0).then_some("i32"));
    let program = Program {
        triple: if convention == KERNEL { "amdgcn-amd-amdhsa" } else { pick(&mut rng, SHADER_TRIPLES) },
        globals: globals(&mut rng),
        callables: calls::FUNCTIONS,
        convention,
        result: if returns { format!("{{{}}}", returned.join(", ")) } else { VOID.into() },
        params: Vec::new(),
        attributes: attributes(&mut rng, features),
        blocks: vec![Block::default()],
    };
    let mut generator = Generator {
        is_chain,
        mix: if is_chain { Vec::new() } else { mix(&mut rng, convention) },
        branchiness: if is_chain { 0 } else { pick(&mut rng, &[0, 5, 15, 30]) },
        has_several_latches: rng.bool(),
        uses_flags: rng.u8(..5) == 0,
        exports: !returns && !is_compute && !target.has_feature(Features::GFX90A) && rng.bool(),
        returned,
        rng,
        target,
        program,
        names: 0,
        scope: Vec::new(),
        used: HashSet::new(),
        wants_uniform: false,
        reads_only_uniform: true,
        labels: vec![Label::default()],
        exits: Vec::new(),
        sinks: 0,
    };
    generator.start();
    let limit = if is_chain { 7 } else { pick(&mut generator.rng, &[6, 6, 15, 15, 15, 30, 30, 80]) };
    let size = generator.rng.usize(2..=limit);
    generator.region(size);
    generator.finish();
    generator.program
}

fn mix(rng: &mut Rng, convention: &str) -> Vec<(u32, &'static [Row])> {
    use tables::*;
    let stage = if convention == "amdgpu_ps" { PIXEL } else { COMPUTE };
    let tables = [INTEGER, FLOAT, CONVERSION, CONDITION, SELECT, MEMORY, BUFFER, CROSS_LANE, stage, &[]];
    let weights =
        [6, 6, 3, 2, 2, 2, 2, 2, u32::from(matches!(convention, "amdgpu_ps" | "amdgpu_cs" | KERNEL)) * 2, 4];
    let launch = if convention == KERNEL { 2 } else { 0 };
    let mut mix: Vec<_> =
        weights.into_iter().map(|weight| weight * pick(rng, &[0, 0, 1, 1, 3])).zip(tables).collect();
    mix.extend([(1, SELECT), (launch, kernel::LAUNCH), (pick(rng, &[0, 0, 1, 3]), calls::CALL)]);
    mix
}

fn globals(rng: &mut Rng) -> Vec<(&'static str, String)> {
    let data: Vec<String> = (0..8).map(|_| format!("i32 {}", constant(rng, "i32"))).collect();
    let linkage = pick(rng, &["internal", "hidden", "private"]);
    vec![
        ("@lds", "internal addrspace(3) global [4096 x i8] poison, align 16".into()),
        ("@more", "internal addrspace(3) global [1024 x i8] poison, align 4".into()),
        ("@constants", format!("{linkage} addrspace(4) constant [8 x i32] [{}]", data.join(", "))),
    ]
}

fn attributes(rng: &mut Rng, features: &str) -> Vec<String> {
    let optional = [
        (3, "\"amdgpu-ieee\"=\"true\""),
        (5, "\"amdgpu-dx10-clamp\"=\"false\""),
        (2, "\"amdgpu-32bit-address-high-bits\"=\"0xffff8000\""),
    ];
    let chosen =
        optional.into_iter().filter(|&(odds, _)| rng.u8(..odds) == 0).map(|(_, text)| text.to_owned());
    let mut chosen: Vec<String> = chosen.collect();
    for (odds, key) in [(2, "denormal-fp-math-f32"), (8, "denormal-fp-math")] {
        const FLUSH: &str = "preserve-sign,preserve-sign";
        let modes =
            [FLUSH, FLUSH, FLUSH, FLUSH, "preserve-sign,ieee", "ieee,preserve-sign", "dynamic,dynamic"];
        chosen.extend((rng.u8(..odds) == 0).then(|| format!("\"{key}\"=\"{}\"", pick(rng, &modes))));
    }
    chosen
        .into_iter()
        .chain((!features.is_empty()).then(|| format!("\"target-features\"=\"{features}\"")))
        .collect()
}

fn weighted<T: Copy>(rng: &mut Rng, choices: impl Iterator<Item = (u32, T)> + Clone) -> Option<T> {
    let mut left = rng.u32(..choices.clone().map(|(weight, _)| weight).sum::<u32>().max(1));
    choices
        .into_iter()
        .find(|&(weight, _)| left.checked_sub(weight).map(|rest| left = rest).is_none())
        .map(|(_, it)| it)
}

impl Generator {
    fn start(&mut self) {
        // PAL's first register leads to its tables.
        self.program.params.push(Param { name: "%first".into(), ty: "i32", inreg: true });
        self.program.params.extend(NAMED_PARAMS.map(|(name, ty)| Param {
            name: name.into(),
            ty,
            inreg: true,
        }));
        for inreg in [true, false] {
            let more: Vec<Ty> = (0..self.rng.usize(..5)).map(|_| pick(&mut self.rng, PARAM_TYPES)).collect();
            let types = match (self.is_chain, inreg) {
                (true, true) => vec!["i32"],
                (true, false) => vec!["float"; 2 + more.len()],
                (false, _) => ["i32", "float"].into_iter().chain(more).collect(),
            };
            for ty in types {
                let name = self.fresh_name();
                self.scope.push(Value { name: name.clone(), ty, is_uniform: inreg });
                self.used.insert(name.clone());
                self.program.params.push(Param { name, ty, inreg });
            }
        }
        self.program.params.push(Param { name: "%far".into(), ty: "ptr addrspace(1)", inreg: self.is_chain });
        let lines = [
            ("%low", "i32", "call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)"),
            ("%lane", "i32", "call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)"),
            ("%own", "i32", "shl i32 %lane, 4"),
            ("%stack", "ptr addrspace(5)", "alloca [8 x i32], align 16, addrspace(5)"),
            ("%heap", "ptr addrspace(5)", "alloca [8300 x i8], align 16, addrspace(5)"),
        ];
        let lines = lines.map(|(name, ty, text)| crate::program::Inst {
            name: name.into(),
            ty: ty.into(),
            text: text.into(),
        });
        self.block().insts.extend(lines);
        if self.program.convention == KERNEL {
            self.start_kernel();
        } else if self.program.convention != "amdgpu_ps" && self.one_in(10) {
            self.expand(VOID, "call void @@init.exec{(i64 {-1|255|4095})|.from.input(i32 %mask, i32 {0|8})}");
        }
        if self
            .mix
            .iter()
            .any(|&(weight, table)| weight > 0 && table.iter().any(|row| row.3.contains("%stack")))
        {
            self.emit(VOID, "store <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>, ptr addrspace(5) %stack, align 16".into());
        }
    }

    fn statement(&mut self) {
        self.wants_uniform = !self.is_chain && self.one_in(4);
        match weighted(&mut self.rng, self.mix.iter().copied()) {
            Some([]) if self.one_in(5) && !self.target.has_feature(Features::GFX90A) => self.sampling(),
            Some([]) | None => self.image(),
            Some(table) => self.row_of(table),
        }
    }

    fn row_of(&mut self, table: &'static [Row]) {
        let has_graphics = !self.target.has_feature(Features::GFX90A);
        let fits = |row: &&Row| {
            row.1.is_met(self.target)
                && (has_graphics || !["interp", "i32} @@struct"].iter().any(|word| row.3.contains(word)))
        };
        if let Some(&(_, _, types, template)) =
            weighted(&mut self.rng, table.iter().filter(fits).map(|row| (row.0, row)))
        {
            let ty = pick(&mut self.rng, types);
            self.reads_only_uniform = !template.contains("%own");
            self.expand_and_offer(ty, template);
        }
    }

    /// Stores the values that nothing uses, each with a chance of one in `odds`.
    fn sink_unused(&mut self, odds: u32) {
        let unused = self.scope.iter().filter(|value| !self.used.contains(&value.name));
        let chosen: Vec<Value> = unused.filter(|_| self.rng.u32(..odds) == 0).cloned().collect();
        for Value { name, ty, .. } in chosen {
            let widened = match ty {
                "i1" => Some((format!("zext i1 {name} to i32"), "i32")),
                _ if ty == "i64" || ty.contains("x i8") || ty == "<4 x half>" => {
                    let to = if bits_of(ty) == 64 { "<2 x i32>" } else { "i32" };
                    Some((format!("bitcast {ty} {name} to {to}"), to))
                }
                _ => None,
            };
            let (value, ty) = widened.map_or((name.clone(), ty), |(text, ty)| (self.emit(ty, text), ty));
            self.sinks += 1;
            let place = format!("<4 x i32> %buffer, i32 %own, i32 {}", 0x2_0000 + 1024 * self.sinks);
            self.emit(VOID, format!("call void @llvm.amdgcn.raw.buffer.store({ty} {value}, {place}, i32 0)"));
            self.used.insert(name);
        }
    }

    /// Several last exports would be wrong, and so would an SGPR that differs by the path taken.
    fn may_return_early(&self) -> bool {
        !self.exports && !self.returned.contains(&"i32")
    }

    /// Ends the function in this block.
    fn finish(&mut self) {
        let (mut aggregate, result) = ("poison".to_owned(), self.program.result.clone());
        for (index, ty) in self.returned.clone().into_iter().enumerate() {
            self.wants_uniform = ty == "i32";
            let value = self.operand(ty);
            aggregate =
                self.emit(&result, format!("insertvalue {result} {aggregate}, {ty} {value}, {index}"));
        }
        self.wants_uniform = false;
        let count = if self.exports { self.rng.usize(1..4) } else { 0 };
        for index in 0..count {
            let is_pixel = self.program.convention == "amdgpu_ps";
            let (target, done) = (index + if is_pixel { 0 } else { 12 }, index == count - 1);
            let data = match is_pixel && self.target.generation() < Generation::Gfx11 && self.rng.bool() {
                true => format!("exp.compr(i32 {target}, i32 15, $<2 x half>, $<2 x half>"),
                false => {
                    format!("exp(i32 {target}, i32 {{15|15|3|5}}, $float, $float, float ~float, float ~float")
                }
            };
            self.expand(VOID, &format!("call void @@{data}, i1 {done}, i1 {})", done && is_pixel));
        }
        if !self.is_chain {
            self.sink_unused(1);
        }
        self.block().exit = Exit::End(if self.returned.is_empty() {
            "ret void".into()
        } else {
            format!("ret {result} {aggregate}")
        });
    }
}
