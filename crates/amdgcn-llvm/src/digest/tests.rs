//! LLVM's reading of the whole text is the judge of every digest.

use proptest::prelude::*;
use proptest::sample::Index;

use super::Digest;
use crate::Source;
use crate::source::tokens::Tokens;

const SAMPLE: &str = include_str!("sample.ll");

/// Whether the text is read through its digest. If so, that must make no difference.
fn is_digested(text: &str) -> bool {
    let source = Source::new(text.as_bytes());
    let Some(quick) = source.read_digest() else { return false };
    let whole = source.read_whole().unwrap_or_else(|errors| panic!("LLVM refuses it: {errors:?}\n{text}"));
    assert!(format!("{quick:?}") == format!("{whole:?}"), "the shader IR differs\n{text}");
    true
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
    let digest = String::from_utf8(Digest::of(SAMPLE.as_bytes()).unwrap().text).unwrap();
    let count = |word| digest.matches(word).count();
    // The comment makes a second form of `fmul`.
    assert_eq!([count("fmul"), count("image.sample"), count("ret float")], [2, 1, 1]);
}

#[test]
fn debug_information_has_no_digest() {
    assert!(Digest::of(edited("distinct !{!0}", "distinct!DILocation(scope: !0)").as_bytes()).is_none());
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
        ("  ret float %1\n}\n\ndeclare", "  br label %0\n}\n\ndeclare"),
        ("  ret float %1\n}\n\ndeclare", "}\n\ndeclare"),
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
    for (old, new) in faults {
        let text = edited(old, new);
        assert!(Source::new(text.as_bytes()).read().is_err(), "{new}");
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
        let walked = Source::new(text.as_bytes()).read().unwrap();
        assert_eq!(walked.module.functions.len(), 3, "{new}");
        assert!(!is_digested(&text), "{new}");
    }
}

/// Where each token, and each local name or label, is in the text.
fn spans(text: &str, names_only: bool) -> Vec<std::ops::Range<usize>> {
    let mut tokens = Tokens::new(text.as_bytes());
    let next = || Some((tokens.next()?.text.len(), text.len() - tokens.rest().len()));
    let spans = std::iter::from_fn(next).map(|(len, end)| end - len..end);
    spans.filter(|span| !names_only || text[span.clone()].starts_with('%')).collect()
}

fn mutated(text: &str, (kind, at, other): (u8, Index, Index)) -> String {
    const PIECES: [&str; 16] =
        ["", " ", "\n", "\r", "\0", "\"", ";", "%", ":", ",", "/*", "*/", "}", "0", "poison", "tail\n"];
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
    #![proptest_config(ProptestConfig::with_cases(ProptestConfig::default().cases.max(4000)))]

    #[test]
    fn a_digest_never_differs(edits in prop::collection::vec((0..12u8, any::<Index>(), any::<Index>()), 1..4)) {
        is_digested(&edits.into_iter().fold(SAMPLE.to_owned(), |text, edit| mutated(&text, edit)));
    }
}
