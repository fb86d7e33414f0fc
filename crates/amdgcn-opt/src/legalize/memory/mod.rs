//! The rules for pointers and for accesses to memory.

mod atomic;
mod cast;
mod copy;
mod fat;
mod pointer;
mod unaligned;

use amdgcn_ir::{AccessKind, AddressSpace, Builder, CallingConvention, Error, Function, Op};
use amdgcn_isa::{Generation, Target};
use smallvec::smallvec;

pub(super) use self::copy::expand_short;
use self::pointer::Pointer;
use super::rule::{Expansion, Operation};

/// What the rules know of a function as a whole.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    target: Target,
    /// Whether a flat pointer may be one to private memory.
    has_private_aperture: bool,
}

impl Rules {
    pub fn new(function: &Function, target: Target) -> Self {
        // Before GFX9 only the runtime knows the aperture, and tells the kernels that cast into it.
        let casts_private =
            |inst| matches!(function.op(inst), Op::AddrSpaceCast { from: AddressSpace::Private, .. });
        let has_private_aperture = target.generation() >= Generation::Gfx9
            || function.convention == CallingConvention::Kernel && function.all_insts().any(casts_private);
        Self { target, has_private_aperture }
    }

    pub fn expand(
        self,
        build: &mut Builder<'_>,
        operation: &Operation<'_>,
    ) -> Result<Option<Expansion>, Error> {
        let &Operation { op, operands, types, .. } = operation;
        let (kind, access) = match op {
            // Before GFX11 a flat address reaches private memory only after a setup that drivers do not allow shaders.
            Op::AddrSpaceCast { from: AddressSpace::Private, .. }
                if build.function.convention != CallingConvention::Kernel
                    && self.target.generation() < Generation::Gfx11 =>
            {
                let cause = format!(
                    "a shader's flat pointer to private memory is not supported on {}",
                    self.target.chip()
                );
                return Err(Error::at(build.location, cause));
            }
            Op::AddrSpaceCast { from, to } => {
                return Ok(Some(smallvec![cast::expand(build, from, to, operands[0])]));
            }
            Op::MemCopy { .. } | Op::MemSet(_) => return copy::expand(build, operation).map(Some),
            Op::BufferAtomic(op, access) => {
                return Ok(atomic::in_buffer(build, op, access, operands, self.target));
            }
            _ if let Some(found) = op.as_access() => found,
            _ => return Ok(None),
        };
        let (pointer, data) = Pointer::split_off(access, operands);
        let expansion = match kind {
            AccessKind::Load => unaligned::load(build, &pointer, types, self.target),
            AccessKind::Store => unaligned::store(build, &pointer, data, self.target),
            AccessKind::Atomic(op) => {
                atomic::through_pointer(build, op, &pointer, data, self.has_private_aperture, self.target)
            }
        };
        Ok(expansion.or_else(|| {
            access.space.is_fat().then(|| fat::expand(build, kind, &pointer, data, types, self.target))
        }))
    }
}
