//! A record of what lane 0 computed in one run, and from what: its dynamic dependence graph.

use amdgcn_ir::analysis::Dominators;
use amdgcn_ir::{
    AddressSpace, Attribute, Block, EntityMap, Function, Inst, InterpOp, LaneOp, Op, Terminator, Type, Value,
    ValueDef, WaveOp,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::datum::Datum;
use super::pure::Pure;
use super::values::Values;
use crate::inputs::Input;
use crate::world::{Address, Space};

/// The position of an event in its trace. Operands come before their users.
pub type EventId = usize;

/// The event that stands for every undefined value.
const UNDEF: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A value that no input changes.
    Constant,
    /// Its operand, if any, is the access that fetched it.
    Input(Input),
    /// A pure instruction.
    Compute(Inst),
    /// The first operand is the value. The others are the decisions that chose it.
    Phi { inst: Inst, edge: u32 },
    /// The first operand's value, come through memory or from another lane. The others say from where.
    Copy,
    /// The first operand plus something that is not followed: a step of interpolation.
    Offset,
    /// The address of a load, a sample or an atomic.
    Access(Inst),
    /// The condition at the end of a block.
    Branch(Block),
    /// The condition under which the lane lives on.
    Kill(Inst),
    /// Everything that leaves the function, with its address.
    Output,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub kind: Kind,
    pub bits: u64,
    pub ty: Type,
    pub is_undefined: bool,
    /// See [`Datum::ulps`].
    pub ulps: u32,
    /// Where its operands end in the pool.
    end: u32,
}

/// A use of an event. A bitcast makes no event, so the type need not be the event's own.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    event: u32,
    pub ty: Type,
}

impl Use {
    pub fn event(self) -> EventId {
        self.event as usize
    }
}

pub struct Trace {
    events: Vec<Event>,
    pool: Vec<Use>,
    /// How many of the first events are the function's constants, which stay from run to run.
    constants: usize,
    /// The last event of each value.
    current: EntityMap<Value, u32>,
    attributes: FxHashMap<Attribute, u32>,
    /// The event whose value lies at an address.
    contents: FxHashMap<Address, u32>,
    /// The results of the running instruction that come from memory.
    reads: SmallVec<[(Value, Address); 16]>,
    /// The input that the running instruction reads from the hardware.
    system_value: Option<Input>,
    /// The last branch of all, and that of each block.
    last_branch: u32,
    branches: EntityMap<Block, u32>,
    dominators: Dominators,
}

