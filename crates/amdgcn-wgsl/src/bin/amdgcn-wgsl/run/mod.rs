//! `amdgcn-wgsl run`: a compute or fragment entry point on the simulated device, with its bindings from files.

mod args;
mod bindings;
mod fragment;
mod resource;

use amdgcn_lower::run::Device;
use amdgcn_lower::run::files::Session;
use amdgcn_wgsl::{Error, Layout, Stage, UserData};

pub use self::args::Args;
use self::bindings::Bindings;
use crate::input::Program;
use crate::output;

/// Nothing is written unless the run succeeds.
pub fn run(program: &Program, args: &Args) -> Result<(), Error> {
    let entry = choose_entry(program, if args.groups.is_some() { Stage::Compute } else { Stage::Fragment })?;
    let compiled = program.compile(entry)?;
    let (layout, function) = (&compiled.layout, &compiled.binary.functions()[0]);

    let mut session = Session::new(Device::with_settings(&program.target, args.settings()));
    session.attach_to_terminal()?;
    let bindings = Bindings::load(entry, layout, &program.module.bindings(), &args.bindings, &mut session)?;
    let user_data = user_data(layout, args, &bindings, &mut session)?;
    let counts = match args.groups {
        Some(groups) => session.device.dispatch(function, &user_data, groups)?,
        None => {
            let attributes = fragment::attributes(layout, &args.locations)?;
            let targets = fragment::targets(layout, args, &mut session)?;
            session.device.draw(function, &user_data, &attributes, &Vec::from_iter(&targets))?
        }
    };
    session.save()?;
    output::print(format!("{entry}: {counts}\n").as_bytes())
}

/// The only entry point of a stage, among those that `--entry` leaves.
fn choose_entry<'a>(program: &'a Program, stage: Stage) -> Result<&'a str, Error> {
    let candidates: Vec<_> = program.entries()?.into_iter().filter(|entry| entry.1 == stage).collect();
    let error = match candidates[..] {
        [(name, _)] => return Ok(name),
        [] => Error::new(format!("there is no {stage} entry point to run"))
            .note("--groups runs a compute entry point, and --target a fragment one"),
        _ => Error::new(format!("there are {} {stage} entry points", candidates.len()))
            .note("choose one with --entry"),
    };
    let all: Vec<_> =
        program.module.entry_points().map(|(name, stage)| format!("{name} ({stage})")).collect();
    Err(error.note(format!("the file has: {}", all.join(", "))))
}

fn user_data(
    layout: &Layout,
    args: &Args,
    bindings: &Bindings,
    session: &mut Session,
) -> Result<Vec<u32>, Error> {
    if args.immediates.is_some() && layout.immediate_bytes == 0 {
        return Err(Error::new("--immediates is given, but the entry point uses no var<immediate>"));
    }
    let mut dwords = Vec::new();
    for &data in &layout.user_data {
        let value = match data {
            UserData::Group(group) => bindings.table(group, &mut session.device)?,
            UserData::Immediates => {
                let wanted = format!("give --immediates in:FILE, with {} bytes", layout.immediate_bytes);
                let missing = || Error::new("the var<immediate> has no value").note(&wanted);
                let memory = args.immediates.as_ref().ok_or_else(missing)?;
                resource::buffer(memory, layout.immediate_bytes, session)?.address()
            }
            UserData::WorkgroupCount(axis) => {
                args.groups.map_or(1, |groups| groups[usize::from(axis)]).into()
            }
            UserData::VertexBuffers
            | UserData::FirstVertex
            | UserData::FirstInstance
            | UserData::DrawIndex
            | UserData::ViewIndex => 0,
        };
        dwords.extend(&[value as u32, (value >> 32) as u32][..data.dwords() as usize]);
    }
    Ok(dwords)
}
