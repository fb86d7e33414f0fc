//! From a call of an intrinsic, seen only as types and constants, to an [`ImageDesc`].
//!
//! LLVM's verifier accepts almost any type in an overloaded position, so every one is checked here.

use smallvec::SmallVec;

use crate::{
    ArgumentPositions, BaseOp, CachePolicy, Dmask, Element, ImageDesc, ImageError, ImageWarning, Intrinsic,
    Part, RayQuery, Scalar, Type,
};

/// A call of an image intrinsic.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The callee.
    pub intrinsic: Intrinsic,
    /// Its arguments.
    pub arguments: &'a [Argument],
    /// The result's type, or each member's if it is a struct; empty for `void`.
    pub results: &'a [Type],
}

/// What is known of one argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// Its type.
    pub ty: Type,
    /// Its value, zero-extended, if it is a constant integer.
    pub constant: Option<u64>,
}

/// A call, understood.
///
/// The results of [`Self::desc`] are the call's result cut into pieces in the same way, struct
/// member after struct member, except that the first member may have lanes to spare, which are
/// poison, and that the status dword may have no member to go to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Described {
    /// The operation.
    pub desc: ImageDesc,
    /// Where each of its operands is in the call's arguments.
    pub operands: SmallVec<[Piece; 24]>,
    /// What was odd about the call.
    pub warning: Option<ImageWarning>,
}

/// One operand of an operation, as a run of an argument's bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The argument's position.
    pub argument: u8,
    /// Which piece, when the argument is cut into pieces of `ty`'s width from its low end. This is a
    /// lane, except in 64-bit values and the vectors of halves that `pk.add` takes. A ray's 8-bit
    /// instance mask is to be extended.
    pub index: u8,
    /// How the hardware reads it.
    pub ty: Scalar,
}

