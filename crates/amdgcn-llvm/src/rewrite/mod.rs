//! The image rewrites on LLVM IR: answers their questions, and makes their edits.
//!
//! It works on any valid function, since it looks only at image calls and at what moves their lanes.

mod call;
mod demand;
mod edit;
mod lane;

use amdgcn_image::rewrite::{self, Host, Origin, Record, Rules, Site, Usage};
use amdgcn_image::{Described, ImageError, ImageOp, Intrinsic};
use amdgcn_ir::{Attributes, Location};
use amdgcn_isa::Target;
use inkwell::attributes::Attribute;
use inkwell::module::Module;

use self::demand::Demand;
use self::lane::Lane;
use crate::ffi::{FUNCTION, Mod, Opcode, TypeKind, Val, ValueKind};
use crate::walk::{describe, image_type};
use crate::{Error, ImageCall};

/// A function with a body, in a module that has passed LLVM's verifier.
#[derive(Clone, Copy)]
pub struct Definition<'m> {
    module: Mod<'m>,
    function: Val<'m>,
}

/// What [`Definition::rewrite_images`] did.
#[derive(Clone, Debug, Default)]
pub struct Rewritten {
    /// The calls that the chip can run, as they were, in source order.
    pub calls: Vec<(ImageCall, Record)>,
    /// An error for each other image call. Those stay as they are.
    pub errors: Vec<Error>,
}

/// The functions that have a body, in source order.
pub fn definitions<'m>(module: &'m Module<'_>) -> impl Iterator<Item = Definition<'m>> {
    let module = Mod::new(module);
    // Rewriting one may erase the declaration that follows it, so the list is made first.
    let functions: Vec<_> = module.definitions().collect();
    functions.into_iter().map(move |function| Definition { module, function })
}

/// An image call that the chip can run.
struct Found<'m> {
    call: Val<'m>,
    summary: ImageCall,
    described: Described,
    stretch: u32,
}

impl<'m> Definition<'m> {
    /// Its name.
    pub fn name(self) -> String {
        self.function.name().into_owned()
    }

    /// Its attributes, less those with an invalid value.
    pub fn attributes(self) -> Attributes {
        let mut attributes = Attributes::default();
        for (key, value) in self.function.string_attributes() {
            crate::walk::attributes::apply(&mut attributes, &key, &value);
        }
        attributes
    }

    /// Lists its image calls, and with `rules` rewrites them.
    pub fn rewrite_images(self, target: Target, rules: Option<Rules>) -> Rewritten {
        let _span = tracing::debug_span!("rewrite-llvm").entered();
        let (found, errors) = self.find_calls(target);
        let records: Vec<_> = match rules.filter(|_| !found.is_empty()) {
            None => found.iter().map(|found| Record::unchanged(found.described.desc)).collect(),
            Some(rules) => {
                let keeps_denormals =
                    self.attributes().float_mode.denormals_f16 == amdgcn_ir::DenormalMode::IEEE;
                let host = Answers { demand: Demand::new(self.function, &found), keeps_denormals };
                let sites: Vec<_> = found.iter().filter_map(Found::site).collect();
                let plans = rewrite::plan(&host, &sites, rules);
                edit::apply(self.module, &found, &plans);
                plans.into_iter().map(|plan| plan.record).collect()
            }
        };
        Rewritten { calls: found.iter().map(|found| found.summary).zip(records).collect(), errors }
    }

    fn find_calls(self, target: Target) -> (Vec<Found<'m>>, Vec<Error>) {
        let (mut found, mut errors, mut stretch) = (Vec::new(), Vec::new(), 0);
        let memory = Attribute::get_named_enum_kind_id("memory");
        let mut locations = (0..).map(Location);
        for block in self.function.blocks() {
            stretch += 1;
            for (inst, location) in block.instructions().zip(&mut locations) {
                let mut stands_alone = ends_stretch(inst, memory);
                match image_callee(inst).map(|name| Found::new(inst, &name, location, target)) {
                    Some(Ok(call)) => {
                        stands_alone |= call.described.desc.has_side_effects();
                        found.push(Found { stretch: stretch + u32::from(stands_alone), ..call });
                    }
                    Some(Err(cause)) => errors.push(Error { location: Some(location), ..cause.into() }),
                    None => {}
                }
                stretch += 2 * u32::from(stands_alone);
            }
        }
        (found, errors)
    }
}

