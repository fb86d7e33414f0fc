//! The way in: expanding an operation, and finding out beforehand whether a chip can run it.

use amdgcn_isa::Target;
use smallvec::smallvec;

use super::desc::{Kind, Modifiers, TextureDesc};
use super::emitter::{Alu, BufferAccess, Emitter, Results};
use super::error::TextureError;
use super::expander::{Expanded, Expander};
use super::fix_up::FixUp;
use super::kinds::Channel;
use super::op::TextureOp;
use crate::{ImageError, ImageOp};

/// Appends the instructions of an operation that has passed [`validate`], and gives its results.
pub fn expand<E: Emitter>(
    desc: TextureDesc,
    operands: &[E::Value],
    emitter: &mut E,
    target: Target,
) -> Expanded<E> {
    let mut expander = Expander { emitter, desc, operands, target };
    match desc.kind {
        Kind::Sample | Kind::QueryLod => expander.sample(),
        Kind::Gather { channel } => expander.gather(channel),
        Kind::Load | Kind::Store { .. } | Kind::Atomic { .. } => expander.access_texel(),
        Kind::Size | Kind::LayerCount | Kind::LevelCount | Kind::SampleCount => Ok(expander.query()),
    }
}

/// An operation that the chip can run, and its operands in their order.
pub fn resolve<V: Copy>(op: &TextureOp<V>, target: Target) -> Result<(TextureDesc, Vec<V>), TextureError> {
    validate(op.desc, target)?;
    Ok((op.desc, op.sorted_operands()?))
}

/// Checks all that [`TextureDesc::check`] does, and that the chip has each instruction of the expansion.
pub fn validate(desc: TextureDesc, target: Target) -> Result<(), TextureError> {
    desc.check()?;
    if FixUp::IntegerGather.is_needed(desc, target) && desc.has(Modifiers::LEVEL | Modifiers::BIAS) {
        // The half texel would depend on the level that the sampler chooses.
        let cause = format!("reads integers only from level 0 on {}", target.chip());
        return Err(TextureError::new(desc, cause, "bind a view of the level, or compile for GFX9 or later"));
    }
    expand(desc, &vec![(); desc.roles().count()], &mut Validator(target), target)
        .map(drop)
        .map_err(|cause| TextureError::new(desc, format!("cannot be compiled: {cause}"), cause.help()))
}

/// Builds nothing, and stops at an instruction that the chip lacks.
struct Validator(Target);

impl Emitter for Validator {
    type Value = ();
    type Error = ImageError;

    fn int(&mut self, _: u32) {}

    fn float(&mut self, _: f32) {}

    fn alu(&mut self, _: Alu, _: &[()]) {}

    fn image(&mut self, op: &ImageOp<()>, _: Channel) -> Result<Results<()>, ImageError> {
        op.desc().validate(self.0)?;
        Ok(smallvec![(); op.desc().result_count()])
    }

    fn buffer(&mut self, access: BufferAccess<()>) -> Result<Results<()>, ImageError> {
        Ok(smallvec![(); access.results])
    }
}
