//! Making and changing instructions.
//!
//! inkwell's builder wants a typed value for each operand, and copies neither metadata nor attributes from a call.
//! LLVM checks no types here. An erased instruction must not be used again.

use std::marker::PhantomData;
use std::ptr::null_mut;

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMInstructionGetDebugLoc, LLVMInstructionSetDebugLoc};
use llvm_sys::prelude::{LLVMBuilderRef, LLVMUseRef, LLVMValueRef};

use super::{Opcode, Ty, Val, borrow_bytes, getters};

/// Makes instructions before an existing one, with its debug location. Constant operands are folded.
pub(crate) struct Builder<'m>(LLVMBuilderRef, PhantomData<&'m ()>);

const UNNAMED: *const std::ffi::c_char = c"".as_ptr();

impl<'m> Builder<'m> {
    pub fn before(inst: Val<'m>) -> Self {
        // SAFETY: an instruction has a context and a place.
        unsafe {
            let builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(inst.ty().0));
            LLVMPositionBuilderBefore(builder, inst.0);
            LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(inst.0));
            Self(builder, PhantomData)
        }
    }

    /// `value` itself if it has the type already.
    pub fn cast(&self, opcode: Opcode, value: Val<'m>, ty: Ty<'m>) -> Val<'m> {
        // SAFETY: see the comment of this module.
        Val::new(unsafe { LLVMBuildCast(self.0, opcode, value.0, ty.0, UNNAMED) })
    }

    pub fn extract_element(&self, vector: Val<'m>, lane: u32) -> Val<'m> {
        let lane = vector.ty().sibling_int(32).constant(lane.into());
        // SAFETY: see the comment of this module.
        Val::new(unsafe { LLVMBuildExtractElement(self.0, vector.0, lane.0, UNNAMED) })
    }

    pub fn insert_element(&self, vector: Val<'m>, element: Val<'m>, lane: u32) -> Val<'m> {
        let lane = vector.ty().sibling_int(32).constant(lane.into());
        // SAFETY: see the comment of this module.
        Val::new(unsafe { LLVMBuildInsertElement(self.0, vector.0, element.0, lane.0, UNNAMED) })
    }

    /// `None` is a poison lane.
    pub fn shuffle(&self, vector: Val<'m>, lanes: impl Iterator<Item = Option<u32>>) -> Val<'m> {
        let int = vector.ty().sibling_int(32);
        let mut mask: Vec<_> =
            lanes.map(|lane| lane.map_or(int.poison(), |lane| int.constant(lane.into())).0).collect();
        // SAFETY: the mask is passed with its length.
        Val::new(unsafe {
            let mask = LLVMConstVector(mask.as_mut_ptr(), mask.len() as u32);
            LLVMBuildShuffleVector(self.0, vector.0, vector.ty().poison().0, mask, UNNAMED)
        })
    }

    pub fn extract_value(&self, aggregate: Val<'m>, index: u32) -> Val<'m> {
        // SAFETY: see the comment of this module.
        Val::new(unsafe { LLVMBuildExtractValue(self.0, aggregate.0, index, UNNAMED) })
    }

    pub fn insert_value(&self, aggregate: Val<'m>, member: Val<'m>, index: u32) -> Val<'m> {
        // SAFETY: see the comment of this module.
        Val::new(unsafe { LLVMBuildInsertValue(self.0, aggregate.0, member.0, index, UNNAMED) })
    }

    /// A call with the operand bundles, convention, tail marker and metadata of the call `model`.
    pub fn call_like(&self, model: Val<'m>, callee: Val<'m>, arguments: &[Val<'m>]) -> Val<'m> {
        let mut arguments: Vec<_> = arguments.iter().map(|argument| argument.0).collect();
        // SAFETY: each list is passed with its length, and the copies that LLVM hands out are freed once.
        unsafe {
            let mut bundles: Vec<_> =
                (0..model.bundle_count()).map(|at| LLVMGetOperandBundleAtIndex(model.0, at)).collect();
            let call = LLVMBuildCallWithOperandBundles(
                self.0,
                callee.value_type().0,
                callee.0,
                arguments.as_mut_ptr(),
                arguments.len() as u32,
                bundles.as_mut_ptr(),
                bundles.len() as u32,
                UNNAMED,
            );
            bundles.into_iter().for_each(|bundle| LLVMDisposeOperandBundle(bundle));
            LLVMSetInstructionCallConv(call, LLVMGetInstructionCallConv(model.0));
            LLVMSetTailCallKind(call, LLVMGetTailCallKind(model.0));
            LLVMInstructionSetDebugLoc(call, LLVMInstructionGetDebugLoc(model.0));
            copy_metadata(model.0, call);
            Val::new(call)
        }
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // SAFETY: we made it, and nothing else refers to it.
        unsafe { LLVMDisposeBuilder(self.0) }
    }
}

unsafe fn copy_metadata(from: LLVMValueRef, to: LLVMValueRef) {
    // SAFETY: the caller passes two instructions. There are `count` entries, which are ours to free.
    unsafe {
        let (context, mut count) = (LLVMGetTypeContext(LLVMTypeOf(from)), 0);
        let entries = LLVMInstructionGetAllMetadataOtherThanDebugLoc(from, &mut count);
        for index in 0..count as u32 {
            let node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, index));
            LLVMSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, index), node);
        }
        LLVMDisposeValueMetadataEntries(entries);
    }
}

