//! `amdgcn-lower run`: a kernel on the simulated device, with its arguments from the command line.

mod arguments;
pub mod numbers;

use std::path::Path;

use amdgcn_driver::{Diagnostic, Request, error};
use amdgcn_lower::Target;
use amdgcn_lower::run::files::{Session, parse_sizes};
use amdgcn_lower::run::{Device, Kernel, Settings};

use crate::args::{Build, Run};
use crate::console::{self, Excerpts, printable};
use crate::failure::Failure;
use crate::files;
use crate::worker::{Job, Worker};

const ELF_MAGIC: &[u8] = b"\x7fELF";

pub fn run(run: &Run, request: &Request) -> Result<(), Failure> {
    let [input] = &run.build.inputs[..] else {
        return Err(Failure::Usage(vec![error("run takes one input", "put --arg before each argument")]));
    };
    let sizes = |text| parse_sizes(text, ',').map_err(|cause| Failure::Usage(cause.diagnostics));
    let (global, local) = (sizes(&run.global)?, run.local.as_deref().map(sizes).transpose()?);
    let in_input = |diagnostics: &[Diagnostic]| {
        console::say(&Excerpts::new(&files::display_name(input), "").render_all(diagnostics));
        Failure::Reported
    };
    let object = object(input, &run.build).map_err(|cause| in_input(&[cause]))?.ok_or(Failure::Reported)?;
    let kernel = Kernel::new(&object, run.kernel.as_deref()).map_err(|cause| in_input(&cause.diagnostics))?;
    let target = kernel.target()?;
    check_chip(request, &target).map_err(|cause| in_input(&[cause]))?;

    let mut session = Session::new(Device::with_settings(&target, settings(run)));
    session.attach_to_terminal()?;
    let arguments = arguments::load(&kernel, &run.arguments, &mut session)?;
    let counts = session.device.launch(&kernel, &arguments, &global, local.as_deref())?;
    session.save()?;
    Ok(files::print(format!("{}: {counts}\n", printable(kernel.name())).as_bytes())?)
}

/// The file itself if it is an object, or else what a worker makes of it. `None` once a refusal has been reported.
fn object(input: &Path, build: &Build) -> Result<Option<Vec<u8>>, Diagnostic> {
    let bytes = files::read(input)?;
    if bytes.starts_with(ELF_MAGIC) {
        return Ok(Some(bytes));
    }
    let job = Job { name: files::display_name(input), bytes, labelled: false };
    let outcome = Worker::start(build.jobs())?.run(&job)?;
    console::say(&outcome.messages);
    if build.time_passes {
        console::say(&outcome.times.to_string());
    }
    Ok(outcome.succeeded.then_some(outcome.output))
}

fn check_chip(request: &Request, target: &Target) -> Result<(), Diagnostic> {
    match request.chip.filter(|chip| chip.name() != target.chip()) {
        Some(chip) => Err(error(
            format!("the object is for {}, not {chip}", target.chip()),
            "leave -mcpu out, or compile it again",
        )),
        None => Ok(()),
    }
}

fn settings(run: &Run) -> Settings {
    let mut settings = Settings::default();
    settings.seed = run.seed;
    settings.budget = run.budget;
    settings.threads = run.build.jobs().try_into().unwrap_or(settings.threads);
    settings
}
