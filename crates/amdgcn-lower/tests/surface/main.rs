//! All that stays supported for good is listed beside this file: the API, the flags and the JSON's shape.
//!
//! After a change on purpose, `BLESS=1 cargo test -p amdgcn-lower --test surface` writes the listings anew.

mod api;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn check(name: &str, now: &str) {
    let path = in_crate("tests/surface").join(name);
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(&path, now).unwrap();
    }
    let listed = std::fs::read_to_string(&path).unwrap();
    let difference = listed.lines().zip(now.lines()).find(|(listed, now)| listed != now);
    assert!(listed == now, "{} is out of date, first at {difference:#?}", path.display());
}

fn tool(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_amdgcn-lower"))
        .args(arguments)
        .current_dir(in_crate("../.."))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_api_is_as_listed() {
    check("api.txt", &api::listing(&in_crate("src")));
}

#[test]
fn the_flags_are_as_listed() {
    let commands: [&[&str]; 8] =
        [&[], &["asm"], &["disasm"], &["verify"], &["run"], &["chips"], &["passes"], &["completions"]];
    check("flags.txt", &commands.map(|command| tool(&[command, &["-h"]].concat())).join("\n"));
}

#[test]
fn the_json_is_as_listed() {
    let inputs =
        ["docs/examples/rewrites.ll", "llvm-tests/report/kernel.ll", "llvm-tests/passes/lower-textures.sir"];
    let text = tool(&[&["-mcpu=gfx1200", "--emit=json"], &inputs[..]].concat());
    let mut fields = BTreeSet::new();
    for report in serde_json::Deserializer::from_str(&text).into_iter() {
        list_fields("", &report.unwrap(), &mut fields);
    }
    let pages = ["cli", "launch"].map(|page| in_crate(&format!("../../docs/{page}.md")));
    let manual = pages.map(|page| std::fs::read_to_string(page).unwrap()).concat();
    for field in &fields {
        let name = field
            .split([':', '['])
            .flat_map(|part| part.split('.'))
            .rfind(|it| it.starts_with(char::is_alphabetic));
        assert!(manual.contains(&format!("`{}`", name.unwrap())), "the manual does not describe {field}");
    }
    check("json.txt", &fields.into_iter().collect::<String>());
}

fn list_fields(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Object(members) => {
            return members
                .iter()
                .for_each(|(name, member)| list_fields(&format!("{path}.{name}"), member, fields));
        }
        Value::Array(items) => {
            return items.iter().for_each(|item| list_fields(&format!("{path}[]"), item, fields));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    fields.insert(format!("{path}: {kind}\n"));
}
