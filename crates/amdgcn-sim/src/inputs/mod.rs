//! The inputs of one run: lanes, arguments and memory contents.

mod demand;
pub mod dispatch;
mod hard;
mod promises;
mod trial;

use amdgcn_ir::{Attribute, Function, Promise, SystemValue, Type, Value, ValueDef};
pub use demand::Demand;
use demand::{Kind, id_index};
use dispatch::Dispatch;
pub use trial::{Input, Steering, Trial};

use crate::grid::Position;
use crate::math::{Format, low_bits, mix, unit_float};

/// Which lanes start.
#[derive(Clone, Copy)]
enum Lanes {
    All,
    /// About three in four.
    Most,
    /// About one in four, which leaves many helpers and some empty quads.
    Few,
    /// A few of the upper half, so that the first active lane is far from lane 0.
    Upper,
    One,
}

/// Which lanes get the same arguments.
#[derive(Clone, Copy)]
enum Alike {
    None,
    /// Quads stay together at branches, so derivatives behind them are defined.
    Quads,
    All,
}

/// What the lanes of a quad are to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quads {
    Unused,
    /// In a steered run, their floats differ a little.
    Spread,
    /// Lane 0 is live and its helpers have the same inputs, so the interpreter need not run them.
    Copies,
}

/// What numbers are drawn from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Numbers {
    /// Fractions and small counts: what a shader expects, and what ends its loops.
    Tame,
    /// Also negative and larger ones.
    Signed,
    /// Also zeros, infinities, NaNs, denormals and the extremes of each integer type.
    Wild,
    /// Never zero, which would hide what it is multiplied by. Floats are of one of the `SCALES`.
    Plain(u8),
}

/// Consecutive seeds go through these in turn. The tests in `llvm-tests/fuzzed` depend on what they give,
/// which `llvm-tests/verify/seeds.ll` pins.
const RECIPES: [(Lanes, Alike, Numbers); 8] = [
    (Lanes::Most, Alike::None, Numbers::Tame),
    (Lanes::All, Alike::Quads, Numbers::Signed),
    (Lanes::Few, Alike::None, Numbers::Wild),
    (Lanes::Few, Alike::Quads, Numbers::Tame),
    (Lanes::All, Alike::None, Numbers::Signed),
    (Lanes::One, Alike::All, Numbers::Tame),
    (Lanes::Upper, Alike::Quads, Numbers::Wild),
    (Lanes::Most, Alike::All, Numbers::Signed),
];

/// The least and the greatest size of the floats of a steered run, and how many in eight are negative. Numbers near
/// 1 survive a long product, numbers near each other a difference that is punished, and small ones an exponential.
const SCALES: [(f64, f64, u64); 8] = [
    (0.125, 1.0, 0),
    (0.125, 1.0, 2),
    (0.7, 1.3, 0),
    (0.4, 0.6, 0),
    (0.5, 1.5, 3),
    (0.02, 0.2, 1),
    (0.8, 0.99, 1),
    (0.3, 4.0, 1),
];

/// Where the LDS of a kernel's first `local` argument lies, and the room for each: beyond any variable.
pub const DYNAMIC_LDS: u64 = 0x4000_0000;
const DYNAMIC_LDS_ROOM: u64 = 1 << 20;

/// How far a float of a steered run differs between the lanes of a quad, as a part of its size.
const SPREAD_IN_A_QUAD: f32 = 1.0 / 32.0;

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    function: &'a Function,
    demand: &'a Demand,
    trial: &'a Trial,
    seed: u64,
    lane_count: u32,
    /// How many neighbouring lanes must take one path for derivatives to be defined: 4 or 1.
    group_size: u32,
    quads: Quads,
    lanes: Lanes,
    alike: Alike,
    numbers: Numbers,
    /// In a run of a whole workgroup, the wave that these are for.
    position: Option<Position>,
}

