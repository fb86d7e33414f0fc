// Cascaded shadows with a 3 by 3 filter.
// CODE: image_sample_c v
// CODE: image_sample_c_lz v
struct Light { cascades: array<mat4x4f, 3>, splits: vec3f }

@group(0) @binding(0) var<uniform> light: Light;
@group(0) @binding(1) var sun: texture_depth_2d_array;
@group(0) @binding(2) var lamp: texture_depth_2d;
@group(0) @binding(3) var less: sampler_comparison;

@fragment
fn main(@builtin(position) pixel: vec4f, @location(0) world: vec3f) -> @location(0) vec4f {
    let near = textureSampleCompare(lamp, less, world.xy, world.z);
    var cascade = 0;
    while cascade < 2 && pixel.z > light.splits[cascade] {
        cascade++;
    }
    let position = light.cascades[cascade] * vec4(world, 1.0);
    let texel = 1.0 / vec2f(textureDimensions(sun));
    var lit = 0.0;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let uv = position.xy + vec2(f32(x), f32(y)) * texel;
            lit += textureSampleCompareLevel(sun, less, uv, cascade, position.z);
        }
    }
    return vec4(vec3(near * lit / 9.0), pixel.w);
}
