//! Guesses from its uses what an argument or a loaded value is, so that it can get a plausible one.

use amdgcn_ir::{
    AddressSpace, Attribute, BinaryOp, BufferOperands, ConvertOp, EntityMap, Function, Inst, InterpOp,
    LaneOp, Op, PackOp, SystemValue, Type, Value, WaveOp,
};
use amdgcn_isa::Target;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::dispatch::Dispatch;
use super::hard;
use super::promises::Promises;

/// What a value is used as. Of several uses, the latest in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Only its type says anything.
    Unused,
    Integer,
    /// One half, or as many as fit.
    Halves,
    Float,
    /// A double, or a dword of one.
    Double,
    /// A number of bytes, which had better be aligned.
    Offset,
    Descriptor,
    /// The high dword of a pointer.
    PointerHigh,
    /// A pointer, or its low dword.
    Pointer,
    /// The address of LDS that the runtime allocates for the kernel argument with this number among its kind.
    DynamicLds(u8),
    /// A number that the launch settles.
    Launch,
    /// Holds a number of lanes from this bit on.
    LaneCount(u8),
}

/// Constants that a value is compared with or masked by. Branches turn on them.
type Hints = SmallVec<[u32; 4]>;

const MOST_HINTS: usize = 16;

pub struct Demand {
    kinds: EntityMap<Value, Kind>,
    hints: FxHashMap<Value, Hints>,
    /// The addresses and offsets that an access easily gets wrong.
    hard_addresses: FxHashMap<Value, u64>,
    pub promises: Promises,
    /// The first value that is each id of the workgroup, and then of the work-item.
    pub ids: [Option<Value>; 6],
    /// The values whose top byte is taken out, as from a packed colour.
    packed: FxHashSet<Value>,
    /// The dwords of the pointers that are compared with null, such as a list's links.
    nullable: FxHashSet<Value>,
    /// The attributes that are read, each with the first value that comes from it.
    attributes: Vec<(Attribute, Value)>,
}

impl Demand {
    pub fn of(function: &Function, target: Target) -> Self {
        let kinds = EntityMap::filled(function.value_count(), Kind::Unused);
        let mut demand = Self {
            kinds,
            hints: FxHashMap::default(),
            hard_addresses: function
                .all_insts()
                .filter_map(|inst| hard::address(function, inst, target))
                .collect(),
            promises: Promises::of(function),
            ids: [None; 6],
            packed: FxHashSet::default(),
            nullable: FxHashSet::default(),
            attributes: attributes(function),
        };
        let order = function.reverse_postorder();
        // The second round carries what the first learnt about phis along the back edges.
        for _ in 0..2 {
            for &block in order.iter().rev() {
                for inst in function.phis_and_insts(block).rev() {
                    demand.visit(function, inst);
                }
            }
        }
        function.all_insts().for_each(|inst| demand.note_hint(function, inst));
        if Dispatch::starts(function) {
            demand.note_launch(function);
        }
        demand
    }

    /// Marks what a kernel's runtime provides.
    fn note_launch(&mut self, function: &Function) {
        let mut dynamic = 0..u8::MAX;
        for param in &function.params {
            match (param.pointer.map(|pointer| pointer.space), &param.values[..]) {
                (Some(AddressSpace::Lds), &[value]) => {
                    self.kinds[value] = Kind::DynamicLds(dynamic.next().unwrap_or(0))
                }
                (Some(_), &[value]) if function.ty(value) == Type::I64 => self.kinds[value] = Kind::Pointer,
                _ => {}
            }
        }
        for inst in function.all_insts() {
            match function.op(inst) {
                Op::System(value) if let Some(index) = id_index(value) => {
                    self.ids[index].get_or_insert(function.result(inst));
                }
                Op::Load(_) if is_in_launch_data(function, function.operands(inst)[0]) => {
                    for result in function.results(inst) {
                        self.kinds[result] = if self.kinds[result] < Kind::PointerHigh {
                            Kind::Launch
                        } else {
                            self.kinds[result]
                        };
                    }
                }
                _ => {}
            }
        }
    }

