// Grades an image through a 3D table, with a choice of curves.
// CODE: image_sample_lz v
// CODE: image_store v
struct Settings { exposure: f32, curve: i32 }

@group(0) @binding(0) var frames: texture_storage_2d_array<r32float, read_write>;
@group(0) @binding(1) var table: texture_3d<f32>;
@group(0) @binding(2) var linear: sampler;
@group(0) @binding(3) var<uniform> settings: Settings;

fn curve(x: f32) -> f32 {
    switch settings.curve & 3 {
        case 0: { return x / (1.0 + x); }
        case 1, 2: { return 1.0 - exp(-x); }
        default: { return clamp(x, 0.0, 1.0); }
    }
}

@compute @workgroup_size(16, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let layer = id.z % textureNumLayers(frames);
    let luma = curve(textureLoad(frames, id.xy, layer).r * settings.exposure);
    textureStore(frames, id.xy, layer, textureSampleLevel(table, linear, vec3(luma), 0.0));
}
