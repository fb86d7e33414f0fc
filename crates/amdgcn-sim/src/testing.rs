//! What the tests of several modules need.

use std::io::Write;
use std::process::{Command, Stdio};

/// The ELF object that one of LLVM's tools makes of a source.
pub fn object_from(tool: &str, arguments: &[&str], source: &str) -> Vec<u8> {
    let mut command = Command::new(tool);
    command.args(arguments).arg("-filetype=obj").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect(tool);
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool} {arguments:?} refuses the source");
    output.stdout
}
