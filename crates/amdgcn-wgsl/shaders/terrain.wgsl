// Both stages of a terrain: vertex buffers, a height map, clip distances, and each kind of interpolation.
// CODE: buffer_load_format_xy
// CODE: pos1
enable clip_distances;
enable f16;

struct Camera { view: mat4x4f, water: vec4f }
@group(0) @binding(0) var<uniform> camera: Camera;
@group(1) @binding(0) var heights: texture_2d_array<f32>;
@group(1) @binding(1) var smoothly: sampler;

struct Vertex {
    @builtin(position) position: vec4f,
    @builtin(clip_distances) clip: array<f32, 1>,
    @location(0) @interpolate(perspective, centroid) place: vec2f,
    @location(1) @interpolate(linear, sample) height: f16,
    @location(3) @interpolate(flat) tile: u32,
}

@vertex
fn lift(@location(1) place: vec2f, @builtin(instance_index) tile: u32) -> Vertex {
    let height = textureSampleLevel(heights, smoothly, place, tile, 0).r;
    let world = vec4(place.x, height, place.y, 1);
    return Vertex(camera.view * world, array(dot(world, camera.water)), place, f16(height), tile);
}

struct Fragment { @location(1) colour: vec3h, @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32 }

@fragment
fn paint(
    @builtin(position) position: vec4f,
    @builtin(sample_index) sample: u32,
    @builtin(sample_mask) covered: u32,
    @location(0) @interpolate(perspective, centroid) place: vec2f,
    @location(1) @interpolate(linear, sample) height: f16,
    @location(3) @interpolate(flat) tile: u32,
) -> Fragment {
    let slope = f16(dpdxCoarse(place.x) + fwidthFine(place.y));
    return Fragment(vec3(height, slope, f16(tile)), position.z * 0.5, covered & ~(tile << sample));
}
