//! A host with its own IR and register allocator samples a cube array.
//!
//! `cargo run --example own_ir -- gfx803` prints the code. The direction and the layer are in v0 to v3, and the
//! descriptors in s0 to s11. A whole compiler would go on to add the waits, and to keep clear of the hazards.

use amdgcn_lower::image::{Dword, Host, Operand, Origin, Registers, Usage};
use amdgcn_lower::texture::{self, Alu, Channel, Emitter, ImageAccess, Shape, Texture};
use amdgcn_lower::{Error, Options, Target};

/// Value n is the result of instruction n, and the allocator gives it vn. A descriptor's value is its SGPR.
struct Ir(Vec<Inst>);

#[derive(Clone)]
enum Inst {
    Given,
    Constant(u32),
    Alu(Alu, Vec<u16>),
    Image(ImageAccess<u16>),
}

#[rustfmt::skip]
impl Emitter for Ir {
    type Value = u16;
    fn int(&mut self, bits: u32) -> u16 { self.push(Inst::Constant(bits)) }
    fn float(&mut self, number: f32) -> u16 { self.int(number.to_bits()) }
    fn alu(&mut self, op: Alu, operands: &[u16]) -> u16 { self.push(Inst::Alu(op, operands.into())) }
    fn image(&mut self, access: ImageAccess<u16>) -> Result<Vec<u16>, Error> {
        let others = vec![Inst::Given; access.results - 1];
        Ok([Inst::Image(access)].into_iter().chain(others).map(|inst| self.push(inst)).collect())
    }
}

#[rustfmt::skip]
impl Host for Ir {
    type Value = u16;
    fn origin(&self, _: u16) -> Origin<u16> { Origin::Unknown }
    fn usage(&self, _: u16) -> Usage { Usage::Whole }
}

impl Ir {
    fn push(&mut self, inst: Inst) -> u16 {
        self.0.push(inst);
        self.0.len() as u16 - 1
    }

    /// The address is copied to the registers behind all values.
    fn select_image(&self, access: &ImageAccess<u16>, data: u16, target: &Target) -> Result<String, Error> {
        let results: Vec<_> = (data..).take(access.results).collect();
        let layout = access.op.lower(&results, self, target, &Options::default())?.expect("it is used");
        let (mut code, mut address, mut free) = (String::new(), Vec::new(), self.0.len() as u16..);
        for tuple in &layout.address {
            address.push(free.start);
            for (dword, register) in tuple.iter().zip(&mut free) {
                if let Dword::Whole(Operand::Value(value)) = dword {
                    code += &format!("v_mov_b32 v{register}, v{value}\n");
                }
            }
        }
        let (resource, sampler) = (access.resource[0], access.sampler.unwrap_or_default()[0]);
        Ok(code + &layout.encode(&Registers { data, address: &address, resource, sampler })?.assembly + "\n")
    }
}

/// The assembly, and the first register of the texel.
pub fn compile(target: &Target) -> Result<(String, u16), Error> {
    let mut ir = Ir(vec![Inst::Given; 4]);
    let sky = Texture::new(Shape::CubeArray, Channel::Float, [0, 1, 2, 3, 4, 5, 6, 7]);
    let texel =
        texture::lower(&sky.sample([8, 9, 10, 11], &[0, 1, 2]).layer(3).level_zero(), &mut ir, target)?;

    let select = |(to, inst): (u16, &Inst)| match inst {
        Inst::Given => Ok(String::new()),
        Inst::Constant(bits) => Ok(format!("v_mov_b32 v{to}, {bits:#x}\n")),
        Inst::Alu(Alu::FAbs, from) => Ok(format!("v_and_b32 v{to}, 0x7fffffff, v{}\n", from[0])),
        Inst::Alu(op, from) => Ok(format!(
            "{} v{to}{}\n",
            mnemonic(*op),
            from.iter().map(|n| format!(", v{n}")).collect::<String>()
        )),
        Inst::Image(access) => ir.select_image(access, to, target),
    };
    Ok(((0..).zip(&ir.0).map(select).collect::<Result<_, _>>()?, texel.results[0]))
}

fn mnemonic(op: Alu) -> String {
    match op {
        Alu::FRound => "v_rndne_f32".into(),
        Alu::FMax => "v_max_f32".into(),
        Alu::FRcp => "v_rcp_f32".into(),
        Alu::FMulAdd => "v_fma_f32".into(),
        Alu::CubeId | Alu::CubeSc | Alu::CubeTc | Alu::CubeMa => format!("v_{op:?}_f32").to_lowercase(),
        _ => unimplemented!("a sample of a cube needs no {op:?}"),
    }
}

fn main() -> Result<(), Error> {
    print!("{}", compile(&Target::new(&std::env::args().nth(1).unwrap_or("gfx1030".into()))?)?.0);
    Ok(())
}
