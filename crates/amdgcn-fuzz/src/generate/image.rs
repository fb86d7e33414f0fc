//! Calls of the image intrinsics, with operands that invite the rewrites.

use std::sync::LazyLock;

use amdgcn_image::{AtomicOp, BaseOp, Dim, Dmask, ImageDesc, Intrinsic, Level, Part, Sampling, Scalar};

use super::generator::Generator;
use super::values::pick;
use crate::program::{Ty, VOID};

static INTRINSICS: LazyLock<Vec<Intrinsic>> = LazyLock::new(|| Intrinsic::all().collect());

const SINGLES: [Ty; 4] = ["float", "<2 x float>", "<3 x float>", "<4 x float>"];
const HALVES: [Ty; 4] = ["half", "<2 x half>", "<3 x half>", "<4 x half>"];

impl Generator {
    /// An operation that the chip has. Samples have by far the most forms, so the family is drawn first.
    fn image_desc(&mut self) -> (Intrinsic, ImageDesc) {
        let families: [fn(BaseOp) -> bool; 6] = [
            |base| matches!(base, BaseOp::Load { .. }),
            BaseOp::is_store,
            BaseOp::is_atomic,
            BaseOp::has_sampler,
            |base| matches!(base, BaseOp::Sample(form) if !form.compare && !form.clamp && !form.no_return),
            |base| base.sampling().is_none() && !base.is_atomic(),
        ];
        let family = if self.is_chain {
            pick(&mut self.rng, &[families[0], families[3], families[4], families[4]])
        } else {
            pick(&mut self.rng, &families)
        };
        if self.is_chain && !self.one_in(5) {
            let level =
                pick(&mut self.rng, &[Level::Explicit, Level::Explicit, Level::Implicit, Level::Bias]);
            let base = BaseOp::Sample(Sampling { level, ..Sampling::default() });
            let desc = ImageDesc {
                dmask: Dmask::first(pick(&mut self.rng, &[1, 1, 1, 2])),
                ..ImageDesc::new(base, Dim::D2)
            };
            if let Some(intrinsic) =
                Intrinsic::new(base, desc.dim).filter(|_| desc.validate(self.target).is_ok())
            {
                return (intrinsic, desc);
            }
        }
        loop {
            let intrinsic = pick(&mut self.rng, &INTRINSICS);
            let mut desc = ImageDesc::new(intrinsic.base(), intrinsic.dim());
            match desc.base {
                base if !family(base) || base == BaseOp::Atomic(AtomicOp::PkAddBf16) => continue,
                BaseOp::Atomic(op) if self.one_in(5) && atomic_type(op) == "i32" => {
                    desc.dmask = Dmask::first(2 * desc.dmask.count())
                }
                BaseOp::Atomic(_) | BaseOp::Bvh(_) => {}
                base if base.is_gather() => desc.dmask = Dmask::new(1 << self.rng.u32(..4)),
                _ => desc.dmask = Dmask::new(if self.rng.bool() { 15 } else { self.rng.u32(1..16) }),
            }
            [desc.a16, desc.g16, desc.d16, desc.tfe, desc.unorm] =
                [6, 4, 6, 6, 10].map(|odds| self.one_in(odds));
            desc.tfe &= !matches!(desc.base, BaseOp::ResInfo | BaseOp::GetLod);
            desc.lwe = desc.tfe && self.one_in(4);
            desc.cache.bits = if self.one_in(5) { self.rng.u8(..8) } else { 0 };
            desc.unorm &= desc.base.has_sampler();
            if desc.validate(self.target).is_ok()
                && !matches!(desc.base, BaseOp::Bvh(query) if query.updates_ray())
            {
                return (intrinsic, desc);
            }
        }
    }

