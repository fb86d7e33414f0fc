//! Turns llc's spellings into ours, so that a command line written for it works unchanged.

use std::ffi::OsString;

use amdgcn_driver::{Diagnostic, error, warning};
use amdgcn_ir::verdicts::{self, Subject};
use clap::{Arg, Command};

/// Returns the arguments for `command`, and a warning for each that was dropped. An option of llc that could
/// change the result, and that is none of ours, is an error.
pub fn translate(
    arguments: impl IntoIterator<Item = OsString>,
    command: &Command,
) -> Result<(Vec<OsString>, Vec<Diagnostic>), Diagnostic> {
    let (mut ours, mut warnings) = (Vec::new(), Vec::new());
    let mut arguments = arguments.into_iter().peekable();
    ours.extend(arguments.next());
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        let Some(text) = argument.to_str().filter(|text| text.starts_with('-')) else {
            ours.push(argument);
            continue;
        };
        let option = text.trim_start_matches('-');
        let (name, value) =
            option.split_once('=').map_or((option, None), |(name, value)| (name, Some(value)));
        if let Some(own) = find_long(command, name) {
            let takes_value = own.get_action().takes_values();
            let value = value.map(OsString::from).or_else(|| arguments.next_if(|_| takes_value));
            match (name, value.as_ref().and_then(|value| value.to_str())) {
                ("mcpu", Some("help")) => return Ok((vec![ours.swap_remove(0), "chips".into()], Vec::new())),
                ("mattr", Some("help")) => {
                    return Ok((vec![ours.swap_remove(0), "features".into()], Vec::new()));
                }
                (_, Some("false" | "0")) if !takes_value => {}
                (_, Some("true" | "1")) if !takes_value => ours.push(long(name, None)),
                _ => ours.push(long(name, value)),
            }
        } else if matches!(name, "o" | "O") {
            ours.push(argument);
        } else if let Some((spelling, row)) = find_in_llc(name) {
            let next = arguments.next_if(|_| value.is_none() && spelling.ends_with('='));
            let next = next.as_ref().map(|next| next.to_string_lossy());
            let written = next.as_ref().map_or_else(|| text.to_owned(), |next| format!("{text} {next}"));
            if row.refuses(value.or(next.as_deref()).unwrap_or("true"), None) {
                return Err(error(Subject::Flag.refusal(&written, row), verdicts::HELP));
            } else if !matches!(spelling, "march=" | "x=") {
                warnings.push(warning(format!("`{written}` is an option of llc that has no effect here")));
            }
        } else if let Some(unknown) = Subject::Flag.warning(name) {
            warnings.push(warning(unknown));
        } else if name.len() <= 1 || text[1..].starts_with(['o', 'O', 'j']) {
            ours.push(argument);
        } else {
            ours.push(format!("--{option}").into());
        }
    }
    ours.extend(arguments);
    Ok((ours, warnings))
}

/// One of our own long options, of any subcommand.
fn find_long<'c>(command: &'c Command, name: &str) -> Option<&'c Arg> {
    let mut all = command.get_arguments().chain(command.get_subcommands().flat_map(Command::get_arguments));
    all.find(|own| {
        own.get_long() == Some(name) || own.get_all_aliases().is_some_and(|all| all.contains(&name))
    })
}

fn find_in_llc(name: &str) -> Option<(&'static str, &'static verdicts::Row)> {
    let name = if name == "arch" { "march" } else { name };
    Subject::Flag.find(name).or_else(|| Subject::Flag.find(&format!("{name}=")))
}

fn long(name: &str, value: Option<OsString>) -> OsString {
    let mut option = OsString::from(format!("--{name}"));
    option.extend(value.into_iter().flat_map(|value| ["=".into(), value]));
    option
}
