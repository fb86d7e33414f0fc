// Makes one mip level from the level above.
// CODE: image_load_mip v
// CODE: image_store v
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smaller: texture_storage_2d<rgba16float, write>;
@group(0) @binding(2) var<uniform> level: u32;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(smaller)) {
        return;
    }
    let last = textureDimensions(source, level) - 1;
    var sum = vec4f();
    for (var corner = 0u; corner < 4; corner++) {
        sum += textureLoad(source, min(2 * id.xy + vec2(corner % 2, corner / 2), last), level);
    }
    textureStore(smaller, id.xy, sum / 4.0);
}