impl<'a> Inputs<'a> {
    pub fn new(
        function: &'a Function,
        demand: &'a Demand,
        lane_count: u32,
        quads: Quads,
        trial: &'a Trial,
    ) -> Self {
        let (seed, group_size) = (trial.seed, if quads == Quads::Spread { 4 } else { 1 });
        let (lanes, alike, numbers) = RECIPES[seed as usize % RECIPES.len()];
        let numbers = if trial.steering.is_some() { Numbers::Plain(seed as u8) } else { numbers };
        let position = trial.is_whole_group.then(|| Position {
            group_size: Dispatch::size_of_whole_group(function, seed),
            group_id: [0; 3],
            first_item: 0,
        });
        Self { function, demand, trial, seed, lane_count, group_size, quads, lanes, alike, numbers, position }
    }

    /// The inputs of each wave of the run.
    pub fn waves(self) -> Vec<Self> {
        let Some(first) = self.position else { return vec![self] };
        first.waves(self.lane_count).map(|position| Self { position: Some(position), ..self }).collect()
    }

    pub fn skips_detours(&self) -> bool {
        self.trial.skips_detours
    }

    pub fn is_whole_group(&self) -> bool {
        self.trial.is_whole_group
    }

    pub fn has_copies_for_helpers(&self) -> bool {
        self.quads == Quads::Copies
    }

    pub fn is_steered(&self) -> bool {
        self.trial.steering.is_some()
    }