impl Trace {
    pub(super) fn new(function: &Function) -> Self {
        let mut trace = Self {
            events: Vec::new(),
            pool: Vec::new(),
            constants: 0,
            current: EntityMap::filled(function.value_count(), UNDEF),
            attributes: FxHashMap::default(),
            contents: FxHashMap::default(),
            reads: SmallVec::new(),
            system_value: None,
            last_branch: UNDEF,
            branches: EntityMap::filled(function.block_count(), UNDEF),
            dominators: Dominators::new(function),
        };
        trace.push(Kind::Constant, Type::I32, Datum::any(Type::I32));
        for value in (0..function.value_count()).map(Value::new) {
            if let ValueDef::Const(bits) = function.def(value) {
                trace.current[value] = trace.push(Kind::Constant, function.ty(value), Datum::exact(bits));
            }
        }
        trace.constants = trace.events.len();
        trace
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The events in order, each with its operands.
    pub fn iter(&self) -> impl Iterator<Item = (&Event, &[Use])> {
        let mut start = 0;
        self.events.iter().map(move |event| {
            let start = std::mem::replace(&mut start, event.end);
            (event, &self.pool[start as usize..event.end as usize])
        })
    }

    #[inline]
    pub fn operands(&self, event: EventId) -> &[Use] {
        let start = event.checked_sub(1).map_or(0, |before| self.events[before].end);
        &self.pool[start as usize..self.events[event].end as usize]
    }

    /// Adds an event, whose operands are those added to the pool since the last one.
    #[inline]
    fn push(&mut self, kind: Kind, ty: Type, datum: Datum) -> u32 {
        // The known sign of an absolute value is of no use.
        let sign = if ty.is_float() { 1 << (ty.bits() - 1) } else { 0 };
        let (is_undefined, end) = (datum.unknown | sign == ty.mask(), self.pool.len() as u32);
        self.events.push(Event { kind, bits: datum.bits, ty, is_undefined, ulps: datum.ulps, end });
        self.events.len() as u32 - 1
    }

    #[inline(always)]
    fn read(&mut self, function: &Function, values: &[Value]) {
        for &value in values {
            self.pool.push(Use { event: self.current[value], ty: function.ty(value) });
        }
    }

    fn use_of(&self, event: u32) -> Use {
        Use { event, ty: self.events[event as usize].ty }
    }

    fn depend_on(&mut self, event: u32) {
        self.pool.push(self.use_of(event));
    }

    #[inline(always)]
    fn define(&mut self, function: &Function, value: Value, kind: Kind, values: &Values) {
        self.current[value] = self.push(kind, function.ty(value), values.get(value, 0));
    }

    pub(super) fn start(&mut self, function: &Function, values: &Values) {
        self.events.truncate(self.constants);
        self.pool.clear();
        self.contents.clear();
        self.reads.clear();
        self.last_branch = UNDEF;
        self.branches.as_mut_slice().fill(UNDEF);
        for &value in function.params.iter().flat_map(|param| &param.values) {
            self.define(function, value, Kind::Input(Input::once(value)), values);
        }
    }

    pub(super) fn attribute(&mut self, attribute: Attribute, input: Input, p0: u32) {
        let event = self.push(Kind::Input(input), Type::F32, p0.into());
        self.attributes.insert(attribute, event);
    }

    pub(super) fn forget(&mut self, value: Value) {
        self.current[value] = UNDEF;
    }

    pub(super) fn note_read(&mut self, result: Value, address: Address) {
        self.reads.push((result, address));
    }

    pub(super) fn note_system_value(&mut self, input: Option<Input>) {
        self.system_value = input;
    }

    pub(super) fn note_write(&mut self, value: Value, address: Address) {
        // What lies in memory that others see matters whether or not it is read back.
        if matches!(address.space, Space::Scratch { .. } | Space::Lds) {
            self.contents.insert(address, self.current[value]);
        } else {
            self.contents.remove(&address);
        }
    }

    /// Records a pure instruction that has just run.
    #[inline]
    pub(super) fn pure(&mut self, inst: Inst, pure: &Pure, values: &Values) {
        let used = pure.operands().map(|(value, ty)| Use { event: self.current[value], ty });
        if pure.is_bitcast() {
            self.current[pure.result] = self.current[pure.sources[0]];
        } else {
            used.for_each(|operand| self.pool.push(operand));
            self.current[pure.result] = self.push(Kind::Compute(inst), pure.ty(), values.get(pure.result, 0));
        }
    }

    /// Records any other.
    pub(super) fn inst(&mut self, function: &Function, inst: Inst, occurrence: u32, values: &Values) {
        let (op, operands) = (function.op(inst), function.operands(inst));
        match op {
            Op::Lane(_) | Op::Opaque(_) => self.cross_lane(function, inst, values),
            Op::ApInt { .. } | Op::DivScale { .. } | Op::DivFmas => {
                for result in function.results(inst) {
                    self.read(function, operands);
                    self.define(function, result, Kind::Copy, values);
                }
            }
            Op::Interp(op) => self.interpolation(function, inst, op, values),
            Op::Wave(WaveOp::Kill | WaveOp::Demote) => {
                self.read(function, operands);
                self.push(Kind::Kill(inst), Type::I1, values.get(operands[0], 0));
            }
            Op::Store(access) if access.space == AddressSpace::Private => {
                self.output(function, &operands[..1])
            }
            _ if operands.is_empty() => {
                let kind = self.system_value.take().map_or(Kind::Constant, Kind::Input);
                function.results(inst).for_each(|result| self.define(function, result, kind, values));
            }
            _ => self.access(function, inst, occurrence, values),
        }
    }

    fn cross_lane(&mut self, function: &Function, inst: Inst, values: &Values) {
        let (operands, result) = (function.operands(inst), function.result(inst));
        let data = match function.op(inst) {
            Op::Lane(
                LaneOp::Dpp(_) | LaneOp::Permlane16 { .. } | LaneOp::Permute | LaneOp::BackwardPermute,
            ) => 1,
            Op::Lane(LaneOp::MbcntLo | LaneOp::MbcntHi) => 1,
            _ => 0,
        };
        self.read(function, &operands[data..]);
        self.read(function, &operands[..data]);
        self.define(function, result, Kind::Copy, values);
    }

    fn interpolation(&mut self, function: &Function, inst: Inst, op: InterpOp, values: &Values) {
        let operands = function.operands(inst);
        let (kind, source) = match op {
            InterpOp::P1(attribute) => (Kind::Offset, self.attributes[&attribute]),
            InterpOp::Mov { attribute, parameter: 2 } | InterpOp::ParamLoad(attribute) => {
                (Kind::Copy, self.attributes[&attribute])
            }
            InterpOp::P2(_) => (Kind::Offset, self.current[operands[0]]),
            InterpOp::InRegP10 | InterpOp::InRegP2 => (Kind::Offset, self.current[operands[2]]),
            _ => (Kind::Copy, UNDEF),
        };
        self.depend_on(source);
        self.define(function, function.result(inst), kind, values);
    }

    /// A load, a store, an atomic, an image operation or an export.
    fn access(&mut self, function: &Function, inst: Inst, occurrence: u32, values: &Values) {
        let (operands, results) = (function.operands(inst), function.results(inst));
        if results.is_empty() || function.op(inst).effects().contains(amdgcn_ir::Effects::EXACT) {
            self.output(function, operands);
        }
        if results.is_empty() {
            return;
        }
        self.read(function, operands);
        let access = self.push(Kind::Access(inst), Type::I1, true.into());
        for value in results {
            let address = self.reads.iter().find(|&&(read, _)| read == value).map(|&(_, address)| address);
            let earlier = address.and_then(|address| self.contents.get(&address).copied());
            earlier.into_iter().chain([access]).for_each(|event| self.depend_on(event));
            let kind = if earlier.is_some() { Kind::Copy } else { Kind::Input(Input { value, occurrence }) };
            self.define(function, value, kind, values);
            if let (Some(address), None) = (address, earlier) {
                self.contents.insert(address, self.current[value]);
            }
        }
        self.reads.clear();
    }

    fn output(&mut self, function: &Function, operands: &[Value]) {
        self.read(function, operands);
        self.depend_on(self.last_branch);
        self.push(Kind::Output, Type::I1, true.into());
    }

    pub(super) fn terminator(&mut self, function: &Function, block: Block) {
        match function.terminator(block) {
            Terminator::Branch { condition, .. } => {
                let Event { bits, is_undefined, .. } = self.events[self.current[*condition] as usize];
                self.read(function, &[*condition]);
                let datum = Datum { bits, unknown: is_undefined.into(), ..Datum::ZERO };
                self.last_branch = self.push(Kind::Branch(block), Type::I1, datum);
                self.branches[block] = self.last_branch;
            }
            Terminator::Return(values) if !values.is_empty() => self.output(function, values),
            _ => {}
        }
    }

    /// Records that the lane enters a block by the edge with this number.
    pub(super) fn phis(&mut self, function: &Function, block: Block, edge: usize) {
        let fork = self.dominators.parent(block).map_or(UNDEF, |parent| self.branches[parent]);
        let first = self.events.len() as u32;
        let [last_branch, fork] = [self.last_branch, fork].map(|branch| self.use_of(branch));
        for &inst in function.phis(block) {
            let source = function.operands(inst)[edge];
            let value = Use { event: self.current[source], ty: function.ty(source) };
            self.pool.extend_from_slice(&[value, last_branch, fork]);
            let (kind, end) = (Kind::Phi { inst, edge: edge as u32 }, self.pool.len() as u32);
            self.events.push(Event { kind, end, ..self.events[value.event()] });
        }
        for (&inst, event) in function.phis(block).iter().zip(first..) {
            self.current[function.result(inst)] = event;
        }
    }
}