    pub fn kind(&self, value: Value, ty: Type) -> Kind {
        match self.kinds[value] {
            Kind::Unused => kind_of_type(ty),
            kind => kind,
        }
    }

    /// For each channel, the attributes that are read without interpolation and used as integers.
    pub fn integer_attributes(&self, function: &Function) -> [u64; 4] {
        let mut masks = [0; 4];
        for inst in function.all_insts() {
            if let Op::Interp(InterpOp::Mov { attribute, .. } | InterpOp::ParamLoad(attribute)) =
                function.op(inst)
            {
                let is_integer = matches!(self.kinds[function.result(inst)], Kind::Integer | Kind::Offset);
                masks[usize::from(attribute.channel % 4)] |= u64::from(is_integer) << (attribute.index % 64);
            }
        }
        masks
    }

    pub fn attributes(&self) -> &[(Attribute, Value)] {
        &self.attributes
    }

    pub fn is_packed(&self, value: Value) -> bool {
        self.packed.contains(&value)
    }

    pub fn is_nullable(&self, value: Value) -> bool {
        self.nullable.contains(&value)
    }

    pub fn hard_address(&self, value: Value) -> Option<u64> {
        self.hard_addresses.get(&value).copied()
    }

    pub fn hints(&self, value: Value) -> &[u32] {
        self.hints.get(&value).map_or(&[], |hints| hints)
    }

    fn visit(&mut self, function: &Function, inst: Inst) {
        let result = function.results(inst).next().map_or(Kind::Unused, |result| self.kinds[result]);
        for (position, &operand) in function.operands(inst).iter().enumerate() {
            let kind = operand_kind(function.op(inst), position, function.ty(operand), result);
            self.kinds[operand] = self.kinds[operand].max(kind);
        }
    }

    fn note_hint(&mut self, function: &Function, inst: Inst) {
        for (value, bits) in hard::floats(function, inst) {
            self.hints.insert(value, Hints::from_elem(bits, 1));
        }
        let (
            op @ (Op::ICmp(_) | Op::FCmp(_) | Op::Binary(BinaryOp::And | BinaryOp::LShr)),
            &[mut value, other],
        ) = (function.op(inst), function.operands(inst))
        else {
            return;
        };
        let Some(constant) = function.as_const(other) else { return };
        while let Some((Op::BITCAST | Op::Lane(LaneOp::ReadFirstLane), &[source])) = function.def_op(value) {
            value = source;
        }
        if op == Op::Binary(BinaryOp::LShr) {
            return self.packed.extend((constant == 24).then_some(value));
        }
        if let (Op::ICmp(_), 0, Some((Op::PACK, dwords))) = (op, constant, function.def_op(value)) {
            self.nullable.extend(dwords);
        }
        let hints = self.hints.entry(value).or_default();
        hints.extend((hints.len() < MOST_HINTS).then_some(constant as u32));
    }
}

/// The place of a system value in [`Demand::ids`].
pub fn id_index(value: SystemValue) -> Option<usize> {
    match value {
        SystemValue::WorkgroupId(axis) => Some(axis.into()),
        SystemValue::WorkitemId(axis) => Some(3 + usize::from(axis)),
        _ => None,
    }
}

fn is_in_launch_data(function: &Function, mut address: Value) -> bool {
    while let Some((Op::Binary(BinaryOp::Add), &[base, _])) = function.def_op(address) {
        address = base;
    }
    matches!(
        function.def_op(address),
        Some((Op::System(SystemValue::HiddenArguments | SystemValue::DispatchPacket), _))
    )
}

