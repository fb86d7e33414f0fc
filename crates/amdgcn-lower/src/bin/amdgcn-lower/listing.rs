//! `asm` and `disasm`.

use std::path::Path;

use amdgcn_driver::{Request, error, warning};
use amdgcn_isa::Target;
use amdgcn_isa::image::ListingError;
use amdgcn_llvm::Source;

use crate::console::{self, Excerpts};
use crate::failure::Failure;
use crate::files;

pub fn translate(
    input: &Path,
    request: &Request,
    translator: fn(&str, Target) -> Result<String, Vec<ListingError>>,
) -> Result<(), Failure> {
    let target = request.target(&Default::default())?;
    let name = files::display_name(input);
    let refuse = |cause| {
        console::say(&Excerpts::new(&name, "").render(&cause));
        Failure::Reported
    };
    let bytes = files::read(input).map_err(refuse)?;
    let source = Source::new(&bytes);
    let text = source.text().ok_or_else(|| refuse(error("the input is bitcode", "pass text")))?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let errors = match translator(&text, target) {
        Ok(output) => return Ok(files::print(output.as_bytes())?),
        Err(errors) => errors,
    };
    let excerpts = Excerpts::new(&name, &text);
    for ListingError { line, span, message } in errors {
        let mut diagnostic = warning(message);
        (diagnostic.severity, diagnostic.line) = (amdgcn_driver::Severity::Error, line.try_into().ok());
        console::say(&excerpts.render_span(&diagnostic, |_| span.clone()));
    }
    Err(Failure::Reported)
}
