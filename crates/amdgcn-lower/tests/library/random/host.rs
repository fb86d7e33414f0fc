//! A front end that chooses its steps at random, and now and then makes a mistake.

use std::fmt::{Debug, Write};

use amdgcn_lower::shader::{Builder, Builtin, Memory, Stage, Type, Value, Variable};

use Type::*;
pub const TYPES: [Type; 12] = [U32, F32, Bool, I32, U8, I8, U16, I16, U64, I64, F16, F64];
pub const NUMBERS: [Type; 11] = [U32, F32, I32, U8, I8, U16, I16, U64, I64, F16, F64];
pub const INTEGERS: [Type; 8] = [U32, I32, U8, I8, U16, I16, U64, I64];
pub const FLOATS: [Type; 3] = [F32, F16, F64];

/// One choice in so many is a mistake.
const CARE: usize = 60;
/// The bytes of the results that each lane has in the output buffer.
const RESULT_BYTES: u32 = 1024;

/// Takes a step, and gives the values that it made.
pub type Step = fn(&mut Host, &mut Builder) -> Vec<Value>;

pub struct Host {
    pub stage: Stage,
    /// Those that may be used here.
    pub values: Vec<Value>,
    /// Those of branches that have ended, and of another builder.
    pub lost: Vec<Value>,
    pub variables: Vec<Variable>,
    pub arrays: Vec<Memory>,
    /// The address of descriptors and other constants.
    pub table: Value,
    /// A number that differs between the lanes.
    pub lane: Value,
    /// How many branches and loops are open.
    pub depth: u32,
    pub log: String,
    kinds: &'static [Step],
    state: u64,
    output: Memory,
    results: u32,
}

impl Host {
    pub fn new(b: &mut Builder, stage: Stage, foreign: Value, kinds: &'static [Step]) -> Self {
        let (table, uniform) = (b.user_data(U64), b.user_data(F32));
        let output = Memory::buffer(b.load_descriptor(table, 0));
        let input = Memory::uniform_buffer(b.load_descriptor(table, 16));
        let lane = b.builtin(if matches!(stage, Stage::Pixel | Stage::Vertex) {
            Builtin::LaneId
        } else {
            Builtin::LocalIndex
        });
        let [integer, float] = [(U32, 0), (F32, 4)].map(|(ty, at)| {
            let offset = b.mul_add(lane, 8, at);
            b.read(ty, input, offset)
        });
        let values = vec![uniform, lane, integer, float];
        let variables = TYPES.map(|ty| b.variable(ty)).into();
        let (lost, arrays, log) = (vec![foreign], Vec::new(), String::new());
        let mut host = Self {
            stage,
            values,
            lost,
            variables,
            arrays,
            table,
            lane,
            depth: 0,
            log,
            kinds,
            state: 0,
            output,
            results: 0,
        };
        host.keep(b, integer);
        host
    }

    pub fn reseed(&mut self, seed: u64) {
        self.state = seed;
    }

    /// Takes one step of any kind, and stores what it made.
    pub fn step(&mut self, b: &mut Builder) {
        self.log.push('\n');
        let kind = self.kinds[self.below(self.kinds.len())];
        for value in kind(self, b) {
            self.keep(b, value);
            self.values.push(value);
        }
    }

    fn keep(&mut self, b: &mut Builder, value: Value) {
        let number = if value.ty() == Bool { b.convert(value, U32) } else { value };
        let offset = b.mul_add(self.lane, RESULT_BYTES, self.results % RESULT_BYTES);
        b.write(self.output, offset, number);
        self.results += 8;
    }

    /// By Knuth's linear congruential generator.
    pub fn below(&mut self, count: usize) -> usize {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % count
    }

    pub fn errs(&mut self) -> bool {
        self.below(CARE) == 0
    }

    /// Chooses, and notes the choice for a failure's message.
    pub fn pick<T: Copy + Debug>(&mut self, choices: &[T]) -> T {
        let choice = choices[self.below(choices.len())];
        write!(self.log, "{choice:?} ").unwrap();
        choice
    }

    /// As [`Self::pick`], without a note.
    pub fn draw<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A number below `count`, or by mistake any.
    pub fn number(&mut self, count: u8) -> u8 {
        let count = if self.errs() { 256 } else { count.into() };
        self.below(count) as u8
    }

    /// One of these types, or by mistake any.
    pub fn ty(&mut self, types: &[Type]) -> Type {
        let types = if self.errs() { &TYPES } else { types };
        self.pick(types)
    }

    /// A value of this type, or by mistake any.
    pub fn value(&mut self, b: &mut Builder, ty: Type) -> Value {
        if self.errs() {
            return self.draw(&[&self.values[..], &self.lost].concat());
        }
        if self.below(8) == 0 {
            let bits = self.pick(&[0, 1, 5, 0x3c00, 0x4040_0000, 0x8000_0000, 0x4008 << 48, u64::MAX]);
            return b.constant(ty, bits);
        }
        let index = self.below(self.values.len());
        write!(self.log, "%{index} ").unwrap();
        b.convert(self.values[index], ty)
    }

    pub fn one_of(&mut self, b: &mut Builder, types: &[Type]) -> Value {
        let ty = self.ty(types);
        self.value(b, ty)
    }

    pub fn several<const N: usize>(&mut self, b: &mut Builder, ty: Type) -> [Value; N] {
        [(); N].map(|()| self.value(b, ty))
    }

    /// One of a few descriptors, which now and then differs between the lanes.
    pub fn descriptor<const N: usize>(&mut self, b: &mut Builder) -> [Value; N] {
        self.descriptor_of_kind(b, 0)
    }

    /// Those of one kind are never those of another, as an image has only one shape.
    pub fn descriptor_of_kind<const N: usize>(&mut self, b: &mut Builder, kind: u32) -> [Value; N] {
        let start = 2048 * kind + self.pick(&[1u32, 2]) * 64 * N as u32;
        let spread = self.pick(&[0, 0, 0, 3]);
        let index = if spread == 0 { b.u32(0) } else { b.and(self.lane, spread) };
        let offset = b.mul_add(index, 4 * N, start);
        b.load_descriptor(self.table, offset)
    }

    pub fn has_workgroup(&mut self) -> bool {
        matches!(self.stage, Stage::Compute(_) | Stage::Kernel(_)) || self.errs()
    }

    pub fn has_pixels(&mut self) -> bool {
        self.stage == Stage::Pixel || self.errs()
    }
}
