// Bindless materials, blended from two sources.
// CODE: image_sample
// CODE: v_readfirstlane_b32
enable wgpu_binding_array;
enable dual_source_blending;
enable primitive_index;

@group(0) @binding(0) var images: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var samplers: binding_array<sampler, 4>;
@group(0) @binding(2) var video: texture_external;
@group(0) @binding(3) var seen: texture_storage_2d<r32uint, atomic>;

struct Sources { @location(0) @blend_src(0) colour: vec4f, @location(0) @blend_src(1) weight: vec4f }

fn look_up(image: texture_2d<f32>, how: sampler, place: vec2f) -> vec4f {
    return textureSample(image, how, place);
}

@fragment
fn main(@location(0) place: vec2f, @builtin(primitive_index) material: u32) -> Sources {
    textureAtomicMax(seen, vec2u(place), material);
    let colour = look_up(images[material], samplers[material >> 8], place);
    return Sources(colour, textureSampleBaseClampToEdge(video, samplers[0], place));
}