fn attributes(function: &Function) -> Vec<(Attribute, Value)> {
    let mut seen = FxHashSet::default();
    let read = |inst| match function.op(inst) {
        Op::Interp(
            InterpOp::P1(attribute) | InterpOp::Mov { attribute, .. } | InterpOp::ParamLoad(attribute),
        ) => seen.insert(attribute).then(|| (attribute, function.result(inst))),
        _ => None,
    };
    function.all_insts().filter_map(read).collect()
}

fn kind_of_type(ty: Type) -> Kind {
    match ty {
        Type::F32 => Kind::Float,
        Type::F64 => Kind::Double,
        Type::F16 | Type::F16x2 => Kind::Halves,
        _ => Kind::Integer,
    }
}

/// What one of the values that make a pointer is.
fn pointer_kind(space: AddressSpace, part: usize) -> Kind {
    match space.pointer_len() - part {
        _ if space.pointer_type() == Type::I64 || space.is_constant() => Kind::Pointer,
        ..=4 if part > 0 => Kind::Descriptor,
        _ => Kind::Offset,
    }
}

/// What an operand is, if it belongs to a pointer.
fn pointer_part(op: Op, position: usize) -> Option<Kind> {
    let (space, part) = match op {
        Op::MemCopy { to, from, .. } if position >= to.space.pointer_len() => {
            (from.space, position - to.space.pointer_len())
        }
        Op::MemCopy { to: access, .. } | Op::MemSet(access) | Op::FatAccess(_, access) => {
            (access.space, position)
        }
        _ => return None,
    };
    (part < space.pointer_len()).then(|| pointer_kind(space, part))
}

/// What an operand is used as, given what the instruction's result is used as.
fn operand_kind(op: Op, position: usize, ty: Type, result: Kind) -> Kind {
    use {BinaryOp::*, ConvertOp::*, Kind::*};
    match (op, position, result) {
        (Op::Load(access) | Op::Store(access) | Op::Atomic(_, access), 0, _) => pointer_kind(access.space, 0),
        (Op::FatAccess(..) | Op::MemCopy { .. } | Op::MemSet(_), ..)
            if let Some(kind) = pointer_part(op, position) =>
        {
            kind
        }
        (Op::AddrSpaceCast { from, .. }, ..) => pointer_kind(from, 0),
        // Shaders loop over the size in a buffer's descriptor.
        (
            Op::BufferLoad(_) | Op::BufferStore(_) | Op::BufferAtomic(..) | Op::ScalarBufferLoad { .. },
            2,
            _,
        ) => Offset,
        (
            Op::BufferLoad(_) | Op::BufferStore(_) | Op::BufferAtomic(..) | Op::ScalarBufferLoad { .. },
            ..=3,
            _,
        ) => Descriptor,
        (Op::BufferLoad(_) | Op::BufferStore(_) | Op::BufferAtomic(..), BufferOperands::OFFSET | 6, _)
        | (Op::ScalarBufferLoad { .. }, ..) => Offset,
        (Op::Image(desc), ..) if position >= desc.resource_range().start => Descriptor,
        (Op::Wave(WaveOp::InitExecFromInput { shift }), ..) => LaneCount(shift),
        (Op::Store(_) | Op::BufferStore(_) | Op::Export(_), ..) => Unused,
        (Op::Binary(Add | And | Or), 0, Pointer | PointerHigh | Descriptor) => result,
        (Op::Binary(Add), _, Pointer | Offset) => Offset,
        (Op::Pack(PackOp::Bits), 1, Pointer) => PointerHigh,
        (Op::Convert(HighHalf), _, PointerHigh) => Pointer,
        (Op::Convert(Bitcast | LowHalf | HighHalf | Trunc | ZExt | SExt) | Op::Pack(PackOp::Bits), ..)
        | (Op::Phi | Op::Select | Op::Opaque(_), ..)
        | (Op::Lane(LaneOp::ReadFirstLane | LaneOp::Wqm | LaneOp::Dpp(_) | LaneOp::Swizzle(_)), ..) => result,
        _ => kind_of_type(ty),
    }
}