/// The function that an instruction calls directly.
fn callee(inst: Val<'_>) -> Option<Val<'_>> {
    let callee = (inst.opcode() == Opcode::LLVMCall).then(|| inst.callee());
    callee.filter(|callee| callee.kind() == ValueKind::LLVMFunctionValueKind)
}

fn image_callee(inst: Val<'_>) -> Option<std::borrow::Cow<'_, str>> {
    callee(inst).map(Val::name).filter(|name| Intrinsic::claims(name))
}

/// Whether a read may not move across an instruction. `memory` is the number of that attribute.
fn ends_stretch(inst: Val<'_>, memory: u32) -> bool {
    /// The attribute has two bits for each kind of memory, of which the higher means writing.
    const WRITES: u64 = 0xaaaa_aaaa_aaaa_aaaa;
    use Opcode::*;
    match inst.opcode() {
        LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMFence | LLVMVAArg => true,
        LLVMLoad => {
            inst.is_volatile() || inst.ordering() != llvm_sys::LLVMAtomicOrdering::LLVMAtomicOrderingNotAtomic
        }
        LLVMCall => callee(inst).is_none_or(|callee| {
            let ends_region =
                ["llvm.amdgcn.strict.", "llvm.amdgcn.wwm"].iter().any(|it| callee.name().starts_with(it));
            let writes = callee.attribute(FUNCTION, memory).is_none_or(|effects| effects & WRITES != 0);
            writes || ends_region || inst.bundle_count() > 0
        }),
        _ => false,
    }
}

impl<'m> Found<'m> {
    fn new(call: Val<'m>, name: &str, location: Location, target: Target) -> Result<Self, ImageError> {
        let intrinsic = Intrinsic::resolve(name)?;
        if !call.callee().is_intrinsic_named(&intrinsic.to_string()) {
            return Err(ImageError::UnknownIntrinsic { name: name.to_owned() });
        }
        let described = describe(intrinsic, call)?;
        let Described { desc, warning, .. } = described;
        desc.validate(target)?;
        if call.ty().kind() != TypeKind::LLVMVoidTypeKind && lane::slots(call.ty()).is_none() {
            return Err(ImageError::OperandType {
                what: "result".to_owned(),
                expected: "a vector of at most 64 lanes",
                found: image_type(call.ty()),
            });
        }
        let summary = ImageCall { intrinsic, desc, location, is_used: call.is_used(), warning };
        Ok(Self { call, summary, described, stretch: 0 })
    }

    fn site(&self) -> Option<Site<Lane<'m>>> {
        let desc = self.described.desc;
        let operands = self.described.operands.iter().map(|piece| Lane::of_piece(self.call, piece));
        let result = |index| Lane::new(self.call, self.slot(index).unwrap_or(Lane::NOWHERE));
        let results = (0..desc.result_count()).map(result).collect();
        Some(Site { op: ImageOp::new(desc, operands).ok()?, results, stretch: self.stretch })
    }

    /// The slot of a read's value that holds one result of its operation, if any does.
    fn slot(&self, result: usize) -> Option<u32> {
        let ty = self.call.ty();
        if result < self.described.desc.result_lanes() {
            return Some(result as u32);
        }
        (ty.kind() == TypeKind::LLVMStructTypeKind).then(|| lane::member_slots(ty, 1).start)
    }
}

struct Answers<'m> {
    demand: Demand<'m>,
    /// Otherwise a conversion flushes halves that the texture unit would keep.
    keeps_denormals: bool,
}

impl<'m> Host for Answers<'m> {
    type Value = Lane<'m>;

    fn origin(&self, operand: Lane<'m>) -> Origin<Lane<'m>> {
        match operand.origin() {
            Origin::Half(_) if !self.keeps_denormals => Origin::Unknown,
            origin => origin,
        }
    }

    fn usage(&self, result: Lane<'m>) -> Usage {
        match self.demand.usage(result.value, result.slot) {
            Usage::AsHalf if !self.keeps_denormals => Usage::Whole,
            usage => usage,
        }
    }
}
