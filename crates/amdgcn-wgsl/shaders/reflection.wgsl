// A rough reflection from a prefiltered cube map.
// CODE: v_cubeid_f32
// CODE: image_sample_l v
struct Camera { view: mat3x3f, eye: vec3f, probe: i32 }

@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var probes: texture_cube_array<f32>;
@group(0) @binding(2) var trilinear: sampler;

struct Surface {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) roughness: f32,
}

fn fresnel(cosine: f32) -> f32 {
    return mix(0.04, 1.0, pow(1.0 - saturate(cosine), 5.0));
}

@fragment
fn main(surface: Surface) -> @location(0) vec4f {
    let normal = normalize(surface.normal);
    let ray = normalize(surface.position - camera.eye);
    let lod = surface.roughness * f32(textureNumLevels(probes) - 1);
    let light = textureSampleLevel(probes, trilinear, camera.view * reflect(ray, normal), camera.probe, lod);
    return vec4(light.rgb * fresnel(-dot(ray, normal)), 1.0);
}
