//! Expands a texture operation into a host's own IR.

use amdgcn_driver::{Error, error, texture_error};
use amdgcn_image::texture::{self, Alu, BufferAccess, Channel, Results, TextureOp};

use crate::Target;
use crate::image::ImageOp;

/// Appends instructions to your IR, for [`lower`].
///
/// The arithmetic is plain, and leaves it to you to fold constants and to drop what is not used. What is computed
/// from descriptors alone is uniform if they are. Values are typed: an integer is never used as a float.
pub trait Emitter {
    /// An integer or a float of 32 bits, or a condition.
    type Value: Copy;

    /// An integer constant.
    fn int(&mut self, value: u32) -> Self::Value;

    /// A float constant.
    fn float(&mut self, value: f32) -> Self::Value;

    /// Appends arithmetic.
    fn alu(&mut self, op: Alu, operands: &[Self::Value]) -> Self::Value;

    /// Appends an image instruction, and gives its results.
    fn image(&mut self, access: ImageAccess<Self::Value>) -> Result<Vec<Self::Value>, Error>;

    /// Appends a buffer instruction, and gives its results. Only a host with texel buffers needs it.
    fn buffer(&mut self, _access: BufferAccess<Self::Value>) -> Result<Vec<Self::Value>, Error> {
        Err(error("the host has no texel buffers", "implement `Emitter::buffer`").into())
    }
}

/// An image instruction with its descriptors, which a fix-up may have changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageAccess<V> {
    /// The instruction, for [`ImageOp::lower`].
    pub op: ImageOp<V>,
    /// The image descriptor.
    pub resource: [V; 8],
    /// The sampler descriptor, if it takes one.
    pub sampler: Option<[V; 4]>,
    /// The type of its results, but for the residency code.
    pub channel: Channel,
    /// How many results it has.
    pub results: usize,
}

/// What became of a texture operation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lowered<V> {
    /// Its results.
    pub results: Vec<V>,
    /// The fix-ups that were made.
    pub fix_ups: Vec<FixUp>,
}

/// Something that was done around an image instruction to give a texture operation its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FixUp {
    /// Its name, such as `round-layer`.
    pub name: &'static str,
    /// Why it is needed, and what it does.
    pub reason: &'static str,
}

/// Appends a texture operation to your IR: its image or buffer instructions, and the arithmetic around them.
///
/// An operation that makes no sense, or that the chip cannot run, is refused before anything is appended.
pub fn lower<E: Emitter>(
    op: &TextureOp<E::Value>,
    host: &mut E,
    target: &Target,
) -> Result<Lowered<E::Value>, Error> {
    let _span = tracing::debug_span!("lower-texture").entered();
    let (desc, operands) = texture::resolve(op, target.machine).map_err(|cause| texture_error(&cause))?;
    let results = texture::expand(desc, &operands, &mut Adapter(host), target.machine)?.to_vec();
    let fix_ups = texture::FixUp::all_of(desc, target.machine);
    Ok(Lowered {
        results,
        fix_ups: fix_ups.map(|it| FixUp { name: it.name(), reason: it.reason() }).collect(),
    })
}

/// Speaks to a host in the public types, and checks its answers.
struct Adapter<'h, E>(&'h mut E);

impl<V: Copy, E: Emitter<Value = V>> texture::Emitter for Adapter<'_, E> {
    type Value = V;
    type Error = Error;

    fn int(&mut self, value: u32) -> V {
        self.0.int(value)
    }

    fn float(&mut self, value: f32) -> V {
        self.0.float(value)
    }

    fn alu(&mut self, op: Alu, operands: &[V]) -> V {
        self.0.alu(op, operands)
    }

    fn image(&mut self, op: &amdgcn_image::ImageOp<V>, channel: Channel) -> Result<Results<V>, Error> {
        let results = op.desc().result_count();
        let access = ImageAccess {
            op: ImageOp::described(*op.desc(), op.data(), op.parts()),
            resource: std::array::from_fn(|dword| op.resource()[dword]),
            sampler: op.sampler().try_into().ok(),
            channel,
            results,
        };
        counted(self.0.image(access)?, results)
    }

    fn buffer(&mut self, access: BufferAccess<V>) -> Result<Results<V>, Error> {
        let results = access.results;
        counted(self.0.buffer(access)?, results)
    }
}

fn counted<V>(results: Vec<V>, expected: usize) -> Result<Results<V>, Error> {
    if results.len() != expected {
        let cause = format!("the host gave {} results for an access that has {expected}", results.len());
        return Err(error(cause, "give as many as its field `results` says").into());
    }
    Ok(results.into())
}
