//! Compiles WGSL, and runs compute shaders on the simulated device.

use std::path::{Path, PathBuf};

use amdgcn_lower::run::Device;
use amdgcn_lower::{Binary, Compiler, Target};
use amdgcn_wgsl::{Error, Module, Pipeline, SLOT_BYTES, Translation, UserData};

/// One in wave64 that lacks much, and one in wave32.
pub const CHIPS: [&str; 2] = ["gfx803", "gfx1100"];

/// What [`run`] puts ahead of a source.
const BUFFERS: &str = "
    enable f16;
    enable subgroups;
    enable wgpu_binding_array;
    @group(0) @binding(0) var<storage> input: array<u32>;
    @group(0) @binding(1) var<storage, read_write> output: array<u32>;
";

/// The files of `shaders/`, in order.
pub fn shader_files() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    files
}

/// Of the first entry point.
pub fn compile(source: &str, target: &Target, pipeline: &Pipeline) -> Result<(Translation, Binary), Error> {
    let module = Module::parse(source)?;
    let translation = module.translate(module.entry_points().next().unwrap().0, target, pipeline)?;
    let binary = Compiler::new(translation.options()).compile(&translation.shader)?;
    Ok((translation, binary))
}

/// Runs one workgroup, and gives the first `count` dwords of `output`.
///
/// The immediates, `@binding(2)` and each element of a binding array at `@binding(3)` hold the input too. Element `n`
/// starts at its dword `n`.
pub fn run(chip: &str, source: &str, input: &[u32], count: usize) -> Vec<u32> {
    let (source, target) = (format!("{BUFFERS}{source}"), Target::new(chip).unwrap());
    let compiled = compile(&source, &target, &Pipeline::default());
    let (translation, binary) = compiled.unwrap_or_else(|error| panic!("{}", error.render(chip, &source)));

    let mut device = Device::new(&target);
    let mut buffer = |dwords: &[u32]| {
        device.buffer(&Vec::from_iter(dwords.iter().flat_map(|it| it.to_le_bytes()))).unwrap()
    };
    let slots = |slots: &[[u32; 4]]| -> Vec<u32> {
        slots.iter().flat_map(|slot| slot.iter().copied().chain([0; SLOT_BYTES as usize / 4 - 4])).collect()
    };
    let halves = |address: u64| [address as u32, (address >> 32) as u32];
    let (first, output, copy) = (buffer(input), buffer(&vec![0; count]), buffer(input));
    let elements: Vec<_> =
        (0..input.len().min(3)).map(|start| buffer(&input[start..]).descriptor()).collect();
    let [low, high] = halves(buffer(&slots(&elements)).address());
    let array = [low, high, elements.len() as u32, 0];
    let table = buffer(&slots(&[first.descriptor(), output.descriptor(), copy.descriptor(), array]));
    let user_data = translation.layout.user_data.iter().flat_map(|data| match data {
        UserData::Group(0) => halves(table.address()).to_vec(),
        UserData::Immediates => halves(first.address()).to_vec(),
        UserData::WorkgroupCount(_) => vec![1],
        other => panic!("a compute shader asks for {other:?}"),
    });
    let ran = device.dispatch(&binary.functions()[0], &Vec::from_iter(user_data), [1, 1, 1]);
    ran.unwrap_or_else(|error| panic!("on {chip}: {error}\n{source}"));
    device.read(&output).as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// Checks what a whole source leaves in `output`.
#[track_caller]
pub fn check(source: &str, input: &[u32], expected: &[u32]) {
    for chip in CHIPS {
        assert_eq!(run(chip, source, input, expected.len()), expected, "on {chip}");
    }
}