    /// The attributes that the function reads, each with the input that stands for it.
    pub fn attributes(&self) -> impl Iterator<Item = (Attribute, Input)> + use<'a> {
        self.demand.attributes().iter().map(|&(attribute, value)| (attribute, Input::once(value)))
    }

    /// The launch of a kernel or a built compute shader.
    pub fn dispatch(&self) -> Option<Dispatch> {
        if !Dispatch::starts(self.function) {
            return None;
        }
        let chosen = self.demand.ids.map(|value| {
            let pin = self.trial.steering.as_ref()?.pins.get(&Input::once(value?))?;
            Some(*pin as u32)
        });
        let mut dispatch = Dispatch::new(self.function, self.lane_count, self.seed, chosen);
        dispatch.position = self.position.unwrap_or(dispatch.position);
        Some(dispatch)
    }

    /// The input that stands for a system value, if the search may choose it.
    pub fn of_system_value(&self, value: SystemValue) -> Option<Input> {
        self.demand.ids[id_index(value)?].map(Input::once)
    }

    pub fn promises(&self, value: Value) -> &'a [Promise] {
        self.demand.promises.on(value)
    }

    pub fn keeps_promises(&self, value: Value, bits: u64) -> bool {
        self.demand.promises.are_kept(value, self.function.ty(value), bits)
    }

    /// Never empty.
    pub fn exec(&self) -> u64 {
        if let Some(position) = self.position {
            return position.lanes(self.lane_count);
        }
        if let Some(dispatch) = self.dispatch() {
            let is_alone = self.trial.steering.as_ref().is_some_and(|steering| !steering.has_companions);
            return dispatch.position.lanes(if is_alone { self.group_size } else { self.lane_count });
        }
        if let Some(steering) = &self.trial.steering {
            let companions = if steering.has_companions { 0xff << (self.lane_count - 8) } else { 0 };
            return low_bits(self.group_size) | companions;
        }
        let [a, b, c] = [1, 2, 3].map(|salt| mix(mix(self.seed, 0), salt));
        let last = 1 << (self.lane_count - 1 - c as u32 % (self.lane_count / 2));
        let mask = match self.lanes {
            Lanes::All => u64::MAX,
            Lanes::Most => a | b,
            Lanes::Few => a & b,
            Lanes::Upper => a << (self.lane_count / 2),
            Lanes::One => 0,
        };
        (mask | last) & low_bits(self.lane_count)
    }

    /// One lane's value of an argument.
    pub fn argument(&self, value: Value, lane: usize) -> u64 {
        let ValueDef::Param(index) = self.function.def(value) else { return 0 };
        let param = &self.function.params[index as usize];
        if let Some(position) = self.position.filter(|_| !param.inreg && !Dispatch::starts(self.function)) {
            // A compute shader's VGPRs are the ids of its work-item.
            let in_vgprs = self.function.params.iter().filter(|it| !it.inreg).flat_map(|it| &it.values);
            let id = in_vgprs.zip(position.item_id(lane)).find_map(|(&it, id)| (it == value).then_some(id));
            return self.fit(value, u64::from(id.unwrap_or(0)) & self.function.ty(value).mask());
        }
        if self.is_steered() {
            return self.draw(
                Input::once(value),
                if param.inreg || self.has_copies_for_helpers() { 0 } else { lane },
                0,
            );
        }
        let group = match self.alike {
            _ if param.inreg => 0,
            Alike::None => lane,
            Alike::Quads => lane / 4,
            Alike::All => 0,
        };
        let own = mix(mix(self.seed, 1), value.index() as u64);
        if self.demand.kind(param.values[0], self.function.ty(value)) != Kind::Descriptor {
            return self.draw_plain(value, mix(own, group as u64));
        }
        // A wave holds a few descriptors that differ in one dword each, so that a loop over them is
        // short and must compare every dword.
        let variant = mix(mix(self.seed, index.into()), mix(self.seed, group as u64) % 3);
        let differs = param.values[variant as usize % param.values.len()] == value;
        self.draw_plain(value, if differs { mix(own, variant) } else { own })
    }

    /// A plausible value for an input in one lane. `place` is a hash of where the value comes from.
    pub fn draw(&self, input: Input, lane: usize, place: u64) -> u64 {
        let Some(steering) = &self.trial.steering else { return self.draw_plain(input.value, place) };
        let hash = mix(self.seed, (input.value.index() as u64) << 32 | u64::from(input.occurrence));
        let own = mix(hash, lane as u64 / u64::from(self.group_size));
        let bits = match steering.pins.get(&input) {
            _ if lane >= self.group_size as usize && own.is_multiple_of(4) => {
                self.draw_plain(input.value, own)
            }
            Some(&bits) => self.fit(input.value, bits),
            None => self.draw_plain(input.value, hash),
        };
        // A round number may be there to meet a test for equality.
        let is_float = || self.demand.kind(input.value, self.function.ty(input.value)) == Kind::Float;
        if lane == 0 || !is_float() || self.function.ty(input.value).bits() != 32 || bits & 0xff == 0 {
            return bits;
        }
        let factor = 1.0 + (unit_float(mix(hash, !lane as u64)) - 0.5) * SPREAD_IN_A_QUAD;
        self.fit(input.value, (f32::from_bits(bits as u32) * factor).to_bits().into())
    }

    fn fit(&self, value: Value, bits: u64) -> u64 {
        self.demand.promises.fit(value, self.function.ty(value), bits)
    }

    /// Whether another value for an input is worth trying: not for a pointer.
    pub fn is_free(&self, value: Value) -> bool {
        self.demand.kind(value, self.function.ty(value)) <= Kind::Descriptor
    }

    fn draw_plain(&self, value: Value, hash: u64) -> u64 {
        let ty = self.function.ty(value);
        let hint = match self.demand.hints(value) {
            hints @ [_, ..] if hash >> 8 & 1 == 0 => Some(hints[(hash >> 16) as usize % hints.len()]),
            _ => None,
        };
        let bits = match (self.demand.kind(value, ty), hint) {
            (Kind::Offset | Kind::Pointer, _)
                if let Some(bits) = self.demand.hard_address(value).filter(|_| hash >> 40 & 3 == 0) =>
            {
                bits
            }
            (Kind::Float, Some(hint)) if hash >> 9 & 1 == 0 => hint.into(),
            (Kind::Float, Some(hint)) => {
                (f32::from_bits(hint) * (0.5 + unit_float(hash)) + unit_float(hash) - 0.5).to_bits().into()
            }
            (Kind::Float, None) => self.fields(Format::Single, ty, hash),
            (Kind::Double, _) => self.float(Format::Double, hash) >> (64 - ty.bits()),
            (Kind::Halves, _) => self.fields(Format::Half, ty, hash),
            (Kind::Integer, _) if self.is_steered() && self.demand.is_packed(value) => hash >> 32,
            (Kind::Integer | Kind::Unused, Some(hint)) => {
                u64::from(hint).wrapping_add([0, 0, 0, 0, 1, u64::MAX][hash as usize % 6])
            }
            (Kind::Integer | Kind::Unused, None) => self.integer(ty, hash),
            (Kind::Offset, _) => hash % 256 * 16,
            (Kind::Descriptor, _) => hash,
            (Kind::Launch, _) => hash % 4,
            (Kind::DynamicLds(number), _) => DYNAMIC_LDS + u64::from(number) * DYNAMIC_LDS_ROOM,
            // Each dword is drawn alone, so about half of these pointers are null, and a list soon ends.
            (Kind::Pointer | Kind::PointerHigh, _) if self.demand.is_nullable(value) && hash & 3 != 0 => 0,
            (Kind::PointerHigh, _) => hash >> 32 & 0x3fff,
            // Offsets leave the low dword far from wrapping.
            (Kind::Pointer, _) => hash & 0x3fff_3fff_ff00 | 0x1000_0000,
            (Kind::LaneCount(shift), _) => {
                let count = 1 + hash % u64::from(self.lane_count);
                hash >> 32 & !(0x7f << shift) | count << shift
            }
        };
        self.fit(value, bits & ty.mask())
    }

    fn integer(&self, ty: Type, hash: u64) -> u64 {
        let (choice, number) = (hash % 16, mix(hash, 0));
        match (self.numbers, choice) {
            (Numbers::Plain(_), ..12) => 1 + number % 2,
            (Numbers::Plain(_), _) => 3 + number % 5,
            (Numbers::Tame, ..5) | (Numbers::Signed, ..3) => number % 2,
            (Numbers::Tame, ..12) => number % 8,
            (Numbers::Tame, _) | (Numbers::Signed, ..12) | (Numbers::Wild, ..3) => number % 32,
            (Numbers::Signed, 12) => number % 300,
            (Numbers::Signed, 13) => number % 3000,
            (Numbers::Signed, _) | (Numbers::Wild, ..5) => (number % 8).wrapping_neg(),
            (Numbers::Wild, ..7) => (ty.mask() >> 1) + number % 2,
            (Numbers::Wild, ..9) => (1u64 << (number % u64::from(ty.bits()))) - (hash >> 4 & 1),
            (Numbers::Wild, ..11) => number >> ((hash >> 4) % 64),
            (Numbers::Wild, _) => number,
        }
    }

    /// As many floats as fill a type.
    fn fields(&self, format: Format, ty: Type, hash: u64) -> u64 {
        let width = format.sign_bit().ilog2() as usize + 1;
        let field = |at: u32| self.float(format, mix(hash, at.into())) << at;
        (0..ty.bits()).step_by(width).map(field).sum()
    }

    fn float(&self, format: Format, hash: u64) -> u64 {
        let (unit, sign) = (f64::from(unit_float(hash)), hash >> 8 & format.sign_bit());
        match (self.numbers, hash % 32) {
            (Numbers::Plain(scale), choice) => {
                let (least, greatest, negative) = SCALES[usize::from(scale) % SCALES.len()];
                let magnitude = least + (greatest - least) * unit;
                format.encode(if choice / 4 < negative { -magnitude } else { magnitude })
            }
            (_, 0) => 0,
            (_, 1) => format.encode(1.0),
            (Numbers::Tame, _) | (Numbers::Signed, ..12) => format.encode(unit),
            (Numbers::Signed, ..15) => format.encode(unit * 16.0),
            (Numbers::Signed, 15) => format.encode(unit * 2000.0),
            (Numbers::Signed, _) | (Numbers::Wild, 14..) => format.encode(unit * 4.0 - 2.0),
            (Numbers::Wild, 2) => format.sign_bit(),
            (Numbers::Wild, 3) => sign | format.infinity(),
            (Numbers::Wild, 4) => sign | format.quiet_nan(),
            (Numbers::Wild, 5) => sign | format.magnitude(hash.rotate_left(32)) & !format.infinity(),
            (Numbers::Wild, ..9) => sign | format.encode((unit * 64.0).floor() / 2.0),
            (Numbers::Wild, ..11) => sign | format.encode((unit * 40.0).exp2()),
            (Numbers::Wild, _) if format == Format::Double => {
                sign | (hash.rotate_left(32) % format.infinity())
            }
            (Numbers::Wild, _) => sign | ((hash >> 32) % format.infinity()),
        }
    }
}
