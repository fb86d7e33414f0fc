use super::parse_module;

const SAMPLE: &str = r#"module (triple="amdgcn--amdpal")

function "odd \"name\"; é" (convention=pixel, returns=[(ty=f32, lanes=1)]) {
  param %0: f32, %1: f32
  param %2: i32 (inreg)
bb0:
  %7: i1 = icmp.ult %2, -3 !4
  %8: i64 = add no_signed_wrap -1: i64, undef: i64 !5
  branch %7, bb1, bb2
bb1:
  %3: f32 = fma contract %0, 1e-40, 0x7fc00001: f32 !6
  wave.sleep(2) !7
  jump bb2
bb2: preds bb1, bb0
  %4: f32 = phi bb1: %3, bb0: -0.0
  return %4
}
"#;

#[test]
fn a_text_is_printed_as_it_was_read() {
    let module = parse_module(SAMPLE).unwrap();
    assert_eq!(crate::verify(&module.functions[0]), Ok(()));
    assert_eq!(module.to_string(), SAMPLE);
}

#[test]
fn an_error_names_its_cause_and_place() {
    let cases = [
        ("%0, 1e-40", "%9, 1e-40", 11, "%9 is not defined"),
        ("%0, 1e-40", "%5, 1e-40", 11, "%5 is not defined"),
        ("%3: f32 = fma", "%2: f32 = fma", 11, "%2 is defined twice"),
        ("= fma", "= fmx", 11, "`fmx` is no `Op`"),
        ("jump bb2", "jump bb3", 13, "bb3 is not defined"),
        ("bb1: %3, bb0: -0.0", "bb1: %3", 15, "a phi needs an input for each predecessor, in their order"),
        ("preds bb1, bb0", "preds bb1", 14, "these are not the block's predecessors"),
        ("  return %4\n}", "  return %4", 16, "expected `}`"),
    ];
    for (old, new, line, message) in cases {
        let error = parse_module(&SAMPLE.replace(old, new)).unwrap_err();
        assert_eq!((error.line, error.message.as_str()), (line, message));
    }
}

proptest::proptest! {
    #[test]
    fn a_damaged_text_is_refused_or_reads_back(cut in 0..SAMPLE.len(), length in 0..6usize, new in "[ -~]{0,3}") {
        let text: String = SAMPLE.chars().take(cut).chain(new.chars()).chain(SAMPLE.chars().skip(cut + length)).collect();
        match parse_module(&text) {
            Ok(module) => assert_eq!(parse_module(&module.to_string()).unwrap().to_string(), module.to_string()),
            Err(error) => assert!((1..=text.lines().count()).contains(&(error.line as usize)), "{error:?}"),
        }
    }
}
