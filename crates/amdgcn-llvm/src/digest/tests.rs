//! LLVM's reading of the whole text is the judge of every digest.

use proptest::prelude::*;
use proptest::sample::Index;

use super::{Catalogue, Digest, KEPT_BYTES, Reader, Scan};
use crate::Source;
use crate::source::tokens::Tokens;

const SAMPLE: &str = include_str!("sample.ll");

/// Whether the text is read through its digest. If so, that must make no difference.
fn is_digested_by(reader: &mut Reader, text: &str) -> bool {
    let Some(quick) = reader.read(text.as_bytes()) else { return false };
    let whole = Source::new(text.as_bytes()).read_whole();
    let whole = whole.unwrap_or_else(|errors| panic!("LLVM refuses it: {errors:?}\n{text}"));
    assert!(format!("{quick:?}") == format!("{whole:?}"), "the shader IR differs\n{text}");
    true
}

fn after_sample() -> Reader {
    let mut reader = Reader::default();
    reader.read(SAMPLE.as_bytes()).unwrap();
    reader
}

/// Checks the text before the sample and after it, and the sample after the text.
fn is_digested(text: &str) -> bool {
    let mut reader = Reader::default();
    let is_digested = is_digested_by(&mut reader, text);
    assert!(is_digested_by(&mut reader, SAMPLE));
    is_digested | is_digested_by(&mut after_sample(), text)
}

/// The digest of the last text.
fn digest(texts: &[&str]) -> Option<String> {
    let mut catalogue = Catalogue::default();
    let digests =
        texts.iter().map(|text| Digest::of(Scan::of(text.as_bytes(), &mut catalogue)?, &mut catalogue));
    String::from_utf8(digests.collect::<Option<Vec<_>>>()?.pop()?.text).ok()
}

fn edited(old: &str, new: &str) -> String {
    assert!(SAMPLE.contains(old), "{old}");
    SAMPLE.replace(old, new)
}

#[test]
fn usual_texts_are_digested() {
    assert!(is_digested(SAMPLE));
    assert!(is_digested(&edited("\n", "\r\n")));
    assert!(is_digested(&edited("  ", "\t")));
    assert!(is_digested(&edited("= getelementptr", "= \0getelementptr")));
    assert!(is_digested(&edited("float %", "float%")));
}

#[test]
fn llvm_reads_each_form_once() {
    let digest = digest(&[SAMPLE]).unwrap();
    let count = |word| digest.matches(word).count();
    // The comment makes a second form of `fmul`.
    assert_eq!([count("fmul"), count("image.sample"), count("ret float")], [2, 1, 1]);
}

#[test]
fn llvm_reads_only_what_is_new_in_a_later_text() {
    let counts = |later: &str| {
        assert!(is_digested(later));
        let digest = digest(&[SAMPLE, later]).unwrap();
        ["fmul", "fdiv", "@llvm.fma", "nounwind", "getelementptr"].map(|word| digest.matches(word).count())
    };
    // A global is never the same one.
    assert_eq!(counts(SAMPLE), [0, 0, 0, 0, 1]);
    assert_eq!(counts(&edited("#2", "#9").replace("!1", "!7")), [0, 0, 0, 0, 1]);
    assert_eq!(counts(&edited("float 2.5", "float 1.0")), [0, 1, 0, 1, 1]);
    assert_eq!(counts(&edited("{ nounwind }", "{ nounwind cold }")), [0, 0, 2, 2, 1]);
    assert_eq!(counts(&edited("\"A5\"", "\"A5-i32:64\"")), [2, 2, 2, 2, 1]);
}

#[test]
fn a_reader_keeps_a_bounded_amount() {
    let mut reader = Reader::default();
    for index in 0..20 {
        let text = format!("{SAMPLE}!3 = !{{!\"{index}{}\"}}", "x".repeat(KEPT_BYTES / 16));
        assert!(is_digested_by(&mut reader, &text));
        assert!(reader.0.as_ref().unwrap().catalogue.bytes() < 2 * KEPT_BYTES);
    }
    for bulky in ["<4000 x i32> splat (i32 1)", "<u0xFFF x i32> splat (i32 1)", "i80000 -1"] {
        assert!(!is_digested(&format!("{SAMPLE}!3 = !{{{bulky}}}")), "{bulky}");
        assert!(
            !is_digested(&edited("  %stored =", &format!("  %big = freeze {bulky}\n  %stored ="))),
            "{bulky}"
        );
    }
}

#[test]
fn debug_information_has_no_digest() {
    assert!(digest(&[&edited("distinct !{!0}", "distinct!DILocation(scope: !0)")]).is_none());
}