    pub(super) fn image(&mut self) {
        let (intrinsic, desc) = self.image_desc();
        if desc.base.is_bvh() {
            let ray = "$float, $<3 x float>, $<3 x float>, $<3 x float>";
            return self.expand_and_offer(
                "<4 x i32>",
                &format!("call T @{intrinsic}({{$i32|$i64}}, {ray}, T %buffer)"),
            );
        }
        let lanes = if desc.base.is_store() { desc.data_range().len() } else { desc.result_lanes() };
        let data = match desc.base {
            BaseOp::Atomic(_) if lanes == 2 => "i64",
            BaseOp::Atomic(op) => atomic_type(op),
            _ => (if desc.d16 { HALVES } else { SINGLES })[lanes.max(1) - 1],
        };
        let mut arguments = match desc.base {
            BaseOp::Atomic(op) => {
                (0..=u8::from(op.compares())).map(|_| format!("{data} {}", self.operand(data))).collect()
            }
            BaseOp::Store { .. } => vec![format!("{data} {}", self.variable(data))],
            _ => Vec::new(),
        };
        arguments.extend((!desc.base.is_atomic()).then(|| format!("i32 {}", desc.dmask.bits())));
        let is_widened = self.one_in(if self.is_chain { 20 } else { 5 });
        for part in desc.address_parts() {
            arguments.push(self.address_part(part, desc.part_type(part), is_widened));
        }
        arguments.push(format!(
            "<8 x i32> {}",
            self.descriptor(
                desc.dim as usize + if desc.base.is_no_return() && desc.base.has_sampler() { 36 } else { 0 },
                "<8 x i32>"
            )
        ));
        if desc.base.has_sampler() {
            arguments.push(format!(
                "<4 x i32> {}, i1 {}",
                self.descriptor(Dim::ALL.len(), "<4 x i32>"),
                desc.unorm
            ));
        }
        let result = match desc.base {
            base if base.is_no_return() => VOID.to_owned(),
            _ if desc.tfe => format!("{{{data}, i32}}"),
            _ => data.to_owned(),
        };
        let text = format!(
            "call {result} @{intrinsic}({}, i32 {}, i32 {})",
            arguments.join(", "),
            u8::from(desc.tfe) | u8::from(desc.lwe) << 1,
            desc.cache.bits
        );
        let mut name = self.emit(&result, text);
        self.reads_only_uniform = false;
        if desc.tfe {
            self.expand_and_offer("i32", &format!("extractvalue {result} {name}, 1"));
            name = self.emit(data, format!("extractvalue {result} {name}, 0"));
        }
        match lanes {
            _ if desc.base.is_no_return() => {}
            2.. if !desc.base.is_atomic() && (data == "<3 x half>" || !self.one_in(4)) => {
                for _ in 0..self.rng.usize(1..=lanes) {
                    self.expand_and_offer(data, &format!("E: extractelement T {name}, i32 #{lanes}"));
                }
            }
            _ => self.offer(name, data),
        }
    }

    fn address_part(&mut self, part: Part, scalar: Scalar, is_widened: bool) -> String {
        let ty = ["i16", "i32", "half", "float"][scalar as usize];
        let value = match (part, scalar) {
            (Part::Lod | Part::Mip | Part::Bias | Part::Offset | Part::Slice, _)
                if !self.is_chain && self.one_in(3) =>
            {
                "zeroinitializer".into()
            }
            (Part::Offset | Part::Compare, _) => self.operand(ty),
            (_, Scalar::F32) if is_widened => self.expand(ty, "fpext $half to T"),
            (_, Scalar::I32) if is_widened => self.expand(ty, "{zext|zext|sext} $i16 to T"),
            (Part::Coord(0), Scalar::I32) if self.rng.bool() => "%lane".into(),
            _ => self.operand(ty),
        };
        format!("{ty} {value}")
    }

    /// Each dimension has its own resources, since before GFX10 only the descriptor names it.
    fn descriptor(&mut self, slot: usize, ty: Ty) -> String {
        if slot == Dim::D2 as usize && self.rng.bool() {
            return "%image".into();
        }
        let index = if self.one_in(if self.is_chain { 30 } else { 6 }) {
            self.expand("i32", "and $T, {1|3}")
        } else {
            "0".into()
        };
        let place =
            format!("getelementptr [9 x <8 x i32>], ptr addrspace(4) %images, i32 {index}, i32 {slot}");
        self.expand(
            ty,
            &format!("ptr addrspace(4): {place}; load T, ptr addrspace(4) ^0, !invariant.load !0"),
        )
    }
}

fn atomic_type(op: AtomicOp) -> Ty {
    match op {
        AtomicOp::FMin | AtomicOp::FMax | AtomicOp::AddFlt | AtomicOp::MinFlt | AtomicOp::MaxFlt => "float",
        AtomicOp::PkAddF16 => "<2 x half>",
        _ => "i32",
    }
}
