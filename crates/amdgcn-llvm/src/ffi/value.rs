//! Values of every kind, and basic blocks.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use inkwell::values::{AsValueRef, CallSiteValue, FunctionValue, GlobalValue, InstructionValue};
use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBasicBlockRef, LLVMValueRef};
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp, LLVMLinkage, LLVMVisibility};

use super::{Opcode, Ty, ValueKind, borrow_bytes, getters, take_message, truth};

/// An LLVM value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Val<'m>(pub(crate) LLVMValueRef, PhantomData<&'m ()>);

/// An LLVM basic block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BasicBlock<'m>(inkwell::basic_block::BasicBlock<'m>);

impl<'m> Val<'m> {
    pub(crate) fn new(raw: LLVMValueRef) -> Self {
        Self(raw, PhantomData)
    }

    pub(super) fn optional(raw: LLVMValueRef) -> Option<Self> {
        (!raw.is_null()).then(|| Self::new(raw))
    }

    pub(super) fn of(value: impl AsValueRef) -> Self {
        Self::new(value.as_value_ref())
    }

    fn as_instruction(self) -> InstructionValue<'m> {
        // SAFETY: see the comment of the `ffi` module.
        unsafe { InstructionValue::new(self.0) }
    }

    pub(super) fn as_call(self) -> CallSiteValue<'m> {
        CallSiteValue::try_from(self.as_instruction()).expect("a call")
    }

    pub(super) fn as_function(self) -> FunctionValue<'m> {
        // SAFETY: inkwell checks the kind.
        unsafe { FunctionValue::new(self.0) }.expect("a function")
    }

    pub(super) fn as_global(self) -> GlobalValue<'m> {
        // SAFETY: see the comment of the `ffi` module.
        unsafe { GlobalValue::new(self.0) }
    }

    /// Of an instruction.
    pub fn next_instruction(self) -> Option<Self> {
        self.as_instruction().get_next_instruction().map(Self::of)
    }

    /// Of an instruction.
    pub fn has_metadata(self) -> bool {
        self.as_instruction().has_metadata()
    }

    /// Of an instruction.
    pub fn metadata(self, kind: u32) -> Option<Self> {
        self.as_instruction().get_metadata(kind).map(Self::of)
    }

    /// Of an instruction.
    pub fn is_volatile(self) -> bool {
        self.as_instruction().get_volatile().unwrap_or(false)
    }

    /// Of a call.
    pub fn argument_count(self) -> u32 {
        self.as_call().count_arguments()
    }

    /// Of a function or a global.
    pub fn is_declaration(self) -> bool {
        self.as_global().is_declaration()
    }

    /// Of a function.
    pub fn calling_convention(self) -> u32 {
        self.as_function().get_call_conventions()
    }

    /// Of a function.
    pub fn param_count(self) -> u32 {
        self.as_function().count_params()
    }

    // inkwell lacks these, gives them as typed values, or has them only for some of the instructions, constant
    // expressions and globals that they are asked of.
    getters! {
        fn kind() -> ValueKind = LLVMGetValueKind;
        fn ty() -> Ty<'m> = LLVMTypeOf => Ty::new;
        fn is_used() -> bool = LLVMGetFirstUse => |raw: llvm_sys::prelude::LLVMUseRef| !raw.is_null();
        fn is_zero() -> bool = LLVMIsNull => truth;
        /// Of an instruction.
        fn opcode() -> Opcode = LLVMGetInstructionOpcode;
        /// Of a constant expression.
        fn constant_opcode() -> Opcode = LLVMGetConstOpcode;
        /// Of an instruction or a constant expression; the arguments of a call come first.
        fn operand(index: u32) -> Self = LLVMGetOperand => Self::new;
        /// Of an instruction or a constant expression.
        fn operand_count() -> u32 = LLVMGetNumOperands => i32::cast_unsigned;
        /// Of an instruction.
        fn takes_fast_math() -> bool = LLVMCanValueUseFastMathFlags => truth;
        /// Of an instruction that takes them.
        fn fast_math() -> u32 = LLVMGetFastMathFlags;
        /// Of `add`, `sub`, `mul` and `shl`.
        fn no_unsigned_wrap() -> bool = LLVMGetNUW => truth;
        /// Of `add`, `sub`, `mul` and `shl`.
        fn no_signed_wrap() -> bool = LLVMGetNSW => truth;
        /// Of `or`.
        fn is_disjoint() -> bool = LLVMGetIsDisjoint => truth;
        /// LLVM's number, of `icmp`.
        fn int_predicate() -> u64 = LLVMGetICmpPredicate => |predicate| predicate as u64;
        /// LLVM's number, of `fcmp`.
        fn float_predicate() -> u64 = LLVMGetFCmpPredicate => |predicate| predicate as u64;
        /// Of `shufflevector`; `None` is poison.
        fn mask_lane(lane: u32) -> Option<u32> = LLVMGetMaskValue => |raw| u32::try_from(raw).ok();
        /// Of `getelementptr`.
        fn source_type() -> Ty<'m> = LLVMGetGEPSourceElementType => Ty::new;
        /// Of `getelementptr`.
        fn no_wrap_flags() -> u32 = LLVMGEPGetNoWrapFlags;
        /// Of `alloca`.
        fn allocated_type() -> Ty<'m> = LLVMGetAllocatedType => Ty::new;
        /// Of a memory access, `alloca` or a global.
        fn alignment() -> u32 = LLVMGetAlignment;
        /// Of a memory access or a fence.
        fn ordering() -> LLVMAtomicOrdering = LLVMGetOrdering;
        /// Of `cmpxchg`.
        fn failure_ordering() -> LLVMAtomicOrdering = LLVMGetCmpXchgFailureOrdering;
        /// Of `cmpxchg`.
        fn success_ordering() -> LLVMAtomicOrdering = LLVMGetCmpXchgSuccessOrdering;
        /// Of an atomic access or a fence.
        fn sync_scope() -> u32 = LLVMGetAtomicSyncScopeID;
        /// Of `atomicrmw`.
        fn atomic_op() -> LLVMAtomicRMWBinOp = LLVMGetAtomicRMWBinOp;
        /// Of a phi, whose operands are the incoming values.
        fn incoming_block(index: u32) -> BasicBlock<'m> = LLVMGetIncomingBlock => BasicBlock::new;
        /// Of a terminator.
        fn successor_count() -> u32 = LLVMGetNumSuccessors;
        /// Of a terminator: true before false, and a switch's default before its cases.
        fn successor(index: u32) -> BasicBlock<'m> = LLVMGetSuccessor => BasicBlock::new;
        /// Of `switch`, by the successor's index.
        fn case_value(index: u32) -> Self = LLVMGetSwitchCaseValue => Self::new;
        /// Of a call.
        fn callee() -> Self = LLVMGetCalledValue => Self::new;
        /// Of a constant vector, array or struct; `None` for a constant expression.
        fn element(index: u32) -> Option<Self> = LLVMGetAggregateElement => Self::optional;
        /// Of a function or a global.
        fn value_type() -> Ty<'m> = LLVMGlobalGetValueType => Ty::new;
        /// Of a function or a global.
        fn linkage() -> LLVMLinkage = LLVMGetLinkage;
        /// Of a function or a global.
        fn visibility() -> LLVMVisibility = LLVMGetVisibility;
        /// Of a global.
        fn initializer() -> Option<Self> = LLVMGetInitializer => Self::optional;
        /// Of a call: the function type that it expects. inkwell has no way to ask.
        fn called_type() -> Ty<'m> = LLVMGetCalledFunctionType => Ty::new;
        /// Of a function.
        fn param(index: u32) -> Self = LLVMGetParam => Self::new;
    }

    /// Whether a call uses the calling convention of a function.
    pub fn has_convention_of(self, function: Self) -> bool {
        self.as_call().get_call_convention() == function.as_function().get_call_conventions()
    }

    /// inkwell's ends at the first NUL.
    pub fn name(self) -> Cow<'m, str> {
        // SAFETY: any value has a name, which lives as long as the module is not changed.
        String::from_utf8_lossy(unsafe { borrow_bytes(|len| LLVMGetValueName2(self.0, len)) })
    }

    /// The bits of a scalar integer or floating-point constant of at most 64 bits.
    pub fn constant_bits(self) -> Option<u64> {
        use super::TypeKind::*;
        let ty = self.ty();
        let float_bits = match (self.kind(), ty.kind()) {
            (ValueKind::LLVMConstantIntValueKind, LLVMIntegerTypeKind) if ty.int_bits() <= 64 => {
                // SAFETY: the kind and the width are checked.
                return Some(unsafe { LLVMConstIntGetZExtValue(self.0) });
            }
            (ValueKind::LLVMConstantFPValueKind, LLVMHalfTypeKind | LLVMBFloatTypeKind) => 16,
            (ValueKind::LLVMConstantFPValueKind, LLVMFloatTypeKind) => 32,
            (ValueKind::LLVMConstantFPValueKind, LLVMDoubleTypeKind) => 64,
            _ => return None,
        };
        // Going through a double would quiet a signalling NaN.
        // SAFETY: a scalar constant folds to an integer constant of its width.
        Some(unsafe { LLVMConstIntGetZExtValue(LLVMConstBitCast(self.0, ty.sibling_int(float_bits).0)) })
    }

    /// The bytes of a constant array of `i8`.
    pub fn constant_string(self) -> Option<&'m [u8]> {
        // SAFETY: the kind is checked before each call.
        unsafe {
            (self.kind() == ValueKind::LLVMConstantDataArrayValueKind && truth(LLVMIsConstantString(self.0)))
                .then(|| borrow_bytes(|len| LLVMGetAsString(self.0, len)))
        }
    }

    /// Of `extractvalue` and `insertvalue`.
    pub fn indices(self) -> &'m [u32] {
        // SAFETY: there is at least one index, stored in the instruction.
        unsafe { std::slice::from_raw_parts(LLVMGetIndices(self.0), LLVMGetNumIndices(self.0) as usize) }
    }

    /// The text and the constraints of inline assembly, which inkwell can only make.
    pub fn assembly(self) -> [Cow<'m, str>; 2] {
        [LLVMGetInlineAsmAsmString, LLVMGetInlineAsmConstraintString]
            // SAFETY: see the comment of the `ffi` module.
            .map(|get| String::from_utf8_lossy(unsafe { borrow_bytes(|len| get(self.0, len)) }))
    }

    /// The only operand of a metadata node, such as `!fpmath`'s.
    pub fn only_node_operand(self) -> Option<Self> {
        let mut operand = std::ptr::null_mut();
        // SAFETY: there is room for the one operand.
        unsafe {
            if LLVMGetMDNodeNumOperands(self.0) == 1 {
                LLVMGetMDNodeOperands(self.0, &mut operand);
            }
        }
        Self::optional(operand)
    }

    /// Whether LLVM knows a function as the intrinsic `name`, and so has verified its calls.
    pub fn is_intrinsic_named(self, name: &str) -> bool {
        // SAFETY: the name is passed with its length.
        let (own, named) =
            unsafe { (LLVMGetIntrinsicID(self.0), LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len())) };
        own != 0 && own == named
    }

    /// Of an instruction or a constant expression.
    pub fn operands(self) -> impl Iterator<Item = Self> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    /// Of a function.
    pub fn params(self) -> impl Iterator<Item = Self> {
        (0..self.param_count()).map(move |index| self.param(index))
    }

    /// A function's blocks, in the order of the text.
    pub fn blocks(self) -> impl Iterator<Item = BasicBlock<'m>> {
        self.as_function().get_basic_block_iter().map(BasicBlock)
    }

    /// Whether LLVM's verifier refuses a function that has a body.
    pub fn is_broken(self) -> bool {
        !self.as_function().verify(false)
    }
}

impl fmt::Display for Val<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: any value can be printed, and the message is ours to free.
        f.write_str(&unsafe { take_message(LLVMPrintValueToString(self.0)) })
    }
}

impl<'m> BasicBlock<'m> {
    fn new(raw: LLVMBasicBlockRef) -> Self {
        // SAFETY: see the comment of the `ffi` module.
        Self(unsafe { inkwell::basic_block::BasicBlock::new(raw) }.expect("a block"))
    }

    pub fn instructions(self) -> impl Iterator<Item = Val<'m>> {
        self.0.get_instructions().map(Val::of)
    }
}
