// Moves particles through a field of wind.
// CODE: image_sample_l v
// CODE: buffer_load
struct Particle { position: vec3f, age: i32, velocity: vec3f, seed: u32 }
struct Step { rotation: mat3x3f, axis: vec3f, seconds: f32 }

@group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(0) @binding(1) var<uniform> frame: Step;
@group(1) @binding(0) var wind: texture_3d<f32>;
@group(1) @binding(1) var linear: sampler;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_id) id: vec3u) {
    var p = particles[id.x];
    let gust = textureSampleLevel(wind, linear, p.position * transpose(frame.rotation), f32(p.age / 100)).xyz;
    p.velocity = fma(gust + cross(frame.axis, p.position), vec3(frame.seconds), p.velocity);
    p.position += p.velocity * frame.seconds * sign(distance(p.position, frame.axis) - 1.0);
    p.age = abs(p.age) % bitcast<i32>(p.seed);
    p.seed = reverseBits(p.seed) ^ (p.seed << countOneBits(p.seed));
    particles[id.x] = p;
}
