//! Short programs, assembled by `llvm-mc`, with `|` between their instructions.

mod faults;
mod hazards;
mod rows;
mod values;

use amdgcn_isa::{Reg, Target};
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectSection};

use super::{Cause, End, Launch, Program, Stop, Wave};
use crate::testing::object_from;
use crate::world::{Shared, TextureModel, Word, World};

/// The registers of each file that hold a value at the start: `s<n>` is `n`, and `v<n>` is the lane
/// plus `0x100 * n`.
const DEFINED: u16 = 16;

/// Keeps denormals, and has the last lane of the first quad as a helper that is not running.
const LAUNCH: Launch = Launch {
    exec: !8,
    helpers: 8,
    killed: 8,
    float_mode: crate::math::ModeBits(0x1f0),
    code_address: 0x1000,
    sgpr_count: 64,
    vgpr_count: 32,
    is_memory_ordered: true,
    own_code: true,
    checks_timing: true,
    tracks_undefined: true,
    released: Shared { lds: true, global: true },
    undefined_derivatives: false,
    undefined_uses: false,
    step_budget: 1000,
    prefers_long_addresses: false,
    seed: 1,
};

/// `machine` is a chip, with `/64` after it for wave64 on a chip that has a choice.
fn assemble(machine: &str, programs: impl IntoIterator<Item = String>) -> Vec<Program> {
    let (chip, wave64) = machine.strip_suffix("/64").map_or((machine, false), |chip| (chip, true));
    let mut target = Target::from_name(chip).unwrap();
    if wave64 {
        target = target.with_feature("wavefrontsize64", true).unwrap();
    }
    let section =
        |(index, code): (_, String)| format!(".section .case{index},\"ax\"\n{}\n", code.replace('|', "\n"));
    let sections: Vec<String> = programs.into_iter().enumerate().map(section).collect();
    let features = if wave64 { "-mattr=+wavefrontsize64" } else { "-mattr=" };
    let object = object_from(
        "llvm-mc-22",
        &["-triple=amdgcn--", &format!("-mcpu={chip}"), features],
        &sections.concat(),
    );
    let file = ElfFile64::<Endianness>::parse(&*object).unwrap();
    let code = |index| file.section_by_name(&format!(".case{index}")).unwrap().data().unwrap();
    (0..sections.len()).map(|index| Program::decode(target, code(index))).collect()
}

fn start(program: &Program, launch: &Launch) -> Wave {
    let mut wave = Wave::new(program.target(), launch);
    for index in 0..DEFINED {
        wave.write(Reg::sgpr(index), 0, Word::exact(index.into()));
        for lane in 0..program.target().wave_size().lanes() {
            wave.write(Reg::vgpr(index), lane as usize, Word::exact(0x100 * u32::from(index) + lane));
        }
    }
    wave
}

fn finish(wave: &mut Wave, program: &Program) -> Result<End, Stop> {
    wave.run(program, &mut World::new(1, TextureModel::default()).replay())
}

fn run(program: &Program, launch: &Launch) -> (Wave, Result<End, Stop>) {
    let mut wave = start(program, launch);
    let end = finish(&mut wave, program);
    (wave, end)
}

/// The remedy is the instructions marked `+`.
fn without_and_with_remedy(code: &str) -> [String; 2] {
    let lines = code.split('|').map(str::trim);
    let broken: Vec<_> = lines.clone().filter(|line| !line.starts_with('+')).collect();
    let mitigated: Vec<_> = lines.map(|line| line.trim_start_matches('+')).collect();
    [broken.join("|"), mitigated.join("|")]
}

/// Each program must stop for its cause as it is without the instructions marked `+`, and must end
/// well with them.
fn check_remedies(machine: &str, cases: &[(&str, Cause)]) {
    let variants = cases.iter().flat_map(|(code, _)| without_and_with_remedy(&format!("{code}|s_endpgm")));
    let outcome = |program| run(program, &LAUNCH).1.map_err(|stop| stop.cause);
    for ((code, cause), pair) in cases.iter().zip(assemble(machine, variants).chunks(2)) {
        let expected = [Err(cause.clone()), Ok(End::Program)];
        assert_eq!([outcome(&pair[0]), outcome(&pair[1])], expected, "{machine}: {code}");
    }
}
