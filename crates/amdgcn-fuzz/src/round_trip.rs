//! Property: after any pass, the text of the IR holds all that the later passes need.

use amdgcn_driver::text::{self, Form, Functions};
use amdgcn_driver::{Controls, PassInfo, Request, passes};
use amdgcn_llvm::Source;
use rayon::prelude::*;

use crate::case::Case;

fn read(text: &str, request: &Request) -> Functions {
    match Form::of(text) {
        Some(Form::Machine) => Functions::of_machine_text(text, request),
        Some(Form::Shader) => text::read(text, request).and_then(Functions::of_unit),
        None => {
            amdgcn_driver::llvm::read(&Source::new(text.as_bytes()), request).and_then(Functions::of_unit)
        }
    }
    .unwrap_or_else(|cause| panic!("{cause}\n{text}"))
}

#[test]
fn the_code_is_the_same_through_the_text_after_any_pass() {
    let passes = passes();
    (0..4 * passes.len()).into_par_iter().for_each(|seed| {
        let case = Case::new(seed as u64, None, false);
        let run = |text: &str, passes: &[PassInfo]| {
            read(text, &case.request()).run(passes, &case.options, &Controls::default()).unwrap().0
        };
        let (source, (before, after)) = (case.program.to_string(), passes.split_at(seed % passes.len()));
        let text = run(&source, before);
        let context = format!("seed {seed}, before {}", after[0].name);
        assert!(run(&text, &[]) == text, "{context}: the text reads back as another\n{text}");
        let (resumed, direct) = (run(&text, after), run(&source, &passes));
        let difference = resumed.lines().zip(direct.lines()).find(|(resumed, direct)| resumed != direct);
        assert!(resumed == direct, "{context}: the code differs, first at {difference:?}\n{text}");
    });
}
