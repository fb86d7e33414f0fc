// An antialiased grid over a colour ramp, into two targets.
// CODE: image_sample v
// CODE: mrt1
@group(0) @binding(0) var ramp: texture_1d<f32>;
@group(0) @binding(1) var linear: sampler;

struct Targets {
    @location(0) color: vec4f,
    @location(1) cell: vec2i,
}

@fragment
fn main(@location(0) position: vec2f) -> Targets {
    let lines = step(abs(fract(position) - 0.5), fwidth(position));
    let shade = textureSample(ramp, linear, sin(radians(position.x)) * log(length(position)));
    return Targets(shade * max(lines.x, lines.y), vec2i(floor(position)));
}
