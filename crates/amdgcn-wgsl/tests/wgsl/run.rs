//! `amdgcn-wgsl run`, from files to files.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const SOURCE: &str = "
    enable wgpu_binding_array;
    @group(0) @binding(0) var image: texture_2d<f32>;
    @group(0) @binding(3) var filtering: sampler;
    @group(2) @binding(1) var<storage, read_write> results: array<vec4f>;
    @group(1) @binding(0) var samples: texture_multisampled_2d<f32>;
    @group(1) @binding(1) var images: binding_array<texture_2d<f32>, 2>;
    @group(1) @binding(2) var stored: texture_storage_2d<r32float, write>;
    var<immediate> gain: f32;

    struct Pixel { @location(0) colour: vec4f, @location(1) tag: vec4u, @builtin(frag_depth) depth: f32 }
    @fragment fn shade(@location(0) uv: vec2f, @location(2) @interpolate(flat) tag: u32) -> Pixel {
        let colour = textureSample(image, filtering, uv);
        if uv.x > 0.75 { discard; }
        return Pixel(colour, vec4(tag), uv.x);
    }
    @compute @workgroup_size(1) fn levels(@builtin(num_workgroups) groups: vec3u) {
        results[0] = vec4(textureSampleLevel(image, filtering, vec2(0.25), 0.5).r, vec3f(groups));
    }
    @compute @workgroup_size(2) fn resolve(@builtin(local_invocation_index) at: u32) {
        let sum = textureLoad(samples, vec2(at, 0), 0) + 10 * textureLoad(samples, vec2(at, 0), 1);
        textureStore(stored, vec2(at, 0), gain * sum + textureLoad(images[at], vec2(0), 0));
    }
";

const LEVELS: &str = "--entry levels --groups 1 --bind 2.1=out:out.npy:4";

/// A folder with the source and some arrays.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.0.path().join("in.wgsl"), SOURCE).unwrap();
        folder.write("two.npy", "1, 2, 1", &[1.0, 5.0]);
        folder.write("one.npy", "1, 1, 1", &[7.0]);
        folder.write("samples.npy", "2, 1, 2, 1", &[1.0, 2.0, 3.0, 4.0]);
        folder
    }

    fn write(&self, name: &str, shape: &str, numbers: &[f32]) {
        let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({shape})}}");
        let mut bytes = [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes()].concat();
        bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// The dwords after the header.
    fn read(&self, name: &str) -> Vec<u32> {
        let bytes = fs::read(self.0.path().join(name)).unwrap();
        let data = &bytes[10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]))..];
        data.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }

    fn floats(&self, name: &str) -> Vec<f32> {
        self.read(name).into_iter().map(f32::from_bits).collect()
    }

    /// Standard output, or else standard error.
    fn run(&self, chip: &str, args: &str) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_amdgcn-wgsl"));
        command.current_dir(&self.0).env("NO_COLOR", "1").args(["run", chip, "in.wgsl"]);
        let output = command.args(args.split_whitespace()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        if output.status.success() { Ok(stdout) } else { Err(stderr) }
    }
}

#[test]
fn a_dispatch_ends_with_its_counts() {
    let folder = Folder::new();
    let args = "--entry levels --groups 2,3 --bind 0.0=in:two.npy+one.npy --bind 0.3=sampler:mip-linear
                --bind 2.1=out:out.npy:4 --bind 1.2=out:unused.npy:1x1";
    let line = folder.run("gfx900", args).unwrap();
    assert!(line.starts_with("levels: 6 waves, ") && line.ends_with(" instructions, 12 texels\n"), "{line}");
    assert_eq!(folder.floats("out.npy"), [4.0, 2.0, 3.0, 1.0]);
    assert_eq!(folder.floats("unused.npy"), [0.0]);
}

