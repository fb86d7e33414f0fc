// Marches through a height field. The loop is divergent, so its samples take their gradients from outside.
// CODE: image_sample_d v
@group(0) @binding(0) var height: texture_2d<f32>;
@group(0) @binding(1) var albedo: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;

const STEPS = 8;

@fragment
fn main(@location(0) start: vec2f, @location(1) view: vec3f) -> @location(0) vec4f {
    let dx = dpdx(start);
    let dy = dpdy(start);
    var uv = start;
    for (var i = 0; i < STEPS; i++) {
        if textureSampleGrad(height, linear, uv, dx, dy).r < f32(i) / f32(STEPS) {
            break;
        }
        uv -= view.xy * 0.01;
    }
    return textureSampleGrad(albedo, linear, uv, dx, dy);
}
