//! A host with an IR of its own. It also shows what no texel does: the fix-ups for caches and for a face's edge.

use amdgcn_lower::image::{Host, Registers};
use amdgcn_lower::texture::{self, Alu, Channel, Emitter, ImageAccess, Shape, Texture, TextureOp};
use amdgcn_lower::{Error, Options, Target};

/// Its values are their bits, and it works out the integer arithmetic at once. A float that it computes is 0.
#[derive(Default)]
struct Evaluator {
    accesses: Vec<ImageAccess<u32>>,
    /// What each access gives.
    texel: Vec<u32>,
}

impl Emitter for Evaluator {
    type Value = u32;

    fn int(&mut self, value: u32) -> u32 {
        value
    }

    fn float(&mut self, value: f32) -> u32 {
        value.to_bits()
    }

    fn alu(&mut self, op: Alu, operands: &[u32]) -> u32 {
        match (op, operands) {
            (Alu::And, &[a, b]) => a & b,
            (Alu::Or, &[a, b]) => a | b,
            (Alu::Shr, &[a, b]) => a >> b,
            (Alu::Eq, &[a, b]) => (a == b).into(),
            (Alu::Select, &[condition, a, b]) => [b, a][condition as usize],
            (Alu::FloatToSint, &[a]) => f32::from_bits(a) as i32 as u32,
            (Alu::FloatBits, &[a]) => a,
            _ => 0,
        }
    }

    fn image(&mut self, access: ImageAccess<u32>) -> Result<Vec<u32>, Error> {
        self.accesses.push(access);
        Ok(self.texel.clone())
    }
}

impl Host for Evaluator {
    type Value = u32;
}

/// The access, the results, and the names of the fix-ups.
type Outcome = (ImageAccess<u32>, Vec<u32>, Vec<&'static str>);

/// The operation's only access, its results, and the names of its fix-ups.
fn lower(chip: &str, op: &TextureOp<u32>, texel: &[u32]) -> Result<Outcome, Error> {
    let mut host = Evaluator { texel: texel.into(), ..Evaluator::default() };
    let lowered = texture::lower(op, &mut host, &Target::new(chip)?)?;
    Ok((host.accesses.remove(0), lowered.results, lowered.fix_ups.iter().map(|fix_up| fix_up.name).collect()))
}

fn assembly(chip: &str, op: &TextureOp<u32>, texel: &[u32]) -> String {
    let (access, ..) = lower(chip, op, texel).unwrap();
    let layout =
        access.op.lower(texel, &Evaluator::default(), &Target::new(chip).unwrap(), &Options::default());
    layout
        .unwrap()
        .unwrap()
        .encode(&Registers { data: 4, address: &[0], resource: 0, sampler: 8 })
        .unwrap()
        .assembly
}

#[test]
fn a_cube_of_bytes_is_gathered_as_scaled_floats_before_gfx9() {
    let formats = |data: u32, number: u32| [0, data << 20 | number << 26, 0, 0, 0, 0, 0, 0];
    let (bytes, dwords, sint, sscaled) = (10, 4, 5, 3);
    let gather =
        |data| Texture::new(Shape::Cube, Channel::Sint, formats(data, sint)).gather([0; 4], &[0; 3], 0);
    let texel = [(-3f32).to_bits(); 4];

    let (access, results, fix_ups) = lower("gfx803", &gather(bytes), &texel).unwrap();
    assert_eq!((access.resource, results), (formats(bytes, sscaled), vec![-3i32 as u32; 4]));
    assert_eq!(fix_ups, ["cube-face", "gather-rounding", "integer-gather", "integer-cube-gather"]);
    for (chip, data) in [("gfx803", dwords), ("gfx900", bytes)] {
        let (access, results, _) = lower(chip, &gather(data), &texel).unwrap();
        assert_eq!((access.resource, results), (formats(data, sint), texel.into()));
    }
}

#[test]
fn a_storage_load_forbids_compressed_writes_on_the_chips_with_that_bug() {
    let load = Texture::new(Shape::D2, Channel::Float, [u32::MAX; 8]).storage().load(&[1, 2]);
    let cleared = |chip| !lower(chip, &load, &[0; 4]).unwrap().0.resource[6];
    assert_eq!(["gfx1032", "gfx1033", "gfx1035", "gfx10-3-generic"].map(cleared), [1 << 20; 4]);
    assert_eq!(["gfx1030", "gfx1100"].map(cleared), [0; 2]);
}

#[test]
fn coherent_accesses_and_the_stores_of_gfx6_pass_the_near_caches() {
    let line = Texture::new(Shape::D1, Channel::Uint, [0; 8]);
    let cases = [
        ("gfx600", line.store(&[1], &[2]), "unorm glc"),
        ("gfx700", line.store(&[1], &[2]), "unorm"),
        ("gfx803", line.coherent().store(&[1], &[2]), "unorm glc"),
        ("gfx1100", line.coherent().store(&[1], &[2]), "unorm"),
        ("gfx1201", line.coherent().store(&[1], &[2]), "scope:SCOPE_DEV"),
    ];
    for (chip, store, ending) in cases {
        let text = assembly(chip, &store, &[]);
        assert!(text.ends_with(ending), "{chip}: {text}");
    }
    for (chip, ending) in
        [("gfx1030", "unorm glc dlc"), ("gfx1100", "unorm glc"), ("gfx1201", "scope:SCOPE_DEV")]
    {
        let text = assembly(chip, &line.coherent().load(&[1]), &[3, 4, 5, 6]);
        assert!(text.ends_with(ending), "{chip}: {text}");
    }
}

#[test]
fn four_gathers_are_resident_only_if_each_is() {
    let gather =
        Texture::new(Shape::D2, Channel::Float, [0; 8]).gather([0; 4], &[0; 2], 0).offsets([[0; 2]; 4]);
    let (_, results, _) = lower("gfx1030", &gather.residency(), &[1, 2, 3, 4, 8]).unwrap();
    assert_eq!(results, [4, 4, 4, 4, 8]);
}

#[test]
fn a_host_that_cannot_serve_an_access_gets_an_error() {
    let message = |op, texel| lower("gfx1030", &op, texel).unwrap_err().diagnostics.remove(0).message;
    let load = Texture::new(Shape::D1, Channel::Float, [0; 8]).load(&[0]);
    assert_eq!(message(load, &[0]), "the host gave 1 results for an access that has 4");
    assert_eq!(
        message(Texture::buffer(Channel::Float, [0; 4]).load(&[0]), &[]),
        "the host has no texel buffers"
    );
}