#[test]
fn broken_connections_are_left_to_llvm() {
    let faults = [
        ("fmul float %4, %x", "fmul float %4, %n"),
        ("fmul float %4, %x", "fmul float %4, %nothing"),
        ("fmul float %4, %x", "fmul float %4, %loop"),
        ("fmul float %4, %x", "fmul float %5, %x"),
        ("fmul float %4, %x", "fmul float %lane, %x"),
        ("%5 = fmul", "%4 = fmul"),
        ("%slot = alloca", "%0 = alloca"),
        ("%idle =", "%x ="),
        ("%idle =", "="),
        ("%idle =", "%loop ="),
        (
            "%idle = ",
            "%6 = call i32 @llvm.amdgcn.ballot.i32(i1 true)\ncall i32 @llvm.amdgcn.ballot.i32(i1 true)\n%7 = ",
        ),
        ("call void @llvm.amdgcn.kill", "%none = call void @llvm.amdgcn.kill"),
        ("(i32 15, float %4", "(i32 %n, float %4"),
        ("<2 x i32> <i32 1, i32 0>", "<2 x i32> <i32 1, i32 %n>"),
        ("i32 %k, i32 %stored", "i32 %i, i32 %stored"),
        ("[ 2.0, %10 ]", "[ %more, %10 ]"),
        (", [ 2.0, %10 ]", ""),
        ("[ 2.0, %10 ]", "[ 2.0, %3 ]"),
        ("[ %i.next, %next ], [ %i.next, %next ]", "[ %i.next, %next ]"),
        ("[ %i.next, %next ], [ %i.next, %next ]", "[ %i.next, %next ], [ %i, %next ]"),
        ("  %k = phi", "  fence release\n  %k = phi"),
        ("ret float %3", "br label %0"),
        ("ret float %3", ""),
        ("amdgpu_vs float", "amdgpu_vs i32"),
        ("amdgpu_vs float", "amdgpu_vs void"),
        ("label %9\n", "label %x\n"),
        ("i32 2, label %loop", "i32 1, label %loop"),
        ("#0 = {", "#0 = { naked"),
        ("float %y) #0", "float %y) naked#0"),
        ("float 2.0, float %y)", "float 2.0, float %y), !named !{float %x}"),
        ("float 2.0, float %y)", "float 2.0, float poison), !named !DIArgList(float %x)"),
        ("void @llvm.amdgcn.kill(i1 true)", "void bitcast (ptr %x to ptr)(ptr poison)"),
        ("  %stored =", "  %none = phi i32\n  %stored ="),
        ("  call void @llvm.amdgcn.kill", "  %late = phi i32\n  call void @llvm.amdgcn.kill"),
        ("  %lane =", "  call void @llvm.lifetime.start.p1(ptr addrspace(1) %2)\n  %lane ="),
    ];
    assert_refused(&faults);
}

#[test]
fn known_lines_in_wrong_company_are_left_to_llvm() {
    let kill = "declare void @llvm.amdgcn.kill(i1)\n";
    assert_refused(&[
        (kill, &kill.repeat(2)),
        (kill, &format!("{kill}declare void @\"llvm.amdgcn.kill\"(i1)\n")),
        (kill, &format!("{kill}declare void @\"\\6clvm.amdgcn.kill\"(i1)\n")),
        (kill, &format!("{kill}@llvm.amdgcn.kill = global i32 0\n")),
        (kill, &format!("@g = global i32\n{kill}0\n")),
        (kill, &format!("@g = global i32 ; module asm \"\"\n{kill}0\n")),
        (kill, "declare void @llvm.amdgcn.kill(i32)\n"),
        ("target datalayout", "\u{feff}target datalayout"),
        ("target triple", &format!("{kill}target triple")),
        ("!2 = ", "!3 = "),
        ("!2 = !{float 0.5}", "!2 = !{i32 1}"),
        ("!2 = ", "!1 = !{float 2.5}\n!2 = "),
        ("!2 = ", "! 1 = !{}\n!2 = "),
        ("!2 = ", "!01 = !{}\n!2 = "),
        ("!2 = ", "!4294967296 = !{float 2.5}\n!2 = "),
        ("{ cold }", "{ cold }\nattributes #2 = { readonly noinline alwaysinline }"),
        ("{ cold }", "{ cold } attributes\n#2 = { noinline alwaysinline }"),
    ]);
}

