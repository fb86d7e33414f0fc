//! A function's arenas, and how to read them and add to them.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    Attributes, Block, CallingConvention, EntityMap, Flags, Inst, LaneOp, Linkage, Location, Op, Param,
    ReturnPart, SlotLayout, StackSlot, StageInput, Type, Value, Values,
};

/// A shader in scalar SSA form.
///
/// Block 0 is the entry and has no predecessors. An instruction that no block lists is dead, and stays in
/// the arena. A phi's operands are parallel to its block's [`preds`](Self::preds), which the editing methods
/// keep true. The walker and the optimiser leave every block reachable, and numbered in reverse postorder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Function {
    /// The symbol's name.
    #[serde(skip)]
    pub name: String,
    /// Who can see the symbol.
    pub linkage: Linkage,
    /// The hardware stage.
    pub convention: CallingConvention,
    /// The arguments, in source order.
    #[serde(skip)]
    pub params: Vec<Param>,
    /// The shape of the returned value; empty for `void`.
    pub returns: Vec<ReturnPart>,
    /// The attributes.
    pub attributes: Attributes,
    /// The private memory that [`Op::StackAddress`] points at.
    pub stack_slots: EntityMap<StackSlot, SlotLayout>,
    /// What the source promises of parameters and results. Only `verify` reads this, before any pass has run.
    #[serde(skip)]
    pub promises: Vec<(Value, crate::Promise)>,
    #[serde(skip)]
    pub(crate) values: EntityMap<Value, ValueData>,
    #[serde(skip)]
    pub(crate) insts: EntityMap<Inst, InstData>,
    #[serde(skip)]
    pub(crate) blocks: EntityMap<Block, BlockData>,
    #[serde(skip)]
    pub(crate) operand_pool: Vec<Value>,
    #[serde(skip)]
    interned: FxHashMap<(Type, Option<u64>), Value>,
}

/// Where a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    /// One of this instruction's results.
    Inst(Inst),
    /// A lane of the parameter with this index in [`Function::params`].
    Param(u32),
    /// These bits, zero above the type's width. Equal constants are the same value.
    Const(u64),
    /// Any bits, perhaps others at each use (`undef` and `poison`).
    Undef,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub def: ValueDef,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct InstData {
    pub op: Op,
    pub flags: Flags,
    pub location: Location,
    pub block: Block,
    pub first_operand: u32,
    pub operand_count: u32,
    pub results: Values,
}

impl InstData {
    #[inline]
    pub fn operand_range(&self) -> std::ops::Range<usize> {
        self.first_operand as usize..(self.first_operand + self.operand_count) as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockData {
    pub phis: Vec<Inst>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    pub preds: SmallVec<[Block; 4]>,
}

/// How a block ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    /// Goes on in that block.
    Jump(Block),
    /// Each lane goes its own way.
    Branch {
        /// An `I1`.
        condition: Value,
        /// The block for true, then a different one for false.
        targets: [Block; 2],
    },
    /// Ends the shader with the lanes of [`Function::returns`].
    Return(Vec<Value>),
    /// No lane gets here. A new block ends so.
    #[default]
    Unreachable,
}

impl Terminator {
    /// The blocks that it can lead to.
    #[inline]
    pub fn successors(&self) -> &[Block] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch { targets, .. } => targets,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    /// The values that it reads.
    #[inline]
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Branch { condition, .. } => std::slice::from_ref(condition),
            Self::Return(values) => values,
            Self::Jump(_) | Self::Unreachable => &[],
        }
    }

    pub(crate) fn successors_mut(&mut self) -> &mut [Block] {
        match self {
            Self::Jump(target) => std::slice::from_mut(target),
            Self::Branch { targets, .. } => targets,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    pub(crate) fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Branch { condition, .. } => std::slice::from_mut(condition),
            Self::Return(values) => values,
            Self::Jump(_) | Self::Unreachable => &mut [],
        }
    }
}

impl Function {
    /// The block where the shader starts.
    pub const ENTRY: Block = Block::new(0);

