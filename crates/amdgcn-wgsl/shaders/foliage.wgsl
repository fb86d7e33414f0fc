// Alpha-tested leaves, sharpened with a negative bias.
// CODE: image_sample_b v
// CODE: image_sample_b_o v
struct Material { tint: vec3f, cutoff: f32, bias: f32 }

@group(0) @binding(0) var leaves: texture_2d_array<f32>;
@group(0) @binding(1) var linear: sampler;
@group(1) @binding(0) var<uniform> material: Material;

@fragment
fn main(
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) species: u32,
    @builtin(front_facing) front: bool,
) -> @location(0) vec4f {
    let leaf = textureSampleBias(leaves, linear, uv, species, material.bias);
    if leaf.a < material.cutoff {
        discard;
    }
    let vein = textureSampleBias(leaves, linear, uv, species, material.bias, vec2(1, -2)).g;
    return vec4(leaf.rgb * material.tint * select(vein, 1.0, front), 1.0);
}