#[test]
fn a_fragment_shader_fills_its_targets() {
    for chip in ["gfx803", "gfx1201"] {
        let folder = Folder::new();
        let args = "--target out:colour.npy:4x1 --target out:tag.npy:4x1:uint32 --depth out:depth.npy:4x1
                    --location 2=4294967295 --bind 0.0=in:two.npy --bind 0.3=sampler:linear";
        folder.run(chip, args).unwrap();
        let colours = [[1.0, 0.0, 0.0, 1.0], [2.0, 0.0, 0.0, 1.0], [4.0, 0.0, 0.0, 1.0], [0.0; 4]];
        assert_eq!(folder.floats("colour.npy"), colours.as_flattened());
        assert_eq!(folder.read("tag.npy")[8..], [[u32::MAX; 4], [0; 4]].concat());
        assert_eq!(folder.floats("depth.npy"), [0.125, 0.375, 0.625, 0.0]);
    }
}

#[test]
fn samples_binding_arrays_and_immediates_come_from_files() {
    for chip in ["gfx803", "gfx1030", "gfx1100"] {
        let folder = Folder::new();
        let args =
            "--entry resolve --groups 1 --bind 1.0=in:samples.npy --bind 1.1=in:two.npy --bind 1.1=in:one.npy
                    --bind 1.2=out:out.npy:2x1 --immediates in:one.npy";
        folder.run(chip, args).unwrap();
        assert_eq!(folder.floats("out.npy"), [7.0 * 31.0 + 1.0, 7.0 * 42.0 + 7.0]);
    }
}

#[test]
fn a_wrong_or_missing_binding_gets_the_list_of_them() {
    let folder = Folder::new();
    let cases = [
        ("--bind 0.0=in:two.npy", "there is no --bind for 0.3 `filtering`"),
        ("--bind 0.1=in:two.npy", "nothing is declared at 0.1"),
        ("--bind 0=in:two.npy", "`0=in:two.npy` is not GROUP.BINDING=VALUE"),
        ("--bind 0.0=in:two.npy --bind 0.3=in:two.npy", "0.3 `filtering`: it cannot take `in:two.npy`"),
        ("--bind 0.0=in:two.npy --bind 0.3=sampler:compare=less", "without compare="),
        ("--bind 0.0=in:two.npy --bind 0.0=in:two.npy --bind 0.3=sampler:", "it takes 1 --bind, not 2"),
        ("--bind 0.0=in:absent.npy --bind 0.3=sampler:", "0.0 `image`: absent.npy"),
        ("--bind 0.0=in:samples.npy --bind 0.3=sampler:", "(height, width, channels)"),
        ("--bind 0.0=out:x.npy:1x1:uint32 --bind 0.3=sampler:", "are u32, not f32"),
    ];
    for (args, expected) in cases {
        let message = folder.run("gfx1100", &format!("{LEVELS} {args}")).unwrap_err();
        let listing = ["0.0  image: texture_2d<f32>", "2.1  results: read_write buffer of at least 16 bytes"];
        assert!(message.contains(expected) && listing.iter().all(|line| message.contains(line)), "{message}");
        assert!(!folder.0.path().join("out.npy").exists());
    }
}

#[test]
fn other_mistakes_name_their_cause() {
    let folder = Folder::new();
    let cases = [
        ("--groups 1", "shade (fragment), levels (compute), resolve (compute)"),
        ("--groups 1 --entry shade", "there is no compute entry point"),
        ("--groups 1 --entry levels --bind 2.1=out:out.npy:3", "has 12 bytes, and the type needs 16"),
        (&format!("{LEVELS} --budget 3"), "budget"),
        ("--target out:out.npy:1x1", "--location 2=1"),
        ("--target out:out.npy:1x1:int32 --location 2=0", "are i32, not f32"),
        ("--target in:two.npy", "expected out:FILE:WxH"),
        ("", "--groups"),
    ];
    for (args, expected) in cases {
        let message =
            folder.run("gfx1100", &format!("{args} --bind 0.0=in:two.npy --bind 0.3=sampler:")).unwrap_err();
        assert!(message.contains(expected), "{message}");
        assert!(!folder.0.path().join("out.npy").exists());
    }
}