impl<'m> Val<'m> {
    getters! {
        /// Of a call.
        fn bundle_count() -> u32 = LLVMGetNumOperandBundles;
        /// Of an instruction that takes them: adds to its flags.
        fn add_fast_math(flags: u32) -> () = LLVMSetFastMathFlags;
        /// Of an instruction that nothing uses.
        fn erase() -> () = LLVMInstructionEraseFromParent;
        /// Of a function that nothing uses.
        fn erase_function() -> () = LLVMDeleteFunction;
    }

    /// A user for each use. The list must not change meanwhile.
    pub fn users(self) -> impl Iterator<Item = Self> {
        let existing = |raw: LLVMUseRef| (!raw.is_null()).then_some(raw);
        // SAFETY: only uses that exist are followed.
        let uses = std::iter::successors(existing(unsafe { LLVMGetFirstUse(self.0) }), move |&raw| {
            existing(unsafe { LLVMGetNextUse(raw) })
        });
        uses.map(|raw| Self::new(unsafe { LLVMGetUser(raw) }))
    }

    /// Of an instruction; `new` is another value of the same type.
    pub fn replace_with(self, new: Self) {
        // SAFETY: see the comment of this module.
        unsafe { LLVMReplaceAllUsesWith(self.0, new.0) }
    }

    /// Moves the name of one instruction to another that has a result.
    pub fn take_name(self, from: Self) {
        // SAFETY: the name is copied before it changes, and passed with its length.
        unsafe {
            let name = borrow_bytes(|len| LLVMGetValueName2(from.0, len)).to_vec();
            LLVMSetValueName2(from.0, UNNAMED, 0);
            LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len());
        }
    }

    /// Of an instruction.
    pub fn remove_metadata(self, kind: u32) {
        // SAFETY: null stands for none.
        unsafe { LLVMSetMetadata(self.0, kind, null_mut()) }
    }

    /// Gives a call, at `position`, the attributes that the call `model` has at `model_position`.
    pub fn copy_attributes(self, position: u32, model: Self, model_position: u32) {
        // SAFETY: the vector has room for the count that LLVM gave.
        unsafe {
            let mut all = vec![null_mut(); LLVMGetCallSiteAttributeCount(model.0, model_position) as usize];
            LLVMGetCallSiteAttributes(model.0, model_position, all.as_mut_ptr());
            all.into_iter().for_each(|attribute| LLVMAddCallSiteAttribute(self.0, position, attribute));
        }
    }

    /// Declares an intrinsic beside this function. There must be a type for each that it is overloaded on.
    pub fn sibling_intrinsic(self, name: &str, types: &[Ty<'m>]) -> Self {
        let mut types: Vec<_> = types.iter().map(|ty| ty.0).collect();
        // SAFETY: the name and the types are passed with their lengths.
        Self::new(unsafe {
            let id = LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len());
            assert_ne!(id, 0, "LLVM lacks {name}");
            LLVMGetIntrinsicDeclaration(LLVMGetGlobalParent(self.0), id, types.as_mut_ptr(), types.len())
        })
    }
}

impl<'m> Ty<'m> {
    getters! {
        fn poison() -> Val<'m> = LLVMGetPoison => Val::new;
        /// Of a scalar.
        fn vector(lanes: u32) -> Self = LLVMVectorType => Self::new;
    }

    /// The integer or floating-point constant of this type, of `width` bits.
    pub fn constant_of_width(self, width: u32, bits: u64) -> Val<'m> {
        // SAFETY: an integer constant folds to any scalar of its width.
        Val::new(unsafe { LLVMConstBitCast(self.sibling_int(width).constant(bits).0, self.0) })
    }

    /// Of an integer.
    pub fn constant(self, bits: u64) -> Val<'m> {
        // SAFETY: see the comment of the `ffi` module.
        Val::new(unsafe { LLVMConstInt(self.0, bits, 0) })
    }

    /// `half`, in this type's context.
    pub fn sibling_half(self) -> Self {
        // SAFETY: every type has a context.
        Self::new(unsafe { LLVMHalfTypeInContext(LLVMGetTypeContext(self.0)) })
    }

    /// The struct of this type and another.
    pub fn paired_with(self, second: Self) -> Self {
        // SAFETY: the members are passed with their number.
        Self::new(unsafe {
            LLVMStructTypeInContext(LLVMGetTypeContext(self.0), [self.0, second.0].as_mut_ptr(), 2, 0)
        })
    }
}
