//! A host with its own IR and register allocator samples a cube array: `cargo run --example own_ir -- gfx803`.
//!
//! A whole compiler would go on to add the waits, and to keep clear of the hazards.

use amdgcn_lower::image::{Dword, Host, Operand, Registers};
use amdgcn_lower::texture::{self, Alu, Channel, Emitter, ImageAccess, Shape, Texture};
use amdgcn_lower::{Error, Options, Target};

/// The IR is a list of instructions over register numbers, and the allocator takes the next VGPR that is free.
struct Ir {
    code: Vec<String>,
    free: std::ops::RangeFrom<u16>,
    target: Target,
}

impl Ir {
    fn emit(&mut self, mnemonic: &str, sources: String) -> u16 {
        let result = self.free.next().expect("registers never run out");
        self.code.push(format!("v_{mnemonic} v{result}, {sources}"));
        result
    }
}

impl Host for Ir {
    type Value = u16;
}

impl Emitter for Ir {
    type Value = u16;

    fn int(&mut self, bits: u32) -> u16 {
        self.emit("mov_b32", format!("{bits:#x}"))
    }

    fn float(&mut self, number: f32) -> u16 {
        self.int(number.to_bits())
    }

    fn alu(&mut self, op: Alu, operands: &[u16]) -> u16 {
        let sources = operands.iter().map(|value| format!("v{value}")).collect::<Vec<_>>().join(", ");
        match op {
            Alu::FAbs => self.emit("and_b32", format!("0x7fffffff, {sources}")),
            Alu::FRound => self.emit("rndne_f32", sources),
            Alu::FMulAdd => self.emit("fma_f32", sources),
            // A cube needs only `FMax`, `FRcp` and `Cube*` besides, which are named after their instructions.
            _ => self.emit(&format!("{op:?}_f32").trim_start_matches('F').to_lowercase(), sources),
        }
    }

    fn image(&mut self, access: ImageAccess<u16>) -> Result<Vec<u16>, Error> {
        let results: Vec<_> = self.free.by_ref().take(access.results).collect();
        let layout = access.op.lower(&results, self, &self.target, &Options::default())?.expect("it is used");
        let mut copy = |dword: &_| match dword {
            Dword::Whole(Operand::Value(value)) => self.emit("mov_b32", format!("v{value}")),
            _ => unreachable!("a host that knows nothing of its values gets no halves or constants"),
        };
        let address: Vec<_> =
            layout.address.iter().filter_map(|tuple| tuple.iter().map(&mut copy).min()).collect();
        let registers = Registers { data: results[0], address: &address, resource: 0, sampler: 8 };
        self.code.push(layout.encode(&registers)?.assembly);
        Ok(results)
    }
}

/// The code, and the texel's first VGPR. The direction and the layer are in v0 to v3, the descriptors in s0 to s11.
pub fn compile(target: &Target) -> Result<(Vec<String>, u16), Error> {
    let mut ir = Ir { code: Vec::new(), free: 4.., target: target.clone() };
    let sky = Texture::new(Shape::CubeArray, Channel::Float, [0, 1, 2, 3, 4, 5, 6, 7]);
    let sample = sky.sample([8, 9, 10, 11], &[0, 1, 2]).layer(3).level_zero();
    let texel = texture::lower(&sample, &mut ir, target)?.results;
    Ok((ir.code, texel[0]))
}

fn main() -> Result<(), Error> {
    let (code, _) = compile(&Target::new(&std::env::args().nth(1).unwrap_or("gfx1030".into()))?)?;
    println!("{}", code.join("\n"));
    Ok(())
}
