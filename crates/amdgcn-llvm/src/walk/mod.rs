//! The walk from LLVM IR to the shader IR.
//!
//! An LLVM value becomes a [`SplitValue`]: a list of scalars that together hold its bits. A bitcast keeps the
//! list and a shuffle rearranges it, so neither makes an instruction. Only a use that needs other scalars than
//! the list has cuts, joins or casts them.

mod arithmetic;
pub(crate) mod attributes;
mod bits;
mod buffer;
mod call;
mod callable;
mod callee;
mod cast;
mod constant;
mod control;
mod cross_lane;
mod driver_metadata;
mod global;
mod image;
mod initializer;
mod integer;
mod intrinsic;
mod kernel;
mod linkage;
mod math;
mod memory;
mod pointer;
mod promise;
mod promise_kinds;
mod refusal;
mod shared;
mod signature;
mod split_value;
mod type_info;
mod types;
mod vector;
mod walked;
mod walker;

use std::cell::OnceCell;

use amdgcn_ir::{Builder, CalleeId, ConvertOp, EntityMap, Flags, Function, Location};
use rustc_hash::{FxHashMap, FxHashSet};

use self::control::Graph;
pub(crate) use self::image::{describe, image_type};
use self::refusal::{Refusal, Result, opcode_name, too_large, unsupported};
use self::shared::Shared;
use self::split_value::SplitValue;
pub use self::walked::{ImageCall, Walked, WalkedFunction};
use self::walker::Walker;
use crate::body::{Body, Node};
use crate::ffi::{Mod, Opcode};
use crate::{Error, limits};

impl WalkedFunction {
    fn image_warnings(&self) -> impl Iterator<Item = Error> {
        self.calls.iter().filter_map(|call| {
            let warning = Error::new(call.warning?.to_string(), "correct the call");
            Some(Error { function: Some(self.name.clone()), location: Some(call.location), ..warning })
        })
    }
}

/// Turns each function of a module into shader IR. The module must have passed LLVM's verifier.
pub fn walk(module: &inkwell::module::Module<'_>) -> Walked {
    let _span = tracing::debug_span!("walk").entered();
    let module = Mod::new(module);
    let has_entry_points = module.definitions().any(|function| function.entry_convention().is_some());
    // Only what is walked gets a body, but each must outlive the walk.
    let bodies: FxHashMap<_, _> = module.definitions().map(|function| (function, OnceCell::new())).collect();
    let body = |function| bodies[&function].get_or_init(|| Body::of(function));
    let mut shared = Shared::new(module);
    let roots =
        module.definitions().filter(|function| function.entry_convention().is_some() || !has_entry_points);
    let roots: Vec<_> = roots.map(|function| shared.walk_function(body(function))).collect();
    let mut callees = EntityMap::default();
    while let Some(&callable) = shared.callables.get(CalleeId::new(callees.len())) {
        let (walked, function) = shared.walk_function(body(callable));
        callees.push(walked);
        shared.output.callees.push(function);
    }
    let functions =
        roots.into_iter().map(|(walked, function)| shared.keep(walked, function, &callees)).collect();
    let mut unsupported = shared.finish_globals();
    match driver_metadata::driver_metadata(module) {
        Ok(metadata) => shared.output.metadata = metadata,
        Err(refusal) => unsupported.extend(refusal.into_cause()),
    }
    let (refusals, mut warnings) = shared.screen.finish();
    warnings.extend(callees.iter().flat_map(|(_, callee)| callee.image_warnings()));
    unsupported.extend(refusals);
    Walked { module: shared.output, functions, unsupported, warnings }
}

impl<'m> Shared<'m> {
    fn walk_function(&mut self, source: &'m Body<'m>) -> (WalkedFunction, Function) {
        let name = source.function.name().into_owned();
        let mut function = Function::new(name.clone(), amdgcn_ir::CallingConvention::Compute);
        let mut walker = Walker {
            shared: self,
            source,
            build: Builder::new(&mut function, Function::ENTRY),
            locals: vec![None; source.local_count()],
            constants: FxHashMap::default(),
            parts: Vec::new(),
            float_flags: Flags::empty(),
            constant_depth: 0,
            constant_expressions: 0,
            calls: Vec::new(),
            errors: Vec::new(),
            unsupported: Vec::new(),
        };
        walker.walk();
        let Walker { mut calls, mut errors, mut unsupported, .. } = walker;
        unsupported.extend(self.screen.function(source.function));
        calls.sort_by_key(|call| call.location);
        for errors in [&mut errors, &mut unsupported] {
            errors.sort_by_key(|error| error.location);
            errors.iter_mut().for_each(|error| error.function = Some(name.clone()));
        }
        let mut causes = FxHashSet::default();
        unsupported.retain(|error| causes.insert(error.cause.clone()));
        let attributes = function.attributes.clone();
        (WalkedFunction { name, attributes, index: None, calls, errors, unsupported }, function)
    }