#[test]
fn what_an_earlier_text_got_away_with_does_not_count() {
    let deoptimize = "declare void @llvm.experimental.deoptimize.isVoid(...)\n";
    let comdat = "declare float @llvm.fabs(float) comdat\n";
    let assembly = "declare void @llvm.amdgcn.s.barrier() align 4module asm \"s_nop 0\"\n";
    let pairs = [
        (deoptimize.into(), format!("{deoptimize}declare fastcc i32 @llvm.experimental.deoptimize.i32(...)")),
        (format!("$llvm.fabs = comdat any\n{comdat}"), comdat.into()),
        (assembly.into(), format!("{assembly}define amdgpu_ps void @f() {{\nret void\n}}")),
    ];
    for (earlier, later) in pairs {
        let mut reader = Reader::default();
        Source::new(earlier.as_bytes()).read(&mut reader).unwrap();
        assert!(!is_digested_by(&mut reader, &later), "{later}");
    }
}

#[test]
fn the_later_of_two_attribute_groups_wins() {
    assert!(is_digested(&edited(
        "\"true\" }",
        "\"true\" }\nattributes #0 = { \"no-nans-fp-math\"=\"false\"\n}"
    )));
}

fn assert_refused(edits: &[(&str, &str)]) {
    for (old, new) in edits {
        let text = edited(old, new);
        for mut reader in [Reader::default(), after_sample()] {
            assert!(Source::new(text.as_bytes()).read(&mut reader).is_err(), "{new}");
        }
    }
}

#[test]
fn unusual_texts_are_left_to_llvm() {
    let oddities = [
        ("%x ; a comment\n", "%x"),
        ("%5 = fmul float", "%5 = fmul\nfloat"),
        ("a comment", "100% a comment"),
        ("; a comment", "/* over\n %a = two lines */"),
        ("%lane", "%\"a lane\""),
        ("%idle = ", ""),
        ("\nexit:", "\ndead:\n  unreachable\nexit:"),
        ("float %y, %x", "float %y, /** old: **/ %x /* new: */ poison"),
        ("%y", "%$end"),
        (
            "  %more =",
            "  %retired = call i32 @llvm.amdgcn.atomic.inc.i32.p3(ptr addrspace(3) %at, i32 %n, i32 0, i32 0, i1 false)\n  %more =",
        ),
    ];
    for (old, new) in oddities {
        let text = edited(old, new)
            + "declare i32 @llvm.amdgcn.atomic.inc.i32.p3(ptr addrspace(3), i32, i32, i32, i1)\n";
        let walked = Source::new(text.as_bytes()).read(&mut after_sample()).unwrap();
        assert_eq!(walked.module.functions.len(), 3, "{new}");
        assert!(!is_digested(&text), "{new}");
    }
}

/// Where each token, and each name, is in the text.
fn spans(text: &str, names_only: bool) -> Vec<std::ops::Range<usize>> {
    let mut tokens = Tokens::new(text.as_bytes());
    let next = || Some((tokens.next()?.text.len(), text.len() - tokens.rest().len()));
    let spans = std::iter::from_fn(next).map(|(len, end)| end - len..end);
    spans.filter(|span| !names_only || text[span.clone()].starts_with(['%', '#', '!', '@'])).collect()
}

fn mutated(text: &str, (kind, at, other): (u8, Index, Index)) -> String {
    const PIECES: [&str; 20] = [
        "", " ", "\n", "\r", "\0", "\"", ";", "%", ":", ",", "/*", "*/", "}", "0", "poison", "tail\n", "!",
        "=", "declare", "\\",
    ];
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    let (line, other_line) = (at.index(lines.len()), other.index(lines.len()));
    let replace =
        |span: std::ops::Range<usize>, new: &str| [&text[..span.start], new, &text[span.end..]].concat();
    match (kind, spans(text, kind < 4)) {
        (0..6, spans) if !spans.is_empty() => {
            return replace(at.get(&spans).clone(), &text[other.get(&spans).clone()]);
        }
        (6, spans) if !spans.is_empty() => {
            return replace(at.get(&spans).clone(), PIECES[other.index(PIECES.len())]);
        }
        (7, _) => {
            return replace(at.index(text.len())..at.index(text.len()), PIECES[other.index(PIECES.len())]);
        }
        (8, _) => lines.swap(line, other_line),
        (9, _) => lines.insert(line, lines[other_line]),
        (10, _) => lines[line] = lines[line].trim_end(),
        _ => _ = lines.remove(line),
    }
    lines.concat()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(ProptestConfig::default().cases.max(2000)))]

    #[test]
    fn a_digest_never_differs(edits in prop::collection::vec((0..12u8, any::<Index>(), any::<Index>()), 1..4)) {
        is_digested(&edits.into_iter().fold(SAMPLE.to_owned(), |text, edit| mutated(&text, edit)));
    }
}
