//! The command line.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const SOURCE: &str = "// A caf\u{e9}'s sign.
override gain = 1.0;
@group(0) @binding(0) var image: texture_2d<f32>;
@vertex fn corner(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f { return vec4(f32(at)); }
@fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return gain * textureLoad(image, vec2i(at.xy), 0);
}
";

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    pub folder: TempDir,
}

/// Runs `amdgcn-wgsl gfx1030 in.wgsl ARGS` in a new folder.
pub fn tool(source: impl AsRef<[u8]>, args: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.wgsl"), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_amdgcn-wgsl"));
    command
        .current_dir(&folder)
        .env("NO_COLOR", "1")
        .args(["gfx1030", "in.wgsl"])
        .args(args.split_whitespace());
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code(), stdout, stderr, folder }
}

#[track_caller]
fn stdout(source: impl AsRef<[u8]>, args: &str) -> String {
    let outcome = tool(source, args);
    assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn every_entry_point_is_compiled_unless_one_is_chosen() {
    let has = |args| ["corner:", "shade:"].map(|label| stdout(SOURCE, args).contains(label));
    assert_eq!((has("--verify"), has("--entry shade")), ([true, true], [false, true]));
}

#[test]
fn no_two_entry_points_define_one_label() {
    let assembly = stdout(SOURCE, "");
    let labels: Vec<_> = assembly.lines().filter(|line| line.starts_with(".Lfunc_end")).collect();
    assert_eq!(labels, [".Lfunc_end0:", ".Lfunc_end1:"]);
}

#[test]
fn an_override_reaches_the_code() {
    assert!(stdout(SOURCE, "--override gain=3").contains("0x40400000"));
}

#[test]
fn division_is_exact_on_request() {
    let source = "@fragment fn main(@location(0) x: vec2f) -> @location(0) f32 { return x.x / x.y; }";
    assert_eq!(
        ["", "--exact-math"].map(|args| stdout(source, args).contains("v_div_fixup_f32")),
        [false, true]
    );
}

#[test]
fn the_report_names_lines_of_the_source() {
    assert!(stdout(SOURCE, "--emit report").contains("line 6: load from a 2D texture"));
}

#[test]
fn the_table_and_the_json_have_the_same_figures() {
    let json: serde_json::Value = serde_json::from_str(&stdout(SOURCE, "--emit json")).unwrap();
    let entry = &json["entry_points"][1];
    let keys = [
        "name",
        "stage",
        "wave_size",
        "code_bytes",
        "sgprs",
        "vgprs",
        "waves_per_simd",
        "scratch_bytes",
        "lds_bytes",
    ];
    let figures = keys.map(|key| entry[key].to_string().replace('"', ""));
    let table = stdout(SOURCE, "--emit summary");
    assert_eq!(Vec::from_iter(table.lines().nth(2).unwrap().split_whitespace()), figures);
    assert_eq!(entry["layout"]["bindings"][0]["resource"]["dimension"], "2d");
    assert_eq!(entry["report"]["calls"][0]["line"], 6);
}

#[test]
fn objects_go_to_a_folder_or_to_a_file() {
    for (args, file) in
        [("-o out/", "out/corner.o"), ("-o out/", "out/shade.o"), ("--entry shade -o one.o", "one.o")]
    {
        let outcome = tool(SOURCE, &format!("--emit obj {args}"));
        assert!(fs::read(outcome.folder.path().join(file)).unwrap().starts_with(b"\x7fELF"));
    }
}

#[test]
fn a_failure_leaves_the_files_as_they_were() {
    for args in ["--emit obj -o both.o", "-o in.wgsl", "-o out/ --override gain=1e99"] {
        let Outcome { status, folder, .. } = tool(SOURCE, args);
        assert_eq!((status, folder.path().read_dir().unwrap().count()), (Some(1), 1), "{args}");
        assert_eq!(fs::read_to_string(folder.path().join("in.wgsl")).unwrap(), SOURCE);
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let utf16 =
        |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let latin1 = SOURCE.chars().map(|it| it as u8).collect();
    let texts = [format!("\u{feff}{SOURCE}"), SOURCE.replace('\n', "\r\n"), SOURCE.replace('\n', "\r")];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16(SOURCE), latin1]) {
        assert_eq!(stdout(saved, "--emit report"), stdout(SOURCE, "--emit report"));
    }
}
