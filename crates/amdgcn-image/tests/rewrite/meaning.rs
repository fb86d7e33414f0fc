//! What the operations of a program compute, as terms that are equal exactly if the hardware gives the same.

use amdgcn_image::rewrite::Site;
use amdgcn_image::{BaseOp, CachePolicy, Dim, Level, Part, Sampling, Scalar};
use amdgcn_isa::Generation;
use half::f16;

use crate::program::{Program, Value};

/// What the texture unit is asked, with 32-bit operands and without those that change nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    base: BaseOp,
    dim: Dim,
    unorm: bool,
    cache: CachePolicy,
    address: Vec<(Part, Value)>,
    descriptors: Vec<Value>,
    /// Stands for the contents of memory.
    epoch: u32,
}

/// What one result holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Fetched {
    Channel(Request, u8),
    /// A lane of an operation whose dmask does not count lanes.
    Lane {
        request: Request,
        dmask: u8,
        lane: usize,
    },
    Status {
        request: Request,
        tfe: bool,
        lwe: bool,
    },
}

/// What an operation does to memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub request: Request,
    pub data: Vec<Value>,
}

impl Program {
    pub fn fetched(&self, result: Value) -> Fetched {
        let Value::Result(site, lane) = result else { panic!("{result:?} is no result") };
        let (desc, mut request) = (self.sites[site].op.desc(), self.request(&self.sites[site]));
        assert!(lane < desc.result_count(), "{desc:?} has no result {lane}");
        let channel =
            |lane| (0..4).filter(|channel| desc.dmask.bits() >> channel & 1 == 1).nth(lane).unwrap();
        let sample = request.address.last().copied();
        match (desc.base, sample) {
            _ if lane == desc.result_lanes() => Fetched::Status { request, tfe: desc.tfe, lwe: desc.lwe },
            (BaseOp::MsaaLoad, Some((Part::Sample, Value::Constant(sample)))) => {
                request.base = BaseOp::LOAD;
                *request.address.last_mut().unwrap() =
                    (Part::Sample, Value::Constant(sample & !3 | lane as u32));
                Fetched::Channel(request, channel(0))
            }
            (BaseOp::Load { .. } | BaseOp::Sample(_) | BaseOp::ResInfo | BaseOp::GetLod, _) => {
                Fetched::Channel(request, channel(lane))
            }
            _ => Fetched::Lane { request, dmask: desc.dmask.bits(), lane },
        }
    }

    /// The effects in order. A store's data has all four channels, with those that the hardware fills in.
    pub fn effects(&self) -> Vec<Effect> {
        let effect = |site: &Site<Value>| {
            let desc = site.op.desc();
            let mut data: Vec<_> =
                site.op.data().iter().map(|&lane| self.widen(lane, desc.data_type())).collect();
            if desc.base.is_store() {
                let repeats = self.rules.target.generation() >= Generation::Gfx12;
                let (filler, mut lanes) =
                    (if repeats { data[0] } else { Value::Constant(0) }, data.into_iter());
                let is_given = |channel: u8| desc.dmask.bits().max(1) >> channel & 1 == 1;
                data = (0..4)
                    .map(|channel| if is_given(channel) { lanes.next().unwrap() } else { filler })
                    .collect();
            }
            Effect { request: self.request(site), data }
        };
        self.sites
            .iter()
            .filter(|site| site.op.desc().has_side_effects() && !site.op.desc().is_empty_read())
            .map(effect)
            .collect()
    }

    fn request(&self, site: &Site<Value>) -> Request {
        let (op, desc) = (&site.op, site.op.desc());
        // A texel of an array's first slice is that of the plain image.
        let is_first_slice = op.part(Part::Slice) == Some(Value::Constant(0))
            && matches!(desc.base, BaseOp::Load { .. } | BaseOp::Store { .. } | BaseOp::MsaaLoad);
        let dim = match desc.dim {
            Dim::D1Array if is_first_slice => Dim::D1,
            Dim::D2Array if is_first_slice => Dim::D2,
            Dim::D2ArrayMsaa if is_first_slice => Dim::D2Msaa,
            dim => dim,
        };
        let is_zero = |part: Part, value| match (part, value) {
            (Part::Lod | Part::Bias, Value::Constant(bits)) => f32::from_bits(bits) == 0.0,
            (Part::Mip | Part::Offset, Value::Constant(bits)) => bits == 0,
            (Part::Slice, _) => dim != desc.dim,
            _ => false,
        };
        let address = op.parts().map(|(part, value)| (part, self.widen(value, desc.part_type(part))));
        let plainest = |form: Sampling| {
            let level = match form.level {
                Level::Bias => Level::Implicit,
                Level::Explicit => Level::Zero,
                level => level,
            };
            Sampling { level, offset: false, ..form }
        };
        let base = match desc.base {
            BaseOp::Load { .. } => BaseOp::LOAD,
            BaseOp::Store { .. } => BaseOp::STORE,
            BaseOp::Sample(form) => BaseOp::Sample(plainest(form)),
            BaseOp::Gather4(form) => BaseOp::Gather4(plainest(form)),
            base => base,
        };
        Request {
            base,
            dim,
            unorm: desc.unorm,
            cache: desc.cache,
            address: address.filter(|&(part, value)| !is_zero(part, value)).collect(),
            descriptors: [op.resource(), op.sampler()].concat(),
            epoch: site.epoch,
        }
    }

    /// The 32-bit value that the hardware takes an operand for.
    fn widen(&self, value: Value, ty: Scalar) -> Value {
        // No image before GFX12 is large enough to tell a negative coordinate from its low half.
        let is_small = self.rules.target.generation() < Generation::Gfx12;
        match (value, ty) {
            (Value::Input(input), Scalar::F16) => Value::FpExt(input),
            (Value::Input(input), Scalar::I16) => Value::ZExt(input),
            (Value::SExt(input), Scalar::I32) if is_small => Value::ZExt(input),
            (Value::Constant(bits), Scalar::F16) => {
                Value::Constant(f16::from_bits(bits.try_into().unwrap()).to_f32().to_bits())
            }
            (Value::Constant(bits), Scalar::I16) => Value::Constant(u16::try_from(bits).unwrap().into()),
            _ => value,
        }
    }
}