    /// Adds an entry point to the module, unless it or a function that it reaches has errors.
    fn keep(
        &mut self,
        mut walked: WalkedFunction,
        function: Function,
        callees: &EntityMap<CalleeId, WalkedFunction>,
    ) -> WalkedFunction {
        let mut pending: Vec<CalleeId> = function.calls().map(|(_, id)| id).collect();
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                walked.errors.extend_from_slice(&callees[id].errors);
                walked.unsupported.extend_from_slice(&callees[id].unsupported);
                pending.extend(self.output.callees[id].calls().map(|(_, id)| id));
            }
        }
        if walked.errors.is_empty() && walked.unsupported.is_empty() {
            walked.index = Some(self.output.functions.len());
            self.output.functions.push(function);
        }
        walked
    }
}

impl<'m> Walker<'_, 'm> {
    fn walk(&mut self) {
        let mut graph = Graph::new(self.source);
        let started = self.start(self.source.instruction_count());
        if self.report(started, None) {
            self.walk_blocks(&mut graph);
        }
        // Image calls are listed and checked even where no code is made for them.
        for block in self.source.blocks().filter(|&block| !graph.is_walked(block)) {
            for (inst, location) in self.source.instructions(block) {
                self.build.location = location;
                self.note_if_image_call(inst);
            }
        }
    }

    fn start(&mut self, instruction_count: usize) -> Result {
        self.signature()?;
        if instruction_count > limits::INSTRUCTIONS {
            return too_large("the function", limits::INSTRUCTIONS, "instructions");
        }
        self.parts.reserve(instruction_count * 2);
        self.build.function.reserve(instruction_count);
        Ok(())
    }

    /// Notes a refusal, and returns whether there was none.
    #[inline]
    fn report(&mut self, result: Result, location: Option<Location>) -> bool {
        let Err(refusal) = result else { return true };
        if let Refusal::Unsupported(error) = refusal {
            self.unsupported.push(Error { location, ..*error });
        }
        false
    }

    /// Translates an instruction that is neither a phi nor a terminator.
    fn instruction(&mut self, inst: Node<'m>, opcode: Opcode) -> Result {
        let first_new = self.build.function.value_count();
        let bits = self.operation(inst, opcode)?;
        if self.parts.len() + self.build.function.value_count() > limits::SCALARS {
            return too_large("the function", limits::SCALARS, "scalar values");
        }
        self.remember(inst, bits);
        self.note_result_promises(inst, opcode, first_new);
        Ok(())
    }

    /// Translates an instruction or a constant expression.
    fn operation(&mut self, inst: Node<'m>, opcode: Opcode) -> Result<SplitValue> {
        use Opcode::*;
        match opcode {
            LLVMCall => self.call(inst),
            LLVMFNeg | LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem => {
                self.float_arithmetic(inst, opcode)
            }
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShl | LLVMLShr
            | LLVMAShr | LLVMAnd | LLVMOr | LLVMXor => self.int_arithmetic(inst, opcode),
            LLVMICmp => self.compare_ints(inst, inst.llvm.int_predicate()),
            LLVMFCmp => self.compare_floats(inst, inst.llvm.float_predicate()),
            LLVMSelect => self.select(inst),
            LLVMBitCast => self.type_info(inst.ty()).and_then(|_| self.bits(inst.operand(0))),
            LLVMTrunc | LLVMZExt | LLVMSExt | LLVMPtrToInt | LLVMPtrToAddr | LLVMIntToPtr => {
                self.resize(inst, opcode == LLVMSExt)
            }
            LLVMFPToUI | LLVMFPToSI => self.float_to_int(inst, opcode == LLVMFPToSI, false),
            LLVMUIToFP | LLVMSIToFP => self.int_to_float(inst, opcode == LLVMSIToFP),
            LLVMFPTrunc => self.resize_float(inst, ConvertOp::FpTrunc),
            LLVMFPExt => self.resize_float(inst, ConvertOp::FpExt),
            LLVMAddrSpaceCast => self.address_space_cast(inst),
            LLVMFreeze => self.freeze(inst),
            LLVMExtractElement => self.extract_element(inst),
            LLVMInsertElement => self.insert_element(inst),
            LLVMShuffleVector => self.shuffle(inst),
            LLVMExtractValue => self.extract_value(inst),
            LLVMInsertValue => self.insert_value(inst),
            LLVMGetElementPtr => self.element_pointer(inst),
            LLVMAlloca => self.alloca(inst),
            LLVMLoad => self.load(inst),
            LLVMStore => self.store(inst),
            LLVMAtomicRMW => self.atomic_update(inst),
            LLVMAtomicCmpXchg => self.compare_exchange(inst),
            LLVMFence => self.fence(inst),
            _ => unsupported(format_args!("the instruction `{}`", opcode_name(opcode))),
        }
    }
}
