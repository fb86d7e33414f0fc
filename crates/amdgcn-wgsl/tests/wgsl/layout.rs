//! The layout says where everything is, and the pipeline's state reaches the code.

use amdgcn_lower::{FloatRules, Target};
use amdgcn_wgsl::{Count, Dimension, Layout, Pipeline, Resource, Scalar, UserData};

use crate::harness::compile;

fn build(source: &str, pipeline: &Pipeline) -> (Layout, String) {
    let (translation, binary) = compile(source, &Target::new("gfx1030").unwrap(), pipeline).unwrap();
    (translation.layout, binary.assembly())
}

#[test]
fn only_what_is_used_is_listed() {
    let source = "
        enable wgpu_binding_array;
        @group(3) @binding(2) var images: binding_array<texture_storage_2d_array<rg32sint, write>, 4>;
        @group(2) @binding(0) var unused: sampler;
        @group(1) @binding(5) var<uniform> place: vec3i;
        var<immediate> layer: i32;
        @compute @workgroup_size(2, 3) fn main(@builtin(num_workgroups) count: vec3u) {
            textureStore(images[count.x], place.xy, layer, vec4(1));
        }";
    let (layout, _) = build(source, &Pipeline::default());
    let count = [0, 1, 2].map(UserData::WorkgroupCount);
    assert_eq!(
        layout.user_data,
        [[UserData::Group(1), UserData::Group(3), UserData::Immediates], count].concat()
    );
    assert_eq!((layout.workgroup_size, layout.immediate_bytes), (Some([2, 3, 1]), 4));
    let [place, images] = &layout.bindings[..] else { panic!("{layout:?}") };
    assert_eq!(
        (place.offset, &place.resource),
        (320, &Resource::Buffer { is_writable: false, min_bytes: 12 })
    );
    let (dimension, format) = (Dimension::D2, "rg32sint".to_owned());
    let image = Resource::StorageTexture {
        dimension,
        is_array: true,
        is_writable: true,
        channel: Scalar::Sint,
        format,
    };
    assert_eq!((images.array, &images.resource), (Some(Count::Fixed(4)), &image));
}

#[test]
fn a_vertex_input_advances_with_the_vertex_or_the_instance() {
    let source = "@vertex fn main(@location(3) at: vec2f) -> @builtin(position) vec4f { return at.xyxy; }";
    let mut pipeline = Pipeline::default();
    let (layout, code) = build(source, &pipeline);
    assert_eq!(layout.user_data, [UserData::VertexBuffers, UserData::FirstVertex]);
    assert!(code.contains("s[0:1], 0x30") && code.contains("s2, v0"), "{code}");
    pipeline.per_instance = vec![3];
    let (layout, code) = build(source, &pipeline);
    assert_eq!(layout.user_data, [UserData::VertexBuffers, UserData::FirstInstance]);
    assert!(code.contains("s2, v3"), "{code}");
}

#[test]
fn the_fmask_is_read_unless_the_host_rules_it_out() {
    let source = "
        @group(0) @binding(0) var image: texture_multisampled_2d<f32>;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return textureLoad(image, vec2i(at.xy), 1); }";
    let loads = |no_fmask| {
        let mut pipeline = Pipeline::default();
        pipeline.no_fmask = no_fmask;
        build(source, &pipeline).1.matches("image_load").count()
    };
    assert_eq!((loads(false), loads(true)), (2, 1));
}

#[test]
fn overrides_size_the_workgroup_and_its_memory() {
    let source = "
        @id(7) override lanes: u32;
        override each = 1u;
        var<workgroup> numbers: array<atomic<u32>, lanes * each>;
        @group(0) @binding(0) var<storage, read_write> at: u32;
        @compute @workgroup_size(lanes) fn main() { at = atomicAdd(&numbers[at], 1u); }";
    for key in ["7", "lanes"] {
        let mut pipeline = Pipeline::default();
        pipeline.overrides = vec![(key.to_owned(), 48.0), ("each".to_owned(), 3.0)];
        let (translation, binary) = compile(source, &Target::new("gfx900").unwrap(), &pipeline).unwrap();
        assert_eq!(
            (translation.layout.workgroup_size, binary.functions()[0].lds_bytes),
            (Some([48, 1, 1]), 576)
        );
    }
}

#[test]
fn an_invariant_position_is_computed_exactly() {
    for (attribute, rules) in [("", FloatRules::Relaxed), ("@invariant", FloatRules::Exact)] {
        let source =
            format!("@vertex fn main() -> {attribute} @builtin(position) vec4f {{ return vec4(1); }}");
        let (translation, _) =
            compile(&source, &Target::new("gfx900").unwrap(), &Pipeline::default()).unwrap();
        assert_eq!(translation.options().float_rules, rules);
    }
}
