// Each lane counts the values of a short row into bins, and writes them out.
// CODE: image_load v
// CODE: buffer_store
@group(0) @binding(0) var labels: texture_2d<u32>;
@group(0) @binding(1) var<storage, read_write> rows: array<array<u32, 4>>;

var<private> bins: array<u32, 4>;

fn count(bin: ptr<private, u32>) {
    *bin += 1;
}

@compute @workgroup_size(8, 2, 2)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    var x = 0u;
    loop {
        let label = textureLoad(labels, vec2(x, lane + 32 * group.x), 0).r;
        if (label & 8) != 0 {
            continue;
        }
        count(&bins[label >> 30]);
        continuing {
            x++;
            break if x > (lane & 7);
        }
    }
    rows[lane] = bins;
}
