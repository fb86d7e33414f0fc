// Finds edges in luma and in depth.
// CODE: image_gather4_lz v
// CODE: image_gather4_lz_o v
// CODE: image_gather4_c_lz v
@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var depth: texture_depth_2d;
@group(0) @binding(2) var nearest: sampler;
@group(0) @binding(3) var less: sampler_comparison;

fn contrast(texels: vec4f) -> f32 {
    return max(max(texels.x, texels.y), max(texels.z, texels.w)) - min(min(texels.x, texels.y), min(texels.z, texels.w));
}

@fragment
fn main(@location(0) @interpolate(linear) uv: vec2f, @location(1) z: f32) -> @location(0) vec2f {
    let here = contrast(textureGather(1, color, nearest, uv));
    let before = contrast(textureGather(1, color, nearest, uv, vec2(-1, -1)));
    let hidden = textureGatherCompare(depth, less, uv, z) > vec4(0.5);
    return vec2(smoothstep(0.05, 0.2, max(here, before)), f32(any(hidden) && !all(hidden)));
}