    /// A function with no parameters and an empty entry block.
    pub fn new(name: impl Into<String>, convention: CallingConvention) -> Self {
        Self {
            name: name.into(),
            linkage: Linkage::default(),
            convention,
            params: Vec::new(),
            returns: Vec::new(),
            attributes: Attributes::default(),
            stack_slots: EntityMap::default(),
            promises: Vec::new(),
            values: EntityMap::default(),
            insts: EntityMap::default(),
            blocks: EntityMap::filled(1, BlockData::default()),
            operand_pool: Vec::new(),
            interned: FxHashMap::default(),
        }
    }

    /// Makes room for about `insts` more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts + insts / 4);
        self.values.reserve(2 * insts);
        self.operand_pool.reserve(insts * 3);
    }

    /// Makes room in a block's list for `insts` more instructions.
    pub fn reserve_in(&mut self, block: Block, insts: usize) {
        self.blocks[block].insts.reserve(insts);
    }

    /// Adds a parameter of `lanes` values, marked as used.
    pub fn add_param(&mut self, ty: Type, lanes: usize, inreg: bool) -> Values {
        let def = ValueDef::Param(self.params.len() as u32);
        let values = self.add_values(std::iter::repeat_n(ty, lanes), def);
        self.params.push(Param {
            values: values.collect(),
            inreg,
            used: true,
            kernarg_offset: None,
            input: None,
            pointer: None,
        });
        values
    }

    /// The parameter that stands for an input of the stage. The first call adds it.
    pub fn stage_input(&mut self, input: StageInput) -> Values {
        let index = self.params.iter().position(|param| param.input == Some(input)).unwrap_or_else(|| {
            let ((ty, lanes), index) = (input.shape(), self.params.len());
            self.add_param(ty, lanes, input.is_uniform());
            self.params[index].input = Some(input);
            index
        });
        let values = &self.params[index].values;
        Values::new(values[0].index(), values.len())
    }

    /// The constant of type `ty` with the low bits of `bits`.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.intern(ty, Some(bits & ty.mask()))
    }

    /// The undefined value of type `ty`.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(ty, None)
    }

    fn intern(&mut self, ty: Type, bits: Option<u64>) -> Value {
        let def = bits.map_or(ValueDef::Undef, ValueDef::Const);
        *self.interned.entry((ty, bits)).or_insert_with(|| self.values.push(ValueData { ty, def }))
    }

    #[inline]
    fn add_values(&mut self, types: impl Iterator<Item = Type>, def: ValueDef) -> Values {
        let first = self.values.len();
        for ty in types {
            self.values.push(ValueData { ty, def });
        }
        Values::new(first, self.values.len() - first)
    }

    /// Makes an instruction that is in no block yet.
    #[inline]
    pub fn create_inst(
        &mut self,
        op: Op,
        operands: &[Value],
        results: &[Type],
        flags: Flags,
        location: Location,
    ) -> Inst {
        let results = self.add_values(results.iter().copied(), ValueDef::Inst(Inst::new(self.insts.len())));
        let (first_operand, operand_count) = (self.operand_pool.len() as u32, operands.len() as u32);
        self.operand_pool.extend_from_slice(operands);
        self.insts.push(InstData {
            op,
            flags,
            location,
            block: Self::ENTRY,
            first_operand,
            operand_count,
            results,
        })
    }

    /// The size of a table with an entry for each value.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// The size of a table with an entry for each instruction.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// The number of blocks.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// Where a value comes from.
    #[inline]
    pub fn def(&self, value: Value) -> ValueDef {
        self.values[value].def
    }

    /// The instruction that computes a value, if one does.
    #[inline]
    pub fn def_inst(&self, value: Value) -> Option<Inst> {
        match self.def(value) {
            ValueDef::Inst(inst) => Some(inst),
            _ => None,
        }
    }

    /// The operation and operands that compute a value, for matching patterns.
    #[inline]
    pub fn def_op(&self, value: Value) -> Option<(Op, &[Value])> {
        self.def_inst(value).map(|inst| (self.op(inst), self.operands(inst)))
    }

    /// The bits of a constant.
    #[inline]
    pub fn as_const(&self, value: Value) -> Option<u64> {
        match self.def(value) {
            ValueDef::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// Whether a value is undefined.
    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        self.def(value) == ValueDef::Undef
    }

    /// What an instruction does.
    #[inline]
    pub fn op(&self, inst: Inst) -> Op {
        self.insts[inst].op
    }

    /// What an instruction reads.
    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        &self.operand_pool[self.insts[inst].operand_range()]
    }

    /// What an instruction computes.
    #[inline]
    pub fn results(&self, inst: Inst) -> Values {
        self.insts[inst].results
    }

    /// The first result of an instruction that has one.
    #[inline]
    pub fn result(&self, inst: Inst) -> Value {
        self.results(inst).at(0)
    }

    /// What an instruction may assume.
    #[inline]
    pub fn flags(&self, inst: Inst) -> Flags {
        self.insts[inst].flags
    }

    /// Where an instruction came from.
    #[inline]
    pub fn location(&self, inst: Inst) -> Location {
        self.insts[inst].location
    }

    /// The block that lists an instruction.
    #[inline]
    pub fn block_of(&self, inst: Inst) -> Block {
        self.insts[inst].block
    }

    /// Every block, in the order of their numbers.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = Block> + ExactSizeIterator + use<> {
        (0..self.blocks.len()).map(Block::new)
    }

    /// A block's phis.
    #[inline]
    pub fn phis(&self, block: Block) -> &[Inst] {
        &self.blocks[block].phis
    }

    /// A block's instructions in order, without its phis and its terminator.
    #[inline]
    pub fn insts(&self, block: Block) -> &[Inst] {
        &self.blocks[block].insts
    }

    /// A block's phis, and then its other instructions.
    pub fn phis_and_insts(&self, block: Block) -> impl DoubleEndedIterator<Item = Inst> + Clone {
        self.phis(block).iter().chain(self.insts(block)).copied()
    }

    /// Every instruction of every block, without phis.
    pub fn all_insts(&self) -> impl DoubleEndedIterator<Item = Inst> {
        self.blocks().flat_map(|block| self.insts(block).iter().copied())
    }

    /// How a block ends.
    #[inline]
    pub fn terminator(&self, block: Block) -> &Terminator {
        &self.blocks[block].terminator
    }

    /// The blocks that lead to `block`, each once, in the order of its phis' operands.
    #[inline]
    pub fn preds(&self, block: Block) -> &[Block] {
        &self.blocks[block].preds
    }

    /// The blocks that `block` leads to.
    #[inline]
    pub fn succs(&self, block: Block) -> &[Block] {
        self.terminator(block).successors()
    }

    /// The position of `pred` among the predecessors of `block`.
    pub fn pred_index(&self, block: Block, pred: Block) -> Option<usize> {
        self.preds(block).iter().rposition(|&other| other == pred)
    }

    /// Whether `strict.wwm` or `strict.wqm` makes some instructions run with more lanes than their block has.
    pub fn has_strict_regions(&self) -> bool {
        self.all_insts().any(|inst| matches!(self.op(inst), Op::Lane(LaneOp::StrictWwm | LaneOp::StrictWqm)))
    }

    /// The last location that one of its instructions has.
    pub fn last_location(&self) -> Location {
        self.all_insts().map(|inst| self.location(inst)).max().unwrap_or_default()
    }

    /// Whether it has a texture operation that is still to be expanded.
    pub fn has_textures(&self) -> bool {
        self.all_insts().any(|inst| matches!(self.op(inst), Op::Texture(_)))
    }

    /// How often each value is an operand of a listed instruction, a phi or a terminator.
    pub fn use_counts(&self) -> EntityMap<Value, u32> {
        let mut counts = EntityMap::filled(self.value_count(), 0);
        for (_, block) in self.blocks.iter() {
            for &inst in block.phis.iter().chain(&block.insts) {
                self.operands(inst).iter().for_each(|&operand| counts[operand] += 1);
            }
            block.terminator.operands().iter().for_each(|&operand| counts[operand] += 1);
        }
        counts
    }
}
