//! What the report says of texture operations.

use amdgcn_image::texture::FixUp;
use amdgcn_lower::shader::{Builder, Stage};
use amdgcn_lower::texture::{Channel, Shape, Texture};
use amdgcn_lower::{Compiler, Target};
use serde_json::{Value, json};

#[test]
fn each_operation_has_its_place_its_fix_ups_and_its_calls() {
    let mut b = Builder::new("copy", Stage::Compute([1; 3]), &Target::new("gfx900").unwrap());
    let (first, second) = (b.user_descriptor(), b.user_descriptor());
    b.set_location(10);
    let cubes = b.texture(&Texture::new(Shape::CubeArray, Channel::Uint, first).layer_count())[0];
    b.set_location(20);
    let colours = Texture::new(Shape::D2Multisampled, Channel::Uint, first).fmask(second);
    let texel = b.texture(&colours.load(&[cubes; 2]).sample_index(cubes));
    b.set_location(30);
    b.texture(&Texture::new(Shape::D1, Channel::Uint, second).store(&[cubes], &texel));

    let report = Compiler::default().compile(&b.finish(&[]).unwrap()).unwrap().report();
    let function = serde_json::from_str::<Value>(&report.json()).unwrap()["functions"][0].take();
    let each = |list: &Value, field: &dyn Fn(&Value) -> Value| {
        list.as_array().unwrap().iter().map(field).collect::<Value>()
    };
    let summary = each(&function["textures"], &|texture| {
        let names = each(&texture["fix_ups"], &|fix_up| fix_up["name"].clone());
        let calls = each(&texture["calls"], &|call| {
            let call = &function["calls"][call.as_u64().unwrap() as usize];
            assert_eq!(call["location"], texture["location"]);
            call["dim"].clone()
        });
        json!([texture["location"], texture["operation"], names, calls])
    });
    let expected = json!([
        [10, "layer count of a cube array", ["read-descriptor", "null-descriptor", "count-cubes"], []],
        [20, "load from a multisampled texture", ["fmask"], ["2d", "2dmsaa"]],
        [30, "store to a 1D texture", ["1d-as-2d"], ["2d"]],
    ]);
    assert_eq!(summary, expected);
    assert!(
        report.to_string().contains("location 30: store to a 1D texture\n    fix-up   1d-as-2d: GFX9 keeps")
    );
}

#[test]
fn the_manual_lists_the_fix_ups() {
    let page = include_str!("../../../../docs/textures.md");
    let section = page.split("\n## ").find(|section| section.starts_with("The fix-ups")).unwrap();
    let listed: Vec<_> =
        section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    assert_eq!(listed, FixUp::ALL.iter().map(|fix_up| fix_up.name()).collect::<Vec<_>>());
}
