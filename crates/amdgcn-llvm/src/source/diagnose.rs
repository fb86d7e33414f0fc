//! Turns the messages of LLVM's parser and verifier into errors with a place and a way out.

use amdgcn_image::Intrinsic;
use amdgcn_ir::Location;
use rustc_hash::FxHashMap;

use super::lines::Lines;
use crate::Error;
use crate::ffi::{Mod, Val};

/// `message` is `NAME:LINE:COLUMN: error: CAUSE`, then the line and a caret; for bitcode, which has no
/// `text`, it has no position.
pub(super) fn parse_error(text: Option<&[u8]>, message: &str) -> Error {
    let mut lines = message.lines();
    let first = lines.next().unwrap_or_default();
    let (position, cause) = first.split_once("error: ").unwrap_or(("", first));
    let Some(text) = text else {
        let help = "write it again with LLVM 22 or older; the file is damaged, or from a newer LLVM";
        return Error::new(format!("the bitcode cannot be read: {cause}"), help);
    };
    if text.contains(&0) {
        return Error::new("the input is neither LLVM text nor bitcode", "pass a .ll or a .bc file");
    }
    let mut numbers = position.split(':').filter_map(|number| number.trim().parse().ok());
    let (line, column) = (numbers.next(), numbers.next());
    let advice = cause.contains("intrinsic").then(|| image_advice(lines.next()?)).flatten();
    let error = advice.unwrap_or_else(|| Error::new(cause, "correct the IR; LLVM 22's parser refuses it"));
    let function = line.and_then(|line| Lines::new(text).function_at(line).map(str::to_owned));
    Error { function, line, column, ..error }
}

/// The error for the misspelt or retired image intrinsic that a line calls.
fn image_advice(line: &str) -> Option<Error> {
    let name = callee(line).filter(|name| Intrinsic::claims(name))?;
    Intrinsic::resolve(name).err().map(Error::from)
}

fn callee(line: &str) -> Option<&str> {
    line.split_once('@')?.1.split(['(', ' ']).next()
}

const VERIFIER_HELP: &str = "correct the IR; LLVM 22's verifier refuses it";

/// The verifier prints each cause on a line, and below it the instructions and other values concerned.
pub(super) fn verifier_errors(module: Mod<'_>, message: &str) -> Vec<Error> {
    let first_cause = message.lines().next().unwrap_or_default();
    // The cause for the last value that each complaint prints: the user, where there is one.
    let mut causes = FxHashMap::default();
    let (mut cause, mut subject) = (first_cause, None);
    for line in message.lines().chain(["End"]) {
        let is_value = line.starts_with([' ', '!', ']']) || line.contains(['%', '@']) || is_constant(line);
        if is_value {
            subject = Some(line.trim());
        } else if !line.is_empty() {
            causes.extend(subject.take().map(|subject| (subject.trim_start_matches("ptr @"), cause)));
            cause = line;
        }
    }
    let broken = module.definitions().filter(|function| function.is_broken());
    let errors: Vec<_> =
        broken.flat_map(|function| function_errors(function, &causes, first_cause)).collect();
    if errors.is_empty() { vec![Error::new(first_cause, VERIFIER_HELP)] } else { errors }
}

fn is_constant(line: &str) -> bool {
    line.strip_prefix('i').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn function_errors(function: Val<'_>, causes: &FxHashMap<&str, &str>, fallback: &str) -> Vec<Error> {
    let error = |cause: &str, location| Error {
        function: Some(function.name().into_owned()),
        location,
        ..Error::new(cause.trim_end_matches('!'), VERIFIER_HELP)
    };
    let text = function.to_string();
    let printed: Vec<&str> = text.lines().map(str::trim).collect();
    let lines = Lines::new(text.as_bytes()).functions.into_values().flat_map(|lines| lines.instructions);
    let blamed = lines.zip(0..).filter_map(|(line, position)| {
        let line = *printed.get(line as usize - 1)?;
        let cause = causes.get(line).or_else(|| causes.get(callee(line)?))?;
        Some(error(cause, Some(Location(position))))
    });
    let errors: Vec<_> = blamed.collect();
    if errors.is_empty() { vec![error(fallback, None)] } else { errors }
}
