//! One program, as a shader and as a function of the host. Both have the same body.

use std::fmt::Write;

use super::rows::Tolerance;
use super::types::{Scalar, Ty};

pub struct Program {
    pub lanes: usize,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub body: String,
    /// Whether `%slot` is in LDS rather than private memory.
    pub slot_is_shared: bool,
}

pub struct Input {
    pub ty: Ty,
    pub name: String,
    pub is_uniform: bool,
    /// The dwords for each lane of the wave.
    pub values: Vec<Vec<u32>>,
}

pub struct Output {
    pub ty: Ty,
    pub value: String,
    pub tolerance: Tolerance,
    pub statement: String,
}

const CLEAR_SLOT: &str = "  call void @llvm.memset({P} align 8 %slot, i8 85, i32 64, i1 false)\n";

fn carrier(ty: Ty, dword: Scalar) -> Ty {
    dword.times(ty.dwords())
}

/// `to` is `from` with another number of bits in each lane, or the same.
fn resize(from: Ty, value: &str, to: Ty) -> String {
    let op = ["zext", "bitcast", "trunc"][(from.scalar.bits().cmp(&to.scalar.bits()) as i8 + 1) as usize];
    format!("{op} {from} {value} to {to}")
}

impl Program {
    pub fn new(lanes: usize) -> Self {
        Self { lanes, inputs: Vec::new(), outputs: Vec::new(), body: String::new(), slot_is_shared: false }
    }

    pub fn input_dwords(&self) -> u32 {
        self.inputs.iter().map(|input| input.ty.dwords()).sum()
    }

    pub fn output_dwords(&self) -> u32 {
        self.outputs.iter().map(|output| output.ty.dwords()).sum()
    }

    /// The body between `NAME.in` and `NAME.out`, which are whole dwords.
    fn core(&self, slot: &str, pointer: &str) -> String {
        let mut text =
            if self.body.contains("%slot") { format!("{slot}{CLEAR_SLOT}") } else { String::new() };
        for Input { ty, name, .. } in &self.inputs {
            let _ = writeln!(
                text,
                "  {name}.padded = bitcast {} {name}.in to {}",
                carrier(*ty, Scalar::Int(32)),
                ty.padded()
            );
            let _ = writeln!(
                text,
                "  {name}.bits = {}",
                resize(ty.padded(), &format!("{name}.padded"), ty.as_int())
            );
            let _ = writeln!(text, "  {name} = bitcast {} {name}.bits to {ty}", ty.as_int());
        }
        text += &self.body;
        for Output { ty, value, .. } in &self.outputs {
            let _ = writeln!(text, "  {value}.bits = bitcast {ty} {value} to {}", ty.as_int());
            let _ = writeln!(
                text,
                "  {value}.padded = {}",
                resize(ty.as_int(), &format!("{value}.bits"), ty.padded())
            );
            let _ = writeln!(
                text,
                "  {value}.out = bitcast {} {value}.padded to {}",
                ty.padded(),
                carrier(*ty, Scalar::Float)
            );
        }
        text.replace("{P}", pointer)
    }

    /// `@main`. Its first vector argument is the lane's number, and it returns the outputs in VGPRs.
    pub fn shader(&self) -> String {
        let param = |input: &Input| {
            format!(
                ", {} {}{}.in",
                carrier(input.ty, Scalar::Int(32)),
                if input.is_uniform { "inreg " } else { "" },
                input.name
            )
        };
        let types: Vec<_> =
            self.outputs.iter().map(|output| carrier(output.ty, Scalar::Float).to_string()).collect();
        let result = format!("{{ {} }}", types.join(", "));
        let mut text = format!(
            "target datalayout = \"p3:32:32-p5:32:32-A5\"\n\
             @slots = internal addrspace(3) global [64 x [64 x i8]] poison, align 8\n\
             define amdgpu_cs {result} @main(i32 %lane{}) {{\n",
            self.inputs.iter().map(param).collect::<String>()
        );
        text += &match self.slot_is_shared {
            true => {
                self.core("  %slot = getelementptr [64 x i8], {P} @slots, i32 %lane\n", "ptr addrspace(3)")
            }
            false => self.core("  %slot = alloca [64 x i8], align 8, addrspace(5)\n", "ptr addrspace(5)"),
        };
        let mut last = "poison".to_owned();
        for (index, (output, ty)) in self.outputs.iter().zip(&types).enumerate() {
            let _ = writeln!(
                text,
                "  %all{index} = insertvalue {result} {last}, {ty} {}.out, {index}",
                output.value
            );
            last = format!("%all{index}");
        }
        text + &format!("  ret {result} {last}\n}}\n")
    }

    /// A function of one lane that reads its input dwords from memory and writes its output dwords there.
    pub fn host_function(&self, name: &str) -> String {
        let (mut text, mut at) = (format!("define internal void @{name}(ptr %in, ptr %out) {{\n"), 0);
        for Input { ty, name, .. } in &self.inputs {
            let _ = writeln!(text, "  {name}.at = getelementptr i32, ptr %in, i32 {at}");
            let _ = writeln!(
                text,
                "  {name}.in = load {}, ptr {name}.at, align 4",
                carrier(*ty, Scalar::Int(32))
            );
            at += ty.dwords();
        }
        (text, at) = (text + &self.core("  %slot = alloca [64 x i8], align 8\n", "ptr"), 0);
        for Output { ty, value, .. } in &self.outputs {
            let _ = writeln!(text, "  {value}.at = getelementptr i32, ptr %out, i32 {at}");
            let _ = writeln!(
                text,
                "  store {} {value}.out, ptr {value}.at, align 4",
                carrier(*ty, Scalar::Float)
            );
            at += ty.dwords();
        }
        text + "  ret void\n}\n"
    }
}
