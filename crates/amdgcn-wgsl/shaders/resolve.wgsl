// Resolves four samples, and keeps the nearest depth.
// CODE: _load v
// CODE: mrtz
@group(0) @binding(0) var color: texture_multisampled_2d<f32>;
@group(0) @binding(1) var depth: texture_depth_multisampled_2d;

struct Resolved {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn main(@builtin(position) pixel: vec4f) -> Resolved {
    let at = vec2i(pixel.xy);
    var sum = vec4(0.0);
    for (var i = 0; i < 4; i++) {
        sum += textureLoad(color, at, i);
    }
    let near = min(min(textureLoad(depth, at, 0), textureLoad(depth, at, 1)), textureLoad(depth, at, 2));
    return Resolved(sum * 0.25, min(near, textureLoad(depth, at, 3)));
}
