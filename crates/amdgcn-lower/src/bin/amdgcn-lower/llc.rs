//! Turns llc's spellings into ours, so that a command line written for it works unchanged.

use std::ffi::OsString;

use amdgcn_driver::{Diagnostic, warning};

/// Options of llc that choose among its own passes or listings, and the starts of such options' names.
const IGNORED: [&str; 11] = [
    "amdgpu-",
    "amdhsa-code-object-version",
    "asm-verbose",
    "code-model",
    "disable-verify",
    "enable-misched",
    "enable-new-pm",
    "enable-post-misched",
    "global-isel",
    "relocation-model",
    "show-mc-encoding",
];

/// Returns the arguments for `command`, and a warning for each that was dropped.
pub fn translate(
    arguments: impl IntoIterator<Item = OsString>,
    command: &clap::Command,
) -> (Vec<OsString>, Vec<Diagnostic>) {
    let (mut ours, mut warnings) = (Vec::new(), Vec::new());
    let mut arguments = arguments.into_iter().peekable();
    ours.extend(arguments.next());
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        let Some(text) = argument.to_str().filter(|text| text.starts_with('-')) else {
            ours.push(argument);
            continue;
        };
        let option = text.trim_start_matches('-');
        let name = option.split('=').next().unwrap_or(option);
        if IGNORED.iter().any(|start| name.starts_with(start)) {
            warnings.push(warning(format!("`{text}` is an option of llc that has no effect here")));
        } else if matches!(option, "march=amdgcn" | "arch=amdgcn") {
            // There is no other architecture.
        } else if matches!(option, "mcpu=help" | "mattr=help") {
            ours.truncate(1);
            ours.push(if name == "mcpu" { "chips" } else { "--help" }.into());
            return (ours, Vec::new());
        } else if is_short(text, command) {
            ours.push(argument);
        } else {
            ours.push(format!("--{option}").into());
            ours.extend(arguments.next_if(|_| option == "mattr"));
        }
    }
    ours.extend(arguments);
    (ours, warnings)
}

/// Whether an argument is a one-letter option, alone or with its value.
fn is_short(text: &str, command: &clap::Command) -> bool {
    let name = text[1..].split('=').next().unwrap_or_default();
    let is_long = command.get_arguments().any(|argument| argument.get_long() == Some(name));
    name.len() <= 1 || name.starts_with(['o', 'O', 'j']) && !is_long
}
