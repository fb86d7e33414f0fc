//! What cannot be compiled gets an error with its cause and its line, and no input crashes the tool.

use crate::tool::tool;

const OUTPUT: &str = "@group(0) @binding(0) var<storage, read_write> o: array<u32>;";
const MAIN: &str = "@compute @workgroup_size(1) fn main()";

/// The source starts on line 2.
#[track_caller]
fn refused(source: &str, args: &str, wanted: &[&str]) {
    let outcome = tool(format!("{OUTPUT}\n{source}"), args);
    let is_clear = wanted.iter().all(|text| outcome.stderr.contains(text));
    assert!(outcome.status == Some(1) && outcome.stdout.is_empty() && is_clear, "{}", outcome.stderr);
}

#[track_caller]
fn compiles(source: &str) {
    let outcome = tool(format!("{OUTPUT}\n{source}"), "--emit null");
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
}

#[test]
fn each_stage_of_the_compiler_quotes_the_line() {
    refused(&format!("{MAIN} {{\n  o[0] = missing;\n}}"), "", &["in.wgsl:3:10", "o[0] = missing;"]);
    refused(&format!("{MAIN} {{\n  o[0] = 1;\n  o[1] = o[0] + 1.5f;\n}}"), "", &["in.wgsl:4:"]);
    refused(
        &format!("{MAIN} {{\n  var a: array<u32, 100000000>;\n  o[0] = a[o[1]];\n}}"),
        "",
        &["in.wgsl:3:", "400000000"],
    );
    refused(
        &format!("var<workgroup> a: array<u32, 20000>;\n{MAIN} {{ o[0] = a[o[1]]; }}"),
        "",
        &["in.wgsl:2:", "80000"],
    );
    refused(
        "@compute @workgroup_size(2000)\nfn main() {}",
        "",
        &["error: a workgroup cannot", "in.wgsl:3:4"],
    );
    refused(
        "@fragment fn main() -> @location(9) f32 {\n  return 1;\n}",
        "",
        &["colour target 9", "in.wgsl:2:"],
    );
    refused("@group(0) @binding(1) var a: acceleration_structure;", "", &["in.wgsl:2:", "wgpu_ray_query"]);
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    let source = format!("override count: u32;\n{MAIN} {{ o[0] = count; }}");
    refused(&source, "", &["in.wgsl:2:", "--override count="]);
    refused(&source, "--override cuont=1", &["no override `cuont`", "has: count"]);
    refused(&source, "--override count=1.5", &["`count` cannot be 1.5"]);
    refused(&source, "--entry mian", &["no entry point `mian`", "has: main"]);
    refused("", "", &["no entry point"]);
}

#[test]
fn a_call_tree_that_doubles_at_each_level_is_refused() {
    let levels = (1..60).map(|n| format!("fn f{n}() {{ f{0}(); f{0}(); }}\n", n - 1));
    refused(
        &format!("fn f0() {{}}\n{}{MAIN} {{ f59(); }}", String::from_iter(levels)),
        "",
        &["calls inlined"],
    );
}

#[test]
fn a_type_that_doubles_at_each_level_is_refused() {
    let levels = (1..27).map(|n| format!("struct S{n} {{ a: S{0}, b: S{0} }}\n", n - 1));
    refused(
        &format!("alias S0 = u32;\n{}{MAIN} {{ var s: S26; }}", String::from_iter(levels)),
        "",
        &["scalars"],
    );
}

#[test]
fn long_chains_compile_up_to_their_limits() {
    let calls = |count: usize| {
        let callers = (0..count).map(|n| format!("fn f{n}() {{ f{}(); }}\n", n + 1));
        format!("{MAIN} {{ f0(); }}\n{}fn f{count}() {{ o[0] = 1; }}", String::from_iter(callers))
    };
    let sum = |count| format!("{MAIN} {{ let x = o[1]; o[0] = x{}; }}", " + x".repeat(count));
    let choices = |count| format!("{MAIN} {{ if o[1] == 0 {{}}{} }}", " else if false {}".repeat(count));
    [calls(8000), sum(4000), choices(4000)].iter().for_each(|source| compiles(source));
    refused(&calls(9000), "", &["nested more than"]);
    refused(&sum(100_000), "", &["operators"]);
    refused(&choices(100_000), "", &["`else`"]);
}
