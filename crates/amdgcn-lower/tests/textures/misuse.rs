//! Operations that make no sense, or that a chip cannot run.

use amdgcn_lower::Target;
use amdgcn_lower::shader::{Builder, Stage, Type, Value};
use amdgcn_lower::texture::Channel::{Depth, Float, Uint};
use amdgcn_lower::texture::Shape::{Cube, D2, D2Array, D2Multisampled, D3};
use amdgcn_lower::texture::{Atomic, Texture, TextureOp};

/// Makes an operation of an integer and a float.
type Operation = fn(Value, Value) -> TextureOp<Value>;

fn refusal(chip: &str, op: Operation) -> String {
    let mut b = Builder::new("wrong", Stage::Compute([1; 3]), &Target::new(chip).unwrap());
    let (int, float) = (b.user_data(Type::U32), b.user_data(Type::F32));
    b.set_location(7);
    b.texture(&op(int, float));
    let first = b.finish(&[]).unwrap_err().diagnostics.remove(0);
    assert_eq!(first.location, Some(7));
    first.message
}

#[test]
fn a_senseless_operation_is_named_with_its_fault() {
    let cases: [(Operation, &str); 16] = [
        (
            |i, _| Texture::new(D2, Float, [i; 8]).load(&[i; 3]),
            "has 3 values for the coordinates, and takes 2",
        ),
        (
            |i, _| Texture::new(D2Array, Float, [i; 8]).load(&[i; 2]),
            "the load from a 2D array needs the layer",
        ),
        (|i, _| Texture::new(D2, Float, [i; 8]).load(&[i; 2]).layer(i), "takes no layer"),
        (
            |i, _| Texture::new(D2, Float, [i; 8]).load(&[i; 2]).level(i).level(i),
            "has 2 values for the level",
        ),
        (|i, f| Texture::new(D2, Float, [i; 8]).load(&[f; 2]), "the coordinates must be U32, not F32"),
        (|i, f| Texture::new(D2, Float, [i; 8]).load(&[i; 2]).bias(f), "takes no `bias`"),
        (
            |i, _| Texture::new(D2Multisampled, Float, [i; 8]).load(&[i; 2]).sample_index(i),
            "must know of the texture's FMASK",
        ),
        (
            |i, f| Texture::new(D2, Float, [i; 8]).sample([i; 4], &[f; 2]),
            "takes its level of detail from a quad of pixels",
        ),
        (
            |i, f| Texture::new(D2, Float, [i; 8]).sample([i; 4], &[f; 2]).level(f).bias(f),
            "`level` and `bias`, which exclude",
        ),
        (
            |i, f| Texture::new(Cube, Float, [i; 8]).sample([i; 4], &[f; 3]).offset(&[i; 3]),
            "takes no `offset`",
        ),
        (
            |i, f| Texture::new(D3, Float, [i; 8]).gather([i; 4], &[f; 3], 0),
            "the gather from a 3D texture does not exist",
        ),
        (|i, f| Texture::new(D2, Float, [i; 8]).gather([i; 4], &[f; 2], 4), "names no channel"),
        (
            |i, f| Texture::new(D2, Uint, [i; 8]).gather([i; 4], &[f; 2], 0).compare(f),
            "cannot compare integers",
        ),
        (|i, f| Texture::new(D2, Depth, [i; 8]).store(&[i; 2], &[f]), "cannot write a depth format"),
        (|i, _| Texture::new(D2, Uint, [i; 8]).store(&[i; 2], &[]), "needs one to four channels"),
        (
            |i, f| Texture::new(D2, Float, [i; 8]).atomic(Atomic::Add, &[i; 2], &[f]),
            "cannot do Add on 32 bits of Float",
        ),
    ];
    for (op, expected) in cases {
        let message = refusal("gfx1030", op);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn what_a_chip_cannot_do_rightly_is_refused() {
    let message =
        refusal("gfx803", |i, f| Texture::new(D2, Uint, [i; 8]).gather([i; 4], &[f; 2], 0).level(f));
    assert!(message.contains("reads integers only from level 0 on gfx803"), "{message}");
    let message =
        refusal("gfx900", |i, f| Texture::new(D2, Float, [i; 8]).atomic(Atomic::FloatMin, &[i; 2], &[f]));
    assert!(message.contains("gfx900 does not have `image_atomic_fmin`"), "{message}");
}