impl Call<'_> {
    /// Checks all that does not depend on the chip, and describes the operation.
    pub fn describe(&self) -> Result<Described, ImageError> {
        let positions = self.intrinsic.positions();
        if self.arguments.len() != positions.count {
            return Err(ImageError::OperandCount { expected: positions.count, found: self.arguments.len() });
        }
        let mut desc = ImageDesc::new(self.intrinsic.base(), self.intrinsic.dim());
        let warning = self.read_immediates(&positions, &mut desc)?;
        self.check_descriptors(&positions)?;
        match desc.base {
            BaseOp::Bvh(query) => self.read_ray(query, &mut desc)?,
            BaseOp::Atomic(_) => self.read_atomic_data(&positions, &mut desc)?,
            BaseOp::Store { .. } => self.read_store_data(&mut desc)?,
            base if base.is_no_return() => {}
            _ => self.read_result(&mut desc)?,
        }
        if !desc.base.is_bvh() {
            self.read_address(&positions, &mut desc)?;
        }
        desc.check()?;
        Ok(Described { desc, operands: self.pieces(&positions, &desc), warning })
    }

    fn read_immediates(
        &self,
        positions: &ArgumentPositions,
        desc: &mut ImageDesc,
    ) -> Result<Option<ImageWarning>, ImageError> {
        let read = |position: Option<usize>, what| {
            position.map(|at| self.arguments[at].constant.ok_or(ImageError::NotConstant { what })).transpose()
        };
        desc.unorm = read(positions.unorm, "unorm flag")?.is_some_and(|unorm| unorm != 0);

        let value = read(positions.texfailctrl, "texfailctrl operand")?.unwrap_or(0);
        if value > 3 {
            return Err(ImageError::TexFailBits { value });
        }
        (desc.tfe, desc.lwe) = (value & 1 != 0, value & 2 != 0);

        let value = read(positions.cachepolicy, "cache policy")?.unwrap_or(0);
        let cache = u32::try_from(value).ok().and_then(CachePolicy::from_operand);
        desc.cache = cache.ok_or(ImageError::CacheBits { value })?;

        let Some(value) = read(positions.dmask, "dmask")? else { return Ok(None) };
        desc.dmask = Dmask::new(value as u32);
        if desc.dmask.is_empty() && desc.has_status() {
            // The status dword cannot be fetched alone.
            desc.dmask = Dmask::X;
        }
        Ok((value > 0xf).then_some(ImageWarning::DmaskHighBits { value }))
    }

    fn check_descriptors(&self, positions: &ArgumentPositions) -> Result<(), ImageError> {
        let dwords = |lanes| Type { element: Element::Int(32), lanes };
        let resource = self.arguments[positions.resource].ty;
        if self.intrinsic.base().is_bvh() {
            return expect(resource, resource == dwords(4), "BVH descriptor", "<4 x i32>");
        }
        if resource == dwords(4) {
            return Err(ImageError::ShortResource);
        }
        expect(resource, resource == dwords(8), "resource descriptor", "<8 x i32>")?;
        let sampler = positions.sampler.map_or(dwords(4), |at| self.arguments[at].ty);
        expect(sampler, sampler == dwords(4), "sampler descriptor", "<4 x i32>")
    }

    fn read_result(&self, desc: &mut ImageDesc) -> Result<(), ImageError> {
        const SHAPES: &str = "the data, or a struct of the data and an i32";
        let data = match *self.results {
            [data] => data,
            [_, status] if status != Type::of(Scalar::I32) => return expect(status, false, "status", "i32"),
            [_, _] if !desc.has_status() => return Err(ImageError::StatusWithoutTfe),
            [data, _] => data,
            _ => return expect(Type { element: Element::Other, lanes: 1 }, false, "result", SHAPES),
        };
        desc.d16 = is_d16(data, "result")?;
        let (needed, found) = (desc.result_lanes(), data.lanes as usize);
        if found < needed {
            return Err(ImageError::ResultTooShort { dmask: desc.dmask, needed, found });
        }
        Ok(())
    }

    fn read_store_data(&self, desc: &mut ImageDesc) -> Result<(), ImageError> {
        let data = self.arguments[0].ty;
        desc.d16 = is_d16(data, "data")?;
        if (data.lanes as usize) < desc.data_range().len() {
            return Err(ImageError::DataTooShort { dmask: desc.dmask, found: data.lanes as usize });
        }
        Ok(())
    }

    fn read_atomic_data(
        &self,
        positions: &ArgumentPositions,
        desc: &mut ImageDesc,
    ) -> Result<(), ImageError> {
        let data = self.arguments[0].ty;
        expect(data, matches!(data.bits(), 32 | 64), "atomic's data", "32 or 64 bits wide")?;
        let others = self.arguments[positions.data.clone()].iter().map(|argument| argument.ty);
        for other in others.chain(self.results.iter().copied()) {
            expect(other, other == data, "atomic's other value", "of the same type as the data")?;
        }
        desc.dmask = Dmask::first((data.bits() / 32) as u8 * positions.data.len() as u8);
        Ok(())
    }

    fn read_address(&self, positions: &ArgumentPositions, desc: &mut ImageDesc) -> Result<(), ImageError> {
        let types = self.arguments[positions.address.clone()].iter().map(|argument| argument.ty);
        let parts: SmallVec<[(Part, Type); 12]> = desc.address_parts().into_iter().zip(types).collect();
        desc.a16 = parts.last().is_some_and(|(_, ty)| ty.bits() == 16);
        desc.g16 = parts.iter().any(|(part, ty)| part.is_derivative() && ty.bits() == 16);
        for (part, found) in parts {
            let wanted = desc.part_type(part);
            if found == Type::of(wanted) {
                continue;
            }
            if part == Part::Bias
                && found.lanes == 1
                && matches!(found.element, Element::Half | Element::Float)
            {
                return Err(ImageError::BiasWidth);
            }
            let expected =
                if wanted.is_float() { "float, or half throughout" } else { "i32, or i16 throughout" };
            return Err(ImageError::OperandType {
                what: format!("address operand `{part}`"),
                expected,
                found,
            });
        }
        Ok(())
    }

    fn read_ray(&self, query: RayQuery, desc: &mut ImageDesc) -> Result<(), ImageError> {
        let ty = |position: usize| self.arguments[position].ty;
        if !query.updates_ray() {
            let (node, direction) = (ty(0), ty(3));
            expect(
                node,
                node.lanes == 1 && matches!(node.element, Element::Int(32 | 64)),
                "node",
                "i32 or i64",
            )?;
            let is_vector =
                direction.lanes == 3 && matches!(direction.element, Element::Half | Element::Float);
            expect(direction, is_vector, "ray direction", "<3 x float> or <3 x half>")?;
            desc.a16 = direction.element == Element::Half;
            if node.bits() == 64 {
                desc.base = BaseOp::Bvh(RayQuery::Node64);
            }
        }
        Ok(())
    }

    fn pieces(&self, positions: &ArgumentPositions, desc: &ImageDesc) -> SmallVec<[Piece; 24]> {
        let mut pieces = SmallVec::new();
        let mut cut = |argument: usize, count: usize, ty| {
            pieces.extend((0..count as u8).map(|index| Piece { argument: argument as u8, index, ty }));
        };
        for argument in positions.data.clone() {
            cut(argument, desc.data_range().len() / positions.data.len(), desc.data_type());
        }
        // The parts of one vector or wide argument differ only in their number.
        let same_argument =
            |a: &Part, b: &Part| desc.base.is_bvh() && std::mem::discriminant(a) == std::mem::discriminant(b);
        for (argument, parts) in positions.address.clone().zip(desc.address_parts().chunk_by(same_argument)) {
            cut(argument, parts.len(), desc.part_type(parts[0]));
        }
        cut(positions.resource, desc.resource_range().len(), Scalar::I32);
        if let Some(sampler) = positions.sampler {
            cut(sampler, desc.sampler_range().len(), Scalar::I32);
        }
        pieces
    }
}

/// Whether texel data of this type means d16. Only halves do: `i16` and `bfloat` have no format.
fn is_d16(data: Type, what: &str) -> Result<bool, ImageError> {
    let is_texel = matches!(data.element, Element::Half | Element::Float | Element::Int(32));
    expect(data, is_texel, what, "float, i32 or half, or a vector of them")?;
    Ok(data.element == Element::Half)
}

fn expect(found: Type, holds: bool, what: &str, expected: &'static str) -> Result<(), ImageError> {
    if holds { Ok(()) } else { Err(ImageError::OperandType { what: what.to_owned(), expected, found }) }
}
